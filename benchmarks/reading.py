"""`read_ratings` on a tidy file, beside `pandas.read_csv`."""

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
    sample, met, memory = ranking_sample().frame.astype({"participant": str}), [], []
    for copies in (10, 100):
        parts = (sample.assign(participant=sample["participant"] + f"-{n}") for n in range(copies))
        with tempfile.TemporaryDirectory() as folder:
            frame = pd.concat(parts, ignore_index=True)
            frame.to_csv(file := Path(folder) / "ratings.csv", index=False)
            peer = median_seconds(partial(pd.read_csv, file), 5)
            own = median_seconds(partial(fairdash.read_ratings, file), 5)
            tracemalloc.start()
            count = len(fairdash.read_ratings(file))
            memory.append(tracemalloc.get_traced_memory()[1] / 2**20)
            tracemalloc.stop()
        print(f"{count:,} ratings: pandas {peer:.3f} s, fairdash {own:.3f} s, {memory[-1]:.0f} MB")
        met.append(at_most("Times pandas.read_csv", own / peer, 5))
    met += [_with_a_late_accent(frame, encoding) for encoding in ("utf-8", "cp1252")]
    return all(
        [*met, at_most("Growth in memory for ten times the ratings", memory[1] / memory[0], 12)]
    )


def _with_a_late_accent(frame: pd.DataFrame, encoding: str) -> bool:
    """pandas is told the encoding, and fairdash has to find it."""
    frame = frame.copy()
    frame.loc[len(frame) - 1, "participant"] = "Zoë"
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder) / "ratings.csv", index=False, encoding=encoding)
        peer = median_seconds(partial(pd.read_csv, file, encoding=encoding), 5)
        own = median_seconds(partial(fairdash.read_ratings, file), 5)
    print(
        f"In {encoding}, with an accent in the last row: pandas {peer:.3f} s, fairdash {own:.3f} s"
    )
    return at_most("Times pandas.read_csv", own / peer, 5)


if __name__ == "__main__":
    sys.exit(not main())
