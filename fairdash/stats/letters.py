"""Compact letters: two items share a letter exactly when they were not found to differ."""

import string
from collections.abc import Iterator
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from fairdash import progress


def compact_letters(
    estimates: NDArray[np.float64], p: NDArray[np.float64], alpha: float
) -> list[str]:
    """Letter the items from a symmetric matrix of adjusted p, starting at the lowest estimate.

    An item gets "" when it has no estimate, or when a missing p leaves its place unknown.
    """
    items = _fully_compared(estimates, p)
    items = items[np.argsort(estimates[items].round(9), kind="stable")]
    alike = (p[np.ix_(items, items)] >= alpha) | np.eye(len(items), dtype=bool)
    letters = [""] * len(estimates)
    for letter, group in zip(_alphabet(), _covering_groups(alike), strict=False):
        for item in items[group]:
            letters[item] += letter
    return letters


def _fully_compared(estimates: NDArray[np.float64], p: NDArray[np.float64]) -> NDArray[np.intp]:
    """Drop the items with the most missing p-values, until every pair that is left has one."""
    items = np.flatnonzero(~np.isnan(estimates))
    untested = np.isnan(p) & ~np.eye(len(p), dtype=bool)
    while (gaps := untested[np.ix_(items, items)].sum(axis=0)).any():
        items = items[gaps < gaps.max()]
    return items


def _covering_groups(alike: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """Find groups of mutually alike items that cover every alike pair. No group is redundant."""
    covered = np.zeros(alike.shape, dtype=int)
    groups = []
    for item in range(len(alike)):
        progress.report(f"letters for level {item + 1} of {len(alike)}")
        while (uncovered := np.flatnonzero(alike[item] & (covered[item] == 0))).size:
            members = alike[item] & alike[uncovered[-1]]
            for candidate in np.flatnonzero(members):
                if members[candidate]:
                    members &= alike[candidate]
            groups.append(np.flatnonzero(members))
            covered[np.ix_(groups[-1], groups[-1])] += 1
    needed = []
    for group in groups:
        if covered[np.ix_(group, group)].min() > 1:
            covered[np.ix_(group, group)] -= 1
        else:
            needed.append(group)
    return sorted(needed, key=tuple)


def _alphabet() -> Iterator[str]:
    """Yield as many letters as are needed. Each is one character, so "ab" is never ambiguous."""
    return chain(string.ascii_letters, filter(str.isalpha, map(chr, count(0xC0))))
