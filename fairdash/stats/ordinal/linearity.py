"""Tests whether a covariate's effect is straight in log odds."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from fairdash import progress
from fairdash.stats.arrays import Floats, is_constant_within
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.likelihood import Problem


def linearity_p(outcome: Outcome, problem: Problem, covariate: str) -> float:
    """A likelihood-ratio test against a line that may bend at each third of the covariate.

    It is NaN where the line cannot bend, as with only two values.
    """
    values = problem.covariates[problem.model.covariates.index(covariate)]
    bends = _bends(problem, values)
    if not len(bends):
        return np.nan
    bent = problem.with_columns(bends)
    fixed = len(problem.used_levels) - 1 + len(problem.cells) + len(problem.covariates)
    start = np.insert(outcome.parameters, fixed, np.zeros(len(bends)))
    with progress.stage(f"Checking the straight line for “{covariate}”"):
        maximum = bent.maximise(np.eye(len(problem.cells))[:, 1:], start=start)
    if not bent.trusts(maximum):
        return np.nan
    chisq = max(2 * (maximum.log_likelihood - outcome.log_likelihood), 0)
    df = len(bends)

    # An age is known for each person, so a small study has few of them, whatever its ratings.
    # The statistic is then a function of the F test between those people, or items.
    groups = [
        effects.group for effects in problem.effects if is_constant_within(effects.group, values)
    ]
    if not groups:
        return float(chdtrc(df, chisq))
    group = min(groups, key=np.max)
    count = int(group.max()) + 1
    residual_df = count - problem.means_fitted_to(group) - df
    if residual_df < 1:
        return np.nan
    return float(fdtrc(df, residual_df, residual_df / df * np.expm1(chisq / count)))


def _bends(problem: Problem, values: Floats) -> Floats:
    """A row for each bend that adds something to the model, with an SD of 1."""
    inner = np.unique(values)[1:-1]
    if not inner.size:
        return np.zeros((0, len(values)))
    knots = np.clip(np.quantile(values, [1 / 3, 2 / 3], method="lower"), inner[0], inner[-1])
    bends = problem.within_cells(np.abs(values - knots[:, None]))
    known = problem.within_cells(problem.covariates)
    bends -= np.linalg.lstsq(known.T, bends.T)[0].T @ known
    _, singular_values, directions = np.linalg.svd(
        bends / np.sqrt(len(values)), full_matrices=False
    )
    return np.asarray(directions[singular_values > 1e-5] * np.sqrt(len(values)))
