"""One spelling for each cell, however a person or a spreadsheet wrote it."""

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
_ALREADY_CLEAN = re.compile(r"[A-Za-z0-9_-]*")
_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)(?:\.0+|,0{1,2})")
_NUMBER = re.compile(r"[+\-−]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{1,3})?")
_QUOTED_FORMULA = re.compile(r"'[=+\-@]")
_FORMATTING = re.compile(r"</?(b|i|u|em|strong|span|font|br|p|div)\b[^<>]{0,300}>", re.IGNORECASE)
_BREAKS = ("br", "p", "div")  # These tags separate words.
_ENTITY = re.compile(r"&#?\w{2,8};")
# What R, pandas, SPSS, databases and spreadsheets write for an empty cell.
BLANKS = frozenset({"", "na", "n/a", "nan", "null", "<na>", "#n/a", "#null!", ".", "-", "–", "—"})


def as_text(value: object) -> str:
    """Give a cell's text without extra spaces or invisible characters, and with 4.0 as 4."""
    if isinstance(value, str) and _ALREADY_CLEAN.fullmatch(value):
        return value
    text = " ".join(str(value).split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()
    if whole := _WHOLE_WITH_DECIMALS.fullmatch(text):
        return whole[1]
    return text[1:] if _QUOTED_FORMULA.match(text) else text


def without_formatting(text: str) -> str:
    """Remove the HTML for bold, colours and line breaks that survey editors leave in text."""
    if "<" not in text and "&" not in text:
        return text
    spaced = _FORMATTING.sub(lambda tag: " " if tag[1].casefold() in _BREAKS else "", text)
    return as_text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), spaced))


def as_number(text: str) -> float | None:
    """Parse a finite number with a decimal point or a decimal comma. Anything else gives None."""
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", ".").replace("−", "-"))
    return number if math.isfinite(number) else None


def is_plain_number(text: str) -> bool:
    """Whether the text is a number with only one meaning. In "1,500", the comma has two."""
    return as_number(text) is not None and not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text)


def shortened(heading: str, longest: int = 80) -> str:
    """Cut a long heading in the middle, because a grid's headings differ at their ends."""
    half = longest // 2
    return heading if len(heading) <= longest else f"{heading[:half]}…{heading[1 - half :]}"


def name_key(name: str) -> str:
    """A column's name for matching: "Participant ID" and "participant_id" are alike."""
    return "".join(filter(str.isalnum, name.casefold()))


def natural_key(text: str) -> tuple[float, list[str], str]:
    """Sorts numbers by value, then text as a person would: "Q2" before "q10"."""
    number = as_number(text)
    parts = re.split(r"(\d+)", text.casefold())
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return (np.inf if number is None else number, parts, text)


def relabel(column: pd.Categorical, rename: Callable[[str], str]) -> pd.Categorical:
    """Rename each distinct value once, merging those that come out alike. Missing becomes ""."""
    has_missing = bool((column.codes < 0).any())
    is_text = rename is as_text and not has_missing and column.categories.dtype == "str"
    if is_text:  # Looking only at the unusual cells is far quicker, for a million ids.
        unusual = column.categories[~column.categories.str.fullmatch(_ALREADY_CLEAN.pattern)]
        if all(as_text(cell) == cell for cell in unusual.tolist()):
            return column
    old = column.categories.tolist()
    new = [rename(label) for label in old]
    if new == old and not has_missing and column.categories.dtype == "str":
        return column
    if has_missing:
        new.append("")  # A missing cell has the code -1, which picks this last label.
    codes, labels = pd.factorize(np.array(new, dtype=object))
    return categorical(codes[column.codes], labels)


def as_levels(column: pd.Categorical) -> tuple[pd.Categorical, list[str]]:
    """Sort a column's levels, and merge those that differ only in letter case.

    The commonest spelling of each level stays. The spellings that were merged away are returned
    beside the column.
    """
    counts = np.bincount(column.codes, minlength=len(column.categories))
    commonest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    labels = column.categories.take(commonest_first)
    group = pd.factorize(labels.str.casefold())[0]
    commonest_spellings = np.unique(group, return_index=True)[1]
    levels = labels.take(commonest_spellings)
    # Thousands of levels are ids, whose order nobody reads.
    order = (
        levels.argsort()
        if len(levels) > 1000
        else sorted(range(len(levels)), key=lambda position: natural_key(levels[position]))
    )
    codes = np.zeros(len(counts), dtype=column.codes.dtype)
    codes[commonest_first] = np.argsort(order)[group]
    return categorical(codes[column.codes], levels.take(order)), labels.delete(
        commonest_spellings
    ).tolist()


def look_alikes(levels: Iterable[str]) -> list[str]:
    """Levels that differ from another only by a closing full stop or the width of their letters."""
    alike: dict[str, list[str]] = {}
    for level in levels:
        plain = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        alike.setdefault(plain, []).append(level)
    return [level for group in alike.values() if len(group) > 1 for level in group]


def categorical(codes: NDArray[np.integer], labels: Iterable[str]) -> pd.Categorical:
    """Build a column of text from codes that index the labels, without checking them."""
    categories = pd.Index(labels if isinstance(labels, pd.Index) else [*labels], dtype="str")
    column: pd.Categorical = pd.Categorical.from_codes(codes, categories, validate=False)
    return column
