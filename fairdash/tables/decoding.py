"""Bytes in any usual encoding, as UTF-8."""

from fairdash.errors import InputError

_TOP = 2**12  # bytes: all that can matter where none is past ASCII
# Allowed, these are chosen for short Western European and Arabic texts.
_RARE = ["cp1257", "cp1258", "koi8-r", "koi8-u"]
# A survey is mostly digits, which outvote its words: "años" over 300 rows of codes comes out as
# "ańos". With a capital M, a first heading such as "BMI" is taken for a picture's signature.
_WORDS_ONLY = bytes.maketrans(b'M0123456789,;"\t\r\n', b"m" + b" " * 16)


def to_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, list[str]]:
    """The text without a byte-order mark, and a note if its encoding was a guess."""
    name = encoding or _detected(content)
    if name == "ascii" and not encoding and b"\0" not in content:
        return content, []  # which is UTF-8 as it is
    try:
        text = content.decode(name, "strict" if encoding else "replace").removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as “{name}”: it is damaged, cut off, or in another "
            "encoding. Export it again."
        ) from error
    if "\0" in text:
        raise InputError("The file holds binary data, not a table of text. Save the table as CSV.")
    notes = []
    if not (encoding or text.isascii() or name.casefold().startswith("utf")):
        notes.append(
            f"The file is not UTF-8, so it was read as {name}. If letters look wrong, set the "
            "encoding."
        )
    if "\ufffd" in text:
        notes.append("Some characters are damaged in the file, and show as \ufffd.")
    return text.encode(errors="replace"), notes


def _detected(content: bytes) -> str:
    import chardet

    found = chardet.detect(
        (content[:_TOP] if content.isascii() else content).translate(_WORDS_ONLY),
        max_bytes=len(content) + 1,
        prefer_superset=False,  # all of it is examined, and ASCII is quicker to decode
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=_RARE,
    )
    if not found["encoding"]:
        kind = (found["mime_type"] or "").rpartition("/")[2].upper()
        raise InputError(
            f"The file holds binary data ({kind}), not a table of text. Save the table as CSV."
        )
    return found["encoding"]
