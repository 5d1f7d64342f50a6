"""What each survey platform's export looks like. A new platform is one more TOML file here.

A heading stands for every spelling of its letters and digits, so "Start Date" is also "start_date".
One between slashes is a regular expression for the whole heading, in any letter case.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from fairdash.tables.table import Table
from fairdash.tables.text import name_key

_LONGEST_HEADING = 300


class Headings:
    def __init__(self, entries: Sequence[str] = ()) -> None:
        patterns = [entry[1:-1] for entry in entries if entry.startswith("/")]
        self._keys = {name_key(entry) for entry in entries if not entry.startswith("/")}
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def match(self, table: Table, at: int) -> bool:
        """By the column's name, or by the text under it."""
        texts = table.names[at], table.descriptions.get(at, "")
        return not self._keys.isdisjoint(table.keys[at]) or any(
            self._pattern.fullmatch(text[-_LONGEST_HEADING:]) for text in texts if text
        )

    def find(self, table: Table) -> list[int]:
        return [at for at in range(len(table.names)) if self.match(table, at)]


@dataclass(frozen=True)
class RowRule:
    """Rows whose cell in one of these columns is matched by `cells`."""

    columns: Headings
    cells: re.Pattern[str]
    unless: Headings  # a column that tells better
    if_any_cell: re.Pattern[str] | None  # what shows that a column is the platform's own
    closes_a_form: bool  # the column speaks only of those since the last one like it

    def find(self, table: Table) -> list[int]:
        """The columns that the rule applies to."""
        if self.unless.find(table):
            return []
        found = self.columns.find(table)
        if self.if_any_cell is None:
            return found
        return [at for at in found if any(map(self.if_any_cell.fullmatch, table.values(at)))]


@dataclass(frozen=True)
class Platform:
    name: str
    marks: list[list[Headings]]  # an export has every heading of at least one list
    columns: dict[str, Headings]  # by role
    rows: dict[str, list[RowRule]]  # by what `exclude` calls them
    # Regular expressions: `last_header_row`, `no_item`, `closing_row`, `echo_row` (which repeats
    # an answer), and `answer_column`, whose groups are the item and the answer.
    patterns: dict[str, str] = field(default_factory=dict)
    blank_cells: Sequence[str] = ()  # what it writes in place of a value that it withholds


def platforms_of(table: Table) -> list[Platform]:
    return [
        platform
        for platform in _platforms()
        if any(all(mark.find(table) for mark in marks) for marks in platform.marks)
    ]


def any_survey() -> Platform:
    """The columns that need no platform to be known by."""
    return next(platform for platform in _platforms() if not platform.marks)


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Any platform's, for what is looked for before the columns have names."""
    return re.compile("|".join(p.patterns[name] for p in _platforms() if name in p.patterns))


def blank_cells() -> list[str]:
    """Any platform's, as its columns may have been merged into another's export."""
    return [cell for platform in _platforms() for cell in platform.blank_cells]


@cache
def _platforms() -> list[Platform]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return [_platform(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files]


def _platform(data: dict[str, Any]) -> Platform:
    def rule(given: dict[str, Any]) -> RowRule:
        return RowRule(
            Headings(given["columns"]),
            re.compile(given["cells"], re.IGNORECASE),
            Headings(given.get("unless", [])),
            re.compile(given["if_any_cell"]) if "if_any_cell" in given else None,
            given.get("closes_a_form", False),
        )

    return Platform(
        data["name"],
        [[Headings([mark]) for mark in marks] for marks in data.get("marks", [])],
        {role: Headings(entries) for role, entries in data.get("columns", {}).items()},
        {kind: list(map(rule, rules)) for kind, rules in data.get("rows", {}).items()},
        data.get("patterns", {}),
        data.get("blank_cells", []),
    )
