"""Sorts the columns that could be ratings into sets that ask one question on one scale."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import Column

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
        if self.scale == NUMBERS or len(self.columns) == 1:
            return _is_two_valued(self.columns) or self.scale.startswith(UNKNOWN)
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
        if measure and _is_two_valued(grid) and all(c.codes and max(c.codes) <= 2 for c in grid):
            apart = YES_OR_NO  # "Have you been treated unfairly?" is not on the ratings' scale
        sets.setdefault((scale, measure, apart), RatingSet(scale, measure)).grids.append(grid)

    def likelihood(found: RatingSet) -> tuple[bool, bool, bool, bool, int]:
        size, worded = len(found.columns), found.scale != NUMBERS
        # A lone "fair" or "unfair" is more often a condition than a rating.
        leads = found.is_about_fairness and (size > 1 or not found.is_weak)
        return leads, not found.is_weak, size > 1, found.is_asked or worded, size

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


def _is_two_valued(columns: Sequence[Column]) -> bool:
    given = {answer for column in columns for answer in column.counts}
    return len(given) <= 2 and sum(column.filled for column in columns) >= ENOUGH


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
    by_words = [headings.measure_in(column.subject or scale.strip("()")) for column in grid]
    if len(grid) == 1 and first.kind == "words" and first.is_worded and "?" not in first.heading:
        return by_words[0]  # one of several statements to agree with
    question = headings.words(headings.question_and_item(first.heading)[0])
    in_question = headings.measure_in if first.is_worded else headings.measure_in_name
    in_name = headings.measure_in_name(first.words[0]) if first.question else ""
    return next(filter(None, [*by_words, in_question(question), in_name]), "")


def _apart(grid: Sequence[Column], stem: str, scale: str) -> object:
    """What keeps a grid that names no measure apart from others on its scale. Lone columns pool."""
    if len(grid) == 1:
        return None
    if scale == NUMBERS or _CODE_NAME.fullmatch(stem):
        return stem
    items = (headings.question_and_item(c.heading)[1] or c.name.removeprefix(stem) for c in grid)
    return frozenset(items)  # the same things, rated again under another heading
