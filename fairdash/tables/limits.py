"""The largest tables that are read."""

from fairdash.errors import InputError

MAX_MEGABYTES = 100  # Keep server.maxUploadSize in .streamlit/config.toml the same.
MAX_UNPACKED_MEGABYTES = 400
MAX_ARCHIVED_FILES = 10_000
MAX_ROWS = 2_100_000
MAX_COLUMNS = 5_000
MAX_CELLS = 50_000_000


def require_file_size(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise InputError(
            f"The file is larger than the limit of {MAX_MEGABYTES} MB. "
            "Remove the columns that you do not need, or split it."
        )


def require_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_MEGABYTES * 2**20:
        raise InputError(
            f"The file unpacks to {size / 2**20:,.0f} MB, and the limit is "
            f"{MAX_UNPACKED_MEGABYTES} MB. Save the table that you need as CSV."
        )


def most_rows(columns: int) -> int:
    return min(MAX_ROWS, MAX_CELLS // max(columns, 1))


def require_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has {count:,} {what}, and the limit is {limit:,}. "
                "Remove what you do not need, or split it."
            )
