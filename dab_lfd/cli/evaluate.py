"""The evaluate command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dab_lfd.cli.model import AsJson, ModelPath
from dab_lfd.cli.output import console, print_table, progress_bars

app = typer.Typer()


@app.command()
def evaluate(
    model: ModelPath,
    as_json: AsJson = False,
) -> None:
    """Measure how well a model's samples obey their words, in scenes that it has not seen."""
    from dab_lfd.evaluation.evaluate import exam_for
    from dab_lfd.evaluation.scores import score
    from dab_lfd.evaluation.tables import tables
    from dab_lfd.skill import Skill

    skill = Skill.load(model)
    with progress_bars() as progress:
        exam = exam_for(skill, progress)
        scores = score(skill.task, exam, progress)
    if as_json:
        typer.echo(json.dumps({"preset": skill.preset, **asdict(scores)}, indent=2))
        return
    console.print(scores.method, end="\n\n")
    for table in tables(scores):
        print_table(table.title, table.header, table.rows)
    for note in scores.notes:
        console.print(note)
