"""Gives each rating column of a wide file its factor levels.

For example, the column "fair_bail" may stand for the level "bail" of the factor "scenario".
"""

from collections.abc import Mapping, Sequence
from itertools import product

from fairdash.errors import InputError, quoted
from fairdash.importing.design.naming import named_levels, who_answered
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.question_sets import matching_columns
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import as_text

ItemLevels = dict[str, dict[int, str]]  # For each factor, the level of each rating column.


def item_levels(table: Table, roles: Roles, settings: ImportSettings) -> ItemLevels:
    """Give every rating column a level of each factor, from the settings or from its heading."""
    if roles.is_long or not roles.measures:
        return {}
    things = [roles.one_for_each_thing(name) for name in roles.measures if _has_levels(roles, name)]
    if not things:
        return {}
    primary, *others = ([roles.columns[position] for position in each] for each in things)
    given = given_levels(table, [column.position for column in primary], settings)
    factors = _proposed(table, primary, settings)
    if any(column.position in levels for levels in given.values() for column in primary):
        factors = {name: factors.get(name, {}) | levels for name, levels in given.items()}
    _fill_levels(factors, primary, {}, [])
    for columns in others:
        # A further measure's column takes the levels of the primary column about the same thing.
        matches = _matching_positions(table, primary, columns, factors)
        are_all_matched = all(column.position in matches for column in columns)
        from_headings = [] if are_all_matched else list(named_levels(table, columns).values())
        _fill_levels(factors, columns, matches, from_headings)
    for items in roles.items.values():
        first, *rest = items.values()
        for levels, positions in product(factors.values(), rest):
            if first[0] in levels:
                levels.update(zip(positions, [levels[position] for position in first], strict=True))
    return factors


def _has_levels(roles: Roles, measure: str) -> bool:
    """A choice or a scale that was asked only once is about the whole row, so it has no levels."""
    is_asked_once = len(roles.one_for_each_thing(measure)) == 1
    return not (is_asked_once and roles.kinds.get(measure) in ("choice", "composite"))


def _fill_levels(
    factors: ItemLevels,
    columns: Sequence[ColumnProfile],
    matches: Mapping[int, int],
    from_headings: list[list[str]],
) -> None:
    """Give a level to each of these columns that lacks one.

    It is that of the matching primary column, or else the one read from the column's heading.
    Failing both, the first factor's level is the column's name, and the others are blank.
    """
    for index, levels in enumerate(factors.values()):
        if len(from_headings) == len(factors):
            fallbacks = from_headings[index]
        else:
            fallbacks = [column.name if index == 0 else "" for column in columns]
        for column, fallback in zip(columns, fallbacks, strict=True):
            levels.setdefault(
                column.position, levels.get(matches.get(column.position, -1), fallback)
            )


def given_levels(table: Table, primary: Sequence[int], settings: ImportSettings) -> ItemLevels:
    """Read the `item_factors` setting, which gives levels by column or in the items' order."""
    factors = {}
    for factor, levels in (settings.item_factors or {}).items():
        if isinstance(levels, Mapping):
            positions = [table.position(column, f"factor “{factor}”") for column in levels]
        else:
            positions = [table.position(item, "ratings") for item in settings.items or primary]
        if len(levels) != len(positions) or not as_text(factor):
            raise InputError(
                f"The factor {quoted([factor])} needs a name, and a level for each of the "
                f"{len(positions)} rating columns; it has {len(levels)}."
            )
        names = levels.values() if isinstance(levels, Mapping) else levels
        factors[as_text(factor)] = dict(zip(positions, map(as_text, names), strict=True))
    return factors


def _proposed(
    table: Table, primary: Sequence[ColumnProfile], settings: ImportSettings
) -> ItemLevels:
    names = [column.name for column in primary]
    if settings.split and not settings.item_factors:
        parts = _split_names(names, settings.split)
    elif settings.items is not None and not settings.composites:
        parts = {"scenario": names}
    else:
        parts = named_levels(table, primary)
    positions = [column.position for column in primary]
    return {factor: dict(zip(positions, levels, strict=True)) for factor, levels in parts.items()}


def _matching_positions(
    table: Table,
    primary: Sequence[ColumnProfile],
    columns: Sequence[ColumnProfile],
    factors: ItemLevels,
) -> dict[int, int]:
    """Match each of a further measure's columns with the primary column about the same thing.

    Headings decide if they can. Otherwise a column goes with the one that the same people answered
    and that shares the most words with it, and then by order.
    """
    pairs = [
        pair for group in matching_columns(primary, columns).values() for pair in group.items()
    ]
    matched = {column.position: match.position for column, match in pairs}
    if len(set(matched.values())) == len(columns) or len(columns) * len(primary) > 40_000:
        return matched
    same_people = who_answered(table, columns).astype(float) @ who_answered(table, primary).T > 0
    names = [
        set(headings.words(" ".join(levels[c.position] for levels in factors.values())).split())
        for c in primary
    ]
    in_every_name = set.intersection(*names)
    # Their order only pairs them off where their headings do not say what each is about.
    is_in_turn = len(columns) == len(primary) and not any(
        headings.question_and_item(column.heading)[1] for column in columns
    )
    matched, free = {}, list(range(len(primary)))
    for column, shares_people in zip(columns, same_people, strict=True):
        words = set(headings.words(column.heading).split()) - in_every_name
        shared = {index: len(words & names[index]) for index in free}
        best = max(free, key=lambda index: (shares_people[index], shared[index]), default=None)
        if best is not None and (shared[best] or is_in_turn):
            free.remove(best)
            matched[column.position] = primary[best].position
    return matched


def _split_names(names: Sequence[str], separator: str) -> dict[str, list[str]]:
    """Make a factor of each part of the names that varies. Extra parts stay with the last."""
    count = min(name.count(separator) for name in names)
    if not count:
        without = [name for name in names if separator not in name]
        raise InputError(f"{quoted(without, 3)} cannot be split at “{separator}”. Edit its levels.")
    parts = zip(*(name.split(separator, count) for name in names), strict=True)
    levels = [[level.strip(" ]" if separator == "[" else " ") for level in part] for part in parts]
    varying = [part for part in levels if len(set(part)) > 1] or levels[-1:]
    if len(varying) == 1:
        return {"scenario": varying[0]}
    return {f"part {position + 1}": part for position, part in enumerate(varying)}
