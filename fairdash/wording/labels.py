"""Shortens long labels so that no two come out alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from os.path import commonprefix

import pandas as pd

from fairdash.tables.table import distinct

_HEAD = 10


def told_apart(labels: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Survey items often share a long question, which would be all that shows."""
    texts = {label: label for label in labels}
    if len(texts) > 1 and (start := _shared(list(texts))) >= 16:
        closing = "]" if "[" in labels[0][:start] else ""
        texts = {label: label[start:].removesuffix(closing) for label in texts}
    for _ in range(3):
        alike: dict[str, list[str]] = {}
        for label, text in texts.items():
            alike.setdefault(shorten(text), []).append(label)
        if len(alike) == len(texts):
            break
        for group in alike.values():
            if len(group) > 1 and (start := _shared([texts[label] for label in group])) > _HEAD + 1:
                texts |= {
                    label: f"{texts[label][:_HEAD]}…{texts[label][start:]}" for label in group
                }
    short = dict(zip(texts, distinct(map(shorten, texts.values())), strict=True))
    return [short[label] for label in labels]


def brief(levels: Sequence[str]) -> dict[str, str]:
    """Each level as a headline names it."""

    def shorten(text: str) -> str:
        return text if len(text) <= 60 else f"{text[:60].rpartition(' ')[0] or text[:59]}…"

    short = levels if max(map(len, levels)) <= 60 else told_apart(levels, shorten)
    return dict(zip(levels, short, strict=True))


def cell_name(levels: Mapping[str, str]) -> str:
    """ "condition 7 · loans": a bare number needs its factor."""
    return " · ".join(
        f"{factor}{' =' * factor[-1].isdigit()} {level}" if len(level) < 3 else level
        for factor, level in levels.items()
    )


def in_a_headline(factor: str, levels: Sequence[str]) -> dict[str, str]:
    """`brief`, with the factor before every level if one needs it: "contact no", "contact yes"."""
    lead = f"{factor}{' =' * factor[-1].isdigit()} " * (min(map(len, levels)) < 3)
    return {level: lead + short for level, short in brief(levels).items()}


def cell_names(table: pd.DataFrame, factors: Sequence[str]) -> list[str]:
    columns = [table[factor].tolist() for factor in factors]
    return [" · ".join(levels) for levels in zip(*columns, strict=True)]


def _shared(texts: list[str]) -> int:
    """How much they start with alike, in whole words."""
    return len(re.sub(r"[^ _\[]*$", "", commonprefix(texts)))  # noqa: RUF071
