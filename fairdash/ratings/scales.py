"""Works out a rating scale from the answers given, and asks where it cannot be sure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairdash.errors import InputError, quoted
from fairdash.tables.text import BLANKS, as_number, as_text

MAX_POINTS = 101
_CODED_LABEL = re.compile(r"\(?([+\-−]?\d{1,3})(?:\s*[-–—:=.)]\s*|\s+)\(?([^\d\s].*?)\)?")
_LABEL_THEN_CODE = re.compile(r"(\D.*?)\s*\(([+\-−]?\d{1,3})\)")
_MISSING_CODE = re.compile(r"([6-9])\1+|9+[5-8]")
_REMEDY = "Set the scale from low to high, and list what is off it as missing."


class UnclearScale(InputError):
    """The answers allow more than one reading, so the user has to choose."""


@dataclass(frozen=True)
class Scale:
    labels: list[str]
    points: dict[str, int]  # each answer's place from 1 to K; answers off the scale are absent
    notes: list[str]


def find_scale(
    answers: Iterable[str], scale: Sequence[object] | None, missing: Sequence[object] | None
) -> Scale:
    """Place each distinct answer, by the given scale or else by its code."""
    off = {as_text(value).casefold() for value in missing or ()}
    answers = sorted(answer for answer in answers if not off & _spellings(answer))
    if scale is not None:
        return _given_scale(answers, [as_text(label) for label in scale], off)
    answers = [answer for answer in answers if answer.casefold() not in BLANKS]
    if not answers:
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    if words := [answer for answer in answers if code_and_label(answer)[0] is None]:
        raise UnclearScale(f"The place of {quoted(words)} on the scale cannot be told. {_REMEDY}")
    return _coded_scale(answers)


def _given_scale(answers: list[str], labels: list[str], off: set[str]) -> Scale:
    keys = [label.casefold() for label in labels]
    if not 2 <= len(labels) <= MAX_POINTS or len(set(keys)) < len(keys) or "" in keys:
        raise InputError(f"A scale is 2 to {MAX_POINTS} different labels, not {quoted(labels)}.")
    if both := off.intersection(keys):
        raise InputError(f"{quoted(sorted(both))} is both on the scale and missing. Choose one.")
    exact = {key: point for point, key in enumerate(keys, 1)}
    loose = {key: point for point, label in enumerate(labels, 1) for key in _spellings(label)}
    points = {}
    for answer in answers:
        places = {loose[key] for key in _spellings(answer) if key in loose}
        if answer.casefold() in exact or len(places) == 1:
            points[answer] = exact.get(answer.casefold()) or places.pop()
    if unknown := [a for a in answers if a not in points and a.casefold() not in BLANKS]:
        raise UnclearScale(f"The scale {quoted(labels)} has no {quoted(unknown)}. {_REMEDY}")
    return Scale(labels, points, [])


def _coded_scale(answers: list[str]) -> Scale:
    parsed = {answer: code_and_label(answer) for answer in answers}
    numbers = {answer: code for answer, (code, _) in parsed.items() if code is not None}
    if fractions := [answer for answer, number in numbers.items() if not number.is_integer()]:
        raise UnclearScale(f"Ratings are whole numbers, but {quoted(fractions)} is not. {_REMEDY}")
    codes = {answer: int(number) for answer, number in numbers.items()}
    used = _codes_on_scale(sorted(set(codes.values())))
    lowest = min(used[0], 1)
    span = range(lowest, max(used[-1], lowest + 1) + 1)
    labels = {code: str(code) for code in span}
    for answer, code in codes.items():
        if parsed[answer][1] and code in labels:
            labels[code] = answer
    notes = [f"The scale was taken to run from {span[0]} to {span[-1]}, low to high."]
    if gaps := [code for code in range(used[0], used[-1]) if code not in used]:
        notes.append(
            f"There is a gap in the codes: nobody chose {quoted(gaps)}. It stays on the scale. "
            "If the codes are not in order, or one after the gap means no answer, set the scale."
        )
    points = {answer: code - lowest + 1 for answer, code in codes.items() if code in used}
    return Scale(list(labels.values()), points, notes)


def _codes_on_scale(codes: list[int]) -> list[int]:
    """Leave out the codes that surveys use for no answer, such as -1 and 99."""
    ordinary = [code for code in codes if not _MISSING_CODE.fullmatch(str(abs(code)))]
    if ordinary and ordinary[-1] <= 11:
        codes = ordinary
    elif 0 in codes or len(codes) > 11:  # a slider, on which 99 is an answer and 999 is not
        codes = [code for code in codes if abs(code) <= 100 or code in ordinary] or codes
    if codes[0] < 0 and codes[0] != -codes[-1]:
        if 0 in codes or codes[-1] < 0:
            raise UnclearScale(
                f"The codes {quoted(codes, 12)} may be a scale through zero, or the negative "
                f"ones may mean no answer. {_REMEDY}"
            )
        codes = [code for code in codes if code > 0]
    if codes[-1] - min(codes[0], 1) >= MAX_POINTS:
        raise UnclearScale(
            f"The ratings run from {codes[0]} to {codes[-1]}, but a scale has at most "
            f"{MAX_POINTS} points. Check that this is the rating column. {_REMEDY}"
        )
    for before, after in pairwise(codes):
        stands_apart = after > before + 1 and before <= 7 and codes[-1] in (8, 9) and after >= 8
        if stands_apart or (before <= 11 and after > 11 and after > 2 * before and len(codes) < 13):
            raise UnclearScale(
                f"The codes jump from {before} to {after}, so {after} may be a rating, a slip, "
                f"or a code for no answer. {_REMEDY}"
            )
    return codes


def code_and_label(answer: str) -> tuple[float | None, str]:
    """4 from "4", and 4 and "Fair" from "4 - Fair" or "Fair (4)"."""
    if (number := as_number(answer)) is not None:
        return number, ""
    if found := _CODED_LABEL.fullmatch(answer):
        return as_number(found[1]), found[2]
    if found := _LABEL_THEN_CODE.fullmatch(answer):
        return as_number(found[2]), found[1]
    return None, answer


def _spellings(answer: str) -> set[str]:
    code, label = code_and_label(answer)
    return {answer.casefold(), label.casefold(), "" if code is None else as_text(code)} - {""}
