"""Completes an author's settings with fairdash's proposal for all that they leave open.

The Data page and `read_ratings` both read a file this way.
"""

from dataclasses import dataclass, replace

from fairdash.errors import quoted
from fairdash.importing.cleaning import exclusions
from fairdash.importing.cleaning.count_tables import require_answers
from fairdash.importing.cleaning.impossible_numbers import non_answers
from fairdash.importing.cleaning.preparing import likely_rows, prepare_table, rows_without_echoes
from fairdash.importing.design.items import ItemLevels, item_levels
from fairdash.importing.design.naming import factor_names
from fairdash.importing.roles import privacy
from fairdash.importing.roles.assignment import Roles, find_roles
from fairdash.importing.roles.items_in_rows import reversed_rows_question
from fairdash.importing.roles.proposed_kinds import reversed_statements
from fairdash.importing.roles.role import GROUPING
from fairdash.importing.settings.import_settings import Column, Exclusion, ImportSettings
from fairdash.ratings import vocabulary
from fairdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """A complete plan for importing a table: the author's settings, and proposals for the rest."""

    table: Table  # With only the rows that were chosen, and with their codes mapped.
    roles: Roles
    items: ItemLevels
    settings: ImportSettings
    blanked: dict[str, list[str]]  # By column, the values that we propose to treat as no answer.
    question: str  # A caution that stops `read_ratings`, unless the author named the ratings.


def plan_import(whole_table: Table, edits: ImportSettings) -> ImportPlan:
    """Propose whatever the author's `edits` leave open, for a table with all its rows.

    The roles show which rows hold ratings and which numbers are impossible. Removing those can
    change the roles, so they are then found a second time.
    """
    settings = edits
    if echo_free := rows_without_echoes(whole_table, edits):
        settings = replace(settings, rows={**(edits.rows or {}), **echo_free})
    table = prepare_table(whole_table, settings)
    roles = find_roles(table, settings)
    require_answers(table, roles, edits)

    rating_rows = likely_rows(table, roles) if edits.rows is None and roles.measures else {}
    blanked = non_answers(table, roles, edits)
    if rating_rows or blanked:
        recode: dict[Column, dict[str, None]] = {c: dict.fromkeys(v) for c, v in blanked.items()}
        settings = replace(
            settings,
            rows={**rating_rows, **(settings.rows or {})} or edits.rows,
            recode={**recode, **(edits.recode or {})} or None,
        )
        table = prepare_table(whole_table, settings)
        roles = find_roles(table, settings)

    table = _with_caution_on_items(table, roles, edits)
    question = "" if _reverses_rows(edits) else reversed_rows_question(table, roles)
    if question:
        table = _with_caution(table, question)
    items = item_levels(table, roles, settings)
    settings = replace(
        settings,
        same_people=_same_people(table, roles) if edits.same_people is None else edits.same_people,
        exclude=_default_exclusions(table, roles) if edits.exclude is None else edits.exclude,
        levels={**_levels_ordered_by_meaning(table, roles), **(edits.levels or {})},
        reverse=_reversed(table, roles) if edits.reverse is None else edits.reverse,
        names={**factor_names(roles, items, edits), **(edits.names or {})},
    )
    return ImportPlan(table, roles, items, settings, blanked, question)


def _with_caution_on_items(table: Table, roles: Roles, edits: ImportSettings) -> Table:
    """Warn if the author's `items` look like one scale, whose reversed item would be pooled."""
    if edits.items is None or edits.reverse or edits.composites is not None:
        return table
    columns = [roles.columns[position] for position in roles.answers]
    if not (turned := reversed_statements(table, columns)):
        return table
    caution = (
        f"These columns look like the items of one scale, in which {quoted(turned)} is reversed. "
        "They were read as separate things. For their mean, use --composite and --reverse."
    )
    return _with_caution(table, caution)


def _with_caution(table: Table, caution: str) -> Table:
    return replace(table, notes=[*table.notes, caution], cautions=[*table.cautions, caution])


def _reverses_rows(edits: ImportSettings) -> bool:
    measures = (edits.measures or {}).values()
    return bool(edits.reverse_where) or any(measure.reverse_where for measure in measures)


def _reversed(table: Table, roles: Roles) -> list[Column] | None:
    return [table.names[position] for position in sorted(roles.reversed)] or None


def _same_people(table: Table, roles: Roles) -> bool | None:
    """True if several files share a platform's ids, which identify a person in any file."""
    if table.files is None or roles.participant is None:
        return None
    return privacy.are_unique_to_a_person(roles.columns[roles.participant]) or None


def _default_exclusions(table: Table, roles: Roles) -> list[Exclusion]:
    """List the kinds of row that are left out unless the author says otherwise.

    Previews stay if there is nothing else, as in a survey that has only been tried out.
    """
    kinds: list[Exclusion] = []
    if not exclusions.marked(table, "previews").all():
        kinds.append("previews")
    if exclusions.marked(table, "returned").any():
        kinds.append("returned")
    if exclusions.marked(table, "doubled", roles.answers).any():
        kinds.append("doubled")
    return kinds


def _levels_ordered_by_meaning(table: Table, roles: Roles) -> dict[str, dict[str, str]]:
    """Order the levels of each factor whose words have an order, such as low, medium, high."""
    ordered = {}
    for position, decision in enumerate(roles.decisions):
        column = roles.columns[position]
        is_graded = (
            decision.role in GROUPING and column.kind == "words" and position not in table.codebooks
        )
        if is_graded and (strength := vocabulary.strengths(list(column.counts))):
            ordered[column.name] = {
                level: level for level in sorted(strength, key=strength.__getitem__)
            }
    return ordered
