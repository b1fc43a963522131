import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dab_lfd.errors import SpecError
from dab_lfd.spec import Wish, parse_label, parse_spec
from dab_lfd.task import Task

TASK = Task.load()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", set()),
        ("soft, left", {"soft", "left"}),
        ("Soft Left", {"soft", "left"}),
        ("  SOFT;left. ", {"soft", "left"}),
        ("soft_left", {"soft", "left"}),
        ("“soft” & left!", {"soft", "left"}),
        ("back, fast", {"behind", "quick"}),
        ("soft and gently", {"soft"}),
        ("press softly and slowly behind the cube", {"soft", "slow", "behind"}),
        ("dab in front of the cube for a long time", {"front", "long"}),
    ],
)
def test_specs_are_read_as_people_say_them(text, words):
    assert set(parse_label(text, TASK)) == words


def test_a_degree_belongs_to_the_next_word_only():
    assert parse_spec("very soft, left, a bit slow", TASK) == {
        "force": Wish("soft", "very"),
        "sideways": Wish("left"),
        "rise": Wish("slow", "slightly"),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sofft", 'Did you mean "soft"'),
        ("purple", "left/right, front/behind"),
        ("soft, hard", "exclude each other"),
        ("not soft", "Say what you want instead"),
        ("don’t press hard", "Say what you want instead"),
        ("!soft", "Unknown word"),
        ("less hard", "Say what you want instead"),
        ("soft very", "no word after it"),
        ("very slightly left", "ambiguous"),
        ("soft " * 300, "at most 1000"),
    ],
)
def test_whatever_could_be_misread_is_refused(text, message):
    with pytest.raises(SpecError, match=message):
        parse_spec(text, TASK)


def test_a_word_may_hold_a_negation_or_be_part_of_another():
    task = Task(joints=["a"], groups={"route": ["pour", "pour_obst", "pour_no_obst"]})
    assert parse_label("Pour no obst", task) == ("pour_no_obst",)
    assert parse_label("pour-obst", task) == ("pour_obst",)
    assert parse_label("pour", task) == ("pour",)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data())
def test_order_case_and_separators_never_matter(data):
    groups = data.draw(st.lists(st.sampled_from(list(TASK.groups.values())), unique=True))
    words = [data.draw(st.sampled_from(group)) for group in groups]
    case = data.draw(st.sampled_from([str.lower, str.upper, str.title]))
    separator = data.draw(st.sampled_from([" ", ",", " , ", ";", "\t", " and ", "\n", "/"]))
    assert parse_label(case(separator.join(words)), TASK) == tuple(words)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=30))
def test_any_text_gives_known_words_or_a_spec_error(text):
    try:
        words = parse_label(text, TASK)
    except SpecError as error:
        assert str(error).endswith(".")
    else:
        assert set(words) <= set(TASK.group_of)
