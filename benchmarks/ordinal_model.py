"""One condition's whole analysis (fit, term tests, 91 contrasts, letters), beside R.

Needs Rscript with ordinal, emmeans, multcomp and multcompView. R takes a few minutes.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fairdash
from benchmarks.timing import at_least, at_most, median_seconds, peak_megabytes


def condition(participants: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    person, cell = np.divmod(np.arange(participants * 14), 14)
    latent = rng.normal(0, 1.3, 14)[cell] + rng.normal(size=participants)[person]
    rating = np.searchsorted(np.linspace(-2.5, 2.5, 5), latent + rng.logistic(size=len(cell)))
    return pd.DataFrame(
        {
            "participant": person,
            "scenario": np.take(list("abcdefg"), cell % 7),
            "advantage": np.take(["x", "y"], cell // 7),
            "rating": rating + 1,
        }
    )


def analyse(ratings: fairdash.Ratings) -> float:
    fit = fairdash.fit_ordinal(ratings, ["scenario", "advantage"])
    fit.deviance()
    fit.contrasts()
    fit.cells()
    return fit.log_likelihood


def in_r(frame: pd.DataFrame) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder) / "ratings.csv", index=False)
        script = Path(__file__).with_suffix(".R")
        seconds, log_likelihood = subprocess.check_output(["Rscript", script, file]).split()
    return float(seconds), float(log_likelihood)


def main() -> bool:
    met, own = [], {}
    for participants, target in ((40, 30), (400, 300), (4000, None)):
        frame = condition(participants)
        ratings = fairdash.read_ratings(frame)
        own[participants] = median_seconds(partial(analyse, ratings), 11)
        print(f"{len(frame):,} ratings: fairdash {1000 * own[participants]:.1f} ms", flush=True)
        if target:
            seconds, log_likelihood = in_r(frame)
            np.testing.assert_allclose(analyse(ratings), log_likelihood, atol=0.01, rtol=0)
            print(f"{len(frame):,} ratings: R {seconds:.1f} s")
            met.append(at_least("Times faster than R", seconds / own[participants], target))
    met.append(at_most("Growth in time from 5,600 to 56,000 ratings", own[4000] / own[400], 15))
    met.append(at_most("Peak MB", peak_megabytes(), 500))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
