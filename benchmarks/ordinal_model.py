"""Whole analyses (fit, term tests, cells, contrasts and letters) beside R, and at larger sizes.

Needs Rscript with ordinal and emmeans. R takes about six minutes.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fairdash
from benchmarks import studies
from benchmarks.timing import at_least, at_most, median_seconds, peak_megabytes

REFERENCE = Path(__file__).parent.parent / "tests" / "reference" / "mixed"
TIMES_FASTER = {"slopes": 100, "items": 100, "everything": 100, "levels": 50}


@dataclass(frozen=True)
class Study:
    frame: pd.DataFrame
    factors: Sequence[str]
    covariates: Sequence[str] = ()
    random: Sequence[str] = ("1 | participant",)

    def analyse(self, ratings: fairdash.Ratings) -> float:
        fit = fairdash.fit_ordinal(
            ratings, self.factors, covariates=self.covariates, random=self.random
        )
        for table in (fit.deviance, fit.contrasts, fit.cells, fit.coefficients, fit.random_effects):
            table()
        return fit.log_likelihood

    def seconds(self, name: str, runs: int = 21) -> tuple[float, float]:
        """Return the median seconds that the analysis takes, and its log-likelihood."""
        factors = list(self.frame.columns.drop(["participant", "rating", *self.covariates]))
        ratings = fairdash.read_ratings(self.frame, factors=factors, covariates=self.covariates)
        seconds = median_seconds(partial(self.analyse, ratings), runs)
        print(f"{name}, {len(ratings):,} ratings: fairdash {1000 * seconds:,.1f} ms", flush=True)
        return seconds, self.analyse(ratings)

    def beside_r(self, name: str, target: float) -> bool:
        """Time R on the same study, check that the two agree, and compare their speed with
        `target`."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "ratings.csv"
            self.frame.to_csv(file, index=False)
            model = map(";".join, (self.factors, self.covariates, self.random))
            command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(file), *model]
            r_seconds, r_log_likelihood = map(float, subprocess.check_output(command).split())
        seconds, log_likelihood = self.seconds(name)
        np.testing.assert_allclose(log_likelihood, r_log_likelihood, atol=0.01, rtol=0)
        return at_least(f"Times faster than R's {r_seconds:.1f} s", r_seconds / seconds, target)


def papers(people: int) -> Study:
    return Study(studies.rankings(1, people, effect_sd=1.3), ["scenario", "advantage"])


def crossed(people: int) -> Study:
    frame = studies.vignettes(1, people, 15, response_sd=0.8, item_sd=0.7, effect=0.4)
    return Study(frame, ["decider"], random=["1 + decider | participant", "1 | vignette"])


def main() -> bool:
    met = []
    for name, target in TIMES_FASTER.items():
        r = json.loads((REFERENCE / f"{name}.json").read_text())
        frame = pd.read_csv(REFERENCE / f"{name}.csv")
        met.append(Study(frame, r["factors"], r["covariates"], r["random"]).beside_r(name, target))
    met += [papers(n).beside_r(f"The paper's model, {n} people", 100) for n in (40, 400)]

    small, large = (papers(n).seconds("The paper's model")[0] for n in (400, 4000))
    met.append(at_most("Growth in time for ten times the people", large / small, 15))
    # A second name for the participant sends the same model through the general engine.
    for people, target in ((40, 1), (4000, 2)):
        plain = papers(people)
        frame = plain.frame
        general = Study(
            frame.assign(who="p" + frame["participant"].astype(str)), plain.factors, (), ["1 | who"]
        )
        ratio = general.seconds("The general engine", 11)[0] / plain.seconds("The fast path", 11)[0]
        met.append(at_least("Times faster that the fast path is", ratio, target))
    small, large = (crossed(n).seconds("A slope and 30 items", 5)[0] for n in (330, 3300))
    met.append(at_most("Seconds for 330 people", small, 2))
    met.append(at_most("Growth in time for ten times the people", large / small, 15))
    met.append(at_most("Peak MB", peak_megabytes(), 500))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
