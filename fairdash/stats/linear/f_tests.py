"""Type II F tests of the linear model's terms, as in lmerTest's `anova(fit, type = 2)`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from fairdash import progress
from fairdash.stats.arrays import Floats
from fairdash.stats.linear.estimation import LinearOutcome, LinearProblem
from fairdash.stats.linear.reml import cross_products
from fairdash.stats.models.cells import CellGrid, Term

_DEPENDENT = 1e-7  # A column that keeps less of its length than this follows from the others.


def term_tests(
    grid: CellGrid, outcome: LinearOutcome, tested: Sequence[Term | str] | None = None
) -> pd.DataFrame:
    """Test each term, after allowing for all the terms that do not contain it.

    Where a slope differs by a factor, that factor is tested at the covariate's mean. `tested`
    limits the tests to some terms.
    """
    rows = []
    hypotheses = _Hypotheses(grid, outcome.problem) if outcome.problem else None
    for term in tested or [*grid.terms, *outcome.model.slope_terms]:
        name = term if isinstance(term, str) else grid.term_name(term)
        progress.report(f"testing “{name}”")
        weights = hypotheses.of(term) if hypotheses else np.zeros((0, 0))
        f = df_residual = np.nan
        if len(weights):
            f, df_residual = outcome.estimates.f_test(weights)
        rows.append((name, f, len(weights), df_residual, fdtrc(len(weights), df_residual, f)))
    return pd.DataFrame(rows, columns=["term", "f", "df", "df_residual", "p"])


class _Hypotheses:
    """Finds the weights on the estimates that come to zero if a term has no effect.

    They are the term's coefficients by ordinary least squares, in R's treatment coding, each in the
    model of the columns before it. The coding affects only the denominator's degrees of freedom.
    """

    def __init__(self, grid: CellGrid, problem: LinearProblem) -> None:
        cells, slopes = len(problem.cells), problem.slopes
        self._model = problem.model
        # These few rows have the same cross-products as all the ratings' rows, so they stand in.
        root = np.linalg.cholesky(cross_products(problem, problem.covariates)).T
        self._design = np.zeros((len(root), len(grid) + len(slopes)))
        self._design[:, problem.cells] = root[:, :cells]
        self._design[:, len(grid) :] = root[:, cells:]
        of_cells, of_slopes = np.hsplit(self._design, [len(grid)])
        self._columns: dict[Term | str, Floats] = {
            term: of_cells @ grid.design([term])[1] for term in grid.terms
        }
        self._columns[()] = of_cells.sum(axis=1, keepdims=True)
        for name in problem.model.slope_terms:
            self._columns[name] = of_slopes[:, [slope.term == name for slope in slopes]]

    def of(self, term: Term | str) -> Floats:
        """Give a row for each of the term's effects that the ratings can tell from the others."""
        others = [each for other, each in self._columns.items() if not self._contains(other, term)]
        vectors, lengths, _ = np.linalg.svd(np.hstack(others), full_matrices=False)
        known = vectors[:, lengths > _DEPENDENT * lengths[0]]
        rows = []
        for column in self._columns[term].T:
            new = column - known @ (known.T @ column)
            length = np.linalg.norm(new)
            if length > _DEPENDENT * np.linalg.norm(column):
                rows.append(new @ self._design / length**2)
                known = np.column_stack([known, new / length])
        return np.array(rows)

    def _contains(self, outer: Term | str, inner: Term | str) -> bool:
        """As in lmerTest, a term contains another only if they have the same covariates."""
        if isinstance(outer, str) and isinstance(inner, str):
            columns = self._model.slope_terms
            return set(columns[inner]) <= set(columns[outer])
        return isinstance(outer, tuple) and isinstance(inner, tuple) and set(inner) <= set(outer)
