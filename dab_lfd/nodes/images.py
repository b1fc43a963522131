"""Pictures as messages, in the Kinect2 driver's formats. The caller fills in each header."""

from array import array

import cv2
import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from dab_lfd import arrays
from dab_lfd.robot.camera import Intrinsics


def image_message(picture: arrays.Image) -> Image:
    """An RGB picture as bgr8."""
    height, width, _ = picture.shape
    data = array("B", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR).tobytes())
    return Image(height=height, width=width, encoding="bgr8", step=3 * width, data=data)


def compressed_message(picture: arrays.Image) -> CompressedImage:
    """An RGB picture as a JPEG."""
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    return CompressedImage(format="bgr8; jpeg compressed bgr8", data=array("B", jpeg.tobytes()))


def info_message(intrinsics: Intrinsics) -> CameraInfo:
    """A camera without distortion."""
    return CameraInfo(
        width=intrinsics.width,
        height=intrinsics.height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=intrinsics.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(intrinsics.matrix @ np.eye(3, 4)).ravel(),
    )
