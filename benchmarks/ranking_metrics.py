"""NDKL and ARP on 10,000 candidates, beside FairRankTune."""

import sys

import numpy as np
import pandas as pd
from FairRankTune.Metrics import ARP, NDKL

from benchmarks.timing import at_least, median_seconds
from fairdash import ranking


def main() -> bool:
    groups = np.random.default_rng(1).choice(["A", "B", "C"], 10_000, p=[0.5, 0.3, 0.2]).tolist()
    order = pd.DataFrame({"ranking": range(len(groups))})
    group_of = dict(enumerate(groups))

    def ours() -> tuple[float, float]:
        return ranking.ndkl(groups), ranking.arp(groups)

    def theirs() -> tuple[float, float]:
        return NDKL(order, group_of), ARP(order, group_of, "MaxMinDiff")[0]

    np.testing.assert_allclose(ours(), theirs(), atol=1e-5)
    their_seconds = median_seconds(theirs, 3)
    our_seconds = median_seconds(ours, 101)
    print(f"FairRankTune {their_seconds:.2f} s, fairdash {1000 * our_seconds:.2f} ms")
    return at_least("Times faster than FairRankTune", their_seconds / our_seconds, 200)


if __name__ == "__main__":
    sys.exit(not main())
