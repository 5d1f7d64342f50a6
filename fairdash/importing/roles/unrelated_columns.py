"""Signs that a column does not belong with the ratings beside it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.question_sets import ENOUGH_ANSWERS, RatingSet
from fairdash.importing.roles.role import RoleDecision
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

_COMPARED = 50  # A column is compared with at most this many others.
_OPENING = 3  # Questions are compared by this many opening words.
_APART = "It stands apart from the questions that were rated together."
_UNLIKE = "It is worded unlike the other questions."


def doubtful_columns(rating_set: RatingSet) -> dict[ColumnProfile, RoleDecision]:
    """Find the columns that may not belong in a set, each with the role it more likely has."""
    columns = rating_set.columns
    if len(columns) < 2:
        return {}
    singles = [grid[0] for grid in rating_set.grids if len(grid) == 1]
    opening = _usual_opening(singles)
    doubts = {}
    for grid in rating_set.grids:
        outside = [column for column in columns[: _COMPARED + len(grid)] if column not in grid]
        grid_overruns = _past_the_scale(grid, outside)
        for column in grid:
            rest = [other for other in columns[:_COMPARED] if other is not column]
            if grid_overruns:
                doubts[column] = RoleDecision("rating", grid_overruns, is_sure=False)
            elif doubt := _doubt_from_answers(column, rest, len(grid) > 1):
                doubts[column] = doubt
            elif len(grid) == 1 and 2 * len(singles) < len(columns):
                doubts[column] = RoleDecision("unused", _APART, is_sure=False)
            elif len(grid) == 1 and opening and opening != _opening(column):
                doubts[column] = RoleDecision("unused", _UNLIKE, is_sure=False)
    return doubts


def _doubt_from_answers(
    column: ColumnProfile, rest: Sequence[ColumnProfile], is_in_grid: bool
) -> RoleDecision | None:
    """Compare a column's answers with those of the rest of its set."""
    item = headings.question_and_item(column.name)[1]
    is_row = is_in_grid and bool(column.question or item)
    if not is_row and (reason := _past_the_scale([column], rest)):
        return RoleDecision("rating", reason, is_sure=False)
    if reason := _like_a_check(column, rest, is_row):
        return RoleDecision("check", reason, is_sure=False)
    if reason := _like_a_category(column, rest, is_row):
        return RoleDecision("unused", reason, is_sure=False)
    return None


def totals(columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """Find the columns that were computed from others, such as "fair_total" beside "fair_1".

    Such a column is named as derived, and either shares its stem with other columns or is on
    another scale. "fair_credit_score" does neither, so it stays.
    """
    named = [c for c in columns if not c.is_worded and headings.has_cue("derived", c.words[0])]
    rest = [column for column in columns if column not in named]
    if len(rest) < 2:
        return []
    sources = {headings.words(text) for c in rest for text in (c.name, headings.stem(c.name))}
    top = max((code for column in rest for code in column.codes), default=0)
    return [
        column
        for column in named
        if column.words[0].rpartition(" ")[0] in sources - {""}
        or abs(max(column.codes, default=0) - top) > 1
    ]


def has_the_scale_of(column: ColumnProfile, ratings: Sequence[ColumnProfile]) -> bool:
    """Whether the column uses exactly the ratings' numbers, with no answer dominating."""
    scale = {code for rating in ratings for code in rating.codes}
    return len(scale) > 3 and set(column.codes) == scale and column.commonest_share < 0.6


def _past_the_scale(part: Sequence[ColumnProfile], rest: Sequence[ColumnProfile]) -> str:
    """Explain how some columns' numbers run past those of the rest, or give "" if they do not."""
    codes = sum((Counter(column.codes) for column in part), Counter[int]())
    other_codes = sum((Counter(column.codes) for column in rest), Counter[int]())
    if codes.total() < ENOUGH_ANSWERS or len(other_codes) < 4 or min(other_codes) > 1:
        return ""
    low, high = min(other_codes), max(other_codes)
    beyond = sum(count for code, count in codes.items() if code > high)
    # One that starts where the others end may only be a better-liked scenario.
    overruns = (
        min(codes) < high - 1 and max(codes) > high + 1 and beyond >= max(3, codes.total() / 6)
    )
    if overruns or min(codes) > high + 1 or (high <= 7 and max(codes) > 11 and beyond >= 3):
        return (
            f"Its numbers run from {min(codes)} to {max(codes)}, and the others' from "
            f"{low} to {high}."
        )
    return ""


def _like_a_check(column: ColumnProfile, rest: Sequence[ColumnProfile], is_row: bool) -> str:
    if (
        column.filled < ENOUGH_ANSWERS
        or len({answer for other in rest for answer in other.counts}) < 3
    ):
        return ""
    text = headings.question_and_item(column.heading)[1] or column.heading
    instructs = headings.has_cue("instruction", headings.words(text))
    is_unanimous = column.commonest_share == 1 or (
        column.filled >= 10 and column.commonest_share >= 0.8
    )
    if (instructs and column.commonest_share >= 0.7) or (
        is_unanimous and not _is_headed_as_rating(column, is_row)
    ):
        return f"Nearly everyone answered “{next(iter(column.counts))}”, as they would a check."
    return ""


def _like_a_category(column: ColumnProfile, rest: Sequence[ColumnProfile], is_row: bool) -> str:
    if (
        column.filled < ENOUGH_ANSWERS
        or not column.codes
        or column.subject
        or _is_headed_as_rating(column, is_row)
    ):
        return ""
    scale = {code for other in rest for code in other.codes}
    top = max(scale, default=0)
    has_enough_answers = column.filled >= 20 and len(scale) >= 5
    if top >= 4 and max(column.codes) <= (max(3, top - 3) if has_enough_answers else 2):
        return f"Its numbers stop at {max(column.codes)}, as the codes of a category might."
    return ""


def _is_headed_as_rating(column: ColumnProfile, is_row: bool) -> bool:
    """Whether the column is a row of a grid, or its heading names a measure."""
    return is_row or bool(headings.measure_in(" ".join(column.words)))


def _usual_opening(singles: Sequence[ColumnProfile]) -> tuple[str, ...]:
    """Find the words with which three in four single questions start, if there are such words.

    Questions that all name a measure belong together anyway, so for them the result is empty.
    """
    openings = Counter(_opening(column) for column in singles if column.is_worded)
    opening, count = (openings.most_common(1) or [((), 0)])[0]
    on_a_measure = all(_is_headed_as_rating(column, False) for column in singles)
    return opening if count >= max(3, 0.75 * len(singles)) and not on_a_measure else ()


def _opening(column: ColumnProfile) -> tuple[str, ...]:
    words = (column.words[1] or column.words[0]).split()
    return tuple(word for word in words if not word.isdecimal())[:_OPENING]


def are_ranks(table: Table, grid: Sequence[ColumnProfile]) -> bool:
    """Whether nearly every row uses 1, 2, 3 and so on once each across the grid."""
    if len(grid) < 3 or grid[0].kind != "codes" or len(table) < ENOUGH_ANSWERS:
        return False
    cells = (table.columns[column.position][:500] for column in grid)
    places = np.column_stack(
        [np.array([as_number(v) or 0 for v in cell.categories])[cell.codes] for cell in cells]
    )
    places = np.sort(places[places.any(axis=1)], axis=1)
    in_turn = (np.diff(places, axis=1, prepend=0) == 1) | (places == 0)
    return bool(places.size and in_turn.all(axis=1).mean() >= 0.9)
