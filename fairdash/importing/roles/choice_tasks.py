"""Recognises a conjoint: each row is a profile, and one profile was chosen in each task."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS

CHOSEN = frozenset({"1", "true", "yes", "chosen", "selected"})
NOT_CHOSEN = frozenset({"0", "false", "no", "not chosen", "not selected"})
_NEARLY_ALL = 0.9


def is_chosen_or_not(answers: Iterable[str]) -> bool:
    """Whether the answers say only that a row was chosen or was not, as 1 and 0 do."""
    given = {answer.casefold() for answer in answers} - BLANKS
    return given <= CHOSEN | NOT_CHOSEN and bool(given & CHOSEN) and bool(given & NOT_CHOSEN)


def task_of_each_row(
    table: Table, participant: int, position: int, may_decline: bool = False
) -> NDArray[np.intp] | None:
    """Number the tasks of the rows that have an answer, or give None if the rows form no tasks.

    A task is several rows of one person, of which just one was chosen. They share the value of
    some column, or they follow each other. With `may_decline`, a task may have none chosen.
    """
    filled = table.filled(position)
    column = table.columns[position]
    chosen = column.categories.str.casefold().isin(CHOSEN)[column.codes][filled]
    people = table.columns[participant].codes[filled].astype(np.intp)
    turn = pd.Series(people).groupby(people).cumcount().to_numpy()
    splits = [other.codes[filled] + 1 for other in table.columns if other is not column]
    splits += [turn // size for size in (2, 3, 4, 5)]
    for split in splits:
        tasks = pd.factorize(people * (int(split.max()) + 1) + split)[0]
        sizes, picks = np.bincount(tasks), np.bincount(tasks, chosen)
        is_one_each = (picks == 1).mean() >= (0.5 if may_decline else _NEARLY_ALL)
        if is_one_each and picks.max() == 1 and (sizes > 1).mean() >= _NEARLY_ALL:
            return tasks
    return None


def has_even_shares(table: Table, participant: int, position: int) -> bool:
    """Whether nearly everybody chose one row in two, or one in three, and so on.

    That shows a conjoint whose rows were shuffled and whose tasks are not numbered.
    """
    filled, column = table.filled(position), table.columns[position]
    chosen = column.categories.str.casefold().isin(CHOSEN)[column.codes][filled]
    people = pd.factorize(table.columns[participant].codes[filled])[0]
    rows, picks = np.bincount(people), np.bincount(people, chosen)
    return any((rows == size * picks).mean() >= _NEARLY_ALL for size in range(2, 11))
