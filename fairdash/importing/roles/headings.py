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
    """Split a heading into plain lower-case words, so that "fairBail2" gives "fair bail 2"."""
    return plain(_JOINS.sub(" ", heading[:_LONGEST]), 2 * _LONGEST)


def has_cue(cue: str, *texts: str) -> bool:
    """Whether any of the texts has one of the words that are listed for this cue."""
    return any(_CUES[cue].search(text) for text in texts)


def after(cue: str, text: str) -> str:
    """Give the part of the text that follows the cue's first word, or "" if it has none."""
    match = _CUES[cue].search(text)
    return text[match.end() :] if match else ""


def are_answers_of(kind: str, answers: list[str]) -> bool:
    """Whether at least two answers are typical of this kind of question."""
    return sum(bool(_ANSWERS[kind].fullmatch(plain(answer))) for answer in answers) >= 2


def measure_in_name(text: str) -> str:
    """Find the last measure that a name mentions: "fair bail conf" is about confidence."""
    for word in reversed(text.split()):
        if measure := measure_in(word):
            return measure
    return ""


def trait_in(text: str) -> str:
    """Name the trait that these words mention, such as "age", or give ""."""
    return next((name for name, cue in _TRAITS.items() if cue.search(text)), "")


def measure_in(text: str) -> str:
    """Name what these words ask about. "How clear is this fair rule?" asks about clarity."""
    if adjectives := _HOW.findall(text):
        return _known_measure(adjectives[-1]) or str(adjectives[-1])
    return _known_measure(text)


def _known_measure(text: str) -> str:
    return next((name for name, cue in _MEASURES.items() if cue.search(text)), "")


def question_and_item(heading: str) -> tuple[str, str]:
    """Split a grid's heading, such as "How fair? [Bail]". Any other heading has no item."""
    if not (match := _GRID.fullmatch(heading[-_LONGEST:])):
        return heading, ""
    first, second = (part for part in match.groups() if part is not None)
    # A loop puts its item first: "Bail - How fair is this?"
    is_looped = match[6] and "?" in second and "?" not in first and len(first) < len(second)
    return (second, first) if is_looped else (first, second)


def stem(name: str) -> str:
    """What numbered columns share: "Q3" of "Q3_1", and of "2_Q3"."""
    if match := _LOOPED.fullmatch(name) or re.fullmatch(r"(.+?)[_.]\d+", name):
        return match[1]
    return match[1] if (match := _NUMBERED.fullmatch(name[:300])) else ""
