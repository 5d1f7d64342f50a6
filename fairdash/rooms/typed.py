"""Reads scenarios, and the answers to offer, from what a presenter types or pastes."""

import re
import unicodedata
from textwrap import shorten
from typing import NamedTuple

from fairdash.errors import InputError, quoted
from fairdash.rooms.questionnaire import FEWEST_POINTS, MOST_OPTIONS, MOST_POINTS, Case
from fairdash.rooms.slider import Ends, end_labels
from fairdash.tables.table import distinct
from fairdash.tables.text import as_text
from fairdash.wording.labels import shorten_distinctly
from fairdash.wording.prose import as_plain

# The factors of typed cases.
SCENARIO = "scenario"
CONDITION = "condition"

# "[name] text" or "[name | condition] text". A Markdown link, "[words](address)", is not a name.
_NAMED = re.compile(
    r"\[(?P<name>[^\[\]|\n]*)(?:\|(?P<condition>[^\[\]|\n]*))?\](?!\() *(?P<text>.*)", re.DOTALL
)
_BREAK_BEFORE_A_NAME = re.compile(r"\n *(?=\[[^\[\]\n]*\](?!\())")
_BLANK_LINE = re.compile(r"\n\s*\n")
_LIST_MARKER = re.compile(r"^(?:[-•]|\d{1,3}[.)])[ \t]+", re.MULTILINE)
# A cell that a spreadsheet has copied, and the tab or line break after it. Unlike in a CSV file,
# quotation marks wrap only a cell that holds a line break, a tab or doubled quotation marks.
_CELL = re.compile(r'(?:"(?=[^"]*(?:[\t\n]|""))((?:[^"]|"")*+)"|([^\t\n]*))([\t\n]|\Z)')
_HEADINGS = ("name", "condition", "scenario", "text")
_LONGEST_NAME = 45


class _Entry(NamedTuple):
    """One scenario as it was typed. The name and the condition may be empty."""

    name: str
    condition: str
    text: str


def typed_cases(text: str) -> tuple[tuple[str, ...], tuple[Case, ...]]:
    """The factors and the cases. A scenario with no condition is put to every condition."""
    entries = _entries(text)
    made_up = _names_from([as_plain(entry.text) for entry in entries])
    names = [entry.name or name for entry, name in zip(entries, made_up, strict=True)]
    conditions = list(dict.fromkeys(entry.condition for entry in entries if entry.condition))
    if not conditions:
        cases = [Case((name,), entry.text) for name, entry in zip(names, entries, strict=True)]
        return (SCENARIO,), tuple(cases)
    if len(set(map(_normalised, conditions))) < len(conditions):
        raise InputError(
            f"Two of {quoted(conditions)} differ only in capitals or spacing. Spell them alike."
        )
    # A name pairs a scenario's versions, so "loans" takes the spelling of an earlier "Loans".
    first_spellings: dict[str, str] = {}
    cases = []
    for name, entry in zip(names, entries, strict=True):
        spelling = first_spellings.setdefault(_normalised(name), name)
        its_conditions = [entry.condition] if entry.condition else conditions
        cases += [Case((spelling, condition), entry.text) for condition in its_conditions]
    return (SCENARIO, CONDITION), tuple(cases)


def _entries(text: str) -> list[_Entry]:
    text = "\n".join(text.replace("\0", "").removeprefix("\ufeff").splitlines())
    if _LIST_MARKER.match(text.lstrip()):
        text = _LIST_MARKER.sub("", text)
    has_columns = re.search(r"\S\t+\S", text)
    return _entries_in_cells(text) if has_columns else _entries_in_paragraphs(text.strip())


def _normalised(name: str) -> str:
    """The name without what people take for no difference: capitals, spacing and a full stop."""
    return unicodedata.normalize("NFKC", as_text(name)).casefold().rstrip(".")


def _names_from(texts: list[str]) -> list[str]:
    """A short name for each text. It starts with "…" unless it is how the text starts."""
    names = []
    for name, text in zip(shorten_distinctly(texts, _shortened), texts, strict=True):
        starts_later = name[:1] != text[:1] or text.find(name.rstrip("…")) > 0
        names.append(f"…{name}" if starts_later else name)
    return names


def _shortened(text: str) -> str:
    whole_words = shorten(text, _LONGEST_NAME, placeholder="…").lstrip("…")
    return whole_words or text[:_LONGEST_NAME]


def _entries_in_paragraphs(text: str) -> list[_Entry]:
    """Split the text at blank lines, or at every line break if it has no blank line.

    A name always starts a new entry. A name on a line of its own heads all that follows it, up to
    the next name.
    """
    separator = _BLANK_LINE.pattern if _BLANK_LINE.search(text) else r"\n"
    entries = []
    for section in _BREAK_BEFORE_A_NAME.split(text):
        named = _NAMED.fullmatch(section)
        body = named["text"] if named else section
        is_under_a_heading = named and body.startswith("\n")
        first, *others = [body] if is_under_a_heading else re.split(separator, body)
        if named:
            condition = named["condition"] or ""
            entries.append(_Entry(named["name"].strip(), condition.strip(), first.strip()))
        elif first.strip():
            entries.append(_Entry("", "", first.strip()))
        items = [item.strip() for paragraph in others for item in _list_items(paragraph)]
        entries += [_Entry("", "", item) for item in items if item]
    return entries


def _list_items(paragraph: str) -> list[str]:
    """The items of a paragraph that is a list. Any other paragraph is one item."""
    lines = paragraph.strip().splitlines()
    is_list = all(_LIST_MARKER.match(line) for line in lines)
    return [_LIST_MARKER.sub("", line) for line in lines] if is_list else [paragraph]


def _entries_in_cells(text: str) -> list[_Entry]:
    """Read rows copied from a spreadsheet: name and text, or name, condition and text."""
    rows = _without_headings(_rows_of_cells(text))
    widths = {len(row) for row in rows}
    if widths not in ({2}, {3}, set()):
        raise InputError(
            "With tabs in it, this is read as a spreadsheet's rows. Give every row a name and a "
            "text, or a name, a condition and a text; or else remove the tabs."
        )
    return [_Entry(row[0], row[1] if len(row) == 3 else "", row[-1]) for row in rows]


def _rows_of_cells(text: str) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    for wrapped, bare, end in _CELL.findall(text):
        cell = wrapped.replace('""', '"') or bare
        rows[-1].append(cell.strip())
        if end != "\t":
            rows.append([])
    rows = [row for row in rows if any(row)]
    # Empty columns on the right may have been copied too.
    while rows and all(len(row) > 2 and not row[-1] for row in rows):
        rows = [row[:-1] for row in rows]
    return rows


def _without_headings(rows: list[list[str]]) -> list[list[str]]:
    """Drop any row of headings, and use it to put the columns in order: name, condition, text."""
    headings = [cell.casefold() for cell in rows[0]] if rows else []
    if not set(headings) <= set(_HEADINGS):
        return rows
    body = rows[1:]
    if any(len(row) != len(headings) for row in body):
        return body
    # Beside a column called "name", "scenario" is the text. Otherwise it is the name.
    order = _HEADINGS if "name" in headings else ("scenario", "condition", "text")
    columns = sorted(range(len(headings)), key=lambda column: order.index(headings[column]))
    return [[row[column] for column in columns] for row in body]


def typed_scale(points: int, words: str, first: int | None = None) -> tuple[str, ...]:
    """A scale's labels, from words for its two ends or for every point, with semicolons between.

    With words for the ends, the points are numbered from `first`. By default that is 0 for a scale
    of eleven points, and 1 for a shorter one.
    """
    labels = labels_in(words)
    if len(labels) == points:
        if distinct(labels) != labels:
            raise InputError("Two points of the scale have the same words.")
        return tuple(labels)
    if len(labels) != 2:
        raise InputError(
            f"Give words for the two ends of the scale, or for all {points} points, with a "
            "semicolon between them."
        )
    if first is None:
        first = 1 if points < MOST_POINTS else 0
    low, *middle, high = map(str, range(first, first + points))
    return f"{low} {labels[0]}", *middle, f"{high} {labels[1]}"


def typed_slider(ends: Ends, words: str) -> tuple[str, str]:
    """The labels of a slider's ends, from words for both with a semicolon between them."""
    labels = labels_in(words)
    if len(labels) != 2:
        raise InputError(
            "Give words for the two ends of the slider, with a semicolon between them."
        )
    return end_labels(ends, *labels)


def typed_options(words: str) -> tuple[str, ...]:
    """A choice's options, from their names with semicolons between them."""
    options = labels_in(words)
    if not FEWEST_POINTS <= len(options) <= MOST_OPTIONS:
        raise InputError(
            f"Give {FEWEST_POINTS} to {MOST_OPTIONS} options, with a semicolon between them."
        )
    if len(set(map(_normalised, options))) < len(options):
        raise InputError("Two of the options have the same name.")
    return tuple(options)


def labels_in(words: str) -> list[str]:
    """The labels that were typed with semicolons between them."""
    labels = words.replace("\0", "").split(";")
    return [" ".join(label.split()) for label in labels if label.strip()]
