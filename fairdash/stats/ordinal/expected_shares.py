"""The share of ratings from a cut upwards that the model expects, averaged over people and items.

The random effects add up to one normal variable, so the average is an integral in one dimension.
Its uncertainty comes by the delta method, from that of every parameter.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from fairdash.errors import InputError
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.models.slopes import slope_values
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.tukey import critical_t, lower_tail

_COVARIATE_ROWS = 200  # quantiles that stand for all the ratings' covariates


@dataclass(frozen=True, eq=False)
class Shares:
    """Expected shares, with the gradients that the delta method needs for their errors."""

    values: Floats  # NaN where the model gives none
    gradients: Floats  # a row a share, and a column a parameter
    estimates: Estimates

    def averaged(self, weights: Floats) -> "Shares":
        """Combine the shares by each row of weights. A row that needs a missing share gives NaN."""
        missing = (weights != 0) @ np.isnan(self.values)
        values = np.where(missing, np.nan, weights @ np.nan_to_num(self.values))
        return Shares(values, weights @ self.gradients, self.estimates)

    @property
    def se(self) -> Floats:
        return np.where(np.isnan(self.values), np.nan, self.estimates.combine(self.gradients)[1])

    def interval(self, alpha: float) -> tuple[Floats, Floats]:
        """The interval is symmetric in log odds, so that it stays between 0 and 1."""
        share = np.clip(self.values, 1e-12, 1 - 1e-12)
        critical = critical_t(alpha, self.estimates.df(self.gradients))
        margin = critical * self.se / (share * (1 - share))
        return expit(logit(share) - margin), expit(logit(share) + margin)


def cell_shares(
    outcome: Outcome, grid: CellGrid, cut: int, held: tuple[str, float] | None = None
) -> Shares:
    """Give each cell's expected share of ratings from `cut` upwards.

    Every cell is averaged over the same mix of covariates, that of all the ratings. `held` fixes
    one covariate at a value. Where a slope differs by a factor, each cell follows its own.
    """
    estimates, problem = outcome.estimates, outcome.problem
    values = np.full(len(grid), np.nan)
    gradients = np.zeros((len(grid), len(estimates.values)))
    threshold = int(np.searchsorted(estimates.used_levels, cut)) - 1
    if not problem or not 0 <= threshold < estimates.thresholds:
        return Shares(values, gradients, estimates)

    # The model is evaluated at points: each fitted cell, with each of some ratings' covariates.
    first_slope = estimates.thresholds + len(grid)
    slopes = estimates.values[first_slope : first_slope + len(problem.slopes)]
    rows = _representative_rows(problem, slopes, is_one_held=held is not None)
    cell = np.repeat(problem.cells, len(rows))
    columns = _covariates_at(problem, np.tile(rows, len(problem.cells)), held)
    columns |= {factor: codes[cell] for factor, codes in zip(grid.factors, grid.codes, strict=True)}
    standardised = slope_values(problem.slopes, problem.ratings, columns.__getitem__, len(cell))

    variance, half_variance_gradient = _random_variance(outcome, columns, len(cell))
    latent = estimates.values[estimates.thresholds + cell] + slopes @ standardised
    share, derivative, second_derivative = smoothed_logistic(
        latent - estimates.values[threshold], variance
    )

    def cell_means(by_point: Floats) -> Floats:
        return np.asarray(by_point.reshape(-1, len(rows)).mean(axis=1))

    values[problem.cells] = cell_means(share)
    gradients[problem.cells, estimates.thresholds + problem.cells] = cell_means(derivative)
    gradients[problem.cells, threshold] = -cell_means(derivative)
    by_slope = standardised * derivative
    # By Stein's lemma, a change in the variance acts through the second derivative.
    by_random_parameter = [row * second_derivative for row in half_variance_gradient]
    for parameter, change in enumerate([*by_slope, *by_random_parameter], first_slope):
        gradients[problem.cells, parameter] = cell_means(change)

    # On a ridge the logistic is flat, so a share would seem to be known exactly.
    centre = np.full((len(grid), estimates.thresholds), -1 / estimates.thresholds)
    is_known = ~np.isnan(estimates.combine(np.hstack([centre, np.eye(len(grid))]))[0])
    return Shares(np.where(is_known, values, np.nan), gradients, estimates)


def _representative_rows(problem: Problem, slopes: Floats, is_one_held: bool) -> Indices:
    """Pick ratings at even quantiles of the covariates' total effect. If none varies, one does."""
    if not slopes.size:
        return problem.rows[:1]
    covariates = len(problem.model.covariates)
    count = 1 if is_one_held and covariates == 1 else _COVARIATE_ROWS
    # Every cell gets the same rows, so a slope that differs by a factor is taken at its average.
    average = slopes[:covariates].copy()
    for slope, difference in zip(problem.slopes[covariates:], slopes[covariates:], strict=True):
        share = np.mean(problem.ratings.codes(slope.factor) == slope.level)
        average[problem.model.covariates.index(slope.covariate)] += share * difference
    order = np.argsort(average @ problem.covariates[:covariates])
    quantiles = (np.arange(count) + 0.5) / count
    return problem.rows[order[(quantiles * len(order)).astype(np.intp)]]


def _covariates_at(
    problem: Problem, rows: Indices, held: tuple[str, float] | None
) -> dict[str, Indices | Floats]:
    """Give these rows' covariates by name."""
    columns: dict[str, Indices | Floats] = {
        name: problem.ratings.numbers(name)[rows] for name in problem.model.covariates
    }
    if held:
        columns[held[0]] = np.full(len(rows), held[1])
    return columns


def _random_variance(
    outcome: Outcome, columns: dict[str, Indices | Floats], points: int
) -> tuple[Floats, list[Floats]]:
    """Give the random effects' total variance at each point, and half of its derivative by each
    of their parameters."""
    variance = np.zeros(points)
    half_gradient: list[Floats] = []
    for effects, parameters in outcome.random_terms:
        whitened = effects.whitening @ effects.values_at(columns.__getitem__, points)
        loadings = effects.factor(parameters).T @ whitened
        variance += (loadings**2).sum(axis=0)
        row, column = np.tril_indices(len(loadings))
        half_gradient += list(whitened[row] * loadings[column])
    return variance, half_gradient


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
    value = gaps.values
    se = np.maximum(gaps.se, 1e-12)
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
    unadjusted = np.minimum(lower_tail((np.abs(value) - bound) / se, means.df), 1 - 1e-16)
    return {**columns, "p_equivalent": -np.expm1(tests * np.log1p(-unadjusted))}
