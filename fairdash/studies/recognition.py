"""Recognises the 2024 study's conditions and scenarios in any ratings."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.studies.published import ranking_table
from fairdash.studies.sample import SCALE, as_sample
from fairdash.studies.scenarios import GRADES, OTHER_GROUP, SCENARIOS, SPLITS, Scenario
from fairdash.tables.text import name_key

_NAMES = {"scenario": SCENARIOS, "advantage": OTHER_GROUP, "split": SPLITS, "grades": GRADES}
_NEEDED = (
    "This view needs the 2024 study's design: a six-point scale, and the factors scenario, "
    "advantage and condition (1 to 12; or split and grades)."
)


def judged_scenario(cell: Ratings) -> Scenario | None:
    """The one ranking that all of these ratings are about, if the study showed it."""
    known = {
        name_key(factor): cell.levels(factor)[0]
        for factor in cell.factors
        if len(cell.levels(factor)) == 1
    }
    if condition := _conditions().get(known.get("condition", "")):
        groups = sorted(str(condition["groups"]).split("/"))
        if known.setdefault("advantage", groups[0]).casefold() in groups:
            known = {"split": str(condition["split"]), "grades": str(condition["grades"]), **known}
    spelled = {key: _spelled_as(known.get(key, ""), names) for key, names in _NAMES.items()}
    name, split = spelled["scenario"], spelled["split"]
    if not name or not split:
        return None
    return Scenario(
        name, split, spelled["grades"] or "dissimilar", spelled["advantage"] or "purple"
    )


def as_study(ratings: Ratings) -> Ratings:
    """The same ratings under the study's own names. Any of the 12 conditions may be absent."""
    factors = {name_key(factor): factor for factor in ratings.factors}
    identifies = ["split", "grades"] if {"split", "grades"} <= set(factors) else ["condition"]
    if len(ratings.scale) != len(SCALE):
        raise InputError(f"{_NEEDED} These ratings have {len(ratings.scale)} points.")
    if absent := [name for name in ("scenario", "advantage", *identifies) if name not in factors]:
        raise InputError(f"{_NEEDED} These ratings have no {quoted(absent)}.")

    design = ranking_table("design")
    design = design.assign(advantage=design["groups"].str.split("/")).explode("advantage")
    rows = ratings.frame[["participant", "rating"]]
    for name in ("scenario", "advantage", *identifies):
        expected = _NAMES.get(name) or design["condition"].unique().tolist()
        spelled = {level: _spelled_as(level, expected) for level in ratings.levels(factors[name])}
        if unknown := [level for level, match in spelled.items() if not match]:
            raise InputError(f"{_NEEDED} The study has no {name} {quoted(unknown)}.")
        rows[name] = ratings.frame[factors[name]].map(spelled).astype(str)
    matched = pd.merge(rows, design, on=["advantage", *identifies])
    if len(matched) < len(rows):
        raise InputError(f"{_NEEDED} Here, a condition names other groups than the study's did.")
    study = as_sample(matched[["participant", "rating", "condition", "scenario", "advantage"]])
    return replace(study, notes=ratings.notes, origin=ratings.origin)


@cache
def _conditions() -> dict[Hashable, dict[Hashable, Any]]:
    return ranking_table("design").set_index("condition").to_dict("index")


def _spelled_as(level: str, names: Iterable[str]) -> str | None:
    """The study's name for a level, whatever its case, spaces and punctuation."""
    key = name_key(level).replace("vs", "v")
    return next((name for name in names if name_key(name) == key), None)
