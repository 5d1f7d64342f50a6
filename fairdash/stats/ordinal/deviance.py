"""Type II tests of the ordinal model's terms.

They are likelihood-ratio tests, unless the estimates allow for a small sample of items. Then they
are Wald's F tests, which share their standard errors and degrees of freedom with the contrasts.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from fairdash import progress
from fairdash.ratings.table import Ratings
from fairdash.stats.models.cells import CellGrid, Term
from fairdash.stats.ordinal.estimation import Estimates, Outcome
from fairdash.stats.ordinal.laplace import Floats, Indices
from fairdash.stats.ordinal.likelihood import Problem


def term_tests(
    ratings: Ratings, grid: CellGrid, full: Outcome, tested: Sequence[Term | str] | None = None
) -> pd.DataFrame:
    """Test each term, and each covariate, against the model of all that do not contain it."""
    whole = full.problem
    if not whole:
        whole = Problem(ratings, full.model, grid.cell_of(ratings), np.arange(len(ratings)))
    elif len(whole.rows) < len(ratings):  # a smaller model has no infinite cell
        whole = whole.with_every_row()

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
        (without, fewer), (with_term, more) = map(fit, _models_around(grid, term))
        return with_term - without, more - fewer

    rows, tested = [], tested or [*grid.terms, *full.model.covariates]
    for count, term in enumerate(tested, 1):
        with progress.stage(f"Testing term {count} of {len(tested)}"):
            gained, df = gain(term)
        chisq = float(np.maximum(2 * gained, 0)) if df else np.nan
        name = term if isinstance(term, str) else grid.term_name(term)
        row = {"term": name, "chisq": chisq, "df": df}
        if full.estimates.strata:
            row |= _f_test(full.estimates, _hypothesis(full, grid, whole.cells, term), chisq, df)
        else:
            row["p"] = float(chdtrc(df, chisq))
        rows.append(row)
    return pd.DataFrame(rows)


def _models_around(grid: CellGrid, term: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The terms that do not contain this one; and those with it."""
    others = tuple(other for other in grid.terms if not set(term) <= set(other))
    return others, tuple(t for t in grid.terms if t in others or t == term)


def _hypothesis(full: Outcome, grid: CellGrid, rated: Indices, term: Term | str) -> Floats | None:
    """Weights on the parameters that come to zero if the term has no effect, as in R's `car`.

    It is None if they reach a mean that has no finite estimate.
    """
    found = full.estimates
    parameters = np.eye(len(found.values))[found.thresholds :]
    if isinstance(term, str):
        own, beyond = parameters[[len(grid) + full.model.covariates.index(term)]], parameters[:0]
    else:
        smaller, larger = (
            independent_effects(grid.design(terms)[1][rated])
            for terms in _models_around(grid, term)
        )
        own, beyond = (
            independent_effects(more - fewer @ (fewer.T @ more)).T @ parameters[rated]
            for fewer, more in ((smaller, larger), (larger, np.eye(len(rated))))
        )
    if np.isnan(found.combine(np.vstack([own, beyond]))[0]).any():
        return None
    # Type II takes the terms that contain this one to be absent, which sharpens its estimate.
    shared = beyond @ found.covariance
    return np.asarray(own - np.linalg.solve(shared @ beyond.T, shared @ own.T).T @ beyond)


def _f_test(found: Estimates, hypothesis: Floats | None, chisq: float, df: int) -> dict[str, float]:
    if not df:
        f, df_residual = np.nan, np.nan
    elif hypothesis is None:  # The likelihood ratio is still finite, and stands in.
        f, df_residual = chisq / df, float(min(stratum.df for stratum in found.strata))
    else:
        f, df_residual = found.f_test(hypothesis)
    p = chdtrc(df, df * f) if np.isinf(df_residual) else fdtrc(df, df_residual, f)
    return {"f": f, "df_residual": df_residual, "p": float(p)}


def independent_effects(design: Floats) -> Floats:
    """An orthonormal basis of the design, less the constant that the thresholds absorb."""
    if not design.size:
        return design
    vectors, sizes, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-8])
