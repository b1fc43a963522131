"""What `dab-lfd inspect` prints about a data set."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import typer

from dab_lfd.cli.output import print_table, progress_bars
from dab_lfd.demos.dataset import JOURNAL, DataSet
from dab_lfd.demos.survey import Entry, Survey, survey
from dab_lfd.errors import DataError


def inspect_demos(path: Path, as_json: bool, plot: Path | None, take: str | None) -> None:
    """Report on all the takes or on one. Damaged takes make it fail, after the report."""
    dataset = DataSet.open(path)
    image = dataset.read(take).scene.image if take else None
    if plot:
        from dab_lfd.demos import plots

        plots.check_plot_file(plot)
    with progress_bars() as progress:
        found = survey(dataset, [take] if take else dataset.names, progress)
    report = _report(dataset, found)
    if as_json:
        typer.echo(json.dumps(report, indent=2))
    else:
        _print(report)
    if plot and found.entries:
        plots.plot_takes(plot, found.entries, dataset.task, image)
        typer.echo(f"Plotted into {plot}.", err=True)
    if found.damaged:
        raise DataError("\n".join(found.damaged.values()))


def _report(dataset: DataSet, found: Survey) -> dict[str, Any]:
    counts = Counter(word for entry in found.entries for word in entry.words)
    return {
        "path": str(dataset.path),
        "origin": dataset.origin,
        "joints": dataset.task.joints,
        "words": {word: counts[word] for word in dataset.task.group_of},
        "demos": [_describe(entry, dataset) for entry in found.entries],
        "damaged": found.damaged,
        "dropped": dataset.dropped,
        "unfinished": (dataset.path / JOURNAL).exists(),
    }


def _describe(entry: Entry, dataset: DataSet) -> dict[str, Any]:
    return {
        "name": entry.name,
        "label": ", ".join(entry.words),
        **asdict(entry.health),
        "peak_force": entry.peak_force,
        "picture": entry.picture,
        "source": dataset.card(entry.name).source,
        "flags": entry.flags,
    }


def _print(report: dict[str, Any]) -> None:
    demos = report["demos"]
    rows = [
        [
            demo["name"],
            demo["label"] or "-",
            f"{demo['duration']:.1f}",
            f"{demo['rate']:.0f}",
            f"{1000 * demo['largest_gap']:.0f}",
            "-" if demo["peak_force"] is None else f"{demo['peak_force']:.1f}",
            "odd" if demo["flags"] else "",
        ]
        for demo in demos
    ]
    print_table(report["path"], ["take", "label", "s", "Hz", "gap, ms", "peak, N", ""], rows)
    odd = [demo for demo in demos if demo["flags"]]
    kind = "Simulated takes" if "simulated" in report["origin"] else "Takes"
    unlabelled = sum(not demo["label"] for demo in demos)
    typer.echo(f"{kind}: {len(demos)}, of which {unlabelled} unlabelled and {len(odd)} odd.")
    typer.echo("Words: " + ", ".join(f"{word} {n}" for word, n in report["words"].items()))
    for demo in odd:
        typer.echo(f"Odd: {demo['name']}: {'; '.join(demo['flags'])}.")
    if report["dropped"]:
        typer.echo(f"Dropped, until `dab-lfd restore`: {', '.join(report['dropped'])}")
    if report["unfinished"]:
        typer.echo(
            f"{JOURNAL} holds a take that is running or was cut off. "
            "If it was cut off, the next `dab-lfd record` puts it among the dropped takes."
        )
