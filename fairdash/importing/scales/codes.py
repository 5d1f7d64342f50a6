"""Numbered answers: which numbers are on the scale, and which stand for no answer."""

import re
from itertools import pairwise

from fairdash.errors import InputError, quoted
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.table import Codebook
from fairdash.tables.text import as_text, without_formatting

MAX_POINTS = 101
_MISSING_CODE = re.compile(r"([6-9])\1+|9+[5-8]")


class UnclearScale(InputError):
    """The answers allow more than one reading, so the author has to choose."""

    def __init__(self, cause: str, measure: str = "") -> None:
        which = f" of “{measure}”" if measure else ""
        super().__init__(
            f"{cause} Set the scale{which} from low to high, and list what is off it as missing."
        )
        self.cause, self.measure = cause, measure


def means_no_answer(code: float) -> bool:
    """Whether surveys commonly use this code for no answer, as they do -1, 77 and 999."""
    return code < 0 or bool(_MISSING_CODE.fullmatch(f"{code:g}"))


def codes_on_scale(codes: list[int]) -> list[int]:
    """Take sorted codes, and leave out those that stand for no answer, such as -1 and 99."""
    codes = _without_negative_codes(_without_missing_codes(codes))
    _require_plausible_scale(codes)
    return codes


def _without_missing_codes(codes: list[int]) -> list[int]:
    ordinary = [code for code in codes if not _MISSING_CODE.fullmatch(str(abs(code)))]
    if ordinary and ordinary[-1] <= 11:
        return ordinary
    if 0 in codes or len(codes) > 11:  # This is a slider, on which 99 is an answer and 999 is not.
        return [code for code in codes if abs(code) <= 100 or code in ordinary] or codes
    return codes


def _without_negative_codes(codes: list[int]) -> list[int]:
    """Keep the negative codes only on a scale from -n through 0 to n. Ask if it is unclear."""
    lowest, highest = codes[0], codes[-1]
    is_symmetric = lowest == -highest
    if lowest >= 0 or (is_symmetric and 0 in codes):
        return codes
    skips_zero = -1 in codes and lowest <= -2 and abs(lowest + highest) <= 1
    if is_symmetric or skips_zero or 0 in codes or highest < 0:
        raise UnclearScale(
            f"The codes {quoted(codes, 12)} may be a scale through zero, or the negative "
            "ones may mean no answer."
        )
    return [code for code in codes if code > 0]


def _require_plausible_scale(codes: list[int]) -> None:
    lowest, highest = codes[0], codes[-1]
    if highest - min(lowest, 1) >= MAX_POINTS:
        raise UnclearScale(
            f"The ratings run from {lowest} to {highest}, but a scale has at most "
            f"{MAX_POINTS} points. Check that these are the rating columns."
        )
    if lowest > 10 and highest - lowest < 11:
        raise UnclearScale(f"The codes run from {lowest} to {highest}, so they may be recodes.")
    for before, after in pairwise(codes):
        jumps_to_8_or_9 = after > before + 1 and before <= 7 and after >= 8 and highest in (8, 9)
        jumps_far = before <= 11 and after > max(11, 2 * before) and len(codes) < 13
        if jumps_to_8_or_9 or jumps_far:
            raise UnclearScale(
                f"The codes jump from {before} to {after}, so {after} may be a rating, a slip, "
                "or a code for no answer."
            )


def spellings(cell: str, book: Codebook | None) -> set[str]:
    """List what a setting may call a cell: its text, with or without formatting, or its code."""
    names = {cell.casefold(), without_formatting(cell).casefold()}
    code = book.codes[cell] if book and cell in book.codes else code_and_label(cell)[0]
    if code is not None:
        names.add(as_text(code))
    return names
