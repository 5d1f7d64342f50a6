"""Attention checks, whose right answer may differ from one condition to the next."""

from collections.abc import Mapping
from shlex import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing.design.items import ItemLevels
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.scales.codes import spellings
from fairdash.tables.table import Table
from fairdash.tables.text import as_levels, as_text

Mask = NDArray[np.bool_]
Arms = dict[str, dict[str, Mask]]  # By factor, the rows in each of its levels.
_YES = {"true", "1", "yes", "wahr", "verdadero"}
_MOST_ARMS = 30
_FEWEST_IN_AN_ARM = 3


def _factor_rows(table: Table, roles: Roles) -> Arms:
    columns = {
        table.names[at]: as_levels(table.columns[at])[0]
        for at in roles.of("factor")
        if roles.columns[at].distinct <= _MOST_ARMS
    }
    if table.files is not None:
        columns["file"] = table.files
    return {
        name: {level: np.asarray(column == level) for level in column.categories if level}
        for name, column in columns.items()
    }


def arms_of(table: Table, roles: Roles, items: ItemLevels) -> Arms:
    """From columns, from which rating columns a person filled in, and from the files."""
    found = _factor_rows(table, roles)
    for name, levels in items.items():
        found[name] = {level: np.zeros(len(table), dtype=bool) for level in levels.values()}
        for at, level in levels.items():
            found[name][level] |= table.filled(at)
    people = np.arange(len(table))
    if roles.participant is not None and table.files is None:
        people = table.columns[roles.participant].codes

    def is_between(arms: dict[str, Mask]) -> bool:
        members = sum(len(np.unique(people[rows])) for rows in arms.values())
        return len(arms) > 1 and members <= len(np.unique(people))

    return {name: arms for name, arms in found.items() if is_between(arms)}


def failed_rows(table: Table, roles: Roles, checks: Mapping[str, object], arms: Arms) -> Mask:
    """A check that was left blank is failed, unless it was never shown."""
    failed = np.zeros(len(table), dtype=bool)
    ats = [table.position(name, "attention check") for name in checks]
    for at, right in zip(ats, checks.values(), strict=True):
        shown = _shown(table, roles, at, ats, arms)
        if isinstance(right, Mapping):
            conditions = arms | _factor_rows(table, roles)
            for level, rows in _arms_named(table.names[at], right, conditions).items():
                failed |= rows & shown & ~_passed(table, at, right[level])
        else:
            passed = _passed(table, at, right)
            _require_one_right_answer(table, at, right, passed, arms)
            failed |= shown & ~passed
    return failed


def require_every_arm(arms: Arms, before: Mask, after: Mask) -> None:
    for name, levels in arms.items():
        for level, rows in levels.items():
            if (rows & before).sum() >= _FEWEST_IN_AN_ARM and not (rows & after).any():
                raise InputError(
                    f"The exclusions leave nobody whose “{name}” is {quoted([level])}. Switch one "
                    "off, or give a check its own right answer for each condition."
                )


def usual_answers(table: Table, check: int, arms: dict[str, Mask]) -> dict[str, str]:
    """The commonest answer to a check in each arm that was asked it."""
    given = {
        level: table.columns[check][rows & table.filled(check)] for level, rows in arms.items()
    }
    return {level: str(pd.Series(own).mode()[0]) for level, own in given.items() if len(own)}


def _passed(table: Table, check: int, right: object) -> Mask:
    wanted = as_text(right).casefold()
    accepted, book = _YES if wanted == "true" else {wanted}, table.codebooks.get(check)
    passing = [value for value in table.values(check) if accepted & spellings(value, book)]
    if not passing:
        raise InputError(
            f"Nobody answered {quoted([right])} to the check {quoted([table.names[check]])}. Its "
            f"answers are {quoted(table.values(check))}."
        )
    return np.asarray(table.columns[check].isin(passing))


def _arms_named(check: str, right: Mapping[object, object], arms: Arms) -> dict[object, Mask]:
    for levels in arms.values():
        by_spelling = {level.casefold(): rows for level, rows in levels.items()}
        if all(as_text(level).casefold() in by_spelling for level in right):
            return {level: by_spelling[as_text(level).casefold()] for level in right}
    known = "; ".join(f"“{name}” has {quoted(levels)}" for name, levels in arms.items())
    raise InputError(
        f"The check “{check}” has answers for {quoted(right)}, which are not the levels of one "
        f"condition. {known or 'Nothing here puts people in different conditions'}."
    )


def _require_one_right_answer(
    table: Table, check: int, right: object, passed: Mask, arms: Arms
) -> None:
    """If most of one arm fails and most of another passes, they were told different things."""
    answered = table.filled(check)
    for name, levels in arms.items():
        shares = {
            level: passed[rows & answered].mean()
            for level, rows in levels.items()
            if (rows & answered).sum() >= 2 * _FEWEST_IN_AN_ARM
        }
        if shares and min(shares.values()) < 1 / 3 and max(shares.values()) > 2 / 3:
            worst, usual = min(shares, key=shares.__getitem__), usual_answers(table, check, levels)
            answers = ",".join(f"{level}:{answer}" for level, answer in usual.items())
            raise InputError(
                f"Asking for {quoted([right])} in “{table.names[check]}” would leave out "
                f"{1 - shares[worst]:.0%} of those whose “{name}” is “{worst}”, who mostly "
                f"answered “{usual[worst]}”. Give an answer for each condition, as in --attention "
                f"{quote(f'{table.names[check]}={answers}')}."
            )


def _shown(table: Table, roles: Roles, check: int, checks: list[int], arms: Arms) -> Mask:
    """Not to someone on another route: their ratings, check or condition never go with this one."""
    answered = table.filled(check)
    routes = [table.filled(at) for at in [*roles.answers, *checks]]
    routes += [rows for levels in arms.values() for rows in levels.values()]
    for column in (roles.columns[at] for at in roles.of("factor")):
        if column.distinct <= _MOST_ARMS and column.says("condition"):
            routes += [np.asarray(table.columns[column.at] == level) for level in column.counts]
    elsewhere = np.zeros(len(table), dtype=bool)
    for route in routes:
        if route.sum() > 1 and not (route & answered).any():
            elsewhere |= route
    return ~elsewhere
