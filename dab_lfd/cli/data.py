"""Commands that fill, show and tidy a data set."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from dab_lfd.cli.output import progress_bars
from dab_lfd.errors import DataError

app = typer.Typer()

Demos = Annotated[Path, typer.Argument(metavar="DEMOS", help="The data set's folder.")]
Takes = Annotated[list[Path], typer.Argument(metavar="TAKE...", help="As `inspect` names them.")]


@app.command("import")
def import_bags(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Bags, or folders to search for them.")
    ],
    into: Annotated[Path, typer.Option(metavar="DEMOS", help="A data set, new or to add to.")],
    task: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A task file. Default: the data set's, else the PR2's."),
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Columns bag and label. Default: the folders' names."),
    ] = None,
) -> None:
    """Make takes of ROS 1 or ROS 2 bags, one take a bag."""
    from dab_lfd.demos.importing import Importer, destination
    from dab_lfd.demos.labels import LabelTable
    from dab_lfd.demos.sources import find_bags
    from dab_lfd.spec import vocabulary
    from dab_lfd.task import Task

    bags = find_bags(sources, skip=into)
    dataset = destination(into, bags, Task.load(task) if task else None)
    table = LabelTable(labels, bags, dataset.task) if labels else None
    outcomes = []
    with progress_bars() as progress:
        for outcome in Importer(dataset, table).add(bags):
            outcomes.append(outcome)
            progress("Importing bags", len(outcomes) / len(bags))

    pairs = list(zip(bags, outcomes, strict=True))
    for bag, outcome in pairs:
        if outcome.remark:
            typer.echo(f"{_short(bag.path)}: {outcome.remark}", err=True)
    for stray in table.strays if table else ():
        typer.echo(stray, err=True)
    if mute := [bag for bag, o in pairs if o.result == "imported" and not o.words]:
        folders = ", ".join(dict.fromkeys(f'"{bag.folders[0]}"' for bag in mute[:10]))
        typer.echo(
            f"Imported without a label: {len(mute)}, from {folders}. Name their folders after the "
            f"words ({vocabulary(dataset.task)}) or list them in --labels, and import again.",
            err=True,
        )
    results = Counter(outcome.result for outcome in outcomes)
    summary = ", ".join(f"{count} {result}" for result, count in results.items())
    typer.echo(f"Bags: {summary}. Takes in {into}: {len(dataset)}.")
    if results["failed"]:
        raise typer.Exit(1)


@app.command()
def inspect(
    path: Annotated[Path, typer.Argument(metavar="DEMOS|MODEL", help="A data set or a model.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the takes: .png, .pdf or .svg.")
    ] = None,
    take: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this take; plotted with its picture.")
    ] = None,
) -> None:
    """List a data set's takes and flag odd ones, or describe a model."""
    if not path.exists():
        raise DataError(f"{path} does not exist. Name a data set's folder or a model's file.")
    if path.is_dir():
        from dab_lfd.cli.survey import inspect_demos

        inspect_demos(path, as_json, plot, take)
    elif plot or take:
        raise DataError(f"--plot and --take need a data set, and {path} is a file. Leave them out.")
    else:
        from dab_lfd.cli.model import inspect_model

        inspect_model(path, as_json)


@app.command()
def relabel(
    demos: Demos,
    take: Annotated[Path, typer.Argument(metavar="TAKE", help="As `inspect` names it.")],
    label: Annotated[str, typer.Argument(metavar="LABEL", help='"soft", "soft, left" or "".')],
) -> None:
    """Give a take other words."""
    from dab_lfd.demos.dataset import DataSet

    dataset = DataSet.open(demos)
    old, new = dataset.relabel(take.name, label), dataset.card(take.name).words
    typer.echo(f'{take.name} was "{", ".join(old)}" and is now "{", ".join(new)}".')


@app.command()
def drop(demos: Demos, takes: Takes) -> None:
    """Set takes aside, out of training. Nothing is deleted."""
    from dab_lfd.demos.dataset import DataSet

    dataset = DataSet.open(demos)
    for take in takes:
        dataset.drop(take.name)
        typer.echo(f"Dropped {take.name}. `dab-lfd restore` brings it back.")


@app.command()
def restore(demos: Demos, takes: Takes) -> None:
    """Bring back dropped, discarded or unfinished takes."""
    from dab_lfd.demos.dataset import DataSet

    dataset = DataSet.open(demos)
    for take in takes:
        dataset.restore(take.name)
        typer.echo(f"Restored {take.name}.")


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.parent.is_relative_to(Path.cwd()) else path
