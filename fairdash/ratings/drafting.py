"""What the Data page proposes: a reader's own edits, with all the rest worked out and written down.

The page reads a file through these settings and no other way, so saving them repeats it exactly.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Literal

from fairdash.ratings import exclusions, headings, items, vocabulary
from fairdash.ratings.naming import factor_names, named_levels
from fairdash.ratings.preparing import likely_rows, prepared
from fairdash.ratings.proposal import ONLY_MEASURE
from fairdash.ratings.roles import Roles, find_roles
from fairdash.ratings.settings import ImportSettings, Measure
from fairdash.ratings.tidying import Imported
from fairdash.ratings.verdicts import GROUPING, LEFT_OUT, Role
from fairdash.tables.table import Table
from fairdash.tables.text import as_text

_IN_MEASURES: dict[str, Any] = dict.fromkeys(["rating", "items", "scale"])  # replaced by `measures`
_ONE_COLUMN = ["participant", "rating", "ids_within"]
_LISTS = ["items", "factors", "comments", "covariates", "reverse"]
_BY_COLUMN = ["attention", "recode", "rows", "roles", "bands"]


def worked_out(table: Table, edits: ImportSettings) -> tuple[Roles, ImportSettings]:
    rows = prepared(table, edits)
    roles = find_roles(rows, edits, every_measure=True)
    if edits.rows is None and roles.measures and (kinds := likely_rows(rows, roles)):
        return worked_out(table, replace(edits, rows=kinds))
    names = table.names

    def has_role(column: str | int, *wanted: Role) -> bool:
        return column in roles.measures or roles.verdicts[table.position(column, "")].role in wanted

    chosen = {table.position(column, "") for column in edits.roles or {} if table.has(column)}
    levels = _item_levels(rows, roles, edits)
    known = {*levels, *names, "file", *(f"{column} band" for column in edits.bands or {})}
    in_order = {**_in_order_of_their_words(rows, roles), **(edits.levels or {})}
    titles = {**factor_names(roles, levels), **(edits.names or {})}
    return roles, replace(
        edits,
        participant=False if roles.participant is None else names[roles.participant],
        **_IN_MEASURES,
        **dict.fromkeys(["split", "comments", "covariates"]),
        measure=edits.measure if edits.measure in roles.measures else None,
        measures=measures_of(table, roles, edits),
        item_factors={f: {names[at]: v for at, v in of.items()} for f, of in levels.items()}
        or None,
        factors=[names[at] for at, v in enumerate(roles.verdicts) if v.role in GROUPING],
        roles={
            names[at]: verdict.role
            for at, verdict in enumerate(roles.verdicts)
            if at in chosen
            or not verdict.sure
            or (
                verdict.role not in ("rating", "participant", "bookkeeping", "personal")
                and roles.columns[at].filled
            )
        },
        exclude=_usual_exclusions(rows) if edits.exclude is None else edits.exclude,
        attention={
            c: right for c, right in (edits.attention or {}).items() if has_role(c, "check")
        },
        reverse=[column for column in edits.reverse or () if has_role(column, "rating")],
        bands={
            c: cuts
            for c, cuts in (edits.bands or {}).items()
            if has_role(c, "covariate", *GROUPING)
        },
        levels={name: of for name, of in in_order.items() if name in known},
        names={name: new for name, new in titles.items() if name in known},
    )


def measures_of(table: Table, roles: Roles, edits: ImportSettings) -> dict[str, Measure]:
    """Each with any scale that the edits give it."""
    found: dict[str, Measure] = {}
    for name, ats in roles.measures.items():
        given = (edits.measures or {}).get(name, Measure([]))
        if edits.scale is not None and name == (edits.measure or next(iter(roles.measures))):
            given = replace(given, scale=edits.scale)
        found[name] = replace(given, items=[table.names[at] for at in ats])
    return found


def to_save(settings: ImportSettings, imported: Imported) -> ImportSettings:
    """With each scale as it was found, so that a wave in which nobody chose 7 still has a 7."""
    measures = {
        name: Measure(
            measure.items,
            imported.answers[name].scale.labels,
            list(dict.fromkeys([*(measure.missing or ()), *imported.answers[name].off_the_scale]))
            or None,
        )
        for name, measure in (settings.measures or {}).items()
    }
    empty = {
        name: None
        for name in ("attention", "reverse", "bands", "levels", "names")
        if not getattr(settings, name)
    }
    return replace(
        settings,
        measures=measures,
        sheet=imported.table.sheet if imported.table.sheets[1:] else None,
        **empty,
    )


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
        kept = {*old.items} - {*names} | (
            {*names} if (role, name) == ("rating", measure) else set()
        )
        measures[name] = replace(old, items=[column for column in table.names if column in kept])
    if role == "rating" and not any(roles.verdicts[at].sure for at in roles.answers):
        measures = {measure: measures[measure], **measures}  # the reader's pick before our guess
    chosen = {c: r for c, r in (edits.roles or {}).items() if not r == role == "participant"}
    return replace(
        edits,
        **_IN_MEASURES,
        measures={name: kept for name, kept in measures.items() if kept.items},
        roles=chosen | dict.fromkeys(names, role),
    )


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
    return replace(_by_column_name(table, roles, edits), **_IN_MEASURES, measures=measures)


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
    given |= {
        key: swapped(given[key]) for key in [*_LISTS, *_BY_COLUMN, "levels", "names"] if given[key]
    }
    given["items"] = given["items"] or None
    measures = {
        n: {**m, "items": swapped(m["items"])} for n, m in (given["measures"] or {}).items()
    }
    given["measures"] = {name: m for name, m in measures.items() if m["items"]} or None
    return ImportSettings.of(given)


def _usual_exclusions(table: Table) -> list[Literal["previews", "returned", "unfinished"]]:
    """A survey that has only been tried out has nothing but previews."""
    kinds: list[Literal["previews", "returned", "unfinished"]] = []
    if not exclusions.marked(table, "previews").all():
        kinds.append("previews")
    if exclusions.marked(table, "returned").any():
        kinds.append("returned")
    return kinds


def _by_column_name(table: Table, roles: Roles, edits: ImportSettings) -> ImportSettings:
    """Levels listed in the order of `items` would lose their places when `items` changes."""
    if not edits.item_factors or not roles.measures:
        return edits
    given = items.given_levels(table, next(iter(roles.measures.values())), edits)
    named: dict[str, Any] = {
        f: {table.names[at]: level for at, level in of.items()} for f, of in given.items()
    }
    return replace(edits, item_factors=named)


def _item_levels(table: Table, roles: Roles, edits: ImportSettings) -> items.ItemLevels:
    if roles.is_long or not roles.measures:
        return {}
    if edits.split and not edits.item_factors:
        return items.item_levels(table, roles, edits)
    own: items.ItemLevels = {}
    found: items.ItemLevels = {}
    for ats in roles.measures.values():
        for factor, levels in named_levels(table, [roles.columns[at] for at in ats]).items():
            own.setdefault(factor, {}).update(zip(ats, levels, strict=True))
        found = found or {factor: dict(levels) for factor, levels in own.items()}
    lead = next(iter(roles.measures.values()))
    given = items.given_levels(table, lead, edits)
    if any(at in levels for levels in given.values() for at in lead):
        found = {factor: found.get(factor, {}) | levels for factor, levels in given.items()}
    return items.with_twins(found, roles, own)


def _in_order_of_their_words(table: Table, roles: Roles) -> dict[str, dict[str, str]]:
    """Low, medium, high."""
    found = {}
    for at, verdict in enumerate(roles.verdicts):
        column = roles.columns[at]
        is_graded = (
            verdict.role in GROUPING and column.kind == "words" and at not in table.codebooks
        )
        if is_graded and (strength := vocabulary.strengths(list(column.counts))):
            found[column.name] = {
                level: level for level in sorted(strength, key=strength.__getitem__)
            }
    return found
