"""Builds the Ratings that a plan describes, with an account of every row and column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.building.composites import scored
from fairdash.importing.building.rating_frame import (
    SharedColumns,
    measure_frame,
    option_factor,
    require_asked_in_each_row,
    shared_columns,
)
from fairdash.importing.cleaning import exclusions
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.files.headers import is_unnamed
from fairdash.importing.proposal import ImportPlan
from fairdash.importing.roles import doubts
from fairdash.importing.roles.assignment import Roles, main_measure
from fairdash.importing.scales.answers import Answers, place_answers, require_few_enough
from fairdash.importing.scales.codes import UnclearScale
from fairdash.importing.settings.edits import measures_of
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import too_many_levels
from fairdash.ratings.table import Ratings
from fairdash.tables.export import LABEL_COLUMN, stated_origin
from fairdash.tables.table import Table, distinct


@dataclass(frozen=True, eq=False)
class Imported:
    """The ratings, with what the Data page needs to show where they came from."""

    ratings: Ratings
    table: Table  # It has only the kinds of row that were asked for.
    roles: Roles
    answers: dict[str, Answers]  # The scale and the points of each measure.
    account: dict[str, int]  # How many of the file's rows were kept, or skipped for each reason.
    excludable: dict[str, int]  # How many rows each reason for exclusion takes, or would take.
    rows: NDArray[np.intp]  # The table's row behind each rating.
    positions: NDArray[np.intp]  # The position of the table's column behind each rating.
    levels: dict[str, list[str]]  # Each factor's levels, before the settings rename anything.
    names: dict[str, str]  # Each factor's name in the ratings, by its name in the file.
    column_notes: list[str]  # The notes that name the columns that were left out.
    restart_condition: str | None  # A condition in whose levels the ids may start again.

    @property
    def cautions(self) -> list[str]:
        """The notes on a guess that could change every result."""
        scales = []
        measures = {name: each for name, each in self.answers.items() if not each.item_of}
        for measure, answers in measures.items():
            for note in answers.scale.cautions:
                is_on_every_measure = all(
                    note in other.scale.cautions for other in measures.values()
                )
                scales.append(note if is_on_every_measure else f"For “{measure}”: {note}")
        return list(dict.fromkeys([*scales, *self.table.cautions]))


def build_ratings(plan: ImportPlan) -> Imported:
    """Exclude rows, place the answers on their scales, and build the ratings with their design."""
    table, roles, settings = plan.table, plan.roles, plan.settings
    _require_readable(table, roles, settings)
    included, excludable = exclusions.included_rows(table, roles, plan.items, settings)
    answers = _answers(table, roles, settings, included)

    has_rating = np.logical_or.reduce([part.is_given.any(axis=1) for part in answers.values()])
    answers = {
        name: replace(part, points=part.points[has_rating]) for name, part in answers.items()
    }
    rows = included[has_rating]
    for kind, reason in exclusions.REASONS.items():
        if kind not in (settings.exclude or ()):
            excludable[reason] = int(exclusions.marked(table, kind, roles.answers)[rows].sum())

    notes = list(table.notes)
    account = _account(table, settings, excludable, len(included), len(rows), notes)
    shared = shared_columns(plan, rows, notes)
    banded = [
        table.position(column, "bands") for column in settings.bands or {} if table.has(column)
    ]
    column_notes = doubts.left_out(roles, banded)
    measures, levels, names = _ratings_by_measure(plan, answers, shared, notes)
    for ratings in measures.values():
        ratings.notes.extend(too_many_levels(ratings) + column_notes)
        ratings.notes.extend(_unknown_factor_notes(settings, levels))

    main = settings.measure or next(iter(answers))
    varied = named_factors(table, names, settings.design)
    sampled = named_factors(table, names, settings.sampled)
    ratings = with_design(measures[main], varied, sampled)
    if shared.restart_condition and settings.ids_within is None:
        ratings = _unclear_if_in_blocks(
            ratings, names.get(shared.restart_condition, shared.restart_condition)
        )
    row, item = answers[main].cells()
    return Imported(
        ratings,
        table,
        roles,
        answers,
        account,
        excludable,
        rows[row],
        np.take(answers[main].positions, item),
        levels,
        names,
        column_notes,
        shared.restart_condition,
    )


def _ratings_by_measure(
    plan: ImportPlan, answers: dict[str, Answers], shared: SharedColumns, shared_notes: list[str]
) -> tuple[dict[str, Ratings], dict[str, list[str]], dict[str, str]]:
    """Build each measure's ratings. Also give the `levels` and the `names` of `Imported`."""
    table, roles, settings = plan.table, plan.roles, plan.settings
    measures: dict[str, Ratings] = {}
    levels: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    origin = stated_origin(table)
    has_several = len(answers) > 1
    stated = measures_of(table, roles, settings)
    for measure, its_answers in answers.items():
        notes = shared_notes + its_answers.notes
        if not settings.names_the_ratings and not roles.is_long:
            columns = quoted(
                table.names[position]
                for position in roles.measures.get(measure, its_answers.positions)
            )
            notes.insert(len(table.notes), f"The ratings were taken from {columns}.")
        options = ""
        if its_answers.options:
            require_asked_in_each_row(measure, its_answers, shared.people)
            options = option_factor(shared)
        elif measure in stated and (column := stated[measure].options) is not None:
            options = table.names[table.position(column, "options")]
        frame, new_names = measure_frame(measure, answers, shared, settings, levels, notes)
        names |= new_names
        measures[measure] = Ratings(
            frame,
            its_answers.labels,
            notes,
            replace(origin, name=f"{origin.name}, rated for {measure}") if has_several else origin,
            traits=frozenset(new_names[trait] for trait in shared.traits if trait in new_names),
            unticked=frozenset(new_names.get(column, column) for column in _unticked(plan)),
            keeps_ids=bool(settings.keep_ids),
            measure=measure if has_several else "",
            siblings=measures if has_several else {},
            kind=its_answers.kind,
            ends=its_answers.ends,
            options=new_names.get(options, ""),
            composite=its_answers.composite,
        )
    return measures, levels, names


def _unknown_factor_notes(settings: ImportSettings, levels: dict[str, list[str]]) -> list[str]:
    renamed = [*(settings.levels or {}), *(settings.names or {})]
    if unknown := [name for name in renamed if name not in levels]:
        return [f"There is no factor {quoted(unknown)} to rename. There are {quoted(levels, 20)}."]
    return []


def _unticked(plan: ImportPlan) -> list[str]:
    """List the factors and covariates that the author did not ask for."""
    roles = plan.roles
    proposed = [
        position
        for position in [*roles.of("factor"), *roles.of("covariate")]
        if position not in roles.named
    ]
    return [plan.table.names[position] for position in proposed]


def _unclear_if_in_blocks(ratings: Ratings, condition: str) -> Ratings:
    """Mark a condition as unclear if its levels come in blocks of rows with the same ids.

    Such blocks may well be different people, whose ids start again.
    """
    if condition not in ratings.factors:
        return ratings
    changes = np.count_nonzero(np.diff(ratings.codes(condition)))
    if ratings.design.is_stated or changes >= len(ratings.levels(condition)):
        return ratings
    return replace(
        ratings, design=replace(ratings.design, unclear=[*ratings.design.unclear, condition])
    )


def named_factors(
    table: Table, names: Mapping[str, str], given: Sequence[str | int] | None
) -> list[str] | None:
    """Give factors their final names. A setting may use the new name, the old one, or a column."""
    if given is None:
        return None
    factors = []
    for name in given:
        if name not in (*names, *names.values()) and table.has(name):
            name = table.names[table.position(name, "design")]
        factors.append(names.get(str(name), str(name)))
    return factors


def _require_readable(table: Table, roles: Roles, settings: ImportSettings) -> None:
    doubts.require_ratings(roles)
    if not (settings.attention or settings.missing or "unfinished" in (settings.exclude or ())):
        primary = [roles.columns[position] for position in next(iter(roles.measures.values()))]
        require_few_enough(sum(sum(column.codes.values()) for column in primary))
    if roles.is_long:
        _require_named_columns(table)


def _require_named_columns(table: Table) -> None:
    """Refuse values under no heading. Only the first column, often row numbers, may lack one."""
    for position in range(1, len(table.names)):
        if not is_unnamed(table, position):
            continue
        filled_rows = np.flatnonzero(table.columns[position] != "")
        if filled_rows.size:
            raise InputError(
                f"{table.row_name(filled_rows[0])} has a value in column {position + 1}, which has "
                "no name. Name the column, or put quotation marks around values that contain the "
                "separator."
            )


def _answers(
    table: Table, roles: Roles, settings: ImportSettings, rows: NDArray[np.intp]
) -> dict[str, Answers]:
    """Read each measure's answers. The single items of the composites come last."""
    reverse = [table.position(column, "reversal") for column in settings.reverse or ()]
    if not_ratings := [
        table.names[position] for position in reverse if position not in roles.answers
    ]:
        raise InputError(f"{quoted(not_ratings)} is no rating column, so it cannot be reversed.")
    answers: dict[str, Answers] = {}
    singles: dict[str, Answers] = {}
    asked_for = main_measure(roles.measures, settings)
    for name, measure in measures_of(table, roles, settings).items():
        if name == asked_for:
            measure = replace(
                measure, missing=[*(measure.missing or ()), *(settings.missing or ())]
            )
        positions = roles.measures[name]
        turned = [] if name in roles.items else reverse  # An item keeps its answers as given.
        try:
            answers[name] = place_answers(table, roles, positions, rows, measure, turned)
        except UnclearScale as error:
            raise UnclearScale(error.cause, name if len(roles.measures) > 1 else "") from error
        if name in roles.items:
            answers[name], items = scored(table, name, answers[name], roles.items[name], reverse)
            for item, its_answers in items.items():
                if its_answers.is_given.any():
                    singles[distinct([*roles.measures, *singles, item])[-1]] = its_answers
    answers |= singles
    if settings.measure is not None and settings.measure not in answers:
        raise InputError(
            f"There is no measure {quoted([settings.measure])}. Choose from {quoted(answers, 20)}."
        )
    return answers


def _account(
    table: Table,
    settings: ImportSettings,
    excludable: Mapping[str, int],
    included: int,
    kept: int,
    notes: list[str],
) -> dict[str, int]:
    """Count the file's rows by what became of them, and add the counts to `notes`."""
    not_applied = [
        reason
        for kind, reason in exclusions.REASONS.items()
        if kind not in (settings.exclude or ())
    ]
    for reason in not_applied:
        if excludable[reason]:
            notes.append(f"{reason} were not excluded: {excludable[reason]:,}.")
    account = dict(table.skipped)
    account |= {reason: count for reason, count in excludable.items() if reason not in not_applied}
    account["No rating on the scale"] = included - kept
    account = {reason: count for reason, count in account.items() if count}
    others = [
        f"{reason.lower()} {count:,}"
        for reason, count in account.items()
        if (reason, count) != ("Header rows", 1)  # A single header row is not worth a mention.
    ]
    if others:
        notes.append(f"Rows kept: {kept:,}. The others: {'; '.join(others)}.")
    return account | {"Kept": kept}


def tidy_table(ratings: Ratings, rows: int | None = None) -> pd.DataFrame:
    """Make the table to download, with ratings in the scale's own numbers and any worded labels."""
    frame = ratings.frame[:rows]
    if ratings.kind == "continuous":
        return frame.copy()
    if ratings.kind == "choice":
        table = frame.copy()
        table.insert(2, LABEL_COLUMN, np.take(ratings.scale, frame["rating"].astype(int)))
        return table
    table = frame.assign(rating=frame["rating"] + ratings.offset)
    if any(label != str(index + 1 + ratings.offset) for index, label in enumerate(ratings.scale)):
        table.insert(2, LABEL_COLUMN, np.take(ratings.scale, frame["rating"] - 1))
    return table
