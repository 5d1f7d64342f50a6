"""The levels that a wide file's rating columns stand for."""

from collections.abc import Mapping, Sequence

from fairdash.errors import InputError, quoted
from fairdash.importing.design.naming import named_levels, who_answered
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.question_sets import twins
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import as_text

ItemLevels = dict[str, dict[int, str]]  # by factor, then by column


def item_levels(table: Table, roles: Roles, settings: ImportSettings) -> ItemLevels:
    """A further measure's column has the levels of the first measure's about the same thing."""
    if roles.is_long or not roles.measures:
        return {}
    lead, *others = ([roles.columns[at] for at in ats] for ats in roles.measures.values())
    given = given_levels(table, [column.at for column in lead], settings)
    proposed = _proposed(table, lead, settings)
    found = proposed
    if any(column.at in levels for levels in given.values() for column in lead):
        found = {factor: proposed.get(factor, {}) | levels for factor, levels in given.items()}
    for columns in [lead, *others]:
        twin = {} if columns is lead else _twins(table, lead, columns, found)
        has_strays = any(column.at not in twin for column in columns)
        own = (
            list(named_levels(table, columns).values())
            if has_strays and columns is not lead
            else []
        )
        for place, levels in enumerate(found.values()):
            spare = [column.name if place == 0 else "" for column in columns]
            if len(own) == len(found):
                spare = own[place]
            for column, level in zip(columns, spare, strict=True):
                levels.setdefault(column.at, levels.get(twin.get(column.at, -1), level))
    return found


def given_levels(table: Table, lead: Sequence[int], settings: ImportSettings) -> ItemLevels:
    found = {}
    for factor, levels in (settings.item_factors or {}).items():
        if isinstance(levels, Mapping):
            ats = [table.position(column, f"factor “{factor}”") for column in levels]
        else:
            ats = [table.position(item, "ratings") for item in settings.items or lead]
        if len(levels) != len(ats) or not as_text(factor):
            raise InputError(
                f"The factor {quoted([factor])} needs a name, and a level for each of the "
                f"{len(ats)} rating columns; it has {len(levels)}."
            )
        names = levels.values() if isinstance(levels, Mapping) else levels
        found[as_text(factor)] = dict(zip(ats, map(as_text, names), strict=True))
    return found


def _proposed(table: Table, lead: Sequence[Column], settings: ImportSettings) -> ItemLevels:
    names = [column.name for column in lead]
    if settings.split and not settings.item_factors:
        parts = _split_names(names, settings.split)
    elif settings.items is not None:
        parts = {"scenario": names}
    else:
        parts = named_levels(table, lead)
    ats = [column.at for column in lead]
    return {factor: dict(zip(ats, levels, strict=True)) for factor, levels in parts.items()}


def _twins(
    table: Table, lead: Sequence[Column], columns: Sequence[Column], found: ItemLevels
) -> dict[int, int]:
    """By their headings where those tell, and else by who answered, their words and their order."""
    pairs = [pair for group in twins(lead, columns).values() for pair in group.items()]
    matched = {column.at: twin.at for column, twin in pairs}
    if len(set(matched.values())) == len(columns) or len(columns) * len(lead) > 40_000:
        return matched
    same_people = who_answered(table, columns).astype(float) @ who_answered(table, lead).T > 0
    names = [set(headings.words(" ".join(of[c.at] for of in found.values())).split()) for c in lead]
    in_every_name = set.intersection(*names)
    # Their order only pairs them off where their headings do not say what each is about.
    is_in_turn = len(columns) == len(lead) and not any(
        headings.question_and_item(column.heading)[1] for column in columns
    )
    matched, free = {}, list(range(len(lead)))
    for column, shares_people in zip(columns, same_people, strict=True):
        words = set(headings.words(column.heading).split()) - in_every_name
        shared = {place: len(words & names[place]) for place in free}
        best = max(free, key=lambda place: (shares_people[place], shared[place]), default=None)
        if best is not None and (shared[best] or is_in_turn):
            free.remove(best)
            matched[column.at] = lead[best].at
    return matched


def _split_names(names: Sequence[str], separator: str) -> dict[str, list[str]]:
    """A factor for each part of the names that varies. Extra parts stay with the last."""
    count = min(name.count(separator) for name in names)
    if not count:
        without = [name for name in names if separator not in name]
        raise InputError(f"{quoted(without, 3)} cannot be split at “{separator}”. Edit its levels.")
    parts = zip(*(name.split(separator, count) for name in names), strict=True)
    levels = [[level.strip(" ]" if separator == "[" else " ") for level in part] for part in parts]
    varying = [part for part in levels if len(set(part)) > 1] or levels[-1:]
    if len(varying) == 1:
        return {"scenario": varying[0]}
    return {f"part {at + 1}": part for at, part in enumerate(varying)}
