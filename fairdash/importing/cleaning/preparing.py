"""What is done to a table before its columns are judged: rows are chosen, and codes are mapped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing import platforms
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import kind_of
from fairdash.importing.scales.codes import spellings
from fairdash.importing.settings.import_settings import ImportSettings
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


def likely_rows(table: Table, roles: Roles) -> dict[str | int, list[str]]:
    """In a log of events, the kinds of row that hold ratings, where the others do not."""
    if not roles.is_long or roles.columns[roles.answers[0]].kind not in (
        "labels",
        "text",
        "slider",
        "numbers",
    ):
        return {}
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
    return {min(found)[2]: min(found)[3]} if found else {}


def rows_without_echoes(table: Table, settings: ImportSettings) -> dict[str | int, list[str]]:
    """Some platforms write each answer twice: once as it was given, and once as a code."""
    patterns = [
        p.patterns["echo_row"] for p in platforms.platforms_of(table) if "echo_row" in p.patterns
    ]
    chosen = [table.position(column, "rows") for column in settings.rows or {}]
    found: dict[str | int, list[str]] = {}
    for at, name in enumerate(table.names) if patterns else ():
        kinds = table.values(at)
        own = [kind for kind in kinds if not re.fullmatch("|".join(patterns), kind)]
        if own and len(own) < len(kinds) and at not in chosen:
            found[name] = own
    return found


def rows_with(table: Table, at: int, wanted: Sequence[object]) -> NDArray[np.bool_]:
    """The rows that have one of these values in a column. At least one row must."""
    book, spelt = table.codebooks.get(at), {as_text(value).casefold() for value in wanted}
    cells = [cell for cell in table.columns[at].categories if spelt & spellings(cell, book)]
    found = np.asarray(table.columns[at].isin(cells))
    if not found.any():
        raise InputError(
            f"No row is left with {quoted(wanted)} in “{table.names[at]}”, which has "
            f"{quoted(table.values(at), 12)}."
        )
    return found


def _only_rows(table: Table, at: int, wanted: Sequence[object]) -> Table:
    keep, book = rows_with(table, at, wanted), table.codebooks.get(at)
    known = {
        spelling for cell in table.columns[at].categories for spelling in spellings(cell, book)
    }
    notes = list(table.notes)
    if absent := [value for value in wanted if as_text(value).casefold() not in known]:
        notes.append(f"No row has {quoted(absent)} in “{table.names[at]}”.")
    skipped = {**table.skipped, OTHER_ROWS: table.skipped.get(OTHER_ROWS, 0) + int((~keep).sum())}
    return replace(table.only(keep), skipped=skipped, notes=notes)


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
    blanked = [as_text(old) for old, to in mapping.items() if to in (None, "")]
    changed = [
        f"{as_text(old)} as {to}" for old, to in mapping.items() if to not in (None, "", old)
    ]
    notes = list(table.notes)
    if blanked:
        count = int((columns[at] == "").sum() - (table.columns[at] == "").sum())
        notes.append(
            f"Rows in which “{table.names[at]}” is {quoted(blanked)}, which counts as no answer: "
            f"{count:,}."
        )
    if changed:
        notes.append(f"“{table.names[at]}” was recoded: {', '.join(changed)}.")
    return replace(table, columns=columns, notes=notes)
