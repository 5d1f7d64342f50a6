"""Warnings for tests that do not allow for the items, or for how few of them there are."""

import numpy as np
from scipy.special import chdtri, fdtrc

from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import combinations_of, determines
from fairdash.ratings.table import Ratings
from fairdash.stats.models.sampled_items import sampled_items
from fairdash.stats.models.spec import ModelSpec

_TOLERATED = 0.08  # A test at 0.05 gets a warning if it may raise more false alarms than this.


def few_items(ratings: Ratings, model: ModelSpec) -> list[str]:
    """Warn where so few items make a model's z and chi-square tests too confident."""
    warnings = []
    for unit in model.groups:
        fixed = [factor for factor in model.factors if determines(ratings, unit, factor)]
        means = combinations_of(ratings, fixed)
        has_slope = any(unit in term.group and len(term.columns) > 1 for term in model.random)
        items = len(ratings.levels(unit))
        rate = round(false_alarms(items, means), 2)
        if (means > 1 or has_slope) and rate > _TOLERATED:
            warnings.append(
                f"With only {items} {plural(unit)}, it is hard to know how much they differ. "
                f"A test at 0.05 can then raise a false alarm up to about {rate:.0%} of the time, "
                "so trust only small p-values. The model from the design allows for this."
            )
    return warnings


def false_alarms(items: int, means: int) -> float:
    """How often a likelihood-ratio test at 0.05 rejects a true null, with `means` fitted to
    `items`.

    It takes the items' own averages to be normal and known exactly. The statistic is then items ×
    log(1 + F × df / residual df), for the F test between the items.
    """
    df = max(means - 1, 1)
    residual_df = items - means
    if residual_df < 1:
        return 0.0
    return float(fdtrc(df, residual_df, residual_df / df * np.expm1(chdtri(df, 0.05) / items)))


def items_ignored(ratings: Ratings, factor: str) -> list[str]:
    """Warn of each kind of sampled item, for a test that counts only people as a sample."""
    model = "linear" if ratings.kind == "continuous" else "ordinal"
    return [
        f"The {len(ratings.levels(item)):,} {plural(item)} are a sample of possible ones, but "
        f"these tests allow only for people differing. They hold for these very {plural(item)}; "
        f"for others, p-values can be far too small. The {model} model from the design allows for "
        "both."
        for item in sampled_items(ratings, [factor])
    ]
