"""Changes that an author makes to import settings on the Data page."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from fairdash.importing.design import items
from fairdash.importing.roles import headings, scale_items
from fairdash.importing.roles.assignment import Roles, main_measure
from fairdash.importing.roles.proposed_roles import ONLY_MEASURE
from fairdash.importing.roles.role import GROUPING, LEFT_OUT, Role
from fairdash.importing.settings.import_settings import ImportSettings, Measure, MeasureKind
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_text

# The settings that `measures` takes the place of.
IN_MEASURES: dict[str, Any] = dict.fromkeys(
    ["rating", "items", "scale", "reverse_where", "kind", "options", "composites"]
)
_ONE_COLUMN = ["participant", "rating", "ids_within", "options"]
_LISTS = ["items", "factors", "comments", "covariates", "reverse"]
_BY_COLUMN = ["attention", "recode", "rows", "roles", "bands"]
_BY_FACTOR = ["levels", "names", "design", "sampled"]
# The roles that a column must have for each of these settings to apply to it.
_NEEDS: dict[str, tuple[Role, ...]] = {
    "attention": ("check",),
    "reverse": ("rating",),
    "bands": ("covariate", *GROUPING),
    "design": GROUPING,
    "sampled": GROUPING,
}


def measures_of(table: Table, roles: Roles, edits: ImportSettings) -> dict[str, Measure]:
    """List the measures, each with its columns and with whatever the edits say about its scale."""
    measures: dict[str, Measure] = {}
    for name, positions in roles.measures.items():
        given = (edits.measures or {}).get(name, Measure([]))
        if name == main_measure(roles.measures, edits):
            given = replace(
                given,
                scale=given.scale if edits.scale is None else edits.scale,
                reverse_where=edits.reverse_where or given.reverse_where,
                options=given.options if edits.options is None else edits.options,
            )
        measures[name] = replace(
            given,
            items=[table.names[position] for position in positions],
            kind=roles.kinds.get(name),
        )
    return measures


def with_role(
    table: Table,
    roles: Roles,
    edits: ImportSettings,
    positions: list[int],
    role: Role,
    measure: str = "",
) -> ImportSettings:
    """Give some columns a role, and remove them from any setting that needs another role.

    A rating column joins `measure`. Without one, it joins a measure with the same answers, or
    starts its own.
    """
    names = [table.names[position] for position in positions]
    measures = measures_of(table, roles, edits)
    measure = as_text(measure) or _measure_for(roles, positions)
    edits = _by_column_name(table, roles, edits)
    measures = _with_columns_moved(table, measures, names, measure if role == "rating" else None)
    if role == "rating" and not any(
        roles.decisions[position].is_sure for position in roles.answers
    ):
        measures = {measure: measures[measure], **measures}  # The author's choice comes first.
    measures = {name: remaining for name, remaining in measures.items() if remaining.items}
    chosen = dict(edits.roles or {})
    if role == "participant":  # There can be only one.
        chosen = {column: old for column, old in chosen.items() if old != "participant"}
    for setting, allowed in _NEEDS.items():
        if role not in allowed:
            edits = _without_columns(edits, setting, names)
    return replace(
        edits,
        **IN_MEASURES,
        measures=measures,
        measure=edits.measure if edits.measure in measures else None,
        roles=chosen | dict.fromkeys(names, role),
    )


def _with_columns_moved(
    table: Table, measures: dict[str, Measure], columns: list[str], target: str | None
) -> dict[str, Measure]:
    """Take the columns out of every measure, and put them in the `target` one if there is one."""
    moved = dict(measures)
    if target is not None:
        moved.setdefault(target, Measure([]))
    for name, measure in moved.items():
        members = set(measure.items) - set(columns)
        if name == target:
            members.update(columns)
        moved[name] = replace(
            measure, items=[column for column in table.names if column in members]
        )
    return moved


def with_measure(table: Table, roles: Roles, edits: ImportSettings, name: str) -> ImportSettings:
    """Make another measure the main one. Picking it settles any doubt about its columns."""
    chosen = with_role(table, roles, edits, roles.measures[name], "rating", name)
    return replace(chosen, measure=name)


def with_other_ratings(
    table: Table, roles: Roles, edits: ImportSettings, positions: list[int]
) -> ImportSettings:
    """Make these columns the only ratings, and drop the settings that were for the old ones."""
    names, first = [table.names[position] for position in positions], roles.columns[positions[0]]
    measure = first.name if len(positions) == 1 else headings.measure_in(" ".join(first.words))
    old = {*names, *(table.names[position] for position in roles.answers)}
    given = {column: role for column, role in (edits.roles or {}).items() if column not in old}
    return replace(
        _without_columns(edits, "factors", names),
        **IN_MEASURES,
        **dict.fromkeys(["measure", "item_factors", "split", "reverse", "design", "sampled"]),
        measures={measure or ONLY_MEASURE: Measure(names)},
        roles=given | dict.fromkeys(names, "rating"),
    )


def _without_columns(edits: ImportSettings, setting: str, names: list[str]) -> ImportSettings:
    given: Any = getattr(edits, setting)
    if isinstance(given, Mapping):
        given = {column: value for column, value in given.items() if column not in names}
    elif given is not None:
        given = [column for column in given if column not in names]
    return replace(edits, **{setting: given})


def _measure_for(roles: Roles, positions: list[int]) -> str:
    """Name the measure that shares at least half of these columns' answers, or else a new one."""

    def answers(among: list[int]) -> set[str]:
        return {
            answer.casefold() for position in among for answer in roles.columns[position].counts
        }

    shared = {
        name: len(answers(positions) & answers(columns)) for name, columns in roles.measures.items()
    }
    best = max(shared, key=shared.__getitem__, default=ONLY_MEASURE)
    is_alike = not shared or 2 * shared[best] >= len(answers(positions))
    if is_alike:
        return best
    first_name = roles.columns[positions[0]].name
    return headings.stem(first_name) or first_name[:40]


def with_scale(
    table: Table, roles: Roles, edits: ImportSettings, measure: str, **change: Any
) -> ImportSettings:
    """Change a measure's `scale`, `missing` or `reverse_where`."""
    measures = measures_of(table, roles, edits)
    measures[measure] = replace(measures[measure], **change)
    return replace(_by_column_name(table, roles, edits), **IN_MEASURES, measures=measures)


def with_kind(
    table: Table, roles: Roles, edits: ImportSettings, measure: str, kind: MeasureKind
) -> ImportSettings:
    """Read a measure as another kind of answer. A new composite gets our proposed reversals."""
    positions = roles.measures[measure]
    edits = with_role(table, roles, edits, positions, "rating", measure)
    measures = dict(edits.measures or {})
    measures[measure] = replace(measures[measure], kind=kind, scale=None, options=None)
    edits = replace(edits, measures=measures)
    if "composite" not in (kind, roles.kinds.get(measure)):
        return edits
    reverse = [c for c in edits.reverse or () if table.position(c, "reversal") not in positions]
    if kind == "composite":
        items = scale_items.items_of([roles.columns[position] for position in positions])
        reverse += [
            table.names[position] for position in scale_items.reversed_columns(table, items)
        ]
    # The columns' headings now stand for other factors.
    return replace(edits, reverse=reverse, item_factors=None, design=None, sampled=None)


def with_items(
    table: Table, roles: Roles, edits: ImportSettings, measure: str, positions: list[int]
) -> ImportSettings:
    """Make these columns a composite's items. Those that it loses become unused."""
    if not positions:
        return edits
    edits = with_role(table, roles, edits, positions, "rating", measure)
    lost = [table.names[p] for p in roles.measures[measure] if p not in positions]
    return replace(
        _without_columns(edits, "reverse", lost),
        measures=_with_columns_moved(table, dict(edits.measures or {}), lost, None),
        roles={**(edits.roles or {}), **dict.fromkeys(lost, "unused")},
    )


def with_name(
    table: Table, roles: Roles, edits: ImportSettings, measure: str, name: str
) -> ImportSettings:
    """Rename a measure. A name that is empty or taken changes nothing."""
    name = as_text(name)
    if not name or name in roles.measures:
        return edits
    edits = with_role(table, roles, edits, roles.measures[measure], "rating", measure)
    measures = {name if old == measure else old: m for old, m in (edits.measures or {}).items()}
    bands = {name if old == measure else old: cuts for old, cuts in (edits.bands or {}).items()}
    main = name if edits.measure == measure else edits.measure
    return replace(edits, measures=measures, measure=main, bands=bands or None)


def with_choice(table: Table, roles: Roles, edits: ImportSettings, position: int) -> ImportSettings:
    """Add a column as a choice beside the other measures, and open on it."""
    name = distinct([*roles.measures, table.names[position][:60]])[-1]
    edits = _without_columns(edits, "factors", [table.names[position]])
    edits = with_role(table, roles, edits, [position], "rating", name)
    measures = dict(edits.measures or {})
    measures[name] = replace(measures[name], kind="choice")
    return replace(edits, measures=measures, measure=name)


def absent_columns(table: Table, edits: ImportSettings) -> list[str | int]:
    """List the columns that the settings need and that the table does not have."""
    measures = edits.measures or {}
    needed = dict.fromkeys(_needed_columns(edits))
    return [column for column in needed if not table.has(column) and column not in measures]


def _needed_columns(edits: ImportSettings) -> list[str | int]:
    """List every column that the settings name, unless they name it only to leave it out."""
    given = asdict(edits)
    given["roles"] = [
        column for column, role in (edits.roles or {}).items() if role not in LEFT_OUT
    ]
    needed = [given[key] for key in _ONE_COLUMN if not isinstance(given[key], bool | None)]
    for key in _LISTS + _BY_COLUMN:
        needed.extend(given[key] or ())
    for measure in (edits.measures or {}).values():
        needed.extend(measure.items)
    for columns in (edits.composites or {}).values():
        needed.extend(columns)
    for levels in (edits.item_factors or {}).values():
        if isinstance(levels, Mapping):
            needed.extend(levels)
    return needed


def with_column(edits: ImportSettings, old: str | int, new: str | None) -> ImportSettings:
    """Put the column `new` wherever the settings name `old`. With None, `old` is only removed."""

    def swapped(columns: Any) -> Any:
        if isinstance(columns, Mapping):
            pairs = {**columns, **({new: columns[old]} if old in columns else {})}
            return {c: value for c, value in pairs.items() if c not in (old, None)}
        replaced = (new if column == old else column for column in columns)
        return list(dict.fromkeys(column for column in replaced if column is not None))

    given = asdict(edits)
    item_factors = {}
    for factor, levels in (edits.item_factors or {}).items():
        if isinstance(levels, Mapping):
            item_factors[factor] = swapped(levels)
        elif edits.items:
            item_factors[factor] = swapped(dict(zip(edits.items, levels, strict=False)))
        else:
            item_factors[factor] = levels
    given["item_factors"] = item_factors or None
    given |= {key: new for key in _ONE_COLUMN if given[key] == old and given[key] is not False}
    given |= {key: swapped(given[key]) for key in [*_LISTS, *_BY_COLUMN, *_BY_FACTOR] if given[key]}
    given["items"] = given["items"] or None
    measures = {
        n: {**m, "items": swapped(m["items"])} for n, m in (given["measures"] or {}).items()
    }
    given["measures"] = {name: m for name, m in measures.items() if m["items"]} or None
    if edits.composites:
        given["composites"] = {name: swapped(columns) for name, columns in edits.composites.items()}
    return ImportSettings.of(given)


def _by_column_name(table: Table, roles: Roles, edits: ImportSettings) -> ImportSettings:
    """Name the columns of `item_factors` and of our reversals, so that they survive an edit."""
    if edits.reverse is None and roles.reversed:
        edits = replace(edits, reverse=[table.names[position] for position in roles.reversed])
    if not edits.item_factors or not roles.measures:
        return edits
    given = items.given_levels(table, next(iter(roles.measures.values())), edits)
    named: dict[str, Any] = {
        f: {table.names[position]: level for position, level in levels.items()}
        for f, levels in given.items()
    }
    return replace(edits, item_factors=named)
