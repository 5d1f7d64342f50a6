"""Completes an author's settings with fairdash's proposal for all that they leave open.

The Data page and `read_ratings` both read a file this way.
"""

from dataclasses import dataclass, replace

from fairdash.importing.cleaning import exclusions
from fairdash.importing.cleaning.count_tables import require_answers
from fairdash.importing.cleaning.impossible_numbers import non_answers
from fairdash.importing.cleaning.preparing import likely_rows, prepared, rows_without_echoes
from fairdash.importing.design.items import ItemLevels, item_levels
from fairdash.importing.design.naming import factor_names
from fairdash.importing.roles import privacy
from fairdash.importing.roles.assignment import Roles, find_roles
from fairdash.importing.roles.role import GROUPING
from fairdash.importing.settings.import_settings import Column, Exclusion, ImportSettings
from fairdash.ratings import vocabulary
from fairdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class Reading:
    """How a table is to be read."""

    table: Table  # With only the rows that were chosen, and with their codes mapped.
    roles: Roles
    items: ItemLevels
    settings: ImportSettings
    blanked: dict[str, list[str]]  # By column, the values that we propose to treat as no answer.


def worked_out(whole: Table, edits: ImportSettings) -> Reading:
    settings = edits
    if echo_free := rows_without_echoes(whole, edits):
        settings = replace(settings, rows={**(edits.rows or {}), **echo_free})
    table = prepared(whole, settings)
    roles = find_roles(table, settings)
    require_answers(table, roles, edits)

    kinds = likely_rows(table, roles) if edits.rows is None and roles.measures else {}
    blanked = non_answers(table, roles, edits)
    if kinds or blanked:
        recode: dict[Column, dict[str, None]] = {c: dict.fromkeys(v) for c, v in blanked.items()}
        settings = replace(
            settings,
            rows={**kinds, **(settings.rows or {})} or edits.rows,
            recode={**recode, **(edits.recode or {})} or None,
        )
        table = prepared(whole, settings)
        roles = find_roles(table, settings)

    items = item_levels(table, roles, settings)
    settings = replace(
        settings,
        same_people=_same_people(table, roles) if edits.same_people is None else edits.same_people,
        exclude=_usual_exclusions(table, roles) if edits.exclude is None else edits.exclude,
        levels={**_in_order_of_their_words(table, roles), **(edits.levels or {})},
        names={**factor_names(roles, items, edits), **(edits.names or {})},
    )
    return Reading(table, roles, items, settings, blanked)


def _same_people(table: Table, roles: Roles) -> bool | None:
    if table.files is None or roles.participant is None:
        return None
    return privacy.are_unique_to_a_person(roles.columns[roles.participant]) or None


def _usual_exclusions(table: Table, roles: Roles) -> list[Exclusion]:
    """A survey that has only been tried out has nothing but previews."""
    kinds: list[Exclusion] = []
    if not exclusions.marked(table, "previews").all():
        kinds.append("previews")
    if exclusions.marked(table, "returned").any():
        kinds.append("returned")
    if exclusions.marked(table, "doubled", roles.answers).any():
        kinds.append("doubled")
    return kinds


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
