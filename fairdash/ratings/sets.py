"""Sorts the columns that could be ratings into sets that ask one question on one scale."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from fairdash.ratings import headings
from fairdash.ratings.columns import Column
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

NUMBERS, YES_OR_NO, UNKNOWN = "(numbers)", "(yes or no)", "(unknown words)"
ENOUGH = 6  # answers, to say anything of a column's shape
_CODE_NAME = re.compile(r"[A-Za-z]{1,2}\d+")


@dataclass
class RatingSet:
    scale: str  # the subject of its words, or one of the three above
    measure: str  # what it asks about, where its headings or its words say
    grids: list[list[Column]] = field(default_factory=list)  # a lone column is a grid of one

    @property
    def columns(self) -> list[Column]:
        return sorted((column for grid in self.grids for column in grid), key=lambda c: c.at)

    @property
    def is_about_fairness(self) -> bool:
        return self.measure == headings.FIRST_MEASURE

    @property
    def is_asked(self) -> bool:
        """Whether something says that these are ratings, beyond their being small numbers."""
        return bool(self.measure) or any(column.says("rating") for column in self.columns)

    @property
    def is_weak(self) -> bool:
        """Yes or no, ticked or not, or words that are no known scale."""
        if self.scale == NUMBERS:
            given = {answer for column in self.columns for answer in column.counts}
            return len(given) <= 2 and sum(column.filled for column in self.columns) >= ENOUGH
        return self.scale == YES_OR_NO or self.scale.startswith(UNKNOWN)


def rating_sets(columns: Sequence[Column]) -> list[RatingSet]:
    """The likeliest first."""
    scales, stems = _scales(columns), _stems(columns)
    grids: dict[tuple[str, str], list[Column]] = {}
    for column in (column for column in columns if column.at in scales):
        grids.setdefault((scales[column.at], stems[column.at] or f"({column.at})"), []).append(
            column
        )
    sets: dict[tuple[str, str, object], RatingSet] = {}
    for (scale, stem), grid in grids.items():
        measure = _measure(grid, scale)
        if (
            scale == NUMBERS
            and not measure
            and all(c.kind == "slider" for c in grid)
            and not grid[1:]
        ):
            continue
        apart = None if measure else _apart(grid, stem, scale)
        sets.setdefault((scale, measure, apart), RatingSet(scale, measure)).grids.append(grid)

    def likelihood(found: RatingSet) -> tuple[bool, bool, bool, bool, int]:
        size, worded = len(found.columns), found.scale != NUMBERS
        return found.is_about_fairness, not found.is_weak, size > 1, found.is_asked or worded, size

    return sorted(sets.values(), key=likelihood, reverse=True)


def twins(lead: Sequence[Column], others: Iterable[Column]) -> dict[str, dict[Column, Column]]:
    """Columns that ask something else about the same things, each with its twin in `lead`.

    They are grouped by the words that differ: "Bail Privacy" beside "Bail" is under "privacy".
    """
    by_question = len({column.question for column in lead}) == len(lead)

    def tokens(column: Column) -> list[str]:
        return column.words[by_question].split()

    bags = [Counter(tokens(column)) for column in lead]
    shared = Counter({word: min(bag[word] for bag in bags) for word in bags[0]})
    items = sorted(zip(bags, lead, strict=True), key=lambda pair: -pair[0].total())
    own = [(bag - shared, bag, column) for bag, column in items]
    found: dict[frozenset[tuple[str, int]], dict[Column, Column]] = {}
    names = {}
    for column in others:
        bag = Counter(tokens(column))
        if match := next(((b, twin) for item, b, twin in own if item and item <= bag), None):
            extra = bag - match[0]
            found.setdefault(key := frozenset(extra.items()), {})[column] = match[1]
            names[key] = " ".join(dict.fromkeys(word for word in tokens(column) if word in extra))
    return {
        names[key]: pairs
        for key, pairs in found.items()
        if key and len(set(pairs.values())) == len(pairs) >= max(2, len(lead) / 2)
    }


def odd_one_out(part: Sequence[Column], rest: Sequence[Column]) -> str | None:
    """Why these columns seem not to be on the scale of the rest."""
    own, others = (sum((Counter(c.codes) for c in side), Counter[int]()) for side in (part, rest))
    if own.total() < ENOUGH or len(others) < 4 or min(others) > 1:
        return None
    low, high = min(others), max(others)
    beyond = sum(count for code, count in own.items() if code > high)
    if min(own) > high + 1 or (
        min(own) <= 2 and max(own) > high + 1 and beyond >= max(3, own.total() / 6)
    ):
        return (
            f"Its numbers run from {min(own)} to {max(own)}, and the others' from {low} to {high}."
        )
    return None


def unlike_a_rating(column: Column, rest: Sequence[Column]) -> str | None:
    """Why a column that nothing vouches for may be a check, a tick box or a code."""
    spread = len({answer for other in rest for answer in other.counts})
    if column.filled < ENOUGH or spread < 3:
        return None
    answer, most = next(iter(column.counts.items()))
    if most == column.filled or (column.filled >= 10 and most >= 0.8 * column.filled):
        return f"Nearly everyone answered “{answer}”, as they would a check."
    top = max((code for other in rest for code in other.codes), default=0)
    few = 2 + (column.filled >= 20 and top >= 5)
    if column.codes and not column.subject and top >= 4 and max(column.codes) <= few:
        return f"Its numbers stop at {max(column.codes)}, as the codes of a category might."
    return None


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


def _scales(columns: Sequence[Column]) -> dict[int, str]:
    """Columns with words that are not understood join any that have the same answers."""
    named = {"codes": NUMBERS, "slider": NUMBERS, "yes or no": YES_OR_NO}
    scales = {
        column.at: named.get(column.kind, column.subject)
        for column in columns
        if column.kind in (*named, "words")
    }
    answers: dict[str, set[str]] = {}
    for column in columns:
        if column.at in scales:
            answers.setdefault(scales[column.at], set()).update(map(str.casefold, column.counts))
    unknown: dict[int, str] = {}
    for column in (column for column in columns if column.kind == "labels"):
        own = set(map(str.casefold, column.counts))
        alike = max(answers, key=lambda scale: len(answers[scale] & own), default=None)
        if alike and 3 * len(answers[alike] & own) >= len(own):
            unknown[column.at] = alike
        elif column.distinct > 1:
            answers[unknown.setdefault(column.at, f"{UNKNOWN} {column.at}")] = own
    sizes = Counter(unknown.values())
    asked = {c.at for c in columns if c.at in unknown and _measure([c], "") and c.distinct <= 11}
    return scales | {
        at: scale
        for at, scale in unknown.items()
        if sizes[scale] > 1 or not scale.startswith(UNKNOWN) or at in asked
    }


def _stems(columns: Sequence[Column]) -> dict[int, str]:
    """What the columns of one grid have in common; nothing for one that stands alone."""
    # Older exports join a question to its item with no mark, but number them as "Q3_1".
    rows = {c.at: f"{headings.stem(c.name)} {c.question[:20]}" for c in columns if "_" in c.name}
    sizes, stems = Counter(rows.values()), {}
    for column in columns:
        question, item = headings.question_and_item(column.heading)
        if not item and column.question and sizes[rows.get(column.at, "")] > 1:
            question = rows[column.at]
        elif not item and not column.question:
            question = "" if column.is_worded else headings.stem(column.name)
        stems[column.at] = question
    return stems


def _measure(grid: Sequence[Column], scale: str) -> str:
    """By the scale's words, then the question, then the name. One row does not speak for a grid."""
    first = grid[0]
    question = headings.words(headings.question_and_item(first.heading)[0])
    clues = [
        *(column.subject or scale.strip("()") for column in grid),
        question,
        first.words[0] if first.question else "",
    ]
    if len(grid) == 1 and scale not in (NUMBERS, YES_OR_NO, "") and not first.question:
        clues = clues[:1] if first.is_worded and "?" not in first.heading else clues  # a statement
    return next(filter(None, map(headings.measure_in, clues)), "")


def _apart(grid: Sequence[Column], stem: str, scale: str) -> object:
    """What keeps a grid that names no measure apart from others on its scale. Lone columns pool."""
    if len(grid) == 1:
        return None
    if scale == NUMBERS or _CODE_NAME.fullmatch(stem):
        return stem
    items = (headings.question_and_item(c.heading)[1] or c.name.removeprefix(stem) for c in grid)
    return frozenset(items)  # the same things, rated again under another heading
