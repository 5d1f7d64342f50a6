"""The rankings of Alkhathlan et al. 2024, as a questionnaire for a room."""

import random
from collections.abc import Sequence
from functools import cache

import pandas as pd

from fairdash.errors import InputError
from fairdash.ranking.candidates import linear_awards
from fairdash.rooms.questionnaire import (
    EACH_CASE,
    Baseline,
    BaselineRow,
    Case,
    Column,
    Questionnaire,
)
from fairdash.rooms.ranking_table import FAIRNESS_QUESTION, SCHOLARSHIPS
from fairdash.rooms.stored_programme import register_rankings_builder
from fairdash.studies.two_papers.published import CELL, printed_shares, ranking_table
from fairdash.studies.two_papers.rankings.estimates import advantages, scenario_in
from fairdash.studies.two_papers.rankings.sample import SCALE, as_sample, ranking_sample
from fairdash.studies.two_papers.rankings.scenarios import SCENARIOS

RANKING = "ranking"  # The questionnaire's activity.
HALF = len(SCENARIOS)
WHOLE = 2 * len(SCENARIOS)  # A condition has each scenario twice: once with each group ahead.
_PARTICIPANTS_PER_CONDITION = 40


def paper_questionnaire(
    conditions: Sequence[str], rankings_each: int = HALF, paced: bool = False
) -> Questionnaire:
    """The rankings of some of the paper's conditions, "1" to "12".

    Each participant rates the `WHOLE` of one condition, or `HALF` of it. Rooms that stored only
    these three arguments are rebuilt by this function, so the cases and their order must stay.
    """
    known = set(ranking_table("design")["condition"])
    if not conditions or not set(conditions) <= known or rankings_each not in (HALF, WHOLE):
        raise InputError("This is not a programme that a room can run.")
    cases = tuple(
        _case(condition, scenario, advantage, names_condition=len(conditions) > 1)
        for condition in conditions
        for scenario in SCENARIOS
        for advantage in advantages(condition)
    )
    # With one made-up rating for each case, the sample's own code gives its factors and design.
    cells = pd.DataFrame([case.levels for case in cases], columns=CELL)
    like_sample = as_sample(cells.assign(participant="", rating=1))
    columns = tuple(
        Column(factor, tuple(like_sample.levels(factor)), tuple(like_sample.frame[factor]))
        for factor in like_sample.factors
    )
    return Questionnaire(
        FAIRNESS_QUESTION,
        tuple(SCALE),
        tuple(CELL),
        cases,
        between=("condition",),
        baseline=_published_shares(conditions),
        blocks=_blocks(rankings_each, paced),
        activity=RANKING,
        columns=columns,
        design=tuple(like_sample.design.varied),
    )


def sample_ratings(case: Case) -> list[int]:
    """The simulated sample's ratings of one of the questionnaire's cases, for a rehearsal."""
    return _sample_by_cell()[case.levels]


@cache
def _sample_by_cell() -> dict[object, list[int]]:
    return dict(ranking_sample().frame.groupby(CELL)["rating"].agg(list).items())


def _case(condition: str, scenario: str, advantage: str, names_condition: bool) -> Case:
    levels = (condition, scenario, advantage)
    ranking = scenario_in(*levels).ranking
    awards = tuple(linear_awards(len(ranking)).tolist())
    label: tuple[str, ...] = (scenario, advantage)
    if names_condition:
        label = (f"Condition {condition}", *label)
    return Case(levels, SCHOLARSHIPS, ranking, awards, key="|".join(levels), label=label)


def _blocks(rankings_each: int, paced: bool) -> tuple[tuple[int, ...], ...]:
    """Which of a condition's fourteen rankings each of its participants gets.

    A half has every scenario once, with the two groups ahead by turns. Neighbours get opposite
    halves. A paced room uses only the first block, in one fixed random order.
    """
    if rankings_each == WHOLE:
        blocks = [list(range(WHOLE))]
    else:
        blocks = [
            [2 * scenario + (scenario + first) % 2 for scenario in range(HALF)] for first in (1, 0)
        ]
    if paced:
        generator = random.Random("order:0")
        blocks = [sorted(blocks[0], key=lambda _: generator.random())]
    return tuple(tuple(block) for block in blocks)


def _published_shares(conditions: Sequence[str]) -> Baseline:
    printed = printed_shares()
    printed = printed[printed["condition"].isin(conditions)]
    rows = tuple(
        BaselineRow(EACH_CASE, tuple(levels), share, _PARTICIPANTS_PER_CONDITION)
        for *levels, share in printed[[*CELL, "share"]].to_numpy().tolist()
    )
    return Baseline("Published", "Alkhathlan et al. 2024", rows)


register_rankings_builder(paper_questionnaire)
