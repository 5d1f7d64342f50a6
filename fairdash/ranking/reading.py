"""Reads a table of names, scores and groups as a `Ranking`."""

from dataclasses import astuple

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.columns import Columns, numbers_in, require_filled
from fairdash.ranking.metrics import kendall_distance
from fairdash.ranking.order import Order, settle_order
from fairdash.tables.export import OWN_COLUMNS
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_levels

MAX_CANDIDATES = 100_000
MAX_GROUPS = 20


def require_size(table: Table, most: int = MAX_CANDIDATES) -> None:
    if not 2 <= len(table) <= most:
        raise InputError(f"A ranking here has 2 to {most:,} rows, and this has {len(table):,}.")


def read_ranking(
    table: Table, most: int = MAX_CANDIDATES, order: Order | None = None
) -> tuple[Ranking, list[str]]:
    """Return the table's ranking, and notes on how it was read.

    Without an `order`, the file must leave no doubt which is meant. If it has no score column, the
    scores are made from the places.
    """
    require_size(table, most)
    order = order or settle_order(table)
    columns = order.columns
    notes = list(table.notes)
    if columns.group is None:
        raise InputError(
            f"No column is named “group”. Choose the one with each person's group, from "
            f"{quoted(table.names)}."
        )
    if columns.score is None:
        scores = [0.0] * len(table)
    elif columns.score == columns.rank:
        raise InputError("One column cannot be both the score and the rank. Choose one of them.")
    else:
        scores = numbers_in(table, columns.score, "score")
    groups = _groups(table, columns.group, notes)
    names = _names(table, columns, notes)
    if columns.score is not None and len(set(scores)) < len(scores):
        notes.append("Some scores are tied. A tied pair is never out of score order.")

    ranking = _sorted(Ranking(tuple(names), tuple(scores), groups), table, order, notes)
    used = astuple(columns)
    if unused := [name for position, name in enumerate(table.names) if position not in used]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    if columns.score is None:
        ranking = ranking.scored_by_place()
    return ranking, notes


def _groups(table: Table, position: int, notes: list[str]) -> tuple[str, ...]:
    """Read each row's group, and add to `notes` if spellings were merged."""
    require_filled(table, position, "group")
    groups, merged = as_levels(table.columns[position])
    if len(groups.categories) > MAX_GROUPS:
        raise InputError(
            f"There are {len(groups.categories):,} groups, and the limit is {MAX_GROUPS}. Merge "
            "some, or check that this is the group column."
        )
    if merged:
        notes.append(f"The group {quoted(merged)} joined a spelling in another letter case.")
    return tuple(np.asarray(groups))


def _sorted(rows: Ranking, table: Table, order: Order, notes: list[str]) -> Ranking:
    """Put the table's rows in this order, and say so in `notes`."""
    keys: list[float] = []
    ranking = rows
    if order.by_score:
        keys = list(rows.scores)
        ranking = rows.in_score_order()
    elif order.columns.rank is not None:
        keys = numbers_in(table, order.columns.rank, "rank")
        ranking = rows.reordered(np.argsort(keys, kind="stable").tolist())
    notes.append(f"The order is {order.in_words(table)}.")
    if len(set(keys)) < len(keys):
        notes.append("People who are tied keep the order of their rows.")
    return ranking


def with_new_rank(table: Table, columns: Columns, ranking: Ranking) -> pd.DataFrame:
    """The author's own table in a ranking's order, with the new rank in front.

    An earlier download's label is left out, so that this one can carry its own.
    """
    kept = [position for position, name in enumerate(table.names) if name not in OWN_COLUMNS]
    headings = [table.names[position] for position in kept]
    cells = dict(zip(headings, map(table.cells, kept), strict=True))
    rows = pd.DataFrame(cells, index=_names(table, columns, [])).loc[list(ranking.names)]
    rows.insert(0, distinct([*headings, "new_rank"])[-1], np.arange(1, len(rows) + 1))
    return rows.reset_index(drop=True)


def _names(table: Table, columns: Columns, notes: list[str]) -> list[str]:
    """Give each row a name of its own, and add to `notes` if any had to be made up or numbered."""
    given = [""] * len(table) if columns.name is None else table.cells(columns.name)
    filled = [name or f"Row {row}" for name, row in zip(given, table.rows, strict=True)]
    if blank := given.count(""):
        notes.append(f"Candidates with no name go by their row: {blank:,}.")
    if repeated := len(filled) - len(set(filled)):
        notes.append(f"Repeated names were numbered and count as different people: {repeated:,}.")
    return distinct(filled)


def tied_at_the_cut(table: Table, order: Order, top: int) -> tuple[int, int] | None:
    """The first and last places of a tie that the end of the shortlist divides, if there is one."""
    column = order.columns.score if order.by_score else order.columns.rank
    if column is None or top >= len(table):
        return None
    keys = sorted(numbers_in(table, column, "score"), reverse=order.by_score)
    if keys[top - 1] != keys[top]:
        return None
    first = keys.index(keys[top]) + 1
    return first, first + keys.count(keys[top]) - 1


def looks_upside_down(ranking: Ranking) -> bool:
    """Whether over four fifths of the pairs that differ have the lower score on top."""
    return kendall_distance(ranking.scores) > 4 * kendall_distance(ranking.scores[::-1])
