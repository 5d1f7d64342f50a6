"""Finds the responses that an author may want to leave out, such as previews."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import InputError
from fairdash.importing import platforms
from fairdash.importing.cleaning import attention_checks
from fairdash.importing.design.items import ItemLevels
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table

Mask = NDArray[np.bool_]
REASONS = {
    "previews": "Previews, tests and spam",
    "returned": "Returned, timed-out and rejected submissions",
    "doubled": "First copies of answers that are written twice",
    "unfinished": "Unfinished responses",
}
FAILED = "Failed an attention check"
_FEWEST_PAIRS = 20


def included_rows(
    table: Table, roles: Roles, items: ItemLevels, settings: ImportSettings
) -> tuple[NDArray[np.intp], dict[str, int]]:
    """List the rows that remain, and count the rows that each reason excludes.

    A row that has several reasons is counted under the first.
    """
    keep = np.ones(len(table), dtype=bool)
    counts = {}
    for kind in (kind for kind in REASONS if kind in (settings.exclude or ())):
        is_marked = marked(table, kind, roles.answers) & keep
        counts[REASONS[kind]] = int(is_marked.sum())
        keep &= ~is_marked
    may_empty_an_arm = settings.attention or "unfinished" in (settings.exclude or ())
    arms = attention_checks.arms_of(table, roles, items) if may_empty_an_arm else {}
    failed = attention_checks.failed_rows(table, roles, settings.attention or {}, arms) & keep
    counts[FAILED] = int(failed.sum())
    if not (keep & ~failed).any():
        raise InputError("The exclusions leave no rows. Switch one off.")
    if arms:
        attention_checks.require_every_arm(arms, ~marked(table, "previews"), keep & ~failed)
    return np.flatnonzero(keep & ~failed), counts


def marked(table: Table, kind: str, answers: Sequence[int] = ()) -> Mask:
    """Mark the rows of one kind in `REASONS`.

    Where each form has its own status, as in REDCap, only the forms with the rating columns
    `answers` count.
    """
    if kind == "doubled":
        return _first_copies(table, answers)
    is_marked = np.zeros(len(table), dtype=bool)
    for platform in [*platforms.platforms_of(table), platforms.any_survey()]:
        for rule in platform.rows.get(kind, []):
            statuses = rule.find(table)
            if rule.closes_a_form and answers:
                asked = _forms_with_answers(table, statuses, answers)
            else:
                asked = {position: np.ones(len(table), dtype=bool) for position in statuses}
            for position, rows in asked.items():
                column = table.columns[position]
                matching = [cell for cell in column.categories if rule.cells.fullmatch(cell)]
                is_marked |= column.isin(matching) & rows
    return is_marked


def _first_copies(table: Table, answers: Sequence[int]) -> Mask:
    """Mark the first of each pair, if a log has written every answer twice in a row.

    People never repeat themselves so exactly.
    """
    copies = np.zeros(len(table), dtype=bool)
    if len(answers) != 1:
        return copies
    rows = np.flatnonzero(table.filled(answers[0]))
    given = table.columns[answers[0]].codes[rows]
    if len(rows) >= 2 * _FEWEST_PAIRS and np.array_equal(given[::2], given[1::2]):
        changes = np.diff(given[::2]) != 0
        copies[rows[::2]] = changes.mean() >= 0.25
    return copies


def _forms_with_answers(
    table: Table, statuses: list[int], answers: Sequence[int]
) -> dict[int, Mask]:
    """Mark the rows that were meant to fill in each form with ratings, keyed by its status column.

    If nobody answered both of two forms, they are alternatives, such as one for each condition.
    """
    answered: dict[int, Mask] = {}
    for position in answers:
        if (status := next((later for later in statuses if later > position), None)) is not None:
            answered[status] = answered.get(status, False) | table.filled(position)
    asked = {status: np.ones(len(table), dtype=bool) for status in answered}
    for status, rows in answered.items():
        for other in answered.values():
            if not (rows & other).any():
                asked[status] &= ~other
    return asked
