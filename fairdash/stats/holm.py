"""Holm's adjustment, which keeps the chance of any false alarm in a family of tests to alpha."""

import numpy as np
import pandas as pd


def holm(p: "pd.Series[float]") -> "pd.Series[float]":
    """A test that has no p does not count."""
    rising = p.dropna().sort_values()
    return (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p.index)
