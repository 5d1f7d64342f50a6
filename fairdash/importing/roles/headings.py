"""What a column's name and question say about it. The words are in `headings.toml`."""

import re
import tomllib
from pathlib import Path

from fairdash.ratings.vocabulary import plain

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_MEASURES, _TRAITS, _CUES, _ANSWERS = (
    {name: re.compile(rf"\b(?:{'|'.join(entries)})\b") for name, entries in _DATA[part].items()}
    for part in ("measures", "traits", "cues", "answers")
)
NAMES: dict[str, list[str]] = _DATA["names"]
FIRST_MEASURE: str = next(iter(_MEASURES))
_LONGEST = 2000
_JOINS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])")
_HOW = re.compile(
    r"\b(?:how|wie) (?!many|much|often|long|viel)(\w{4,}) "
    r"(?:is|are|was|were|do|does|would|ist|finden)\b"
)
_GRID = re.compile(r"(.*?)\s*\[(.+)\](?: \(\d+\))?|(.+?)__(.+)|(.+) - (.+)")
_NUMBERED = re.compile(r"(?:\d+_)?(.*?\D)(?:[_. -]*\d+)+")
_LOOPED = re.compile(r"\d+_(.+)")


def words(heading: str) -> str:
    """Split as `headings.toml` expects."""
    return plain(_JOINS.sub(" ", heading[:_LONGEST]), 2 * _LONGEST)


def says(cue: str, *texts: str) -> bool:
    return any(_CUES[cue].search(text) for text in texts)


def after(cue: str, text: str) -> str:
    found = _CUES[cue].search(text)
    return text[found.end() :] if found else ""


def are_answers_of(kind: str, answers: list[str]) -> bool:
    return sum(bool(_ANSWERS[kind].fullmatch(plain(answer))) for answer in answers) >= 2


def measure_in_name(text: str) -> str:
    """The last part of a name speaks: "fair bail conf" is of confidence."""
    return next(filter(None, map(measure_in, reversed(text.split()))), "")


def trait_in(text: str) -> str:
    return next((name for name, cue in _TRAITS.items() if cue.search(text)), "")


def measure_in(text: str) -> str:
    """What these words ask about. "How clear is this fair rule?" asks about clarity."""
    asked = _HOW.findall(text)
    for part in [*asked[-1:], text]:
        if known := next((name for name, cue in _MEASURES.items() if cue.search(part)), ""):
            return known
        if asked:
            return str(part)
    return ""


def question_and_item(heading: str) -> tuple[str, str]:
    """The two parts of a grid's heading, such as "How fair? [Bail]". Any other is all question."""
    if not (found := _GRID.fullmatch(heading[-_LONGEST:])):
        return heading, ""
    first, second = (part for part in found.groups() if part is not None)
    # A loop puts its item first: "Bail - How fair is this?"
    is_looped = found[6] and "?" in second and "?" not in first and len(first) < len(second)
    return (second, first) if is_looped else (first, second)


def stem(name: str) -> str:
    """What numbered columns share: "Q3" of "Q3_1", and of "2_Q3"."""
    if found := _LOOPED.fullmatch(name) or re.fullmatch(r"(.+?)[_.]\d+", name):
        return found[1]
    return found[1] if (found := _NUMBERED.fullmatch(name[:300])) else ""
