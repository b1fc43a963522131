import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from made_bags import SEEING, made_take
from typer.testing import CliRunner

from dab_lfd.cli.main import app
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.pictures import read_picture
from dab_lfd.demos.survey import survey
from dab_lfd.errors import DataError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.trajectory import Trajectory


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def changed(take, keep=slice(None), **motion):
    fields = {"position": take.motion.position, "effort": take.motion.effort, **motion}
    time = take.motion.time[keep]
    return replace(take, motion=Trajectory(time, fields["position"][keep], fields["effort"][keep]))


@pytest.fixture
def dataset(tmp_path):
    dataset = DataSet.create(tmp_path / "demos", SEEING)
    for seed in range(8):
        dataset.add(made_take(seed, words=("soft",) if seed else ()))
    return dataset


def test_odd_takes_are_flagged_and_usual_ones_are_not(dataset):
    take = made_take(9)
    position = take.motion.position
    odd = {
        "a gap of 0.31 s": changed(take, np.r_[:30, 60:101]),
        "the arm barely moves": changed(take, position=0 * position),
        "it stops in mid-motion": changed(take, slice(60)),
        "a joint leaps": changed(take, position=position + 0.3 * (position > 0.3)),
        "the efforts are all zero": changed(take, effort=0 * position),
        "it moves unlike any other": changed(take, position=position - 2),
        "most takes last about 1.0 s": made_take(duration=4.0),
        "the picture is blank": replace(
            take, scene=replace(take.scene, image=0 * take.scene.image)
        ),
        "no camera calibration": replace(take, scene=replace(take.scene, intrinsics=None)),
    }
    names = {dataset.add(take): flag for flag, take in odd.items()}
    dataset.add(changed(take, position=position + 4 * np.pi))
    for demo in json.loads(run("inspect", dataset.path, "--json").stdout)["demos"]:
        assert names[demo["name"]] in demo["flags"] if demo["name"] in names else not demo["flags"]


def test_a_dab_that_never_presses_is_flagged(demos, tmp_path):
    source = DataSet.open(demos)
    dataset = DataSet.open(shutil.copytree(demos, tmp_path / "demos"))
    take = source.read(source.names[0])
    arm = Arm(source.task).at(take.scene.posture)
    free = EffortModel.fit(arm, [take.motion]).free(arm, take.motion)
    name = dataset.add(changed(take, effort=free))
    entries = survey(dataset, [*source.names[:20], name]).entries
    assert {entry.name: entry.flags for entry in entries if entry.flags} == {
        name: ["it hardly presses"]
    }


def test_the_commands_tidy_a_data_set(dataset):
    relabelled = run("relabel", dataset.path, "take_0002", "hard")
    assert 'was "soft" and is now "hard"' in relabelled.output
    run("drop", dataset.path, "take_0003", dataset.path / "takes" / "take_0004")
    run("restore", dataset.path, "take_0003")
    report = json.loads(run("inspect", dataset.path, "--json").stdout)
    assert report["words"] == {"soft": 5, "hard": 1, "left": 0, "right": 0}
    assert (len(report["demos"]), report["dropped"]) == (7, ["take_0004"])
    assert "Takes: 7, of which 1 unlabelled and 0 odd." in run("inspect", dataset.path).output


def test_a_damaged_take_is_named_after_the_rest_are_listed(dataset):
    (dataset.path / "takes" / "take_0002" / "take.json").write_text("{")
    result = run("inspect", dataset.path, "--json")
    assert len(json.loads(result.stdout)["demos"]) == 7
    assert isinstance(result.exception, DataError) and "take_0002" in str(result.exception)


def test_a_take_is_plotted_and_torch_stays_unloaded(dataset, tmp_path):
    arguments = ["inspect", str(dataset.path), "--take", "take_0002", "--plot", "take.png"]
    script = (
        f"import sys; from dab_lfd.cli.main import app; app({arguments}, standalone_mode=False)\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=120)
    assert read_picture(tmp_path / "take.png").std() > 10
