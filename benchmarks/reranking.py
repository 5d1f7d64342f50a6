"""“Make it fairer” on long rankings, beside FairRankTune's DetConstSort."""

import sys

import numpy as np
import pandas as pd
from FairRankTune.Rankers import DETCONSTSORT

from benchmarks.timing import at_least, at_most, median_seconds
from fairdash.ranking import kendall_distance
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.fairer import trade_off
from fairdash.ranking.greedy import det_const_sort
from fairdash.ranking.metric_table import metrics_for


def shortlist(size: int) -> Ranking:
    """Four groups whose mean scores are half a standard deviation apart, in score order."""
    rng = np.random.default_rng(size)
    groups = rng.choice(4, size, p=[0.4, 0.3, 0.2, 0.1])
    scores = rng.normal(-0.5 * groups)
    people = tuple(map(str, range(size))), tuple(scores.tolist()), tuple(map(str, groups))
    return Ranking(*people).in_score_order()


def theirs(ranking: Ranking) -> list[int]:
    shares = pd.Series(ranking.groups).value_counts(normalize=True).to_dict()
    order, scores = pd.DataFrame(range(len(ranking))), pd.DataFrame(ranking.scores)
    result = DETCONSTSORT(order, dict(enumerate(ranking.groups)), scores, shares, len(ranking))
    return list(result[0][0])


def no_further(ranking: Ranking) -> bool:
    """For each metric, how far we go from score order to be at least as fair as the peer."""
    peer = ranking.reordered(theirs(ranking))
    met = []
    distance = kendall_distance(peer.scores)
    for metric in metrics_for(ranking.groups, len(ranking) // 10).values():
        value = metric.of(peer.groups)
        ours = trade_off(ranking, metric).nearest_within(value)
        what = f"{len(ranking):,} people, {metric.name} {value:.4f}: our distance over theirs"
        met.append(at_most(what, ours.distance / distance if ours else np.inf, 1))
    return all(met)


def main() -> bool:
    long = shortlist(10_000)
    met = [no_further(shortlist(500)), no_further(long)]
    assert det_const_sort(long.codes).tolist() == theirs(long)
    their_seconds = median_seconds(lambda: theirs(long), 3)
    our_seconds = median_seconds(lambda: long.reordered(det_const_sort(long.codes).tolist()), 21)
    curve = median_seconds(lambda: trade_off(long, metrics_for(long.groups)["ndkl"]), 3)
    print(
        f"FairRankTune {their_seconds:.2f} s, fairdash {1000 * our_seconds:.1f} ms; "
        f"a whole curve {curve:.2f} s"
    )
    return at_least("Times faster than FairRankTune", their_seconds / our_seconds, 20) and all(met)


if __name__ == "__main__":
    sys.exit(not main())
