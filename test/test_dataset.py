import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from made_bags import BLIND, SEEING, made_take
from mcap.reader import make_reader

from dab_lfd.demos import dataset as module
from dab_lfd.demos.bags import read_take
from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import DataError, SpecError

FIXTURE = Path(__file__).parent / "fixtures" / "demos_v1"


@pytest.fixture
def dataset(tmp_path):
    dataset = DataSet.create(tmp_path / "demos", SEEING)
    dataset.add(made_take(0, name="first"))
    return dataset


def test_a_take_comes_back_as_it_went_in(dataset):
    given = made_take(0)
    for take in (dataset.read("first"), read_take(dataset.path / "takes" / "first", SEEING)):
        np.testing.assert_allclose(take.motion.time, given.motion.time, atol=1e-9)
        np.testing.assert_array_equal(take.motion.position, given.motion.position)
        np.testing.assert_array_equal(take.motion.effort, given.motion.effort)
        np.testing.assert_array_equal(take.scene.image, given.scene.image)
        assert take.scene.intrinsics == given.scene.intrinsics
        assert (take.name, take.words, take.scene.posture) == ("first", ("soft",), {"head": 0.25})


def test_a_take_is_a_rosbag2_bag_of_version_8_that_another_reader_opens(dataset):
    bag = dataset.path / "takes" / "first"
    metadata = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert (metadata["version"], metadata["storage_identifier"]) == (8, "mcap")
    with (bag / metadata["relative_file_paths"][0]).open("rb") as file:
        topics = {channel.topic for _, channel, _ in make_reader(file).iter_messages()}
    assert topics == {"/joint_states", "/camera/image", "/camera/info", "/dab_lfd/label"}


def test_a_data_set_carries_its_task_and_urdf_wherever_it_moves(tmp_path, task):
    DataSet.create(tmp_path / "here", task, {"simulated": {"size": (1, 2)}})
    moved = DataSet.open((tmp_path / "here").rename(tmp_path / "there"))
    assert (moved.task, moved.origin) == (task, {"simulated": {"size": [1, 2]}})


def test_takes_of_another_task_or_origin_are_not_mixed_in(dataset):
    assert DataSet.create(dataset.path).task == SEEING
    with pytest.raises(DataError, match="differs in: topics"):
        DataSet.create(dataset.path, BLIND)
    with pytest.raises(DataError, match="another robot or simulation"):
        DataSet.create(dataset.path, SEEING, {"simulated": {}})


def test_a_data_set_without_takes_accepts_another_task(tmp_path):
    DataSet.create(tmp_path, SEEING)
    assert DataSet.create(tmp_path, BLIND).task == BLIND


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "task.yaml").write_text("mine")
    with pytest.raises(DataError, match="neither empty nor a data set"):
        DataSet.create(tmp_path, BLIND)
    assert (tmp_path / "task.yaml").read_text() == "mine"


def test_names_are_safe_and_never_reused(dataset):
    dataset.drop("first")
    names = [dataset.add(made_take(name=wish)) for wish in ("first", "", "../my take")]
    assert names == ["first_0002", "take_0003", "my_take"]


def test_several_processes_may_add_at_once(tmp_path):
    script = (
        "import sys; from made_bags import *; from dab_lfd.demos.dataset import DataSet\n"
        "for i in range(10): DataSet.create(sys.argv[1], SEEING).add(made_take(i))"
    )
    command = [sys.executable, "-c", script, tmp_path / "demos"]
    writers = [subprocess.Popen(command, cwd=Path(__file__).parent) for _ in range(2)]
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert len(list(DataSet.open(tmp_path / "demos"))) == 20


def test_relabelling_and_dropping_can_be_undone(dataset):
    assert dataset.relabel("first", "Hard, LEFT") == ("soft",)
    dataset.drop("first")
    assert (len(dataset), dataset.dropped) == (0, ["first"])
    dataset.restore("first")
    assert dataset.relabel("first", "gentle") == ("hard", "left")
    with pytest.raises(SpecError, match="purple"):
        dataset.relabel("first", "purple")
    assert [take.words for take in dataset] == [("soft",)]


@pytest.mark.parametrize(
    ("name", "hint"), [("frist", "mean first"), ("..", "lists"), ("", "lists")]
)
def test_an_unknown_take_is_named(dataset, name, hint):
    with pytest.raises(DataError, match=f"has no take.*{hint}"):
        dataset.drop(name)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: json.dumps({**json.loads(text), "version": 2}), "version 2.*Upgrade"),
        (lambda text: text[:20], "dataset.json is damaged"),
        (lambda text: "[]", "dataset.json is damaged"),
    ],
)
def test_a_newer_or_damaged_data_set_is_refused(dataset, change, cause):
    manifest = dataset.path / "dataset.json"
    manifest.write_text(change(manifest.read_text()))
    for opening in (DataSet.open, DataSet.create):
        with pytest.raises(DataError, match=cause):
            opening(dataset.path)


def test_one_changed_bit_is_noticed_and_spoils_no_other_take(dataset):
    second = dataset.add(made_take(1))
    file = dataset.path / "takes" / "first" / "take.mcap"
    content = bytearray(file.read_bytes())
    content[len(content) // 3] ^= 1
    file.write_bytes(content)
    with pytest.raises(DataError, match=r"first: Its take.mcap is missing or damaged.*drop"):
        dataset.read("first")
    dataset.drop("first")
    assert [take.name for take in dataset] == [second]


def test_the_limit_on_takes_is_kept(dataset, monkeypatch):
    monkeypatch.setattr(module, "MAX_TAKES", 1)
    with pytest.raises(DataError, match="at most 1 takes"):
        dataset.add(made_take())
    shutil.copytree(dataset.path / "takes" / "first", dataset.path / "takes" / "copy")
    with pytest.raises(DataError, match="over 1 takes"):
        list(dataset)


def test_a_data_set_of_version_1_still_opens():
    """The fixture is synthetic. Never write it again: a new version adds one beside it."""
    dataset = DataSet.open(FIXTURE)
    soft, relabelled = dataset
    assert (soft.words, relabelled.words, dataset.dropped) == (("soft",), ("hard", "left"), ["c"])
    assert dataset.task.joints == ("a", "b")
    assert soft.motion.position.shape == (21, 2)
    assert soft.motion.position[-1] == pytest.approx([0.563696, 0.526979], abs=1e-6)
    assert soft.scene.image.shape == (12, 16, 3)
    assert (soft.scene.intrinsics.fy, soft.scene.posture) == (21.0, {"head": 0.25})
