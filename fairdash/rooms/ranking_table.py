"""A case's ranking as the table that participants read."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fairdash.ranking.candidates import read_out
from fairdash.rooms.questionnaire import Case
from fairdash.wording.numbers import dollars

FAIRNESS_QUESTION = "How fair is this?"
SCHOLARSHIPS = "A school committee proposes these scholarships."


@dataclass(frozen=True)
class RankingTable:
    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]
    totals: str  # A sentence on each group's money, or "" if there are no awards.


@lru_cache(maxsize=500)
def table_of(case: Case) -> RankingTable | None:
    """The table for a case, or None if it has no ranking.

    The case's name and its metrics are left out, because they would suggest an answer.
    """
    ranking = case.ranking
    if not ranking:
        return None
    candidates = (ranking.names, ranking.groups, [f"{score:g}" for score in ranking.scores])
    if not case.awards:
        places = [str(index + 1) for index in range(len(ranking))]
        rows = zip(places, *candidates, strict=True)
        return RankingTable(("Place", "Name", "Group", "Score"), list(rows), "")
    awards = read_out(ranking, np.array(case.awards)).awards
    totals = ", ".join(f"{a.group} ({a.people}) {dollars(a.amount)}" for a in awards)
    rows = zip(*candidates, map(dollars, case.awards), strict=True)
    return RankingTable(("Student", "Group", "Grade", "Award"), list(rows), f"In all: {totals}.")
