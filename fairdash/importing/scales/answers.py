"""Converts the cells of one measure's columns to points on its scale, numbers or choices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.cleaning.preparing import rows_with
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.scales.amounts import look_continuous, read_amounts
from fairdash.importing.scales.choices import read_choice
from fairdash.importing.scales.inference import Scale, find_scale
from fairdash.importing.settings.import_settings import Measure
from fairdash.ratings.composite import Composite
from fairdash.ratings.table import CHOICE_SCALE, Kind, offset_of
from fairdash.tables.export import LABEL_COLUMN
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import as_number, relabel, without_formatting

MAX_RATINGS = 2_000_000
_MOST_POINTS_OF_AN_ITEM = 11


@dataclass(frozen=True, eq=False)
class Answers:
    """One measure's scale, and its answers.

    `points` has a row for each row and a column for each of `positions`. A continuous measure has
    its numbers there, with NaN for no answer. Any other has places in `scale` from 1, with 0 for no
    answer.
    """

    scale: Scale
    labels: list[str]  # What `Ratings.scale` will be.
    points: NDArray[Any]
    off_the_scale: list[str]
    notes: list[str]
    positions: list[int]
    kind: Kind = "ordinal"
    ends: tuple[float, float] | None = None
    options: list[str] = field(default_factory=list)  # If each answer names one of them.
    composite: Composite | None = None
    item_of: str = ""  # The composite that this measure is an item of.

    @property
    def is_given(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.points) if self.kind == "continuous" else self.points > 0)

    @property
    def numbers(self) -> NDArray[np.float64]:
        """The answers in the scale's own numbers, with NaN for no answer."""
        if self.kind == "continuous":
            return self.points
        return np.where(self.points, self.points + float(offset_of(self.labels)), np.nan)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The lowest and highest possible `numbers`, if they are known."""
        if self.kind == "continuous":
            return self.ends
        offset = offset_of(self.labels)
        return 1.0 + offset, float(len(self.labels) + offset)

    def cells(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Give the row and the column behind each row of the ratings, which each option has."""
        row, column = np.nonzero(self.is_given)
        if self.options:
            return row.repeat(len(self.options)), column.repeat(len(self.options))
        return row, column


def require_few_enough(count: int, about: str = "") -> None:
    if count > MAX_RATINGS:
        raise InputError(
            f"There are {about}{count:,} ratings, and the limit is {MAX_RATINGS:,}. Use fewer."
        )


def place_answers(
    table: Table,
    roles: Roles,
    positions: Sequence[int],
    rows: NDArray[np.intp],
    measure: Measure,
    reverse: Sequence[int],
) -> Answers:
    """Find the kind and the scale of these columns, read each cell, and apply any reversals."""
    cells = [relabel(table.columns[position][rows], without_formatting) for position in positions]
    counts: Counter[str] = Counter()
    for column in cells:
        tally = np.bincount(column.codes, minlength=len(column.categories))
        counts.update(
            dict(zip(column.categories[tally > 0], tally[tally > 0].tolist(), strict=True))
        )
    answers, values = _read_distinct(table, roles, positions, counts, measure)
    total = sum(counts[answer] for answer in values)
    if not total:
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    require_few_enough(total * max(len(answers.options), 1))
    blank, dtype = (np.nan, "float64") if answers.kind == "continuous" else (0, "int8")
    points = np.column_stack(
        [np.array([values.get(a, blank) for a in c.categories], dtype)[c.codes] for c in cells]
    )
    answers = replace(answers, points=points)
    notes = [*answers.scale.notes, *_reverse(table, answers, rows, measure, reverse)]
    off_scale = sorted(answer for answer in counts if answer not in values)
    notes += [_off_scale_note(answer, counts[answer]) for answer in off_scale]
    return replace(answers, off_the_scale=[a for a in off_scale if a], notes=notes)


def _read_distinct(
    table: Table, roles: Roles, positions: Sequence[int], counts: Counter[str], measure: Measure
) -> tuple[Answers, Mapping[str, float]]:
    """Give the measure with no `points` yet, and the value that each distinct answer will have."""
    given = set(counts) - {""}
    book = _codebook(table, positions)
    empty = Answers(Scale([], {}, []), [], np.empty(0), [], [], list(positions))
    if measure.kind == "choice":
        scale, is_named = read_choice(table, roles, positions, given, measure, book)
        options = scale.labels if is_named else []
        choice = replace(empty, scale=scale, labels=list(CHOICE_SCALE), kind="choice")
        return replace(choice, options=options), scale.points
    first = roles.columns[positions[0]]
    if _is_continuous(given, measure, book, first):
        amounts = read_amounts(given, measure.scale, measure.missing, book, first.heading)
        span = (
            " from “{}” to “{}”".format(*amounts.labels[:1], *amounts.labels[-1:])
            if amounts.ends
            else ""
        )
        notes = [f"The answers were read as continuous numbers{span}.", *amounts.cautions]
        scale = Scale(amounts.labels[:1] + amounts.labels[-1:], {}, notes, amounts.cautions)
        continuous = replace(empty, scale=scale, labels=scale.labels, kind="continuous")
        return replace(continuous, ends=amounts.ends), amounts.numbers
    if measure.kind is None and measure.scale is None:
        _require_no_numbered_options(first, given)
    book = replace(book, missing=book.missing | _negative_codes(roles.columns, positions, counts))
    scale = find_scale(given, _every_point(measure), measure.missing, book)
    return replace(
        empty, scale=scale, labels=_labels_to_show(scale, table, positions)
    ), scale.points


def _is_continuous(
    given: set[str], measure: Measure, book: Codebook, column: ColumnProfile
) -> bool:
    """Go by the stated kind. Otherwise a scale that lists its points is ordinal."""
    if measure.kind in ("ordinal", "continuous"):
        return measure.kind == "continuous"
    lists_points = measure.scale is not None and len(measure.scale) != 2
    is_a_total = (
        headings.has_cue("derived", column.words[0])
        and sum(as_number(answer) is not None for answer in given) > _MOST_POINTS_OF_AN_ITEM
    )
    return not lists_points and (is_a_total or look_continuous(given, measure.missing, book))


def _require_no_numbered_options(column: ColumnProfile, given: set[str]) -> None:
    """Ask about numbers that answer "Which model is fairest?", as they may have no order."""
    asks_to_choose = column.words[0] in ("choice", "chosen") or headings.has_cue(
        "choose", headings.words(column.heading)
    )
    if asks_to_choose and all(map(str.isdecimal, given)) and not given <= {"0", "1"}:
        raise InputError(
            f"The numbers in {quoted([column.name])} may stand for options, or for points on a "
            "scale. Set the kind of answer to choice or to ordinal. If they say which profile of a "
            "conjoint won, give each profile a row, with 1 if it was chosen and 0 if it was not."
        )


def _every_point(measure: Measure) -> Sequence[object] | None:
    """The scale of a composite's items may be given by its ends, as 1 and 7."""
    ends = [as_number(str(label)) for label in measure.scale or ()]
    if measure.kind != "composite" or len(ends) != 2 or ends[0] is None or ends[1] is None:
        return measure.scale
    return range(int(ends[0]), int(ends[1]) + 1) if 1 < ends[1] - ends[0] <= 100 else measure.scale


def _reverse(
    table: Table, answers: Answers, rows: NDArray[np.intp], measure: Measure, reverse: Sequence[int]
) -> list[str]:
    """Reverse some columns and some rows of the answers in place, and give the notes."""
    columns = np.isin(answers.positions, reverse)
    if not columns.any() and not measure.reverse_where:
        return []
    if answers.kind == "choice":
        raise InputError("A choice has no direction, so it cannot be reversed.")
    if not answers.labels:
        raise InputError("To reverse a slider or an amount, set the two ends of its scale.")
    total = sum(answers.ends) if answers.ends else len(answers.labels) + 1
    points, is_given, labels = answers.points, answers.is_given, answers.scale.labels
    notes = []
    if columns.any():
        points[is_given & columns] = total - points[is_given & columns]
        names = (table.names[position] for position in answers.positions if position in reverse)
        notes.append(
            f"Reversed, so that “{labels[0]}” counts as “{labels[-1]}”: {quoted(names, 50)}."
        )
    for by, wanted in (measure.reverse_where or {}).items():
        position = table.position(by, "reversal")
        cells = is_given & rows_with(table, position, wanted)[rows][:, None]
        points[cells] = total - points[cells]
        notes.append(
            f"Ratings that were reversed because “{table.names[position]}” is {quoted(wanted)}: "
            f"{np.count_nonzero(cells):,}."
        )
    return notes


def _off_scale_note(answer: str, count: int) -> str:
    if answer:
        return f"Answers of {quoted([answer])} are off the scale and were left out: {count:,}."
    return f"Blank cells, with no rating as it was skipped or never asked: {count:,}."


def _codebook(table: Table, positions: Sequence[int]) -> Codebook:
    """Merge the codebooks of a measure's columns, and refuse columns whose codes conflict."""
    books = [table.codebooks[position] for position in positions if position in table.codebooks]
    declared = [(without_formatting(label), code) for b in books for label, code in b.codes.items()]
    codes = dict(declared)
    if any(codes[label] != code for label, code in declared) or len({*codes.values()}) < len(codes):
        if any(
            as_number(value) is not None
            for position in positions
            for value in table.values(position)
        ):
            raise InputError(
                "These columns label their codes differently, so they are not on one scale. "
                "Read them one set at a time."
            )
        codes = {}  # Every answer has a label, so the words alone can give the order.
    shared = {cell: label for book in books for cell, label in book.shared.items()}
    return Codebook(codes, frozenset().union(*(book.missing for book in books)), shared)


def _negative_codes(
    columns: Sequence[ColumnProfile], positions: Sequence[int], given: Counter[str]
) -> set[str]:
    """Find the negative answers that mean no answer, judging by the survey's other questions.

    If at least two of those have -1 beside 1, 2 and 3, that is how this survey codes no answer.
    """
    others = [column.codes for column in columns if column.position not in positions]
    examples = sum({code for code in codes if code < 1} == {-1} and 3 in codes for codes in others)
    if "0" in given or examples < 2:
        return set()
    return {answer for answer in given if (as_number(answer) or 0) < 0}


def _labels_to_show(scale: Scale, table: Table, positions: Sequence[int]) -> list[str]:
    """Give the labels to show. A table downloaded from fairdash has them beside its numbers."""
    labels = list(scale.labels)
    if LABEL_COLUMN in table.names and table.names[positions[0]] == "rating":
        both = (
            table.columns[position] for position in (positions[0], table.names.index(LABEL_COLUMN))
        )
        for answer, label in pd.DataFrame(dict(enumerate(both))).drop_duplicates().to_numpy():
            if label and answer in scale.points:
                labels[scale.points[answer] - 1] = label
    return labels
