"""Shortens long labels so that no two come out alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from os.path import commonprefix

import pandas as pd

from fairdash.tables.table import distinct

_HEAD = 10  # How many characters of a shared opening stay before the ellipsis.


def shorten_distinctly(labels: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Apply `shorten` to each label, in such a way that different labels stay different.

    Survey items often start with the same long question, which is all that would be left of them.
    So an opening that every label shares is dropped. If some labels still come out alike, the
    opening that they share is abbreviated. Any that are alike even then are numbered.
    """
    texts = {label: label for label in labels}
    shared = _shared_opening_length(list(texts))
    if len(texts) > 1 and shared >= 16:
        # Some platforms write "Question [item]", and the opening bracket goes with the question.
        closing = "]" if "[" in labels[0][:shared] else ""
        texts = {label: label[shared:].removesuffix(closing) for label in texts}
    for _ in range(3):
        alike: dict[str, list[str]] = {}
        for label, text in texts.items():
            alike.setdefault(shorten(text), []).append(label)
        clashes = [group for group in alike.values() if len(group) > 1]
        if not clashes:
            break
        for group in clashes:
            shared = _shared_opening_length([texts[label] for label in group])
            if shared > _HEAD + 1:
                for label in group:
                    texts[label] = f"{texts[label][:_HEAD]}…{texts[label][shared:]}"
    short = dict(zip(texts, distinct(map(shorten, texts.values())), strict=True))
    return [short[label] for label in labels]


def brief(levels: Sequence[str]) -> dict[str, str]:
    """For each level, a name of about 60 characters at most, for use in a headline."""

    def shorten(text: str) -> str:
        return text if len(text) <= 60 else f"{text[:60].rpartition(' ')[0] or text[:59]}…"

    short = levels if max(map(len, levels)) <= 60 else shorten_distinctly(levels, shorten)
    return dict(zip(levels, short, strict=True))


def cell_name(levels: Mapping[str, str]) -> str:
    """A name such as "condition 7 · loans". A very short level is preceded by its factor."""
    return " · ".join(
        _prefix(factor) + level if len(level) < 3 else level for factor, level in levels.items()
    )


def _prefix(factor: str) -> str:
    """The text before a level. After a digit it has an equals sign, as "Q1 2" would be unclear."""
    return f"{factor} = " if factor[-1].isdigit() else f"{factor} "


def in_a_headline(factor: str, levels: Sequence[str]) -> dict[str, str]:
    """Like `brief`, but if any level is very short, all are preceded by their factor.

    For example, "no" and "yes" become "contact no" and "contact yes".
    """
    prefix = _prefix(factor) if min(map(len, levels)) < 3 else ""
    return {level: prefix + short for level, short in brief(levels).items()}


def cell_names(table: pd.DataFrame, factors: Sequence[str]) -> list[str]:
    """For each row of the table, its levels of these factors joined by dots."""
    columns = [table[factor].tolist() for factor in factors]
    return [" · ".join(levels) for levels in zip(*columns, strict=True)]


def _shared_opening_length(texts: list[str]) -> int:
    """The number of characters, in whole words, that all the texts start with."""
    return len(re.sub(r"[^ _\[]*$", "", commonprefix(texts)))  # noqa: RUF071
