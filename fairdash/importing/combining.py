"""Makes one table of several files: responses go under each other, and a key goes beside them."""

from collections.abc import Sequence

from fairdash.errors import InputError
from fairdash.importing.cleaning.one_hot import gathered
from fairdash.importing.files.lookup import UnclearKey, likely_key, with_columns_of
from fairdash.importing.files.overlap import without_overlap
from fairdash.importing.roles.assignment import find_roles
from fairdash.importing.roles.column_profiles import columns_of
from fairdash.importing.roles.participant_ids import id_column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table, joined


def as_one(tables: Sequence[Table], settings: ImportSettings) -> Table:
    main = _main_table(tables, settings)
    keys = [table for table in tables if is_a_key(main, table, settings)]
    table = joined([table for table in tables if table not in keys])
    if table.files is not None:
        table = without_overlap(table, id_column(table, columns_of(table), ImportSettings(), {}))
    for key in keys:
        if not (columns := _given_key(table, key, settings) or likely_key(table, key)):
            raise UnclearKey(table, key)
        table = with_columns_of(table, key, *columns)
    return gathered(table)


def is_a_key(main: Table, other: Table, settings: ImportSettings) -> bool:
    """Whether the other table says more about the main one's rows, and is not more responses."""
    if other is main or _are_alike(main, other):
        return False
    if _given_key(main, other, settings):
        return True
    rated = [
        *(settings.items or ()),
        *(c for m in (settings.measures or {}).values() for c in m.items),
    ]
    if any(isinstance(name, str) and name in other.names for name in [settings.rating, *rated]):
        return False
    sureness = _sureness(other)
    if sureness is None:
        return True
    return not sureness and (bool(_sureness(main)) or likely_key(main, other) is not None)


def _main_table(tables: Sequence[Table], settings: ImportSettings) -> Table:
    if settings.join or all(_are_alike(tables[0], table) for table in tables):
        return tables[0]
    return max(tables, key=lambda table: (bool(_sureness(table)), len(table) * len(table.names)))


def _are_alike(first: Table, second: Table) -> bool:
    names = [{name.casefold() for name in table.names} for table in (first, second)]
    return 3 * len(names[0] & names[1]) >= 2 * max(map(len, names))


def _sureness(table: Table) -> bool | None:
    """Whether the table surely holds ratings; None if no column could."""
    try:
        roles = find_roles(gathered(table), ImportSettings())
    except InputError:  # Two of its columns are named as the rating.
        return True
    return any(roles.verdicts[at].sure for at in roles.answers) if roles.measures else None


def _given_key(main: Table, other: Table, settings: ImportSettings) -> tuple[int, int] | None:
    for column, other_column in (settings.join or {}).items():
        if other.has(other_column):
            return main.position(column, "join"), other.position(other_column, "join")
    return None
