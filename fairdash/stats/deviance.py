"""Type II likelihood-ratio tests of the ordinal model's terms."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from fairdash.ratings.table import Ratings
from fairdash.stats.cells import CellGrid, Term
from fairdash.stats.estimation import LARGEST_SD, Outcome
from fairdash.stats.laplace import Floats, Likelihood, free_parameters, maximise


def term_tests(
    ratings: Ratings, grid: CellGrid, full: Outcome, terms: Sequence[Term] | None = None
) -> pd.DataFrame:
    """Test each term against the model of all the terms that do not contain it."""
    _, level = np.unique(ratings.frame["rating"].to_numpy(), return_inverse=True)
    rated, cell = np.unique(grid.cell_of(ratings), return_inverse=True)
    likelihood = Likelihood(level, cell, ratings.codes("participant"), len(rated))

    @cache
    def fit(terms: tuple[Term, ...]) -> tuple[float, int]:
        """The log-likelihood and the number of effects that the rated cells can tell apart."""
        effects = _independent_effects(grid.design(terms)[1][rated])
        count = effects.shape[1]
        if count == len(rated) - 1 or np.isnan(full.log_likelihood):
            return full.log_likelihood, count
        basis = free_parameters(likelihood.thresholds, effects, not np.isnan(full.participant_sd))
        maximum = maximise(likelihood, basis)
        trusted = maximum.converged and abs(maximum.point.parameters[-1]) <= LARGEST_SD
        return maximum.point.log_likelihood if trusted else np.nan, count

    rows = []
    for term in terms or grid.terms:
        others = tuple(other for other in grid.terms if not set(term) <= set(other))
        without, fewer = fit(others)
        with_term, more = fit(tuple(t for t in grid.terms if t in others or t == term))
        df = more - fewer
        chisq = float(np.maximum(2 * (with_term - without), 0)) if df else np.nan
        rows.append((grid.term_name(term), chisq, df, float(chdtrc(df, chisq))))
    return pd.DataFrame(rows, columns=["term", "chisq", "df", "p"])


def _independent_effects(design: Floats) -> Floats:
    """An orthonormal basis of the design, less the constant that the thresholds absorb."""
    if not design.size:
        return design
    vectors, sizes, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-8])
