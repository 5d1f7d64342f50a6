"""How far people disagree about one contrast: each person's own effect, and their spread."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from fairdash import progress
from fairdash.stats.arrays import Floats
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.random_effects import split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT, RandomTerm
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.tukey import critical_t


@dataclass(frozen=True, eq=False)
class PersonEffects:
    """How one contrast varies between people, in log odds.

    `share` is the share of people in general whose effect is above zero, and `low` and `high` are
    its interval.
    """

    average: float
    sd: float
    share: float
    low: float
    high: float
    own: Floats  # by participant; NaN for one who did not rate both sides

    @property
    def among_these(self) -> float:
        """The share above zero by the participants' own effects, each blurred by what is unknown
        of it. Where their spread is normal, this is close to `share`."""
        effects = self.own[~np.isnan(self.own)]
        if not effects.size:
            return self.share
        unknown_variance = max(
            self.sd**2 - float(np.mean((effects - self.average) ** 2)), 0.02 * self.sd**2
        )
        return float(ndtr(effects / np.sqrt(unknown_variance)).mean())


def lets_people_differ(term: RandomTerm, factor: str, factors: tuple[str, ...]) -> bool:
    """Whether a random term lets people differ in the effect of `factor`, one of the model's
    `factors`."""
    in_cells = set(term.group) <= {PARTICIPANT, *factors}
    # A scaled covariate's slope is zero at its mean, where contrasts are made.
    return in_cells and not term.scaled and PARTICIPANT in term.group and factor in term.columns


def estimate_person_effects(
    outcome: Outcome, problem: Problem, grid: CellGrid, weights: Floats, alpha: float
) -> PersonEffects:
    """Estimate each person's own effect, for the contrast that `weights` make from the cells.

    The model must let that contrast vary between people. The share above zero is Φ(average / SD),
    and its interval comes by the delta method.
    """
    estimates = outcome.estimates
    with progress.stage("Estimating how people differ"):
        deviations, variance, half_variance_gradient = _deviations(outcome, problem, grid, weights)

    average_gradient = np.zeros(len(estimates.values))
    average_gradient[estimates.thresholds : estimates.thresholds + len(grid)] = weights
    average = float(average_gradient @ estimates.values)
    sd = float(np.sqrt(variance))
    gradient = (average_gradient / sd - average * half_variance_gradient / sd**3)[None]
    margin = critical_t(alpha, estimates.df(gradient)) * estimates.combine(gradient)[1]
    share, low, high = ndtr(average / sd + margin * np.array([0, -1, 1]))

    person = problem.ratings.codes(PARTICIPANT)[problem.rows]
    weight = weights[problem.cells[problem.cell]]
    rated_first = np.bincount(person, weight > 0, len(deviations)) > 0
    rated_second = np.bincount(person, weight < 0, len(deviations)) > 0
    by_person = np.where(rated_first & rated_second, average + deviations, np.nan)
    return PersonEffects(average, sd, share, low, high, by_person)


def _deviations(
    outcome: Outcome, problem: Problem, grid: CellGrid, weights: Floats
) -> tuple[Floats, float, Floats]:
    """Give each person's most likely deviation from the average contrast, the variance of such
    deviations, and half of that variance's gradient by the model's parameters."""
    ratings = problem.ratings
    person = ratings.codes(PARTICIPANT)[problem.rows]
    cell = problem.cells[problem.cell]
    columns = dict(zip(grid.factors, grid.codes, strict=True)) | {
        name: np.full(len(grid), ratings.numbers(name).mean()) for name in outcome.model.covariates
    }
    modes = problem.mixed().mode(outcome.parameters).effects[problem.layout.index]
    ends = np.cumsum([len(effects.names) for effects in problem.effects])

    deviations = np.zeros(ratings.participants)
    variance = 0.0
    half_gradient = np.zeros(len(outcome.estimates.values))
    for (effects, parameters), term_modes, term_gradient in zip(
        outcome.random_terms,
        np.split(modes, ends[:-1]),
        split_parameters(problem.effects, half_gradient),
        strict=True,
    ):
        if not any(
            lets_people_differ(effects.term, f, outcome.model.factors) for f in grid.factors
        ):
            continue
        # Each person has their own draw for each part of the cells that the term tells apart.
        part = np.zeros(len(grid), dtype=np.intp)
        for factor in set(effects.term.group) - {PARTICIPANT}:
            part = part * len(ratings.levels(factor)) + columns[factor]
        whitened = effects.whitening @ effects.values_at(columns.__getitem__, len(grid))
        by_part = (whitened * weights) @ np.eye(part.max() + 1)[part]
        loadings = effects.factor(parameters).T @ by_part
        variance += (loadings**2).sum()
        term_gradient[:] = (by_part @ loadings.T)[np.tril_indices(len(loadings))]
        # One rating stands for each person in each part.
        rows = np.unique(person * len(grid) + part[cell], return_index=True)[1]
        contributions = (loadings[:, part[cell[rows]]] * term_modes[:, rows]).sum(axis=0)
        deviations += np.bincount(person[rows], contributions, ratings.participants)
    return deviations, variance, half_gradient
