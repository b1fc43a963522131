from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import pytest
from made_bags import compressed, picture
from rosbags import rosbag1

from dab_lfd.demos import messages
from dab_lfd.demos.pictures import decode, read_picture
from dab_lfd.errors import SceneError

RGB = picture()


def raw(pixels, encoding, padding=0):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), [(0, 0), (0, padding)])
    height, width = pixels.shape[:2]
    return SimpleNamespace(
        height=height, width=width, encoding=encoding, is_bigendian=0, data=rows.tobytes()
    )


@pytest.mark.parametrize(
    "message",
    [
        raw(RGB, "rgb8"),
        raw(RGB[..., ::-1], "bgr8"),
        raw(RGB[..., ::-1], "bgr8", padding=4),
        raw(RGB[..., ::-1], "8UC3"),
        raw(cv2.cvtColor(RGB, cv2.COLOR_RGB2BGRA), "bgra8"),
        messages.unpack(compressed(RGB)),
    ],
)
def test_red_stays_red_in_every_encoding(message):
    np.testing.assert_array_equal(decode(message), RGB)


def test_a_grey_picture_gets_three_channels():
    np.testing.assert_array_equal(decode(raw(RGB[..., 0], "mono8")), RGB[..., [0, 0, 0]])


def test_a_file_gives_what_another_library_wrote(tmp_path):
    PIL.Image.fromarray(RGB).save(tmp_path / "scène.png")
    np.testing.assert_array_equal(read_picture(tmp_path / "scène.png"), RGB)


def test_a_real_cameras_jpeg_decodes(samples):
    with rosbag1.Reader(samples / "fiducials-image-bag" / "aruco_images.bag") as bag:
        data = next(d for c, _, d in bag.messages() if c.msgtype == messages.COMPRESSED_IMAGE)
    cdr = messages.typestore().ros1_to_cdr(data, messages.COMPRESSED_IMAGE)
    message = messages.Message(messages.COMPRESSED_IMAGE, 0, bytes(cdr))
    assert decode(messages.unpack(message)).shape == (960, 1280, 3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw(np.zeros((4, 4), np.uint16), "16UC1"), "16UC1.*colour topic"),
        (raw(RGB[..., 0], "rgb8"), "no colour or grey picture"),
        (SimpleNamespace(width=9000, height=9000), "9000×9000 has over 40,000,000 pixels"),
        (SimpleNamespace(format="jpeg", data=b""), "damaged"),
        (SimpleNamespace(format="jpeg", data=cv2.imencode(".jpg", RGB)[1][:-100]), "damaged"),
    ],
)
def test_what_is_no_usable_picture_is_refused(message, cause):
    with pytest.raises(SceneError, match=cause):
        decode(message)


def test_a_huge_file_is_refused_by_its_header(tmp_path):
    PIL.Image.new("1", (8000, 6000)).save(tmp_path / "huge.png")
    with pytest.raises(SceneError, match="8000×6000"):
        read_picture(tmp_path / "huge.png")
