"""Zip files, which may be workbooks or may only wrap an export."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from fairdash.errors import InputError
from fairdash.tables import limits

START = b"PK\x03\x04"
_DIRECTORY_ENTRY = b"PK\x01\x02"
_TABLES = ".csv .tsv .txt .xlsx .xls .ods .sav .zsav .dta .parquet".split()


@contextmanager
def opened(content: bytes, what: str = "workbook or zip file") -> Iterator[zipfile.ZipFile]:
    """Open an archive within the size limits, and report any damage as an `InputError`."""
    if content.count(_DIRECTORY_ENTRY) > limits.MAX_ARCHIVED_FILES:
        raise InputError(
            f"The {what} holds more than {limits.MAX_ARCHIVED_FILES:,} files. "
            "Save only what you need."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # Python unpacks the other methods, bzip2 and LZMA, with no bound on their size.
            methods = {part.compress_type for part in archive.infolist()}
            if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise InputError(
                    f"The {what} is compressed in an unusual way. Unpack it, and zip it again "
                    "with the usual method, Deflate."
                )
            limits.require_unpacked_size(sum(part.file_size for part in archive.infolist()))
            yield archive
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError),
        *(KeyError, SyntaxError),  # These mean that a part is missing, or is not XML.
    ) as error:
        raise InputError(f"The {what} is damaged, cut off or locked. Save it again.") from error


def read(archive: zipfile.ZipFile, name: str) -> bytes:
    """Unpack one file. Unlike `ZipFile.read`, this stops at the size that the archive claims."""
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size)


def wrapped_tables(content: bytes) -> list[str]:
    """The names of the tables in an archive; none if it is a workbook."""
    with opened(content) as archive:
        names = archive.namelist()
    if {"xl/workbook.xml", "content.xml"} & set(names):
        return []
    paths = (PurePosixPath(name) for name in names)
    # A Mac adds a hidden copy of each file.
    tables = [
        str(p) for p in paths if p.suffix.casefold() in _TABLES and not p.name.startswith(".")
    ]
    if not tables:
        raise InputError("This zip archive or document holds no table. Save the table as CSV.")
    return tables


def unwrapped(content: bytes, name: str) -> bytes:
    """Unpack one table from an archive, if it is within the size limit for a file."""
    with opened(content) as archive:
        limits.require_file_size(archive.getinfo(name).file_size)
        return read(archive, name)
