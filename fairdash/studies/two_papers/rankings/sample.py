"""The bundled sample: simulated ratings with the design of the 2024 study."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from fairdash.locations import DATA
from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.table import Ratings
from fairdash.studies.two_papers.published import CELL, printed_tables, ranking_table
from fairdash.studies.two_papers.rankings.scenarios import GRADES, OTHER_GROUP, SCENARIOS, SPLITS

SAMPLE_FILE = DATA / "ranking" / "simulated_sample.csv"
SAMPLE_ORIGIN = Origin("Simulated", "sample of the 2024 ranking study")
SCALE = ["1 Not fair at all", "2", "3", "4", "5", "6 Completely fair"]


def ranking_sample() -> Ratings:
    """12 conditions x 40 participants x 7 scenarios x 2 advantages. No real person gave these."""
    sample = _load()
    return replace(sample, frame=sample.frame.copy(), scale=list(SCALE), notes=list(sample.notes))


def as_sample(rows: pd.DataFrame) -> Ratings:
    """Ratings from the columns participant, rating, condition, scenario and advantage."""
    design = ranking_table("design")
    levels = {
        "condition": list(design["condition"]),
        "split": list(SPLITS),
        "grades": list(GRADES),
        "groups": list(design["groups"].unique()),
        "scenario": list(SCENARIOS),
        "advantage": list(OTHER_GROUP),
    }
    rows = rows.merge(design, on="condition")
    frame = rows[["participant", "rating"]].astype({"participant": "category"})
    for factor, order in levels.items():
        frame[factor] = pd.Categorical(rows[factor], order).remove_unused_categories()
    notes = [
        "These ratings are simulated: no real person gave them. They were tuned until analysing "
        "them gives the paper's printed results."
    ]
    varied = Design(["scenario", "condition", "advantage"], is_stated=True)
    return Ratings(frame, SCALE, notes, SAMPLE_ORIGIN, design=varied)


@cache
def _load() -> Ratings:
    return as_sample(pd.read_csv(SAMPLE_FILE, dtype={"condition": str}))


def printed_in(sample: Ratings, cells: pd.DataFrame, factors: Sequence[str]) -> list[str]:
    """For each summarised cell of the sample, the table that prints its share, or ""."""
    printed = printed_tables()
    combination = np.ravel_multi_index(
        [sample.codes(f) for f in CELL], [len(sample.levels(f)) for f in CELL]
    )
    rows = np.unique(combination, return_index=True)[1]
    levels = {
        f: np.take(sample.levels(f), sample.codes(f)[rows]).tolist() for f in {*CELL, *factors}
    }
    tables: dict[tuple[str, ...], str] = {}
    for at in range(len(rows)):
        shown, cell = (tuple(levels[f][at] for f in names) for names in (factors, CELL))
        tables[shown] = "" if shown in tables else printed.get(cell, "")  # pooled is not printed
    return [tables[shown] for shown in zip(*(cells[f].tolist() for f in factors), strict=True)]
