"""Recognises the 2024 study's conditions and scenarios in any ratings."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import OtherDesign
from fairdash.errors import InputError, quoted
from fairdash.memoizing import once_per_object
from fairdash.ratings.table import Ratings
from fairdash.studies.two_papers.published import ranking_table
from fairdash.studies.two_papers.rankings.sample import SCALE, as_sample
from fairdash.studies.two_papers.rankings.scenarios import (
    GRADES,
    OTHER_GROUP,
    SCENARIOS,
    SPLITS,
    Scenario,
)
from fairdash.tables.text import name_key

_NAMES = {"scenario": SCENARIOS, "split": SPLITS, "grades": GRADES, "advantage": OTHER_GROUP}
_NEEDED = (
    "This view needs the 2024 study's design: a six-point scale, and the factors scenario, "
    "advantage and condition (1 to 12; or split and grades)."
)


def has_study_scenarios(ratings: Ratings) -> bool:
    """Whether the ratings have a factor `scenario` with exactly the study's seven levels."""
    return "scenario" in ratings.factors and set(ratings.levels("scenario")) == set(SCENARIOS)


def judged_scenarios(cell: Ratings) -> list[Scenario]:
    """The study's rankings that these ratings are about.

    The list is empty unless every rating can be matched to one of them.
    """
    factors = {name_key(factor): factor for factor in cell.factors}
    columns = {key: factors[key] for key in (*_NAMES, "condition") if key in factors}
    if not {"scenario", "advantage"} <= set(columns):
        return []
    scenarios = set()
    for row in set(zip(*(cell.frame[name].tolist() for name in columns.values()), strict=True)):
        levels = dict(zip(columns, map(str, row), strict=True))
        condition = _conditions().get(levels.get("condition", ""), {})
        # A condition's number gives the split and the grades, if its groups are the study's.
        if levels["advantage"].casefold() in condition.get("groups", "").split("/"):
            levels = {"split": condition["split"], "grades": condition["grades"], **levels}
        study_names = [_study_name_for(levels.get(key, ""), names) for key, names in _NAMES.items()]
        if not all(study_names):
            return []
        scenarios.add(Scenario(*map(str, study_names)))
    return list(scenarios)


@once_per_object
def has_study_design(ratings: Ratings) -> bool:
    try:
        as_study(ratings)
    except InputError:
        return False
    return True


def as_study(ratings: Ratings) -> Ratings:
    """The same ratings, under the study's own names for its factors and levels.

    Any of the 12 conditions may be absent. Ratings of another design raise `OtherDesign`.
    """
    factors = {name_key(factor): factor for factor in ratings.factors}
    condition_columns = (
        ["split", "grades"] if {"split", "grades"} <= set(factors) else ["condition"]
    )
    if ratings.kind != "ordinal":
        raise OtherDesign(f"{_NEEDED} These answers are not on a scale of points.")
    if len(ratings.scale) != len(SCALE):
        raise OtherDesign(f"{_NEEDED} These ratings have {len(ratings.scale)} points.")
    if absent := [
        name for name in ("scenario", "advantage", *condition_columns) if name not in factors
    ]:
        raise OtherDesign(f"{_NEEDED} These ratings have no {quoted(absent)}.")

    ratings = ratings.complete(
        [factors[name] for name in ("scenario", "advantage", *condition_columns)]
    )
    design = ranking_table("design")
    design = design.assign(advantage=design["groups"].str.split("/")).explode("advantage")
    rows = ratings.frame[["participant", "rating"]]
    for name in ("scenario", "advantage", *condition_columns):
        expected = _NAMES.get(name) or design["condition"].unique().tolist()
        study_names = {
            level: _study_name_for(level, expected) for level in ratings.levels(factors[name])
        }
        if unknown := [level for level, match in study_names.items() if not match]:
            raise OtherDesign(f"{_NEEDED} The study has no {name} {quoted(unknown)}.")
        rows[name] = ratings.frame[factors[name]].map(study_names).astype(str)
    matched = pd.merge(rows, design, on=["advantage", *condition_columns])
    if len(matched) < len(rows):
        raise OtherDesign(f"{_NEEDED} Here, a condition names other groups than the study's did.")
    study = as_sample(matched[["participant", "rating", "condition", "scenario", "advantage"]])
    return replace(study, notes=ratings.notes, origin=ratings.origin)


@cache
def _conditions() -> dict[Hashable, dict[Hashable, Any]]:
    return ranking_table("design").set_index("condition").to_dict("index")


def _study_name_for(level: str, names: Iterable[str]) -> str | None:
    """The study's name for a level, whatever its case, spaces and punctuation."""
    key = name_key(level).replace("vs", "v")
    return next((name for name in names if name_key(name) == key), None)
