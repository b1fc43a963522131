"""The paper's simulated kitchen: a table seen from above, and a teacher who follows a rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import numpy as np
import shapely
from shapely import affinity

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import DataError
from dab_lfd.files import write_atomically
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.examples import PIXELS
from dab_lfd.preference.paths import COLUMNS, OBJECT_COLUMNS
from dab_lfd.preference.things import Thing
from dab_lfd.progress import Progress, silent
from dab_lfd.tables import write_table

WIDTH = 0.8
"""m of table across a picture."""
CLEARANCES = {"knife": 0.08, "plate": 0.02}
"""m. The default teacher ignores every other kind."""
CONTROL_RANGE = (-0.25, 1.25)

_OVERSAMPLING = 4
_DISC = shapely.Point(0, 0).buffer(1, quad_segs=12)
_BLADE = shapely.Polygon([(-0.02, -0.0125), (0.07, -0.0125), (0.1, 0.0125), (-0.02, 0.0125)])
_PARTS = {  # Each part's outline (m) and colour, from the bottom up.
    "knife": [(_BLADE, (190, 195, 205)), (shapely.box(-0.1, -0.01, -0.02, 0.01), (40, 32, 28))],
    "plate": [
        (affinity.scale(_DISC, 0.09, 0.09), (238, 238, 234)),
        (affinity.scale(_DISC, 0.06, 0.06), (226, 226, 224)),
    ],
    "cube": [(shapely.box(-0.025, -0.025, 0.025, 0.025), (200, 30, 30))],
}


@dataclass(frozen=True)
class Item:
    """Something on the table; m and rad, from the picture's bottom left."""

    kind: str
    x: float
    y: float
    yaw: float = 0.0
    size: float = 1.0

    @property
    def parts(self) -> list[shapely.Polygon]:
        """Its parts' outlines, where they lie."""
        cos, sin = self.size * np.cos(self.yaw), self.size * np.sin(self.yaw)
        placement = [cos, -sin, sin, cos, self.x, self.y]
        return [affinity.affine_transform(part, placement) for part, _ in _PARTS[self.kind]]

    @property
    def outline(self) -> shapely.Polygon:
        """All that it covers."""
        return shapely.union_all(self.parts)

    @property
    def detected(self) -> Thing:
        """What a detector would report of it."""
        radius = np.linalg.norm(shapely.get_coordinates(self.parts) - [self.x, self.y], axis=1)
        return Thing(self.kind, *np.round(np.divide([self.x, self.y, radius.max()], WIDTH), 4))


def judge(
    items: Sequence[Item], curves: Array, clearances: Mapping[str, float] = CLEARANCES
) -> Array:
    """The teacher's verdicts (N,) on `curves` (N, points, 2) m: clear of every item's outline."""
    lines = shapely.linestrings(curves)
    valid = np.ones(len(curves), dtype=bool)
    for item in items:
        if item.kind in clearances:
            valid &= shapely.distance(lines, item.outline) > clearances[item.kind]
    return valid


def scenes(count: int, seed: int = 0) -> Iterator[tuple[list[Item], Image]]:
    """What lies on each of `count` tables, and its picture."""
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        items = _lay_table(rng)
        yield items, render(items, rng)


def simulate(
    folder: str | Path,
    count: int = 1000,
    paths: int = 10,
    clearances: Mapping[str, float] = CLEARANCES,
    seed: int = 0,
    progress: Progress = silent,
) -> Path:
    """Write `count` pictures, objects.csv, and paths.csv with `paths` rows a scene; return that."""
    folder = Path(folder)
    if folder.is_dir() and any(folder.iterdir()):
        raise DataError(f"{folder} is not empty. Name a new folder.")
    if not all(kind in _PARTS and 0 <= gap <= WIDTH for kind, gap in clearances.items()):
        raise DataError(
            f"The teacher cannot keep the clearances {dict(clearances)}. "
            f"Give 0 to {WIDTH} m for any of: {', '.join(_PARTS)}."
        )
    controls = np.random.default_rng([seed, count]).uniform(*CONTROL_RANGE, (count, paths, 2))
    rows, objects = [], []
    for index, (items, picture) in enumerate(scenes(count, seed)):
        name, shown = f"pictures/{index:05}.png", controls[index].round(4)
        write_atomically(folder / name, cv2.imencode(".png", picture[..., ::-1])[1].tobytes())
        verdicts = judge(items, bezier(shown) * WIDTH, clearances)
        rows += [(name, *c, int(valid), WIDTH) for c, valid in zip(shown, verdicts, strict=True)]
        objects += [(name, *astuple(item.detected)) for item in items]
        progress("Simulating", (index + 1) / count)
    write_table(folder / "objects.csv", (*OBJECT_COLUMNS, "radius"), objects)
    write_table(folder / "paths.csv", (*COLUMNS, "valid", "width_m"), rows)
    return folder / "paths.csv"


def _lay_table(rng: np.random.Generator) -> list[Item]:
    """One or two knives and plates and, half of the time, the dab's cube. None overlap."""
    kinds = [*rng.choice(["knife", "plate"], rng.integers(1, 3)), *["cube"] * rng.integers(2)]
    items: list[Item] = []
    while len(items) < len(kinds):
        x, y = rng.uniform(0.12, 0.88, 2) * WIDTH
        item = Item(str(kinds[len(items)]), x, y, rng.uniform(0, 2 * np.pi), rng.uniform(0.9, 1.1))
        if all(item.outline.distance(other.outline) > 0.01 for other in items):
            items.append(item)
    return items


def render(items: Sequence[Item], rng: np.random.Generator) -> Image:
    """The table from above. Its wood, the light and the camera's noise vary."""
    side = PIXELS * _OVERSAMPLING
    canvas = np.empty((side, side, 3), np.uint8)
    canvas[:] = np.array([165, 130, 95]) * rng.uniform(0.8, 1.15) + rng.uniform(-15, 15, 3)
    for item in items:
        for part, (_, colour) in zip(item.parts, _PARTS[item.kind], strict=True):
            corners = shapely.get_coordinates(part) / WIDTH * [side, -side] + [-0.5, side - 0.5]
            shade = np.multiply(colour, rng.uniform(0.85, 1.05))
            cv2.fillPoly(canvas, [corners.round().astype(np.int32)], shade.tolist())
    picture = cv2.resize(canvas, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)
    light = cv2.resize(rng.uniform(0.9, 1.1, (3, 3)), (PIXELS, PIXELS)) * rng.uniform(0.75, 1.1)
    noisy = picture * light[..., None] + rng.normal(0, 2, picture.shape)
    return noisy.clip(0, 255).astype(np.uint8)
