"""What a study holds of the ratings that were read, and what is saved of their ids."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import quoted
from fairdash.importing.roles.participant_ids import IDS_REPLACED, NUMBERED_NOTES
from fairdash.memoizing import once_per_object
from fairdash.ratings.structure import FEW_PEOPLE, people_by_cell
from fairdash.ratings.table import Ratings


def not_held(ratings: Ratings) -> list[str]:
    """The columns that the design does not name, and that the author has not ticked."""
    if not ratings.unticked:
        return []
    design = (*ratings.design.varied, *ratings.design.sampled, *describing_the_design(ratings))
    return [str(name) for name in ratings.frame if name in ratings.unticked and name not in design]


def held(ratings: Ratings) -> Ratings:
    if not (dropped := not_held(ratings)):
        return ratings

    def without(one: Ratings) -> Ratings:
        # A note on a column may quote its values.
        notes = [note for note in one.notes if not any(f"“{name}”" in note for name in dropped)]
        notes.append(
            f"Not kept in the study, as its design does not name them: {quoted(dropped, 50)}."
        )
        frame = one.frame.drop(columns=dropped, errors="ignore")
        return replace(
            one, frame=frame, notes=notes, unticked=frozenset(), design=one.design.within(frame)
        )

    return ratings.for_each_measure(without)


@once_per_object
def describing_the_design(ratings: Ratings) -> list[str]:
    """Such as each vignette's length. Many people share each level, so it is about none of them."""
    in_design = [*ratings.design.varied, *ratings.design.sampled]
    shared = [n for n in in_design if people_by_cell(ratings, ratings.codes(n)).min() >= FEW_PEOPLE]
    return [
        name
        for name in [*ratings.factors, *ratings.covariates]
        if name not in (*in_design, *ratings.traits, *ratings.measures)
        and any(_is_fixed_by(ratings, name, column) for column in shared)
    ]


def _is_fixed_by(ratings: Ratings, name: str, column: str) -> bool:
    values, levels = pd.factorize(ratings.frame[name])[0], ratings.codes(column)
    one_each = np.zeros(levels.max() + 2, dtype=values.dtype)
    one_each[levels] = values
    return bool((one_each[levels] == values).all())


def with_ids_replaced(ratings: Ratings) -> tuple[Ratings, dict[str, str]]:
    """An id may be someone's name. Gives the ratings with numbers instead, and each id's number."""
    if ratings.keeps_ids or ratings.origin.kind == "Simulated":
        return ratings, {}
    measures = ratings.each_measure().values()
    ids = dict.fromkeys(id for one in measures for id in one.frame["participant"].unique())
    numbers = {id: f"P{place + 1}" for place, id in enumerate(ids)}

    def numbered(one: Ratings) -> Ratings:
        people = (
            one.frame["participant"].cat.set_categories(list(ids)).cat.rename_categories(numbers)
        )
        is_said = any(note in NUMBERED_NOTES for note in one.notes)
        return replace(
            one,
            frame=one.frame.assign(participant=people.cat.remove_unused_categories()),
            notes=one.notes if is_said else [*one.notes, IDS_REPLACED],
            siblings={},
        )

    return ratings.for_each_measure(numbered), numbers
