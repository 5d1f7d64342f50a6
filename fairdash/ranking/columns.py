"""Which of a table's columns hold the names, scores, groups and ranks, and their numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

_THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_CELLS_TRIED = 50
# By role, the likeliest first. A heading is one of them, or holds one as a word.
_HEADINGS = {
    "rank": "rank ranking position place order".split(),
    "score": "score scores grade points mark rating gpa probability prob prediction risk".split(),
    "group": "group category team gender sex race ethnicity".split(),
    "name": "name candidate student applicant person id".split(),
}


@dataclass(frozen=True)
class Columns:
    """Positions in the table."""

    name: int | None = None
    score: int | None = None
    group: int | None = None
    rank: int | None = None


# The roles that the user has filled, or left empty on purpose.
Chosen = Mapping[str, int | None]


def guess_columns(table: Table, chosen: Chosen | None = None) -> Columns:
    found = dict(chosen or {})
    for role in _HEADINGS:
        if role not in found:
            free = (at for at in named_as(table, role) if at not in found.values())
            found[role] = next(free, None)
    return Columns(**found)


def named_as(table: Table, role: str) -> list[int]:
    """The likeliest first. A column must fit the role: a job's "position" is no rank."""
    words = [heading_words(name) for name in table.names]
    exact = [at for heading in _HEADINGS[role] for at in table.named([heading])]
    loose = [at for heading in _HEADINGS[role] for at, own in enumerate(words) if heading in own]
    found = list(dict.fromkeys([*exact, *loose]))
    if role in ("group", "name"):
        return found
    return [at for at in found if any(re.search(r"\d", value) for value in table.values(at))]


def heading_words(heading: str) -> list[str]:
    """Of "test_score2" and of "TestScore" alike: "test" and "score"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def numeric_columns(table: Table) -> list[int]:
    """Those with more than two different numbers, which could put the rows in an order."""
    found = []
    for at in range(len(table.names)):
        values = table.values(at)[:_CELLS_TRIED]
        if (
            len(values) > 2
            and sum(_number(value) is not None for value in values) > len(values) / 2
        ):
            found.append(at)
    return found


def require_filled(table: Table, position: int, role: str) -> None:
    if (blank := table.rows[table.columns[position] == ""]).size:
        others = f", nor do {blank.size - 1:,} more" if blank.size > 1 else ""
        raise InputError(f"Row {blank[0]} has no {role}{others}. Fill it in, or delete the row.")


def numbers_in(table: Table, position: int, role: str) -> list[float]:
    require_filled(table, position, role)
    column, texts = table.columns[position], table.values(position)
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
    found = re.fullmatch(r"-?\d{1,3}([,. '])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", text)
    certain = found and (found[1] in " '" or found[2] or found[3])
    return text.replace(found[1], "") if found and certain else text
