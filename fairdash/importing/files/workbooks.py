"""Excel and OpenDocument workbooks, as grids of values with no header yet."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO
from xml.etree import ElementTree

import pandas as pd

from fairdash.errors import InputError
from fairdash.importing.files import archives
from fairdash.tables import limits

STARTS = (archives.START, b"\xd0\xcf\x11\xe0")
Merge = tuple[int, int, int]  # A merged cell's column, first row and last row, counted from 0.
_PEEK_BYTES = 2**20
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Sheet:
    grid: pd.DataFrame
    merges: list[Merge]
    share: float = 1  # The share of the sheet that the grid holds.


class Workbook:
    """An open workbook, whose sheets are read one at a time by the calamine library."""

    def __init__(self, content: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        self._content = content
        self._parts: dict[str, str] = {}  # The name of each sheet's XML file.
        self._merges: dict[str, list[Merge]] = {}
        if content.startswith(archives.START):
            with archives.opened(content) as archive:
                if "content.xml" in archive.namelist():
                    self._merges = _ods_merges(archive.open("content.xml"))
                else:
                    self._parts = _sheet_parts(archive)
        with _reporting_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            metadata = self._book.sheets_metadata
            hidden = {sheet.name for sheet in metadata if sheet.visible != SheetVisibleEnum.Visible}
        self.names: list[str] = self._book.sheet_names
        self.visible = [name for name in self.names if name not in hidden]

    def read(self, name: str) -> Sheet:
        if name in self._parts:
            with archives.opened(self._content) as archive:
                limits.require_shape(*_extent(archive.open(self._parts[name])))
        with _reporting_damage():
            sheet = self._book.get_sheet_by_name(name)
            limits.require_shape(sheet.height, sheet.width)
            grid = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)
            ranges = sheet.merged_cell_ranges or ()
            merges = [(left, top, bottom) for (top, left), (bottom, _) in ranges]
        return Sheet(grid, self._merges.get(name, merges))

    def peek(self, name: str) -> Sheet:
        """Read only the top of a large Excel sheet, which is enough to judge it.

        Any other sheet is read whole.
        """
        if name not in self._parts:
            return self.read(name)
        smaller = io.BytesIO()
        with archives.opened(self._content) as archive, zipfile.ZipFile(smaller, "w") as copy:
            size = archive.getinfo(self._parts[name]).file_size
            top = archive.open(self._parts[name]).read(_PEEK_BYTES).rpartition(b"</row>")[0]
            if size < 4 * _PEEK_BYTES or not top:
                return self.read(name)
            for part in set(archive.namelist()) - set(self._parts.values()):
                copy.writestr(part, archive.read(part))
            copy.writestr(self._parts[name], top + b"</row></sheetData></worksheet>")
        return Sheet(Workbook(smaller.getvalue()).read(name).grid, [], len(top) / size)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        raise InputError(
            "The workbook is damaged, cut off or locked. Open it and save it again."
        ) from error


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Find each sheet's XML file in an Excel archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    return {
        sheet.attrib["name"]: f"xl/{targets[value]}"
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _ods_merges(xml: IO[bytes]) -> dict[str, list[Merge]]:
    """Find the merged cells of each OpenDocument sheet, which calamine does not report.

    This also checks each sheet's size, because calamine expands every repeated cell.
    """
    merges: dict[str, list[Merge]] = {}
    sheet_merges: list[Merge] = []
    row = width = 0
    for _, element in ElementTree.iterparse(xml):
        if element.tag == f"{_ODS}table-row":
            column, last = 0, 0
            for cell in element:
                if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    sheet_merges.append((column, row, row + span - 1))
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                last = column if len(cell) or "value" in str(cell.keys()) else last
            row += int(element.get(f"{_ODS}number-rows-repeated", 1))
            if last:
                width = max(width, last)
                limits.require_shape(row, width)
            element.clear()
        elif element.tag == f"{_ODS}table":
            merges[element.get(f"{_ODS}name", "")] = sheet_merges
            sheet_merges = []
            row = width = 0
    return merges


def _extent(xml: IO[bytes]) -> tuple[int, int]:
    """Find the last row and column of an Excel sheet without loading it.

    One far-off value would make calamine fill in every cell before it.
    """
    rows = columns = 0
    tail = b""
    while chunk := xml.read(2**22):
        cells = re.findall(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*>', tail + chunk)
        for letters in {letters for letters, _ in cells}:
            columns = max(
                columns, sum((c - 64) * 26**position for position, c in enumerate(letters[::-1]))
            )
        rows = max(rows, int(cells[-1][1]) if cells else 0)
        tail = chunk[-100:]
    return rows, columns
