"""Adjusts the tests of pairs of levels, and turns them into letters."""

import numpy as np
import pandas as pd

from fairdash.stats.arrays import Floats
from fairdash.stats.holm import holm
from fairdash.stats.letters import compact_letters


def adjusted_pairs(pairs: pd.DataFrame, terms: pd.DataFrame) -> pd.DataFrame:
    """Add `p_adjusted`: Holm's p among a factor's pairs, but never below the factor's own.

    So two levels differ clearly only if their factor does. Otherwise a study of nine attributes
    would show a false difference in one of them about a third of the time.
    """
    adjusted = np.full(len(pairs), np.nan)
    factor_of_pair = pairs["factor"].to_numpy()
    for factor, p_of_factor in zip(terms["term"], terms["p_holm"], strict=True):
        rows = factor_of_pair == factor
        adjusted[rows] = np.maximum(holm(pairs["p"][rows]).to_numpy(), p_of_factor)
    return pairs.assign(p_adjusted=adjusted)


def letters_from(estimates: Floats, p: Floats, alpha: float) -> list[str]:
    """Letter one factor's levels. `p` is in the order of `itertools.combinations`."""
    if np.isnan(p).all():
        return [""] * len(estimates)
    matrix = np.ones((len(estimates), len(estimates)))
    a, b = np.triu_indices(len(estimates), 1)
    matrix[a, b] = matrix[b, a] = p
    return compact_letters(estimates, matrix, alpha)
