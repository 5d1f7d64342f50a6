"""Checks that a CSV file has the rows and columns that it claims, without parsing it."""

from typing import IO

import numpy as np

LONGEST_CELL = 4 * 2**20  # bytes
_CHUNK = 2**18
_QUOTE, _COMMA, _NEWLINE = b'",\n'


def has_shape(file: IO[bytes], lines: int, columns: int) -> bool:
    """Whether the file has exactly this many lines and columns, and no cell that is too long.

    It reads a piece at a time, and stops at the first fault, so a hostile file costs little memory.
    """
    cells = 0  # How many cells have ended so far.
    offset = 0  # Where the current piece starts in the file.
    cell_start = 0  # Where the unfinished cell starts in the file.
    in_quotes = False
    previous = _NEWLINE  # The byte before the current piece.
    while piece := file.read(_CHUNK):
        chunk = np.frombuffer(piece, np.uint8)
        ends_cell = (chunk == _COMMA) | (chunk == _NEWLINE)
        if in_quotes or _QUOTE in piece:
            is_quote = chunk == _QUOTE
            is_quoted = np.logical_xor.accumulate(is_quote) ^ in_quotes
            # A parser takes a quote in the middle of a cell for text, and would count differently.
            before_opening = np.append(np.uint8(previous), chunk[:-1])[is_quote & is_quoted]
            if not np.isin(before_opening, (_QUOTE, _COMMA, _NEWLINE)).all():
                return False
            ends_cell &= ~is_quoted
            in_quotes = bool(is_quoted[-1])
        ends = np.flatnonzero(ends_cell)
        line_ends = np.flatnonzero(chunk[ends] == _NEWLINE)
        # Every `columns`-th cell must end with a newline, and no other may.
        expected = np.arange(columns - 1 - cells % columns, len(ends), columns)
        cells += len(ends)
        if cells > lines * columns or not np.array_equal(line_ends, expected):
            return False
        if len(ends):
            cell_start = offset + int(ends[-1])
        offset += len(piece)
        previous = piece[-1]
        if offset - cell_start > LONGEST_CELL:
            return False
    return cells == lines * columns
