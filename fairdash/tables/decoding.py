"""Bytes in any usual encoding, as UTF-8."""

import codecs
import re

from fairdash.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FILES = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a gzip archive",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def to_utf8(content: bytes) -> tuple[bytes, list[str]]:
    """The text without a byte-order mark, and a note if its encoding was a guess."""
    for start, kind in _OTHER_FILES.items():
        if content.startswith(start):
            raise InputError(f"This is {kind}, not a table of text. Save the table as CSV.")
    notes = []
    if wide := _wide_encoding(content):
        try:
            content = content.decode(wide).encode()
        except UnicodeError as error:
            raise InputError(
                "The file starts as UTF-16 text but is damaged or cut off. Export it again."
            ) from error
    if b"\x00" in content or _CONTROL.search(content, 0, 4096):
        raise InputError("The file holds binary data, not a table of text. Save the table as CSV.")
    content = content.removeprefix(codecs.BOM_UTF8)
    if not content.isascii() and not _is_utf8(content):
        content = content.decode("cp1252", errors="replace").encode()
        notes.append(
            "The file is not UTF-8, so it was read as Windows-1252. If accents look wrong, save "
            "it as UTF-8."
        )
    return content, notes


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True
