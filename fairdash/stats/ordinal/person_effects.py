"""How far people disagree about one contrast: each person's own effect, and their spread."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.random_effects import split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT, RandomTerm
from fairdash.stats.ordinal.estimation import Outcome
from fairdash.stats.ordinal.laplace import Floats
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.tukey import critical_t


@dataclass(frozen=True, eq=False)
class Leanings:
    """In log odds. Of people in general, `share` have an effect above zero."""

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
        own = self.own[~np.isnan(self.own)]
        if not own.size:
            return self.share
        unknown = max(self.sd**2 - float(np.mean((own - self.average) ** 2)), 0.02 * self.sd**2)
        return float(ndtr(own / np.sqrt(unknown)).mean())


def lets_people_differ(term: RandomTerm, factor: str, factors: tuple[str, ...]) -> bool:
    in_cells = set(term.group) <= {PARTICIPANT, *factors}
    return in_cells and PARTICIPANT in term.group and factor in term.columns


def leanings(
    outcome: Outcome, problem: Problem, grid: CellGrid, weights: Floats, alpha: float
) -> Leanings:
    """`weights` make the contrast from the cells. Its SD must not be zero."""
    ratings, found = problem.ratings, outcome.estimates
    person, cell = ratings.codes(PARTICIPANT)[problem.rows], problem.cells[problem.cell]
    columns = dict(zip(grid.factors, grid.codes, strict=True)) | {
        name: np.full(len(grid), ratings.numbers(name).mean()) for name in outcome.model.covariates
    }
    drawn = problem.mixed().mode(outcome.parameters).effects[problem.layout.index]
    ends = np.cumsum([len(effects.names) for effects in problem.effects])
    deviation, variance, by_spread = (
        np.zeros(ratings.participants),
        0.0,
        np.zeros(len(found.values)),
    )
    for (effects, parameters), own, change in zip(
        outcome.spreads,
        np.split(drawn, ends[:-1]),
        split_parameters(problem.effects, by_spread),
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
        summed = (whitened * weights) @ np.eye(part.max() + 1)[part]
        loadings = effects.factor(parameters).T @ summed
        variance += (loadings**2).sum()
        change[:] = (summed @ loadings.T)[np.tril_indices(len(loadings))]
        once = np.unique(person * len(grid) + part[cell], return_index=True)[1]
        moved = (loadings[:, part[cell[once]]] * own[:, once]).sum(axis=0)
        deviation += np.bincount(person[once], moved, ratings.participants)

    by_cell = np.zeros(len(found.values))
    by_cell[found.thresholds : found.thresholds + len(grid)] = weights
    average, sd = float(by_cell @ found.values), float(np.sqrt(variance))
    gradient = (by_cell / sd - average * by_spread / sd**3)[None]
    margin = critical_t(alpha, found.df(gradient)) * found.combine(gradient)[1]
    share, low, high = ndtr(average / sd + margin * np.array([0, -1, 1]))
    sides = [np.bincount(person, sign * weights[cell] > 0, len(deviation)) for sign in (1, -1)]
    own = np.where(np.minimum(*sides) > 0, average + deviation, np.nan)
    return Leanings(average, sd, share, low, high, own)
