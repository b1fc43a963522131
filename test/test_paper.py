"""The paper's presets, on small made-up takes: one joint arcs up or down."""

import os
import subprocess

import numpy as np
import pytest
import torch
from scipy import special

from dab_lfd.demos.take import Take
from dab_lfd.errors import SceneError
from dab_lfd.learning.paper_data import Format, augment, validation_split
from dab_lfd.learning.paper_network import Network
from dab_lfd.learning.paper_training import UNLABELLED, loss
from dab_lfd.learning.presets import Preset
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill
from dab_lfd.task import Task

ARCS = Task(joints=("a", "b"), groups={"arc": ("up", "down")})


def arcs(count, pictures=False):
    rng = np.random.default_rng(0)
    takes = []
    for index in range(count):
        word, sign = [("up", 1), ("down", -1)][index % 2]
        phase = np.linspace(0, 1, 100)
        position = np.stack([sign * rng.uniform(0.6, 1) * np.sin(np.pi * phase), phase], axis=1)
        motion = Trajectory(phase * rng.uniform(1.8, 2), position, np.zeros_like(position))
        image = rng.integers(0, 255, (36, 64, 3), np.uint8) if pictures else None
        takes.append(Take(f"take_{index}", motion, Scene(image), (word,)))
    return takes


def test_the_networks_have_the_sizes_of_table_four(task):
    network = Network(task, has_camera=True)
    context = network.see(torch.zeros(2, 3, 128, 128))
    mean, log_sigma = network.encode(torch.zeros(2, 14, 240), context)
    assert context.shape == (2, 4)
    assert mean.shape == log_sigma.shape == (2, 8)
    assert network.mlp[0].in_features == 36
    assert network.decode(mean, context).shape == (2, 14, 240)


def test_the_loss_is_equation_ten_and_skips_missing_labels(task):
    torch.manual_seed(0)
    network = Network(task, has_camera=True)
    x, pictures = torch.randn(2, 14, 240), torch.rand(2, 3, 128, 128)
    labels = torch.full((2, 5), UNLABELLED)
    labels[0, 2] = 1
    with torch.no_grad():
        context = network.see(pictures)
        mean, log_sigma = network.encode(x, context)
        posterior = torch.distributions.Normal(mean, log_sigma.exp())
        torch.manual_seed(1)
        codes = posterior.rsample()
        divergence = torch.distributions.kl_divergence(posterior, torch.distributions.Normal(0, 1))
        error = torch.dist(network.decode(codes, context), x) ** 2
        entropy = -special.log_softmax(network.classifiers[2](codes[0, 2:3]).numpy())[1]
        for gamma in (0, 25):
            torch.manual_seed(1)
            expected = float(0.1 * divergence.sum() + error + gamma * entropy) / 2
            found = float(loss(network, x, pictures, labels, gamma))
            assert found == pytest.approx(expected, abs=0.005)


def test_a_short_take_is_padded_with_its_last_value():
    takes = arcs(6)
    form = Format.fit(takes)
    shortest = min((take.motion for take in takes), key=lambda motion: motion.duration)
    dab = form.dab(form.trajectory(shortest))
    assert dab.duration == max(take.motion.duration for take in takes)
    padding = dab.position[dab.time > shortest.duration]
    assert len(padding) > 1
    assert np.allclose(padding, shortest.position[-1], atol=1e-6)


def test_augmentation_gives_ten_copies_some_noisy_and_some_slid():
    ramp = np.arange(240, dtype=np.float32)[None]
    original, *copies = augment(ramp, np.random.default_rng(0))
    slid = [copy for copy in copies if np.all(copy == copy.round())]
    assert len(copies) == 9
    assert np.array_equal(original, ramp)
    assert 0 < len(slid) < 9
    assert all(copy[0, 0] > 0 and copy[0, -2] == copy[0, -1] == 239 for copy in slid)


def test_validation_gets_a_tenth_of_the_takes_of_each_word():
    takes = arcs(40)
    chosen = np.flatnonzero(validation_split(takes, np.random.default_rng(0)))
    assert sorted(takes[index].words[0] for index in chosen) == ["down", "down", "up", "up"]


@pytest.fixture(scope="module")
def trained():
    return Skill.fit(ARCS, arcs(12), preset="paper", epochs=12, gamma=5000.0)


@pytest.mark.parametrize(("word", "sign"), [("up", 1), ("down", -1)])
def test_samples_obey_a_word(trained, word, sign):
    middles = np.array([dab.position[120, 0] for dab in trained.generate(word, n=50, seed=0)])
    assert np.mean(sign * middles > 0.3) > 0.9


def test_a_held_out_take_is_described_by_its_word(trained):
    (take,) = [take for take in trained.takes if take.name in trained.model.held_out]
    assert trained.describe(take)["arc"][take.words[0]] > 0.5


def test_a_model_with_pictures_survives_its_file_and_needs_a_picture(tmp_path):
    takes = arcs(6, pictures=True)
    skill = Skill.fit(ARCS, takes, preset="vae", epochs=1)
    skill.save(tmp_path / "model")
    loaded = Skill.load(tmp_path / "model")
    before, after = (s.generate("up", takes[0].scene.image, seed=0)[0] for s in (skill, loaded))
    assert np.array_equal(before.position, after.position)
    with pytest.raises(SceneError, match="trained with pictures"):
        loaded.generate("up")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("preset", Preset)
def test_a_model_from_a_gpu_samples_where_there_is_none(tmp_path, preset):
    takes, brief = arcs(8, pictures=True), {} if preset == "default" else {"epochs": 1}
    Skill.fit(ARCS, takes, preset=preset, device="cuda", **brief).save(tmp_path / "model")
    command = ["dab-lfd", "evaluate", tmp_path / "model"]
    subprocess.run(command, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, check=True, timeout=240)
