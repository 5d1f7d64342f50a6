"""The readers' copy of some ratings. It has only what the author has released.

A reader's views are sums over groups of people, and the copy has no group of fewer than five. So
no analysis needs a guard of its own, and no subtraction of one view from another finds fewer.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from fairdash.findings.categories import stacked
from fairdash.findings.readers_copy.small_groups import Groups
from fairdash.importing.building.held_columns import describing_the_design
from fairdash.memoizing import once_per_object
from fairdash.ratings.structure import WAVE, is_about_people
from fairdash.ratings.table import Ratings
from fairdash.stats.participants import totals_for_readers
from fairdash.tables.table import distinct
from fairdash.tables.text import categorical

_QUOTED = re.compile("“(.*?)”")


@dataclass(frozen=True)
class Release:
    """The readers' copy of some ratings, and how it differs from the author's."""

    ratings: Ratings
    changes: list[str]  # What was merged or withheld. This is for the author alone.


def for_readers(ratings: Ratings) -> Ratings:
    """The readers' copy of the ratings. Ratings that are such a copy are returned as they are."""
    return ratings if ratings.is_for_readers else release_of(ratings).ratings


def releasable(ratings: Ratings) -> list[str]:
    """The columns that readers get only if the author releases them."""
    given = _given_by_default(ratings)
    return [name for name in [*ratings.factors, *ratings.covariates] if name not in given]


@once_per_object
def release_of(ratings: Ratings) -> Release:
    """Make the readers' copy. All measures are handled together, so they get the same groups."""
    released = [name for name in ratings.released if name in releasable(ratings)]
    wanted = {"participant", "rating", *_given_by_default(ratings), *released}
    measure_column = distinct([*map(str, ratings.frame.columns), "measure"])[-1]
    groups = Groups(_all_measures(ratings, wanted, measure_column), measure_column)

    between_people = [name for name in ratings.design.varied if is_about_people(ratings, name)]
    conditions = [name for name in between_people if name != WAVE]
    groups.add_conditions(conditions)
    if WAVE in ratings.factors:
        groups.add_waves(WAVE)
    for name in released:
        is_of_people = name in ratings.traits or is_about_people(ratings, name)
        if is_of_people or name in ratings.factors:
            groups.add_breakdown(name, is_of_people)

    frame = _without_revealing_names(ratings, groups, conditions)
    frame = _shuffled_and_renumbered(frame)
    return Release(_split_by_measure(ratings, frame, measure_column), groups.changes)


def _without_revealing_names(
    ratings: Ratings, groups: Groups, conditions: list[str]
) -> pd.DataFrame:
    """Hide the names of small sampled groups of people, and any column that would reveal them."""
    samples = [name for name in ratings.design.sampled if is_about_people(ratings, name)]
    to_number = [name for name in samples if groups.has_a_small_group(name)]
    frame = _with_numbers_for_names(groups.frame, to_number)
    condition_was_withheld = any(name not in groups.columns for name in conditions)
    if to_number or condition_was_withheld:
        # A column that describes a team or a condition would give away one that was hidden.
        describing = [name for name in describing_the_design(ratings) if name != WAVE]
        frame = frame.drop(columns=[name for name in describing if is_about_people(ratings, name)])
    return frame


def _split_by_measure(ratings: Ratings, frame: pd.DataFrame, measure_column: str) -> Ratings:
    """Turn the table of all measures back into `Ratings`, with one sibling for each measure."""
    measures = ratings.each_measure()
    totals = totals_for_readers(ratings)
    every_column = {name for measure in measures.values() for name in measure.frame.columns}
    copies: dict[str, Ratings] = {}
    for number, (name, measure) in enumerate(measures.items()):
        rows = frame[frame[measure_column] == number]
        unwanted = {measure_column} | (every_column - set(measure.frame.columns))
        rows = rows.drop(columns=[column for column in rows if column in unwanted])
        siblings = copies if ratings.siblings else {}
        copies[name] = replace(_copy(measure, rows), siblings=siblings, totals=totals)
    return copies[ratings.measure]


def _given_by_default(ratings: Ratings) -> list[str]:
    design = ratings.design
    waves = [WAVE] if WAVE in ratings.factors else []
    return [
        *design.varied,
        *design.sampled,
        *waves,
        *ratings.measures,
        *describing_the_design(ratings),
    ]


def _all_measures(ratings: Ratings, wanted: set[str], measure_column: str) -> pd.DataFrame:
    """The wanted columns of every measure in one table. `measure_column` numbers the measures."""
    tables = []
    categorical_columns = {"participant"}
    for number, measure in enumerate(ratings.each_measure().values()):
        columns = [name for name in measure.frame if name in wanted]
        tables.append(measure.frame[columns].assign(**{measure_column: number}))
        categorical_columns |= wanted & set(measure.factors)
    return stacked(tables, categorical_columns)


def _with_numbers_for_names(frame: pd.DataFrame, samples: list[str]) -> pd.DataFrame:
    """Replace the levels of these sampled columns with numbers, in an order that means nothing.

    The model needs to know who is in the same team or school, but the name of a small one would
    point to its people.
    """
    for name in samples:
        hashes = pd.util.hash_pandas_object(frame["rating"])
        order = hashes.groupby(frame[name]).sum().rank(method="first")
        codes = np.array(frame[name].map(order).astype(float).fillna(0) - 1, dtype=np.intp)
        frame = frame.assign(**{name: categorical(codes, (str(n + 1) for n in range(len(order))))})
    return frame


def _shuffled_and_renumbered(frame: pd.DataFrame) -> pd.DataFrame:
    """Order and number people by a hash of their answers. The file may have been in name order."""
    hashes = pd.util.hash_pandas_object(frame.drop(columns="participant"), index=False)
    ranks = hashes.groupby(frame["participant"]).sum().rank(method="first")
    person = np.array(frame["participant"].map(ranks).astype(float) - 1, dtype=np.intp)
    frame = frame.assign(participant=categorical(person, (f"P{n + 1}" for n in range(len(ranks)))))
    return frame.iloc[np.argsort(person, kind="stable")]


def _copy(ratings: Ratings, frame: pd.DataFrame) -> Ratings:
    """One measure's copy, made from its released rows."""
    categorical_columns = [str(name) for name in frame if frame[name].dtype == "category"]
    factors = [name for name in categorical_columns if name != "participant"]
    numbers = [name for name in frame if name not in (*categorical_columns, "rating")]
    frame = frame[["participant", "rating", *factors, *numbers]].reset_index(drop=True)
    for name in categorical_columns:
        frame[name] = frame[name].cat.remove_unused_categories()
    origin = ratings.origin
    withheld = len(ratings) - len(frame)
    if withheld:
        reason = f"{withheld:,} ratings from groups of fewer than five people, to protect them"
        origin = origin.about(set_aside=reason)
    levels = {name: list(frame[name].cat.categories) for name in factors}
    visible: set[Hashable] = {*frame.columns, *chain(*levels.values()), *ratings.scale}
    of_people = [name for name in frame if name not in ratings.frame or name in ratings.released]
    notes = _notes(ratings, visible, numbers, of_people)
    return Ratings(
        frame,
        ratings.scale,
        notes,
        origin,
        {
            name: filter_levels
            for name, filter_levels in ratings.kept.items()
            if visible.issuperset([name, *filter_levels])
        },
        frozenset(name for name in factors if name in (*ratings.traits, *of_people)),
        ratings.measure,
        design=replace(ratings.design.within(frame), is_sample_stated=True, unclear=[]),
        former_names=ratings.former_names.within(levels),
        is_for_readers=True,
    )


def _notes(
    ratings: Ratings, visible: set[Hashable], numbers: list[Hashable], of_people: list[Hashable]
) -> list[str]:
    """The notes that quote only `visible` names, and a new note for each banded number."""
    notes = [note for note in ratings.notes if visible.issuperset(_QUOTED.findall(note))]
    for name in numbers:
        if f"{name} band" in of_people and f"{name} band" not in ratings.frame:
            notes.append(f"To protect people, “{name}” is the average of the band that each is in.")
    return notes
