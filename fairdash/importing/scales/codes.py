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
    """The answers allow more than one reading, so the user has to choose."""

    def __init__(self, cause: str, measure: str = "") -> None:
        which = f" of “{measure}”" * bool(measure)
        super().__init__(
            f"{cause} Set the scale{which} from low to high, and list what is off it as missing."
        )
        self.cause, self.measure = cause, measure


def means_no_answer(code: float) -> bool:
    return code < 0 or bool(_MISSING_CODE.fullmatch(f"{code:g}"))


def codes_on_scale(codes: list[int]) -> list[int]:
    """Of sorted codes, leave out those that surveys use for no answer, such as -1 and 99."""
    ordinary = [code for code in codes if not _MISSING_CODE.fullmatch(str(abs(code)))]
    if ordinary and ordinary[-1] <= 11:
        codes = ordinary
    elif 0 in codes or len(codes) > 11:  # a slider, on which 99 is an answer and 999 is not
        codes = [code for code in codes if abs(code) <= 100 or code in ordinary] or codes
    symmetric = codes[0] == -codes[-1]
    if codes[0] < 0 and not (symmetric and 0 in codes):
        skips_zero = -1 in codes and codes[0] <= -2 and abs(codes[0] + codes[-1]) <= 1
        if symmetric or skips_zero or 0 in codes or codes[-1] < 0:
            raise UnclearScale(
                f"The codes {quoted(codes, 12)} may be a scale through zero, or the negative "
                "ones may mean no answer."
            )
        codes = [code for code in codes if code > 0]
    if codes[-1] - min(codes[0], 1) >= MAX_POINTS:
        raise UnclearScale(
            f"The ratings run from {codes[0]} to {codes[-1]}, but a scale has at most "
            f"{MAX_POINTS} points. Check that these are the rating columns."
        )
    if codes[0] > 10 and codes[-1] - codes[0] < 11:
        raise UnclearScale(f"The codes run from {codes[0]} to {codes[-1]}, so they may be recodes.")
    for before, after in pairwise(codes):
        stands_apart = after > before + 1 and before <= 7 and codes[-1] in (8, 9) and after >= 8
        if stands_apart or (before <= 11 and after > max(11, 2 * before) and len(codes) < 13):
            raise UnclearScale(
                f"The codes jump from {before} to {after}, so {after} may be a rating, a slip, "
                "or a code for no answer."
            )
    return codes


def spellings(cell: str, book: Codebook | None) -> set[str]:
    """What a setting may call a cell: its text, with or without formatting, or its code."""
    code = (book.codes if book else {}).get(cell, code_and_label(cell)[0])
    return {cell.casefold(), without_formatting(cell).casefold()} | (
        {as_text(code)} if code is not None else set()
    )
