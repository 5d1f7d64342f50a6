"""The 2024 paper's estimates, each as a weighted sum of one condition's cell means."""

from dataclasses import dataclass

from fairdash.ranking.scenarios import OTHER_GROUP
from fairdash.studies.published import ranking_table

Cell = tuple[str, str]  # scenario, advantage


@dataclass(frozen=True)
class Target:
    kind: str
    table: str
    name: str
    printed: float
    weights: dict[Cell, int]


def advantages(condition: str) -> list[str]:
    """The baseline first: black or purple."""
    design = ranking_table("design").set_index("condition")
    return sorted(str(design.loc[condition, "groups"]).split("/"))


def targets(condition: str) -> list[Target]:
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
        found.append(Target("Contrasts", row["table"], name, row["estimate"], {a: 1, b: -1}))
    for row in rows["race"]:
        weights = {(row["scenario"], first): 1, (row["scenario"], second): -1}
        name = f"{row['scenario']}: {first} − {second}"
        found.append(Target("Race contrasts", row["table"], name, row["estimate"], weights))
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
            found.append(Target("Coefficients", row["table"], name, row["estimate"], weights))
    return found
