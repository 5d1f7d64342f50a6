"""The readers' copy of some ratings. It has only what the author has released.

A reader's views are sums over groups of people, and the copy has no group of fewer than five. So
no analysis needs a guard of its own, and no subtraction of one view from another finds fewer.
"""

import re
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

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
    ratings: Ratings
    changes: list[str]  # What was merged or withheld. This is for the author alone.


def for_readers(ratings: Ratings) -> Ratings:
    return ratings if ratings.is_for_readers else release_of(ratings).ratings


def releasable(ratings: Ratings) -> list[str]:
    """The columns that readers get only if the author releases them."""
    given = _given_by_default(ratings)
    return [name for name in [*ratings.factors, *ratings.covariates] if name not in given]


@once_per_object
def release_of(ratings: Ratings) -> Release:
    measures = ratings.each_measure()
    released = [name for name in ratings.released if name in releasable(ratings)]
    wanted = {"participant", "rating", *_given_by_default(ratings), *released}
    measure = distinct([*map(str, ratings.frame.columns), "measure"])[-1]
    groups = Groups(_stacked(measures, wanted, measure), measure)

    of_people = [name for name in ratings.design.varied if is_about_people(ratings, name)]
    groups.add_conditions([name for name in of_people if name != WAVE])
    if WAVE in ratings.factors:
        groups.add_waves(WAVE)
    for name in released:
        is_of_people = name in ratings.traits or is_about_people(ratings, name)
        if is_of_people or name in ratings.factors:
            groups.add_breakdown(name, is_of_people)
    samples = [name for name in ratings.design.sampled if is_about_people(ratings, name)]
    unnamed = [name for name in samples if groups.has_a_small_group(name)]
    frame = _with_numbers_for_names(groups.frame, unnamed)
    if unnamed or set(of_people) - {WAVE, *groups.columns}:
        # A column that describes a team or a condition would give away one that was hidden.
        describing = [name for name in describing_the_design(ratings) if name != WAVE]
        frame = frame.drop(columns=[name for name in describing if is_about_people(ratings, name)])
    frame = _in_no_telling_order(frame)

    totals = totals_for_readers(ratings)
    every_column = {name for one in measures.values() for name in one.frame.columns}
    copies: dict[str, Ratings] = {}
    for place, (name, one) in enumerate(measures.items()):
        own = frame[frame[measure] == place]
        of_others = every_column - set(one.frame.columns)
        own = own.drop(columns=[measure, *(column for column in own if column in of_others)])
        siblings = copies if ratings.siblings else {}
        copies[name] = replace(_copy(one, own), siblings=siblings, totals=totals)
    return Release(copies[ratings.measure], groups.changes)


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


def _stacked(measures: dict[str, Ratings], wanted: set[str], measure: str) -> pd.DataFrame:
    parts = [
        one.frame[[name for name in one.frame if name in wanted]].assign(**{measure: place})
        for place, one in enumerate(measures.values())
    ]
    frame = pd.concat(parts, ignore_index=True)
    for one in measures.values():
        for name in ("participant", *one.factors):
            if name in frame and not isinstance(frame[name].dtype, pd.CategoricalDtype):
                levels = (part[name].cat.categories for part in parts if name in part)
                order = pd.Index(pd.unique(np.concatenate(list(levels))), dtype="str")
                frame[name] = pd.Categorical(frame[name].astype(object), order)
    return frame


def _with_numbers_for_names(frame: pd.DataFrame, samples: list[str]) -> pd.DataFrame:
    """The model needs a sample of teams or schools, but a small group's name points to people."""
    for name in samples:
        hashes = pd.util.hash_pandas_object(frame["rating"])
        order = hashes.groupby(frame[name]).sum().rank(method="first")
        codes = np.array(frame[name].map(order).astype(float).fillna(0) - 1, dtype=np.intp)
        frame = frame.assign(**{name: categorical(codes, (str(n + 1) for n in range(len(order))))})
    return frame


def _in_no_telling_order(frame: pd.DataFrame) -> pd.DataFrame:
    """People are numbered by a hash of their answers, as the file may be in order of name."""
    hashes = pd.util.hash_pandas_object(frame.drop(columns="participant"), index=False)
    ranks = hashes.groupby(frame["participant"]).sum().rank(method="first")
    person = np.array(frame["participant"].map(ranks).astype(float) - 1, dtype=np.intp)
    frame = frame.assign(participant=categorical(person, (f"P{n + 1}" for n in range(len(ranks)))))
    return frame.iloc[np.argsort(person, kind="stable")]


def _copy(ratings: Ratings, frame: pd.DataFrame) -> Ratings:
    factors = [str(name) for name in frame if isinstance(frame[name].dtype, pd.CategoricalDtype)]
    numbers = [name for name in frame if name not in (*factors, "rating")]
    frame = frame[["participant", "rating", *factors[1:], *numbers]].reset_index(drop=True)
    for name in factors:
        frame[name] = frame[name].cat.remove_unused_categories()
    origin = ratings.origin
    if withheld := len(ratings) - len(frame):
        said = f"{withheld:,} ratings from groups of fewer than five people, to protect them"
        origin = origin.about(set_aside=said)
    levels = {name: list(frame[name].cat.categories) for name in factors[1:]}
    known = {*frame.columns, *chain(*levels.values()), *ratings.scale}
    notes = [note for note in ratings.notes if known.issuperset(_QUOTED.findall(note))]
    of_people = [name for name in frame if name not in ratings.frame or name in ratings.released]
    notes += [
        f"To protect people, “{name}” is the average of the band that each is in."
        for name in numbers
        if f"{name} band" in of_people and f"{name} band" not in ratings.frame
    ]
    return Ratings(
        frame,
        ratings.scale,
        notes,
        origin,
        {name: kept for name, kept in ratings.kept.items() if known.issuperset([name, *kept])},
        frozenset(name for name in factors if name in (*ratings.traits, *of_people)),
        ratings.measure,
        design=replace(ratings.design.within(frame), is_sample_stated=True, unclear=[]),
        former_names=ratings.former_names.within(levels),
        is_for_readers=True,
    )
