from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from dab_lfd.archive import read_archive, restore, save_archive
from dab_lfd.errors import DabError, ModelError
from dab_lfd.skill import FORMAT_VERSION, Skill


@dataclass
class Parts:
    name: str
    weights: dict[str, np.ndarray]
    size: tuple[int, int] | None


PARTS = Parts("é", {"w": np.arange(6.0).reshape(2, 3).T, "empty": np.zeros((0, 2))}, (3, 4))


@pytest.fixture
def path(tmp_path):
    save_archive(tmp_path / "model", "parts", 1, PARTS)
    return tmp_path / "model"


def test_what_is_stored_comes_back(path):
    parts = restore(Parts, read_archive(path, "parts", 1), path)
    assert (parts.name, parts.size) == (PARTS.name, PARTS.size)
    np.testing.assert_equal(parts.weights, PARTS.weights)


def test_no_cut_and_no_flipped_bit_gives_other_content(path):
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for index in range(len(whole)):
        flipped = whole[:index] + bytes([whole[index] ^ 1 << rng.integers(8)]) + whole[index + 1 :]
        for damaged in (whole[:index], flipped):
            path.write_bytes(damaged)
            try:
                content = read_archive(path, "parts", 1)
            except ModelError:
                continue
            np.testing.assert_equal(content, vars(PARTS) | {"size": [3, 4]})


def test_a_model_of_version_1_opens_whole_and_gives_the_same_motions():
    skill = Skill.load(Path(__file__).parent / "fixtures" / "skill_v1.model")
    (take,) = skill.takes
    soft, hard = skill.sweep(2, [-1, 1], take.scene.image)
    assert [soft.duration, soft.position[120, 0]] == pytest.approx([6.165, -0.612], abs=0.005)
    assert [dab.effort[:, 1].max() for dab in (soft, hard)] == pytest.approx([3.7, 6.84], abs=0.02)
    assert skill.generate("hard", take.scene.image)[0].predicted["force"].value > 10
    assert skill.describe(take)["sideways"]["left"] > 0.9


def test_a_newer_model_asks_for_an_upgrade(tmp_path):
    save_archive(tmp_path / "model", "dab_lfd skill", FORMAT_VERSION + 1, {})
    with pytest.raises(ModelError, match="Upgrade dab_lfd"):
        Skill.load(tmp_path / "model")


def test_what_is_no_skill_is_named(path):
    with pytest.raises(ModelError, match="is a parts, not a dab_lfd skill"):
        Skill.load(path)
    with pytest.raises(ModelError, match="is a folder"):
        Skill.load(path.parent)
    with pytest.raises(ModelError, match="does not exist"):
        Skill.load(path.parent / "other")


def test_a_model_replaces_nothing_but_a_model(path):
    save_archive(path, "parts", 1, {"new": True})
    assert read_archive(path, "parts", 1) == {"new": True}
    notes = path.with_name("notes.txt")
    notes.write_text("an afternoon's notes")
    for target in (notes, path.parent, notes / "model"):
        with pytest.raises(DabError):
            save_archive(target, "parts", 1, PARTS)
    assert notes.read_text() == "an afternoon's notes"
    assert sorted(path.parent.iterdir()) == [path, notes]
