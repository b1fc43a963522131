"""Learning which thing in the pictures is the landmark: the one that foretells where takes go.

Every striking patch of a few pictures is tried. Each is tracked through the other pictures by its
looks alone, and scored by how much better it predicts the takes' places than their average does.
"""

from collections.abc import Sequence

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning import blobs as vision
from dab_lfd.learning.landmark import Landmark
from dab_lfd.learning.setting import Setting
from dab_lfd.learning.subsets import spread_out
from dab_lfd.learning.tracks import Track, candidates, follow, recentred
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Camera
from dab_lfd.robot.scene import Scene

_TRIED_ON = 60  # pictures
_NEAR = 0.1  # m from the landmark around which takes are expected to centre
_NEARBY, _FORETELLS = -4.0, 2.0  # nats of evidence
_VIVID = 3.0  # solidity
_OWN_MOTION = 0.1  # the share of a thing's motion that must be none of the arm's


def discover(
    scenes: Sequence[Scene], starts: Array, places: Array, height: float, setting: Setting
) -> tuple[Landmark, Array] | None:
    """The landmark, and its place in each scene, (takes, place), NaN where it is not seen.

    The arm stood at `starts` (takes, joints) rad and went to `places` (takes, place), where the
    tool's level was `height` m. None if nothing in the pictures is related to those.
    """
    images = {i: scene.image for i, scene in enumerate(scenes) if scene.image is not None}
    if len(images) < max(len(scenes) / 2, 5):
        return None
    cameras = [setting.complete(s).camera(setting.arm) if setting.arm else None for s in scenes]
    tried = spread_out(list(images), _TRIED_ON)
    pictures = [vision.colours_of(images[i]) for i in tried]
    views = [cameras[i] for i in tried]
    evidence = {
        track: max(_evidence(track, views, places[tried], height))
        for track in candidates(pictures)
        if not _moves_with_arm(track, views, starts[tried], setting.arm)
    }
    # A thing that never moved foretells nothing. It counts if it is near, and too vivid to be a
    # shadow or a part of the robot.
    needed = {track: _NEARBY if track.solidity > _VIVID else _FORETELLS for track in evidence}
    likely = [track for track, nats in evidence.items() if nats >= needed[track]]
    if not likely:
        return None
    best = max(likely, key=lambda track: evidence[track] + 2 * np.log(track.solidity))
    # A thing's blurred rim and its shadow foretell as well as it does, but are found less surely.
    best = max(filter(best.accompanies, evidence), key=lambda track: track.solidity)

    appearance = recentred(best, pictures)
    colour = appearance.colour
    found = [vision.find_blobs(vision.colours_of(image), colour) for image in images.values()]
    track = follow(found, colour, appearance.looks, best.haunt)
    pixels = np.full((len(scenes), 2), np.nan)
    pixels[list(images)] = track.pixels
    rows, columns = images[tried[0]].shape[:2]
    return _survey(Track(track.appearance, pixels), cameras, places, height, (columns, rows))


def _moves_with_arm(
    track: Track, cameras: Sequence[Camera | None], starts: Array, arm: Arm | None
) -> bool:
    """An arm that starts near its goal foretells it, and so do its tool and its shadow."""
    tools = arm.path(starts) if arm else _components(starts, 3)
    pixels, known = track.pixels[track.seen], _homogeneous(tools[track.seen])
    unexplained = pixels - known @ np.linalg.lstsq(known, pixels, rcond=None)[0]
    if unexplained.var(axis=0).sum() >= _OWN_MOTION * pixels.var(axis=0).sum():
        return False
    # The arm may also wait beside the real landmark each time, but that is vivid and not the tool.
    at_tool = [
        camera is not None and np.linalg.norm(camera.project(tool) - pixel) < 2 * track.size
        for camera, tool, pixel in zip(cameras, tools, track.pixels, strict=True)
    ]
    return bool(track.solidity <= _VIVID or sum(at_tool) > len(at_tool) / 2)


def _evidence(
    track: Track, cameras: Sequence[Camera | None], places: Array, height: float
) -> tuple[float, float]:
    """Nats in favour of a track being the landmark: by the calibration, and by a fitted map."""
    places, missing = places[track.seen], np.count_nonzero(~track.seen)
    # Without a URDF, most joints follow no landmark, and each would pay for a map of its own.
    places = places if places.shape[1] == 2 else _components(places, 2)

    def gain(residuals: Array) -> float:
        before, after = (np.cov(x.T) + 1e-6 * np.eye(2) for x in (places, residuals))
        return len(places) / 2 * np.log(np.linalg.det(before) / np.linalg.det(after)) - missing / 2

    pixels = track.pixels[track.seen]
    fitted = gain(places - _homogeneous(pixels) @ _affine(pixels, places))
    fitted -= 2.5 * np.log(len(places))
    offsets = places - _on_table(track, cameras, height)[track.seen]
    if np.isnan(offsets).any():
        return -np.inf, fitted
    return gain(offsets) - np.sum((offsets.mean(axis=0) / _NEAR) ** 2) / 2, fitted


def _survey(
    track: Track,
    cameras: Sequence[Camera | None],
    places: Array,
    height: float,
    picture_size: tuple[int, int],
) -> tuple[Landmark, Array]:
    """Relate the tracked landmark to the arm, by the calibration unless the takes contradict it."""
    size = track.size
    calibrated, fitted = _evidence(track, cameras, places, height)
    level, spots = None, track.pixels
    if calibrated >= fitted:
        beside = Track(track.appearance, track.pixels + np.array([size, 0]))
        across = _on_table(beside, cameras, height) - _on_table(track, cameras, height)
        size = float(np.nanmedian(np.linalg.norm(across, axis=1)))
        # The middle of a thing that is about as tall as it is wide.
        level = height + 0.4 * size
        spots, to_place = _on_table(track, cameras, level), np.eye(3, 2)
    else:
        to_place = _affine(spots[track.seen], places[track.seen])
    low, high = np.nanquantile(spots, [0.01, 0.99], axis=0)
    margin = 0.15 * (high - low) + size
    area = np.array([low - margin, high + margin])
    landmark = Landmark(track.appearance, picture_size, level, area, to_place)
    return landmark, _homogeneous(spots) @ to_place


def _on_table(track: Track, cameras: Sequence[Camera | None], height: float) -> Array:
    """(pictures, 2) m; NaN where the thing was not seen or the camera is unknown."""
    spots = np.full_like(track.pixels, np.nan)
    for spot, pixel, camera in zip(spots, track.pixels, cameras, strict=True):
        if camera:
            spot[:] = camera.on_plane(pixel, height)[:2]
    return spots


def _affine(pixels: Array, places: Array) -> Array:
    """(3, place). The ridge keeps a thing that stands still from explaining by its jitter."""
    centred = pixels - pixels.mean(axis=0)
    slope = np.linalg.solve(centred.T @ centred + len(pixels) * np.eye(2), centred.T @ places)
    return np.vstack([slope, places.mean(axis=0) - pixels.mean(axis=0) @ slope])


def _homogeneous(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))])


def _components(points: Array, count: int) -> Array:
    """(takes, count): along the principal axes, with zeros for those that `points` lack."""
    centred = np.pad(points - points.mean(axis=0), [(0, 0), (0, count)])
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:count].T
