"""Recognises the 2024 study's conditions and scenarios in any ratings."""

from collections.abc import Iterable

from fairdash.ranking.scenarios import GRADES, OTHER_GROUP, SCENARIOS, SPLITS, Scenario
from fairdash.ratings.table import Ratings
from fairdash.studies.published import ranking_table
from fairdash.tables.text import name_key


def judged_scenario(cell: Ratings) -> Scenario | None:
    """The one ranking that all of these ratings are about, if the study showed it."""
    known = {
        name_key(factor): cell.levels(factor)[0]
        for factor in cell.factors
        if len(cell.levels(factor)) == 1
    }
    design = ranking_table("design").set_index("condition")
    if known.get("condition") in design.index:
        condition = design.loc[known["condition"]]
        if known.get("advantage", "").casefold() in str(condition["groups"]):
            known = {"split": str(condition["split"]), "grades": str(condition["grades"]), **known}
        known.setdefault("advantage", str(condition["groups"]).split("/")[0])
    name = spelled_as(known.get("scenario", ""), SCENARIOS)
    split = spelled_as(known.get("split", "").replace("vs", "v"), SPLITS)
    if not name or not split:
        return None
    grades = spelled_as(known.get("grades", ""), GRADES) or "dissimilar"
    advantage = spelled_as(known.get("advantage", ""), OTHER_GROUP) or "purple"
    return Scenario(name, split, grades, advantage)


def spelled_as(level: str, names: Iterable[str]) -> str | None:
    """The study's name for a level, whatever its case, spaces and punctuation."""
    return next((name for name in names if name_key(name) == name_key(level)), None)
