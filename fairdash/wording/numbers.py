"""How numbers and lists are written."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

import pandas as pd


@lru_cache(maxsize=4096)  # a heatmap writes the same few shares hundreds of times
def fixed(value: float, decimals: int = 2, signed: bool = False) -> str:
    """Halves round up, as the papers print them: 0.625 is 0.63."""
    if not math.isfinite(value):
        return "–"
    rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):,}"


def percent(share: float, decimals: int = 0) -> str:
    return f"{fixed(100 * share, decimals)}%" if math.isfinite(share) else "–"


def points(gap: float) -> str:
    """The size of a gap between two shares."""
    size = fixed(100 * abs(gap), 0 if abs(gap) >= 0.0095 else 1)
    return f"{size} point{'s' * (size != '1')}"


def p_number(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    # Three decimals would show 0.0496 as 0.050, on the wrong side of a usual line.
    return fixed(p, 4 if fixed(p, 3) in ("0.010", "0.050", "0.100") else 3)


def p_value(p: float) -> str:
    return f"p {p_number(p)}" if p < 0.001 else f"p = {p_number(p)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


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


def sample_size(ratings: int, participants: int) -> str:
    return f"{counted(ratings, 'rating')} from {counted(participants, 'participant')}"


def spanning(counts: Sequence[int]) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"
