"""How often the views of choices and of main effects report what is not there."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.choice_studies import choices, conjoint, vignettes
from benchmarks.timing import at_most
from fairdash.analyses.choices import ChoiceModel
from fairdash.ratings.table import Ratings
from fairdash.stats.choices.main_effects import MainEffects
from fairdash.stats.choices.option_shares import OptionShares
from fairdash.stats.choices.subgroups import Subgroups
from fairdash.stats.summaries import default_cut

TARGET = 8  # per cent
ATTRIBUTES = [2, 2, 3, 3, 4, 5]


def by_default(ratings: Ratings) -> pd.DataFrame:
    """The tests of the view that opens, or of all the factors of a vignette study."""
    if ratings.kind != "choice":
        cut = default_cut(ratings) if ratings.kind == "ordinal" else None
        return MainEffects(ratings, ratings.design.varied, cut=cut).terms
    factors, _ = ChoiceModel.default_factors(ratings)
    if ratings.options:
        return OptionShares(ratings, factors[1:]).terms
    return MainEffects(ratings, factors).terms


def by_group(ratings: Ratings) -> pd.DataFrame:
    return Subgroups(ratings, ratings.design.varied, "group").terms


def calls_an_effect_clear(terms: pd.DataFrame) -> bool:
    """The headline, the letters and the findings call nothing clear unless one of these is."""
    if terms["p_holm"].isna().all():
        raise RuntimeError(f"A study could not be tested: {terms}")
    return bool(terms["p_holm"].min() < 0.05)


DESIGNS: dict[str, tuple[Callable[..., Ratings], Callable[[Ratings], pd.DataFrame]]] = {
    "An even split, one choice each": (partial(choices, times=1, options=3), by_default),
    "An even split, four choices each": (partial(choices, times=4, options=2), by_default),
    "Across conditions, one choice each": (
        partial(choices, times=1, options=2, conditions=2),
        by_default,
    ),
    "Across conditions, four choices each": (
        partial(choices, times=4, options=3, conditions=2),
        by_default,
    ),
    "A conjoint": (partial(conjoint, tasks=5, levels=ATTRIBUTES), by_default),
    "A conjoint's subgroups": (partial(conjoint, tasks=5, levels=ATTRIBUTES), by_group),
    "Five factors, ordinal": (partial(vignettes, each=6), by_default),
    "Five factors, continuous": (partial(vignettes, each=6, kind="continuous"), by_default),
}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=250)
    parser.add_argument("--only", default="", help="the designs whose names hold this text")
    options = parser.parse_args()
    met = []
    for name, (draw, analyse) in DESIGNS.items():
        if options.only not in name:
            continue
        for people in (20, 200):
            tests = (analyse(draw(seed, people)) for seed in range(options.studies))
            rate = 100 * float(np.mean([calls_an_effect_clear(terms) for terms in tests]))
            met.append(at_most(f"{name}, {people} people, per cent", rate, TARGET))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
