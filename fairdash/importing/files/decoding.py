"""Converts a text file from its own encoding to UTF-8."""

import codecs
import re
from dataclasses import dataclass
from itertools import chain

from fairdash.errors import InputError
from fairdash.tables.table import Table

# A survey has too few accented words to tell most code pages apart. Allowed any other than Western
# European and Turkish, chardet reads some "£30,000" as Cyrillic and some "über" as Chinese.
_DETECTED = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1254".split()
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Decoded:
    utf8: bytes  # It has no byte-order mark.
    legacy_encoding: str | None  # None for ASCII and for every kind of UTF
    notes: list[str]


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Read the bytes in the stated encoding, or else in the one that chardet finds."""
    name = encoding or _detected(content)
    if name == "ascii" and not encoding:
        return Decoded(content, None, [])
    try:
        text = content.decode(name, "strict" if encoding else "replace").removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as “{name}”: it is damaged, cut off, or in another "
            "encoding. Export it again."
        ) from error
    is_utf = codecs.lookup(name).name.startswith("utf")
    notes = []
    if not is_utf and not encoding:
        notes.append(
            f"The file is not UTF-8, so it was read as {name}. If letters look wrong, set the "
            "encoding."
        )
    is_damaged = "\ufffd" in text
    if is_damaged:
        notes.append(
            "Some characters could not be read, and show as \ufffd. If the file is not UTF-8, set "
            "the encoding."
        )
    is_unchanged = name == "utf-8" and not encoding and not is_damaged
    utf8 = content if is_unchanged else text.encode(errors="replace")
    return Decoded(utf8, None if is_utf else name, notes)


def _detected(content: bytes) -> str:
    import chardet

    detection = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_DETECTED, compat_names=False
    )
    # It names no encoding for what starts like a picture, as a first heading "BMI" does.
    return detection["encoding"] or "utf-8"


def accented_words(table: Table, most: int = 5) -> list[str]:
    """The first few distinct words that are not ASCII, so that a person can check the encoding."""
    cells = (
        column.categories[~column.categories.str.isascii()].tolist() for column in table.columns
    )
    words: dict[str, None] = {}
    for text in chain(table.names, table.descriptions.values(), chain.from_iterable(cells)):
        for word in re.findall(rf"\S{{1,{_LONGEST_WORD}}}", text):
            if not word.isascii():
                words[word] = None
            if len(words) == most:
                return list(words)
    return list(words)
