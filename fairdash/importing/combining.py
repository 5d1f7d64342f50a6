"""Combines several files into one table.

Files of responses are stacked. A lookup table, such as a key of conditions, is joined by id.
"""

from collections.abc import Sequence

from fairdash.errors import InputError
from fairdash.importing.cleaning.json_cells import unpack_json
from fairdash.importing.cleaning.one_hot import gather_one_hot
from fairdash.importing.files.lookup import UnclearKey, likely_key, with_columns_of
from fairdash.importing.files.overlap import without_overlap
from fairdash.importing.roles.assignment import find_roles
from fairdash.importing.roles.column_profiles import profile_columns
from fairdash.importing.roles.participant_ids import id_column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table, stacked


def combine_tables(tables: Sequence[Table], settings: ImportSettings) -> Table:
    """Stack the tables of responses, drop repeated responses, and join any lookup tables."""
    main = _main_table(tables, settings)
    lookups = [table for table in tables if is_lookup_table(main, table, settings)]
    table = stacked([table for table in tables if table not in lookups])
    if table.files is not None:
        table = without_overlap(
            table, id_column(table, profile_columns(table), ImportSettings(), {})
        )
    for lookup in lookups:
        if not (columns := _given_key(table, lookup, settings) or likely_key(table, lookup)):
            raise UnclearKey(table, lookup)
        table = with_columns_of(table, lookup, *columns)
    return gather_one_hot(unpack_json(table))


def is_lookup_table(main: Table, other: Table, settings: ImportSettings) -> bool:
    """Whether the other table says more about the main one's rows, and is not more responses."""
    if other is main or _are_alike(main, other):
        return False
    if _given_key(main, other, settings):
        return True
    rated = [
        *(settings.items or ()),
        *(column for columns in (settings.composites or {}).values() for column in columns),
        *(c for m in (settings.measures or {}).values() for c in m.items),
    ]
    if any(isinstance(name, str) and name in other.names for name in [settings.rating, *rated]):
        return False
    has_sure_ratings = _has_sure_ratings(other)
    if has_sure_ratings is None:  # No column could hold ratings.
        return True
    if has_sure_ratings:
        return False
    return bool(_has_sure_ratings(main)) or likely_key(main, other) is not None


def _main_table(tables: Sequence[Table], settings: ImportSettings) -> Table:
    """Pick the table that the others are compared with: the largest that surely has ratings."""
    if settings.join or all(_are_alike(tables[0], table) for table in tables):
        return tables[0]
    return max(
        tables, key=lambda table: (bool(_has_sure_ratings(table)), len(table) * len(table.names))
    )


def _are_alike(first: Table, second: Table) -> bool:
    """Whether the two tables share at least two thirds of their column names."""
    names = [{name.casefold() for name in table.names} for table in (first, second)]
    return 3 * len(names[0] & names[1]) >= 2 * max(map(len, names))


def _has_sure_ratings(table: Table) -> bool | None:
    """Whether the table surely holds ratings; None if no column could."""
    try:
        roles = find_roles(gather_one_hot(unpack_json(table)), ImportSettings())
    except InputError:  # Two of its columns are named as the rating.
        return True
    return (
        any(roles.decisions[position].is_sure for position in roles.answers)
        if roles.measures
        else None
    )


def _given_key(main: Table, other: Table, settings: ImportSettings) -> tuple[int, int] | None:
    """Find the column in each table that the `join` setting names, if it names any."""
    for column, other_column in (settings.join or {}).items():
        if other.has(other_column):
            return main.position(column, "join"), other.position(other_column, "join")
    return None
