"""The 2024 paper's estimates, each as a weighted sum of one condition's cell means."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

from fairdash.studies.two_papers.published import ranking_table
from fairdash.studies.two_papers.rankings.scenarios import OTHER_GROUP, Scenario

Cell = tuple[str, str]  # scenario, advantage


@dataclass(frozen=True)
class PrintedEstimate:
    kind: str
    table: str
    name: str
    printed: float
    weights: dict[Cell, int]


def advantages(condition: str) -> list[str]:
    """The baseline first: black or purple."""
    return sorted(_conditions()[condition]["groups"].split("/"))


def scenario_in(condition: str, name: str, advantage: str) -> Scenario:
    design = _conditions()[condition]
    return Scenario(name, design["split"], design["grades"], advantage)


@cache
def _conditions() -> dict[Hashable, dict[Hashable, Any]]:
    return ranking_table("design").set_index("condition").to_dict("index")


def printed_estimates(condition: str) -> list[PrintedEstimate]:
    first = advantages(condition)[0]
    second = OTHER_GROUP[first]
    rows = {
        name: [
            row for row in ranking_table(name).to_dict("records") if row["condition"] == condition
        ]
        for name in ("contrasts", "race", "coefficients")
    }
    found = []
    for row in rows["contrasts"]:
        a, b = ((row[f"scenario_{side}"], row[f"advantage_{side}"]) for side in "ab")
        name = f"{' · '.join(a)} − {' · '.join(b)}"
        found.append(
            PrintedEstimate("Contrasts", row["table"], name, row["estimate"], {a: 1, b: -1})
        )
    for row in rows["race"]:
        weights = {(row["scenario"], first): 1, (row["scenario"], second): -1}
        name = f"{row['scenario']}: {first} − {second}"
        found.append(
            PrintedEstimate("Race contrasts", row["table"], name, row["estimate"], weights)
        )
    for row in rows["coefficients"]:
        scenario, baseline = row["scenario"], row["baseline"]
        weights = {(scenario, first): 1, (baseline, first): -1}
        if row["advantage"] == second:
            weights = {(scenario, second): 1, (baseline, second): -1} | {
                cell: -weight for cell, weight in weights.items()
            }
            scenario += f" × {second}"
        name = f"{scenario}, against {baseline} ({row['baseline_basis']})"
        if row["usable"]:
            found.append(
                PrintedEstimate("Coefficients", row["table"], name, row["estimate"], weights)
            )
    return found
