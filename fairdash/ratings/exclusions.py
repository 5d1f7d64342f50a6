"""Responses that a researcher may want to leave out."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.ratings import headings
from fairdash.ratings.codes import spellings
from fairdash.ratings.roles import Roles
from fairdash.ratings.settings import ImportSettings
from fairdash.tables import platforms
from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS, as_text

Mask = NDArray[np.bool_]
REASONS = {
    "previews": "Previews, tests and spam",
    "returned": "Returned, timed-out and rejected submissions",
    "unfinished": "Unfinished responses",
}
FAILED = "Failed an attention check"
_YES = {"true", "1", "yes", "wahr", "verdadero"}


def included_rows(
    table: Table, roles: Roles, settings: ImportSettings
) -> tuple[NDArray[np.intp], dict[str, int]]:
    """With how many each reason takes. A row with several is counted under the first."""
    keep, counts = np.ones(len(table), dtype=bool), {}
    for kind in (kind for kind in REASONS if kind in (settings.exclude or ())):
        found = marked(table, kind, roles.answers) & keep
        counts[REASONS[kind]] = int(found.sum())
        keep &= ~found
    failed = _failed(table, roles, settings.attention or {}) & keep
    counts[FAILED] = int(failed.sum())
    if not (keep & ~failed).any():
        raise InputError("The exclusions leave no rows. Switch one off.")
    return np.flatnonzero(keep & ~failed), counts


def marked(table: Table, kind: str, answers: Sequence[int] = ()) -> Mask:
    """The rows of this kind. Where each form has a status, only those with `answers` count."""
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


def _forms_with_answers(
    table: Table, statuses: list[int], answers: Sequence[int]
) -> dict[int, Mask]:
    """By the status column that closes each such form, the rows that were meant to fill it in.

    Two forms that nobody answered both of are alternatives, such as one for each condition.
    """
    answered: dict[int, Mask] = {}
    for at in answers:
        if (status := next((later for later in statuses if later > at), None)) is not None:
            answered[status] = answered.get(status, False) | _filled(table, at)
    asked = {status: np.ones(len(table), dtype=bool) for status in answered}
    for status, own in answered.items():
        for other in answered.values():
            if not (own & other).any():
                asked[status] &= ~other
    return asked


def _failed(table: Table, roles: Roles, checks: Mapping[str, object]) -> Mask:
    """A check that was left blank is failed, unless it was never shown."""
    failed = np.zeros(len(table), dtype=bool)
    ats = [table.position(name, "attention check") for name in checks]
    for at, (name, right) in zip(ats, checks.items(), strict=True):
        wanted = as_text(right).casefold()
        accepted, book = _YES if wanted == "true" else {wanted}, table.codebooks.get(at)
        passing = [value for value in table.values(at) if accepted & spellings(value, book)]
        if not passing:
            raise InputError(
                f"Nobody answered {quoted([right])} to the check {quoted([name])}. Its answers "
                f"are {quoted(table.values(at))}."
            )
        failed |= ~table.columns[at].isin(passing) & _shown(table, roles, at, ats)
    return failed


def _shown(table: Table, roles: Roles, check: int, checks: list[int]) -> Mask:
    """Not to someone on another route: their ratings, check or condition never go with this one."""
    answered = _filled(table, check)
    routes = [_filled(table, at) for at in [*roles.answers, *checks]]
    for column in roles.columns:
        if column.distinct <= 30 and headings.says("condition", column.words[0]):
            routes += [np.asarray(table.columns[column.at] == level) for level in column.counts]
    elsewhere = np.zeros(len(table), dtype=bool)
    for route in routes:
        elsewhere |= route if route.sum() > 1 and not (route & answered).any() else False
    return ~elsewhere


def _filled(table: Table, at: int) -> Mask:
    column = table.columns[at]
    filled: Mask = ~column.categories.str.casefold().isin(BLANKS)[column.codes]
    return filled
