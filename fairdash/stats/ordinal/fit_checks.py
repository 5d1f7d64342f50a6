"""Two checks of the ordinal model against the ratings that it was fitted to."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc, chdtrc

from fairdash import progress
from fairdash.ratings.structure import renumbered
from fairdash.stats.ordinal.deviance import independent_effects
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.expected_shares import smoothed_logistic
from fairdash.stats.ordinal.laplace import Floats, Indices, tally
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.ordinal.simplifying import MAX_ENTRIES

MOST_RATINGS = 100_000  # for the test of proportional odds, which refits the model
_FEWEST_AN_ANSWER = 3  # ratings, on average, of each answer at each level
_MOST_THRESHOLDS = 400
_AT_ONCE = 20_000


def answer_counts(problem: Problem, parameters: Floats) -> tuple[Indices, Floats, Floats]:
    """Observed and expected counts, and the p of each gap: a row a cell and a column an answer.

    The expectation is for these very people and items, as far as their effects are known. The p is
    binomial, which is cautious for unequal chances, and is Bonferroni-adjusted over the table.
    """
    likelihood = problem.mixed()
    mode = likelihood.mode(parameters)
    variance, cells = likelihood.uncertainty(mode), len(problem.cells)
    ratings = np.bincount(problem.cell)[:, None]
    below = np.zeros((cells, likelihood.thresholds))
    for start in range(0, len(variance), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        progress.report(f"{start:,} of {len(variance):,} ratings")
        for at, threshold in enumerate(parameters[: likelihood.thresholds]):
            chance = smoothed_logistic(threshold - mode.latent[part], variance[part])[0]
            below[:, at] += tally(problem.cell[part], chance, cells)
    expected = np.diff(below, axis=1, prepend=0, append=ratings)
    observed = np.bincount(problem.cell * expected.shape[1] + problem.level, None, expected.size)
    observed, chance = observed.reshape(expected.shape), np.clip(expected / ratings, 0, 1)
    tail = np.minimum(bdtr(observed, ratings, chance), bdtrc(observed - 1, ratings, chance))
    return observed, expected, np.minimum(2 * tail * expected.size, 1)


def proportional_odds(outcome: Outcome, problem: Problem) -> pd.DataFrame:
    """For each factor, a likelihood-ratio test against thresholds of each level's own, as in R's
    `nominal_test`. It is NaN where there are too few ratings, or too many thresholds."""
    rows, thresholds = [], len(problem.used_levels) - 1
    for factor in outcome.model.factors:
        sets = renumbered(problem.ratings.codes(factor)[problem.rows])[1]
        levels, chisq = int(sets.max()) + 1, np.nan
        if not (df := (levels - 1) * (thresholds - 1)):
            continue
        size = levels * thresholds
        if (
            _FEWEST_AN_ANSWER * (size + levels) <= len(sets) <= MOST_RATINGS
            and size <= _MOST_THRESHOLDS
            and problem.layout.effects * (size + len(problem.cells)) <= 4 * MAX_ENTRIES
        ):
            # Each level's thresholds take up its own effect.
            member = np.zeros((len(problem.cells), levels))
            member[problem.cell, sets] = 1
            rest = np.eye(len(member)) - member / member.sum(axis=0) @ member.T
            with progress.stage(f"Checking proportional odds for “{factor}”"):
                freer, _ = problem.maximise(
                    independent_effects(rest), "", outcome.parameters, sets=sets
                )
            if problem.trusts(freer):
                chisq = max(2 * (freer.log_likelihood - outcome.log_likelihood), 0)
        rows.append((factor, chisq, df, float(chdtrc(df, chisq))))
    return pd.DataFrame(rows, columns=["term", "chisq", "df", "p"])
