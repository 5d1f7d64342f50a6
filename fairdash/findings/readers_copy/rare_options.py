"""Pools the options of a choice that few people chose.

An option can be something that one participant typed, so a rare one is as telling as a comment.
"""

import pandas as pd

from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.tables.table import distinct

_POOLED = "Other options"


def rare_options(frame: pd.DataFrame, options: str) -> list[str]:
    """The levels of the factor `options` that are offered here, but chosen by under five people."""
    choosers = frame["participant"].where(frame["rating"] == 1).groupby(frame[options]).nunique()
    return [str(option) for option in choosers.index[choosers < FEW_PEOPLE]]


def with_options_pooled(
    frame: pd.DataFrame, options: str, rare: list[str]
) -> tuple[pd.DataFrame, str]:
    """Give each choice one row in place of those of the rare options. Also give its option's name.

    The other rows are not changed, so each common option keeps its share.
    """
    common = [level for level in frame[options].cat.categories if level not in rare]
    name = distinct([*common, _POOLED])[-1]
    is_rare = frame[options].isin(rare)
    rows = frame[is_rare].copy()
    others = [column for column in frame.columns if column not in ("rating", options)]
    for column in others:
        if _describes_the_options(frame, column, options):
            rows[column] = rows[column].where(pd.Series(False, rows.index))

    factors = [column for column in others if frame[column].dtype == "category"]
    # A person can make several choices under the same conditions.
    turn = rows.groupby([*factors, options], dropna=False).cumcount()
    choices = rows.groupby([*(rows[column] for column in factors), turn], dropna=False)
    pooled = rows.assign(rating=choices["rating"].transform("max"))
    for column in others:
        if column not in factors:
            pooled[column] = rows[column].where(choices[column].transform("nunique") == 1)
    pooled = pooled[choices.cumcount() == 0].assign(**{options: name})

    table = pd.concat([frame[~is_rare].astype({options: object}), pooled])
    table[options] = pd.Categorical(table[options], pd.Index([*common, name], dtype="str"))
    return table.loc[frame.index[frame.index.isin(table.index)]], name


def _describes_the_options(frame: pd.DataFrame, column: str, options: str) -> bool:
    """Whether a column tells options apart, as their full wording does."""
    is_fixed = frame.groupby(options)[column].nunique(dropna=False).max() == 1
    return bool(is_fixed and frame[column].nunique(dropna=False) > 1)
