"""Everyday names for the notions of fairness in classification."""

from dataclasses import dataclass

import pandas as pd

from fairdash.wording.numbers import listed


@dataclass(frozen=True)
class Notion:
    name: str  # Its everyday name.
    term: str  # What researchers call it.
    rate: str  # The rate that should be equal in every group.
    meaning: str  # In general words. A `Story` says it in those of one setting.


NOTION_WORDS = {
    "DP": Notion(
        "Equal flagging",
        "demographic parity",
        "flagged, of everyone",
        "Each group should be flagged equally often, whatever truly happened.",
    ),
    "EP": Notion(
        "Equal accuracy",
        "error parity",
        "predicted rightly, of everyone",
        "The algorithm should be right equally often for each group.",
    ),
    "FDP": Notion(
        "Equal false alarms",
        "false discovery parity",
        "wrong, of those flagged",
        "A flag should be equally likely to be wrong, whichever group it falls on.",
    ),
    "FNP": Notion(
        "Equal misses",
        "false negative parity",
        "missed, of the true cases",
        "True cases should be missed equally often in each group.",
    ),
    "FPP": Notion(
        "Equal wrongful flags",
        "false positive parity",
        "flagged, of those who were fine",
        "Someone who was fine should run the same risk of a flag in each group.",
    ),
    "FOP": Notion(
        "Equal false comfort",
        "false omission parity",
        "true cases, of those cleared",
        "An all-clear should be equally likely to be wrong, whichever group gets it.",
    ),
}


def notion_name(notion: str) -> str:
    return (
        f"{NOTION_WORDS[notion].name} ({notion})" if notion in NOTION_WORDS else "No clear notion"
    )


def blame(table: pd.DataFrame) -> str:
    """A sentence on which notions blame which algorithm, from the table of `side_by_side`."""
    notions_by_algorithm = table[table["blamed"]].groupby("algorithm")["notion"].agg(list)
    clauses = []
    for algorithm, notions in notions_by_algorithm.items():
        verb = "blames" if len(notions) == 1 else "blame"
        clauses.append(f"{_names_or_count(notions)} {verb} {algorithm}")
    if not clauses:
        return "Every notion calls it a tie"
    if len(clauses) == 2:
        return f"The notions disagree: {clauses[0]}, but {clauses[1]}"
    clause = clauses[0]
    return f"{clause[0].upper()}{clause[1:]}; no notion blames the other"


def _names_or_count(notions: list[str]) -> str:
    if len(notions) > 2:
        return f"{len(notions)} notions"
    return listed([NOTION_WORDS[notion].name.lower() for notion in notions])
