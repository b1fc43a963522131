"""What many tests share. Every test runs on localhost, on a domain id of its own."""

import os
from pathlib import Path

import pytest

from dab_lfd.task import Task

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
os.environ.pop("ROS_STATIC_PEERS", None)

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"


@pytest.fixture(scope="session")
def samples():
    """Recordings of real robots, which are not ours to ship."""
    if not SAMPLES.is_dir():
        pytest.skip(f"no real recordings in {SAMPLES}")
    return SAMPLES


@pytest.fixture(scope="session")
def task():
    return Task.load()


@pytest.fixture(scope="session")
def demos(tmp_path_factory):
    """The folder of a simulated data set of 80 takes. Copy it before changing it."""
    from dab_lfd.sim.simulate import simulate

    folder = tmp_path_factory.mktemp("simulated") / "demos"
    simulate(folder, count=80, seed=0)
    return folder


@pytest.fixture(scope="session")
def model(demos, tmp_path_factory):
    """The path of a model trained on `demos`."""
    from dab_lfd.demos.dataset import DataSet
    from dab_lfd.skill import Skill

    path = tmp_path_factory.mktemp("trained") / "model"
    Skill.train(DataSet.open(demos)).save(path)
    return path
