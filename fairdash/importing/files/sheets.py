"""Chooses among a workbook's sheets, or the tables in a zip archive."""

from collections.abc import Callable, Sequence

from fairdash.errors import InputError, quoted

DOUBTFUL = 1  # the worth of a sheet that may or may not hold ratings


class UnclearSheet(InputError):
    def __init__(self, cause: str, names: Sequence[str]) -> None:
        super().__init__(f"{cause} Say which to read, with sheet= or --sheet.")
        self.cause, self.names = cause, names


def sheet_named(names: Sequence[str], sheet: str | int) -> str:
    known = {str(at): name for at, name in enumerate(names)} | {n.casefold(): n for n in names}
    found = names[sheet] if isinstance(sheet, int) and 0 <= sheet < len(names) else None
    if not (found := found or known.get(str(sheet).casefold())):
        raise UnclearSheet(f"The file has no sheet {quoted([sheet])}, only {quoted(names)}.", names)
    return found


def best_sheet(names: Sequence[str], worth: Callable[[str], int | None]) -> tuple[str, list[str]]:
    """The sheet to read, and any others that have something of worth.

    `worth` counts what a sheet holds, and is None for one that is no table.
    """
    if not names:
        raise InputError("Every sheet is hidden. Unhide the one to read, or name it as the sheet.")
    if len(names) == 1:
        return names[0], []
    tables = {name: count for name in names if (count := worth(name)) is not None}
    first, *others = [name for name in tables if tables[name]] or list(tables)[:1] or names[:1]
    if any(tables[name] >= 2 * tables[first] for name in others):
        raise UnclearSheet(f"The sheets {quoted([first, *others])} may each hold ratings.", names)
    return first, [name for name in others if tables[name] > DOUBTFUL]
