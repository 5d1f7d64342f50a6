"""Makes up the example study and its export: `python -m fairdash.studies.example.generator`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.analyses.standard import overview
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.findings.replay import replayed
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study import Study
from fairdash.importing.reading import read_ratings
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.locations import EXAMPLE_EXPORT, EXAMPLE_STUDY
from fairdash.tables.export import ORIGIN_COLUMN

SEED = 14
PEOPLE = 120
_SCALE = ["Very unfair", "Unfair", "Neither fair nor unfair", "Fair", "Very fair"]
# Each kind of evidence has an effect on the ratings, in log odds, and words for its scenario.
_EVIDENCE = {
    "Work sample": (1.4, "a two-hour task like those of the job"),
    "Written CV": (0.6, "the jobs and qualifications in their CVs"),
    "Video": (-0.6, "their faces and voices in a recorded interview"),
    "Social media": (-1.5, "what they have posted in public over five years"),
}
_DECIDERS = {"A recruiter": 0.45, "An algorithm": -0.45}


def export() -> pd.DataFrame:
    """A made-up survey export with a row for each person.

    Each person reads about one decider, and rates every kind of evidence.
    """
    rng = np.random.default_rng(SEED)
    decider = np.resize(list(_DECIDERS), PEOPLE)
    person_effects = rng.normal(0, 0.8, PEOPLE) + [_DECIDERS[name] for name in decider]
    table = pd.DataFrame(
        {"participant": [f"S{n + 1}" for n in range(PEOPLE)], "condition": decider}
    )
    for name, (effect, _) in _EVIDENCE.items():
        latent = person_effects + effect + rng.logistic(size=PEOPLE)
        table[name] = np.take(_SCALE, np.searchsorted([-2.2, -0.7, 0.2, 2.0], latent))
    return table.assign(**{ORIGIN_COLUMN: "Simulated"})


def example() -> Study:
    """The example study, drafted from the export and then edited as an author might."""
    settings = ImportSettings(
        design=["scenario", "condition"],
        sampled=[],
        names={"scenario": "evidence", "condition": "decider"},
    )
    ratings = read_ratings(EXAMPLE_EXPORT, **vars(settings)).with_meanings({"": "found it fair"})
    scenarios = [
        Scenario(
            {"decider": decider, "evidence": name},
            f"A firm has 400 applicants for ten posts. **{decider}** chooses whom to interview, "
            f"going only by {what}.",
        )
        for name, (_, what) in _EVIDENCE.items()
        for decider in _DECIDERS
    ]
    drafted = Study(
        ratings,
        title="Who should sift job applications? (a simulated example)",
        summary="**A computer made up these answers**, to show what a study looks like in "
        "fairdash. Rewrite a finding, present it or share it: your changes stay in this tab.",
        question="How fair is this way of choosing?",
        scenarios=scenarios,
        settings=settings,
    )
    *terms, participants = drafted.findings
    heatmap = Finding(
        replayed(overview(ratings, None)[0], ratings), shown={"cell": "An algorithm|Video"}
    )
    heatmap = heatmap.with_text("claim", "A work sample seems fairest, whoever does the sifting")
    edited = replace(
        drafted, findings=[*terms[:2], heatmap, *terms[2:], participants], is_draft=False
    )
    return edited.with_computed_text(evidence_sharing_fits())


if __name__ == "__main__":
    EXAMPLE_EXPORT.parent.mkdir(exist_ok=True)
    export().to_csv(EXAMPLE_EXPORT, index=False)
    example().save(EXAMPLE_STUDY)
