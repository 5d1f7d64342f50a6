"""Writes the bundled sample, which takes a few minutes.

For each condition, a random search adjusts simulated ratings until analysing them gives the numbers
that the paper prints. Run it like this:

    python -m fairdash.studies.two_papers.rankings.sample_generator
"""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtri

from fairdash.ranking.metrics import Floats
from fairdash.stats.ordinal.fit import fit_ordinal
from fairdash.stats.tukey import critical_z, tukey_p
from fairdash.studies.two_papers.published import FAIR_FROM, printed_shares, ranking_table
from fairdash.studies.two_papers.rankings.estimates import advantages, printed_estimates
from fairdash.studies.two_papers.rankings.sample import SAMPLE_FILE, as_sample
from fairdash.studies.two_papers.rankings.scenarios import SCENARIOS
from fairdash.tables.export import ORIGIN_COLUMN

SEED = 2024
STEPS = 2500
PEOPLE = 40
THRESHOLDS = (-2.6, -1.1, 0.0, 1.1, 2.4)


@dataclass(frozen=True)
class _Draw:
    """A rating is where mean + leniency + noise falls among the thresholds."""

    means: Floats
    leniency: Floats
    noise: Floats

    def nudged(self, rng: np.random.Generator) -> "_Draw":
        """A copy with one or two of its numbers moved at random."""
        name = str(rng.choice(["means", "leniency", "noise"], p=[0.5, 0.15, 0.35]))
        values = getattr(self, name).copy()
        size = {"means": 0.2, "leniency": 0.4, "noise": 1.0}[name]
        positions = rng.integers(values.size, size=rng.integers(1, 3))
        values.flat[positions] += rng.normal(0, size, len(positions))
        return replace(self, **{name: values})


class _Condition:
    """What one condition should reproduce. Cells are in the order of the model's tables."""

    def __init__(self, condition: str, share_to_beat: Floats | None) -> None:
        self.name = condition
        self.share_to_beat = share_to_beat
        self.cells = [(s, group) for group in advantages(condition) for s in SCENARIOS]
        self.design = _rows("design", condition).iloc[0]
        metrics = ranking_table("metrics").set_index(["split", "scenario"])["distance"]
        self.distance = np.array([metrics[self.design["split"], s] for s, _ in self.cells])
        shares = printed_shares().set_index(["condition", "scenario", "advantage"])["share"]
        self.share = np.array([shares.get((condition, *cell), np.nan) for cell in self.cells])
        self.printed = ~np.isnan(self.share)
        wanted = printed_estimates(condition)
        self.weights = np.array([[t.weights.get(cell, 0) for cell in self.cells] for t in wanted])
        self.estimates = np.array([estimate.printed for estimate in wanted])
        self.sd = float(_rows("variances", condition)["sd"].iloc[0])
        terms = _rows("terms", condition).set_index("term")
        terms = terms.loc[["scenario", "advantage", "scenario:advantage"]]
        self.chisq = terms["chisq"].to_numpy()
        self.critical = chdtri(terms["df"].to_numpy(), 0.05)
        self.table = pd.DataFrame(
            [
                (f"S{condition:0>2}-{person + 1:02}", condition, *cell, 1)
                for person in range(PEOPLE)
                for cell in self.cells
            ],
            columns=["participant", "condition", "scenario", "advantage", "rating"],
        )
        self.template = as_sample(self.table)
        self.curve = self._log_odds(_share_by_distance(self.distance))
        self.unreported = self._pairs_reported_as_alike()

    def first_draw(self, rng: np.random.Generator) -> _Draw:
        """A starting point, with cell means from weighted least squares.

        The printed estimates count most, then the printed shares, and then the curve of share
        against distance.
        """
        targets = np.where(self.printed, self._log_odds(self.share), self.curve)
        target_weights = np.where(self.printed, 1.0, 0.3)
        means = np.linalg.lstsq(
            np.vstack([10 * self.weights, np.diag(target_weights)]),
            np.concatenate([10 * self.estimates, target_weights * targets]),
        )[0]
        leniency = rng.normal(size=(PEOPLE, 1))
        noise = rng.logistic(size=(PEOPLE, len(self.cells)))
        leniency = self.sd * (leniency - leniency.mean()) / leniency.std()
        return _Draw(means, leniency, noise - noise.mean(axis=0))

    def ratings(self, draw: _Draw) -> NDArray[np.intp]:
        """A row of ratings for each person, with every printed share forced to be exact."""
        latent = draw.means + draw.leniency + draw.noise
        rating = np.searchsorted(THRESHOLDS, latent) + 1
        place = (-latent).argsort(axis=0).argsort(axis=0)
        fair = place < np.round(np.nan_to_num(self.share) * PEOPLE)
        forced = np.where(fair, np.maximum(rating, FAIR_FROM), np.minimum(rating, FAIR_FROM - 1))
        return np.where(self.printed, forced, rating)

    def loss(self, rating: NDArray[np.intp]) -> float:
        """The sum of squared errors against the paper, each divided by its tolerance."""
        ratings = replace(self.template, frame=self.template.frame.assign(rating=rating.ravel()))
        fit = fit_ordinal(ratings, ["scenario", "advantage"], random=["1 | participant"])
        if fit.warnings:
            return np.inf
        means = fit.cells()["estimate"].to_numpy()
        chisq = fit.deviance()["chisq"].to_numpy()
        share = (rating >= FAIR_FROM).mean(axis=0)
        side = np.sign(self.chisq - self.critical)
        # Within each advantage, a ranking nearer to score order should not be rated lower.
        group = np.arange(len(means)) // len(SCENARIOS)
        nearer = (self.distance[:, None] < self.distance) & (group[:, None] == group)
        nearer &= ~(self.printed[:, None] & self.printed)
        z = np.abs(fit.contrasts()["z"].to_numpy()[self.unreported])
        misses = [
            (self.weights @ means - self.estimates) / 0.05,
            [(fit.participant_sd - self.sd) / 0.02, (chisq[0] / self.chisq[0] - 1) / 0.01],
            (np.sqrt(chisq[1:]) - np.sqrt(self.chisq[1:])) / 0.25,
            _positive_part(side * (self.critical - chisq) + 0.5) / 0.2,
            (self._log_odds(share) - self.curve)[~self.printed] / 0.8,
            _positive_part(means - means[:, None])[nearer] / 0.15,
            _positive_part(share - share[:, None])[nearer] / 0.04,
            _positive_part(z - critical_z(tukey_p, 0.05, len(means))) / 0.3,
        ]
        if self.share_to_beat is not None:
            misses.append(
                _positive_part(self.share_to_beat + 0.04 - share)[self.distance > 0] / 0.03
            )
        return float(sum(np.square(miss).sum() for miss in misses))

    def _log_odds(self, share: Floats) -> Floats:
        """The cell mean that gives about this share, once people's differences are averaged out."""
        share = np.clip(share, 0.015, 0.985)
        return np.asarray(np.log(share / (1 - share)) * np.sqrt(1 + 0.346 * self.sd**2))

    def _pairs_reported_as_alike(self) -> NDArray[np.bool_]:
        """The paper lists every significant NDKL-ARP contrast, and each one between advantages."""
        listed = {tuple(np.flatnonzero(weights).tolist()) for weights in self.weights}
        alike = []
        for a, b in combinations(range(len(self.cells)), 2):
            names = {self.cells[a][0], self.cells[b][0]}
            covered = len(names) == 1 or {name.split()[0] for name in names} == {"NDKL", "ARP"}
            alike.append(covered and (a, b) not in listed)
        return np.array(alike)


def calibrate_pair(similar: str, dissimilar: str, steps: int = STEPS) -> pd.DataFrame:
    """Simulate two conditions that differ only in their grades.

    The one with similar grades is made to rate re-rankings higher, as the paper found.
    """
    first = _Condition(dissimilar, None)
    first_ratings = _search(first, steps)
    second = _Condition(similar, (first_ratings >= FAIR_FROM).mean(axis=0))
    return pd.concat(
        [
            second.table.assign(rating=_search(second, steps).ravel()),
            first.table.assign(rating=first_ratings.ravel()),
        ]
    )


def _search(condition: _Condition, steps: int) -> NDArray[np.intp]:
    """Hill-climb from the first draw, keeping each random change that is no worse."""
    rng = np.random.default_rng([SEED, int(condition.name)])
    draw = condition.first_draw(rng)
    ratings = condition.ratings(draw)
    loss = condition.loss(ratings)
    for _ in range(steps):
        trial = draw.nudged(rng)
        trial_ratings = condition.ratings(trial)
        trial_loss = loss if (trial_ratings == ratings).all() else condition.loss(trial_ratings)
        if trial_loss <= loss:
            draw, ratings, loss = trial, trial_ratings, trial_loss
    return ratings


def _share_by_distance(distance: NDArray[np.intp]) -> Floats:
    """A straight line through the printed shares, in log odds against the root of the distance."""
    shares = printed_shares()
    clipped = shares["share"].clip(0.025, 0.975)
    line = np.polyfit(np.sqrt(shares["distance"]), np.log(clipped / (1 - clipped)), 1)
    return np.asarray(1 / (1 + np.exp(-np.polyval(line, np.sqrt(distance)))))


def _rows(name: str, condition: str) -> pd.DataFrame:
    table = ranking_table(name)
    return table[table["condition"] == condition]


def _positive_part(values: NDArray[np.floating]) -> Floats:
    return np.asarray(np.maximum(values, 0), dtype=float)


def main() -> None:
    pairs = ranking_table("design").pivot(
        index=["split", "groups"], columns="grades", values="condition"
    )
    with ProcessPoolExecutor() as pool:
        sample = pd.concat(pool.map(calibrate_pair, pairs["similar"], pairs["dissimilar"]))
    sample = sample.sort_values("participant", kind="stable")
    sample.assign(**{ORIGIN_COLUMN: "Simulated"}).to_csv(SAMPLE_FILE, index=False)


if __name__ == "__main__":
    main()
