"""Notices a scale with a row for each item, in which an item runs against the others."""

import pandas as pd

from fairdash.errors import quoted
from fairdash.importing.roles import headings, scale_items
from fairdash.importing.roles.assignment import Roles
from fairdash.tables.table import Table

_MOST_ITEMS = 30


def reversed_rows_question(table: Table, roles: Roles) -> str:
    """Ask about a statement such as "It was biased" among a factor's levels, or give ""."""
    if not roles.is_long or roles.participant is None or not roles.measures or roles.items:
        return ""
    rating = next(iter(roles.measures.values()))
    for position in roles.factors:
        column = roles.columns[position]
        if not 3 <= column.distinct <= _MOST_ITEMS:
            continue
        negative = [
            level
            for level in column.counts
            if headings.has_cue("negative", headings.words(level))
            and headings.has_cue("statement", headings.words(level))
        ]
        numbers = scale_items.item_numbers(table, {"answer": rating}) if negative else None
        if numbers is None:
            continue
        people, items = (
            pd.Series(table.columns[each][: len(numbers)], dtype=str)
            for each in (roles.participant, position)
        )
        answers = numbers["answer"].groupby([people, items]).mean().unstack()
        turned = scale_items.reversed_items(answers)
        if set(turned) & set(negative):
            return (
                f"In {quoted([column.name])}, the answers to {quoted(turned)} run against the "
                "rest, as a scale's reversed item does. Pooled as they are, they would cancel out. "
                "Reverse those rows (--reverse-where), or name the rating column (--rating) to "
                "keep them as they are."
            )
    return ""
