"""How numbers and lists are written."""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

import pandas as pd


@lru_cache(maxsize=4096)  # A heatmap writes the same few shares hundreds of times.
def fixed(value: float, decimals: int = 2, signed: bool = False) -> str:
    """A number with a fixed count of decimals, and a plus sign if it is positive and `signed`.

    Halves round up, as in the papers, so 0.625 becomes 0.63. NaN and infinity become a dash.
    """
    if not math.isfinite(value):
        return "–"
    rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    if rounded < 0:
        return f"−{abs(rounded):,}"
    if signed and rounded > 0:
        return f"+{rounded:,}"
    return f"{abs(rounded):,}"


def percent(share: float, decimals: int = 0) -> str:
    """A share from 0 to 1 as a percentage, so 0.44 becomes "44%"."""
    return f"{fixed(100 * share, decimals)}%" if math.isfinite(share) else "–"


def share_of_a_whole(share: float) -> str:
    """Like `percent`, but it keeps an exact half, so that 76.5% and 23.5% do not add up to 101%."""
    is_half = abs(100 * share % 1 - 0.5) < 1e-9
    return percent(share, 1 if is_half else 0)


def points(gap: float) -> str:
    """The size of a gap between two shares in percentage points, so -0.12 becomes "12 points"."""
    size = fixed(100 * abs(gap), 0 if abs(gap) >= 0.0095 else 1)
    return "1 point" if size == "1" else f"{size} points"


def p_number(p: float) -> str:
    """A p-value without its "p", for a table: "0.032" or "< 0.001"."""
    if p < 0.001:
        return "< 0.001"
    # Three decimals would show 0.0496 as 0.050, on the wrong side of a common threshold.
    return fixed(p, 4 if fixed(p, 3) in ("0.010", "0.050", "0.100") else 3)


def p_value(p: float) -> str:
    """A p-value for a sentence: "p = 0.032" or "p < 0.001"."""
    return f"p {p_number(p)}" if p < 0.001 else f"p = {p_number(p)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as "1 cell" or "12 cells". Give `plural` if it is irregular."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def listed(items: Sequence[str], joined_by: str = "and") -> str:
    """The items as an English list: "a, b and c"."""
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joined_by} {items[-1]}"


def listed_in_quotes(names: Iterable[str]) -> str:
    """The names as an English list, each in quotation marks: “a” and “b”."""
    return listed([f"“{name}”" for name in names])


def capitalised(text: str) -> str:
    """The text with a capital first letter, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """The text with a small first letter, unless its first word has other capitals."""
    first_word = text.partition(" ")[0]
    return text[:1].lower() + text[1:] if first_word[1:].islower() else text


def dollars(amount: float) -> str:
    return f"${amount:,.0f}"


def is_p_column(name: str) -> bool:
    return name == "p" or name.startswith("p_")


def column_text(column: "pd.Series[Any]") -> list[str]:
    """A table's column as the command and the report print it."""
    if column.dtype != float:
        return ["–" if pd.isna(value) else str(value) for value in column]
    if is_p_column(str(column.name)):
        return [p_number(p) for p in column]
    decimals = 3 if (column.dropna() % 1).any() else 0
    return ["–" if math.isnan(value) else f"{value:.{decimals}f}" for value in column]


def spanning(counts: Sequence[int]) -> str:
    """The range of some counts, such as "38 to 40", or just "40" if they are all equal."""
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"
