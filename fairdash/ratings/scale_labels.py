"""Splits the label of a point on a scale into its number and its words."""

import re

from fairdash.ratings import vocabulary
from fairdash.tables.text import as_number

_PREFIXED_CODE = re.compile(r"(?:A|AO|L)(\d{1,3})")  # LimeSurvey writes the fourth answer as "A4".
_CODED_LABEL = re.compile(r"\(?([+\-−]?\d{1,3})(?:\s*[-–—:=.)]\s*|\s+)\(?([^\d\s].*?)\)?")
_LABEL_THEN_CODE = re.compile(r"(\D.*?)\s*\(([+\-−]?\d{1,3})\)")
_LABEL_THEN_BARE_CODE = re.compile(r"(\D+?)[\s:=–-]*\s([+\-−]?\d{1,2})")


def code_and_label(answer: str) -> tuple[float | None, str]:
    """Give 4 and "Fair" for "4 - Fair" or "Fair (4)". A missing part is None or empty."""
    if (number := as_number(answer)) is not None:
        return number, ""
    if match := _PREFIXED_CODE.fullmatch(answer):
        return float(match[1]), ""
    if match := _CODED_LABEL.fullmatch(answer[:300]):
        return as_number(match[1]), match[2]
    if match := _LABEL_THEN_CODE.fullmatch(answer[:300]):
        return as_number(match[2]), match[1]
    # "Very fair 5" is a point, and "Scenario 5" is a name.
    if (match := _LABEL_THEN_BARE_CODE.fullmatch(answer[:300])) and vocabulary.is_answer(match[1]):
        return as_number(match[2]), match[1]
    return None, answer
