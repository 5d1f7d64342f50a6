"""Removes from imported ratings what a study should not hold: unchosen columns, and real ids."""

from dataclasses import replace

import pandas as pd

from fairdash.errors import quoted
from fairdash.importing.roles.participant_ids import IDS_REPLACED, NUMBERED_NOTES
from fairdash.memoizing import once_per_object
from fairdash.ratings.structure import FEW_PEOPLE, differs_within_group, people_by_cell
from fairdash.ratings.table import Ratings


def not_held(ratings: Ratings) -> list[str]:
    """The columns that the design does not name, and that the author has not ticked."""
    if not ratings.unticked:
        return []
    design = describing_the_design(ratings).copy()
    for measure in (ratings, *ratings.siblings.values()):
        design += [*measure.design.varied, *measure.design.sampled]
    return [str(name) for name in ratings.frame if name in ratings.unticked and name not in design]


def held(ratings: Ratings) -> Ratings:
    """Drop the columns that `not_held` lists from every measure, and say so in a note."""
    if not (dropped := not_held(ratings)):
        return ratings

    def without(measure: Ratings) -> Ratings:
        # A note on a column may quote its values.
        notes = [note for note in measure.notes if not any(f"“{name}”" in note for name in dropped)]
        notes.append(
            f"Not kept in the study, as its design does not name them: {quoted(dropped, 50)}."
        )
        frame = measure.frame.drop(columns=dropped, errors="ignore")
        return replace(
            measure,
            frame=frame,
            notes=notes,
            unticked=frozenset(),
            design=measure.design.within(frame),
        )

    return ratings.for_each_measure(without)


@once_per_object
def describing_the_design(ratings: Ratings) -> list[str]:
    """List the columns that only describe a factor of the design, such as a vignette's length.

    Many people share each level of that factor, so these columns reveal nothing about anyone.
    """
    in_design = [*ratings.design.varied, *ratings.design.sampled]
    shared = [n for n in in_design if people_by_cell(ratings, ratings.codes(n)).min() >= FEW_PEOPLE]
    return [
        name
        for name in [*ratings.factors, *ratings.covariates]
        if name not in (*in_design, *ratings.traits, *ratings.measures)
        and any(_is_fixed_by(ratings, name, column) for column in shared)
    ]


def _is_fixed_by(ratings: Ratings, name: str, column: str) -> bool:
    """Whether `name` has a single value in each level of `column`, counting blanks as a level."""
    values = pd.factorize(ratings.frame[name])[0]
    return not differs_within_group(values, ratings.codes(column) + 1).any()


def with_ids_replaced(ratings: Ratings) -> tuple[Ratings, dict[str, str]]:
    """Replace the ids, which may be names, with P1, P2 and so on. Also give each id's new name."""
    if ratings.keeps_ids or ratings.origin.kind == "Simulated":
        return ratings, {}
    measures = ratings.each_measure().values()
    ids = dict.fromkeys(id for measure in measures for id in measure.frame["participant"].unique())
    numbers = {id: f"P{index + 1}" for index, id in enumerate(ids)}

    def numbered(measure: Ratings) -> Ratings:
        people = (
            measure.frame["participant"]
            .cat.set_categories(list(ids))
            .cat.rename_categories(numbers)
        )
        is_noted = any(note in NUMBERED_NOTES for note in measure.notes)
        return replace(
            measure,
            frame=measure.frame.assign(participant=people.cat.remove_unused_categories()),
            notes=measure.notes if is_noted else [*measure.notes, IDS_REPLACED],
            siblings={},
        )

    return ratings.for_each_measure(numbered), numbers
