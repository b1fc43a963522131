"""What people say, such as "press very softly behind the cube", as one wish for each group."""

import difflib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from dab_lfd.errors import SpecError
from dab_lfd.task import Task

MAX_SPEC_LENGTH = 1000

Degree = Literal["slightly", "plain", "very"]

_DEGREES: dict[str, Degree] = {
    **dict.fromkeys(["very", "really", "extremely", "extra"], "very"),
    **dict.fromkeys(["slightly", "somewhat", "a bit", "a little", "barely"], "slightly"),
}
_NEGATIONS = {"not", "no", "non", "never", "neither", "nor", "without", "don't", "dont", "less"}


@dataclass(frozen=True)
class Wish:
    """One word of a spec, and how much of it."""

    word: str
    degree: Degree = "plain"

    def __str__(self) -> str:
        return self.word if self.degree == "plain" else f"{self.degree} {self.word}"


Spec = dict[str, Wish]
"""The wish for each group that was mentioned."""


def parse_spec(text: str, task: Task) -> Spec:
    """Read a spec. Anything that could be misread is refused, since an arm may act on it."""
    if len(text) > MAX_SPEC_LENGTH:
        raise SpecError(f"A spec holds at most {MAX_SPEC_LENGTH} characters. Shorten it.")
    meanings = {word: word for word in task.group_of}
    meanings |= {synonym: word for word, others in task.synonyms.items() for synonym in others}
    spec: Spec = {}
    degree: Degree | None = None
    for phrase in _phrases(text, [*_DEGREES, *_NEGATIONS, *task.fillers, *meanings]):
        if phrase in meanings:
            wish = Wish(meanings[phrase], degree or "plain")
            group = task.group_of[wish.word]
            if spec.setdefault(group, wish) != wish:
                raise SpecError(f'"{spec[group]}" and "{wish}" exclude each other. Choose one.')
            degree = None
        elif phrase in _NEGATIONS:
            raise SpecError(
                f'"{phrase}" is not understood. Say what you want instead: {vocabulary(task)}.'
            )
        elif phrase in _DEGREES:
            if degree not in (None, _DEGREES[phrase]):
                raise SpecError(f'"{degree} {phrase}" is ambiguous. Use one of the two.')
            degree = _DEGREES[phrase]
        elif phrase not in task.fillers:
            close = difflib.get_close_matches(phrase, [*meanings, *_DEGREES], n=1)
            hint = f' Did you mean "{close[0]}"?' if close else ""
            raise SpecError(f'Unknown word "{phrase}".{hint} The words are: {vocabulary(task)}.')
    if degree:
        raise SpecError(f'"{degree}" has no word after it. Put it before one: {vocabulary(task)}.')
    return spec


def parse_label(text: str, task: Task) -> tuple[str, ...]:
    """The task's words in what a teacher said about a take: none, one or several."""
    return tuple(wish.word for wish in parse_spec(text, task).values())


def vocabulary(task: Task) -> str:
    """The task's words, as "left/right, soft/hard"."""
    return ", ".join("/".join(words) for words in task.groups.values())


def _phrases(text: str, known: list[str]) -> Iterator[str]:
    """Cut text into known phrases, the longest first, and unknown single words.

    Spaces, hyphens and underscores are alike, so "pour no obst" is the word `pour_no_obst`.
    """
    phrases = {_tokens(phrase): phrase for phrase in known}
    longest = max(map(len, phrases))
    tokens = _tokens(text)
    while tokens:
        size = next((n for n in range(longest, 1, -1) if tokens[:n] in phrases), 1)
        yield phrases.get(tokens[:size], tokens[0])
        tokens = tokens[size:]


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[str, ...]:
    # Symbols are kept, so that "!soft" or "soft < 5" is refused and not read as "soft".
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return tuple(re.findall(r"[^\W_]+(?:'[^\W_]+)?|[!~](?=\s*\w)|[^\w\s,;.:!?&+/()'\"“”-]", text))
