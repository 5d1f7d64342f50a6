"""A whole conjoint analysis (marginal means, AMCEs and tests) beside R's survey package.

It reads the immigration study from FAIRDASH_PUBLIC_DATA, or else simulates one of the same size.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.choice_studies import as_ratings, conjoint
from benchmarks.timing import at_least, median_seconds
from fairdash.ratings.table import Ratings
from fairdash.stats.choices.main_effects import MainEffects


def immigration(public_data: Path) -> Ratings:
    frame = pd.read_csv(public_data / "choices" / "immigration.csv", keep_default_na=False)
    frame = frame.rename(columns={"CaseID": "participant", "ChosenImmigrant": "rating"})
    frame = frame.drop(columns=["contest_no", "profile"])
    return as_ratings(frame, list(frame.columns.drop(["participant", "rating"])))


def analyse(ratings: Ratings) -> list[float]:
    """Make every table, and sum the standard errors of the means and of the AMCEs."""
    fit = MainEffects(replace(ratings), ratings.design.varied)  # The copy has nothing cached.
    return [
        fit.means["se"].sum(),
        fit.effects["se"].sum(),
    ]  # The means' letters need all the tests.


def main() -> bool:
    if folder := os.environ.get("FAIRDASH_PUBLIC_DATA"):
        name, ratings = "The immigration study", immigration(Path(folder))
    else:
        name, ratings = "A simulated study", conjoint(1, 1396, 5, [7, 2, 10, 3, 11, 4, 4, 5, 4])
    with tempfile.TemporaryDirectory() as temporary:
        file = Path(temporary) / "profiles.csv"
        ratings.frame[["participant", "rating", *ratings.design.varied]].to_csv(file, index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(file)]
        r_seconds, *r_sums = map(float, subprocess.check_output(command).split())
    np.testing.assert_allclose(analyse(ratings), r_sums, rtol=1e-8)
    seconds = median_seconds(lambda: analyse(ratings), 21)
    print(f"{name}, {len(ratings):,} profiles: fairdash {1000 * seconds:,.1f} ms")
    return at_least(f"Times faster than R's {r_seconds:.2f} s", r_seconds / seconds, 10)


if __name__ == "__main__":
    sys.exit(not main())
