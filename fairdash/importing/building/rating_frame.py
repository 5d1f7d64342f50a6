"""Puts a measure's ratings in a frame, beside their people, factors and covariates."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from shlex import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import quoted
from fairdash.importing.building import factors
from fairdash.importing.design.items import ItemLevels
from fairdash.importing.proposal import Reading
from fairdash.importing.roles import participant_ids
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.scales.answers import Answers
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.table import offset_of
from fairdash.tables.table import distinct
from fairdash.tables.text import as_text, categorical

# Result tables have these columns beside the factors.
RESERVED_NAMES = (
    "participant rating estimate estimate_a estimate_b se low high letters n participants "
    "rating_label share_of_cell share_from_cut printed_in participants_a participants_b "
    "share_observed n_expected p_adjusted p_equivalent"
).split()


@dataclass(eq=False)
class Shared:
    """What the ratings of every measure share, with a value for each row that was kept."""

    people: pd.Categorical
    items: ItemLevels
    restart: str | None  # a condition in each of whose levels the ids may start again
    factors: dict[str, pd.Categorical] = field(default_factory=dict)
    covariates: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    traits: set[str] = field(default_factory=set)


def shared_columns(reading: Reading, rows: NDArray[np.intp], notes: list[str]) -> Shared:
    table, roles, settings = reading.table, reading.roles, reading.settings
    covariates = roles.of("covariate")
    ids = None if roles.participant is None else roles.columns[roles.participant]
    who = participant_ids.participants(table, ids, settings, rows, roles.is_long, notes)
    condition = ids and participant_ids.may_restart(
        table, ids, [roles.columns[at] for at in roles.factors]
    )
    if condition and settings.ids_within is None:
        notes.append(
            f"The same {len(who.categories):,} people were taken to be in more than one "
            f"“{condition.name}”. If ids start again in each, add "
            f"--ids-within {quote(condition.name)}, or ids_within= in Python."
        )
    shared = Shared(who, reading.items, condition.name if condition else None)
    off = [*(settings.missing or ())]
    bands = {
        table.position(c, "bands"): cuts
        for c, cuts in (settings.bands or {}).items()
        if c not in roles.measures
    }
    for at in dict.fromkeys([*roles.factors, *bands, *covariates]):
        name = distinct([*shared.items, table.names[at]])[-1]
        if at in bands or at in covariates:
            values = factors.covariate_column(table, at, rows, off, notes)
        if at in covariates:
            shared.covariates[name], name = values, f"{name} band"
        if at in bands:
            shared.factors[name] = factors.banded(values, bands[at])
        elif at not in covariates:
            shared.factors[name] = factors.factor_column(table, roles, at, rows, notes)
        if roles.verdicts[at].role == "about the person":
            shared.traits.add(name)
    if table.files is not None:
        shared.factors[distinct([*shared.items, *shared.factors, "file"])[-1]] = table.files[rows]
    return shared


def measure_frame(
    measure: str,
    answers: Mapping[str, Answers],
    roles: Roles,
    shared: Shared,
    settings: ImportSettings,
    levels: dict[str, list[str]],
    notes: list[str],
) -> tuple[pd.DataFrame, dict[str, str]]:
    """With the name that each factor ends up with. `levels` gains those that it has."""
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
            found[f"{name} band"] = factors.banded(
                values[row, item], (settings.bands or {})[name], name
            )
    for name, column in found.items():
        levels[name] = list(dict.fromkeys([*levels.get(name, ()), *column.categories[:1000]]))
        edits = (settings.levels or {}).get(name)
        found[name] = factors.in_use(factors.renamed(column, edits) if edits else column)

    wanted = [as_text((settings.names or {}).get(name, "")) or name for name in found] + [*numbers]
    names = distinct([*RESERVED_NAMES, *wanted])[len(RESERVED_NAMES) :]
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
    return frame, dict(zip(found, names, strict=False))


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
