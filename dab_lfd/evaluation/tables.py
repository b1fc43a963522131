"""Scores as tables of text, for the terminal and the report alike."""

from dataclasses import dataclass

from dab_lfd.evaluation.scores import Scores


@dataclass(frozen=True)
class Table:
    """Cells are ready to print."""

    title: str
    header: list[str]
    rows: list[list[str]]


def tables(scores: Scores) -> list[Table]:
    """Those that have something to say for the task."""
    return [table for table in (_overall(scores), _words(scores), _groups(scores)) if table.rows]


def _overall(scores: Scores) -> Table:
    rows = [
        ["one word, mean", _figure(scores.mean)],
        ["one word, worst", _figure(scores.worst)],
        *([f"{length} words", _figure(share)] for length, share in scores.combinations.items()),
    ]
    if scores.lowest_point_p95 is not None and scores.takes_lowest_point_p95 is not None:
        rows += [
            ["lowest point off the takes', p95", f"{1000 * scores.lowest_point_p95:.1f} mm"],
            ["the same for the takes", f"{1000 * scores.takes_lowest_point_p95:.1f} mm"],
        ]
    rows += [
        ["copies of a take", f"{scores.copies} of {scores.samples}"],
        ["refused", f"{scores.refused} of {scores.samples}"],
    ]
    return Table("Samples that obey their spec", ["", "result"], rows)


def _words(scores: Scores) -> Table:
    groups = list(scores.measures) if len(scores.measures) > 1 else []
    rows = [
        [
            word,
            _figure(each.accuracy),
            _figure(each.pixel_mae),
            *(_figure(each.disturbance.get(group), 2) for group in groups),
        ]
        for word, each in scores.words.items()
    ]
    shifts = ", and how far it shifts the other groups (in the takes' σ)" if groups else ""
    return Table(f"Each word{shifts}", ["word", "accuracy", "pixel MAE", *groups], rows)


def _groups(scores: Scores) -> Table:
    rows = [
        [group, name, _figure(scores.spread[group], 2)] for group, name in scores.measures.items()
    ]
    return Table(
        "Each group", ["group", "judged by", "spread when left out, over the takes'"], rows
    )


def _figure(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"
