"""Holm's adjustment, which keeps the chance of any false alarm in a family of tests to alpha."""

import numpy as np
import pandas as pd


def holm(p: "pd.Series[float]") -> "pd.Series[float]":
    """Adjust as R's `p.adjust` does. A missing p stays missing, and does not count as a test.

    pingouin gives the same values. But nearly every result needs this, and importing pingouin would
    add a second and a half to a server's first chart, and to every run of `fairdash analyze`.
    """
    rising = p.dropna().sort_values()
    tests_left = np.arange(len(rising), 0, -1)
    return (rising * tests_left).cummax().clip(upper=1).reindex(p.index)
