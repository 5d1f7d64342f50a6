"""Two checks of the ordinal model against the ratings that it was fitted to."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc, chdtrc

from fairdash import progress
from fairdash.ratings.structure import renumbered
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.models.simplifying import MAX_ENTRIES
from fairdash.stats.ordinal.deviance import independent_effects
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.expected_shares import smoothed_logistic
from fairdash.stats.ordinal.likelihood import Problem

MOST_RATINGS = 100_000  # for the test of proportional odds, which refits the model
_FEWEST_PER_ANSWER = 3  # ratings, on average, of each answer at each level
_MOST_THRESHOLDS = 400
_BATCH = 20_000


def answer_counts(problem: Problem, parameters: Floats) -> tuple[Indices, Floats, Floats]:
    """Observed and expected counts, and the p of each gap: a row a cell and a column an answer.

    The expectation is for these very people and items, as far as their effects are known. The p is
    binomial, which is cautious for unequal chances, and is Bonferroni-adjusted over the table.
    """
    with progress.stage("Checking the fit"):
        below = _expected_below_thresholds(problem, parameters)
    ratings = np.bincount(problem.cell)[:, None]
    expected = np.diff(below, axis=1, prepend=0, append=ratings)
    cell_and_answer = problem.cell * expected.shape[1] + problem.level
    observed = np.bincount(cell_and_answer, minlength=expected.size).reshape(expected.shape)
    chance = np.clip(expected / ratings, 0, 1)
    tail = np.minimum(bdtr(observed, ratings, chance), bdtrc(observed - 1, ratings, chance))
    return observed, expected, np.minimum(2 * tail * expected.size, 1)


def _expected_below_thresholds(problem: Problem, parameters: Floats) -> Floats:
    """Give the expected number of each cell's ratings that fall below each threshold."""
    likelihood = problem.mixed()
    mode = likelihood.mode(parameters)
    variance = likelihood.uncertainty(mode)
    below = np.zeros((len(problem.cells), likelihood.thresholds))
    for start in range(0, len(variance), _BATCH):
        batch = slice(start, start + _BATCH)
        for column, threshold in enumerate(parameters[: likelihood.thresholds]):
            progress.report(f"{start:,} of {len(variance):,} ratings")
            chance = smoothed_logistic(threshold - mode.latent[batch], variance[batch])[0]
            below[:, column] += sum_by(problem.cell[batch], chance, len(problem.cells))
    return below


def proportional_odds(outcome: Outcome, problem: Problem) -> pd.DataFrame:
    """Test, for each factor, whether each of its levels needs thresholds of its own.

    This is the likelihood-ratio test of R's `nominal_test`. It is NaN where there are too few
    ratings, or too many thresholds.
    """
    thresholds = len(problem.used_levels) - 1
    rows = []
    for factor in outcome.model.factors:
        level = renumbered(problem.ratings.codes(factor)[problem.rows])[1]
        df = int(level.max()) * (thresholds - 1)
        if df:
            with progress.stage(f"Checking proportional odds for “{factor}”"):
                chisq = _chisq_of_separate_thresholds(outcome, problem, level)
            rows.append((factor, chisq, df, float(chdtrc(df, chisq))))
    return pd.DataFrame(rows, columns=["term", "chisq", "df", "p"])


def _chisq_of_separate_thresholds(outcome: Outcome, problem: Problem, level: Indices) -> float:
    levels = int(level.max()) + 1
    thresholds = levels * (len(problem.used_levels) - 1)
    can_be_fitted = (
        _FEWEST_PER_ANSWER * (thresholds + levels) <= len(level) <= MOST_RATINGS
        and thresholds <= _MOST_THRESHOLDS
        and problem.layout.effects * (thresholds + len(problem.cells)) <= 4 * MAX_ENTRIES
    )
    if not can_be_fitted:
        return np.nan
    # Each level's thresholds take up its main effect, so the cell means must leave that out.
    member = np.zeros((len(problem.cells), levels))
    member[problem.cell, level] = 1
    within_levels = np.eye(len(member)) - member / member.sum(axis=0) @ member.T
    maximum = problem.maximise(
        independent_effects(within_levels), start=outcome.parameters, sets=level
    )
    if not problem.trusts(maximum):
        return np.nan
    return max(2 * (maximum.log_likelihood - outcome.log_likelihood), 0)
