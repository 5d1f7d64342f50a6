"""How often the defaults report what is not there, from a CSV file to the drafted findings."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fairdash
from benchmarks import continuous_studies, studies
from benchmarks.timing import at_most
from fairdash.analyses.model import Model
from fairdash.findings.drafting import outline
from fairdash.findings.evidence import evidence_sharing_fits

TARGET = 8  # per cent


def calls_an_effect_clear(ratings: fairdash.Ratings) -> bool:
    """Whether any finding of a new study's draft does."""
    working = evidence_sharing_fits()
    found = [working(finding, ratings) for finding in outline(ratings) if finding.term]
    if not found or any(not each.effect or each.effect.sureness == "Not tested" for each in found):
        verdicts = [each.conclusion.how_sure for each in found]
        raise RuntimeError(f"A study could not be tested: {verdicts}")
    return any(evidence.effect and evidence.effect.is_clear for evidence in found)


def doubts_the_straight_line(ratings: fairdash.Ratings) -> bool:
    result = Model(factors=ratings.design.varied, covariates=["age"]).run(ratings)
    return any("straight line" in warning for warning in result.warnings)


@dataclass(frozen=True)
class NullStudy:
    """A design with no true effect: how to draw it, how it should be read, and what counts as a
    false alarm."""

    draw: Callable[[int], pd.DataFrame]
    varied: Sequence[str]
    sampled: Sequence[str] = ()
    alarm: Callable[[fairdash.Ratings], bool] = calls_an_effect_clear
    kind: str = "ordinal"

    def raises_an_alarm(self, seed: int, folder: Path) -> bool:
        file = folder / "study.csv"
        self.draw(seed).to_csv(file, index=False)
        ratings = fairdash.read_ratings(file)
        design = ratings.design
        if (set(design.varied), set(design.sampled)) != (set(self.varied), set(self.sampled)):
            raise RuntimeError(f"Study {seed} was misread: {design}")
        if ratings.kind != self.kind:
            raise RuntimeError(f"Study {seed} was misread as {ratings.kind}.")
        return self.alarm(ratings)


DESIGNS = {
    "People differ in their response": NullStudy(
        partial(studies.vignettes, response_sd=1.3), ["decider"], ["vignette"]
    ),
    "Vignettes differ": NullStudy(
        partial(studies.vignettes, item_sd=1.0), ["decider"], ["vignette"]
    ),
    "The paper's, people differing by scenario": NullStudy(
        partial(studies.rankings, response_sd=1.3), ["scenario", "advantage"]
    ),
    "Four vignettes in each condition": NullStudy(
        partial(studies.vignettes, people=60, each=4, item_sd=1.0), ["decider"], ["vignette"]
    ),
    "Four vignettes, numbered alike in each condition": NullStudy(
        partial(studies.crossed, item_response_sd=1.0), ["condition"], ["vignette"]
    ),
    "Four vignettes, one condition a person": NullStudy(
        partial(studies.crossed, within=False, item_sd=1.0, item_response_sd=0.5),
        ["condition"],
        ["vignette"],
    ),
    "Latin square": NullStudy(studies.latin_square, ["condition"], ["vignette"]),
    "2 × 2 × 3": NullStudy(studies.factorial, ["decider", "stakes", "topic"]),
    "Yes/no pairs": NullStudy(studies.yes_no_pairs, ["decider"]),
    "Yes/no pairs of vignettes": NullStudy(
        partial(studies.yes_no_pairs, sd=2.0, items=8, item_sd=1.0), ["decider"], ["vignette"]
    ),
    "Linear age": NullStudy(studies.ages, ["condition"], alarm=doubts_the_straight_line),
}
CONTINUOUS_DESIGNS = {
    f"Continuous: {answer}, {layout}": NullStudy(
        partial(continuous_studies.null_study, answer=answer, layout=layout),
        ["decider"],
        ["vignette"] if layout == "vignettes" else [],
        kind="continuous",
    )
    for answer in continuous_studies.ANSWERS
    for layout in continuous_studies.LAYOUTS
}
DESIGNS |= CONTINUOUS_DESIGNS


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument(
        "--only", default="", help="the designs whose names hold this text, such as Continuous"
    )
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for name, design in DESIGNS.items():
            if options.only in name:
                alarms = [design.raises_an_alarm(s, Path(folder)) for s in range(options.studies)]
                met.append(at_most(f"{name}, per cent", 100 * float(np.mean(alarms)), TARGET))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
