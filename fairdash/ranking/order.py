"""Decides which order of a file's rows is the ranking to audit, or raises `UnclearOrder`."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.ranking.columns import (
    Chosen,
    Columns,
    guess_columns,
    heading_words,
    named_as,
    numbers_in,
    numeric_columns,
)
from fairdash.ranking.metrics import kendall_distance
from fairdash.tables.table import Table

# A score with one of these words in its heading may be best when it is low.
_LOW_MAY_BE_BEST = frozenset(
    "risk decile quartile quintile error errors penalty loss cost time distance default fraud "
    "churn attrition recid recidivism reoffend violence deprivation demerit golf".split()
)
# Rows look sorted when this many pairs run one way for each that runs the other.
_SORTED_ODDS = 3
_FEWEST_TO_LOOK_SORTED = 6


@dataclass(frozen=True)
class Order:
    """How a file's rows are ranked.

    With `by_score`, the highest score is first. Otherwise the lowest rank is first, and with no
    rank column the rows stay as they are.
    """

    columns: Columns
    by_score: bool = False

    def in_words(self, table: Table) -> str:
        if self.by_score and self.columns.score is not None:
            return f"by {quoted([table.names[self.columns.score]])}, highest first"
        if self.columns.rank is not None:
            return f"by {quoted([table.names[self.columns.rank]])}, lowest first"
        return "as the rows are, top first"


class UnclearOrder(InputError):
    """The file allows more than one ranking, so the visitor has to choose."""


def settle_order(table: Table, chosen: Chosen | None = None, sort: str | None = None) -> Order:
    """Work out the order, by the rules in docs/methods.md.

    `sort` is "score", or "given" for the rank column or the rows, or None if it was not stated.
    """
    chosen = chosen or {}
    columns = guess_columns(table, chosen)
    ranks = _possible_columns(table, chosen, "rank")
    scores = _possible_columns(table, chosen, "score")
    if sort == "score" and scores:
        _require_one(table, scores, "score")
        return Order(columns, by_score=True)
    _require_one(table, ranks, "rank")
    if sort is not None or (ranks and ("rank" in chosen or "score" in chosen)):
        return Order(columns)
    _require_one(table, scores, "score")
    if ranks and scores:
        _require_agreement(table, ranks[0], scores[0])
    elif scores:
        _require_high_to_be_best(table, scores[0])
        return Order(columns, by_score=True)
    elif not ranks and "score" not in chosen:
        _require_no_unnamed_score(table, columns)
    return Order(columns)


def possible_orders(table: Table, chosen: Chosen) -> list[Order]:
    """Every order that could be meant, with those of the ranks and the scores first."""
    columns = guess_columns(table, chosen)
    ranks = named_as(table, "rank")
    scores = [column for column in named_as(table, "score") if column not in ranks]
    # Another order is set beside the score only where there is no doubt which that is.
    score = columns.score if len(_possible_columns(table, chosen, "score")) == 1 else None
    others = [
        column for column in numeric_columns(table) if column not in (columns.name, columns.group)
    ]
    orders = []
    for column in dict.fromkeys([*ranks, *scores, columns.rank, columns.score, *others]):
        if column is None:
            continue
        beside = score if column in ranks and column != score else None
        highest = Order(replace(columns, score=column, rank=None), by_score=True)
        lowest = Order(replace(columns, score=beside, rank=column))
        orders += [lowest, highest] if column in ranks else [highest, lowest]
    return [*orders, Order(replace(columns, score=score, rank=None))]


def _possible_columns(table: Table, chosen: Chosen, role: str) -> list[int]:
    """The columns that could be the rank, or the score."""
    if role in chosen:
        column = chosen[role]
        return [] if column is None else [column]
    taken = list(chosen.values())
    if role == "score":
        taken += _possible_columns(table, chosen, "rank")
    return [column for column in named_as(table, role) if column not in taken]


def _require_one(table: Table, positions: list[int], role: str) -> None:
    if len(positions) > 1:
        names = quoted(table.names[column] for column in positions)
        raise UnclearOrder(f"The file has more than one {role}: {names}.")


def _require_agreement(table: Table, rank: int, score: int) -> None:
    places = np.argsort(numbers_in(table, rank, "rank"), kind="stable")
    if kendall_distance(np.take(numbers_in(table, score, "score"), places).tolist()):
        raise UnclearOrder(
            f"The rank, {quoted([table.names[rank]])}, and the score, "
            f"{quoted([table.names[score]])}, put people in different orders."
        )


def _require_high_to_be_best(table: Table, score: int) -> None:
    """Raise if a low score may be best, or if the rows look like a ranking of their own."""
    name = quoted([table.names[score]])
    scores = numbers_in(table, score, "score")
    if _LOW_MAY_BE_BEST.intersection(heading_words(table.names[score])):
        raise UnclearOrder(f"Either a high or a low {name} could belong column the top.")
    if len(scores) < _FEWEST_TO_LOOK_SORTED:
        return
    rising, falling = kendall_distance(scores), kendall_distance(scores[::-1])
    if rising > _SORTED_ODDS * falling:
        raise UnclearOrder(f"The rows run from low {name} to high, so a low one may be best.")
    if rising and falling > _SORTED_ODDS * rising:
        raise UnclearOrder(f"The rows nearly follow {name}, so they may be a ranking of their own.")


def _require_no_unnamed_score(table: Table, columns: Columns) -> None:
    unnamed = [
        column for column in numeric_columns(table) if column not in (columns.name, columns.group)
    ]
    if unnamed:
        names = quoted(table.names[column] for column in unnamed)
        raise UnclearOrder(f"No column is named as a rank or a score, but {names} could be one.")
