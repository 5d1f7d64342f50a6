"""SPSS and Stata files, with their value labels and declared missing values.

The C library behind pyreadstat can crash on a damaged file, so it runs in a process of its own,
fed through pipes.
"""

import io
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from fairdash.errors import InputError
from fairdash.importing.files.frames import from_frame
from fairdash.locations import PACKAGE
from fairdash.tables.limits import MAX_ROWS, require_shape
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import BLANKS, as_number, as_text, relabel

_SECONDS = 120


def labelled_kind(content: bytes) -> str | None:
    """Recognise an SPSS or a Stata file by its first bytes."""
    if content.startswith((b"$FL2", b"$FL3")):
        return "SPSS"
    old_stata = len(content) > 3 and 104 <= content[0] <= 115 and content[1:3] in (b"\1\1", b"\2\1")
    return "Stata" if old_stata or content.startswith(b"<stata_dta>") else None


def read_labelled(name: str, content: bytes) -> Table:
    """Read an SPSS or a Stata file in a child process."""
    command = [sys.executable, "-c", f"import {__name__} as module; module.serve()"]
    try:
        done = subprocess.run(
            command,
            input=content,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            cwd=PACKAGE.parent,
        )
    except subprocess.SubprocessError as error:
        raise InputError(
            f"The {labelled_kind(content)} file is damaged or cut off. Save it again, or as CSV."
        ) from error
    result: Table | InputError = pickle.loads(done.stdout)
    if isinstance(result, InputError):
        raise result
    return replace(result, name=name)


def serve() -> None:
    """Run in the child process: read a file from standard input, and write out a pickled Table."""
    try:
        result: Table | InputError = _read(sys.stdin.buffer.read())
    except InputError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


def _read(content: bytes) -> Table:
    import pyreadstat

    read: Any = pyreadstat.read_sav if labelled_kind(content) == "SPSS" else pyreadstat.read_dta
    _, metadata = read(io.BytesIO(content), metadataonly=True)
    require_shape(metadata.number_rows or 0, metadata.number_columns)
    options = {"user_missing": True, "row_limit": MAX_ROWS + 1}
    notes = []
    try:
        frame, metadata = read(io.BytesIO(content), **options)
    except (OverflowError, ValueError):
        frame, metadata = read(io.BytesIO(content), disable_datetime_conversion=True, **options)
        notes = ["A date is outside the calendar, so the file's dates were read as numbers."]
    table = from_frame("", frame)
    columns, codebooks = [], {}
    for position, name in enumerate(frame.columns):
        ranges = metadata.missing_ranges.get(name, [])
        ranges += [{"lo": code, "hi": code} for code in metadata.missing_user_values.get(name, [])]
        labels = metadata.variable_value_labels.get(name, {})
        column, codebooks[position] = _with_labels(table.columns[position], labels, ranges)
        columns.append(column)
    descriptions = {
        position: as_text(text or "") for position, text in enumerate(metadata.column_labels)
    }
    return replace(
        table, columns=columns, codebooks=codebooks, descriptions=descriptions, notes=notes
    )


def _with_labels(
    column: pd.Categorical, labels: Mapping[Any, str], missing: list[dict[str, Any]]
) -> tuple[pd.Categorical, Codebook]:
    """Replace a column's codes with their labels, and record the codes in a codebook.

    Where several codes share a label, each keeps its code as a prefix, as in "2 - Low".
    """

    def is_missing(code: str) -> bool:
        number = as_number(code)
        return any(
            code == span["lo"]
            if isinstance(span["lo"], str)
            else number is not None and span["lo"] <= number <= span["hi"]
            for span in missing
        )

    label_of = _without_placeholders({as_text(c): as_text(label) for c, label in labels.items()})
    uses = Counter(label_of.values())
    shared = {f"{code} - {label}": label for code, label in label_of.items() if uses[label] > 1}
    label_of = {c: f"{c} - {label}" if uses[label] > 1 else label for c, label in label_of.items()}
    missing_labels = {
        label_of.get(code, code) for code in (*label_of, *column.categories) if is_missing(code)
    }
    codes = {label: n for code, label in label_of.items() if (n := as_number(code)) is not None}
    codebook = Codebook(codes, frozenset(missing_labels), shared)
    return relabel(column, lambda code: label_of.get(code, code)), codebook


def _without_placeholders(labels: dict[str, str]) -> dict[str, str]:
    """Label a point with its code where its label is only a dash or dots, as inner points' are."""
    numbers = [number for code in labels if (number := as_number(code)) is not None]
    uses = Counter(labels.values())

    def is_placeholder(code: str, label: str) -> bool:
        if any(map(str.isalnum, label)):
            return False
        number = as_number(code)
        is_inner = number is not None and min(numbers) < number < max(numbers)
        return not label or uses[label] > 1 or (is_inner and label in BLANKS)

    return {code: code if is_placeholder(code, label) else label for code, label in labels.items()}
