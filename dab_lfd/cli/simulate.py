"""`dab-lfd simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from dab_lfd.cli.output import console, progress_bars

app = typer.Typer()


@app.command()
def simulate(
    into: Annotated[Path, typer.Option(metavar="DEMOS", help="The data set to make or add to.")],
    demos: Annotated[int, typer.Option(min=1, help="How many takes.")] = 200,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same takes.")] = 0,
    task: Annotated[
        str | None, typer.Option(help="A task file or a shipped task.", show_default="pr2_dab")
    ] = None,
    lab: Annotated[
        str | None, typer.Option(help="A lab file or a shipped lab.", show_default="the task's")
    ] = None,
) -> None:
    """Make a data set of simulated takes, each with one word."""
    from dab_lfd.sim import simulate as simulation
    from dab_lfd.sim.lab import Lab
    from dab_lfd.task import Task

    chosen = Lab.load(lab) if lab else None, Task.load(task) if task else None
    with progress_bars() as progress:
        dataset = simulation.simulate(into, demos, seed, *chosen, progress)
    console.print(f"Simulated {demos} takes; {into} now holds {len(dataset)}.")
    console.print(f"Next: dab-lfd train {into} --out MODEL")
