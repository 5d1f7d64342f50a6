"""What is done to a table before its columns are judged: rows are chosen, and codes are mapped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ratings.codes import spellings
from fairdash.ratings.columns import kind_of
from fairdash.ratings.roles import Roles
from fairdash.ratings.settings import ImportSettings
from fairdash.tables import platforms
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import BLANKS, as_text, relabel

OTHER_ROWS = "Rows of another kind"


def prepared(table: Table, settings: ImportSettings) -> Table:
    if absent := [column for column in settings.roles or {} if not table.has(column)]:
        table = replace(
            table, notes=[*table.notes, f"There is no column {quoted(absent)} to leave out."]
        )
    for column, wanted in (settings.rows or {}).items():
        table = _only_rows(table, table.position(column, "rows"), wanted)
    for column, mapping in (settings.recode or {}).items():
        table = _recoded(table, table.position(column, "recoding"), mapping)
    return table


def likely_rows(table: Table, roles: Roles) -> dict[str | int, list[str]] | None:
    """In a log of events, the kinds of row that hold ratings, where the others do not."""
    if not roles.is_long or roles.columns[roles.answers[0]].kind not in (
        "labels",
        "text",
        "slider",
        "numbers",
    ):
        return None
    answers, found = table.columns[roles.answers[0]][:20_000], []
    for column in roles.columns:
        if not 1 < column.distinct <= 50 or column.at in (roles.answers[0], roles.participant):
            continue
        groups = pd.Series(answers).groupby(np.asarray(table.columns[column.at][:20_000]))
        given = {
            str(kind): [v for v in part if v.casefold() not in BLANKS] for kind, part in groups
        }
        rated = [
            k
            for k, v in given.items()
            if k and len(set(v)) > 1 and kind_of([*{*v}])[0] in ("words", "codes")
        ]
        scale = {value for kind in rated for value in given[kind]}
        rest = [value for kind in given if kind not in rated for value in given[kind]]
        if rated and rest and sum(value in scale for value in rest) < 0.2 * len(rest):
            own = [kind for kind in rated if not platforms.pattern("echo_row").fullmatch(kind)]
            found.append((len(own) - len(rated), len(rest), len(rated), column.name, own or rated))
    return {min(found)[3]: min(found)[4]} if found else None


def _only_rows(table: Table, at: int, wanted: Sequence[object]) -> Table:
    book, name = table.codebooks.get(at), table.names[at]
    cells = {cell: spellings(cell, book) for cell in table.columns[at].categories}
    found = {
        v: [c for c in cells if as_text(v).casefold() in cells[c]] for v in map(as_text, wanted)
    }
    keep = table.columns[at].isin([cell for matches in found.values() for cell in matches])
    if not keep.any():
        raise InputError(
            f"No row is left with {quoted(wanted)} in “{name}”, which has "
            f"{quoted(table.values(at), 12)}."
        )
    absent = [value for value in found if not found[value]]
    return replace(
        table.only(keep),
        skipped={
            **table.skipped,
            OTHER_ROWS: table.skipped.get(OTHER_ROWS, 0) + int((~keep).sum()),
        },
        notes=table.notes + [f"No row has {quoted(absent)} in “{name}”."] * bool(absent),
    )


def _recoded(table: Table, at: int, mapping: Mapping[object, object]) -> Table:
    new = {
        as_text(old).casefold(): "" if to is None else as_text(to) for old, to in mapping.items()
    }
    book = table.codebooks.get(at, Codebook())

    label_of = {as_text(code): label for label, code in book.codes.items()}

    def mapped(cell: str) -> str:
        keys = [cell.casefold(), *sorted(spellings(cell, book))]
        to = next((new[key] for key in keys if key in new), None)
        return cell if to is None else label_of.get(to, to)

    columns = list(table.columns)
    columns[at] = relabel(columns[at], mapped)
    said = ", ".join(f"{as_text(old)} as {to}" for old, to in mapping.items())
    return replace(
        table,
        columns=columns,
        notes=[*table.notes, f"“{table.names[at]}” was recoded: {said}."],
    )
