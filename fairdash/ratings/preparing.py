"""What is done to a table before its columns are judged: rows are chosen, and codes are mapped."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ratings.codes import code_and_label
from fairdash.ratings.columns import kind_of
from fairdash.ratings.roles import Roles
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import BLANKS, as_text, relabel

OTHER_ROWS = "Rows of another kind"


def prepared(table: Table, settings: ImportSettings) -> Table:
    if settings.rows:
        keep = np.ones(len(table), dtype=bool)
        for column, wanted in settings.rows.items():
            at, texts = table.position(column, "rows"), {as_text(v).casefold() for v in wanted}
            values = [value for value in table.columns[at].categories if value.casefold() in texts]
            keep &= table.columns[at].isin(values)
            if not keep.any():
                raise InputError(
                    f"No row is left with {quoted(wanted)} in “{table.names[at]}”, which has "
                    f"{quoted(table.values(at), 12)}."
                )
        skipped = {**table.skipped, OTHER_ROWS: int((~keep).sum())}
        table = replace(table.only(keep), skipped=skipped)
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
            found.append((len(rest), len(rated), column.name, rated))
    return {min(found)[2]: min(found)[3]} if found else None


def _recoded(table: Table, at: int, mapping: Mapping[object, object]) -> Table:
    new = {
        as_text(old).casefold(): "" if to is None else as_text(to) for old, to in mapping.items()
    }
    book = table.codebooks.get(at, Codebook())

    def mapped(cell: str) -> str:
        code = book.codes.get(cell, code_and_label(cell)[0])
        return new.get(cell.casefold(), cell if code is None else new.get(as_text(code), cell))

    columns = list(table.columns)
    columns[at] = relabel(columns[at], mapped)
    said = ", ".join(f"{as_text(old)} as {to}" for old, to in mapping.items())
    return replace(
        table,
        columns=columns,
        codebooks={**table.codebooks, at: Codebook(missing=book.missing)},
        notes=[*table.notes, f"“{table.names[at]}” was recoded: {said}."],
    )
