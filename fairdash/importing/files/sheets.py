"""Chooses among a workbook's sheets, or the tables in a zip archive."""

from collections.abc import Callable, Sequence

from fairdash.errors import InputError, quoted

DOUBTFUL = 1  # The count of ratings given to a sheet that may or may not hold any.


class UnclearSheet(InputError):
    """The author has to say which sheet to read."""

    def __init__(self, cause: str, names: Sequence[str]) -> None:
        super().__init__(f"{cause} Say which to read, with sheet= or --sheet.")
        self.cause, self.names = cause, names


def sheet_named(names: Sequence[str], sheet: str | int) -> str:
    """Find a sheet by its position from 0, or by its name in any letter case."""
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    known = {str(position): name for position, name in enumerate(names)} | {
        n.casefold(): n for n in names
    }
    if name := known.get(str(sheet).casefold()):
        return name
    raise UnclearSheet(f"The file has no sheet {quoted([sheet])}, only {quoted(names)}.", names)


def best_sheet(
    names: Sequence[str], count_ratings: Callable[[str], int | None]
) -> tuple[str, list[str]]:
    """Pick the first sheet with ratings, and list the others that surely have some.

    `count_ratings` gives None for a sheet that holds no table.
    """
    if not names:
        raise InputError("Every sheet is hidden. Unhide the one to read, or name it as the sheet.")
    if len(names) == 1:
        return names[0], []
    tables = {name: count for name in names if (count := count_ratings(name)) is not None}
    first, *others = [name for name in tables if tables[name]] or list(tables)[:1] or names[:1]
    if any(tables[name] >= 2 * tables[first] for name in others):
        raise UnclearSheet(f"The sheets {quoted([first, *others])} may each hold ratings.", names)
    return first, [name for name in others if tables[name] > DOUBTFUL]
