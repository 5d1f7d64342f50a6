"""Checks that a new export asks the questions that saved settings were made for.

Settings name columns by codes such as Q1_1, and a later export may use a code for another question.
"""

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
    """A question that is new, or whose text differs from the one in the saved settings."""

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
        for column, decision in zip(roles.columns, roles.decisions, strict=True)
        if column.question and decision.role not in ("bookkeeping", "personal", "participant")
    }


def asked_in(table: Table) -> set[str]:
    """Collect each column's question, or else its name, apart from columns that a platform adds."""
    added = [
        heading
        for platform in platforms.platforms_of(table)
        for role, heading in platform.columns.items()
        if role in ("bookkeeping", "personal", "participant")
    ]
    return {
        table.descriptions.get(position) or name
        for position, name in enumerate(table.names)
        if not any(heading.match(table, position) for heading in added)
    }


def changes(table: Table, settings: ImportSettings) -> list[Change]:
    """List the questions that are new or changed since the settings were saved."""
    if settings.questions is None and not settings.item_factors:
        return []
    roles = find_roles(table, ImportSettings())
    now = {column.name: column.question for column in roles.columns if column.question}
    if settings.questions is None:
        differences = _by_their_levels(now, settings)
    else:
        used = _columns_in_use(settings)
        differences = [
            Change(name, saved, now[name])
            for name, saved in settings.questions.items()
            if name in now and name in used and headings.words(saved) != headings.words(now[name])
        ]
    return differences + _added(table, roles, settings)


def require_same_questions(table: Table, settings: ImportSettings) -> None:
    if differences := changes(table, settings):
        lines = ["The settings were saved for other questions than this file asks."]
        lines += [f"- {change}" for change in differences[:_NAMED]]
        lines.append(
            "Read the file without the settings. Or add both on the Data page, say which is right, "
            "and save the settings again."
        )
        raise InputError("\n".join(lines))


def follow_the_file(table: Table, settings: ImportSettings) -> ImportSettings:
    """Follow the file: forget the settings of each changed question, and read the new ones too."""
    differences = changes(table, settings)
    rated = {*(settings.items or ()), *_rating_columns(settings)}
    settings = replace(_with_new_columns(table, settings, differences), questions=None)
    for change in differences:
        if change.saved and change.column not in rated:
            settings = replace(with_column(settings, change.column, None), factors=None)
    changed = {change.column for change in differences if change.column in rated or change.measure}
    if not changed:
        return settings
    reverse = [column for column in settings.reverse or () if column not in changed]
    recode = {column: to for column, to in (settings.recode or {}).items() if column not in changed}
    return replace(settings, item_factors=None, reverse=reverse, recode=recode)


def _with_new_columns(
    table: Table, settings: ImportSettings, differences: list[Change]
) -> ImportSettings:
    """Add each new rating column to the measure that it seems to belong to."""
    measures = dict(settings.measures or {})
    for change in differences:
        if change.measure:
            items = {*measures[change.measure].items, change.column}
            in_order = [name for name in table.names if name in items]
            measures[change.measure] = replace(measures[change.measure], items=in_order)
    return replace(settings, measures=measures or None)


def keep_the_settings(table: Table, settings: ImportSettings) -> ImportSettings:
    """Keep the settings: accept the changed texts as the same questions, and skip new ones."""
    roles = dict(settings.roles or {})
    for change in changes(table, settings):
        if change.measure:
            roles[change.column] = "unused"
    questions = questions_of(find_roles(table, ImportSettings()))
    return replace(settings, questions=questions, roles=roles or settings.roles)


def _rating_columns(settings: ImportSettings) -> set[str | int]:
    return {column for measure in (settings.measures or {}).values() for column in measure.items}


def _columns_in_use(settings: ImportSettings) -> set[str | int]:
    with_a_role = {name for name, role in (settings.roles or {}).items() if role != "unused"}
    return _rating_columns(settings) | with_a_role


def _by_their_levels(now: Mapping[str, str], settings: ImportSettings) -> list[Change]:
    """Detect changes for settings that hold no question texts.

    A column's levels were named from its question, so at least one should still occur in it.
    """
    levels: dict[str, list[str]] = {}
    for by_column in (settings.item_factors or {}).values():
        if isinstance(by_column, Mapping):
            for column, level in by_column.items():
                levels.setdefault(str(column), []).append(str(level))

    def is_named_in(column: str, level: str) -> bool:
        words = set(headings.words(f"{column} {now[column]}").split())
        return words.issuperset(headings.words(level).split())

    return [
        Change(column, column_levels[0], headings.question_and_item(now[column])[1] or now[column])
        for column, column_levels in levels.items()
        if column in now and not any(is_named_in(column, level) for level in column_levels)
    ]


def _added(table: Table, roles: Roles, settings: ImportSettings) -> list[Change]:
    """Find new rating columns. Saved settings name every column, so one that they lack is new."""
    if settings.roles is None:
        return []
    known = {*settings.roles, *_rating_columns(settings)}
    differences = []
    for positions in roles.measures.values():
        names = {table.names[position] for position in positions}
        saved_measures = [
            name
            for name, measure in (settings.measures or {}).items()
            if names & set(measure.items)
        ]
        for column in (roles.columns[position] for position in positions):
            if saved_measures and column.name not in known and not roles.is_long:
                differences.append(Change(column.name, "", column.question, saved_measures[0]))
    return differences


def _where_they_differ(saved: str, now: str) -> tuple[str, str]:
    """Shorten two questions for a message. Of two rows of one grid, only the rows are given."""
    (saved_question, saved_item), (question, item) = map(headings.question_and_item, (saved, now))
    if item and (not saved or (saved_item and saved_question == question)):
        saved, now = saved_item, item
    return shortened(saved, 120), shortened(now, 120)
