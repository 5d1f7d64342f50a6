"""From a table of text to Ratings, with an account of every row."""

from collections import Counter
from dataclasses import dataclass, replace
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.ratings import columns, exclusions
from fairdash.ratings.design import MOST_LEVELS, too_many_levels
from fairdash.ratings.roles import Roles, find_roles
from fairdash.ratings.scales import Scale, find_scale
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.table import Ratings
from fairdash.tables.export import stated_origin
from fairdash.tables.table import Codebook, Table, distinct
from fairdash.tables.text import BLANKS, as_levels, as_number, categorical, look_alikes

MAX_RATINGS = 2_000_000
LABEL_COLUMN = "rating_label"
# Result tables have these columns beside the factors.
_RESERVED = (
    "participant rating estimate estimate_a estimate_b se low high letters n participants "
    "rating_label share_of_cell share_from_cut printed_in participants_a participants_b"
).split()


@dataclass(frozen=True, eq=False)
class Imported:
    ratings: Ratings
    roles: Roles
    account: dict[str, int]  # every row of the file, by what became of it
    rows: NDArray[np.intp]  # the table's row behind each rating


def tidy(table: Table, settings: ImportSettings) -> Imported:
    roles = find_roles(table, settings)
    account, notes = dict(table.skipped), table.notes + roles.notes
    included = _included_rows(table, settings, account, notes)
    answers = [table.columns[at][included] for at in roles.answers]
    given: Counter[str] = Counter()
    for column in answers:
        counts = np.bincount(column.codes, minlength=len(column.categories))
        given.update(
            dict(zip(column.categories[counts > 0], counts[counts > 0].tolist(), strict=True))
        )
    scale = find_scale(set(given) - {""}, settings.scale, settings.missing, _codebook(table, roles))
    total = sum(given[answer] for answer in scale.points)
    if not total:
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    if total > MAX_RATINGS:
        raise InputError(
            f"There are {total:,} ratings, and the limit is {MAX_RATINGS:,}. Use fewer."
        )

    scale = _with_own_labels(scale, table, roles)
    places = [
        np.array([scale.points.get(a, 0) for a in c.categories], np.int8)[c.codes] for c in answers
    ]
    points = np.column_stack(places)
    row, item = np.nonzero(points)
    rows, answered = included[row], int(points.any(axis=1).sum())
    account |= {"No rating on the scale": len(included) - answered, "Kept": answered}
    notes += scale.notes + [
        f"Answers of {quoted([answer])} are off the scale and were left out: {count:,}."
        if answer
        else f"Blank answers, with no rating, were left out: {count:,}."
        for answer, count in sorted(given.items())
        if answer not in scale.points
    ]

    people = _participants(table, roles, settings, rows, notes)
    frame = pd.DataFrame({"participant": people, **_factors(table, roles, rows, item, notes)})
    if repeats := _repeats(frame):
        notes.append(f"Repeated answers by one person to the same thing were kept: {repeats:,}.")
    frame.insert(1, "rating", points[row, item].astype(np.int64))
    dropped = {"Header rows": 1, "Kept": account["Kept"]}
    if left_out := [
        f"{why.lower()} {n:,}" for why, n in account.items() if n and dropped.get(why) != n
    ]:
        notes.append(f"Rows kept: {answered:,}. The others: {'; '.join(left_out)}.")
    ratings = Ratings(frame, scale.labels, notes, stated_origin(table))
    notes += too_many_levels(ratings)
    return Imported(ratings, roles, {why: n for why, n in account.items() if n}, rows)


def _included_rows(
    table: Table, settings: ImportSettings, account: dict[str, int], notes: list[str]
) -> NDArray[np.intp]:
    """A row with several reasons to go is counted under the first."""
    keep = np.ones(len(table), dtype=bool)
    for kind, find in exclusions.FINDERS.items():
        found, reason = find(table) & keep, exclusions.REASONS[kind]
        if kind in (settings.exclude or ()):
            account[reason] = int(found.sum())
            keep &= ~found
        elif found.any():
            notes.append(f"{reason} were not excluded: {found.sum():,}.")
    failed = exclusions.failed_attention(table, settings.attention or {}) & keep
    account["Failed an attention check"] = int(failed.sum())
    if not (keep & ~failed).any():
        raise InputError("The exclusions leave no rows. Switch one off.")
    return np.flatnonzero(keep & ~failed)


def _repeats(frame: pd.DataFrame) -> int:
    """Sorting one number a row is several times quicker than `duplicated`, where one fits."""
    shape = [len(frame[name].cat.categories) + 1 for name in frame]  # one more for a blank
    if len(shape) > 30 or prod(shape) >= 2**62:
        return int(frame.duplicated().sum())
    keys = np.ravel_multi_index([frame[name].cat.codes for name in frame], shape, mode="wrap")
    return int((np.diff(np.sort(keys)) == 0).sum())


def _codebook(table: Table, roles: Roles) -> Codebook:
    books = [table.codebooks[at] for at in roles.answers if at in table.codebooks]
    codes = {label: code for book in books for label, code in book.codes.items()}
    clash = any(codes[label] != code for book in books for label, code in book.codes.items())
    if clash or len(set(codes.values())) < len(codes):
        if any(as_number(value) is not None for at in roles.answers for value in table.values(at)):
            raise InputError(
                "These columns label their codes differently, so they are not on one scale. "
                "Read them one set at a time."
            )
        codes = {}  # every answer has its label, so the words can tell
    return Codebook(codes, frozenset().union(*(book.missing for book in books)))


def _with_own_labels(scale: Scale, table: Table, roles: Roles) -> Scale:
    """A tidy table that was downloaded from here has its labels beside its numbers."""
    if roles.item_factors or LABEL_COLUMN not in table.names:
        return scale
    both = (table.columns[at] for at in (roles.answers[0], table.names.index(LABEL_COLUMN)))
    labels = list(scale.labels)
    for answer, label in pd.DataFrame(dict(enumerate(both))).drop_duplicates().to_numpy():
        if label and answer in scale.points:
            labels[scale.points[answer] - 1] = label
    return replace(scale, labels=labels)


def _participants(
    table: Table, roles: Roles, settings: ImportSettings, rows: NDArray[np.intp], notes: list[str]
) -> pd.Categorical:
    at = roles.participant
    if at is None:
        return _numbered(rows)
    ids, merged = as_levels(table.columns[at][rows])
    if merged:
        notes.append(f"Ids that differ only in letter case were merged: {len(merged):,}.")
    if ids.categories[:50].str.fullmatch(r"\d([.,]\d{1,5})?E\+\d+").any():
        raise InputError(
            f"A spreadsheet has rounded the ids in {quoted([table.names[at]])}, so people can no "
            "longer be told apart. Use the original export, or read it with no participant column."
        )
    person = ids.codes.astype(np.int64)
    hide = columns.is_platform_id(table, at) or columns.is_personal(table, at)
    if (nameless := np.flatnonzero(ids == "")).size:
        if roles.item_factors is None:
            raise InputError(
                f"{table.row_name(rows[nameless[0]])} has a rating but no participant "
                f"({nameless.size:,} such rows). Fill in the participant on every row."
            )
        notes.append(f"Rows with no id count as one person each: {len(set(rows[nameless])):,}.")
        person[nameless], hide = len(ids.categories) + rows[nameless], True
    if table.files is not None and not settings.same_people:
        apart = table.files.codes[rows].astype(np.int64) * (person.max() + 1) + person
        if len(np.unique(apart)) > len(np.unique(person)):
            notes.append(
                "Some ids appear in more than one file, and were taken for different people. If "
                "they are the same people, say so."
            )
            person, hide = apart, True
    if hide:
        notes.append("Participants' ids were replaced with P1, P2 and so on.")
    return _numbered(person) if hide else ids


def _numbered(person: NDArray[np.integer]) -> pd.Categorical:
    people, codes = np.unique(person, return_inverse=True)
    return categorical(codes, (f"P{n + 1}" for n in range(len(people))))


def _factors(
    table: Table, roles: Roles, rows: NDArray[np.intp], item: NDArray[np.intp], notes: list[str]
) -> dict[str, pd.Categorical]:
    found = []
    for name, levels in (roles.item_factors or {}).items():
        codes, labels = pd.factorize(np.array([level or None for level in levels], dtype=object))
        found.append((name, categorical(codes[item], labels).remove_unused_categories()))
    for at in roles.factors:
        column, merged = as_levels(table.columns[at][rows])
        column = column.remove_categories([""]) if "" in column.categories else column
        found.append((table.names[at], column))
        if merged:
            notes.append(f"In “{table.names[at]}”, {quoted(merged)} joined another letter case.")
        if alike := look_alikes(column.categories[:MOST_LEVELS]):
            notes.append(
                f"In “{table.names[at]}”, {quoted(alike)} look alike but count as different "
                "levels. If they are one, spell them the same in the file."
            )
        if spelled := [
            level for level in column.categories[:MOST_LEVELS] if level.casefold() in BLANKS
        ]:
            notes.append(
                f"In “{table.names[at]}”, {quoted(spelled)} counts as a level. If it means that "
                "the value is missing, filter it out, or leave those cells empty in the file."
            )
    if table.files is not None:
        found.append(("file", table.files[rows].remove_unused_categories()))
    names = distinct([*_RESERVED, *(name for name, _ in found)])[len(_RESERVED) :]
    notes += [
        f"The name {quoted([wanted])} is taken, so that factor is “{name}”."
        for name, (wanted, _) in zip(names, found, strict=True)
        if name != wanted
    ]
    notes += [
        f"Ratings with a blank “{name}” are set aside wherever it is analysed: {blank:,}."
        for name, (_, column) in zip(names, found, strict=True)
        if (blank := (column.codes < 0).sum())
    ]
    return {name: column for name, (_, column) in zip(names, found, strict=True)}


def tidy_table(ratings: Ratings, rows: int | None = None) -> pd.DataFrame:
    """For download: ratings in the scale's own numbers, with their labels where those are words."""
    frame = ratings.frame[:rows]
    table = frame.assign(rating=frame["rating"] + ratings.offset)
    if any(label != str(at + 1 + ratings.offset) for at, label in enumerate(ratings.scale)):
        table.insert(2, LABEL_COLUMN, np.take(ratings.scale, frame["rating"] - 1))
    return table
