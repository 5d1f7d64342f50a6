"""Holm's adjustment, which keeps the chance of any false alarm in a family of tests to alpha."""

import pandas as pd


def holm(p: "pd.Series[float]") -> "pd.Series[float]":
    """Adjust as R's `p.adjust` does. A missing p stays missing, and does not count as a test."""
    if p.count() < 2:
        return p.copy()

    import pingouin

    _, adjusted = pingouin.multicomp(p.to_numpy(), method="holm")
    return pd.Series(adjusted, index=p.index, name=p.name)
