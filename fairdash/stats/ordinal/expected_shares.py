"""The share of ratings from a cut upwards that the model expects, averaged over people and items.

The random effects add up to one normal variable, so the average is an integral in one dimension.
Its uncertainty comes by the delta method, from that of every parameter.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from fairdash.errors import InputError
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.ordinal.estimation import Estimates, Outcome
from fairdash.stats.ordinal.laplace import Floats, Indices
from fairdash.stats.tukey import critical_t, lower_tail

_COVARIATE_ROWS = 200  # quantiles that stand for all the ratings' covariates


@dataclass(frozen=True, eq=False)
class Shares:
    values: Floats  # NaN where the model gives none
    gradients: Floats  # a row a share, and a column a parameter
    estimates: Estimates

    def averaged(self, weights: Floats) -> "Shares":
        missing = (weights != 0) @ np.isnan(self.values)
        values = np.where(missing, np.nan, weights @ np.nan_to_num(self.values))
        return Shares(values, weights @ self.gradients, self.estimates)

    @property
    def se(self) -> Floats:
        return np.where(np.isnan(self.values), np.nan, self.estimates.combine(self.gradients)[1])

    def interval(self, alpha: float) -> tuple[Floats, Floats]:
        """Symmetric in log odds, so that it stays between 0 and 1."""
        share = np.clip(self.values, 1e-12, 1 - 1e-12)
        reach = critical_t(alpha, self.estimates.df(self.gradients))
        margin = reach * self.se / (share * (1 - share))
        return expit(logit(share) - margin), expit(logit(share) + margin)


def cell_shares(
    outcome: Outcome, grid: CellGrid, cut: int, held: tuple[str, float] | None = None
) -> Shares:
    """Each over the same mix of covariates, that of all the ratings; `held` fixes one of them."""
    found, problem = outcome.estimates, outcome.problem
    values, gradients = np.full(len(grid), np.nan), np.zeros((len(grid), len(found.values)))
    threshold = int(np.searchsorted(found.used_levels, cut)) - 1
    if not problem or not 0 <= threshold < found.thresholds:
        return Shares(values, gradients, found)

    names, first = outcome.model.covariates, found.thresholds + len(grid)
    slopes = found.values[first : first + len(names)]
    count = _COVARIATE_ROWS if names[bool(held) :] else 1
    order = np.argsort(slopes @ problem.covariates) if names else np.zeros(1, dtype=np.intp)
    rows = problem.rows[order[((np.arange(count) + 0.5) / count * len(order)).astype(np.intp)]]
    own = {name: problem.ratings.numbers(name) for name in names}
    cell = np.repeat(problem.cells, count)
    columns: dict[str, Indices | Floats] = {
        name: np.full(len(cell), held[1])
        if held and name == held[0]
        else np.tile(numbers[rows], len(problem.cells))
        for name, numbers in own.items()
    }
    standard = np.array([(columns[name] - x.mean()) / x.std() for name, x in own.items()])
    standard = standard.reshape(len(names), len(cell))
    columns |= {factor: codes[cell] for factor, codes in zip(grid.factors, grid.codes, strict=True)}

    variance, by_spread = np.zeros(len(cell)), []
    for effects, parameters in outcome.spreads:
        whitened = effects.whitening @ effects.values_at(columns.__getitem__, len(cell))
        loadings = effects.factor(parameters).T @ whitened
        variance += (loadings**2).sum(axis=0)
        row, column = np.tril_indices(len(loadings))
        by_spread += list(whitened[row] * loadings[column])
    margin = found.values[found.thresholds + cell] + slopes @ standard - found.values[threshold]
    share, slope, bend = smoothed_logistic(margin, variance)

    def mean(each: Floats) -> Floats:
        return np.asarray(each.reshape(-1, count).mean(axis=1))

    values[problem.cells] = mean(share)
    gradients[problem.cells, found.thresholds + problem.cells] = mean(slope)
    gradients[problem.cells, threshold] = -mean(slope)
    # By Stein's lemma, a change in the variance acts through the second derivative.
    for at, change in enumerate([*(standard * slope), *(x * bend for x in by_spread)], first):
        gradients[problem.cells, at] = mean(change)
    # On a ridge the logistic is flat, so a share would seem to be known exactly.
    centre = np.full((len(grid), found.thresholds), -1 / found.thresholds)
    known = ~np.isnan(found.combine(np.hstack([centre, np.eye(len(grid))]))[0])
    return Shares(np.where(known, values, np.nan), gradients, found)


def smoothed_logistic(centre: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean of the logistic and of its first two derivatives, over normal noise."""
    # The trapezoid rule's error falls as exp(-2π² / (step × SD)).
    z = np.linspace(-6, 6, 1 + 12 * max(2, int(np.ceil(np.sqrt(variance.max(initial=0))))))
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    above = expit(centre[..., None] + np.sqrt(variance)[..., None] * z)
    density = above * (1 - above)
    return above @ weights, density @ weights, (density * (1 - 2 * above)) @ weights


def share_gaps(means: Means, shares: Shares, bound: float | None) -> dict[str, Floats]:
    """Each pair's difference, a minus b, with the family's adjusted interval.

    With a `bound`, `p_equivalent` is that of two one-sided tests that the difference is inside it,
    with Šidák's adjustment over its block, as in emmeans.
    """
    identity = np.eye(len(means.grid))
    gaps = shares.averaged(means.weights).averaged(identity[means.a] - identity[means.b])
    value, se = gaps.values, np.maximum(gaps.se, 1e-12)
    columns = {
        "estimate": value,
        "low": np.maximum(value - means.critical * se, -1),
        "high": np.minimum(value + means.critical * se, 1),
    }
    if bound is None:
        return columns
    if not 0 < bound < 1:
        raise InputError(f"The bound is a difference in shares, such as 0.1, not {bound}.")
    block = means.block[means.a]
    tests = np.bincount(block, ~np.isnan(value))[block]
    alone = np.minimum(lower_tail((np.abs(value) - bound) / se, means.df), 1 - 1e-16)
    return {**columns, "p_equivalent": -np.expm1(tests * np.log1p(-alone))}
