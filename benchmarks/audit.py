"""Times `fairdash.audit` beside fairlearn's `MetricFrame`, on a million rows and three models."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import fairdash
from benchmarks.timing import at_most
from fairdash.auditing.columns import Columns
from fairdash.auditing.reading import sweeps_of
from fairdash.importing.files.loading import WITH_SCORES, load_table

ROWS = 1_000_000
MODELS = ["score_a", "score_b", "score_c"]
# The peak is read in a process of its own, so that making the rows does not count.
_PEAK = """
import sys, fairdash, pandas
source = pandas.read_parquet(sys.argv[1]) if sys.argv[1].endswith("parquet") else sys.argv[1]
fairdash.audit(source, outcome="repaid", group="group", models=sys.argv[2:]).rates
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def predictions() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    repaid = rng.integers(0, 2, ROWS)
    scores = {name: (rng.beta(2 + repaid, 3 - repaid)).round(6) for name in MODELS}
    groups = rng.choice(["north", "south", "east", "west", "islands"], ROWS)
    return pd.DataFrame({"group": groups, "repaid": repaid, **scores})


def by_fairlearn(frame: pd.DataFrame) -> list[pd.DataFrame]:
    """The same six rates for each model, in the order of fairdash's notions."""
    from fairlearn import metrics
    from sklearn.metrics import accuracy_score, precision_score

    def false_discoveries(truth: Any, decisions: Any) -> Any:
        return 1 - precision_score(truth, decisions)

    def false_omissions(truth: Any, decisions: Any) -> Any:
        return 1 - precision_score(truth, decisions, pos_label=0)

    six = {
        "DP": metrics.selection_rate,
        "EP": accuracy_score,
        "FDP": false_discoveries,
        "FNP": metrics.false_negative_rate,
        "FPP": metrics.false_positive_rate,
        "FOP": false_omissions,
    }
    return [
        metrics.MetricFrame(
            metrics=six,
            y_true=frame["repaid"],
            y_pred=(frame[name] >= 0.5).astype(int),
            sensitive_features=frame["group"],
        ).by_group
        for name in MODELS
    ]


def peak_megabytes(file: Path) -> float:
    command = [sys.executable, "-c", _PEAK, str(file), *MODELS]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024


def main() -> bool:
    frame = predictions()
    by_fairlearn(frame[:1_000])  # Its imports do not count.
    started = time.perf_counter()
    theirs = by_fairlearn(frame)
    their_seconds = time.perf_counter() - started
    started = time.perf_counter()
    ours = fairdash.audit(frame, outcome="repaid", group="group", models=MODELS).rates
    seconds = time.perf_counter() - started
    difference = np.abs(pd.concat(theirs).to_numpy().ravel() - ours["estimate"]).max()
    print(
        f"{seconds:.3f} s against {their_seconds:.1f} s: {their_seconds / seconds:.0f} times faster"
    )
    met = [
        at_most("Our time, as a share of MetricFrame's", seconds / their_seconds, 1 / 20),
        at_most("The largest difference in a rate, in billionths", 1e9 * difference, 1),
    ]
    with TemporaryDirectory() as folder:
        csv, parquet = Path(folder, "predictions.csv"), Path(folder, "predictions.parquet")
        frame.to_csv(csv, index=False)
        frame.to_parquet(parquet)
        met.append(at_most("Peak MB from a DataFrame", peak_megabytes(parquet), 500))
        met.append(at_most("Peak MB from a CSV file", peak_megabytes(csv), 500))
        started = time.perf_counter()
        sweeps = sweeps_of(load_table(csv, WITH_SCORES), Columns("repaid", ["group"], MODELS))
        counting = time.perf_counter() - started
    started = time.perf_counter()
    moved = sweeps.at({"score_a": 60})
    _ = moved.rates, moved.gaps
    moving = time.perf_counter() - started
    print(f"From a CSV file to every threshold: {counting:.2f} s. A move: {1000 * moving:.0f} ms")
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
