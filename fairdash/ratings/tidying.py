"""From a table of text to Ratings, with an account of every row and column."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.ratings import doubts, exclusions, factors, people
from fairdash.ratings.answers import Answers, place_answers, require_few_enough
from fairdash.ratings.codes import UnclearScale
from fairdash.ratings.design import too_many_levels
from fairdash.ratings.items import ItemLevels, item_levels
from fairdash.ratings.preparing import likely_rows, prepared
from fairdash.ratings.roles import Roles, find_roles
from fairdash.ratings.settings import ImportSettings, Measure
from fairdash.ratings.table import Ratings, offset_of
from fairdash.tables.export import LABEL_COLUMN, stated_origin
from fairdash.tables.headers import is_unnamed
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_text, categorical

# Result tables have these columns beside the factors.
_RESERVED = (
    "participant rating estimate estimate_a estimate_b se low high letters n participants "
    "rating_label share_of_cell share_from_cut printed_in participants_a participants_b"
).split()


@dataclass(frozen=True, eq=False)
class Imported:
    ratings: Ratings
    table: Table  # with only the kinds of row that were asked for
    roles: Roles
    answers: dict[str, Answers]  # by measure
    account: dict[str, int]  # every row of the file, by what became of it
    excludable: dict[str, int]  # the rows that each reason for exclusion takes, or would
    rows: NDArray[np.intp]  # the table's row behind each rating
    ats: NDArray[np.intp]  # and its column
    levels: dict[str, list[str]]  # each factor's, before the settings rename either
    column_notes: list[str]  # those of the notes that name columns left out

    @property
    def cautions(self) -> list[str]:
        """The notes on a guess that could change every result."""
        scales = [note for found in self.answers.values() for note in found.scale.cautions]
        return list(dict.fromkeys([*scales, *self.table.cautions]))


@dataclass(eq=False)
class _Rows:
    """What the ratings of every measure share, with a value for each row that was kept."""

    people: pd.Categorical
    items: ItemLevels
    factors: dict[str, pd.Categorical] = field(default_factory=dict)
    covariates: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    traits: set[str] = field(default_factory=set)


def tidy(table: Table, settings: ImportSettings) -> Imported:
    table = prepared(table, settings)
    roles = find_roles(table, settings)
    _require_readable(table, roles, settings)
    included, excludable = exclusions.included_rows(table, roles, settings)
    answers = _answers(table, roles, settings, included)
    rated = np.logical_or.reduce([found.points.any(axis=1) for found in answers.values()])
    answers = {name: replace(found, points=found.points[rated]) for name, found in answers.items()}
    rows, notes = included[rated], list(table.notes)
    for kind, reason in exclusions.REASONS.items():
        if kind not in (settings.exclude or ()):
            excludable[reason] = int(exclusions.marked(table, kind)[rows].sum())
    account = _account(table, settings, excludable, len(included), len(rows), notes)
    shared = _shared(table, roles, settings, rows, notes)
    used = [table.position(column, "bands") for column in settings.bands or {} if table.has(column)]
    column_notes = doubts.left_out(roles, used)

    first = next(iter(answers)) if settings.measure is None else settings.measure
    if first not in answers:
        raise InputError(
            f"There is no measure {quoted([first])}. Choose from {quoted(answers, 20)}."
        )
    measures: dict[str, Ratings] = {}
    levels: dict[str, list[str]] = {}
    origin = stated_origin(table)
    for name, found in answers.items():
        said = notes + found.notes
        if not settings.names_the_ratings and not roles.is_long:
            taken = quoted(table.names[at] for at in roles.measures[name])
            said.insert(len(table.notes), f"The ratings were taken from {taken}.")
        frame, traits = _frame(name, answers, roles, shared, settings, levels, said)
        several = len(answers) > 1
        measures[name] = Ratings(
            frame,
            found.labels,
            said,
            replace(origin, name=f"{origin.name}, rated for {name}") if several else origin,
            traits=traits,
            measure=name if several else "",
            siblings=measures if several else {},
        )
        said += too_many_levels(measures[name]) + column_notes
    if unknown := [
        name for name in [*(settings.levels or {}), *(settings.names or {})] if name not in levels
    ]:
        for ratings in measures.values():
            ratings.notes.append(
                f"There is no factor {quoted(unknown)} to rename. There are {quoted(levels, 20)}."
            )
    row, item = np.nonzero(answers[first].points)
    ats = np.take(roles.measures[first], item)
    return Imported(
        measures[first],
        table,
        roles,
        answers,
        account,
        excludable,
        rows[row],
        ats,
        levels,
        column_notes,
    )


def _require_readable(table: Table, roles: Roles, settings: ImportSettings) -> None:
    if roles.measures and not (settings.exclude or settings.attention or settings.missing):
        lead = [roles.columns[at] for at in next(iter(roles.measures.values()))]
        require_few_enough(sum(sum(column.codes.values()) for column in lead))
    doubts.require_sure(roles, settings)
    for at in range(1, len(table.names)) if roles.is_long else ():
        # Row numbers before the first name are harmless; a stray value at the end is not.
        if is_unnamed(table, at) and (stray := np.flatnonzero(table.columns[at] != "")).size:
            raise InputError(
                f"{table.row_name(stray[0])} has a value in column {at + 1}, which has no name. "
                "Name the column, or put quotation marks around values that contain the separator."
            )


def _answers(
    table: Table, roles: Roles, settings: ImportSettings, rows: NDArray[np.intp]
) -> dict[str, Answers]:
    reverse = [table.position(column, "reversal") for column in settings.reverse or ()]
    if stray := [table.names[at] for at in reverse if at not in roles.answers]:
        raise InputError(f"{quoted(stray)} is no rating column, so it cannot be reversed.")
    found: dict[str, Answers] = {}
    for name, ats in roles.measures.items():
        measure = (settings.measures or {}).get(name, Measure(ats))
        is_asked_for = name == settings.measure or not (found or settings.measure)
        if is_asked_for:
            scale = measure.scale if settings.scale is None else settings.scale
            measure = Measure(ats, scale, [*(measure.missing or ()), *(settings.missing or ())])
        try:
            found[name] = place_answers(table, roles.columns, ats, rows, measure, reverse)
        except InputError as error:
            if settings.rows is None and (kinds := likely_rows(table, roles)):
                ((column, values),) = kinds.items()
                raise InputError(
                    f"Only some rows of “{table.names[ats[0]]}” hold ratings. To keep those where "
                    f"“{column}” is {quoted(values)}, add --rows '{column}={','.join(values)}', "
                    "or rows= in Python."
                ) from error
            if isinstance(error, UnclearScale):
                raise UnclearScale(error.cause, name if len(roles.measures) > 1 else "") from error
            raise
    return found


def _account(
    table: Table,
    settings: ImportSettings,
    excludable: Mapping[str, int],
    included: int,
    kept: int,
    notes: list[str],
) -> dict[str, int]:
    spared = [
        why for kind, why in exclusions.REASONS.items() if kind not in (settings.exclude or ())
    ]
    notes += [f"{why} were not excluded: {excludable[why]:,}." for why in spared if excludable[why]]
    account = {**table.skipped, **{why: n for why, n in excludable.items() if why not in spared}}
    account |= {"No rating on the scale": included - kept}
    if others := [
        f"{why.lower()} {n:,}" for why, n in account.items() if n > (why == "Header rows")
    ]:
        notes.append(f"Rows kept: {kept:,}. The others: {'; '.join(others)}.")
    return {why: n for why, n in account.items() if n} | {"Kept": kept}


def _shared(
    table: Table, roles: Roles, settings: ImportSettings, rows: NDArray[np.intp], notes: list[str]
) -> _Rows:
    ids = None if roles.participant is None else roles.columns[roles.participant]
    who = people.participants(table, ids, settings, rows, roles.is_long, notes)
    condition = ids and people.may_restart(table, ids, [roles.columns[at] for at in roles.factors])
    if condition and settings.ids_within is None:
        notes.append(
            f"The same {len(who.categories):,} people were taken to be in more than one "
            f"“{condition.name}”. If ids start again in each, say so (ids_within)."
        )
    shared = _Rows(who, item_levels(table, roles, settings))
    off = [*(settings.missing or ())]
    bands = {
        table.position(c, "bands"): cuts
        for c, cuts in (settings.bands or {}).items()
        if c not in roles.measures
    }
    for at in dict.fromkeys([*roles.factors, *bands, *roles.covariates]):
        name = distinct([*shared.items, table.names[at]])[-1]
        if at in bands or at in roles.covariates:
            values = factors.covariate_column(table, at, rows, off, notes)
        if at in roles.covariates:
            shared.covariates[name], name = values, f"{name} band"
        if at in bands:
            shared.factors[name] = factors.banded(values, bands[at])
        elif at not in roles.covariates:
            shared.factors[name] = factors.factor_column(table, roles, at, rows, notes)
        if roles.verdicts[at].role == "about the person":
            shared.traits.add(name)
    if table.files is not None:
        shared.factors[distinct([*shared.items, *shared.factors, "file"])[-1]] = table.files[rows]
    return shared


def _frame(
    measure: str,
    answers: Mapping[str, Answers],
    roles: Roles,
    shared: _Rows,
    settings: ImportSettings,
    levels: dict[str, list[str]],
    notes: list[str],
) -> tuple[pd.DataFrame, frozenset[str]]:
    """With the factors that are about the person. `levels` gains those that it has."""
    points, ats = answers[measure].points, roles.measures[measure]
    row, item = np.nonzero(points)
    each = slice(None) if points.shape == (len(row), 1) else row
    found = {}
    for name, of_column in shared.items.items():
        codes, labels = pd.factorize(np.array([of_column[at] or None for at in ats], dtype=object))
        found[name] = categorical(codes[item], labels)
    found |= {name: column[each] for name, column in shared.factors.items()}
    numbers = {name: values[row] for name, values in shared.covariates.items()}
    for name, values in _other_measures(measure, answers, roles, shared.items).items():
        numbers[distinct([*numbers, name])[-1]] = values[row, item]
        if name in (settings.bands or {}):
            found[f"{name} band"] = factors.banded(values[row, item], (settings.bands or {})[name])
    for name, column in found.items():
        levels[name] = list(dict.fromkeys([*levels.get(name, ()), *column.categories[:1000]]))
        edits = (settings.levels or {}).get(name)
        found[name] = factors.in_use(factors.renamed(column, edits) if edits else column)

    wanted = [as_text((settings.names or {}).get(name, "")) or name for name in found] + [*numbers]
    names = distinct([*_RESERVED, *wanted])[len(_RESERVED) :]
    notes += [
        f"The name {quoted([asked])} is taken, so that column is “{name}”."
        for name, asked in zip(names, wanted, strict=True)
        if name != asked
    ]
    named = dict(zip(names, found.values(), strict=False))
    notes += [
        f"Ratings with a blank “{name}” are set aside wherever it is analysed: {blank:,}."
        for name, column in named.items()
        if (blank := (column.codes < 0).sum())
    ]
    frame = pd.DataFrame({"participant": factors.in_use(shared.people[each]), **named})
    if repeats := _repeats(frame):
        notes.append(f"Repeated answers by one person to the same thing were kept: {repeats:,}.")
    frame.insert(1, "rating", points[row, item].astype(np.int64))
    for name, values in zip(names[len(found) :], numbers.values(), strict=True):
        frame[name] = values
    traits = (name for name, own in zip(names, found, strict=False) if own in shared.traits)
    return frame, frozenset(traits)


def _other_measures(
    measure: str, answers: Mapping[str, Answers], roles: Roles, items: ItemLevels
) -> dict[str, NDArray[np.float64]]:
    """What each person said of the same thing on each other measure, in that scale's numbers."""

    def things(name: str) -> list[tuple[str, ...]]:
        return [tuple(levels[at] for levels in items.values()) for at in roles.measures[name]]

    found = {}
    for name in (name for name in answers if name != measure):
        own = things(name)
        place = [own.index(thing) if own.count(thing) == 1 else -1 for thing in things(measure)]
        if max(place) >= 0:
            points = np.where(np.array(place) >= 0, answers[name].points[:, place], 0)
            found[name] = np.where(points, points + offset_of(answers[name].labels), np.nan)
    return found


def _repeats(frame: pd.DataFrame) -> int:
    """Sorting one number a row is several times quicker than `duplicated`, where one fits."""
    shape = [len(frame[name].cat.categories) + 1 for name in frame]  # one more for a blank
    if len(shape) > 30 or prod(shape) >= 2**62:
        return int(frame.duplicated().sum())
    keys = np.zeros(len(frame), dtype=np.int64)
    for name, size in zip(frame, shape, strict=True):
        keys *= size
        keys += frame[name].cat.codes.to_numpy()
    return int((np.diff(np.sort(keys)) == 0).sum())


def tidy_table(ratings: Ratings, rows: int | None = None) -> pd.DataFrame:
    """For download: ratings in the scale's own numbers, with their labels where those are words."""
    frame = ratings.frame[:rows]
    table = frame.assign(rating=frame["rating"] + ratings.offset)
    if any(label != str(at + 1 + ratings.offset) for at, label in enumerate(ratings.scale)):
        table.insert(2, LABEL_COLUMN, np.take(ratings.scale, frame["rating"] - 1))
    return table
