"""Excel workbooks, as a grid of values with no header yet."""

import io
import re
import zipfile
import zlib
from typing import IO

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.tables import limits

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGED = "The workbook is damaged, cut off or locked. Open it in Excel and save it again."


def read_workbook(content: bytes, sheet: str | int | None) -> tuple[pd.DataFrame, list[str], str]:
    """The grid, the names of all sheets, and the one read: by default, the first with a table."""
    from python_calamine import CalamineWorkbook

    if content.startswith(STARTS[0]):
        _require_modest_workbook(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        for name in names if sheet is None else [_sheet_named(names, sheet)]:
            chosen = book.get_sheet_by_name(name)
            if chosen.height > 1 and chosen.width > 1:
                break
        else:
            chosen = book.get_sheet_by_name(names[0]) if sheet is None else chosen
        limits.require_shape(chosen.height, chosen.width)
        return (
            pd.DataFrame(chosen.to_python(skip_empty_area=False), dtype=object),
            names,
            chosen.name,
        )
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust reader is not an Exception
        raise InputError(_DAMAGED) from error


def _sheet_named(names: list[str], sheet: str | int) -> str:
    known = {str(at): name for at, name in enumerate(names)} | {n.casefold(): n for n in names}
    found = names[sheet] if isinstance(sheet, int) and 0 <= sheet < len(names) else None
    if not (found := found or known.get(str(sheet).casefold())):
        raise InputError(
            f"The workbook has no sheet {quoted([sheet])}. Choose from {quoted(names)}."
        )
    return found


def _require_modest_workbook(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    "This is a zip archive or another kind of document, not an Excel workbook. "
                    "Unpack it, or save the table as .xlsx or CSV."
                )
            limits.require_unpacked_size(sum(part.file_size for part in archive.infolist()))
            for part in archive.infolist():
                if part.filename.startswith("xl/worksheets/") and part.filename.endswith(".xml"):
                    with archive.open(part) as xml:
                        limits.require_shape(*_extent(xml))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise error if isinstance(error, InputError) else InputError(_DAMAGED) from error


def _extent(xml: IO[bytes]) -> tuple[int, int]:
    """One far-off value would make the reader fill in every cell before it."""
    rows = columns = 0
    tail = b""
    while chunk := xml.read(2**22):
        cells = re.findall(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*>', tail + chunk)
        for letters in {letters for letters, _ in cells}:
            columns = max(columns, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1])))
        rows = max(rows, int(cells[-1][1]) if cells else 0)
        tail = chunk[-100:]
    return rows, columns
