"""The roles that a column can have, such as rating or factor."""

from dataclasses import dataclass
from typing import Literal, get_args

Role = Literal[
    "participant",
    "rating",
    "factor",
    "covariate",
    "about the person",
    "check",
    "comment",
    "coder",
    "bookkeeping",
    "personal",
    "unused",
]
ROLES: tuple[Role, ...] = get_args(Role)
GROUPING: tuple[Role, ...] = ("factor", "about the person")  # Both can be analysed as factors.
LEFT_OUT: tuple[Role, ...] = ("coder", "bookkeeping", "personal", "unused")


@dataclass(frozen=True)
class RoleDecision:
    """The role that a column was given, the reason to show the author, and whether it is sure."""

    role: Role
    reason: str
    is_sure: bool = True
