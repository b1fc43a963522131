"""Commands on a skill: train, generate, describe, and the model's half of inspect."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dab_lfd.cli.output import console, print_table, progress_bars
from dab_lfd.errors import DabError, SceneError
from dab_lfd.learning.presets import Preset

if TYPE_CHECKING:
    from dab_lfd.skill import Skill

app = typer.Typer()

ModelPath = Annotated[Path, typer.Argument(metavar="MODEL", help="A file that train wrote.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


@app.command()
def train(
    demos: Annotated[Path, typer.Argument(help="A data set.")],
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    preset: Annotated[Preset, typer.Option(help=Preset.__doc__)] = Preset.default,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    device: Annotated[str, typer.Option(help="Torch's device, such as cuda.")] = "cpu",
) -> None:
    """Learn a skill from a data set, and tell what its words were found to mean."""
    from dab_lfd.archive import check_target
    from dab_lfd.demos.dataset import DataSet
    from dab_lfd.skill import Skill

    data = DataSet.open(demos)
    check_target(out)
    with progress_bars() as progress:
        skill = Skill.train(data, preset=preset.value, seed=seed, device=device, progress=progress)
    skill.save(out)
    print_findings(skill)
    console.print(f"Wrote {out}.")


@app.command()
def generate(
    model: ModelPath,
    spec: Annotated[str, typer.Argument(help='Words of the task, such as "soft, left".')] = "",
    image: Annotated[
        Path | None, typer.Option(help="A picture of the scene, or a take whose scene to use.")
    ] = None,
    n: Annotated[int, typer.Option("-n", min=1, help="How many samples to draw.")] = 1,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the draw repeatable.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Save as .csv, .json or .npz with a .paths.png beside it, or as .png."),
    ] = None,
) -> None:
    """Draw motions that obey a spec, and print what each is expected to do."""
    from dab_lfd.cli.export import export
    from dab_lfd.demos.pictures import read_picture
    from dab_lfd.robot.scene import Scene
    from dab_lfd.skill import Skill

    skill, scene = Skill.load(model), Scene()
    if image and (image.is_dir() or image.suffix in (".bag", ".mcap", ".db3")):
        from dab_lfd.demos.bags import read_take

        scene = read_take(image, skill.task).scene
    elif image:
        scene = Scene(read_picture(image))
    try:
        dabs = skill.sample(spec, scene, n, seed)
    except SceneError as error:
        how = "" if image else " Use --image, with a picture or a take such as DEMOS/takes/NAME."
        raise SceneError(f"{error}{how}") from error
    if out and out.resolve() in {path.resolve() for path in (model, image) if path}:
        raise DabError(f"{out} is also an input, and would be lost. Give --out another name.")
    written = export(out, skill, spec, dabs, scene) if out else []
    rows = [[index, *dab.predicted.values()] for index, dab in enumerate(dabs[:20])]
    title = f'{"The first 20 of " * (n > 20)}{n} for "{spec}"'
    print_table(title, ["sample", *dabs[0].predicted], rows)
    for path in written:
        console.print(f"Wrote {path}.")


@app.command()
def describe(
    model: ModelPath,
    bag: Annotated[Path, typer.Argument(help="A take of a data set, or any ROS bag.")],
    as_json: AsJson = False,
) -> None:
    """Run a model backwards: tell each group's word for a take, with its probability."""
    from dab_lfd.demos.bags import read_take
    from dab_lfd.skill import Skill

    skill = Skill.load(model)
    described = skill.describe(read_take(bag, skill.task))
    if as_json:
        typer.echo(json.dumps(described, indent=2))
        return
    likeliest = {group: max(words, key=words.__getitem__) for group, words in described.items()}
    rows = [[group, word, f"{described[group][word]:.2f}"] for group, word in likeliest.items()]
    print_table(bag.name, ["group", "word", "probability"], rows)


def inspect_model(path: Path, as_json: bool) -> None:
    """Print what a model has learned."""
    from dab_lfd.learning.findings import summary
    from dab_lfd.skill import FORMAT_VERSION, Skill

    skill = Skill.load(path)
    if as_json:
        about = {"version": FORMAT_VERSION, "preset": skill.preset, "origin": skill.origin}
        typer.echo(json.dumps(about | summary(skill.model), indent=2))
    else:
        source = "simulated takes" if "simulated" in skill.origin else "recorded takes"
        console.print(f"Trained on {source} with the {skill.preset} preset.")
        print_findings(skill)


def print_findings(skill: "Skill") -> None:
    """The table of what the words mean, and whatever deserves a second look."""
    from dab_lfd.learning.findings import warnings

    rows = []
    for axis in skill.axes:
        about = [axis.group, axis.measure, "" if axis.accuracy is None else f"{axis.accuracy:.0%}"]
        for word, meaning in axis.meanings.items():
            rows.append([*about, word, meaning.typical or f"{meaning.mean:+.2f}", meaning.takes])
            about = ["", "", ""]
    header = ["group", "reads", "held out", "word", "mean", "takes"]
    print_table("What the words mean", header, rows)
    for warning in warnings(skill.model):
        console.print(warning)
