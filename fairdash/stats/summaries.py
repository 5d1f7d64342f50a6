"""Shares, means and medians by cell, with 95% intervals that allow for repeated answers.

The uncertainty of a cell comes from how much its participants' totals differ (the cluster-robust
variance), so ten like answers from one person count about as much as one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats, Indices

Statistic = Literal["share", "mean", "median"]
MAX_CELLS = 5_000
_Z = float(ndtri(0.975))


def default_cut(ratings: Ratings) -> int:
    """The lowest rating above the middle of the scale: 4 of 6, 4 of 5, 5 of 7.

    A share of choices counts the rows that are 1, and continuous answers have no cut.
    """
    if ratings.kind != "ordinal":
        return 1
    return (len(ratings.scale) + 1) // 2 + 1


def require_cut(ratings: Ratings, cut: int) -> None:
    points = len(ratings.scale)
    if ratings.kind == "ordinal" and not 2 <= cut <= points:
        raise InputError(f"The cut must be from 2 to {points} on this scale, not {cut}.")


def summarise(
    ratings: Ratings, factors: Sequence[str], statistic: Statistic, cut: int
) -> pd.DataFrame:
    """Give a row for each cell that has ratings: its factors, estimate, interval and counts.

    Continuous answers also get their standard deviation.
    """
    ratings = ratings.complete(factors)
    table, cell = _cells(ratings, factors)
    summary = _Summary.of(ratings, cell, np.ones(len(ratings), dtype=bool), statistic, cut)
    return table.assign(
        estimate=summary.value,
        low=summary.low,
        high=summary.high,
        **({"sd": summary.sd} if ratings.kind == "continuous" else {}),
        n=summary.n,
        participants=summary.participants,
    )


def difference(
    ratings: Ratings,
    factors: Sequence[str],
    statistic: Statistic,
    cut: int,
    across: str,
    pair: Sequence[str],
) -> pd.DataFrame:
    """Subtract the second level of `pair` from the first, in each cell that has both.

    `across` is the factor that the two levels belong to. The interval combines those of the two
    sides by Zou and Donner's (2008) MOVER, with the correlation that arises when the same people
    rate both.
    """
    ratings.require([*factors, across])
    if pair[0] == pair[1]:
        raise InputError("Choose two different levels to subtract.")
    ratings = ratings.where(**{across: pair}).complete(factors)
    table, cell = _cells(ratings, factors)
    sides = [(ratings.frame[across] == level).to_numpy() for level in pair]
    shared = np.intersect1d(cell[sides[0]], cell[sides[1]])
    if not shared.size:
        raise InputError(
            f"No cell has ratings of both {quoted(pair[:1])} and {quoted(pair[1:])}. "
            "Choose other levels, or other rows and columns."
        )
    rows = np.isin(cell, shared)
    cell = np.searchsorted(shared, cell)
    a, b = (_Summary.of(ratings, cell, side & rows, statistic, cut) for side in sides)

    in_both, rows_a, rows_b = np.intersect1d(a.cell_person, b.cell_person, return_indices=True)
    their_cell = in_both // ratings.participants
    covariance = np.bincount(their_cell, a.influence[rows_a] * b.influence[rows_b], len(shared))
    correlation = _ratio(covariance, np.sqrt(a.variance * b.variance), 0)
    if statistic == "median":  # medians move in steps, so their errors do not cancel smoothly
        correlation = np.minimum(correlation, 0)

    def margin(of_a: Floats, of_b: Floats) -> Floats:
        # Identical answers in a small sample would otherwise claim a width of nothing.
        r = correlation * (1 - 2 / (np.minimum(a.participants, b.participants) + 1))
        return np.asarray(np.sqrt(np.maximum(of_a**2 + of_b**2 - 2 * r * of_a * of_b, 0)))

    value = a.value - b.value
    return (
        table.iloc[shared]
        .reset_index(drop=True)
        .assign(
            estimate=value,
            low=value - margin(a.value - a.low, b.high - b.value),
            high=value + margin(a.high - a.value, b.value - b.low),
            n=a.n + b.n,
            participants=a.participants
            + b.participants
            - np.bincount(their_cell, None, len(shared)),
            estimate_a=a.value,
            estimate_b=b.value,
            participants_a=a.participants,
            participants_b=b.participants,
        )
    )


def distribution(ratings: Ratings, factors: Sequence[str]) -> pd.DataFrame:
    """The count and share of every point of the scale in each cell, unused points included."""
    ratings = ratings.complete(factors)
    table, cell = _cells(ratings, factors)
    points = len(ratings.scale)
    counts = _counts(cell, ratings.frame["rating"].to_numpy(dtype=np.intp), points)
    return (
        table.loc[table.index.repeat(points)]
        .reset_index(drop=True)
        .assign(
            rating=np.tile(np.arange(1, points + 1), len(table)),
            rating_label=ratings.scale * len(table),
            n=counts.ravel(),
            share_of_cell=(counts / counts.sum(axis=1, keepdims=True)).ravel(),
        )
    )


def histogram(ratings: Ratings, factors: Sequence[str], edges: Floats) -> pd.DataFrame:
    """The count and share of the answers in each bin of each cell.

    A bin holds its lower edge and not its upper one, except that the last holds both.
    """
    ratings = ratings.complete(factors)
    table, cell = _cells(ratings, factors)
    bins = len(edges) - 1
    # The small addition keeps 0.3 from falling below an edge of 0.30000000000000004.
    nudged = ratings.values + 1e-9 * (edges[1] - edges[0])
    counts = _counts(cell, np.clip(np.searchsorted(edges, nudged, side="right"), 1, bins), bins)
    return (
        table.loc[table.index.repeat(bins)]
        .reset_index(drop=True)
        .assign(
            bin_from=np.tile(edges[:-1], len(table)),
            bin_to=np.tile(edges[1:], len(table)),
            n=counts.ravel(),
            share_of_cell=(counts / counts.sum(axis=1, keepdims=True)).ravel(),
        )
    )


@dataclass(frozen=True)
class _Summary:
    """Each cell's estimate and interval, and what a difference needs to correlate two of them."""

    value: Floats
    low: Floats
    high: Floats
    n: Indices
    participants: Indices
    sd: Floats
    variance: Floats
    cell_person: Indices  # one code for each participant in each cell
    influence: Floats  # how far that participant pulls that cell's average

    @classmethod
    def of(
        cls,
        ratings: Ratings,
        cell: Indices,
        rows: NDArray[np.bool_],
        statistic: Statistic,
        cut: int,
    ) -> "_Summary":
        lowest, highest = ratings.bounds
        require_cut(ratings, cut)
        cell = cell[rows]
        rating = ratings.values[rows]
        # A cluster is one participant's ratings in one cell.
        cell_person, cluster = np.unique(
            cell * ratings.participants + ratings.codes("participant")[rows], return_inverse=True
        )
        cell_of_cluster = cell_person // ratings.participants
        n = np.bincount(cell)
        people = np.bincount(cell_of_cluster)

        score = (rating >= cut + ratings.offset if statistic == "share" else rating).astype(float)
        average = np.bincount(cell, score) / n
        deviation = score - average[cell]
        small_sample = np.sqrt(people / np.maximum(people - 1, 1))
        influence = np.bincount(cluster, deviation) * (small_sample / n)[cell_of_cluster]
        variance = np.asarray(np.bincount(cell_of_cluster, influence**2), dtype=float)

        # The effective sample size is the number of independent answers that would be as precise.
        score_variance = np.bincount(cell, deviation**2) / np.maximum(n - 1, 1)
        varies = score_variance > 1e-12
        effective = np.where(varies, np.minimum(_ratio(score_variance, variance, n), n), people)
        t = stdtrit(np.maximum(people - 1, 1), 0.975)
        # Korn and Graubard (1998) shrink it, because it is itself estimated from few people.
        effective = np.where(n > people, effective * (_Z / t) ** 2, effective)

        value = average
        if statistic == "share":
            low, high = wilson(average, effective)
        elif statistic == "mean":
            # Where everyone agrees, bound the share who might not, and put them at either end.
            unseen = np.where(varies, 0, wilson(np.zeros(len(n)), effective)[1])
            margin = t * np.sqrt(np.maximum(variance, score_variance / n))
            low = np.maximum(value - margin - _part_of(unseen, value - lowest), lowest)
            high = np.minimum(value + margin + _part_of(unseen, highest - value), highest)
        else:
            # Woodruff's (1952) interval reads that of a share of one half off the distribution.
            in_order = rating[np.lexsort((rating, cell))]
            value = (_quantile(in_order, n, 0.5) + _quantile(in_order, n, 0.5 + 1e-9)) / 2
            low, high = (_quantile(in_order, n, q) for q in wilson(np.full(len(n), 0.5), effective))
        # Without known ends, answers that are all alike put no limit on those that were not seen.
        has_interval = (people > 1) & np.isfinite(low) & np.isfinite(high)
        low, high = (np.where(has_interval, bound, np.nan) for bound in (low, high))
        sd = np.where(n > 1, np.sqrt(score_variance), np.nan)
        return cls(value, low, high, n, people, sd, variance, cell_person, influence)


def _part_of(share: Floats, distance: Floats) -> Floats:
    """Their product, which is zero for a share of zero even if the distance is infinite."""
    return np.asarray(share * np.where(share > 0, distance, 0))


def _cells(ratings: Ratings, factors: Sequence[str]) -> tuple[pd.DataFrame, Indices]:
    """The cells that have ratings, in display order, and each rating's cell."""
    ratings.require(factors)
    cell = np.zeros(len(ratings), dtype=np.intp)
    for factor in factors:
        cell = cell * len(ratings.levels(factor)) + ratings.codes(factor)
    _, first, cell = np.unique(cell, return_index=True, return_inverse=True)
    if len(first) > MAX_CELLS:
        raise InputError(
            f"{quoted(factors)} make {len(first):,} cells, and a view holds at most "
            f"{MAX_CELLS:,}. Choose factors with fewer levels, or filter the ratings."
        )
    columns = {factor: ratings.frame[factor].array.take(first) for factor in factors}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(first))), cell


def _counts(cell: Indices, rating: Indices, points: int) -> Indices:
    counts = np.bincount(cell * points + rating - 1, minlength=(cell.max() + 1) * points)
    return counts.reshape(-1, points)


def _quantile(in_order: Floats, n: Indices, share: Floats | float) -> Floats:
    """The lowest rating at which each cell's cumulative share reaches `share`.

    `in_order` holds the ratings cell by cell, from low to high, and `n` counts them in each cell.
    """
    rank = np.clip(np.ceil(share * n).astype(np.intp), 1, n)
    return np.asarray(in_order[n.cumsum() - n + rank - 1])


def wilson(share: Floats, n: Floats | int, z: float = _Z) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval for each share. By default it is the 95% one.

    scipy's `binomtest` takes only whole counts, and an effective sample size is seldom whole.
    """
    centre = (share * n + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(n * share * (1 - share) + z**2 / 4) / (n + z**2)
    return np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def _ratio(top: ArrayLike, bottom: Floats, otherwise: ArrayLike) -> Floats:
    return np.where(bottom > 1e-18, top / np.maximum(bottom, 1e-18), otherwise)
