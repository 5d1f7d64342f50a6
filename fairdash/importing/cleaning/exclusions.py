"""Responses that a researcher may want to leave out."""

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
    """With how many each reason takes. A row with several is counted under the first."""
    keep, counts = np.ones(len(table), dtype=bool), {}
    for kind in (kind for kind in REASONS if kind in (settings.exclude or ())):
        found = marked(table, kind, roles.answers) & keep
        counts[REASONS[kind]] = int(found.sum())
        keep &= ~found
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
    """The rows of this kind. Where each form has a status, only those with `answers` count."""
    if kind == "doubled":
        return _first_copies(table, answers)
    found = np.zeros(len(table), dtype=bool)
    for platform in [*platforms.platforms_of(table), platforms.any_survey()]:
        for rule in platform.rows.get(kind, []):
            statuses = rule.find(table)
            if rule.closes_a_form and answers:
                asked = _forms_with_answers(table, statuses, answers)
            else:
                asked = {at: np.ones(len(table), dtype=bool) for at in statuses}
            for at, rows in asked.items():
                column = table.columns[at]
                matching = [cell for cell in column.categories if rule.cells.fullmatch(cell)]
                found |= column.isin(matching) & rows
    return found


def _first_copies(table: Table, answers: Sequence[int]) -> Mask:
    """A log may write every answer twice in a row. People never repeat themselves so exactly."""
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
    """By the status column that closes each such form, the rows that were meant to fill it in.

    Two forms that nobody answered both of are alternatives, such as one for each condition.
    """
    answered: dict[int, Mask] = {}
    for at in answers:
        if (status := next((later for later in statuses if later > at), None)) is not None:
            answered[status] = answered.get(status, False) | table.filled(at)
    asked = {status: np.ones(len(table), dtype=bool) for status in answered}
    for status, own in answered.items():
        for other in answered.values():
            if not (own & other).any():
                asked[status] &= ~other
    return asked
