"""Merges a column's levels until it splits no group of people into fewer than five."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairdash.ratings.structure import FEW_PEOPLE

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Rows:
    """Three parallel arrays that say which person has which level, in which cell.

    A cell is one of the groups that readers can already tell apart. A person may have several rows.
    """

    people: Codes
    cells: Codes
    levels: Codes


def merged_levels(rows: Rows, count: int, is_ordered: bool) -> list[list[int]]:
    """Groups of the levels 0 to `count` − 1. Ordered levels are merged only with a neighbour.

    Each cell must hold five people already, so one group of all the levels is always enough.
    """
    groups = [[level] for level in range(count) if (rows.levels == level).any()]
    while len(groups) > 1:
        people = _people_by_cell(rows, groups, count)
        is_small = (people > 0) & (people < FEW_PEOPLE)
        if not is_small.any():
            break
        sizes = people.sum(axis=0).tolist()
        small = [group for group in range(len(groups)) if is_small[:, group].any()]
        first = min(small, key=lambda group: sizes[group])
        others = [group for group in range(len(groups)) if group != first]
        if is_ordered:
            others = [group for group in others if abs(group - first) == 1]
        # Merging with another small group spares the large ones.
        second = min(others, key=lambda group: (group not in small, sizes[group]))
        groups[min(first, second)] = sorted(groups[first] + groups[second])
        del groups[max(first, second)]
    return groups


def _people_by_cell(rows: Rows, groups: list[list[int]], count: int) -> NDArray[np.intp]:
    """Counts of distinct people, with a row for each cell and a column for each group."""
    group_of = np.zeros(count, dtype=np.intp)
    for group, levels in enumerate(groups):
        group_of[levels] = group
    places = rows.cells * len(groups) + group_of[rows.levels]
    person_count = rows.people.max() + 1
    # Encode each place and person as one number, so that a person counts once in a place.
    pairs = np.unique(places * person_count + rows.people)
    size = (rows.cells.max() + 1) * len(groups)
    return np.bincount(pairs // person_count, minlength=size).reshape(-1, len(groups))
