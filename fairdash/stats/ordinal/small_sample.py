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
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.ordinal.cell_checks import fixed_by
from fairdash.stats.ordinal.laplace import Floats
from fairdash.stats.ordinal.likelihood import Problem


@dataclass(frozen=True, eq=False)
class Stratum:
    """The part of the estimates' covariance that is judged from the levels of one item term."""

    covariance: Floats
    df: int
    whole: Floats  # the whole covariance, by the same least squares

    def placed(self, places: Floats) -> "Stratum":
        """Among all the parameters. `places` has a column for each of its own."""
        return Stratum(places @ self.covariance @ places.T, self.df, places @ self.whole @ places.T)


def item_strata(problem: Problem, parameters: Floats) -> tuple[Floats, list[Stratum]]:
    """What to add to the covariance of the cell means and slopes, and a stratum for each term."""
    items = [effects for effects in problem.effects if PARTICIPANT not in effects.term.group]
    rows = np.arange(len(problem.rows))
    cells = csr_array((np.ones(len(rows)), (rows, problem.cell)))
    fixed = hstack([cells, csr_array(problem.covariates.T)], format="csr")
    inverse = np.linalg.inv((fixed.T @ fixed).toarray())
    counts = _degrees_of_freedom(problem, items)

    noise = _noise(problem, parameters)
    added, whole, corrected = np.zeros_like(inverse), noise * inverse, []
    spreads = split_parameters(problem.effects, parameters)
    for effects, own in zip(problem.effects, spreads, strict=True):
        loadings = _by_group(effects, effects.root(own).T @ effects.values)
        reach = (loadings.T @ fixed) @ inverse
        whole += reach.T @ reach
        if effects in counts:
            spare, spent = counts[effects]
            added += spent / spare * reach.T @ reach
            corrected.append(loadings * np.sqrt(1 + spent / spare))

    strata = []
    for effects in items:
        basis = _by_group(effects, _orthonormal(effects))
        weights = (basis.T @ fixed) @ inverse
        reaches = [(loadings.T @ basis) @ weights for loadings in corrected]
        covariance = noise * weights.T @ weights + sum(r.T @ r for r in reaches)
        strata.append(Stratum(covariance, counts[effects][0], whole + added))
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
    """For each term, those left for its variance, and those spent on the model's means."""
    counts: dict[Effects, tuple[int, int]] = {}
    for effects in sorted(items, key=lambda effects: effects.groups):
        means = problem.means_fitted_to(effects.group) if effects.term.intercept else 1
        spare, spent = effects.groups - means, means
        for other, (other_spare, other_spent) in counts.items():
            both_intercepts = effects.term.intercept and other.term.intercept
            if both_intercepts and fixed_by(effects.group, other.group):
                spare, spent = spare - other_spare, spent - other_spent
        counts[effects] = max(spare, 1), max(spent, 0)
    return counts


def _by_group(effects: Effects, values: Floats) -> csr_array:
    """A row a rating, with its `values` in the columns of its own group."""
    count, ratings = values.shape
    columns = effects.group * count + np.arange(count)[:, None]
    return csr_array((values.ravel(), (np.tile(np.arange(ratings), count), columns.ravel())))


def _orthonormal(effects: Effects) -> Floats:
    """Values that span the same space as the term's within each group."""
    values = effects.whitening @ effects.values
    products = np.zeros((effects.groups, len(values), len(values)))
    np.add.at(products, effects.group, np.einsum("in,jn->nij", values, values))
    sizes, directions = np.linalg.eigh(products)
    scaled = directions / np.sqrt(np.where(sizes > 1e-8, sizes, np.inf))[:, None, :]
    return np.asarray(np.einsum("nij,in->jn", scaled[effects.group], values))
