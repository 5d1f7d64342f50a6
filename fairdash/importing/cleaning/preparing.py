"""Selects rows and recodes answers, before the columns are given their roles."""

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
from fairdash.importing.scales.amounts import look_continuous
from fairdash.importing.scales.codes import spellings
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import BLANKS, as_text, relabel

OTHER_ROWS = "Rows of another kind"
_SAMPLED_ROWS = 20_000


def prepare_table(table: Table, settings: ImportSettings) -> Table:
    """Apply the `rows` and `recode` settings to a table."""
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
    """Propose a `rows` setting for a log of events, where only some kinds of row hold ratings."""
    if not roles.is_long or next(iter(roles.measures)) in roles.kinds:
        return {}
    rating = roles.answers[0]
    if roles.columns[rating].kind not in ("labels", "text", "slider", "numbers"):
        return {}  # The column already holds nothing but ratings.
    answers = pd.Series(table.columns[rating][:_SAMPLED_ROWS])
    # On a slider, a few rows may hold small whole numbers by chance.
    is_slider = look_continuous(roles.columns[rating].counts, None, Codebook())
    most_dropped = roles.columns[rating].filled / 2 if is_slider else len(table)
    candidates = []
    for column in roles.columns:
        if 1 < column.distinct <= 50 and column.position not in (rating, roles.participant):
            kinds = np.asarray(table.columns[column.position][:_SAMPLED_ROWS])
            rated_kinds, other_answers = _kinds_with_ratings(answers, kinds)
            if rated_kinds and other_answers <= most_dropped * len(answers) / len(table):
                candidates.append((other_answers, len(rated_kinds), column.name, rated_kinds))
    if not candidates:
        return {}
    _, _, name, rated_kinds = min(candidates)  # This choice drops the fewest answers.
    return {name: rated_kinds}


def _kinds_with_ratings(answers: pd.Series, kinds: np.ndarray) -> tuple[list[str], int]:
    """List the kinds of row whose answers are on a scale, and count the answers in other rows.

    The list is empty unless there are such other answers, and most of them are off that scale.
    """
    by_kind = {
        str(kind): [answer for answer in part if answer.casefold() not in BLANKS]
        for kind, part in answers.groupby(kinds)
    }
    rated = [kind for kind, given in by_kind.items() if kind and _is_a_scale(set(given))]
    scale = {answer for kind in rated for answer in by_kind[kind]}
    rest = [answer for kind in by_kind if kind not in rated for answer in by_kind[kind]]
    is_rest_off_scale = sum(answer in scale for answer in rest) < 0.2 * len(rest)
    return (rated if is_rest_off_scale else []), len(rest)


def _is_a_scale(answers: set[str]) -> bool:
    return len(answers) > 1 and kind_of(list(answers))[0] in ("words", "codes")


def rows_without_echoes(table: Table, settings: ImportSettings) -> dict[str | int, list[str]]:
    """Propose a `rows` setting for a platform that repeats each answer in a second row."""
    patterns = [
        p.patterns["echo_row"] for p in platforms.platforms_of(table) if "echo_row" in p.patterns
    ]
    chosen = [table.position(column, "rows") for column in settings.rows or {}]
    rows: dict[str | int, list[str]] = {}
    if not patterns:
        return rows
    for position, name in enumerate(table.names):
        kinds = table.values(position)
        originals = [kind for kind in kinds if not re.fullmatch("|".join(patterns), kind)]
        if originals and len(originals) < len(kinds) and position not in chosen:
            rows[name] = originals
    return rows


def rows_with(table: Table, position: int, wanted: Sequence[object]) -> NDArray[np.bool_]:
    """The rows that have one of these values in a column. At least one row must."""
    book = table.codebooks.get(position)
    wanted_texts = {as_text(value).casefold() for value in wanted}
    cells = [
        cell for cell in table.columns[position].categories if wanted_texts & spellings(cell, book)
    ]
    matches = np.asarray(table.columns[position].isin(cells))
    if not matches.any():
        raise InputError(
            f"No row is left with {quoted(wanted)} in “{table.names[position]}”, which has "
            f"{quoted(table.values(position), 12)}."
        )
    return matches


def _only_rows(table: Table, position: int, wanted: Sequence[object]) -> Table:
    keep, book = rows_with(table, position, wanted), table.codebooks.get(position)
    known = {
        spelling
        for cell in table.columns[position].categories
        for spelling in spellings(cell, book)
    }
    notes = list(table.notes)
    if absent := [value for value in wanted if as_text(value).casefold() not in known]:
        notes.append(f"No row has {quoted(absent)} in “{table.names[position]}”.")
    skipped = {**table.skipped, OTHER_ROWS: table.skipped.get(OTHER_ROWS, 0) + int((~keep).sum())}
    return replace(table.only(keep), skipped=skipped, notes=notes)


def _recoded(table: Table, position: int, mapping: Mapping[object, object]) -> Table:
    """Map a column's answers to new ones, and note what changed. None makes a blank."""
    new = {
        as_text(old).casefold(): "" if to is None else as_text(to) for old, to in mapping.items()
    }
    book = table.codebooks.get(position, Codebook())

    label_of = {as_text(code): label for label, code in book.codes.items()}

    def mapped(cell: str) -> str:
        keys = [cell.casefold(), *sorted(spellings(cell, book))]
        to = next((new[key] for key in keys if key in new), None)
        return cell if to is None else label_of.get(to, to)

    columns = list(table.columns)
    columns[position] = relabel(columns[position], mapped)
    blanked = [as_text(old) for old, to in mapping.items() if to in (None, "")]
    changed = [
        f"{as_text(old)} as {to}" for old, to in mapping.items() if to not in (None, "", old)
    ]
    notes = list(table.notes)
    if blanked:
        count = int((columns[position] == "").sum() - (table.columns[position] == "").sum())
        notes.append(
            f"Rows in which “{table.names[position]}” is {quoted(blanked)}, which "
            "counts as no answer: "
            f"{count:,}."
        )
    if changed:
        notes.append(f"“{table.names[position]}” was recoded: {', '.join(changed)}.")
    return replace(table, columns=columns, notes=notes)
