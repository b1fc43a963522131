"""A pinhole camera: points to pixels, and pixels to points on the table."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dab_lfd.arrays import Array


@dataclass(frozen=True)
class Intrinsics:
    """Of a rectified picture; px."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_message(cls, info: Any) -> Self | None:
        """From a CameraInfo, live or from a bag of either ROS. None if it is uncalibrated."""
        p = info.p if hasattr(info, "p") else info.P
        if min(p[0], p[5], info.width, info.height) <= 0:
            return None
        return cls(info.width, info.height, float(p[0]), float(p[5]), float(p[2]), float(p[6]))

    @property
    def matrix(self) -> Array:
        """K, (3, 3)."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    def resized(self, width: int, height: int) -> Self:
        """The same view in a picture of another size."""
        x, y = width / self.width, height / self.height
        centre = (self.cx + 0.5) * x - 0.5, (self.cy + 0.5) * y - 0.5
        return type(self)(width, height, self.fx * x, self.fy * y, *centre)


@dataclass(frozen=True, eq=False)
class Camera:
    """A calibrated camera at a known place."""

    intrinsics: Intrinsics
    pose: Array
    """(4, 4): its optical frame in the base frame; m."""

    def project(self, points: Array) -> Array:
        """Points (..., 3) m as pixels (..., 2), column first; NaN behind the camera."""
        seen = (points - self.pose[:3, 3]) @ self.pose[:3, :3] @ self.intrinsics.matrix.T
        depth = seen[..., 2:]
        return seen[..., :2] / np.where(depth > 0, depth, np.nan)

    def on_plane(self, pixels: Array, height: float) -> Array:
        """Where pixels (..., 2) meet the level plane at `height`: (..., 3) m, or NaN if never."""
        rays = np.concatenate([pixels, np.ones_like(pixels[..., :1])], axis=-1)
        rays = rays @ np.linalg.inv(self.intrinsics.matrix).T @ self.pose[:3, :3].T
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = (height - self.pose[2, 3]) / rays[..., 2:]
        return self.pose[:3, 3] + rays * np.where((reach > 0) & np.isfinite(reach), reach, np.nan)
