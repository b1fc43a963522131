import shutil

import numpy as np
import pytest
import yaml
from made_bags import (
    BLIND,
    EPOCH,
    PERIOD,
    SEEING,
    compressed,
    joint_states,
    picture,
    write_ros1,
    write_ros2,
)
from typer.testing import CliRunner

from dab_lfd.cli.main import app
from dab_lfd.demos import bags, importing
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.recording import Recording
from dab_lfd.errors import DataError
from dab_lfd.task import Task

KINDS = {
    "ros1": lambda at, m: write_ros1(at / "x.bag", m),
    "bz2": lambda at, m: write_ros1(at / "x.bag", m, "BZ2"),
    "lz4": lambda at, m: write_ros1(at / "x.bag", m, "LZ4"),
    "mcap": lambda at, m: write_ros2(at / "x", m),
    "sqlite3": lambda at, m: write_ros2(at / "x", m, "SQLITE3"),
    "zstd files": lambda at, m: write_ros2(at / "x", m, "SQLITE3", "FILE"),
    "zstd messages": lambda at, m: write_ros2(at / "x", m, "MCAP", "MESSAGE"),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`dab-lfd import ... --into demos`, in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, task=BLIND):
        if task:
            (tmp_path / "task.yaml").write_text(yaml.safe_dump(task.model_dump(mode="json")))
            arguments += ("--task", "task.yaml")
        command = ["import", *map(str, arguments), "--into", "demos"]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return run


def write_bags(root, *paths):
    for index, path in enumerate(paths):
        write_ros1(root / path, joint_states(start=EPOCH + index * 10**10))


def write_parts(folder, prefix, starts):
    folder.mkdir(parents=True)
    for index, start in enumerate(starts):
        part = write_ros2(folder / "part", joint_states(start=start))
        (part / "part.mcap").rename(folder / f"{prefix}_{index}.mcap")
        shutil.rmtree(part)


def labels():
    return [", ".join(take.words) for take in DataSet.open("demos")]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metadata", [True, False])
def test_every_kind_of_bag_imports_with_the_picture_at_its_start(run, tmp_path, kind, metadata):
    pictures = [compressed(picture(i), EPOCH + i * PERIOD - PERIOD - 1) for i in range(4)]
    bag = KINDS[kind](tmp_path / "Soft", joint_states() + pictures)
    if bag.is_dir() and not metadata:
        (bag / "metadata.yaml").unlink()
    assert run(bag, task=SEEING).exit_code == 0
    [take] = DataSet.open("demos")
    assert (take.name, take.words) == ("x", ("soft",))
    np.testing.assert_allclose(take.motion.position[:, 0], np.arange(40) / 100)
    np.testing.assert_array_equal(take.scene.image, picture(1))


@pytest.mark.parametrize("source", ["hard", "hard/renamed", "hard/renamed/x_1.mcap"])
def test_the_parts_of_a_split_bag_make_one_take(run, tmp_path, source):
    write_parts(tmp_path / "hard" / "renamed", "x", [EPOCH + 40 * i * PERIOD for i in range(11)])
    run(source)
    assert [len(take.motion.time) for take in DataSet.open("demos")] == [440]


def test_numbered_files_that_do_not_continue_each_other_are_separate_takes(run, tmp_path):
    write_parts(tmp_path / "soft", "soft", [EPOCH, EPOCH + 10**10])
    run("soft")
    assert labels() == ["soft", "soft"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_bag_gets_one_line_and_blocks_no_other(run, tmp_path, kind):
    bag = KINDS[kind](tmp_path / "in" / "hard", joint_states(300))
    file = next(bag.glob("x*")) if bag.is_dir() else bag
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    write_bags(tmp_path / "in", "soft/good.bag")
    result = run("in")
    [line] = [line for line in result.output.splitlines() if line.startswith("in/")]
    assert line.startswith("in/hard/x") and "cut short" in line
    assert (result.exit_code, labels()) == (1, ["soft"])


def test_importing_again_adds_only_what_is_new_and_undoes_no_tidying(run, tmp_path):
    write_bags(tmp_path / "in", "soft/1.bag", "hard/1.bag", "left/1.bag")
    run("in/soft", "in/hard")
    dataset = DataSet.open("demos")
    first, second = dataset.names
    dataset.relabel(first, "right")
    dataset.drop(second)
    shutil.copy("in/left/1.bag", "in/left/copy.bag")
    result = run(".", task=None)
    assert "3 already there, 1 imported" in result.output
    assert (result.exit_code, labels()) == (0, ["right", "left"])


def test_a_forgotten_task_file_can_be_given_on_the_second_try(run, tmp_path):
    write_bags(tmp_path, "soft/1.bag")
    result = run("soft", task=None)
    assert result.exit_code == 1 and "It names: a, b" in result.output
    assert run("soft").exit_code == 0


def test_a_data_set_imports_with_its_present_labels_and_without_its_dropped_takes(run, tmp_path):
    write_bags(tmp_path / "in", "soft/1.bag", "soft/2.bag")
    run("in")
    old = DataSet.open((tmp_path / "demos").rename(tmp_path / "left"))
    old.relabel("1", "hard")
    old.drop("2")
    run("left")
    assert labels() == ["hard"]


def test_the_nearest_folder_that_names_words_is_the_label(run, tmp_path):
    write_bags(tmp_path / "right", "GENTLE/1.bag", "hard/monday/2.bag", "Soft_Left/3.bag")
    run("right")
    assert labels() == ["soft", "hard", "soft, left"]


def test_a_misspelt_folder_is_refused_and_any_other_gives_no_label(run, tmp_path):
    write_bags(tmp_path / "in", "sofft/1.bag", "monday/2.bag")
    output = run("in").output
    assert 'Did you mean "soft"?' in output
    assert 'without a label: 1, from "monday"' in output
    assert labels() == [""]
    (tmp_path / "in" / "monday").rename(tmp_path / "in" / "hard")
    run("in")
    assert labels() == ["hard"]


@pytest.mark.parametrize(
    "table",
    [
        'bag,label\na/1.bag,soft\nb/1.bag,hard\n2.bag,"hard, left"\n',
        "\ufeffMay\r\nWord;File\r\nSOFT;a\\1\r\n;\r\nHard ;./in/B/1.BAG\r\nhard;2\r\nleft;2\r\n",
        "a/1\tgentle\nb/1\thard\nright/2\thard left\n",
    ],
)
def test_a_table_of_labels_outranks_the_folders(run, tmp_path, table):
    write_bags(tmp_path / "in", "a/1.bag", "b/1.bag", "right/2.bag")
    (tmp_path / "labels.csv").write_bytes(table.encode())
    assert run("in", "--labels", "labels.csv").exit_code == 0
    assert labels() == ["soft", "hard", "hard, left"]


def test_a_bad_row_is_named_and_a_corrected_table_relabels(run, tmp_path):
    write_bags(tmp_path / "in", "a/1.bag", "b/1.bag", "2.bag", "3.bag")
    table = tmp_path / "labels.csv"
    table.write_text("bag,label\n1.bag,soft\n2.bag,purple\n3.bag,soft\n4.bag,soft\n")
    output = run("in", "--labels", table).output
    for cause in (
        "row 2: it fits 2 bags",
        'row 3: Unknown word "purple"',
        "row 5: '4.bag' is none",
    ):
        assert cause in output
    table.write_text("bag,label\n3.bag,hard\n")
    run("in/3.bag", "--labels", table)
    assert labels() == ["hard"]


def test_too_many_joint_states_are_refused_by_the_index(tmp_path, monkeypatch):
    monkeypatch.setattr(bags, "MAX_JOINT_STATES", 39)
    with pytest.raises(DataError, match="40 joint states, and a take at most 39"):
        bags.read_take(write_ros2(tmp_path / "x", joint_states()), BLIND)


def test_a_long_bag_is_refused_before_its_joint_states_are_read(tmp_path):
    states = joint_states() + joint_states(start=EPOCH + 3600 * 10**9)
    with pytest.raises(DataError, match="3600 s, and a take at most 600 s"):
        bags.read_recording([write_ros1(tmp_path / "x.bag", states)], BLIND)


def test_every_real_bag_imports_or_gets_one_line(run, tmp_path, samples):
    shutil.copytree(samples, tmp_path / "in", copy_function=shutil.copyfile)
    pr2 = Task(joints=Task.load().joints, groups=BLIND.groups)
    lines = run("in", task=pr2).output.splitlines()
    causes = dict(line.split(": ", 1) for line in lines if line.startswith("in/"))
    folders = {f.parent for f in (tmp_path / "in").rglob("*") if ".mcap" in f.suffixes}
    folders |= {f.parent for f in (tmp_path / "in").rglob("*") if ".db3" in f.suffixes}
    assert len(causes) + 2 == len(folders) + len(list((tmp_path / "in").rglob("*.bag")))
    assert "R_SFE" in causes["in/wam-usc-joint-states/test_recording_arm.bag"]
    assert "is empty" in causes["in/ros1-format-bags/empty-file.bag"]
    assert sum("them on: /KUKA/joint_states" in cause for cause in causes.values()) == 20
    takes = list(DataSet.open("demos"))
    assert -12.12 in [round(take.motion.position[0, 6], 2) for take in takes]
    assert all("torso_lift_joint" in take.scene.posture for take in takes)


def test_a_real_bag_with_the_old_header_reads(samples):
    task = Task(joints=("R_SFE", "R_WAA"), groups=BLIND.groups)
    take = bags.read_take(samples / "wam-usc-joint-states" / "test_recording_arm.bag", task)
    assert take.motion.position.shape == (1551, 2)
    assert take.motion.duration == pytest.approx(8.35, abs=0.01)


@pytest.mark.parametrize(
    ("task", "origin"), [(None, {"simulated": {"pace": 2}}), (SEEING, {"simulated": {}})]
)
def test_takes_from_a_simulated_data_set_stay_simulated(run, tmp_path, task, origin):
    source = DataSet.create(tmp_path / "old", BLIND, {"simulated": {"pace": 2}})
    source.store(Recording(joint_states(), label="soft"))
    run("old", task=task)
    copy = DataSet.open("demos")
    assert (copy.task, copy.origin) == (task or BLIND, origin)
    assert task or labels() == ["soft"]


def test_several_processes_import_what_one_would(run, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_BAGS_A_WORKER", 1)
    write_bags(tmp_path / "in", "hard/1.bag", "left/1.bag", "soft/1.bag")
    shutil.copy(tmp_path / "in/hard/1.bag", tmp_path / "in/hard/2.bag")
    (tmp_path / "in/hard/3.bag").write_text("no bag")
    result = run("in")
    assert "3 imported, 1 already there, 1 failed" in result.output
    assert labels() == ["hard", "left", "soft"]
    assert not list(tmp_path.glob("demos/*scratch"))
