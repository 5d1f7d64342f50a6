"""How often each model reports an effect that is not there, over many made-up studies."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import fairdash
from benchmarks import studies
from benchmarks.timing import at_most
from fairdash.analyses.model.comparison import Comparison, supported_families
from fairdash.analyses.model.headline import Clause
from fairdash.analyses.shares.quantity import Quantity
from fairdash.stats.families import Family

ALPHA = 0.05
TARGET = 8  # per cent
DESIGNS: dict[str, tuple[Callable[[int], pd.DataFrame], list[str]]] = {
    "People differ in their response": (partial(studies.vignettes, response_sd=1.3), ["decider"]),
    "Vignettes differ": (partial(studies.vignettes, item_sd=1.0), ["decider"]),
    "The paper's, people differing by scenario": (
        partial(studies.rankings, response_sd=1.3),
        ["scenario", "advantage"],
    ),
}


def alarms(ratings: fairdash.Ratings, factors: list[str], random: str | None) -> list[bool]:
    """For the first factor: by its term test, by any of its pairs, and by the page's headline."""
    fit = fairdash.fit_ordinal(ratings, factors, random=random, alpha=ALPHA)
    if np.isnan(p := fit.deviance()["p"].iloc[0]):
        raise RuntimeError(f"A study could not be tested: {fit.warnings}")
    page = Comparison(fit, supported_families(fit), Quantity(ratings, "share", 4), True, None)
    any_pair = (fit.means(Family((factors[0],))).p < ALPHA).any()
    return [p < ALPHA, bool(any_pair), Clause(page, page.means[0]).finds_a_difference]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    count, met = parser.parse_args().studies, []
    for name, (draw, factors) in DESIGNS.items():
        drawn = [fairdash.read_ratings(draw(seed), scale=range(1, 7)) for seed in range(count)]
        for random in (None, "design"):
            test, pair, page = 100 * np.mean([alarms(r, factors, random) for r in drawn], axis=0)
            rates = f"term test {test:.1f}%, any pair {pair:.1f}%, headline {page:.1f}%"
            print(f"{name}, {random or 'plain'} model: {rates}", flush=True)
        met.append(at_most("Per cent reported by the design's model", max(test, page), TARGET))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
