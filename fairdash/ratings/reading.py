"""From a table of text to Ratings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.origin import Origin
from fairdash.ratings.scales import find_scale
from fairdash.ratings.table import Ratings
from fairdash.tables.export import ORIGIN_COLUMN
from fairdash.tables.loading import Source, load_table
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_levels, relabel

Column = str | int
PARTICIPANT_NAMES = (
    "participant participant_id respondent respondent_id subject subject_id pid worker_id "
    "prolific_pid rater judge person user_id response_id id"
).split()
RATING_NAMES = ["rating", "ratings", "response", "answer", "belief", "score", "value"]
# Result tables have these columns beside the factors.
_RESERVED = (
    "participant rating estimate estimate_a estimate_b se low high letters n participants "
    "rating_label share_of_cell printed_in"
).split()


def read_ratings(
    source: Source,
    participant: Column | None = None,
    rating: Column | None = None,
    *,
    scale: Sequence[object] | None = None,
    missing: Sequence[object] | None = None,
) -> Ratings:
    """Read a tidy CSV file or DataFrame: a row a rating, with a participant and any factors.

    Columns are given by name or zero-based position, and found by their usual names otherwise.
    `scale` lists the labels or codes from low to high, and `missing` those that are off it.
    """
    return tidy(load_table(source), participant, rating, scale, missing)


def tidy(
    table: Table,
    participant: Column | None,
    rating: Column | None,
    scale: Sequence[object] | None,
    missing: Sequence[object] | None,
) -> Ratings:
    rating_at = _find(table, rating, "rating", RATING_NAMES)
    participant_at = _find(table, participant, "participant", PARTICIPANT_NAMES)
    if rating_at == participant_at:
        raise InputError("The participant and the rating must be different columns.")
    answers = table.columns[rating_at]
    found = find_scale(table.values(rating_at), scale, missing)
    points = np.array([found.points.get(a, 0) for a in answers.categories])[answers.codes]
    kept = points > 0
    if not kept.any():
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    notes = table.notes + found.notes
    for answer, count in answers[~kept].value_counts().items():
        if count:
            what = (
                f"rated {quoted([answer])}, which is off the scale," if answer else "with no rating"
            )
            notes.append(f"Rows {what} were left out: {count:,}.")

    people = table.columns[participant_at][kept]
    if (nameless := table.rows[kept][people == ""]).size:
        raise InputError(
            f"Row {nameless[0]} has a rating but no participant ({nameless.size:,} such rows). "
            "Fill in the participant on every row."
        )
    columns = {"participant": people}
    origin = Origin("Observed", table.name)
    others = [at for at in range(len(table.names)) if at not in (participant_at, rating_at)]
    names = distinct([*_RESERVED, *(table.names[at] for at in others)])[len(_RESERVED) :]
    for at, name in zip(others, names, strict=True):
        if name == ORIGIN_COLUMN:
            if any(value.startswith("Simulated") for value in table.values(at)):
                origin = Origin("Simulated", table.name)
        elif not table.names[at]:
            _check_unnamed(table, at, notes)
        elif table.values(at):
            if name != table.names[at]:
                notes.append(f"The name {quoted([table.names[at]])} is taken, so it is “{name}”.")
            columns[name] = relabel(table.columns[at][kept], lambda level: level or "(blank)")
    for name, column in columns.items():
        columns[name], merged = as_levels(column)
        if merged:
            notes.append(f"In “{name}”, {quoted(merged)} joined a spelling in another letter case.")

    frame = pd.DataFrame(columns)
    if repeats := int(frame.duplicated().sum()):
        notes.append(f"Repeated answers by one person to the same thing were kept: {repeats:,}.")
    frame.insert(1, "rating", points[kept])
    return Ratings(frame, found.labels, notes, origin)


def _find(table: Table, given: Column | None, role: str, usual: list[str]) -> int:
    if given is not None:
        return table.position(given, role)
    found = table.named(usual)
    if len(found) != 1:
        raise InputError(
            f"{'More than one' if found else 'No'} column is named “{role}”. The columns are "
            f"{quoted(table.names, 12)}: say which holds the {role}."
        )
    return found[0]


def _check_unnamed(table: Table, at: int, notes: list[str]) -> None:
    """Row numbers before the first name are harmless; values after it mean a row has slipped."""
    rows = table.rows[table.columns[at] != ""]
    if rows.size and any(table.names[:at]):
        raise InputError(
            f"Row {rows[0]} has a value in column {at + 1}, which has no name. Name the column, "
            "or put quotation marks around any value that contains the separator."
        )
    if rows.size:
        notes.append(f"Column {at + 1} has no name and was left out.")
