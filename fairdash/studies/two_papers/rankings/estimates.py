"""The 2024 paper's estimates, each as a weighted sum of one condition's cell means."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

from fairdash.studies.two_papers.published import ranking_table
from fairdash.studies.two_papers.rankings.scenarios import OTHER_GROUP, Scenario

Cell = tuple[str, str]  # A scenario and an advantaged group.
_Row = dict[Hashable, Any]


@dataclass(frozen=True)
class PrintedEstimate:
    """A contrast or coefficient in the paper, with the weights that give it from cell means."""

    kind: str
    table: str
    name: str
    printed: float
    weights: dict[Cell, int]


def advantages(condition: str) -> list[str]:
    """The condition's two groups. The paper's baseline, black or purple, is first."""
    return sorted(_conditions()[condition]["groups"].split("/"))


def scenario_in(condition: str, name: str, advantage: str) -> Scenario:
    """The ranking that a condition showed for this scenario name and advantaged group."""
    design = _conditions()[condition]
    return Scenario(name, design["split"], design["grades"], advantage)


@cache
def _conditions() -> dict[Hashable, dict[Hashable, Any]]:
    return ranking_table("design").set_index("condition").to_dict("index")


def printed_estimates(condition: str) -> list[PrintedEstimate]:
    """Every contrast and usable coefficient that the paper prints for one condition."""
    first = advantages(condition)[0]
    second = OTHER_GROUP[first]
    coefficients = [row for row in _rows("coefficients", condition) if row["usable"]]
    return [
        *(_contrast(row) for row in _rows("contrasts", condition)),
        *(_race_contrast(row, first, second) for row in _rows("race", condition)),
        *(_coefficient(row, first, second) for row in coefficients),
    ]


def _rows(table: str, condition: str) -> list[_Row]:
    return [row for row in ranking_table(table).to_dict("records") if row["condition"] == condition]


def _contrast(row: _Row) -> PrintedEstimate:
    a = (row["scenario_a"], row["advantage_a"])
    b = (row["scenario_b"], row["advantage_b"])
    name = f"{' · '.join(a)} − {' · '.join(b)}"
    return PrintedEstimate("Contrasts", row["table"], name, row["estimate"], {a: 1, b: -1})


def _race_contrast(row: _Row, first: str, second: str) -> PrintedEstimate:
    weights = {(row["scenario"], first): 1, (row["scenario"], second): -1}
    name = f"{row['scenario']}: {first} − {second}"
    return PrintedEstimate("Race contrasts", row["table"], name, row["estimate"], weights)


def _coefficient(row: _Row, first: str, second: str) -> PrintedEstimate:
    """A scenario's effect in the first group, or how much greater it is in the second."""
    scenario, baseline = row["scenario"], row["baseline"]
    if row["advantage"] == second:
        term = f"{scenario} × {second}"
        weights = {
            (scenario, second): 1,
            (baseline, second): -1,
            (scenario, first): -1,
            (baseline, first): 1,
        }
    else:
        term = scenario
        weights = {(scenario, first): 1, (baseline, first): -1}
    name = f"{term}, against {baseline} ({row['baseline_basis']})"
    return PrintedEstimate("Coefficients", row["table"], name, row["estimate"], weights)
