"""What the importer says where it is unsure, and of the columns that it leaves out."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from shlex import quote

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.text import shortened

_LEFT_OUT_AS = {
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
    """The Data page puts these questions on its card. Anywhere else, they stop the reading."""
    require_ratings(roles)
    names = [column.name for column in roles.columns]
    if set(roles.doubts) - {roles.participant} and not settings.names_the_ratings:
        raise InputError("\n".join(_questions(roles)))
    if roles.people_unclear and roles.participant is None:
        raise InputError(
            f"No column is named “participant”. The columns are {quoted(names, 12)}: say which "
            "holds the participant, or with “none”, that each row is one person."
        )
    if roles.people_unclear and (at := roles.participant) is not None:
        raise InputError(
            f"It is not clear that “{names[at]}” holds the participant. "
            f"{roles.verdicts[at].why} If it does, add --participant {_flag(roles, [at])}. "
            f"Otherwise name another of {quoted(names, 12)}, or say with “none” that each row is "
            "one person."
        )


def left_out(roles: Roles, used: Iterable[int]) -> list[str]:
    """Every column that the ratings do not carry, by its role."""
    taken = {*used, *roles.answers, *roles.factors}
    return [
        f"{opening}: {', '.join(_named(roles.columns[at], role == 'unused') for at in ats)}."
        for role, opening in _LEFT_OUT_AS.items()
        if (
            ats := [at for at, v in enumerate(roles.verdicts) if v.role == role and at not in taken]
        )
    ]


def _questions(roles: Roles) -> list[str]:
    def kind(at: int) -> tuple[str, str]:
        question, item = headings.question_and_item(roles.columns[at].heading)
        return roles.verdicts[at].why, question if item else ""

    lines = ["It is not clear which columns hold the ratings."]
    for (why, _), run in groupby(roles.doubts, kind):
        ats = list(run)
        named = ", ".join(_named(roles.columns[at]) for at in ats[:_NAMED_IN_A_DOUBT])
        if more := ats[_NAMED_IN_A_DOUBT:]:
            named += f" and {len(more)} more (columns {_positions(ats)} in all)"
        lines.append(f"- {named}: {why}")
    likely = next(iter(roles.measures.values()))
    sure = [at for at in likely if roles.verdicts[at].sure] or likely
    flag = "rating" if roles.is_long else "items"
    first = ", ".join(_named(roles.columns[at], False) for at in sure[:2])
    lines.append(
        f"To read {first}{' and the like' * (len(sure) > 2)}, add --{flag} {_flag(roles, sure)}"
    )
    lines.append(
        f"Or name other columns, or settle one with --role {_flag(roles, roles.doubts[:1])}=unused "
        f"or =rating. In Python, these are {flag}= and roles=."
    )
    if sure != likely:
        lines.insert(
            -1, f"To read the doubtful ones with them, add --{flag} {_flag(roles, likely)}"
        )
    if roles.participant in roles.doubts:
        lines.append(
            f"If those are ids, add --participant {_flag(roles, [roles.participant or 0])}"
        )
    traits = roles.of("about the person") + roles.of("check")
    if others := [_named(roles.columns[at]) for at in traits if at not in roles.doubts]:
        lines.append(f"Taken for checks or to be about the person: {', '.join(others[:12])}.")
    return lines


def _named(column: Column, with_question: bool = True) -> str:
    question = f" ({shortened(column.question)})" if column.question and with_question else ""
    return f"“{shortened(column.name)}”{question * bool(column.filled)}"


def _flag(roles: Roles, ats: Sequence[int]) -> str:
    """By name where that is short and needs no quoting, and else by position."""
    names = ",".join(roles.columns[at].name for at in ats)
    is_plain = (
        quote(names) == names and names.count(",") < len(ats) and not re.search("[=-]", names)
    )
    return names if is_plain and len(names) <= 80 else _positions(ats)


def _positions(ats: Sequence[int]) -> str:
    runs = (
        [at for _, at in run] for _, run in groupby(enumerate(ats), lambda pair: pair[1] - pair[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
