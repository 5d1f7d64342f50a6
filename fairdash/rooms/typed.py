"""Scenarios and a scale, from what a presenter types or pastes."""

import re
import unicodedata
from textwrap import shorten

from fairdash.errors import InputError, quoted
from fairdash.rooms.questionnaire import MOST_POINTS, Case
from fairdash.tables.table import distinct
from fairdash.tables.text import as_text
from fairdash.wording.labels import told_apart
from fairdash.wording.prose import as_plain

SCENARIO, CONDITION = "scenario", "condition"
_Row = tuple[str, str, str]  # name, condition, text
_LEAD = re.compile(r"\[([^\[\]|\n]*)(?:\|([^\[\]|\n]*))?\](?!\() *(.*)", re.DOTALL)
_BEFORE_A_NAME = re.compile(r"\n *(?=\[[^\[\]\n]*\](?!\())")
_MARKER = re.compile(r"^(?:[-•]|\d{1,3}[.)])[ \t]+", re.MULTILINE)
# A clipboard is no CSV: quotes wrap only a cell with a line break, a tab or doubled quotes.
_CELL = re.compile(r'(?:"(?=[^"]*(?:[\t\n]|""))((?:[^"]|"")*+)"|([^\t\n]*))([\t\n]|\Z)')
_HEADINGS = ("name", "condition", "scenario", "text")


def typed_cases(text: str) -> tuple[tuple[str, ...], tuple[Case, ...]]:
    """The factors, and the cases. One with no condition is put to every condition."""
    text = "\n".join(text.replace("\0", "").removeprefix("\ufeff").splitlines())
    text = _MARKER.sub("", text) if _MARKER.match(text.lstrip()) else text
    rows = _cells(text) if re.search(r"\S\t+\S", text) else _paragraphs(text)
    short = _names_for([as_plain(words) for _, _, words in rows])
    names = [name or otherwise for (name, _, _), otherwise in zip(rows, short, strict=True)]
    conditions = list(dict.fromkeys(condition for _, condition, _ in rows if condition))
    if not conditions:
        return (SCENARIO,), tuple(Case((n,), row[2]) for n, row in zip(names, rows, strict=True))
    if len(set(map(_plain, conditions))) < len(conditions):
        raise InputError(
            f"Two of {quoted(conditions)} differ only in capitals or spacing. Spell them alike."
        )
    # A name pairs a scenario's versions, so "loans" takes the spelling of an earlier "Loans".
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(_plain(name), name) for name in names]
    return (SCENARIO, CONDITION), tuple(
        Case((name, condition), words)
        for name, (_, own, words) in zip(names, rows, strict=True)
        for condition in ([own] if own else conditions)
    )


def _plain(name: str) -> str:
    """Without what a reader would not take for a difference: capitals, spacing, a full stop."""
    return unicodedata.normalize("NFKC", as_text(name)).casefold().rstrip(".")


def _names_for(texts: list[str]) -> list[str]:
    short = told_apart(texts, lambda one: shorten(one, 45, placeholder="…").lstrip("…") or one[:45])
    pairs = zip(short, texts, strict=True)
    return [
        "…" * (name[:1] != text[:1] or text.find(name.rstrip("…")) > 0) + name
        for name, text in pairs
    ]


def _paragraphs(text: str) -> list[_Row]:
    """Blank lines part them, or lines if there is none. A name always starts one.

    A name on a line of its own heads all that follows, up to the next name.
    """
    parting = r"\n\s*\n" if re.search(r"\n\s*\n", text.strip()) else r"\n"
    rows: list[_Row] = []
    for part in _BEFORE_A_NAME.split(text.strip()):
        lead = _LEAD.fullmatch(part)
        name, condition, body = (lead[1], lead[2] or "", lead[3]) if lead else ("", "", part)
        first, *rest = [body] if lead and body.startswith("\n") else re.split(parting, body)
        rows += [(name.strip(), condition.strip(), first.strip())] * bool(lead or first.strip())
        rows += [("", "", item.strip()) for one in rest for item in _items(one) if item.strip()]
    return rows


def _items(paragraph: str) -> list[str]:
    """A list may come after a heading."""
    lines = paragraph.strip().splitlines()
    is_list = all(map(_MARKER.match, lines))
    return [_MARKER.sub("", line) for line in lines] if is_list else [paragraph]


def _cells(text: str) -> list[_Row]:
    """As a spreadsheet copies them: name and text, or name, condition and text."""
    rows: list[list[str]] = [[]]
    for wrapped, bare, end in _CELL.findall(text):
        rows[-1].append((wrapped.replace('""', '"') or bare).strip())
        rows += [[]] if end != "\t" else []
    rows = [row for row in rows if any(row)]
    while rows and all(row[2:] and not row[-1] for row in rows):  # empty columns were copied too
        rows = [row[:-1] for row in rows]
    headings = [cell.casefold() for cell in rows[0]] if rows else []
    if set(headings) <= set(_HEADINGS):
        # Beside a name, "scenario" is the text; otherwise it is the name.
        order = _HEADINGS if "name" in headings else ("scenario", "condition", "text")
        rows = rows[1:]
        if all(len(row) == len(headings) for row in rows):
            places = sorted(range(len(headings)), key=lambda at: order.index(headings[at]))
            rows = [[row[at] for at in places] for row in rows]
    if {len(row) for row in rows} not in ({2}, {3}, set()):
        raise InputError(
            "With tabs in it, this is read as a spreadsheet's rows. Give every row a name and a "
            "text, or a name, a condition and a text; or else remove the tabs."
        )
    return [(row[0], row[1] if row[2:] else "", row[-1]) for row in rows]


def typed_scale(points: int, words: str, first: int | None = None) -> tuple[str, ...]:
    """`words` has the two ends or every point, parted by semicolons. Eleven points run from 0."""
    labels = [" ".join(label.split()) for label in words.split(";") if label.strip()]
    if len(labels) == points:
        if distinct(labels) != labels:
            raise InputError("Two points of the scale have the same words.")
        return tuple(labels)
    if len(labels) != 2:
        raise InputError(
            f"Give words for the two ends of the scale, or for all {points} points, with a "
            "semicolon between them."
        )
    first = int(points < MOST_POINTS) if first is None else first
    low, *middle, high = map(str, range(first, first + points))
    return f"{low} {labels[0]}", *middle, f"{high} {labels[1]}"
