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
    """Simulated ratings with the design of the 2024 study. No real person gave them.

    There are 12 conditions of 40 participants, who each rate 7 scenarios with 2 advantaged groups.
    """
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
    """For each row of `cells`, the paper's table that prints its share, or "" if none does.

    `cells` summarises the sample by `factors`. A row that pools several of the paper's cells has
    no printed share.
    """
    printed = printed_tables()
    # Look at one rating from each of the paper's cells.
    paper_cell = np.ravel_multi_index(
        [sample.codes(factor) for factor in CELL], [len(sample.levels(factor)) for factor in CELL]
    )
    rows = np.unique(paper_cell, return_index=True)[1]
    levels = {
        factor: np.take(sample.levels(factor), sample.codes(factor)[rows]).tolist()
        for factor in {*CELL, *factors}
    }
    tables: dict[tuple[str, ...], str] = {}
    for index in range(len(rows)):
        shown = tuple(levels[factor][index] for factor in factors)
        is_pooled = shown in tables
        cell = tuple(levels[factor][index] for factor in CELL)
        tables[shown] = "" if is_pooled else printed.get(cell, "")
    columns = [cells[factor].tolist() for factor in factors]
    return [tables[shown] for shown in zip(*columns, strict=True)]
