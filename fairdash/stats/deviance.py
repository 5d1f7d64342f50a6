"""Type II likelihood-ratio tests of the ordinal model's terms."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from fairdash.ratings.table import Ratings
from fairdash.stats import progress
from fairdash.stats.cells import CellGrid, Term
from fairdash.stats.estimation import Outcome
from fairdash.stats.laplace import Floats
from fairdash.stats.problem import Problem


def term_tests(
    ratings: Ratings, grid: CellGrid, full: Outcome, tested: Sequence[Term | str] | None = None
) -> pd.DataFrame:
    """Test each term, and each covariate, against the model of all that do not contain it."""
    whole = full.problem
    if not whole or len(whole.rows) < len(ratings):  # a smaller model has no infinite cell
        whole = Problem(ratings, full.model, grid.cell_of(ratings), np.arange(len(ratings)))

    def height(problem: Problem, cells: Floats, without: str = "") -> float:
        start = full.parameters if problem is full.problem else None
        maximum, _ = problem.maximise(cells, without, start)
        return maximum.log_likelihood if problem.trusts(maximum) else np.nan

    @cache
    def fit(terms: tuple[Term, ...]) -> tuple[float, int]:
        """The log-likelihood and the number of effects that the rated cells can tell apart."""
        effects = independent_effects(grid.design(terms)[1][whole.cells])
        count = effects.shape[1]
        if count == len(whole.cells) - 1 or not full.problem:
            return full.log_likelihood, count
        return height(whole, effects), count

    def gain(term: Term | str) -> tuple[float, int]:
        if isinstance(term, str):
            if not full.problem:
                return np.nan, 1
            cells = independent_effects(np.eye(len(full.fitted)))
            return full.log_likelihood - height(full.problem, cells, term), 1
        others = tuple(other for other in grid.terms if not set(term) <= set(other))
        without, fewer = fit(others)
        with_term, more = fit(tuple(t for t in grid.terms if t in others or t == term))
        return with_term - without, more - fewer

    rows, tested = [], tested or [*grid.terms, *full.model.covariates]
    for count, term in enumerate(tested, 1):
        with progress.stage(f"Testing term {count} of {len(tested)}"):
            gained, df = gain(term)
        chisq = float(np.maximum(2 * gained, 0)) if df else np.nan
        name = term if isinstance(term, str) else grid.term_name(term)
        rows.append((name, chisq, df, float(chdtrc(df, chisq))))
    return pd.DataFrame(rows, columns=["term", "chisq", "df", "p"])


def independent_effects(design: Floats) -> Floats:
    """An orthonormal basis of the design, less the constant that the thresholds absorb."""
    if not design.size:
        return design
    vectors, sizes, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-8])
