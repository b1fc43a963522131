"""What the tests of path preferences share."""

from functools import cache
from pathlib import Path

import numpy as np

from dab_lfd.preference import kitchen
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.model import Preference

# From `dab-lfd preference simulate` and `train`, at format version 1. Never train it again:
# later releases must open it, and give the same answers.
PREFERENCE = Path(__file__).parent / "fixtures" / "preference_v1.model"


@cache
def preference():
    return Preference.load(PREFERENCE)


def picture_of(*items):
    return kitchen.render(items, np.random.default_rng(0))


def truth(items, controls):
    return kitchen.judge(items, bezier(np.asarray(controls)) * kitchen.WIDTH)
