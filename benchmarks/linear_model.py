"""The whole linear analysis (fit, tests, cells, contrasts, letters) beside R, and at larger sizes.

Needs Rscript with lmerTest and emmeans. It takes about a quarter of a minute.
"""

import statistics
import subprocess
import sys
import time
import timeit
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fairdash
from benchmarks.continuous_studies import slider_study
from benchmarks.timing import at_least, at_most, peak_megabytes

SLIDER = Path(__file__).parent.parent / "tests" / "reference" / "measures" / "slider.csv"
FACTORS = ["decider", "stakes"]
RANDOM = ["1 + decider | participant", "1 | vignette"]


def analyse(ratings: fairdash.Ratings) -> float:
    # A new `Ratings` has none of the columns that the last round cached.
    fit = fairdash.fit_linear(replace(ratings), FACTORS, random=RANDOM)
    for table in (fit.terms, fit.contrasts, fit.cells, fit.coefficients, fit.random_effects):
        table()
    return fit.log_likelihood


def timed(frame: pd.DataFrame, runs: int) -> tuple[float, float]:
    """Return the median processor seconds that the analysis takes, and its log-likelihood."""
    ratings = fairdash.read_ratings(frame, factors=[*FACTORS, "vignette"], kind="continuous")
    log_likelihood = analyse(ratings)  # As in R, a first round loads the libraries.
    times = timeit.repeat(partial(analyse, ratings), "gc.enable()", time.process_time, runs, 1)
    seconds = statistics.median(times)
    size = f"{ratings.participants:,} people, {len(ratings):,} ratings"
    print(f"{size}: fairdash {1000 * seconds:,.1f} ms", flush=True)
    return seconds, log_likelihood


def main() -> bool:
    command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(SLIDER)]
    r_seconds, r_log_likelihood = map(float, subprocess.check_output(command).split())
    seconds, log_likelihood = timed(pd.read_csv(SLIDER), runs=21)
    np.testing.assert_allclose(log_likelihood, r_log_likelihood, atol=0.001, rtol=0)
    met = [at_least(f"Times faster than R's {r_seconds:.2f} s", r_seconds / seconds, 4)]
    for people in (600, 6000):
        larger, _ = timed(slider_study(1, people), runs=5)
        met.append(at_most("Growth in time for ten times the people", larger / seconds, 15))
        seconds = larger
    met.append(at_most("Peak MB", peak_megabytes(), 500))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
