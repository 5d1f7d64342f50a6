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

from fairdash.errors import quoted
from fairdash.findings.categories import stacked
from fairdash.findings.measures import (
    all_columns,
    all_factors,
    every_measure,
    measures_with,
    option_factors,
    whole_design,
)
from fairdash.findings.readers_copy.rare_options import rare_options, with_options_pooled
from fairdash.findings.readers_copy.reliability import composite_for_readers
from fairdash.findings.readers_copy.small_groups import Groups
from fairdash.importing.building.held_columns import describing_the_design
from fairdash.memoizing import once_per_object
from fairdash.origin import Origin
from fairdash.ratings.structure import WAVE, is_about_people
from fairdash.ratings.table import Ratings
from fairdash.stats.participants import totals_for_readers
from fairdash.tables.table import distinct
from fairdash.tables.text import categorical
from fairdash.wording.numbers import counted
from fairdash.wording.sizes import answer_noun, rows_an_answer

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
    return [name for name in all_columns(ratings) if name not in given]


def is_an_amount(ratings: Ratings) -> bool:
    """Whether the answers are numbers with no ends, such as salaries, which can point to people."""
    return ratings.kind == "continuous" and not ratings.ends


@once_per_object
def release_of(ratings: Ratings) -> Release:
    """Make the readers' copy. All measures are handled together, so they get the same groups."""
    may_be_released = releasable(ratings)
    released = [name for name in dict.fromkeys(ratings.released) if name in may_be_released]
    wanted = {"participant", "rating", *_given_by_default(ratings), *released}
    measure_column = distinct([*all_columns(ratings), "measure"])[-1]
    design = whole_design(ratings)
    grouping = [*design.varied, *design.sampled, *released]
    of_people = [name for name in grouping if _is_about_people(ratings, name)]
    frame = _all_measures(ratings, wanted, measure_column, of_people)
    groups = Groups(frame, measure_column)

    conditions = [name for name in design.varied if name in of_people and name != WAVE]
    groups.add_conditions(conditions)
    factors = all_factors(ratings)
    if WAVE in factors:
        groups.add_waves(WAVE)
    for name in released:
        if name in of_people or name in factors:
            groups.add_breakdown(name, name in of_people)

    frame = _without_revealing_names(ratings, groups, conditions)
    frame = _shuffled_and_renumbered(frame)
    copy = _split_by_measure(ratings, frame, measure_column, groups.changes)
    return Release(copy, groups.changes)


def _is_about_people(ratings: Ratings, name: str) -> bool:
    """Whether a person has one value of a column, in each measure that has that column."""
    measures = measures_with(ratings, name)
    if name not in whole_design(ratings).varied and any(name in m.traits for m in measures):
        return True
    return all(is_about_people(measure, name) for measure in measures)


def _without_revealing_names(
    ratings: Ratings, groups: Groups, conditions: list[str]
) -> pd.DataFrame:
    """Hide the names of small sampled groups of people, and any column that would reveal them."""
    samples = [name for name in whole_design(ratings).sampled if _is_about_people(ratings, name)]
    to_number = [name for name in samples if groups.has_a_small_group(name)]
    frame = _with_numbers_for_names(groups.frame, to_number)
    condition_was_withheld = any(name not in groups.columns for name in conditions)
    if to_number or condition_was_withheld:
        # A column that describes a team or a condition would give away one that was hidden.
        describing = [name for name in _describing_the_design(ratings) if name != WAVE]
        frame = frame.drop(columns=[name for name in describing if _is_about_people(ratings, name)])
    return frame


def _split_by_measure(
    ratings: Ratings, frame: pd.DataFrame, measure_column: str, changes: list[str]
) -> Ratings:
    """Turn the table of all measures back into `Ratings`, and add to `changes`."""
    measures = ratings.each_measure()
    frame = _without_withheld_answers(frame, list(measures), measure_column)
    totals = totals_for_readers(ratings)
    every_column = all_columns(ratings)
    copies: dict[str, Ratings] = {}
    first_row = 0
    for number, (name, measure) in enumerate(measures.items()):
        unwanted = [measure_column, *(c for c in every_column if c not in measure.frame)]
        rows = frame[frame[measure_column] == number].drop(columns=unwanted, errors="ignore")
        rows = rows.astype({"rating": measure.frame["rating"].dtype})
        composite = composite_for_readers(measure, np.sort(rows.index) - first_row)
        first_row += len(measure)
        withheld = (len(measure) - len(rows)) // rows_an_answer(measure)
        if measure.options:
            rows = _with_common_options(measure, rows, changes)
        if is_an_amount(measure) and len(measures) > 1:
            rows = _apart_from_other_measures(measure, rows, changes)
        copies[name] = replace(
            _copy(measure, rows, withheld),
            siblings=copies if ratings.siblings else {},
            totals=totals,
            composite=composite,
        )
    return copies[ratings.measure]


def _without_withheld_answers(
    frame: pd.DataFrame, measures: list[str], measure_column: str
) -> pd.DataFrame:
    """Blank the withheld ratings of a measure where they are a covariate of another."""
    covariates = {}
    for number, name in enumerate(measures):
        if name in frame and frame[name].dtype.kind == "f":
            remaining = frame.loc[frame[measure_column] == number, "participant"]
            covariates[name] = frame[name].where(frame["participant"].isin(remaining.unique()))
    return frame.assign(**covariates)


def _with_common_options(choice: Ratings, rows: pd.DataFrame, changes: list[str]) -> pd.DataFrame:
    """Pool the options that few chose, unless the author has released their names."""
    options = choice.options
    # Two choices can have one name for their options, which mixes up their order.
    rows = rows.assign(**{options: rows[options].cat.set_categories(choice.levels(options))})
    rare = rare_options(rows, options)
    if not rare or options in choice.released:
        return rows
    rows, name = with_options_pooled(rows, options, rare)
    changes.append(
        f"Options that fewer than five people chose are shown together as “{name}”: {quoted(rare)}."
    )
    return rows


def _apart_from_other_measures(
    amount: Ratings, rows: pd.DataFrame, changes: list[str]
) -> pd.DataFrame:
    """Whoever knows somebody's amount must not be led by it to that person's other answers."""
    changes.append(
        f"“{amount.measure}” is an amount that could point to someone, so readers cannot match it "
        "with that person's other answers."
    )
    others = [name for name in amount.covariates if name in amount.measures and name in rows]
    return _shuffled_and_renumbered(rows.drop(columns=others))


def _given_by_default(ratings: Ratings) -> list[str]:
    design = whole_design(ratings)
    factors = all_factors(ratings)
    # One measure's answers can be a covariate of another. As a factor, they would make groups.
    answers = [
        measure.measure
        for measure in every_measure(ratings)
        if not is_an_amount(measure) and measure.measure not in factors
    ]
    return [
        *design.varied,
        *design.sampled,
        *option_factors(ratings),
        *([WAVE] if WAVE in factors else []),
        *answers,
        *_describing_the_design(ratings),
    ]


@once_per_object
def _describing_the_design(ratings: Ratings) -> list[str]:
    """The columns that only describe the design, in each measure that has them."""
    measures = every_measure(ratings)
    design = whole_design(ratings)
    return [
        name
        for name in all_columns(ratings)
        if name not in (*design.varied, *design.sampled)
        and all(name in describing_the_design(m) for m in measures if name in m.frame)
    ]


def _all_measures(
    ratings: Ratings, wanted: set[str], measure_column: str, of_people: list[str]
) -> pd.DataFrame:
    """The wanted columns of every measure in one table. `measure_column` numbers the measures.

    Every measure gets the columns `of_people`, because a person's number leads from one measure to
    the next. So groups must be large enough even in a measure that lacks such a column.
    """
    measures = list(ratings.each_measure().values())
    tables = [
        measure.frame[[name for name in measure.frame if name in wanted]].assign(
            **{measure_column: number}
        )
        for number, measure in enumerate(measures)
    ]
    frame = stacked(tables, {"participant"} | (wanted & set(all_factors(ratings))))
    for name in of_people:
        lacking = [number for number, measure in enumerate(measures) if name not in measure.frame]
        if lacking:
            first_values = frame[name].groupby(frame["participant"]).transform("first")
            frame[name] = frame[name].mask(frame[measure_column].isin(lacking), first_values)
    return frame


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


def _copy(ratings: Ratings, frame: pd.DataFrame, withheld: int) -> Ratings:
    """One measure's copy, made from its released rows. `withheld` counts the other answers."""
    categorical_columns = list(frame.select_dtypes("category").columns)
    factors = [name for name in categorical_columns if name != "participant"]
    numbers = [name for name in frame if name not in (*categorical_columns, "rating")]
    frame = frame[["participant", "rating", *factors, *numbers]].reset_index(drop=True)
    for name in categorical_columns:
        frame[name] = frame[name].cat.remove_unused_categories()
    levels = {name: list(frame[name].cat.categories) for name in factors}
    visible: set[Hashable] = {*frame.columns, *chain(*levels.values()), *ratings.scale}
    released = [name for name in ratings.released if name != ratings.options]
    of_people = [name for name in frame if name not in ratings.frame or name in released]
    notes = _notes(ratings, visible, numbers, of_people)
    if ratings.options and not visible.issuperset(ratings.levels(ratings.options)):
        notes.append("To protect people, options that fewer than five chose are shown together.")
    return Ratings(
        frame,
        ratings.scale,
        notes,
        _origin(ratings, withheld),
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
        kind=ratings.kind,
        ends=ratings.ends,
        options=ratings.options,
        meaning=ratings.meaning,
    )


def _origin(ratings: Ratings, withheld: int) -> Origin:
    if not withheld:
        return ratings.origin
    answers = counted(withheld, answer_noun(ratings))
    reason = f"{answers} from groups of fewer than five people, to protect them"
    return ratings.origin.about(set_aside=reason)


def _notes(
    ratings: Ratings, visible: set[Hashable], numbers: list[Hashable], of_people: list[Hashable]
) -> list[str]:
    """The notes that quote only `visible` names, and a new note for each banded number."""
    notes = [note for note in ratings.notes if visible.issuperset(_QUOTED.findall(note))]
    for name in numbers:
        if f"{name} band" in of_people and f"{name} band" not in ratings.frame:
            notes.append(f"To protect people, “{name}” is the average of the band that each is in.")
    return notes
