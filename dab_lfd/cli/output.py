"""Tables and progress bars for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import Progress as Bars
from rich.table import Table

from dab_lfd.progress import Progress

# Users' names and words are text, never rich's markup.
console = Console(markup=False, highlight=False, emoji=False)
_NAMES = 15  # characters


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose cells wrap and are never cut short."""
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for name in header:
        table.add_column(name, overflow="fold")
    cells = [list(map(str, row)) for row in rows]
    for row in cells:
        table.add_row(*row)
    # The first column names the rows, so the other headings wrap before it does.
    table.columns[0].min_width = min(max((len(row[0]) for row in cells), default=0), _NAMES)
    console.print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, on standard error, so that standard output stays parseable."""
    with Bars(console=Console(stderr=True)) as bars:
        stages = {}

        def report(stage: str, share: float) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=1.0)
            bars.update(stages[stage], completed=share)

        yield report
