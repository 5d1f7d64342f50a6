"""Signs that a column does not belong with the ratings beside it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.question_sets import ENOUGH, RatingSet
from fairdash.importing.roles.role import Role, Verdict
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

_COMPARED = 50  # other columns, in a set of thousands
_OPENING = 3  # words
_APART = "It stands apart from the questions that were rated together."
_UNLIKE = "It is worded unlike the other questions."


def strays(found: RatingSet) -> dict[Column, Verdict]:
    """Each doubtful column of a set, with what it is more likely to be."""
    columns, doubts = found.columns, {}
    lone = [grid[0] for grid in found.grids if len(grid) == 1]
    opening = _usual_opening(lone)
    for grid in found.grids if len(columns) > 1 else ():
        outside = [column for column in columns[: _COMPARED + len(grid)] if column not in grid]
        grid_overruns = _past_the_scale(grid, outside)
        for column in grid:
            rest = [other for other in columns[:_COMPARED] if other is not column]
            item = headings.question_and_item(column.name)[1]
            is_row = len(grid) > 1 and bool(column.question or item)
            signs: list[tuple[Role, str | bool]] = [
                ("rating", grid_overruns or (not is_row and _past_the_scale([column], rest))),
                ("check", _like_a_check(column, rest, is_row)),
                ("unused", _like_a_category(column, rest, is_row)),
                ("unused", column in lone and 2 * len(lone) < len(columns) and _APART),
                ("unused", column in lone and opening not in ((), _opening(column)) and _UNLIKE),
            ]
            if sign := next(((role, str(why)) for role, why in signs if why), None):
                doubts[column] = Verdict(*sign, sure=False)
    return doubts


def totals(columns: Sequence[Column]) -> list[Column]:
    """ "fair_total" beside "fair_1", or on another scale. "fair_credit_score" is neither."""
    named = [c for c in columns if not c.is_worded and headings.says("derived", c.words[0])]
    rest = [column for column in columns if column not in named]
    sources = {headings.words(text) for c in rest for text in (c.name, headings.stem(c.name))}
    top = max((code for column in rest for code in column.codes), default=0)
    return [
        column
        for column in (named if len(rest) > 1 else ())
        if column.words[0].rpartition(" ")[0] in sources - {""}
        or abs(max(column.codes, default=0) - top) > 1
    ]


def has_the_scale_of(column: Column, ratings: Sequence[Column]) -> bool:
    scale = {code for rating in ratings for code in rating.codes}
    return len(scale) > 3 and set(column.codes) == scale and column.agreement < 0.6


def _past_the_scale(part: Sequence[Column], rest: Sequence[Column]) -> str:
    own, others = (sum((Counter(c.codes) for c in side), Counter[int]()) for side in (part, rest))
    if own.total() < ENOUGH or len(others) < 4 or min(others) > 1:
        return ""
    low, high = min(others), max(others)
    beyond = sum(count for code, count in own.items() if code > high)
    # One that starts where the others end may only be a better-liked scenario.
    overruns = min(own) < high - 1 and max(own) > high + 1 and beyond >= max(3, own.total() / 6)
    if overruns or min(own) > high + 1 or (high <= 7 and max(own) > 11 and beyond >= 3):
        return (
            f"Its numbers run from {min(own)} to {max(own)}, and the others' from {low} to {high}."
        )
    return ""


def _like_a_check(column: Column, rest: Sequence[Column], is_row: bool) -> str:
    if column.filled < ENOUGH or len({answer for other in rest for answer in other.counts}) < 3:
        return ""
    own = headings.question_and_item(column.heading)[1] or column.heading
    instructs = headings.says("instruction", headings.words(own))
    is_unanimous = column.agreement == 1 or (column.filled >= 10 and column.agreement >= 0.8)
    if (instructs and column.agreement >= 0.7) or (
        is_unanimous and not _is_vouched(column, is_row)
    ):
        return f"Nearly everyone answered “{next(iter(column.counts))}”, as they would a check."
    return ""


def _like_a_category(column: Column, rest: Sequence[Column], is_row: bool) -> str:
    if column.filled < ENOUGH or not column.codes or column.subject or _is_vouched(column, is_row):
        return ""
    scale = {code for other in rest for code in other.codes}
    top, is_telling = max(scale, default=0), column.filled >= 20 and len(scale) >= 5
    if top >= 4 and max(column.codes) <= (max(3, top - 3) if is_telling else 2):
        return f"Its numbers stop at {max(column.codes)}, as the codes of a category might."
    return ""


def _is_vouched(column: Column, is_row: bool) -> bool:
    return is_row or bool(headings.measure_in(" ".join(column.words)))


def _usual_opening(lone: Sequence[Column]) -> tuple[str, ...]:
    """How three in four questions start, if they do. Those on a measure have no need to."""
    openings = Counter(_opening(column) for column in lone if column.is_worded)
    opening, count = (openings.most_common(1) or [((), 0)])[0]
    on_a_measure = all(_is_vouched(column, False) for column in lone)
    return opening if count >= max(3, 0.75 * len(lone)) and not on_a_measure else ()


def _opening(column: Column) -> tuple[str, ...]:
    words = (column.words[1] or column.words[0]).split()
    return tuple(word for word in words if not word.isdecimal())[:_OPENING]


def are_ranks(table: Table, grid: Sequence[Column]) -> bool:
    """Each row uses 1, 2, 3 and so on once each."""
    if len(grid) < 3 or grid[0].kind != "codes" or len(table) < ENOUGH:
        return False
    cells = (table.columns[column.at][:500] for column in grid)
    places = np.column_stack(
        [np.array([as_number(v) or 0 for v in cell.categories])[cell.codes] for cell in cells]
    )
    places = np.sort(places[places.any(axis=1)], axis=1)
    in_turn = (np.diff(places, axis=1, prepend=0) == 1) | (places == 0)
    return bool(places.size and in_turn.all(axis=1).mean() >= 0.9)
