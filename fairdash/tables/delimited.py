"""CSV and its relatives, as a grid of text with no header yet."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import pandas as pd

from fairdash.errors import InputError
from fairdash.tables.limits import require_shape

_SEPARATORS = ",;\t|"
_SAMPLE_BYTES = 2**20
_QUICK_FROM_BYTES = 2**20
_SAMPLE_RECORDS = 100
_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?\r?\n')


def read_delimited(text: bytes) -> pd.DataFrame:
    """Categorical columns, with a row for every record, blank ones too."""
    if not text.strip():
        raise InputError("The file is empty. Choose one with a header row and rows of data.")
    if re.match(rb'\s*(<[!?a-zA-Z][^,;\t\n]*>\s*[\n<]|[\[{]\s*["{\[])', text):
        raise InputError("This is a web page, XML or JSON, not a table. Save the table as CSV.")
    separators = _SEPARATORS
    if hint := _EXCEL_HINT.match(text):
        separators, text = hint[1].decode(), text[hint.end() :]
    sample = text[:_SAMPLE_BYTES].decode(errors="ignore")
    widths = {separator: _widths(sample, separator) for separator in separators}
    separator = max(widths, key=lambda candidate: _regularity(widths[candidate]))
    width = max(widths[separator], default=1)
    require_shape(text.count(b"\n" if b"\n" in text[:_SAMPLE_BYTES] else b"\r"), width)
    _require_whole_last_record(text, separator, widths[separator])
    if (
        len(text) > _QUICK_FROM_BYTES
        and (regular := _read_regular(text, separator, width)) is not None
    ):
        return regular
    try:
        return pd.read_csv(
            io.BytesIO(text),
            sep=separator,
            header=None,
            names=range(width),
            index_col=False,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        raise InputError(_explain(str(error), separator)) from error


def _read_regular(text: bytes, separator: str, width: int) -> pd.DataFrame | None:
    """Arrow is several times quicker, but only for a file whose rows and quotes are in order."""
    import pyarrow as pa
    from pyarrow import csv as arrow

    has_quotes = b'"' in text
    if has_quotes and (text.count(b'"') % 2 or f'{separator} "'.encode() in text):
        return None
    names = [str(at) for at in range(width)]
    try:
        table = arrow.read_csv(
            pa.py_buffer(text),
            arrow.ReadOptions(column_names=names, block_size=2**23),
            arrow.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            arrow.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
            ),
        )
    except pa.ArrowInvalid:
        return None
    grid: pd.DataFrame = table.to_pandas()
    return grid


def _widths(sample: str, separator: str) -> list[int]:
    records = csv.reader(
        io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True
    )
    widths: list[int] = []
    with suppress(csv.Error):  # a huge field; the full reading reports what is wrong
        widths.extend(islice(filter(None, map(len, records)), _SAMPLE_RECORDS))
    return widths


def _regularity(widths: list[int]) -> tuple[int, int]:
    """The true separator splits the most records into the same number of fields."""
    counts = Counter(width for width in widths if width > 1)
    return max(((count, width) for width, count in counts.items()), default=(0, 0))


def _require_whole_last_record(text: bytes, separator: str, widths: list[int]) -> None:
    if text.endswith((b"\n", b"\r")) or len(widths) < 3 or len(set(widths[:-1])) > 1:
        return
    last = re.split(rb"[\r\n]", text[-_SAMPLE_BYTES:])[-1].strip(b" \x1a").decode(errors="ignore")
    fields = _widths(last, separator)
    if fields and last.count('"') % 2 == 0 and fields[0] < widths[0]:
        raise InputError(
            f"The last row has {fields[0]} of {widths[0]} values, so the file seems cut off. "
            "Export it again, or delete that row."
        )


def _explain(problem: str, separator: str) -> str:
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", problem):
        return (
            f"Row {found[2]} has {found[3]} values, but the table has {found[1]} columns. "
            f"Put quotation marks around any value that contains {separator!r}."
        )
    if found := re.search(r"EOF inside string starting at row (\d+)", problem):
        return (
            f"A quotation mark in row {int(found[1]) + 1} is never closed: the file is cut off, "
            "or the mark is a stray one. Export it again, or remove the mark."
        )
    return "The file could not be read as a table. Save it as CSV and try again."
