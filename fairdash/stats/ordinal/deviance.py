"""Type II tests of the ordinal model's terms.

They are likelihood-ratio tests, unless the estimates allow for a small sample of items. Then they
are Wald's F tests, which share their standard errors and degrees of freedom with the contrasts.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from fairdash import progress
from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats
from fairdash.stats.models.cells import CellGrid, Term
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.likelihood import Problem


def term_tests(
    ratings: Ratings, grid: CellGrid, full: Outcome, tested: Sequence[Term | str] | None = None
) -> pd.DataFrame:
    """Test each term and each covariate against the model of all those that do not contain it.

    `tested` limits the tests to some terms and covariates. Its caller then names the progress
    stage, as a simulation does with its count of studies.
    """
    all_rows = _problem_of_every_row(ratings, grid, full)

    def log_likelihood(problem: Problem, cells: Floats, without: Sequence[int]) -> float:
        start = full.parameters if problem is full.problem else None
        maximum = problem.maximise(cells, without, start)
        return maximum.log_likelihood if problem.trusts(maximum) else np.nan

    @cache
    def fit(terms: tuple[Term, ...], without: tuple[int, ...]) -> tuple[float, int]:
        """Give the log-likelihood, and the number of effects that the rated cells tell apart.

        `without` numbers the slopes that are left out.
        """
        effects = independent_effects(grid.design(terms)[1][all_rows.cells])
        count = effects.shape[1]
        has_every_cell = count == len(all_rows.cells) - 1
        if not full.problem or (has_every_cell and not without):
            return full.log_likelihood, count
        if has_every_cell:
            cells = independent_effects(np.eye(len(full.fitted)))
            return log_likelihood(full.problem, cells, without), count
        return log_likelihood(all_rows, effects, without), count

    def gain(term: Term | str) -> tuple[float, int]:
        """Give the log-likelihood that a term adds, and its degrees of freedom."""
        own, containing = _slopes_around(grid, all_rows, term)
        smaller = larger = tuple(grid.terms)
        if not isinstance(term, str):
            smaller, larger = _models_around(grid, term)
        without_term, fewer_effects = fit(smaller, (*own, *containing))
        with_term, more_effects = fit(larger, tuple(containing))
        return with_term - without_term, more_effects - fewer_effects + len(own)

    terms = tested or [*grid.terms, *full.model.slope_terms]
    rows = []
    for number, term in enumerate(terms, 1):
        with nullcontext() if tested else progress.stage(f"Testing term {number} of {len(terms)}"):
            gained, df = gain(term)
        chisq = float(np.maximum(2 * gained, 0)) if df else np.nan
        name = term if isinstance(term, str) else grid.term_name(term)
        row = {"term": name, "chisq": chisq, "df": df}
        if full.estimates.strata:
            row |= _f_test(full.estimates, _hypothesis(full, grid, all_rows, term), chisq, df)
        else:
            row["p"] = float(chdtrc(df, chisq))
        rows.append(row)
    return pd.DataFrame(rows)


def _problem_of_every_row(ratings: Ratings, grid: CellGrid, full: Outcome) -> Problem:
    """The full model leaves out cells whose mean is infinite, but a smaller model can fit them."""
    if not full.problem:
        return Problem(ratings, full.model, grid.cell_of(ratings), np.arange(len(ratings)))
    if len(full.problem.rows) < len(ratings):
        return full.problem.with_every_row()
    return full.problem


def _models_around(grid: CellGrid, term: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Give the two models of a Type II test: all the terms that do not contain this one, and the
    same with this one added."""
    others = tuple(other for other in grid.terms if not set(term) <= set(other))
    return others, tuple(t for t in grid.terms if t in others or t == term)


def _slopes_around(
    grid: CellGrid, problem: Problem, term: Term | str
) -> tuple[list[int], list[int]]:
    """Number the slopes that make up a term, and those of the other terms that contain it."""
    if isinstance(term, str):
        columns = set(problem.model.slope_terms[term])
    else:
        columns = {grid.factors[position] for position in term}
    slopes = [set(slope.columns) for slope in problem.slopes]
    own = [number for number, slope in enumerate(slopes) if slope == columns]
    return own, [number for number, slope in enumerate(slopes) if slope > columns]


def _hypothesis(
    full: Outcome, grid: CellGrid, all_rows: Problem, term: Term | str
) -> Floats | None:
    """Weights on the parameters that come to zero if the term has no effect, as in R's `car`.

    It is None if they reach a mean that has no finite estimate.
    """
    estimates = full.estimates
    parameters = np.eye(len(estimates.values))[estimates.thresholds :]
    rated = all_rows.cells
    own, containing = _slopes_around(grid, all_rows, term)

    def added_by(larger: Floats, smaller: Floats) -> Floats:
        """Weights for the effects that are in the span of `larger` but not that of `smaller`."""
        added = independent_effects(larger - smaller @ (smaller.T @ larger))
        return added.T @ parameters[rated]

    if isinstance(term, str):
        of_term = parameters[len(grid) :][own]
        of_higher_terms = parameters[:0]
    else:
        without_term, with_term = (
            independent_effects(grid.design(terms)[1][rated])
            for terms in _models_around(grid, term)
        )
        of_term = added_by(with_term, without_term)
        of_higher_terms = added_by(np.eye(len(rated)), with_term)
    of_higher_terms = np.vstack([of_higher_terms, parameters[len(grid) :][containing]])
    if np.isnan(estimates.combine(np.vstack([of_term, of_higher_terms]))[0]).any():
        return None
    # Type II takes the terms that contain this one to be absent, which sharpens its estimate.
    covariance = of_higher_terms @ estimates.covariance
    regression = np.linalg.solve(covariance @ of_higher_terms.T, covariance @ of_term.T)
    return np.asarray(of_term - regression.T @ of_higher_terms)


def _f_test(
    estimates: Estimates, hypothesis: Floats | None, chisq: float, df: int
) -> dict[str, float]:
    if not df:
        f, df_residual = np.nan, np.nan
    elif hypothesis is None:  # The likelihood ratio is still finite, and stands in.
        f, df_residual = chisq / df, float(min(stratum.df for stratum in estimates.strata))
    else:
        f, df_residual = estimates.f_test(hypothesis)
    p = chdtrc(df, df * f) if np.isinf(df_residual) else fdtrc(df, df_residual, f)
    return {"f": f, "df_residual": df_residual, "p": float(p)}


def independent_effects(design: Floats) -> Floats:
    """An orthonormal basis of the design, less the constant that the thresholds absorb."""
    if not design.size:
        return design
    vectors, singular_values, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    return np.asarray(vectors[:, singular_values > 1e-8])
