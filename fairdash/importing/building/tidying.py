"""From a table of text to Ratings, with an account of every row and column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.building.rating_frame import measure_frame, shared_columns
from fairdash.importing.cleaning import exclusions
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.files.headers import is_unnamed
from fairdash.importing.proposal import Reading
from fairdash.importing.roles import doubts
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.scales.answers import Answers, place_answers, require_few_enough
from fairdash.importing.scales.codes import UnclearScale
from fairdash.importing.settings.edits import measures_of
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import too_many_levels
from fairdash.ratings.table import Ratings
from fairdash.tables.export import LABEL_COLUMN, stated_origin
from fairdash.tables.table import Table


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
    names: dict[str, str]  # each factor's name in the ratings, by its name in the file
    column_notes: list[str]  # those of the notes that name columns left out
    restart: str | None  # a condition in each of whose levels the ids may start again

    @property
    def cautions(self) -> list[str]:
        """The notes on a guess that could change every result."""
        scales = []
        for measure, found in self.answers.items():
            for note in found.scale.cautions:
                of_all = all(note in other.scale.cautions for other in self.answers.values())
                scales.append(note if of_all else f"For “{measure}”: {note}")
        return list(dict.fromkeys([*scales, *self.table.cautions]))


def tidy(reading: Reading) -> Imported:
    table, roles, settings = reading.table, reading.roles, reading.settings
    _require_readable(table, roles, settings)
    included, excludable = exclusions.included_rows(table, roles, reading.items, settings)
    answers = _answers(table, roles, settings, included)
    rated = np.logical_or.reduce([found.points.any(axis=1) for found in answers.values()])
    answers = {name: replace(found, points=found.points[rated]) for name, found in answers.items()}
    rows, notes = included[rated], list(table.notes)
    for kind, reason in exclusions.REASONS.items():
        if kind not in (settings.exclude or ()):
            excludable[reason] = int(exclusions.marked(table, kind, roles.answers)[rows].sum())
    account = _account(table, settings, excludable, len(included), len(rows), notes)
    shared = shared_columns(reading, rows, notes)
    used = [table.position(column, "bands") for column in settings.bands or {} if table.has(column)]
    column_notes = doubts.left_out(roles, used)

    first = settings.measure or next(iter(answers))
    measures: dict[str, Ratings] = {}
    levels: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    origin = stated_origin(table)
    for name, found in answers.items():
        said = notes + found.notes
        if not settings.names_the_ratings and not roles.is_long:
            taken = quoted(table.names[at] for at in roles.measures[name])
            said.insert(len(table.notes), f"The ratings were taken from {taken}.")
        frame, own = measure_frame(name, answers, roles, shared, settings, levels, said)
        names |= own
        several = len(answers) > 1
        measures[name] = Ratings(
            frame,
            found.labels,
            said,
            replace(origin, name=f"{origin.name}, rated for {name}") if several else origin,
            traits=frozenset(own[trait] for trait in shared.traits if trait in own),
            unticked=frozenset(own.get(column, column) for column in _unticked(reading)),
            keeps_ids=bool(settings.keep_ids),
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
    varied, sampled = (
        named_factors(table, names, part) for part in (settings.design, settings.sampled)
    )
    ratings = with_design(measures[first], varied, sampled)
    if shared.restart and settings.ids_within is None:
        ratings = _unclear_if_in_blocks(ratings, names.get(shared.restart, shared.restart))
    return Imported(
        ratings,
        table,
        roles,
        answers,
        account,
        excludable,
        rows[row],
        ats,
        levels,
        names,
        column_notes,
        shared.restart,
    )


def _unticked(reading: Reading) -> list[str]:
    """The factors and covariates that are there only by our proposal."""
    roles = reading.roles
    proposed = [at for at in [*roles.of("factor"), *roles.of("covariate")] if at not in roles.named]
    return [reading.table.names[at] for at in proposed]


def _unclear_if_in_blocks(ratings: Ratings, condition: str) -> Ratings:
    """One condition's rows after another's, with the same ids, may well be different people's."""
    changes = np.count_nonzero(np.diff(ratings.codes(condition)))
    if ratings.design.is_stated or changes >= len(ratings.levels(condition)):
        return ratings
    return replace(
        ratings, design=replace(ratings.design, unclear=[*ratings.design.unclear, condition])
    )


def named_factors(
    table: Table, names: Mapping[str, str], given: Sequence[str | int] | None
) -> list[str] | None:
    """A setting may give a factor by its new name, by its old one, or as a column."""
    if given is None:
        return None
    found = []
    for name in given:
        if name not in (*names, *names.values()) and table.has(name):
            name = table.names[table.position(name, "design")]
        found.append(names.get(str(name), str(name)))
    return found


def _require_readable(table: Table, roles: Roles, settings: ImportSettings) -> None:
    doubts.require_ratings(roles)
    if settings.measure is not None and settings.measure not in roles.measures:
        raise InputError(
            f"There is no measure {quoted([settings.measure])}. "
            f"Choose from {quoted(roles.measures, 20)}."
        )
    if not (settings.attention or settings.missing or "unfinished" in (settings.exclude or ())):
        lead = [roles.columns[at] for at in next(iter(roles.measures.values()))]
        require_few_enough(sum(sum(column.codes.values()) for column in lead))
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
    asked_for = settings.measure or next(iter(roles.measures))
    for name, measure in measures_of(table, roles, settings).items():
        if name == asked_for:
            measure = replace(
                measure, missing=[*(measure.missing or ()), *(settings.missing or ())]
            )
        ats = roles.measures[name]
        try:
            found[name] = place_answers(table, roles.columns, ats, rows, measure, reverse)
        except UnclearScale as error:
            raise UnclearScale(error.cause, name if len(roles.measures) > 1 else "") from error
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


def tidy_table(ratings: Ratings, rows: int | None = None) -> pd.DataFrame:
    """For download: ratings in the scale's own numbers, with their labels where those are words."""
    frame = ratings.frame[:rows]
    table = frame.assign(rating=frame["rating"] + ratings.offset)
    if any(label != str(at + 1 + ratings.offset) for at, label in enumerate(ratings.scale)):
        table.insert(2, LABEL_COLUMN, np.take(ratings.scale, frame["rating"] - 1))
    return table
