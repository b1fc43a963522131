"""The whole journey in one command: simulate, train, serve, ask, and execute."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dab_lfd.cli.model import train
from dab_lfd.cli.output import console, print_table, progress_bars

if TYPE_CHECKING:
    from dab_lfd.nodes.visitor import Visit
    from dab_lfd.skill import Skill

app = typer.Typer()

INTO = Path("out/demo")
SPECS = ["soft, left", "hard, right, quick", "slowly behind the cube"]


@app.command()
def demo(
    into: Annotated[Path, typer.Option(help="Where its takes, model and pictures go.")] = INTO,
    specs: Annotated[list[str], typer.Option("--spec", help="What to ask for; repeat it.")] = SPECS,
    takes: Annotated[int, typer.Option(min=30, help="How many takes to learn from.")] = 200,
) -> None:
    """Watch a simulated PR2 learn to dab, and then obey a few specs over ROS."""
    from dab_lfd.demos.dataset import DataSet
    from dab_lfd.nodes import stack
    from dab_lfd.nodes.visitor import visiting
    from dab_lfd.sim.simulate import simulate
    from dab_lfd.skill import Skill
    from dab_lfd.spec import parse_spec
    from dab_lfd.task import Task

    for spec in specs:
        parse_spec(spec, Task.load())
    demos, model = into / "demos", into / "model"
    console.rule(f"A simulated teacher shows {takes} dabs, and says one word about each")
    missing = takes - (len(DataSet.open(demos)) if demos.exists() else 0)
    if missing > 0:
        with progress_bars() as progress:
            simulate(demos, missing, progress=progress)
    else:
        console.print(f"The takes in {demos} are used again.")

    console.rule("The model learns what the words mean")
    train(demos, model)
    skill = Skill.load(model)

    console.rule("The simulated arm obeys, over ROS")
    visits = {}
    with stack.generate(model, sim=True).running() as nodes, visiting(skill.task, nodes) as visitor:
        for seed, spec in enumerate(specs, start=1):
            console.print(f'Calling /generate_dab with "{spec}" and execute: true')
            visits[spec] = visitor.visit(spec, samples=5, seed=seed)
    _print_outcomes(skill, visits)
    _save_pictures(into, skill, visits)
    console.print(f'Next: dab-lfd generate {model} "very hard" --image {into / "scene.png"}')


def _print_outcomes(skill: "Skill", visits: dict[str, "Visit"]) -> None:
    from dab_lfd.sim.lab import Lab
    from dab_lfd.spec import parse_label

    lab, rows = Lab.of(skill.task, skill.origin), []
    for spec, visit in visits.items():
        found = visit.measured
        missed = [word for word in parse_label(spec, skill.task) if not lab.obeys(word, found)]
        place = [f"{100 * found[factor]:+.1f} cm" for factor in ("sideways", "forward")]
        press = [f"{found['force']:.1f} N", f"{found['rise']:.2f} s", f"{found['hold']:.2f} s"]
        rows.append([spec, *place, *press, f"not {', '.join(missed)}" if missed else "yes"])
    header = ["spec", "left of cube", "behind cube", "force", "rise", "hold", "obeyed"]
    print_table("What the sponge truly did, in simulation", header, rows)


def _save_pictures(into: Path, skill: "Skill", visits: dict[str, "Visit"]) -> None:
    import PIL.Image

    from dab_lfd.drawing.figure import save_figure
    from dab_lfd.sim.animation import save_animation
    from dab_lfd.sim.lab import Lab

    first = next(iter(visits.values()))
    if first.scene.image is not None:
        PIL.Image.fromarray(first.scene.image).save(into / "scene.png")
    samples = {spec: visit.samples for spec, visit in visits.items()}
    forces = {spec: (visit.time, visit.force) for spec, visit in visits.items()}
    save_figure(into / "paths.png", skill, samples, first.scene, forces)
    console.print(f"The paths and their forces: {into / 'paths.png'}")
    clips = {spec: (visit.time, visit.position, visit.force) for spec, visit in visits.items()}
    lab = Lab.of(skill.task, skill.origin)
    save_animation(into / "dabs.gif", lab, skill.task, first.landmark, clips)
    console.print(f"The arm at work: {into / 'dabs.gif'}")
