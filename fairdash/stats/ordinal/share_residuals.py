"""Where the share that the model expects is plainly not the share that was counted.

A model can only shift the scale. Where ratings differ in shape, its shares can be far out, and that
must be said beside them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from fairdash import progress
from fairdash.ratings.structure import renumbered
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.models.random_effects import split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.ordinal.expected_shares import smoothed_logistic
from fairdash.stats.ordinal.likelihood import Problem

WORTH_SAYING = 0.05  # a large study shows smaller gaps clearly, but they mislead nobody
_BANDS = 8
_BATCH = 20_000


@dataclass(frozen=True)
class Miss:
    """One group's counted share, beside the share that the model expects of it."""

    group: int
    counted: float
    expected: float


class Residuals:
    """Each rating's chance of reaching the cut, for its own item and covariates but any person."""

    def __init__(self, problem: Problem, parameters: Floats, cut: int) -> None:
        threshold = int(np.searchsorted(problem.used_levels, cut)) - 1
        with progress.stage("Checking the shares"):
            self._chance = _chances_above(problem, parameters, threshold)
        self._reached = (problem.level > threshold).astype(float)
        self._person = problem.ratings.codes(PARTICIPANT)[problem.rows]

    def widest(self, group: Indices) -> Miss:
        """The gap that is widest for its group's size, whether or not it is beyond chance."""
        count, counted, expected = self._shares(group)
        widest = int((np.abs(counted - expected) * np.sqrt(count)).argmax())
        return Miss(widest, float(counted[widest]), float(expected[widest]))

    def worst(self, group: Indices, alpha: float) -> Miss | None:
        """The widest gap that is beyond chance, with people as the sample and Bonferroni's rule."""
        count, counted, expected = self._shares(group)
        people = int(self._person.max()) + 1
        pairs, pair = renumbered(group * people + self._person)
        totals = sum_by(
            pair, self._reached - self._chance - (counted - expected)[group], len(pairs)
        )
        variance = np.maximum(
            sum_by(pairs // people, totals**2, len(count)),
            sum_by(group, self._chance * (1 - self._chance), len(count)),
        )
        gaps = np.abs(counted - expected)
        # One rating's worth is forgiven, as counts are whole.
        clear = gaps * count - 1 > ndtri(1 - alpha / 2 / len(count)) * np.sqrt(variance)
        worst = int(np.where(clear, gaps, 0).argmax())
        is_worth_saying = clear[worst] and gaps[worst] >= WORTH_SAYING
        return (
            Miss(worst, float(counted[worst]), float(expected[worst])) if is_worth_saying else None
        )

    def _shares(self, group: Indices) -> tuple[Indices, Floats, Floats]:
        """Each group's ratings, its counted share and its expected one."""
        count = np.bincount(group)
        counted, expected = (
            sum_by(group, x, len(count)) / count for x in (self._reached, self._chance)
        )
        return count, counted, expected


def _chances_above(problem: Problem, parameters: Floats, threshold: int) -> Floats:
    """Items' effects are held at their modes, and people's effects are averaged over."""
    means = parameters[len(problem.used_levels) - 1 :]
    slopes = means[len(problem.cells) :][: len(problem.covariates)]
    margin = means[problem.cell] + slopes @ problem.covariates - parameters[threshold]
    variance = np.zeros(len(margin))
    has_items = any(PARTICIPANT not in effects.term.group for effects in problem.effects)
    modes = problem.mixed().mode(parameters).effects if has_items else np.zeros(0)
    row = 0
    for effects, of_term in zip(
        problem.effects, split_parameters(problem.effects, parameters), strict=True
    ):
        loadings = effects.root(of_term).T @ effects.values
        if PARTICIPANT in effects.term.group:
            variance += (loadings**2).sum(axis=0)
        else:
            item_modes = modes[problem.layout.index[row : row + len(loadings)]]
            margin += (loadings * item_modes).sum(axis=0)
        row += len(loadings)

    chances = np.empty(len(margin))
    for start in range(0, len(margin), _BATCH):
        progress.report(f"{start:,} of {len(margin):,} ratings")
        batch = slice(start, start + _BATCH)
        chances[batch] = smoothed_logistic(margin[batch], variance[batch])[0]
    return chances


def bands(values: Floats) -> Indices:
    """Sort values into eight bands of about equal size, numbered from the lowest."""
    edges = np.unique(np.quantile(values, np.arange(1, _BANDS) / _BANDS, method="lower"))
    return renumbered(np.searchsorted(edges, values))[1]
