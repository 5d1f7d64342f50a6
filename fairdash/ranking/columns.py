"""Finds the columns of a table that hold names, scores, groups and ranks, and reads their
numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

_THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_CELLS_TRIED = 50
# The words that suggest each role, the likeliest first. A heading is one of them, or holds one.
_HEADINGS = {
    "rank": "rank ranking position place order".split(),
    "score": "score scores grade points mark rating gpa probability prob prediction risk".split(),
    "group": "group category team gender sex race ethnicity".split(),
    "name": "name candidate student applicant person id".split(),
}


@dataclass(frozen=True)
class Columns:
    """The position in the table of the column that plays each role, or None if there is none."""

    name: int | None = None
    score: int | None = None
    group: int | None = None
    rank: int | None = None


# The roles that the visitor has filled, or left empty on purpose.
Chosen = Mapping[str, int | None]


def guess_columns(table: Table, chosen: Chosen | None = None) -> Columns:
    """Fill each role that is not already `chosen` with the likeliest column that is still free."""
    positions = dict(chosen or {})
    for role in _HEADINGS:
        if role not in positions:
            free = (
                position for position in named_as(table, role) if position not in positions.values()
            )
            positions[role] = next(free, None)
    return Columns(**positions)


def named_as(table: Table, role: str) -> list[int]:
    """List the columns whose headings suggest a role, the likeliest first.

    A rank or a score must also hold digits, since a job's "position" is no rank.
    """
    words = [heading_words(name) for name in table.names]
    exact = [position for heading in _HEADINGS[role] for position in table.named([heading])]
    loose = [
        position
        for heading in _HEADINGS[role]
        for position, in_heading in enumerate(words)
        if heading in in_heading
    ]
    matches = list(dict.fromkeys([*exact, *loose]))
    if role in ("group", "name"):
        return matches
    return [
        position
        for position in matches
        if any(re.search(r"\d", value) for value in table.values(position))
    ]


def heading_words(heading: str) -> list[str]:
    """Split a heading into words: "test_score2" and "TestScore" both give "test" and "score"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def numeric_columns(table: Table) -> list[int]:
    """List the columns with over two different values, mostly numbers, that could order rows."""
    positions = []
    for position in range(len(table.names)):
        values = table.values(position)[:_CELLS_TRIED]
        numbers = sum(_number(value) is not None for value in values)
        if len(values) > 2 and numbers > len(values) / 2:
            positions.append(position)
    return positions


def require_filled(table: Table, position: int, role: str) -> None:
    blank = table.rows[table.columns[position] == ""]
    if blank.size:
        others = f", nor do {blank.size - 1:,} more" if blank.size > 1 else ""
        raise InputError(f"Row {blank[0]} has no {role}{others}. Fill it in, or delete the row.")


def numbers_in(table: Table, position: int, role: str) -> list[float]:
    """Read a column as numbers, and refuse a cell that is blank, no number, or ambiguous."""
    require_filled(table, position, role)
    column = table.columns[position]
    texts = table.values(position)
    numbers: dict[str, float] = {}
    for text in texts:
        if (number := _number(text)) is None:
            row = table.rows[column == text][0]
            raise InputError(f"The {role} in row {row} is {quoted([text])}. Give a plain number.")
        numbers[text] = number
    with_commas = [text for text in texts if "," in text]
    if with_commas and all(map(_THOUSANDS_OR_DECIMAL.fullmatch, with_commas)):
        raise InputError(
            f"The comma in the {role} {quoted(with_commas[:1])} may mark thousands or decimals. "
            "Write it without a comma."
        )
    return [numbers[text] for text in table.cells(position)]


def _number(text: str) -> float | None:
    return as_number(_ungrouped(text.removesuffix("%").strip()))


def _ungrouped(text: str) -> str:
    """Drop thousands marks that can be nothing else, as in 1,200.5, 1.200,5 and 1 200."""
    match = re.fullmatch(r"-?\d{1,3}([,. '])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", text)
    if not match:
        return text
    mark, more_thousands, decimals = match.groups()
    is_certain = mark in " '" or more_thousands or decimals
    return text.replace(mark, "") if is_certain else text
