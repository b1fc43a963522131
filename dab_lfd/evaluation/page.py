"""A self-contained HTML page: one file, with its figures inside and no script."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from dab_lfd.files import write_atomically

# Users' words are text, even with dollar signs in them.
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}


def figure_style() -> Any:
    """A context in which to draw a page's figures."""
    return matplotlib.rc_context(_STYLE)


def write_page(path: Path, template: str, **values: Any) -> None:
    """Fill a template that extends `page.html`. In it, `figure | embed` is a picture's `src`."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["embed"] = _embed
    write_atomically(path, pages.get_template(template).render(values).encode())


def _embed(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="webp", dpi=110, pil_kwargs={"quality": 88})
    return "data:image/webp;base64," + base64.b64encode(picture.getvalue()).decode()
