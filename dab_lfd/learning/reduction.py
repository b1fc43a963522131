"""Takes and scenes at the rate and the size that models read."""

from dataclasses import replace

import cv2

from dab_lfd.demos.take import Take
from dab_lfd.robot.scene import Scene

PICTURE_WIDTH = 320
"""px at which pictures are learned from and read."""
STEP = 0.02
"""s between the samples of a take that is learned from."""


def reduce(take: Take) -> Take:
    """The take at the rate and the picture size that are learned from."""
    return replace(take, motion=take.motion.resampled(STEP), scene=shrink(take.scene))


def shrink(scene: Scene) -> Scene:
    """The scene with its picture `PICTURE_WIDTH` wide."""
    if scene.image is None:
        return scene
    image, (height, width, _) = scene.image, scene.image.shape
    size = PICTURE_WIDTH, max(round(PICTURE_WIDTH * height / width), 1)
    # OpenCV averages areas quickly only by halves. The last, smaller step skips no pixel.
    while image.shape[1] >= 2 * PICTURE_WIDTH and len(image) > 1:
        half = image.shape[1] // 2, len(image) // 2
        image = cv2.resize(image, half, interpolation=cv2.INTER_AREA)
    return replace(scene, image=cv2.resize(image, size))
