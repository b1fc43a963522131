"""Which paths suit a scene: their clusters (Figure 6 of the paper), and samples of them.

Nothing here is a mean. Halfway between a way above the knife and a way below it lies the knife.
"""

from dataclasses import dataclass
from itertools import chain, zip_longest

import cv2
import numpy as np
import shapely

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import DabError
from dab_lfd.preference.model import Preference

GRID = 64
"""Control points along each side of the box that the teacher's paths filled."""
SURE = 0.97
"""The score from which a path may be sampled."""
MAX_SAMPLES = 10_000

_ALPHA = 0.75  # cells: just over the circle around one cell


@dataclass(frozen=True, eq=False)
class Cluster:
    """Valid paths that can be bent into one another without becoming invalid."""

    members: Array
    """(M, 2): its control points on the grid."""
    p_valid: Array
    """(M,)."""
    typical: Array
    """(2,): the member that lies deepest inside."""
    cell: Array
    """(2,): the grid's spacing."""

    @property
    def share(self) -> float:
        """Of all paths."""
        return len(self.members) / GRID**2

    @property
    def boundary(self) -> shapely.Geometry:
        """The members' alpha shape in the plane of control points, widened by half a cell."""
        points = shapely.multipoints((self.members - self.typical) / self.cell)
        triangles = shapely.get_parts(shapely.delaunay_triangles(points))
        small = triangles[shapely.minimum_bounding_radius(triangles) < _ALPHA]
        shape = shapely.union(shapely.coverage_union_all(small), points)
        widened = shape.buffer(0.5, cap_style="square", join_style="mitre")
        return shapely.transform(widened, lambda cells: self.typical + cells * self.cell)


def grid(preference: Preference) -> Array:
    """(GRID, GRID, 2): the middles of the cells into which the box of control points is cut."""
    along = (np.arange(GRID) + 0.5) / GRID
    low, high = preference.bounds
    return low + np.dstack(np.meshgrid(along, along)) * (high - low)


def find_clusters(preference: Preference, picture: Image) -> list[Cluster]:
    """The clusters of valid paths, largest first; none if no path is valid."""
    controls = grid(preference)
    p_valid = preference.score(picture, controls)
    valid = (p_valid > 0.5).astype(np.uint8)
    count, labels = cv2.connectedComponents(valid)
    depth = p_valid * cv2.distanceTransform(np.pad(valid, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    cell = np.maximum(np.ptp(preference.bounds, axis=0), 1e-6) / GRID
    clusters = [
        Cluster(controls[own], p_valid[own], controls[own][depth[own].argmax()], cell)
        for own in (labels == label for label in range(1, count))
    ]
    return sorted(clusters, key=lambda cluster: -cluster.share)


@dataclass(frozen=True, eq=False)
class Samples:
    """Valid paths; N is 0 if there is none."""

    controls: Array
    """(N, 2)."""
    p_valid: Array
    """(N,)."""
    cluster: Array
    """(N,): each path's index in `clusters`."""
    clusters: list[Cluster]

    @property
    def table(self) -> tuple[list[str], list[list[object]]]:
        """The header and the rows of a table of the clusters, counted from 1."""
        return ["cluster", "share of all paths", "typical control point", "p_valid at best"], [
            [n, f"{c.share:.1%}", "({:.2f}, {:.2f})".format(*c.typical), f"{c.p_valid.max():.2f}"]
            for n, c in enumerate(self.clusters, start=1)
        ]


def sample_paths(
    preference: Preference, picture: Image, n: int = 10, seed: int | None = None
) -> Samples:
    """Up to `n` paths, from each cluster in turn.

    A cluster too narrow to hold a path that the model is `SURE` of gives only its best one.
    """
    if not 1 <= n <= MAX_SAMPLES:
        raise DabError(f"Cannot draw {n} paths. Ask for 1 to {MAX_SAMPLES}.")
    rng, clusters = np.random.default_rng(seed), find_clusters(preference, picture)
    draws = []
    for index, cluster in enumerate(clusters):
        sure = cluster.members[cluster.p_valid >= SURE]
        controls, p_valid = cluster.members, cluster.p_valid
        kept = p_valid.argmax(0, keepdims=True)
        if len(sure):
            tries = 2 * n + 20
            controls = rng.choice(sure, tries) + rng.uniform(-0.5, 0.5, (tries, 2)) * cluster.cell
            p_valid = preference.score(picture, controls)
            kept = np.flatnonzero(p_valid >= SURE)
        draws.append([(*controls[i], p_valid[i], index) for i in kept])
    rows = np.reshape([row for row in chain(*zip_longest(*draws)) if row][:n], (-1, 4))
    return Samples(rows[:, :2], rows[:, 2], rows[:, 3].astype(int), clusters)
