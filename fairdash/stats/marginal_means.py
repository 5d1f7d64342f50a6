"""Marginal means: the average answer at each level of each factor, whatever the others were."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.choices.clustered import FEW_ANSWERS, Estimates, clustered_covariance
from fairdash.stats.summaries import require_cut

MOST_MEANS = 2_000


def marginal_means(
    ratings: Ratings, factors: Sequence[str], *, cut: int | None = None, alpha: float = 0.05
) -> pd.DataFrame:
    """Give the mean answer at each level of each factor, with errors clustered by participant.

    For a choice, that is the share of profiles with the level that were chosen. The estimates and
    standard errors are those of `mm` in R's cregg, and of `svyby` in its survey package. An answer
    with a blank factor is left out for that factor only.

    Args:
        ratings: Answers of any kind.
        factors: The attributes or factors. There may be any number.
        cut: For ordinal ratings, give the share from this point of the scale upwards, counted from
            1, in place of the mean.
        alpha: The intervals cover 1 − alpha.

    Returns:
        A row for each level, with the columns factor, level, estimate, se, low, high and n.
    """
    require_alpha(alpha)
    factors = [factors] if isinstance(factors, str) else factors
    means = level_means(ratings, factors, cut)
    return level_names(ratings, factors).join(means.table(alpha, bounds_of(ratings, cut)))


def level_names(ratings: Ratings, factors: Sequence[str]) -> pd.DataFrame:
    """The factor and the level of each marginal mean, in their order."""
    rows = [(factor, level) for factor in factors for level in ratings.levels(factor)]
    return pd.DataFrame(rows, columns=["factor", "level"])


def level_positions(ratings: Ratings, factors: Sequence[str]) -> dict[str, Indices]:
    """Where each factor's levels are among the marginal means."""
    sizes = [len(ratings.levels(factor)) for factor in factors]
    return dict(zip(factors, np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), strict=True))


def outcome_of(ratings: Ratings, cut: int | None) -> Floats:
    """The numbers to average: the answers, or 1 for each that reaches the cut and 0 for others."""
    if cut is None:
        return ratings.values
    if ratings.kind != "ordinal":
        raise InputError(
            f"Only ordinal ratings have a cut, and these are of kind “{ratings.kind}”."
        )
    require_cut(ratings, cut)
    return (ratings.values >= cut + ratings.offset).astype(float)


def bounds_of(ratings: Ratings, cut: int | None) -> tuple[float, float]:
    return ratings.bounds if cut is None else (0, 1)


def level_means(
    ratings: Ratings, factors: Sequence[str], cut: int | None, by: str | None = None
) -> Estimates:
    """The marginal means with their joint covariance.

    With `by`, which must have no blanks, all the means of its first level come first, and so on.
    """
    if not factors:
        raise InputError("Choose at least one factor to compare.")
    ratings.require([*factors, by] if by else factors)
    outcome = outcome_of(ratings, cut)
    groups = len(ratings.levels(by)) if by else 1
    size = groups * sum(len(ratings.levels(factor)) for factor in factors)
    if size > MOST_MEANS:
        raise InputError(
            f"{quoted(factors)} would have {size:,} means, and at most {MOST_MEANS:,} can be "
            "compared. Choose factors with fewer levels, or filter the ratings."
        )
    person_and_group = ratings.codes("participant") * groups + (ratings.codes(by) if by else 0)
    rows = ratings.participants * groups

    def by_person(values: Floats) -> Floats:
        totals = totals_by_level(ratings, factors, values, person_and_group, rows)
        return totals.reshape(ratings.participants, size)

    centre = outcome.mean()  # Centring keeps the precision of answers that are far from zero.
    counts, totals = by_person(np.ones(len(outcome))), by_person(outcome - centre)
    n = counts.sum(axis=0).astype(np.intp)
    divisor = np.maximum(n, 1)
    means = totals.sum(axis=0) / divisor
    covariance = clustered_covariance((totals - counts * means) / divisor)

    spread = float(outcome.var())
    negligible = max(1e-10 * spread / len(outcome), (1e-13 * float(centre)) ** 2)
    variance = np.diag(covariance)
    is_doubtful = (n < FEW_ANSWERS) | (variance <= negligible)
    return Estimates(
        values=np.where(n > 0, means + centre, np.nan),
        covariance=covariance,
        n=n,
        people=np.count_nonzero(counts, axis=0),
        extra_variance=np.where(is_doubtful, np.maximum(spread / divisor - variance, 0), 0),
        negligible=negligible,
    )


def totals_by_level(
    ratings: Ratings, factors: Sequence[str], values: Floats, row: Indices, rows: int
) -> Floats:
    """Add each answer's value to a table, in its `row` and in the column of each of its levels."""
    blocks = []
    for factor in factors:
        width = len(ratings.levels(factor)) + 1  # The first column takes the blanks.
        totals = sum_by(row * width + ratings.codes(factor) + 1, values, rows * width)
        blocks.append(totals.reshape(rows, width)[:, 1:])
    return np.hstack(blocks)
