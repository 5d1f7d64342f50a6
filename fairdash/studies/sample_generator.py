"""Writes the bundled sample: `python -m fairdash.studies.sample_generator`."""

import numpy as np
import pandas as pd

from fairdash.ranking.metrics import kendall_distance
from fairdash.ranking.scenarios import SCENARIOS, Scenario
from fairdash.studies.published import ranking_table
from fairdash.studies.sample import SAMPLE_FILE
from fairdash.tables.export import ORIGIN_COLUMN

SEED = 2024
_THRESHOLDS = [-2.4, -1.1, 0.0, 1.1, 2.4]


def draw() -> pd.DataFrame:
    """Ratings that fall with distance from score order, and more so for dissimilar grades."""
    rng = np.random.default_rng(SEED)
    rows = []
    for design in ranking_table("design").to_dict("records"):
        slope = 1.1 if design["grades"] == "similar" else 1.3
        for person in range(design["participants"]):
            name, leniency = f"S{design['condition']:0>2}-{person + 1:02}", rng.normal()
            for scenario in SCENARIOS:
                distance = kendall_distance(Scenario(scenario, design["split"]).ranking.scores)
                for advantage in sorted(design["groups"].split("/")):
                    latent = 2 - slope * np.sqrt(distance) + leniency + rng.logistic()
                    rating = np.searchsorted(_THRESHOLDS, latent) + 1
                    rows.append((name, design["condition"], scenario, advantage, rating))
    return pd.DataFrame(
        rows, columns=["participant", "condition", "scenario", "advantage", "rating"]
    )


if __name__ == "__main__":
    draw().assign(**{ORIGIN_COLUMN: "Simulated"}).to_csv(SAMPLE_FILE, index=False)
