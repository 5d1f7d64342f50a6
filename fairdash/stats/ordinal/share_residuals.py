"""Where the share that the model expects is plainly not the share that was counted.

A model can only shift the scale. Where ratings differ in shape, its shares can be far out, and that
must be said beside them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from fairdash.ratings.structure import renumbered
from fairdash.stats.models.random_effects import split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT
from fairdash.stats.ordinal.expected_shares import smoothed_logistic
from fairdash.stats.ordinal.laplace import Floats, Indices, tally
from fairdash.stats.ordinal.likelihood import Problem

WORTH_SAYING = 0.05  # a large study shows smaller gaps clearly, but they mislead nobody
_BANDS = 8
_AT_ONCE = 20_000


@dataclass(frozen=True)
class Miss:
    group: int
    counted: float
    expected: float


class Residuals:
    """Each rating's chance of reaching the cut, for its own item and covariates but any person."""

    def __init__(self, problem: Problem, parameters: Floats, cut: int) -> None:
        threshold = int(np.searchsorted(problem.used_levels, cut)) - 1
        means = parameters[len(problem.used_levels) - 1 :]
        slopes = means[len(problem.cells) :][: len(problem.covariates)]
        margin = means[problem.cell] + slopes @ problem.covariates - parameters[threshold]
        variance, row = np.zeros(len(margin)), 0
        has_items = any(PARTICIPANT not in each.term.group for each in problem.effects)
        modes = problem.mixed().mode(parameters).effects if has_items else np.zeros(0)
        for effects, own in zip(
            problem.effects, split_parameters(problem.effects, parameters), strict=True
        ):
            loadings = effects.root(own).T @ effects.values
            if PARTICIPANT in effects.term.group:
                variance += (loadings**2).sum(axis=0)
            else:
                drawn = modes[problem.layout.index[row : row + len(loadings)]]
                margin += (loadings * drawn).sum(axis=0)
            row += len(loadings)
        parts = [slice(start, start + _AT_ONCE) for start in range(0, len(margin), _AT_ONCE)]
        self._chance = np.concatenate([smoothed_logistic(margin[p], variance[p])[0] for p in parts])
        self._reached = (problem.level > threshold).astype(float)
        self._person = problem.ratings.codes(PARTICIPANT)[problem.rows]

    def widest(self, group: Indices) -> Miss:
        """The gap that is widest for its group's size, whether or not it is beyond chance."""
        count, counted, expected = self._shares(group)
        at = int((np.abs(counted - expected) * np.sqrt(count)).argmax())
        return Miss(at, float(counted[at]), float(expected[at]))

    def worst(self, group: Indices, alpha: float) -> Miss | None:
        """The widest gap that is beyond chance, with people as the sample and Bonferroni's rule."""
        (count, counted, expected), people = self._shares(group), int(self._person.max()) + 1
        pairs, pair = renumbered(group * people + self._person)
        totals = tally(pair, self._reached - self._chance - (counted - expected)[group], len(pairs))
        variance = np.maximum(
            tally(pairs // people, totals**2, len(count)),
            tally(group, self._chance * (1 - self._chance), len(count)),
        )
        gaps = np.abs(counted - expected)
        # One rating's worth is forgiven, as counts are whole.
        clear = gaps * count - 1 > ndtri(1 - alpha / 2 / len(count)) * np.sqrt(variance)
        at = int((gaps * clear).argmax())
        found = clear[at] and gaps[at] >= WORTH_SAYING
        return Miss(at, float(counted[at]), float(expected[at])) if found else None

    def _shares(self, group: Indices) -> tuple[Indices, Floats, Floats]:
        """Each group's ratings, its counted share and its expected one."""
        count = np.bincount(group)
        counted, expected = (
            tally(group, x, len(count)) / count for x in (self._reached, self._chance)
        )
        return count, counted, expected


def bands(values: Floats) -> Indices:
    """Of about equal size, numbered from the lowest."""
    edges = np.unique(np.quantile(values, np.arange(1, _BANDS) / _BANDS, method="lower"))
    return renumbered(np.searchsorted(edges, values))[1]
