"""PATHS.csv as people save it, and the commands that read and write it."""

import json

import numpy as np
import pytest
from kitchens import PREFERENCE
from typer.testing import CliRunner

from dab_lfd.cli.main import app
from dab_lfd.errors import DataError
from dab_lfd.preference import kitchen
from dab_lfd.preference.paths import Paths, read_objects

HEADER = "image,control_x,control_y,valid\n"
ROWS = "pictures/00000.png,0.25,-0.5,1\npictures/00001.png,1,0.75,0\n"


def run(*arguments):
    return CliRunner().invoke(app, ["preference", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    return kitchen.simulate(tmp_path, 6, paths=3).parent


def written(folder, text):
    (folder / "mine.csv").write_text(text, encoding="utf-8", newline="")
    return folder / "mine.csv"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        "\ufeffMy kitchen;;;\r\n\r\nValid;Image;Control X;Control Y\r\n"
        "TRUE;pictures\\00000.png;0,25;-0,5\r\n;;;\r\n0,0;./pictures/00001.png;1;0,75\r\n",
        "note\t" + (HEADER + "a,".join(["", *ROWS.splitlines(True)])).replace(",", "\t"),
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(folder, text):
    examples = Paths.read(written(folder, text)).examples()
    assert examples.controls.tolist() == [[0.25, -0.5], [1, 0.75]]
    assert examples.valid.tolist() == [True, False]
    assert np.array_equal(examples.pictures, [picture for _, picture in kitchen.scenes(2)])


def test_an_optional_column_may_be_written_like_the_others(folder):
    text = HEADER.replace("\n", ",Width (m)\n") + ROWS.replace("\n", ",0.8\n")
    assert Paths.read(written(folder, text)).examples().width == 0.8


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + ROWS + "gone.png,0,0,1", "row 4: there is no picture 'gone.png'"),
        (HEADER + ROWS + ",0,0,1", "row 4: there is no picture"),
        (HEADER + ROWS + "x" * 5000 + ",0,0,1", "row 4: there is no picture"),
        (HEADER + ROWS + "paths.csv,0,0,1", "row 4: .* is no picture"),
        (HEADER + ROWS.replace("0.75", "nan"), "row 3: control_y is 'nan'"),
        (HEADER + ROWS.replace("0.75", "75"), "row 3: control_y is 75.*not in pixels"),
        (HEADER + ROWS.replace("0.75,0", "0.75,0.5"), "row 3: valid is 0.5"),
        (HEADER + ROWS.replace("0.75,0", "0.75,"), "row 3: valid is empty"),
        (HEADER + ROWS.replace("0.75,0", "0.75,1"), "valid is 1 for every path"),
        (HEADER.replace("valid", "good") + ROWS, "no column called valid"),
        (HEADER, "no rows"),
    ],
    ids=lambda value: value[-24:],
)
def test_training_names_the_bad_row_or_the_cause_and_writes_nothing(folder, text, cause):
    with pytest.raises(DataError, match=cause):
        run("train", written(folder, text), "--out", folder / "model")
    assert not (folder / "model").exists()


def test_a_picture_is_one_scene_however_its_path_is_spelt(folder):
    text = HEADER + ROWS + "pictures/../pictures/00000.png,0,0,0"
    assert Paths.read(written(folder, text)).examples().scene.tolist() == [0, 1, 0]


def test_scoring_keeps_the_rows_and_their_form_and_can_be_repeated(folder):
    rows = ["b;pictures/00001.png;0,5;0,5", "a;pictures/00000.png;1;0", "c;pictures/00001.png;0;1"]
    table = written(folder, "\n".join(["Note;Image;control_x;control_y", *rows]))
    for _ in range(2):
        run("score", PREFERENCE, table, "--out", table)
    header, *scored = (line.rsplit(";", 1) for line in table.read_text().splitlines())
    assert header == ["Note;Image;control_x;control_y", "p_valid"]
    assert [row for row, _ in scored] == rows
    assert all(p[:2] in ("0,", "1,") for _, p in scored)


def test_scores_belong_to_their_rows(folder):
    header, *rows = (folder / "paths.csv").read_text().splitlines()
    table = written(folder, "\n".join([header, *np.random.default_rng(0).permutation(rows)]))
    run("score", PREFERENCE, table, "--out", folder / "scored.csv")
    scored = Paths.read(folder / "scored.csv")
    assert np.mean((np.array(scored.table.numbers("p_valid")) > 0.5) == scored.verdicts()) > 0.9


def test_no_output_replaces_a_file_of_another_kind(folder):
    with pytest.raises(DataError, match="exists"):
        run("score", PREFERENCE, folder / "paths.csv", "--out", folder / "pictures/00000.png")
    with pytest.raises(DataError, match="not empty"):
        run("simulate", "--into", folder)


def test_the_simulated_teacher_follows_the_clearances_that_it_is_given(tmp_path):
    for name, knife in (("bold", 0.0), ("wary", 0.2)):
        run("simulate", "--into", tmp_path / name, "--scenes", 10, "--knife", knife)
    bold, wary = (Paths.read(tmp_path / name / "paths.csv").verdicts() for name in ("bold", "wary"))
    assert (wary <= bold).all()
    assert wary.sum() < bold.sum() - 10


def test_sample_and_explain_answer_and_draw(folder):
    objects = read_objects(folder / "objects.csv")
    paths = Paths.read(folder / "paths.csv")
    row = np.flatnonzero(~paths.verdicts())[0]
    picture = list(paths.scenes)[row // 3]
    options = ["--control", *paths.controls[row], "--objects", folder / "objects.csv"]
    told = run("explain", PREFERENCE, picture, *options, "--plot", folder / "why.png").output
    assert told.startswith("Invalid")
    assert any(thing.kind in told for thing in objects[picture])

    drawn = run("sample", PREFERENCE, picture, "-n", 3, "--json", "--plot", folder / "paths.png")
    assert len(json.loads(drawn.stdout)["paths"]) == 3
    assert all((folder / f"{name}.png").read_bytes()[1:4] == b"PNG" for name in ("why", "paths"))
