"""Proposes which columns of a wide file are ratings, and how their names split into factors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fairdash.errors import InputError, quoted
from fairdash.ratings import columns, vocabulary
from fairdash.ratings.codes import code_and_label
from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS

_MOST_ANSWERS = 16
_STEM = re.compile(r"(.+?)(?:__.*|\s*\[.*\]|(?:[_. -]*\d+)+)")
_SEPARATORS = ("__", "[", " - ", "_", ".", ":", " ")


@dataclass(frozen=True)
class Block:
    """Columns that share a scale."""

    positions: list[int]
    subject: str  # what the scale's words are about; "" for numbers
    stem: str  # what their names share, if anything


def rating_blocks(table: Table, skip: int | None) -> list[Block]:
    """The likeliest first: about fairness, then in words, then with the most columns."""
    kinds = [None if at == skip else _kind(table, at) for at in range(len(table.names))]
    for at in range(1, len(kinds)):  # a column of "Neutral" alone belongs with its neighbour
        same_question = table.descriptions.get(at) == table.descriptions.get(at - 1)
        if same_question and item_name(table, at) != table.names[at]:
            kinds[at] = kinds[at - 1]
    found: dict[tuple[str, str, int], list[int]] = {}
    for kind, run in groupby(range(len(kinds)), kinds.__getitem__):
        positions = list(run)
        stems = [_stem(table, at) for at in positions]
        # Numbers say nothing of their scale, so go by names, or else by standing side by side.
        by_name = not kind and len(set(stems)) <= len(stems) / 2
        for at, stem in zip(positions, stems, strict=True):
            if kind is not None:
                start = 0 if kind or by_name else positions[0]
                found.setdefault((kind, stem if by_name else "", start), []).append(at)
    blocks = [Block(positions, subject, stem) for (subject, stem, _), positions in found.items()]

    def likelihood(block: Block) -> tuple[bool, bool, int]:
        about = block.subject or "".join(table.keys[block.positions[0]])
        size = len(block.positions)
        return "fair" in about and size > 1, bool(block.subject) and size > 2, size

    return sorted(blocks, key=likelihood, reverse=True)


def certain_items(table: Table, skip: int | None) -> list[int]:
    """The rating columns, where there is only one thing that they could be."""
    blocks = rating_blocks(table, skip)
    several = [block for block in blocks if len(block.positions) > 1] or blocks
    others = len(table.names) - (skip is not None)
    if len(several) == 1 and (
        several[0].subject or several[0].stem or len(several[0].positions) == others
    ):
        return several[0].positions
    likely = [table.names[at] for at in several[0].positions] if several else []
    hint = (
        f"They may be {quoted(likely, 4)}."
        if likely
        else f"The columns are {quoted(table.names, 12)}."
    )
    raise InputError(
        f"No column is named “rating”, and it is not clear which hold the ratings. {hint} Name "
        "the rating column of a long file, or the items of a wide one."
    )


def item_name(table: Table, at: int) -> str:
    """SurveyMonkey can give each possible answer a column of its own, named "item - answer"."""
    name, values = table.names[at], table.values(at)
    ending = values[0] if len(values) == 1 else name.rpartition(" - ")[2] if not values else None
    if not ending or not table.descriptions.get(at) or not vocabulary.is_answer(ending):
        return name
    return table.descriptions[at] if name == ending else name.removesuffix(f" - {ending}")


def described_names(table: Table, positions: Sequence[int]) -> list[str]:
    """Qualtrics names a column Q1_2, and ends its description with the item: "… - Loans"."""
    parts = [table.descriptions.get(at, "").rpartition(" - ") for at in positions]
    if all(dash for _, dash, _ in parts) and len({tail for *_, tail in parts}) == len(parts):
        return [tail for *_, tail in parts]
    return [item_name(table, at) for at in positions]


def split_names(names: Sequence[str], separator: str) -> dict[str, list[str]]:
    """A factor for each part of the names that varies. Extra parts stay with the last."""
    count = min(name.count(separator) for name in names) if separator else 0
    if not count:
        without = [name for name in names if not separator or separator not in name]
        raise InputError(f"{quoted(without, 3)} cannot be split at “{separator}”. Edit its levels.")
    parts = zip(*(name.split(separator, count) for name in names), strict=True)
    levels = [[level.strip(" ]" if separator == "[" else " ") for level in part] for part in parts]
    varying = [part for part in levels if len(set(part)) > 1] or levels[-1:]
    if len(varying) == 1:
        return {"scenario": varying[0]}
    return {f"part {at + 1}": part for at, part in enumerate(varying)}


def likely_separator(names: Sequence[str]) -> str:
    """One that every name has equally often, or ""."""
    for separator in _SEPARATORS[:-1]:
        counts = {name.count(separator) for name in names}
        if len(names) > 1 and len(counts) == 1 and 0 not in counts:
            return separator
    return ""


def _kind(table: Table, at: int) -> str | None:
    if len(table.columns[at].categories) > 4 * _MOST_ANSWERS:
        return None
    if columns.is_bookkeeping(table, at) or columns.is_condition(table, at):
        return None
    book = table.codebooks.get(at)
    parsed = [code_and_label(value) for value in table.values(at) if value.casefold() not in BLANKS]
    parsed = [(code, label) for code, label in parsed if not vocabulary.is_no_answer(label)]
    words = [label for _, label in parsed if label and not (book and label in book.missing)]
    if not 0 < len(parsed) <= _MOST_ANSWERS:
        return None
    if words and not vocabulary.strengths(words):
        # With a stray word, it is still a rating column; reading it will ask about the word.
        known = [word for word in words if vocabulary.is_answer(word)]
        words = known if 2 * len(known) > len(words) else words
    if words and vocabulary.strengths(words):
        subject = vocabulary.subject_of(words)
        return None if subject in ("yes or no", "true", "") else subject
    codes = [code for code, _ in parsed]
    small = [code for code in codes if code is not None and code % 1 == 0 and abs(code) <= 11]
    return "" if None not in codes and len(small) >= max(len(codes) - 2, 1) else None


def _stem(table: Table, at: int) -> str:
    found = _STEM.fullmatch(table.names[at][:300])
    return found[1] if found else table.descriptions.get(at) or table.names[at]
