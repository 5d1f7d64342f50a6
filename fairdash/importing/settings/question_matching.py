"""Saved settings go by codes such as Q1_1, where the next export may ask something else."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fairdash.errors import InputError
from fairdash.importing import platforms
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles, find_roles
from fairdash.importing.settings.edits import with_column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import shortened

_NAMED = 6


@dataclass(frozen=True)
class Change:
    column: str
    saved: str  # The question that the settings were saved for, or "" for a new column.
    now: str
    measure: str = ""  # The measure that a new column seems to belong to.

    def __str__(self) -> str:
        saved, now = _where_they_differ(self.saved, self.now)
        if not self.saved:
            return f"“{shortened(self.column)}” is new" + (f": “{now}”." if now else ".")
        return f"“{shortened(self.column)}” was “{saved}”, and is now “{now}”."


def questions_of(roles: Roles) -> dict[str, str]:
    """The text of each question that the file gives apart from its column's name."""
    return {
        column.name: column.question
        for column, verdict in zip(roles.columns, roles.verdicts, strict=True)
        if column.question and verdict.role not in ("bookkeeping", "personal", "participant")
    }


def asked_in(table: Table) -> set[str]:
    """Each column's question, or else its name, apart from the columns that a platform adds."""
    added = [
        heading
        for platform in platforms.platforms_of(table)
        for role, heading in platform.columns.items()
        if role in ("bookkeeping", "personal", "participant")
    ]
    return {
        table.descriptions.get(at) or name
        for at, name in enumerate(table.names)
        if not any(heading.match(table, at) for heading in added)
    }


def changes(table: Table, settings: ImportSettings) -> list[Change]:
    """What the table asks that the saved settings were not made for."""
    if settings.questions is None and not settings.item_factors:
        return []
    roles = find_roles(table, ImportSettings())
    now = {column.name: column.question for column in roles.columns if column.question}
    if settings.questions is None:
        found = _by_their_levels(now, settings)
    else:
        used = _columns_in_use(settings)
        found = [
            Change(name, saved, now[name])
            for name, saved in settings.questions.items()
            if name in now and name in used and headings.words(saved) != headings.words(now[name])
        ]
    return found + _added(table, roles, settings)


def require_same_questions(table: Table, settings: ImportSettings) -> None:
    if found := changes(table, settings):
        lines = ["The settings were saved for other questions than this file asks."]
        lines += [f"- {change}" for change in found[:_NAMED]]
        lines.append(
            "Read the file without the settings. Or add both on the Data page, say which is right, "
            "and save the settings again."
        )
        raise InputError("\n".join(lines))


def following_the_file(table: Table, settings: ImportSettings) -> ImportSettings:
    """Forgets what the settings say of each changed question, and reads the new rows too."""
    found = changes(table, settings)
    measures = dict(settings.measures or {})
    rated = {*(settings.items or ()), *(c for measure in measures.values() for c in measure.items)}
    for change in found:
        if change.measure:
            items = {*measures[change.measure].items, change.column}
            in_order = [name for name in table.names if name in items]
            measures[change.measure] = replace(measures[change.measure], items=in_order)
    settings = replace(settings, measures=measures or None, questions=None)
    for change in found:
        if change.saved and change.column not in rated:
            settings = replace(with_column(settings, change.column, None), factors=None)
    changed = {change.column for change in found if change.column in rated or change.measure}
    if not changed:
        return settings
    reverse = [column for column in settings.reverse or () if column not in changed]
    recode = {column: to for column, to in (settings.recode or {}).items() if column not in changed}
    return replace(settings, item_factors=None, reverse=reverse, recode=recode)


def keeping_the_settings(table: Table, settings: ImportSettings) -> ImportSettings:
    """The author says that the questions mean what they did. New rows are left out."""
    roles = dict(settings.roles or {})
    for change in changes(table, settings):
        if change.measure:
            roles[change.column] = "unused"
    questions = questions_of(find_roles(table, ImportSettings()))
    return replace(settings, questions=questions, roles=roles or settings.roles)


def _columns_in_use(settings: ImportSettings) -> set[str | int]:
    rated = {column for measure in (settings.measures or {}).values() for column in measure.items}
    return rated | {name for name, role in (settings.roles or {}).items() if role != "unused"}


def _by_their_levels(now: Mapping[str, str], settings: ImportSettings) -> list[Change]:
    """Settings without the questions' texts still have the levels that were named from them."""
    levels: dict[str, list[str]] = {}
    for by_column in (settings.item_factors or {}).values():
        for column, level in by_column.items() if isinstance(by_column, Mapping) else ():
            levels.setdefault(str(column), []).append(str(level))

    def is_named_in(column: str, level: str) -> bool:
        words = set(headings.words(f"{column} {now[column]}").split())
        return words.issuperset(headings.words(level).split())

    return [
        Change(column, own[0], headings.question_and_item(now[column])[1] or now[column])
        for column, own in levels.items()
        if column in now and not any(is_named_in(column, level) for level in own)
    ]


def _added(table: Table, roles: Roles, settings: ImportSettings) -> list[Change]:
    """Saved roles name every column that was left out, so a rating that has none is new."""
    if settings.roles is None:
        return []
    known = {*settings.roles, *(c for one in (settings.measures or {}).values() for c in one.items)}
    found = []
    for ats in roles.measures.values():
        names = {table.names[at] for at in ats}
        homes = [name for name, one in (settings.measures or {}).items() if names & set(one.items)]
        for column in (roles.columns[at] for at in ats):
            if homes and column.name not in known and not roles.is_long:
                found.append(Change(column.name, "", column.question, homes[0]))
    return found


def _where_they_differ(saved: str, now: str) -> tuple[str, str]:
    """Of two rows of one grid, only the rows' own words."""
    (saved_question, saved_item), (question, item) = map(headings.question_and_item, (saved, now))
    if item and (not saved or (saved_item and saved_question == question)):
        saved, now = saved_item, item
    return shortened(saved, 120), shortened(now, 120)
