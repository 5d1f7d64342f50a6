"""How many participants a study needs: by formula for a linear model, or by simulation."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import fdtri, ncfdtr, ndtr

from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.cells import CellGrid, Term
from fairdash.stats.deviance import term_tests
from fairdash.stats.estimation import estimate
from fairdash.stats.laplace import Floats, Indices
from fairdash.stats.summaries import wilson
from fairdash.stats.tukey import tukey_p
from fairdash.tables.text import categorical

MAX_SIMULATED_RATINGS = 50_000
_MOST_PARTICIPANTS = 1_000_000


def linear_power(participants: Indices, f2: float, predictors: int, alpha: float) -> Floats:
    """Cohen's power of the F test, as in R's `pwr.f2.test`."""
    df = participants - predictors - 1
    missed = ncfdtr(predictors, df, f2 * participants, fdtri(predictors, df, 1 - alpha))
    return np.asarray(1 - np.nan_to_num(missed))  # NaN only where a miss is all but impossible


def linear_sample_size(f2: float, predictors: int, alpha: float, power: float) -> int:
    sizes = range(predictors + 2, _MOST_PARTICIPANTS)
    at = bisect_left(
        sizes, power, key=lambda n: linear_power(np.array(n), f2, predictors, alpha).item()
    )
    if at == len(sizes):
        raise InputError(
            "An effect this small needs over a million participants. Try a larger one."
        )
    return sizes[at]


@dataclass(frozen=True)
class Target:
    """A model term, or else the contrast between two cells."""

    term: Term = ()
    cells: tuple[int, int] = (0, 1)
    adjusted: bool = True  # a contrast's p is Tukey-adjusted over the cells compared


@dataclass(frozen=True, eq=False)
class Population:
    """People who rate as an ordinal model says, and which cells each is asked about."""

    grid: CellGrid
    thresholds: Floats
    means: Floats
    sd: float
    sessions: Sequence[Indices]  # participants take these in turn

    @classmethod
    def fitted(cls, ratings: Ratings, grid: CellGrid) -> "Population":
        outcome = estimate(ratings, grid)
        found = outcome.estimates
        cell = grid.cell_of(ratings)
        if np.isnan(outcome.log_likelihood) or found.unknown.shape[1] > len(grid) - len(set(cell)):
            raise InputError(
                "The model of these ratings has parts that cannot be estimated, so it cannot be "
                f"simulated. {' '.join(outcome.warnings[:2])}"
            )
        person = ratings.codes("participant")
        sessions = np.split(
            cell[np.argsort(person, kind="stable")], np.bincount(person).cumsum()[:-1]
        )
        thresholds, means = np.split(found.values, [found.thresholds])
        return cls(
            grid, thresholds, means, np.nan_to_num(outcome.participant_sd), _evenly_mixed(sessions)
        )

    @classmethod
    def stated(
        cls, odds_ratio: float, within: bool, answers: int, points: int, sd: float
    ) -> "Population":
        """Two conditions, with ratings spread about evenly over the scale."""
        below = np.arange(1, points) / points
        thresholds = np.log(below / (1 - below)) * np.sqrt(1 + 0.346 * sd**2)
        cells = [[0, 1]] if within else [[0], [1]]
        means = np.log(odds_ratio) * np.array([-0.5, 0.5])
        sessions = [np.repeat(own, answers) for own in cells]
        return cls(CellGrid(["condition"], [["a", "b"]]), thresholds, means, sd, sessions)

    def scaled(self, target: Target, size: float) -> "Population":
        """With the tested effect multiplied by `size`, so that 0 leaves nothing to find."""
        null = self.means.copy()
        rated = np.unique(np.concatenate(self.sessions))
        if target.term:
            others = [term for term in self.grid.terms if not set(target.term) <= set(term)]
            design = np.column_stack([np.ones(len(self.grid)), self.grid.design(others)[1]])
            null = design @ np.linalg.lstsq(design[rated], self.means[rated])[0]
        elif not set(target.cells) <= set(rated):
            raise InputError("Nobody rated one of those two cells. Choose another.")
        else:
            null[list(target.cells)] = self.means[list(target.cells)].mean()
        return replace(self, means=null + size * (self.means - null))

    def require_size(self, participants: int) -> None:
        ratings = round(participants * float(np.mean([len(own) for own in self.sessions])))
        if ratings > MAX_SIMULATED_RATINGS:
            raise InputError(
                f"{participants:,} participants would give {ratings:,} ratings, and a simulated "
                f"study has at most {MAX_SIMULATED_RATINGS:,}. Try fewer."
            )

    def draw(self, participants: int, rng: np.random.Generator) -> Ratings:
        sessions = [self.sessions[at % len(self.sessions)] for at in range(participants)]
        cell = np.concatenate(sessions)
        person = np.repeat(np.arange(participants), [len(own) for own in sessions])
        latent = self.means[cell] + rng.normal(0, self.sd, participants)[person]
        rating = np.searchsorted(self.thresholds, latent + rng.logistic(size=len(cell))) + 1
        codes = np.unravel_index(cell, self.grid.shape, order="F")
        frame = pd.DataFrame(
            {
                "participant": categorical(person, map(str, range(participants))),
                "rating": rating,
                **dict(
                    zip(self.grid.factors, map(categorical, codes, self.grid.levels), strict=True)
                ),
            }
        )
        scale = [str(point + 1) for point in range(len(self.thresholds) + 1)]
        return Ratings(frame, scale, [], Origin("Simulated", "a planned study"))


def simulated_p(population: Population, target: Target, participants: int, run: int) -> float:
    """The p of one simulated study, or NaN where it could not be tested."""
    grid = population.grid
    ratings = population.draw(participants, np.random.default_rng([participants, run]))
    outcome = estimate(ratings, grid)
    if target.term:
        return float(term_tests(ratings, grid, outcome, [target.term])["p"].iloc[0])
    weights = np.zeros((1, len(outcome.estimates.values)))
    weights[0, np.add(target.cells, outcome.estimates.thresholds)] = 1, -1
    value, se = outcome.estimates.combine(weights)
    z = np.abs(value / se)
    return float((tukey_p(z, max(len(outcome.fitted), 2)) if target.adjusted else 2 * ndtr(-z))[0])


def power_curve(p: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """From p with a column for each size. A study that could not be tested found nothing."""
    power = (p < alpha).mean().to_numpy()
    low, high = wilson(power, len(p))
    return pd.DataFrame(
        {
            "participants": p.columns,
            "power": power,
            "low": low,
            "high": high,
            "runs": len(p),
            "untestable": p.isna().sum().to_numpy(),
        }
    )


def _evenly_mixed(sessions: list[Indices]) -> list[Indices]:
    """Ordered so that the first few hold each between-participants group in proportion."""
    kinds: dict[bytes, list[Indices]] = {}
    for own in sessions:
        kinds.setdefault(np.sort(own).tobytes(), []).append(own)
    rng = np.random.default_rng(0)
    placed = [
        ((at + start) / len(alike), own)
        for alike, start in zip(kinds.values(), rng.random(len(kinds)), strict=True)
        for at, own in enumerate(alike)
    ]
    return [own for _, own in sorted(placed, key=lambda pair: pair[0])]
