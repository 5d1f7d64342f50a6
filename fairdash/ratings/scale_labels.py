"""Splits the label of a point on a scale into its number and its words."""

import re

from fairdash.ratings import vocabulary
from fairdash.tables.text import as_number

_PREFIXED_CODE = re.compile(r"(?:A|AO|L)(\d{1,3})")  # LimeSurvey writes the fourth answer as "A4".
_CODED_LABEL = re.compile(r"\(?([+\-−]?\d{1,3})(?:\s*[-–—:=.)]\s*|\s+)\(?([^\d\s].*?)\)?")
_LABEL_THEN_CODE = re.compile(r"(\D.*?)\s*\(([+\-−]?\d{1,3})\)")
_LABEL_THEN_BARE_CODE = re.compile(r"(\D+?)[\s:=–-]*\s([+\-−]?\d{1,2})")


def code_and_label(answer: str) -> tuple[float | None, str]:
    """4 from "4", and 4 and "Fair" from "4 - Fair" or "Fair (4)"."""
    if (number := as_number(answer)) is not None:
        return number, ""
    if found := _PREFIXED_CODE.fullmatch(answer):
        return float(found[1]), ""
    if found := _CODED_LABEL.fullmatch(answer[:300]):
        return as_number(found[1]), found[2]
    if found := _LABEL_THEN_CODE.fullmatch(answer[:300]):
        return as_number(found[2]), found[1]
    # "Very fair 5" is a point, and "Scenario 5" is a name.
    if (found := _LABEL_THEN_BARE_CODE.fullmatch(answer[:300])) and vocabulary.is_answer(found[1]):
        return as_number(found[2]), found[1]
    return None, answer
