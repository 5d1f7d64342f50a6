"""Gives two waves of a choice the same options."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import quoted
from fairdash.findings.categories import stacked
from fairdash.ratings.table import Ratings


def with_options_of(ratings: Ratings, other: Ratings) -> Ratings:
    """Add a row that was not chosen to every choice, for each option that only `other` has.

    An export names only the options that somebody chose. Without these rows, such an option's share
    would be taken over one wave alone, and the shares would add up to more than the whole.
    """
    options = ratings.options
    if not options:
        return ratings
    frame = ratings.frame
    lacking = [level for level in other.levels(options) if level not in ratings.levels(options)]
    times_offered = pd.crosstab(frame["participant"], frame[options]).to_numpy()
    # If the options on offer changed from one choice to the next, the table says what was offered.
    if not lacking or (times_offered != times_offered[:, :1]).any():
        return ratings

    turn = frame.groupby(["participant", options]).cumcount()
    choices = frame.groupby([frame["participant"], turn])
    not_chosen = frame[choices.cumcount() == 0].assign(rating=0)
    for column in [*ratings.factors, *ratings.covariates]:
        if choices[column].nunique().max() > 1:  # It is about the option, and not about the choice.
            not_chosen[column] = not_chosen[column].where(np.zeros(len(not_chosen), dtype=bool))
    added = [not_chosen.assign(**{options: level}) for level in lacking]
    note = f"Options that only one wave has count as not chosen in the other: {quoted(lacking)}."
    return replace(
        ratings,
        frame=stacked([frame, *added], ["participant", *ratings.factors]),
        notes=[*ratings.notes, note],
    )
