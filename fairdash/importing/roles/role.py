"""The part that a column plays, and the reason for thinking so."""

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
GROUPING: tuple[Role, ...] = ("factor", "about the person")  # both can be analysed as factors
LEFT_OUT: tuple[Role, ...] = ("coder", "bookkeeping", "personal", "unused")


@dataclass(frozen=True)
class Verdict:
    role: Role
    why: str
    sure: bool = True
