"""train, generate and describe, as typed."""

import json
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from typer.testing import CliRunner

from dab_lfd.cli.main import app
from dab_lfd.errors import DabError
from dab_lfd.skill import Skill

KUKA_TASK = """\
joints: [right_arm_0_joint, right_arm_1_joint, right_arm_2_joint, right_arm_3_joint,
         right_arm_4_joint, right_arm_5_joint, right_arm_6_joint]
topics:
  joint_states: /KUKA/joint_states
groups:
  route: [pour_obst, pour_no_obst]
"""


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def picture(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "scene.png"
    PIL.Image.fromarray(Skill.load(model).takes[0].scene.image).save(path)
    return path


def test_real_kuka_takes_teach_the_arc_over_the_obstacle(samples, tmp_path):
    demos, model, out = tmp_path / "demos", tmp_path / "model", tmp_path / "poured.npz"
    (tmp_path / "kuka.yaml").write_text(KUKA_TASK)
    run("import", samples / "kuka-pouring", "--into", demos, "--task", tmp_path / "kuka.yaml")
    assert "pour_no_obst" in run("train", demos, "--out", model)

    def arcs(word):
        run("generate", model, word, "-n", 50, "--seed", 0, "--out", out)
        lift = np.load(out)["position"][:, :, 1]
        return lift.max(axis=1) - lift[:, [0, -1]].max(axis=1)

    assert arcs("pour_obst").min() > 0.25
    assert arcs("pour_no_obst").max() < 0.15


def test_every_format_holds_the_same_samples(model, picture, tmp_path):
    for suffix in ("csv", "json", "npz"):
        out = tmp_path / f"dabs.{suffix}"
        run("generate", model, "soft", "--image", picture, "-n", 2, "--seed", 3, "--out", out)
    effort = np.load(tmp_path / "dabs.npz")["effort"]
    table = np.loadtxt(tmp_path / "dabs.csv", delimiter=",", skiprows=1)
    listed = json.loads((tmp_path / "dabs.json").read_text())["samples"]
    assert table[:, 9:].reshape(effort.shape) == pytest.approx(effort, abs=1e-6)
    assert np.array([sample["effort"] for sample in listed]) == pytest.approx(effort, abs=1e-6)
    assert PIL.Image.open(tmp_path / "dabs.paths.png").format == "PNG"


def test_generate_overwrites_no_input_and_guesses_no_format(model, picture):
    for out, message in ((picture, "also an input"), (picture.with_suffix(".txt"), "End it in")):
        with pytest.raises(DabError, match=message):
            run("generate", model, "soft", "--image", picture, "--out", out)


def test_a_take_serves_as_a_scene_and_is_described_by_its_word(model, demos):
    take = Skill.load(model).takes[0]
    bag, (word,) = demos / "takes" / take.name, take.words
    assert " N " in run("generate", model, "hard", "--image", bag)
    described = json.loads(run("describe", model, bag, "--json"))
    assert [chances[word] > 0.9 for chances in described.values() if word in chances] == [True]
    assert word in run("describe", model, bag)


def test_inspect_tells_what_a_models_words_mean(model):
    axes = {axis["group"]: axis for axis in json.loads(run("inspect", model, "--json"))["axes"]}
    soft, hard = (axes["force"]["meanings"][word]["typical"] for word in ("soft", "hard"))
    assert soft["unit"] == "N"
    assert soft["value"] < 10 < hard["value"]


@pytest.mark.parametrize("arguments", ["--help", "train", "train nowhere --out x", "inspect MODEL"])
def test_what_does_not_train_loads_no_torch_and_shows_no_traceback(arguments, model, tmp_path):
    arguments = [model if word == "MODEL" else word for word in arguments.split()]
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from dab_lfd.cli.main import main; main()",
    ]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=tmp_path)
    assert "typer" in done.stderr
    assert " torch\n" not in done.stderr
    assert "Traceback" not in done.stderr
