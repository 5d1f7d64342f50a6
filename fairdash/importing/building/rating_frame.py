"""Puts a measure's ratings in a frame, beside their people, factors and covariates."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from shlex import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.building import factors
from fairdash.importing.design.items import ItemLevels
from fairdash.importing.proposal import ImportPlan
from fairdash.importing.roles import participant_ids
from fairdash.importing.scales.answers import Answers
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.structure import differs_within_group
from fairdash.tables.table import distinct
from fairdash.tables.text import as_text, categorical

OPTION = "option"  # The factor that names the options of a choice.
# Result tables have these columns beside the factors.
RESERVED_NAMES = (
    "participant rating estimate estimate_a estimate_b se low high letters n participants "
    "rating_label share_of_cell share_from_cut printed_in participants_a participants_b "
    "share_observed n_expected p_adjusted p_equivalent sd bin_from bin_to"
).split()


@dataclass(eq=False)
class SharedColumns:
    """The columns that every measure shares, with a value for each row that was kept."""

    people: pd.Categorical
    items: ItemLevels
    restart_condition: str | None  # A condition in whose levels the ids may start again.
    factors: dict[str, pd.Categorical] = field(default_factory=dict)
    covariates: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    traits: set[str] = field(default_factory=set)


def shared_columns(plan: ImportPlan, rows: NDArray[np.intp], notes: list[str]) -> SharedColumns:
    """Build the participants, factors and covariates of these rows, and add to `notes`."""
    table, roles, settings = plan.table, plan.roles, plan.settings
    covariates = roles.of("covariate")
    ids = None if roles.participant is None else roles.columns[roles.participant]
    people = participant_ids.participants(table, ids, settings, rows, roles.is_long, notes)
    condition = ids and participant_ids.may_restart(
        table, ids, [roles.columns[position] for position in roles.factors]
    )
    if condition and settings.ids_within is None:
        notes.append(
            f"The same {len(people.categories):,} people were taken to be in more than one "
            f"“{condition.name}”. If ids start again in each, add "
            f"--ids-within {quote(condition.name)}, or ids_within= in Python."
        )
    shared = SharedColumns(people, plan.items, condition.name if condition else None)
    missing = [*(settings.missing or ())]
    bands = {
        table.position(c, "bands"): cuts
        for c, cuts in (settings.bands or {}).items()
        if c not in roles.measures
    }
    for position in dict.fromkeys([*roles.factors, *bands, *covariates]):
        name = distinct([*shared.items, table.names[position]])[-1]
        if position in bands or position in covariates:
            values = factors.covariate_column(table, position, rows, missing, notes)
            if position in covariates:
                shared.covariates[name] = values
                name = f"{name} band"  # A covariate keeps its own name beside its bands.
            if position in bands:
                shared.factors[name] = factors.banded(values, bands[position])
        else:
            shared.factors[name] = factors.factor_column(table, roles, position, rows, notes)
        if roles.decisions[position].role == "about the person":
            shared.traits.add(name)
    if table.files is not None:
        shared.factors[distinct([*shared.items, *shared.factors, "file"])[-1]] = table.files[rows]
    return shared


def measure_frame(
    measure: str,
    answers: Mapping[str, Answers],
    shared: SharedColumns,
    settings: ImportSettings,
    levels: dict[str, list[str]],
    notes: list[str],
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Build one measure's frame, with a row for each rating, and give each factor's final name.

    Each factor's levels, as they are before the author renames any, are added to `levels`.
    """
    its_answers = answers[measure]
    row, item = its_answers.cells()
    # If every row has just one rating, a slice selects them all without a copy.
    is_one_a_row = its_answers.points.shape == (len(row), 1) and not its_answers.options
    rows = slice(None) if is_one_a_row else row
    rating = its_answers.points[row, item]
    columns = _item_factors(shared.items, its_answers.positions, item)
    columns |= {name: column[rows] for name, column in shared.factors.items()}
    if options := its_answers.options:
        codes = np.arange(len(row)) % len(options)
        columns = {option_factor(shared): categorical(codes, options), **columns}
        rating = rating == codes + 1
    elif its_answers.kind == "choice":
        rating = rating - 1
    numbers = {name: values[row] for name, values in shared.covariates.items()}
    bands = settings.bands or {}
    for name, values in _other_measures(measure, answers, shared.items).items():
        numbers[distinct([*numbers, name])[-1]] = values[row, item]
        if name in bands:
            columns[f"{name} band"] = factors.banded(values[row, item], bands[name], name)
    for name, column in columns.items():
        levels[name] = list(dict.fromkeys([*levels.get(name, ()), *column.categories[:1000]]))
        edits = (settings.levels or {}).get(name)
        columns[name] = factors.in_use(factors.renamed(column, edits) if edits else column)

    names = _final_names(list(columns), list(numbers), settings, notes)
    factor_names, covariate_names = names[: len(columns)], names[len(columns) :]
    named = dict(zip(factor_names, columns.values(), strict=True))
    for name, column in named.items():
        if blanks := (column.codes < 0).sum():
            notes.append(
                f"Ratings with a blank “{name}” are set aside wherever it is analysed: {blanks:,}."
            )
    frame = pd.DataFrame({"participant": factors.in_use(shared.people[rows]), **named})
    if its_answers.kind != "choice" and (repeats := _repeats(frame)):
        notes.append(f"Repeated answers by one person to the same thing were kept: {repeats:,}.")
    frame.insert(
        1, "rating", rating.astype(float if its_answers.kind == "continuous" else np.int64)
    )
    for name, values in zip(covariate_names, numbers.values(), strict=True):
        frame[name] = values
    return frame, dict(zip(columns, factor_names, strict=True))


def option_factor(shared: SharedColumns) -> str:
    """Name the factor of a choice's options, before the author renames it."""
    return distinct([*shared.items, *shared.factors, OPTION])[-1]


def require_asked_in_each_row(measure: str, answers: Answers, people: pd.Categorical) -> None:
    """Refuse a choice that was made once and copied to each of a person's rows."""
    row, item = np.nonzero(answers.is_given)
    person = people.codes[row].astype(np.intp) * len(answers.positions) + item
    has_many_repeats = np.count_nonzero(np.bincount(person) > 1) >= 10
    if has_many_repeats and not differs_within_group(answers.points[row, item], person).any():
        raise InputError(
            f"Everybody has the same answer for “{measure}” in all their rows, so it seems to be "
            "one choice that would be counted several times. Keep one row for each person, with "
            "the `rows` setting."
        )


def _item_factors(
    items: ItemLevels, positions: list[int], item: NDArray[np.intp]
) -> dict[str, pd.Categorical]:
    """Build the factors that a wide file's headings name. `item` indexes each rating's column."""
    columns = {}
    for name, level_of in items.items():
        if positions[0] not in level_of:
            continue  # The measure was asked once, about the whole row.
        codes, labels = pd.factorize(
            np.array([level_of[position] or None for position in positions], dtype=object)
        )
        columns[name] = categorical(codes[item], labels)
    return columns


def _final_names(
    factor_names: list[str], covariate_names: list[str], settings: ImportSettings, notes: list[str]
) -> list[str]:
    """Apply the author's names for the factors, and number any name that is already taken."""
    new_names = settings.names or {}
    wanted = [as_text(new_names.get(name, "")) or name for name in factor_names] + covariate_names
    names = distinct([*RESERVED_NAMES, *wanted])[len(RESERVED_NAMES) :]
    for name, asked in zip(names, wanted, strict=True):
        if name != asked:
            notes.append(f"The name {quoted([asked])} is taken, so that column is “{name}”.")
    return names


def _other_measures(
    measure: str, answers: Mapping[str, Answers], items: ItemLevels
) -> dict[str, NDArray[np.float64]]:
    """Give each person's answer about the same thing on each other measure, in its own numbers.

    Choices are not numbers, and a scale stands for its items, so neither is offered.
    """

    def things(name: str) -> list[tuple[str, ...]]:
        return [
            tuple(levels.get(position, "") for levels in items.values())
            for position in answers[name].positions
        ]

    by_measure = {}
    for name, other in answers.items():
        if name in (measure, answers[measure].item_of) or other.item_of or other.kind == "choice":
            continue
        its_things = things(name)
        indices = [
            its_things.index(thing) if its_things.count(thing) == 1 else -1
            for thing in things(measure)
        ]
        if max(indices) >= 0:
            by_measure[name] = np.where(np.array(indices) >= 0, other.numbers[:, indices], np.nan)
    return by_measure


def _repeats(frame: pd.DataFrame) -> int:
    """Count the rows that repeat another row.

    Packing each row into one number and sorting is several times quicker than `duplicated`.
    """
    shape = [len(frame[name].cat.categories) + 1 for name in frame]  # A blank adds one.
    if len(shape) > 30 or prod(shape) >= 2**62:
        return int(frame.duplicated().sum())
    keys = np.zeros(len(frame), dtype=np.int64)
    for name, size in zip(frame, shape, strict=True):
        keys *= size
        keys += frame[name].cat.codes.to_numpy()
    return int((np.diff(np.sort(keys)) == 0).sum())
