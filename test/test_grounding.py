"""Which measure a group of words comes to read, on forms that are plain numbers."""

import numpy as np
import pytest

from dab_lfd.learning.grounding import Evidence, ground
from dab_lfd.learning.measures import FAR_FETCHED, PLAIN, Measure, Space

SAID = [("short",)] * 20 + [("long",)] * 20 + [()] * 160
SHORT, LONG = (np.array([word in words for words in SAID]) for word in ("short", "long"))


def reads(forms):
    """The first column is a hold, and the other two are a place."""
    bank = [Measure(name, "", axis, PLAIN) for name, axis in zip("hxy", np.eye(3), strict=True)]
    place = Space("the place", np.eye(3)[:, 1:], (forms - forms.mean(axis=0))[:, 1:], FAR_FETCHED)
    evidence = Evidence(list(map(str, range(len(SAID)))), SAID, forms, bank, [place])
    ((axis, _),) = ground({"group": ("short", "long")}, evidence)
    return axis.measure


@pytest.mark.parametrize("seed", range(10))
def test_words_whose_takes_centre_on_the_same_place_are_not_about_the_place(seed):
    forms = np.random.default_rng(seed).uniform(-1, 1, (len(SAID), 3))
    for bearers, middle in ((SHORT, -0.6), (LONG, 0.6)):
        forms[bearers, 0] = middle + 0.4 * forms[bearers, 0]
        forms[bearers, 1:] -= forms[bearers, 1:].mean(axis=0)
    assert reads(forms) == "h"


@pytest.mark.parametrize("seed", range(10))
def test_words_that_only_a_slanted_line_parts_read_the_place(seed):
    forms = np.random.default_rng(seed).uniform(-1, 1, (len(SAID), 3))
    for bearers, middle in ((SHORT, -0.6), (LONG, 0.6)):
        forms[bearers, 1] = middle + 0.3 * forms[bearers, 1]
    forms[:, 1:] = forms[:, 1:] @ [[1, 1], [-1, 1]]
    assert reads(forms) == "the place"


@pytest.mark.parametrize("seed", range(10))
def test_what_a_teacher_keeps_the_same_for_both_words_is_not_what_they_mean(seed):
    forms = np.random.default_rng(seed).uniform(-1, 1, (len(SAID), 3))
    forms[SHORT, 0], forms[LONG, 0] = -abs(forms[SHORT, 0]), abs(forms[LONG, 0])
    forms[SHORT | LONG, 1] *= 0.02
    assert reads(forms) == "h"
