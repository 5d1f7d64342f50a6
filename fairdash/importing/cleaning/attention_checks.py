"""Applies attention checks, whose right answer may differ from one condition to the next.

An arm is one level of a factor that varies between people.
"""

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
        table.names[position]: as_levels(table.columns[position])[0]
        for position in roles.of("factor")
        if roles.columns[position].distinct <= _MOST_ARMS
    }
    if table.files is not None:
        columns["file"] = table.files
    return {
        name: {level: np.asarray(column == level) for level in column.categories if level}
        for name, column in columns.items()
    }


def arms_of(table: Table, roles: Roles, items: ItemLevels) -> Arms:
    """Find the rows in each arm, from factor columns, files, and which ratings each person gave."""
    factors = _factor_rows(table, roles)
    for name, levels in items.items():
        factors[name] = {level: np.zeros(len(table), dtype=bool) for level in levels.values()}
        for position, level in levels.items():
            factors[name][level] |= table.filled(position)
    people = np.arange(len(table))
    if roles.participant is not None and table.files is None:
        people = table.columns[roles.participant].codes

    def is_between(arms: dict[str, Mask]) -> bool:
        members = sum(len(np.unique(people[rows])) for rows in arms.values())
        return len(arms) > 1 and members <= len(np.unique(people))

    return {name: arms for name, arms in factors.items() if is_between(arms)}


def failed_rows(table: Table, roles: Roles, checks: Mapping[str, object], arms: Arms) -> Mask:
    """Mark the rows that failed a check. A blank fails too, unless the check was never shown."""
    failed = np.zeros(len(table), dtype=bool)
    positions = [table.position(name, "attention check") for name in checks]
    for position, right in zip(positions, checks.values(), strict=True):
        shown = _shown(table, roles, position, positions, arms)
        if isinstance(right, Mapping):
            conditions = arms | _factor_rows(table, roles)
            for level, rows in _arms_named(table.names[position], right, conditions).items():
                failed |= rows & shown & ~_passed(table, position, right[level])
        else:
            passed = _passed(table, position, right)
            _require_one_right_answer(table, position, right, passed, arms)
            failed |= shown & ~passed
    return failed


def require_every_arm(arms: Arms, before: Mask, after: Mask) -> None:
    """Refuse exclusions that would leave nobody in one of the arms."""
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
    return {
        level: str(pd.Series(answers).mode()[0]) for level, answers in given.items() if len(answers)
    }


def _passed(table: Table, check: int, right: object) -> Mask:
    wanted = as_text(right).casefold()
    accepted = _YES if wanted == "true" else {wanted}
    book = table.codebooks.get(check)
    passing = [value for value in table.values(check) if accepted & spellings(value, book)]
    if not passing:
        raise InputError(
            f"Nobody answered {quoted([right])} to the check {quoted([table.names[check]])}. Its "
            f"answers are {quoted(table.values(check))}."
        )
    return np.asarray(table.columns[check].isin(passing))


def _arms_named(check: str, right: Mapping[object, object], arms: Arms) -> dict[object, Mask]:
    """Find the factor whose levels the keys of `right` name, and give each level's rows."""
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
    """Refuse one answer for everyone if most of one arm fails and most of another passes.

    Those arms were probably given different instructions.
    """
    answered = table.filled(check)
    for name, levels in arms.items():
        shares = {
            level: passed[rows & answered].mean()
            for level, rows in levels.items()
            if (rows & answered).sum() >= 2 * _FEWEST_IN_AN_ARM
        }
        if shares and min(shares.values()) < 1 / 3 and max(shares.values()) > 2 / 3:
            worst = min(shares, key=shares.__getitem__)
            commonest = usual_answers(table, check, levels)
            answers = ",".join(f"{level}:{answer}" for level, answer in commonest.items())
            raise InputError(
                f"Asking for {quoted([right])} in “{table.names[check]}” would leave out "
                f"{1 - shares[worst]:.0%} of those whose “{name}” is “{worst}”, who mostly "
                f"answered “{commonest[worst]}”. Give an answer for each "
                "condition, as in --attention "
                f"{quote(f'{table.names[check]}={answers}')}."
            )


def _shown(table: Table, roles: Roles, check: int, checks: list[int], arms: Arms) -> Mask:
    """Mark the rows of the people who were shown this check.

    A route through the survey is a rating column, another check or a condition. If nobody on a
    route answered this check, then nobody on that route was shown it.
    """
    answered = table.filled(check)
    routes = [table.filled(position) for position in [*roles.answers, *checks]]
    routes += [rows for levels in arms.values() for rows in levels.values()]
    for column in (roles.columns[position] for position in roles.of("factor")):
        if column.distinct <= _MOST_ARMS and column.has_cue("condition"):
            routes += [
                np.asarray(table.columns[column.position] == level) for level in column.counts
            ]
    elsewhere = np.zeros(len(table), dtype=bool)
    for route in routes:
        if route.sum() > 1 and not (route & answered).any():
            elsewhere |= route
    return ~elsewhere
