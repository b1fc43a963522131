"""Commands on a teacher's preference among paths."""

import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dab_lfd.cli.model import AsJson, ModelPath
from dab_lfd.cli.output import console, print_table, progress_bars
from dab_lfd.errors import DataError
from dab_lfd.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

app = typer.Typer(help="Learn which paths a teacher prefers, and why.", no_args_is_help=True)

PathsFile = Annotated[
    Path,
    typer.Argument(metavar="PATHS.csv", help="Columns: image, control_x, control_y and valid."),
]
Picture = Annotated[Path, typer.Argument(help="The table, seen from above.")]
Objects = Annotated[
    Path | None,
    typer.Option(help="A CSV of image, kind, x, y and radius. Without it, regions are named."),
]
Control = Annotated[
    tuple[float, float], typer.Option(metavar="X Y", help="The path's control point.")
]
Plot = Annotated[Path | None, typer.Option(help="A PNG file to draw it in.")]
Seed = Annotated[int, typer.Option(min=0)]


class Preset(StrEnum):
    """Learned keep-out zones, or the paper's β-VAE and classifier."""

    default = "default"
    paper = "paper"


@app.command()
def simulate(
    into: Annotated[Path, typer.Option(help="A new folder.")],
    scenes: Annotated[int, typer.Option(min=1, max=50_000)] = 1000,
    paths: Annotated[int, typer.Option(min=1, max=100, help="In each scene.")] = 10,
    knife: Annotated[float, typer.Option(help="The teacher's clearance; m.")] = 0.08,
    plate: Annotated[float, typer.Option(help="The teacher's clearance; m.")] = 0.02,
    seed: Seed = 0,
) -> None:
    """Make simulated kitchen scenes, with paths that a rule has judged."""
    from dab_lfd.preference import kitchen

    with progress_bars() as progress:
        clearances = {"knife": knife, "plate": plate}
        table = kitchen.simulate(into, scenes, paths, clearances, seed, progress)
    console.print(f"Wrote {table}, with objects.csv and {scenes} simulated pictures beside it.")


@app.command()
def train(
    paths: PathsFile,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    preset: Annotated[Preset, typer.Option(help=Preset.__doc__)] = Preset.default,
    width: Annotated[
        float | None,
        typer.Option(help="m of table across a picture, for the robot; else the column width_m."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Learn from a teacher's verdicts, and tell the accuracy on scenes held out."""
    from dab_lfd.archive import check_target
    from dab_lfd.preference.paths import Paths

    check_target(out)
    with progress_bars() as progress:
        examples = Paths.read(paths).examples(progress)
        from dab_lfd.preference.model import Preference  # Bad input need not wait for torch.

        model = Preference.train(examples, preset.value, seed=seed, width=width, progress=progress)
    model.save(out)
    console.print(f"Wrote {out}. {model.check or 'Its accuracy is unknown: add scenes.'}")


@app.command()
def score(
    model: ModelPath,
    paths: PathsFile,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
) -> None:
    """Write the same rows with p_valid, the probability that the teacher accepts each path."""
    from dab_lfd.preference.model import Preference
    from dab_lfd.preference.paths import Paths

    _check_suffix(out, ".csv", ".tsv", ".txt")
    preference, given = Preference.load(model), Paths.read(paths)
    with progress_bars() as progress:
        p_valid = preference.score_paths(given, progress)
    given.write_scored(out, p_valid)
    console.print(f"Wrote {out}: {(p_valid > 0.5).sum()} of {len(p_valid)} paths are valid.")


@app.command()
def sample(
    model: ModelPath,
    picture: Picture,
    n: Annotated[int, typer.Option("-n", min=1, help="How many paths to draw.")] = 10,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the draw repeatable.")] = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Find a scene's clusters of valid paths, and draw from each. Exits with 1 if there is none."""
    from dab_lfd.demos.pictures import read_picture
    from dab_lfd.preference.clusters import sample_paths
    from dab_lfd.preference.model import Preference

    preference, image = Preference.load(model), read_picture(picture)
    samples = sample_paths(preference, image, n, seed)
    if plot:
        from dab_lfd.evaluation.preference_figures import clusters_figure

        _draw(plot, lambda: clusters_figure(preference, image, samples))
    header = ["control_x", "control_y", "p_valid", "cluster"]
    columns = [*samples.controls.T.round(4), samples.p_valid.round(4), samples.cluster + 1]
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    if as_json:
        clusters = [
            {"share": c.share, "typical": c.typical.tolist(), "boundary": c.boundary.wkt}
            for c in samples.clusters
        ]
        found = [dict(zip(header, row, strict=True)) for row in rows]
        typer.echo(json.dumps({"paths": found, "clusters": clusters}, indent=2))
    elif rows:
        print_table("Clusters", *samples.table)
        print_table("Paths", header, rows)
    else:
        console.print(f"No path is valid in {picture}. `dab-lfd preference explain` tells why.")
    raise typer.Exit(0 if rows else 1)


@app.command()
def explain(
    model: ModelPath,
    picture: Picture,
    control: Control = (0.5, 0.5),
    objects: Objects = None,
    plot: Plot = None,
) -> None:
    """Tell which object makes a path invalid, and at which part of the path."""
    from dab_lfd.demos.pictures import read_picture
    from dab_lfd.preference import explanation
    from dab_lfd.preference.model import Preference
    from dab_lfd.preference.paths import read_objects
    from dab_lfd.preference.things import REGIONS

    image = read_picture(picture)
    things = read_objects(objects).get(picture.resolve()) if objects else REGIONS
    if things is None:
        raise DataError(f"{objects} lists no object in {picture}. Add its rows.")
    verdict = explanation.explain(Preference.load(model), image, control, things)
    if plot:
        from dab_lfd.evaluation.preference_figures import explanation_figure

        _draw(plot, lambda: explanation_figure(image, verdict))
    console.print(str(verdict))


@app.command()
def analyse(
    model: ModelPath,
    paths: PathsFile,
    objects: Objects = None,
    scene: Annotated[Path | None, typer.Option(help="The picture for do(scene).")] = None,
    control: Control = (0.5, 0.5),
    report: Annotated[Path | None, typer.Option(help="An HTML file for the figures.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find what causes the verdicts, by intervening on paths, scenes and objects."""
    from dab_lfd.preference import causal
    from dab_lfd.preference.model import Preference
    from dab_lfd.preference.paths import Paths, read_objects

    if report:
        _check_suffix(report, ".html", ".htm")
    preference, given = Preference.load(model), Paths.read(paths)
    things = read_objects(objects) if objects else None
    with progress_bars() as progress:
        analysis = causal.analyse(
            preference, given, things, scene=scene, control=control, seed=seed, progress=progress
        )
    if report:
        from dab_lfd.evaluation.preference_report import write_report

        write_report(report, preference, analysis, things)
    if as_json:
        typer.echo(json.dumps(analysis.summary(), indent=2))
        return
    print_table("Interventions, with 95% intervals", *analysis.validity_table)
    print_table("Objects" if objects else "Regions", *analysis.kinds_table)
    console.print(*analysis.findings, *([f"Wrote {report}."] if report else []), sep="\n")


def _check_suffix(path: Path, *suffixes: str) -> None:
    """So that a slip of the hand cannot replace a model or a picture."""
    if path.exists() and path.suffix.lower() not in suffixes:
        raise DataError(f"{path} exists and is no {suffixes[0]} file. Name another.")


def _draw(path: Path, figure: "Callable[[], Figure]") -> None:
    from dab_lfd.evaluation.page import figure_style

    _check_suffix(path, ".png")
    with figure_style(), replacing(path) as file:
        figure().savefig(file, format="png", dpi=110)
