"""Standard errors and degrees of freedom for a model with sampled items.

However many people rate them, eight vignettes say as little about vignettes in general as eight
people would about people. Maximum likelihood then makes their variance too small, and the normal
distribution takes it as known. Two corrections, both as in an analysis of variance, mend that:

- Each item variance is scaled up for the means that were fitted to those items, as REML would.
- An estimate gets the degrees of freedom of the items, divided by the square of their share in its
  variance. That is Satterthwaite's rule, with the people's share taken as known.

The shares are worked out for least squares on the latent scale, which is exact in a balanced study.
Elsewhere the model's own variance of an estimate may be smaller, and the share is then of that.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from fairdash import progress
from fairdash.stats.arrays import Floats, is_constant_within
from fairdash.stats.models.estimates import Stratum
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.ordinal.likelihood import Problem


def item_strata(problem: Problem, parameters: Floats) -> tuple[Floats, list[Stratum]]:
    """What to add to the covariance of the cell means and slopes, and a stratum for each term."""
    items = [effects for effects in problem.effects if PARTICIPANT not in effects.term.group]
    rows = np.arange(len(problem.rows))
    cells = csr_array((np.ones(len(rows)), (rows, problem.cell)))
    fixed = hstack([cells, csr_array(problem.covariates.T)], format="csr")
    inverse = np.linalg.inv((fixed.T @ fixed).toarray())
    degrees = _degrees_of_freedom(problem, items)

    noise = _noise(problem, parameters)
    added = np.zeros_like(inverse)
    whole = noise * inverse
    corrected = []
    by_term = split_parameters(problem.effects, parameters)
    for effects, of_term in zip(problem.effects, by_term, strict=True):
        progress.report("allowing for the number of items")
        loadings = _by_group(effects, effects.root(of_term).T @ effects.values)
        influence = (loadings.T @ fixed) @ inverse
        whole += influence.T @ influence
        if effects in degrees:
            residual_df, model_df = degrees[effects]
            added += model_df / residual_df * influence.T @ influence
            corrected.append(loadings * np.sqrt(1 + model_df / residual_df))

    strata = []
    for effects in items:
        progress.report("allowing for the number of items")
        basis = _by_group(effects, _orthonormal(effects))
        weights = (basis.T @ fixed) @ inverse
        influences = [(loadings.T @ basis) @ weights for loadings in corrected]
        covariance = noise * weights.T @ weights + sum(r.T @ r for r in influences)
        strata.append(Stratum(covariance, degrees[effects][0], whole + added))
    return added, strata


def _noise(problem: Problem, parameters: Floats) -> float:
    """The variance that one rating adds on the latent scale: the inverse of its information.

    That is (1 − p²) / 3 on average, where p is the fitted chance of the answer that was given.
    """
    upper, lower = problem.mixed().mode(parameters).below
    return float(3 / np.mean(1 - (upper - lower) ** 2))


def _degrees_of_freedom(
    problem: Problem, items: Sequence[Effects]
) -> dict[Effects, tuple[int, int]]:
    """For each term, count the degrees of freedom that are left for its variance, and those that
    are spent on the model's means."""
    degrees: dict[Effects, tuple[int, int]] = {}
    for effects in sorted(items, key=lambda effects: effects.groups):
        means = problem.means_fitted_to(effects.group) if effects.term.intercept else 1
        residual_df, model_df = effects.groups - means, means
        for other, (other_residual_df, other_model_df) in degrees.items():
            both_intercepts = effects.term.intercept and other.term.intercept
            if both_intercepts and is_constant_within(effects.group, other.group):
                # This term is nested in the other, which has already used these.
                residual_df -= other_residual_df
                model_df -= other_model_df
        degrees[effects] = max(residual_df, 1), max(model_df, 0)
    return degrees


def _by_group(effects: Effects, values: Floats) -> csr_array:
    """Build a sparse matrix with a row for each rating, and its `values` in its group's columns."""
    count, ratings = values.shape
    columns = effects.group * count + np.arange(count)[:, None]
    return csr_array((values.ravel(), (np.tile(np.arange(ratings), count), columns.ravel())))


def _orthonormal(effects: Effects) -> Floats:
    """Give values that span the same space as the term's, and are orthonormal within each group."""
    values = effects.whitening @ effects.values
    products = np.zeros((effects.groups, len(values), len(values)))
    np.add.at(products, effects.group, np.einsum("in,jn->nij", values, values))
    sizes, directions = np.linalg.eigh(products)
    scaled = directions / np.sqrt(np.where(sizes > 1e-8, sizes, np.inf))[:, None, :]
    return np.asarray(np.einsum("nij,in->jn", scaled[effects.group], values))
