"""Refuses a table that counts answers, where each row should be one person's."""

import re

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.table import Table

_PERCENTAGE = re.compile(r"[\d.,]+ ?%|\d+ \([\d.,]+ ?%\)")
_ADVICE = (
    "The statistics need to know who gave each answer. Export the individual responses, with a row "
    "for each person or for each rating."
)


def require_answers(table: Table, roles: Roles, settings: ImportSettings) -> None:
    """Raise an error if the table seems to hold counts, and not individual answers.

    A table passes if it has a column of ids, or if the author has said who answered.
    """
    if settings.participant is not None or (
        roles.participant is not None and not roles.people_unclear
    ):
        return
    numeric = [
        c
        for c in roles.columns
        if c.kind in ("codes", "slider", "numbers") or c.mostly_matches(_PERCENTAGE)
    ]
    if points := _headed_by_answers(numeric, roles, len(table)):
        raise InputError(
            f"This looks like a table of counts: its columns {quoted(points)} are the points of a "
            f"scale, with how many people chose each. {_ADVICE}"
        )
    counts = [c.name for c in numeric if headings.has_cue("frequency", c.words[0])]
    if counts and roles.is_long and _lists_each_answer_once(table, roles, counts):
        raise InputError(
            f"This looks like a table of counts: {quoted(counts)} says how many people gave each "
            f"answer. {_ADVICE}"
        )


def _headed_by_answers(numeric: list[ColumnProfile], roles: Roles, rows: int) -> list[str]:
    """Find columns of numbers whose headings are the points of a scale."""
    parsed = {column.name: code_and_label(column.name) for column in numeric}
    worded = [name for name, (_, label) in parsed.items() if label and vocabulary.is_answer(label)]
    worded = [name for name in worded if not vocabulary.is_no_answer(parsed[name][1])]
    if len(worded) >= 3 and vocabulary.strengths([parsed[name][1] for name in worded]):
        return worded
    # Items may be headed 1 to 5 too, but then the ratings under them stay on a short scale.
    numbered = [column for column in numeric if column.name.isdecimal()]
    first = roles.columns[0]
    names_the_rows = first.kind in ("labels", "text") and first.single_answers == rows
    is_past_a_scale = any(column.kind != "codes" for column in numbered)
    if 3 <= len(numbered) <= 11 and names_the_rows and is_past_a_scale and rows <= 30:
        return [column.name for column in numbered]
    return []


def _lists_each_answer_once(table: Table, roles: Roles, counts: list[str]) -> bool:
    """Whether no two rows are alike once their counts and amounts are ignored."""
    labels = [c for c in roles.columns if c.kind not in ("numbers", "slider")]
    cells = [table.columns[c.position].codes[:1000] for c in labels if c.name not in counts]
    return len(table) <= 1000 and len(set(zip(*cells, strict=True))) == len(table)
