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
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a gzip archive",
}
CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"]
_SAMPLE_BYTES = 2**20
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# How other alphabets, and Central European letters, look when read as Western European.
_WHOLE_WORDS = re.compile(r"[À-ÿ]{4}")
_SIGNS_IN_WORDS = re.compile(r"[A-Za-z][³¹¿¾£¥¯Ÿ]+[a-zà-ÿ]")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def to_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, list[str]]:
    """The text without a byte-order mark, and a note if its encoding was a guess."""
    for start, kind in _OTHER_FILES.items():
        if content.startswith(start):
            raise InputError(f"This is {kind}, not a table of text. Save the table as CSV.")
    if declared := encoding or _wide_encoding(content):
        try:
            content = content.decode(declared).encode()
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"The file cannot be read as “{declared}”: it is damaged, cut off, or in another "
                "encoding. Export it again."
            ) from error
    if b"\x00" in content or _CONTROL.search(content, 0, 4096):
        raise InputError("The file holds binary data, not a table of text. Save the table as CSV.")
    content = content.removeprefix(codecs.BOM_UTF8)
    if content.isascii() or _is_utf8(content):
        return content, []
    sample = content[:_SAMPLE_BYTES].decode(errors="replace")
    if 2 * sample.count("\ufffd") < len(_NOT_ASCII.findall(sample)):
        note = "Some characters are damaged in the file, and show as \ufffd."
        return content.decode(errors="replace").encode(), [note]
    page = _code_page(content[:_SAMPLE_BYTES])
    note = (
        f"The file is not UTF-8, so it was read as {page}. If letters look wrong, set the encoding."
    )
    return content.decode(page, errors="replace").encode(), [note]


def _code_page(sample: bytes) -> str:
    """Western European, unless the text makes no sense in it."""
    western = sample.decode("cp1252", errors="replace")
    if not _WHOLE_WORDS.search(western):
        return "cp1250" if _SIGNS_IN_WORDS.search(western) else "cp1252"
    from charset_normalizer import from_bytes

    words = b" ".join(dict.fromkeys(re.findall(rb"[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*", sample)))
    best = from_bytes(words, cp_isolation=CODE_PAGES[1:]).best()
    return best.encoding if best else "cp1252"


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
