"""Changes that an author makes to import settings on the Data page."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from fairdash.importing.design import items
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.proposed_roles import ONLY_MEASURE
from fairdash.importing.roles.role import GROUPING, LEFT_OUT, Role
from fairdash.importing.settings.import_settings import ImportSettings, Measure
from fairdash.tables.table import Table
from fairdash.tables.text import as_text

# The settings that `measures` takes the place of.
IN_MEASURES: dict[str, Any] = dict.fromkeys(["rating", "items", "scale", "reverse_where"])
_ONE_COLUMN = ["participant", "rating", "ids_within"]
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
    """Each with whatever the edits say of its scale."""
    found: dict[str, Measure] = {}
    for name, ats in roles.measures.items():
        given = (edits.measures or {}).get(name, Measure([]))
        if name == (edits.measure or next(iter(roles.measures))):
            given = replace(
                given,
                scale=given.scale if edits.scale is None else edits.scale,
                reverse_where=edits.reverse_where or given.reverse_where,
            )
        found[name] = replace(given, items=[table.names[at] for at in ats])
    return found


def with_role(
    table: Table, roles: Roles, edits: ImportSettings, ats: list[int], role: Role, measure: str = ""
) -> ImportSettings:
    """Unless told which, a rating joins a measure with the same answers, or starts its own."""
    names = [table.names[at] for at in ats]
    measures = measures_of(table, roles, edits)
    measure = as_text(measure) or _measure_for(roles, ats)
    edits = _by_column_name(table, roles, edits)
    if role == "rating":
        measures.setdefault(measure, Measure([]))
    for name, old in measures.items():
        kept = set(old.items) - set(names)
        if role == "rating" and name == measure:
            kept.update(names)
        measures[name] = replace(old, items=[column for column in table.names if column in kept])
    if role == "rating" and not any(roles.verdicts[at].sure for at in roles.answers):
        measures = {measure: measures[measure], **measures}  # The author's pick beats our guess.
    measures = {name: kept for name, kept in measures.items() if kept.items}
    chosen = {c: r for c, r in (edits.roles or {}).items() if not r == role == "participant"}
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


def with_measure(table: Table, roles: Roles, edits: ImportSettings, name: str) -> ImportSettings:
    """Opens on another of the measures. Picking one settles any doubt about its columns."""
    chosen = with_role(table, roles, edits, roles.measures[name], "rating", name)
    return replace(chosen, measure=name)


def with_other_ratings(
    table: Table, roles: Roles, edits: ImportSettings, ats: list[int]
) -> ImportSettings:
    """These columns take the place of the ratings, and all that followed from those is dropped."""
    names, first = [table.names[at] for at in ats], roles.columns[ats[0]]
    measure = first.name if len(ats) == 1 else headings.measure_in(" ".join(first.words))
    old = {*names, *(table.names[at] for at in roles.answers)}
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


def _measure_for(roles: Roles, ats: list[int]) -> str:
    def answers(among: list[int]) -> set[str]:
        return {answer.casefold() for at in among for answer in roles.columns[at].counts}

    shared = {name: len(answers(ats) & answers(own)) for name, own in roles.measures.items()}
    best = max(shared, key=shared.__getitem__, default=ONLY_MEASURE)
    is_alike = not shared or 2 * shared[best] >= len(answers(ats))
    return (
        best
        if is_alike
        else headings.stem(roles.columns[ats[0]].name) or roles.columns[ats[0]].name[:40]
    )


def with_scale(
    table: Table, roles: Roles, edits: ImportSettings, measure: str, **change: Any
) -> ImportSettings:
    measures = measures_of(table, roles, edits)
    measures[measure] = replace(measures[measure], **change)
    return replace(_by_column_name(table, roles, edits), **IN_MEASURES, measures=measures)


def absent_columns(table: Table, edits: ImportSettings) -> list[str | int]:
    """Those that the settings need, and the table does not have."""
    given = asdict(edits)
    given["roles"] = [c for c, role in (edits.roles or {}).items() if role not in LEFT_OUT]
    named = [given[key] for key in _ONE_COLUMN if not isinstance(given[key], bool | None)]
    named += [column for key in _LISTS + _BY_COLUMN for column in given[key] or ()]
    named += [column for measure in (edits.measures or {}).values() for column in measure.items]
    named += [
        c for of in (edits.item_factors or {}).values() if isinstance(of, Mapping) for c in of
    ]
    return [c for c in dict.fromkeys(named) if not table.has(c) and c not in (edits.measures or {})]


def with_column(edits: ImportSettings, old: str | int, new: str | None) -> ImportSettings:
    """`new` wherever the settings name `old`; with None, nothing."""

    def swapped(columns: Any) -> Any:
        if isinstance(columns, Mapping):
            pairs = {**columns, **({new: columns[old]} if old in columns else {})}
            return {c: value for c, value in pairs.items() if c not in (old, None)}
        kept = (new if column == old else column for column in columns)
        return list(dict.fromkeys(column for column in kept if column is not None))

    given = asdict(edits)
    given["item_factors"] = {
        factor: swapped(
            of if isinstance(of, Mapping) else dict(zip(edits.items or (), of, strict=False))
        )
        if isinstance(of, Mapping) or edits.items
        else of
        for factor, of in (edits.item_factors or {}).items()
    } or None
    given |= {key: new for key in _ONE_COLUMN if given[key] == old and given[key] is not False}
    given |= {key: swapped(given[key]) for key in [*_LISTS, *_BY_COLUMN, *_BY_FACTOR] if given[key]}
    given["items"] = given["items"] or None
    measures = {
        n: {**m, "items": swapped(m["items"])} for n, m in (given["measures"] or {}).items()
    }
    given["measures"] = {name: m for name, m in measures.items() if m["items"]} or None
    return ImportSettings.of(given)


def _by_column_name(table: Table, roles: Roles, edits: ImportSettings) -> ImportSettings:
    """Levels listed in the order of `items` would lose their places when `items` changes."""
    if not edits.item_factors or not roles.measures:
        return edits
    given = items.given_levels(table, next(iter(roles.measures.values())), edits)
    named: dict[str, Any] = {
        f: {table.names[at]: level for at, level in of.items()} for f, of in given.items()
    }
    return replace(edits, item_factors=named)
