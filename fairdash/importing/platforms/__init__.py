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
    """A set of column headings, given as names or as regular expressions."""

    def __init__(self, entries: Sequence[str] = ()) -> None:
        patterns = [entry[1:-1] for entry in entries if entry.startswith("/")]
        self._keys = {name_key(entry) for entry in entries if not entry.startswith("/")}
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def match(self, table: Table, position: int) -> bool:
        """Whether a column has one of the headings, as its name or as the text under its name."""
        texts = table.names[position], table.descriptions.get(position, "")
        return not self._keys.isdisjoint(table.keys[position]) or any(
            self._pattern.fullmatch(text[-_LONGEST_HEADING:]) for text in texts if text
        )

    def find(self, table: Table) -> list[int]:
        return [position for position in range(len(table.names)) if self.match(table, position)]


@dataclass(frozen=True)
class RowRule:
    """Rows whose cell in one of these columns is matched by `cells`."""

    columns: Headings
    cells: re.Pattern[str]
    unless: Headings  # The rule does not apply if the table has one of these columns.
    if_any_cell: re.Pattern[str] | None  # If set, some cell of the column must match it.
    closes_a_form: bool  # The column is the status of only the form that ends just before it.

    def find(self, table: Table) -> list[int]:
        """The columns that the rule applies to."""
        if self.unless.find(table):
            return []
        positions = self.columns.find(table)
        if self.if_any_cell is None:
            return positions
        return [
            position
            for position in positions
            if any(map(self.if_any_cell.fullmatch, table.values(position)))
        ]


@dataclass(frozen=True)
class Platform:
    """One survey platform, as its TOML file describes it."""

    name: str
    marks: list[list[Headings]]  # An export has every heading of at least one of these lists.
    columns: dict[str, Headings]  # The columns that the platform adds, by their role.
    rows: dict[str, list[RowRule]]  # The rules for each kind of row that `exclude` names.
    # Regular expressions: `last_header_row`, `no_item`, `closing_row`, `echo_row` (which repeats
    # an answer), and `answer_column`, whose groups are the item and the answer.
    patterns: dict[str, str] = field(default_factory=dict)
    blank_cells: Sequence[str] = ()  # What it writes in place of a value that it withholds.


def platforms_of(table: Table) -> list[Platform]:
    """List the platforms whose typical headings the table has."""
    return [
        platform
        for platform in _platforms()
        if any(all(mark.find(table) for mark in marks) for marks in platform.marks)
    ]


def any_survey() -> Platform:
    """Give the general entry, for columns that mean the same on every platform."""
    return next(platform for platform in _platforms() if not platform.marks)


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Combine every platform's pattern of this name, for use before the platform is known."""
    return re.compile("|".join(p.patterns[name] for p in _platforms() if name in p.patterns))


def blank_cells() -> list[str]:
    """List what any platform writes for a withheld value.

    One export may include another's columns.
    """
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
