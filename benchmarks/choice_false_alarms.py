"""How often the views of choices and of main effects report what is not there."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.choice_studies import choices, conjoint, vignettes
from benchmarks.timing import at_most
from fairdash.analyses.analysis import Result
from fairdash.analyses.choices import ChoiceModel
from fairdash.analyses.form import Form
from fairdash.analyses.main_effects import main_effects_result
from fairdash.ratings.table import Ratings

TARGET = 8  # per cent
ATTRIBUTES = [2, 2, 3, 3, 4, 5]


def by_default(ratings: Ratings) -> Result:
    if ratings.kind == "choice":
        return ChoiceModel.ask(Form(ratings)).run(ratings)
    return main_effects_result(ratings, ratings.design.varied)


def by_group(ratings: Ratings) -> Result:
    return ChoiceModel(factors=ratings.design.varied, by="group").run(ratings)


def calls_an_effect_clear(result: Result) -> bool:
    """Whether the finding about any varied factor does. No letters differ unless one does."""
    assert result.conclude
    verdicts = [result.conclude([factor]).how_sure for factor in result.ratings.design.varied]
    if not any(verdict.startswith(("Clear", "Not clear")) for verdict in verdicts):
        raise RuntimeError(f"A study could not be tested: {verdicts}")
    return any(verdict.startswith("Clear") for verdict in verdicts)


DESIGNS: dict[str, tuple[Callable[..., Ratings], Callable[[Ratings], Result]]] = {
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
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--only", default="", help="the designs whose names hold this text")
    options = parser.parse_args()
    met = []
    for name, (draw, analyse) in DESIGNS.items():
        if options.only not in name:
            continue
        for people in (20, 200):
            results = (analyse(draw(seed, people)) for seed in range(options.studies))
            rate = 100 * float(np.mean([calls_an_effect_clear(result) for result in results]))
            met.append(at_most(f"{name}, {people} people, per cent", rate, TARGET))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
