"""Imports run one way, and only nodes/ knows ROS."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "dab_lfd"
BASE = {"errors", "arrays", "files", "progress", "tables", "archive", "sections", "task", "spec"}
BASE |= {"workers"}
MAY_IMPORT = {
    "robot": set(),
    "demos": {"robot"},
    "learning": {"robot", "demos"},
    "skill": {"robot", "demos", "learning"},
    "drawing": {"robot", "skill"},
    "preference": {"robot", "demos", "control", "learning", "skill"},
    "control": {"robot"},
    "sim": {"robot", "demos", "control", "drawing"},
}
MAY_IMPORT["evaluation"] = set(MAY_IMPORT)
MAY_IMPORT["nodes"] = {*MAY_IMPORT, "msg", "srv", "action"}
MAY_IMPORT["cli"] = set(MAY_IMPORT)
ROS = re.compile(r"(rclpy|launch|launch_ros|ament_\w+|\w+_(msgs|srvs|interfaces))(\.|$)")


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("place", sorted(BASE | set(MAY_IMPORT)))
def test_a_place_imports_only_what_lies_below_it(place):
    files = [*PACKAGE.glob(f"{place}.py"), *PACKAGE.glob(f"{place}/**/*.py")]
    names = {name for file in files for name in imports(file)}
    ours = {name.split(".")[1] for name in names if name.startswith("dab_lfd.")}
    assert files
    assert ours - BASE - {place} <= MAY_IMPORT.get(place, set())
    assert place == "nodes" or not any(map(ROS.match, names))
