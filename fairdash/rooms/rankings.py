"""Rankings as cases to rate: the 2024 paper's, and how any is laid out for people."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, Case, Found, Questionnaire
from fairdash.studies.two_papers.published import CELL, printed_shares
from fairdash.studies.two_papers.rankings.estimates import advantages, scenario_in
from fairdash.studies.two_papers.rankings.sample import SCALE
from fairdash.studies.two_papers.rankings.scenarios import SCENARIOS
from fairdash.wording.numbers import dollars

QUESTION = "How fair is this?"
SCHOLARSHIPS = "A school committee proposes these scholarships."


@dataclass(frozen=True)
class Layout:
    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]
    totals: str


@lru_cache(maxsize=50)
def papers_rankings(conditions: tuple[str, ...]) -> Questionnaire:
    cases = []
    for condition in conditions:
        for scenario in SCENARIOS:
            for advantage in advantages(condition):
                ranking = scenario_in(condition, scenario, advantage).ranking
                awards = tuple(linear_awards(len(ranking)).tolist())
                cases.append(Case((condition, scenario, advantage), SCHOLARSHIPS, ranking, awards))
    printed = tuple(
        Found(EACH_CASE, tuple(row[:-1]), row[-1], 40)
        for row in printed_shares()[[*CELL, "share"]].to_numpy().tolist()
    )
    baseline = Baseline("Published", "Alkhathlan et al. 2024", printed)
    return Questionnaire(
        QUESTION, tuple(SCALE), tuple(CELL), tuple(cases), ("condition",), baseline=baseline
    )


@lru_cache(maxsize=500)
def laid_out(case: Case) -> Layout | None:
    """Its name and its metrics stay out of it, as they would give a verdict away."""
    if not (ranking := case.ranking):
        return None
    people = (ranking.names, ranking.groups, [f"{score:g}" for score in ranking.scores])
    if not case.awards:
        places = [str(at + 1) for at in range(len(ranking))]
        rows = zip(places, *people, strict=True)
        return Layout(("Place", "Name", "Group", "Score"), list(rows), "")
    groups = read_out(ranking, np.array(case.awards)).awards
    totals = ", ".join(f"{g.group} ({g.people}) {dollars(g.amount)}" for g in groups)
    rows = zip(*people, map(dollars, case.awards), strict=True)
    return Layout(("Student", "Group", "Grade", "Award"), list(rows), f"In all: {totals}.")
