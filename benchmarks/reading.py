"""Compares the time of `read_ratings` on a tidy file with that of `pandas.read_csv`."""

import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import pandas as pd

import fairdash
from benchmarks.timing import at_most, median_seconds
from fairdash.studies import ranking_sample


def main() -> bool:
    """Print the figures, and give whether every target was met."""
    sample = ranking_sample().frame.astype({"participant": str})
    met, memory = [], []
    for copies in (10, 100):
        parts = (sample.assign(participant=sample["participant"] + f"-{n}") for n in range(copies))
        with tempfile.TemporaryDirectory() as folder:
            frame = pd.concat(parts, ignore_index=True)
            file = Path(folder) / "ratings.csv"
            frame.to_csv(file, index=False)
            pandas_time = median_seconds(partial(pd.read_csv, file), 5)
            our_time = median_seconds(partial(fairdash.read_ratings, file), 5)
            tracemalloc.start()
            count = len(fairdash.read_ratings(file))
            memory.append(tracemalloc.get_traced_memory()[1] / 2**20)
            tracemalloc.stop()
        print(
            f"{count:,} ratings: pandas {pandas_time:.3f} s, fairdash "
            f"{our_time:.3f} s, {memory[-1]:.0f} MB"
        )
        met.append(at_most("Times pandas.read_csv", our_time / pandas_time, 5))
    met += [_with_a_late_accent(frame, encoding) for encoding in ("utf-8", "cp1252")]
    met.append(at_most("Growth in memory for ten times the ratings", memory[1] / memory[0], 12))
    return all(met)


def _with_a_late_accent(frame: pd.DataFrame, encoding: str) -> bool:
    """pandas is told the encoding, and fairdash has to find it."""
    frame = frame.copy()
    frame.loc[len(frame) - 1, "participant"] = "Zoë"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "ratings.csv"
        frame.to_csv(file, index=False, encoding=encoding)
        pandas_time = median_seconds(partial(pd.read_csv, file, encoding=encoding), 5)
        our_time = median_seconds(partial(fairdash.read_ratings, file), 5)
    print(
        f"In {encoding}, with an accent in the last row: pandas {pandas_time:.3f} "
        f"s, fairdash {our_time:.3f} s"
    )
    return at_most("Times pandas.read_csv", our_time / pandas_time, 5)


if __name__ == "__main__":
    sys.exit(not main())
