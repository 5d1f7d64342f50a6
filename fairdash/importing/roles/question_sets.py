"""Sorts the columns that could be ratings into sets that ask one question on one scale."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce

from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import ColumnProfile

NUMBERS, YES_OR_NO, UNKNOWN = "(numbers)", "(yes or no)", "(unknown words)"
ENOUGH_ANSWERS = 6  # With fewer answers than this, their spread says nothing about a column.
_CODE_NAME = re.compile(r"[A-Za-z]{1,2}\d+")


@dataclass
class RatingSet:
    """Columns that ask one question on one scale, and so could be the ratings of a measure."""

    scale: str  # The subject of its words, or else NUMBERS, YES_OR_NO or UNKNOWN.
    measure: str  # What it asks about, or "" if neither its headings nor its words say.
    grids: list[list[ColumnProfile]] = field(
        default_factory=list
    )  # A single column is a grid of one.

    @property
    def columns(self) -> list[ColumnProfile]:
        return sorted((column for grid in self.grids for column in grid), key=lambda c: c.position)

    @property
    def is_one_grid(self) -> bool:
        """Whether the set is a single grid of several columns."""
        return len(self.grids) == 1 and len(self.grids[0]) > 1

    @property
    def is_about_fairness(self) -> bool:
        return self.measure == headings.FIRST_MEASURE

    @property
    def is_headed_as_rating(self) -> bool:
        """Whether something says that these are ratings, beyond their being small numbers."""
        return bool(self.measure) or any(column.has_cue("rating") for column in self.columns)

    @property
    def is_weak(self) -> bool:
        """Whether the answers are unlikely ratings: two values only, or words on no known scale."""
        if self.scale == NUMBERS or len(self.columns) == 1:
            return _is_two_valued(self.columns) or self.scale.startswith(UNKNOWN)
        return self.scale == YES_OR_NO or self.scale.startswith(UNKNOWN)


def rating_sets(columns: Sequence[ColumnProfile]) -> list[RatingSet]:
    """Sort columns into sets. The set that is likeliest to be the ratings comes first."""
    sets: dict[tuple[str, str, object], RatingSet] = {}
    for (scale, stem), grid in _grids(columns).items():
        measure = _measure(grid, scale)
        is_single_slider = len(grid) == 1 and scale == NUMBERS and grid[0].kind == "slider"
        if is_single_slider and not measure:
            continue  # It is more likely an amount, such as an age.
        distinction = None if measure else _distinction(grid, stem, scale)
        if measure and _is_two_valued(grid) and all(c.codes and max(c.codes) <= 2 for c in grid):
            distinction = (
                YES_OR_NO  # "Have you been treated unfairly?" is not on the ratings' scale.
            )
        sets.setdefault((scale, measure, distinction), RatingSet(scale, measure)).grids.append(grid)

    def likelihood(rating_set: RatingSet) -> tuple[bool, bool, bool, bool, int]:
        size, worded = len(rating_set.columns), rating_set.scale != NUMBERS
        # A lone "fair" or "unfair" is more often a condition than a rating.
        leads = rating_set.is_about_fairness and (size > 1 or not rating_set.is_weak)
        return (
            leads,
            not rating_set.is_weak,
            size > 1,
            rating_set.is_headed_as_rating or worded,
            size,
        )

    return sorted(sets.values(), key=likelihood, reverse=True)


def _grids(columns: Sequence[ColumnProfile]) -> dict[tuple[str, str], list[ColumnProfile]]:
    """Group the columns that could be ratings by their scale and by the stem of their headings."""
    scales = _scales(columns)
    stems = _stems(columns)
    grids: dict[tuple[str, str], list[ColumnProfile]] = {}
    for column in columns:
        if column.position in scales:
            stem = stems[column.position] or f"({column.position})"
            grids.setdefault((scales[column.position], stem), []).append(column)
    return grids


def matching_columns(
    primary: Sequence[ColumnProfile], others: Iterable[ColumnProfile]
) -> dict[str, dict[ColumnProfile, ColumnProfile]]:
    """Pair columns that ask something else about the same things with the primary columns.

    The pairs are grouped by the words that differ. For example, the pair of "Bail Privacy" and
    "Bail" is under "privacy".
    """
    have_distinct_questions = len({column.question for column in primary}) == len(primary)

    def words_of(column: ColumnProfile) -> list[str]:
        name, question = column.words
        return (question if have_distinct_questions else name).split()

    word_counts = {column: Counter(words_of(column)) for column in primary}
    shared = reduce(operator.and_, word_counts.values())
    item_words = {column: counts - shared for column, counts in word_counts.items()}
    longest_first = sorted(primary, key=lambda column: -word_counts[column].total())
    candidates = [column for column in longest_first if item_words[column]]

    groups: dict[frozenset[tuple[str, int]], dict[ColumnProfile, ColumnProfile]] = {}
    names = {}
    for column in others:
        counts = Counter(words_of(column))
        match = next((other for other in candidates if item_words[other] <= counts), None)
        if match is None:
            continue
        if extra := counts - word_counts[match]:
            key = frozenset(extra.items())
            groups.setdefault(key, {})[column] = match
            names[key] = " ".join(dict.fromkeys(word for word in words_of(column) if word in extra))
    return {
        names[key]: pairs
        for key, pairs in groups.items()
        if len(set(pairs.values())) == len(pairs) and len(pairs) >= max(2, len(primary) / 2)
    }


def _is_two_valued(columns: Sequence[ColumnProfile]) -> bool:
    given = {answer for column in columns for answer in column.counts}
    return len(given) <= 2 and sum(column.filled for column in columns) >= ENOUGH_ANSWERS


def _scales(columns: Sequence[ColumnProfile]) -> dict[int, str]:
    """Name the scale of each column that could be a rating.

    A column whose words are not understood takes the scale of any column with the same answers.
    """
    named = {"codes": NUMBERS, "slider": NUMBERS, "yes or no": YES_OR_NO}
    scales = {
        column.position: named.get(column.kind, column.subject)
        for column in columns
        if column.kind in (*named, "words")
    }
    answers: dict[str, set[str]] = {}
    for column in columns:
        if column.position in scales:
            answers.setdefault(scales[column.position], set()).update(
                map(str.casefold, column.counts)
            )
    return scales | _scales_of_unknown_words(columns, answers)


def _scales_of_unknown_words(
    columns: Sequence[ColumnProfile], answers: dict[str, set[str]]
) -> dict[int, str]:
    """Put each column of labels on the scale that has a third of its answers, or on a new one.

    `answers` has the answers of each scale so far. A new scale counts only if it has several
    columns, or if its column's heading names a measure.
    """
    unknown: dict[int, str] = {}
    for column in (column for column in columns if column.kind == "labels"):
        column_answers = set(map(str.casefold, column.counts))
        alike = max(answers, key=lambda scale: len(answers[scale] & column_answers), default=None)
        if alike and 3 * len(answers[alike] & column_answers) >= len(column_answers):
            unknown[column.position] = alike
        elif column.distinct > 1:
            new_scale = f"{UNKNOWN} {column.position}"
            unknown[column.position] = new_scale
            answers[new_scale] = column_answers
    sizes = Counter(unknown.values())
    asked = {
        c.position
        for c in columns
        if c.position in unknown and _measure([c], "") and c.distinct <= 11
    }
    return {
        position: scale
        for position, scale in unknown.items()
        if sizes[scale] > 1 or not scale.startswith(UNKNOWN) or position in asked
    }


def _stems(columns: Sequence[ColumnProfile]) -> dict[int, str]:
    """Give each column the part of its heading that its grid shares, or "" if it has none."""
    # Older exports join a question to its item with no mark, but number them as "Q3_1".
    rows = {
        c.position: f"{headings.stem(c.name)} {c.question[:20]}" for c in columns if "_" in c.name
    }
    sizes = Counter(rows.values())
    stems = {}
    for column in columns:
        question, item = headings.question_and_item(column.heading)
        if not item and column.question and sizes[rows.get(column.position, "")] > 1:
            question = rows[column.position]
        elif not item and not column.question:
            question = "" if column.is_worded else headings.stem(column.name)
        stems[column.position] = question
    return stems


def _measure(grid: Sequence[ColumnProfile], scale: str) -> str:
    """Name what a grid asks about, from its scale's words, else its question, else its name.

    The text of a single row is ignored, because it does not describe the whole grid.
    """
    first = grid[0]
    by_words = [headings.measure_in(column.subject or scale.strip("()")) for column in grid]
    if len(grid) == 1 and first.kind == "words" and first.is_worded and "?" not in first.heading:
        return by_words[0]  # It is a statement to agree with, so only its scale counts.
    question = headings.words(headings.question_and_item(first.heading)[0])
    in_question = headings.measure_in if first.is_worded else headings.measure_in_name
    in_name = headings.measure_in_name(first.words[0]) if first.question else ""
    return next((name for name in [*by_words, in_question(question), in_name] if name), "")


def _distinction(grid: Sequence[ColumnProfile], stem: str, scale: str) -> object:
    """Give a key that keeps a grid with no measure apart from other grids on its scale.

    Single columns all get None, and so form one set.
    """
    if len(grid) == 1:
        return None
    if scale == NUMBERS or _CODE_NAME.fullmatch(stem):
        return stem
    items = (headings.question_and_item(c.heading)[1] or c.name.removeprefix(stem) for c in grid)
    return frozenset(items)  # Grids with the same rows rate the same things again.
