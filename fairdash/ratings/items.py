"""The levels that a wide file's rating columns stand for."""

from collections.abc import Mapping, Sequence

from fairdash.errors import InputError, quoted
from fairdash.ratings.roles import Roles
from fairdash.ratings.sets import twins
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import as_text

ItemLevels = dict[str, dict[int, str]]  # by factor, then by column


def item_levels(table: Table, roles: Roles, settings: ImportSettings) -> ItemLevels:
    """As the settings give them, and else the columns' names."""
    if roles.is_long:
        return {}
    lead = next(iter(roles.measures.values()))
    if not (found := given_levels(table, lead, settings)):
        names = [table.names[at] for at in lead]
        parts = _split_names(names, settings.split) if settings.split else {"scenario": names}
        found = {factor: dict(zip(lead, levels, strict=True)) for factor, levels in parts.items()}
    # Measures that are listed side by side are of the same things, in turn.
    listed = [ats for ats in roles.measures.values() if settings.measures and len(ats) == len(lead)]
    in_turn = {
        factor: {
            at: levels.get(first, "") for ats in listed for at, first in zip(ats, lead, strict=True)
        }
        for factor, levels in found.items()
    }
    return with_twins(found, roles, in_turn)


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


def with_twins(found: ItemLevels, roles: Roles, own: ItemLevels | None = None) -> ItemLevels:
    """A further measure's column has the levels of the first measure's about the same thing.

    One with no such twin has its `own` levels, or else its name.
    """
    lead, *others = ([roles.columns[at] for at in ats] for ats in roles.measures.values())
    twin = {
        column.at: match.at
        for columns in others
        for pairs in twins(lead, columns).values()
        for column, match in pairs.items()
    }
    complete: ItemLevels = {}
    for factor, levels in found.items():
        last = {at: "" if complete else roles.columns[at].name for at in roles.answers}
        last |= (own or {}).get(factor, {})
        complete[factor] = {
            at: levels.get(at, levels.get(twin.get(at, at), last[at])) for at in roles.answers
        }
    return complete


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
