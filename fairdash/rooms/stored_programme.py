"""Reads a room's programme from the database. This is the one place that knows its old formats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import Questionnaire

# Given the conditions, the rankings for each participant, and whether the room is paced.
RankingsBuilder = Callable[[Sequence[str], int, bool], Questionnaire]
_build_rankings: RankingsBuilder | None = None


def register_rankings_builder(builder: RankingsBuilder) -> None:
    """Say how to build the questionnaire of a room that stored only a paper's `conditions`.

    The bundled study that has those conditions calls this, because `rooms` imports no study.
    """
    global _build_rankings
    _build_rankings = builder


def read_programme(stored: Mapping[str, Any]) -> Programme:
    """The programme that this JSON object describes.

    Up to schema 0004, a room may have no `questionnaire`. It then has either `own`, which is a
    questionnaire with two fields named differently, or `conditions` and `rankings`. In a room
    from before sliders, the `estimate` of a baseline's row is called `share`.
    """
    if stored.get("own"):
        stored = {**stored, "questionnaire": _with_current_names(stored["own"])}
    if stored.get("questionnaire"):
        stored = {**stored, "questionnaire": _with_estimates(stored["questionnaire"])}
    programme = _validator().validate_python(stored)
    if stored.get("conditions"):
        assert _build_rankings, "importing fairdash.studies registers it"
        questionnaire = _build_rankings(stored["conditions"], stored["rankings"], programme.paced)
        return replace(programme, questionnaire=questionnaire)
    return programme


def _with_current_names(questionnaire: Mapping[str, Any]) -> dict[str, Any]:
    renamed = {**questionnaire, "sample_size": questionnaire["each"]}
    if baseline := questionnaire["baseline"]:
        renamed["baseline"] = {**baseline, "rows": baseline["found"]}
    return renamed


def _with_estimates(questionnaire: Mapping[str, Any]) -> Mapping[str, Any]:
    baseline = questionnaire.get("baseline")
    if not baseline:
        return questionnaire
    rows = [{"estimate": row.get("share"), **row} for row in baseline["rows"]]
    return {**questionnaire, "baseline": {**baseline, "rows": rows}}


@cache
def _validator() -> TypeAdapter[Programme]:
    """Validates the fields that it knows, and ignores any others."""
    return TypeAdapter(Programme)
