"""Parses CSV, TSV and the like into a grid of text. `headers` then finds the header in it."""

import csv
import io
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from fairdash.errors import InputError
from fairdash.importing import platforms
from fairdash.tables import limits

_SAMPLE_BYTES = 2**20
_SAMPLE_RECORDS = 100
_WHOLE_RECORDS = re.compile(rb'(?:(?:[^"\r\n]++|"[^"]*+")++(?:[\r\n]+|\Z)|[\r\n]+){1,40}')
_END = "\0"  # We append this record. If it goes missing, a quotation mark was never closed.


@dataclass(frozen=True)
class _UnevenRecord:
    """A record with another number of values than the table has columns."""

    number: int
    width: int
    text: str


def read_delimited(text: bytes) -> pa.Table:
    """Parse UTF-8 text into categorical columns, with a row for every record, blank ones too."""
    _require_text_table(text)
    separator = _separator(text)
    in_quotes = rf'(?<![^{separator}\r\n]) *("(?:[^"]++|"")*+")'.encode()
    has_quotes = b'"' in text
    if has_quotes and f'{separator} "'.encode() in text:
        text = re.sub(in_quotes, rb"\1", text)  # Arrow ignores a quote after a space.
    top = b"".join(text[:_SAMPLE_BYTES].splitlines(keepends=True)[: 10 * _SAMPLE_RECORDS])
    top = top.decode(errors="ignore").encode()  # The sample may end in the middle of a letter.
    # The table is as wide as the widest of its first records, since a title above it is narrower.
    width = max(
        (row.width for row in _parse(top, separator, 1, threads=False)[1][:_SAMPLE_RECORDS]),
        default=1,
    )
    line_end = b"\n" if b"\n" in top else b"\r"
    if (rows := text.count(line_end)) > limits.most_rows(width):
        rows = re.sub(in_quotes, b"", text).count(line_end)  # Ignore line breaks in quotes.
    limits.require_shape(rows, width)

    ends_with_newline = text.endswith((b"\n", b"\r"))
    if has_quotes:
        table, uneven = _parse_with_quotes(
            text if ends_with_newline else text + b"\n", separator, width
        )
    else:
        table, uneven = _parse(text, separator, width)
    if uneven:
        _require_only_short_rows(
            uneven, separator, width, 0 if ends_with_newline else len(table) + 1
        )
        table = _with_short_rows(table, uneven, separator)
    return table


def _require_text_table(text: bytes) -> None:
    if not text or text.isspace():
        raise InputError("The file is empty. Choose one with a header row and rows of data.")
    if text.startswith(b"%PDF"):
        raise InputError("This is a PDF, not a table. Save the table as CSV.")
    if b"\0" in text or re.match(rb"[\x01-\x08]", text):
        raise InputError("The file holds binary data, not a table of text. Save the table as CSV.")
    if re.match(rb'\s*(<[!?a-zA-Z][^,;\t\n]*>\s*[\n<]|[\[{]\s*["{\[])', text):
        raise InputError("This is a web page, XML or JSON, not a table. Save the table as CSV.")


def _separator(text: bytes) -> str:
    """The one that splits the first records evenly, or else that CleverCSV scores highest.

    Left to itself, CleverCSV also tries backslashes as quoting, and comments mislead it.
    """
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    records = _WHOLE_RECORDS.match(text[: 2**16])  # The sample must not end inside quotes.
    sample = (records[0] if records else text[: 2**16]).decode(errors="ignore")
    present = [mark for mark in ",;\t|" if mark in sample]
    even = [mark for mark in present if _splits_evenly(sample, mark)]
    if len(even) == 1:
        return even[0]
    # The empty separator stands for a table of one column.
    dialects = [SimpleDialect(mark, '"', "") for mark in even or [*present, ""]]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    best = max(dialects, key=lambda dialect: scores[dialect].Q or 0)
    return str(best.delimiter or ",")


def _splits_evenly(sample: str, separator: str) -> bool:
    """Whether the separator gives every record the same number of values, and more than one.

    A mark inside a cell, as in "Age;Race;Sex", fails this test, because the header lacks it.
    """
    records = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    widths = {len(record) for record in records if record}
    return len(widths) == 1 and widths != {1}


def _parse_with_quotes(
    text: bytes, separator: str, width: int
) -> tuple[pa.Table, list[_UnevenRecord]]:
    table, uneven = _parse(text + (_END + separator * (width - 1)).encode(), separator, width)
    if not len(table) or table[0][-1].as_py() != _END:
        raise InputError(
            f"A quotation mark in row {len(table) + len(uneven)} is never closed: the file is cut "
            "off, or the mark is a stray one. Export it again, or remove the mark."
        )
    return table[: len(table) - 1], uneven


def _parse(
    text: bytes, separator: str, width: int, threads: bool = True
) -> tuple[pa.Table, list[_UnevenRecord]]:
    """Parse the records that have `width` values, and list the others separately."""
    uneven: list[_UnevenRecord] = []

    def set_aside(row: Any) -> str:
        uneven.append(_UnevenRecord(row.number, row.actual_columns, row.text))
        return "error" if threads else "skip"

    names = [str(position) for position in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text),
            arrow_csv.ReadOptions(column_names=names, block_size=2**22, use_threads=threads),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())),
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        if threads:  # With threads, Arrow is quicker but cannot number the rows that it sets aside.
            return _parse(text, separator, width, threads=False)
        raise InputError(
            "The file could not be read as a table: a quotation mark may never be closed. Save it "
            "as CSV and try again."
        ) from error
    return table, uneven


def _require_only_short_rows(
    uneven: list[_UnevenRecord], separator: str, width: int, last_number: int
) -> None:
    """Refuse a row with too many values, and a file that is cut off in its last row.

    `last_number` is the number that the last record would have if it were the only short one. It is
    0 if the file ends with a line break, and so is not cut off.
    """
    for row in uneven:
        if row.width > width:
            raise InputError(
                f"Row {row.number} has {row.width} values, but the table has {width} columns. "
                f"Put quotation marks around any value that contains {separator!r}."
            )
    row = uneven[0]
    closes = platforms.pattern("closing_row").fullmatch(row.text.strip('"'))
    if last_number > 2 and row.number == last_number and row.text.strip(" \x1a") and not closes:
        raise InputError(
            f"The last row has {row.width} of {width} values, so the file seems cut off. "
            "Export it again, or delete that row."
        )


def _with_short_rows(table: pa.Table, short: list[_UnevenRecord], separator: str) -> pa.Table:
    """Pad the short records with blanks, and put them back in their places in the table."""
    width = table.num_columns
    filled = "".join(f"{row.text}{separator * (width - row.width)}\n" for row in short)
    is_short = np.zeros(len(table) + len(short), dtype=bool)
    is_short[[row.number - 1 for row in short]] = True
    both = pa.concat_tables([table, _parse(filled.encode(), separator, width)[0]])
    return both.unify_dictionaries().take(is_short.argsort(kind="stable").argsort())
