"""The one decoder of pictures, so that training and serving see the same colours."""

import io
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
import PIL.Image
from rosbags.image import ImageError, image_to_cvimage
from rosbags.image.image import to_cvtype

from dab_lfd.arrays import Image
from dab_lfd.errors import SceneError

MAX_PIXELS = 40_000_000

# Drivers that name only an OpenCV type use OpenCV's order of channels.
_ENCODINGS = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"}


def decode(message: Any) -> Image:
    """An Image or a CompressedImage, live or from a bag, as RGB."""
    if hasattr(message, "format"):
        return _decompress(message.data, f"The compressed picture ({message.format})")
    _check_size(message.width, message.height)
    encoding = _ENCODINGS.get(message.encoding, message.encoding)
    try:
        bits, _, _, channels = to_cvtype(encoding)
        # A driver may pad each row, which the library would read as pixels.
        rows = np.frombuffer(message.data, np.uint8).reshape(message.height, -1)
        packed = SimpleNamespace(
            width=message.width,
            height=message.height,
            encoding=encoding,
            is_bigendian=message.is_bigendian,
            data=np.ascontiguousarray(rows[:, : message.width * channels * bits // 8]),
        )
        return image_to_cvimage(packed, "rgb8")  # type: ignore[arg-type]
    except (ImageError, cv2.error, TypeError, ValueError) as error:
        raise SceneError(
            f"{len(message.data)} bytes of {message.encoding!r} are no colour or grey picture of "
            f"{message.width}×{message.height}. Use the camera's colour topic."
        ) from error


def read_picture(path: str | Path) -> Image:
    """A PNG, JPEG or other picture file, as RGB."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise SceneError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return _decompress(content, str(path))


def _decompress(content: Any, name: str) -> Image:
    damaged = SceneError(f"{name} is damaged or is no picture. Use a PNG or a JPEG.")
    try:
        # Pillow reads the header alone, so that a huge picture is refused before it is unpacked.
        _check_size(*PIL.Image.open(io.BytesIO(content)).size)
    except PIL.Image.DecompressionBombError as error:
        raise SceneError(f"{name} has over {MAX_PIXELS:,} pixels. Scale it down.") from error
    except (OSError, ValueError) as error:
        raise damaged from error
    bgr = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    if bgr is None:
        raise damaged
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB, dst=bgr)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SceneError(
            f"A picture of {width}×{height} has over {MAX_PIXELS:,} pixels. Scale it down."
        )
