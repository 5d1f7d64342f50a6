"""Runs one analysis for each level of a factor, and gathers the tables."""

from collections.abc import Mapping

import pandas as pd

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.tables.table import distinct

MAX_STRATA = 50


def strata(ratings: Ratings, by: str | None) -> dict[str, Ratings]:
    """Split the ratings by the levels of `by`, leaving out those where it is blank.

    Without `by`, all the ratings make one stratum, which is named "".
    """
    if not by:
        return {"": ratings}
    levels = ratings.complete([by]).levels(by)
    if len(levels) > MAX_STRATA:
        raise InputError(
            f"“{by}” has {len(levels):,} levels, and at most {MAX_STRATA} are analysed in turn. "
            "Choose another factor, or filter it."
        )
    return {level: ratings.where(**{by: level}) for level in levels}


def concat_strata(tables: Mapping[str, pd.DataFrame], by: str) -> pd.DataFrame:
    """Join the strata's tables into one, whose first column names the stratum."""
    joined = pd.concat(tables, names=[by]).reset_index(level=0, allow_duplicates=True)
    return joined.set_axis(distinct(joined.columns), axis=1).reset_index(drop=True)
