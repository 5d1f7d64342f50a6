"""What the importer says where it is unsure, and of the columns that it leaves out."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from shlex import quote

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.proposed_kinds import MAY_BE_A_SCALE
from fairdash.importing.roles.role import Role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import shortened

_LEFT_OUT_AS: dict[Role, str] = {
    "personal": "Left out as personal",
    "bookkeeping": "Left out as the survey's own bookkeeping",
    "check": "Left out as checks",
    "comment": "Left out as comments",
    "coder": "Left out as coders' themes",
    "unused": "Left out as unused",
}
_NAMED_IN_A_DOUBT = 4


class NoRatings(InputError):
    """No column seems to hold ratings."""


def require_ratings(roles: Roles) -> None:
    if not roles.measures:
        names = [column.name for column in roles.columns]
        raise NoRatings(
            f"No column seems to hold ratings. The columns are {quoted(names, 12)}. If some do, "
            "name the rating column of a long file with --rating, or the items of a wide one with "
            "--items."
        )


def require_sure(roles: Roles, settings: ImportSettings) -> None:
    """Raise an error that asks about any doubtful role.

    The Data page asks the same questions on its card, and does not call this.
    """
    require_ratings(roles)
    names = [column.name for column in roles.columns]
    if set(roles.doubts) - {roles.participant} and not settings.names_the_ratings:
        raise InputError("\n".join(_scale_questions(roles) or _questions(roles)))
    if roles.people_unclear and roles.participant is None:
        raise InputError(
            f"No column is named “participant”. The columns are {quoted(names, 12)}: say which "
            "holds the participant, or with “none”, that each row is one person."
        )
    position = roles.participant
    if roles.people_unclear and position is not None:
        raise InputError(
            f"It is not clear that “{names[position]}” holds the participant. "
            f"{roles.decisions[position].reason} If it does, add --participant "
            f"{_flag_value(roles, [position])}. "
            f"Otherwise name another of {quoted(names, 12)}, or say with “none” that each row is "
            "one person."
        )


def left_out(roles: Roles, used: Iterable[int]) -> list[str]:
    """Write a note for each role, naming the columns of that role that the ratings do not carry."""
    taken = {*used, *roles.answers, *roles.factors}
    notes = []
    for role, opening in _LEFT_OUT_AS.items():
        columns = [roles.columns[position] for position in roles.of(role) if position not in taken]
        if columns:
            names = ", ".join(
                _quoted_name(column, with_question=role == "unused") for column in columns
            )
            notes.append(f"{opening}: {names}.")
    return notes


def doubtful_scales(roles: Roles) -> list[str]:
    """Name the proposed composites whose columns could also be separate things that were rated."""
    return [
        name
        for name in roles.items
        if roles.decisions[roles.measures[name][0]].reason == MAY_BE_A_SCALE
        and roles.measures[name][0] in roles.doubts
    ]


def _scale_questions(roles: Roles) -> list[str]:
    """Write the lines of an error that asks whether some columns are the items of a scale."""
    names = doubtful_scales(roles)
    if not names:
        return []
    columns = {
        name: [roles.columns[position].name for position in roles.measures[name]]
        for name in roles.items
    }
    lines = ["It is not clear whether these are the items of one scale, or separate things."]
    lines += [f"- {quoted(columns[name], _NAMED_IN_A_DOUBT)}" for name in names]
    flags = [
        f"--composite {quote(name)}={_flag_value(roles, roles.measures[name])}" for name in columns
    ]
    arguments = f"composites={columns!r}"
    if turned := [roles.columns[position].name for position in sorted(roles.reversed)]:
        lines.append(f"The answers to {quoted(turned)} run against the rest, as if reversed.")
        flags.append(f"--reverse {_flag_value(roles, sorted(roles.reversed))}")
        arguments += f", reverse={turned!r}"
    lines.append(f"To take each scale's mean, add {' '.join(flags)}")
    lines.append(f"In Python, that is {arguments}.")
    lines.append(
        "To compare the columns with each other, add --composite none, or composites={} in Python."
    )
    return lines


def _questions(roles: Roles) -> list[str]:
    """Write the lines of the error: each doubt with its reason, and then the flags to add."""

    def reason_and_grid(position: int) -> tuple[str, str]:
        question, item = headings.question_and_item(roles.columns[position].heading)
        return roles.decisions[position].reason, question if item else ""

    lines = ["It is not clear which columns hold the ratings."]
    for (reason, _), run in groupby(roles.doubts, reason_and_grid):
        positions = list(run)
        named = ", ".join(
            _quoted_name(roles.columns[position]) for position in positions[:_NAMED_IN_A_DOUBT]
        )
        if more := positions[_NAMED_IN_A_DOUBT:]:
            named += f" and {len(more)} more (columns {_as_ranges(positions)} in all)"
        lines.append(f"- {named}: {reason}")
    likely = next(iter(roles.measures.values()))
    suggested = [position for position in likely if roles.decisions[position].is_sure] or likely
    flag = "rating" if roles.is_long else "items"
    first = ", ".join(_quoted_name(roles.columns[position], False) for position in suggested[:2])
    if len(suggested) > 2:
        first += " and the like"
    lines.append(f"To read {first}, add --{flag} {_flag_value(roles, suggested)}")
    if suggested != likely:
        lines.append(
            f"To read the doubtful ones with them, add --{flag} {_flag_value(roles, likely)}"
        )
    lines.append(
        "Or name other columns, or settle one with --role "
        f"{_flag_value(roles, roles.doubts[:1])}=unused "
        f"or =rating. In Python, these are {flag}= and roles=."
    )
    if roles.participant in roles.doubts:
        lines.append(
            f"If those are ids, add --participant {_flag_value(roles, [roles.participant or 0])}"
        )
    traits = roles.of("about the person") + roles.of("check")
    if others := [
        _quoted_name(roles.columns[position]) for position in traits if position not in roles.doubts
    ]:
        lines.append(f"Taken for checks or to be about the person: {', '.join(others[:12])}.")
    return lines


def _quoted_name(column: ColumnProfile, with_question: bool = True) -> str:
    name = f"“{shortened(column.name)}”"
    if with_question and column.question and column.filled:
        return f"{name} ({shortened(column.question)})"
    return name


def _flag_value(roles: Roles, positions: Sequence[int]) -> str:
    """Write columns as a flag's value: by name if that is short and plain, and else by position."""
    names = ",".join(roles.columns[position].name for position in positions)
    is_plain = (
        quote(names) == names and names.count(",") < len(positions) and not re.search("[=-]", names)
    )
    return names if is_plain and len(names) <= 80 else _as_ranges(positions)


def _as_ranges(positions: Sequence[int]) -> str:
    """Write positions with ranges, such as "3-5,8"."""
    runs = (
        [position for _, position in run]
        for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
