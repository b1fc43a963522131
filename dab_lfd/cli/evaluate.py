"""The evaluate command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dab_lfd.cli.model import AsJson, ModelPath
from dab_lfd.cli.output import console, print_table, progress_bars

app = typer.Typer()


def _is_page(path: Path | None) -> Path | None:
    # A slip such as `--report MODEL` must not overwrite anything.
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("The report is a web page. End its name in .html.")
    return path


@app.command()
def evaluate(
    model: ModelPath,
    as_json: AsJson = False,
    report: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False, callback=_is_page, help="Also write an HTML page with figures."
        ),
    ] = None,
    execute: Annotated[
        bool, typer.Option("--execute", help="Also execute samples on the simulated robot.")
    ] = False,
    dabs: Annotated[int, typer.Option(min=2, help="To execute under each condition.")] = 20,
) -> None:
    """Measure how well a model's samples obey their words, in scenes that it has not seen."""
    from dab_lfd.evaluation.evaluate import exam_for
    from dab_lfd.evaluation.scores import score
    from dab_lfd.evaluation.tables import tables
    from dab_lfd.skill import Skill

    skill, extra, results = Skill.load(model), [], {}
    with progress_bars() as progress:
        if execute:
            from dab_lfd.evaluation import execution

            executed = execution.execute(skill, dabs, progress)
            extra.append(execution.table(executed))
            results["executed"] = [asdict(each) for each in executed]
        exam = exam_for(skill, progress)
        scores = score(skill.task, exam, progress)
    shown = [*tables(scores), *extra]
    if as_json:
        typer.echo(json.dumps({"preset": skill.preset, **asdict(scores), **results}, indent=2))
    else:
        console.print(scores.method, end="\n\n")
        for table in shown:
            print_table(table.title, table.header, table.rows)
        for note in scores.notes:
            console.print(note)
    if report:
        from dab_lfd.evaluation.report import write_report

        write_report(report, model.name, skill, exam, scores, shown)
        typer.echo(f"Wrote {report}.", err=True)
