"""Settles which columns play which part, from the settings and then from the table itself."""

from dataclasses import dataclass

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.ratings import columns
from fairdash.ratings.proposal import certain_items, item_name, split_names
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.export import OWN_COLUMNS
from fairdash.tables.headers import is_unnamed
from fairdash.tables.table import Table
from fairdash.tables.text import as_text, name_key


@dataclass(frozen=True)
class Roles:
    participant: int | None
    answers: list[int]
    item_factors: dict[str, list[str]] | None  # a level for each answer column; None if long
    factors: list[int]
    comments: list[int]
    notes: list[str]


def find_roles(table: Table, settings: ImportSettings) -> Roles:
    participant, notes = participant_column(table, settings), []
    rating = None if settings.items is not None else rating_column(table, settings)
    if rating is not None:
        answers = [rating]
    elif settings.items is None:
        answers = certain_items(table, participant)
        notes.append(f"The ratings were taken from {quoted(table.names[at] for at in answers)}.")
    else:
        answers = [table.position(item, "ratings") for item in settings.items]
    if not answers or len({*answers, participant}) <= len(answers):
        raise InputError("Choose at least one rating column, each once, and not the participant's.")

    rest = [at for at in range(len(table.names)) if at != participant and at not in answers]
    if rating is not None:
        _require_no_slipped_rows(table, rest)
        if participant is None and settings.participant is not False:
            _require_no_hidden_participant(table, rest, settings.rating is None)
    if participant is None:
        notes.append("There is no participant column, so each row counts as one person.")

    private = private_columns(table, participant, rest)
    factors, comments = _proposed(table, rest, private, is_long=rating is not None)
    if settings.comments is not None:
        comments = [table.position(column, "comments") for column in settings.comments]
        factors = [at for at in factors if at not in comments]
    if settings.factors is not None:
        factors = [table.position(column, "factors") for column in settings.factors]
        if clash := [table.names[at] for at in factors if at not in rest]:
            raise InputError(f"{quoted(clash)} is the participant or a rating, so it is no factor.")
    if left_out := [table.names[at] for at in private if at not in factors and table.values(at)]:
        notes.append(f"Left out as personal: {quoted(left_out, 12)}.")
    item_factors = None if rating is not None else _item_factors(table, answers, settings)
    return Roles(participant, answers, item_factors, factors, comments, notes)


def participant_column(table: Table, settings: ImportSettings) -> int | None:
    if settings.participant is False:
        return None
    if settings.participant is not None:
        return table.position(settings.participant, "participant")
    filled = (found for name in columns.PARTICIPANT_NAMES if (found := table.named([name])))
    return next((found[0] for found in filled if table.values(found[0])), None)


def rating_column(table: Table, settings: ImportSettings) -> int | None:
    """None for a wide file."""
    if settings.rating is not None:
        return table.position(settings.rating, "rating")
    is_export = any(table.descriptions.values()) or table.named(["Timestamp", "Start time"])
    found = table.named(columns.RATING_NAMES + ([] if is_export else columns.WEAK_RATING_NAMES))
    if found and (len(found) > 1 or f"{table.names[found[0]]} (2)" in table.names):
        raise InputError("More than one column is named “rating”. Say which holds the ratings.")
    return found[0] if found else None


def private_columns(table: Table, participant: int | None, among: list[int]) -> list[int]:
    """A "name" or "location" that changes from one answer of a person to the next is a factor."""

    def fixed_for_each_person(at: int) -> bool:
        if participant is None or any(map(columns.CONTACT.fullmatch, table.values(at)[:5])):
            return True
        people, values = table.columns[participant].codes, table.columns[at].codes
        last = np.zeros(people.max() + 1, dtype=values.dtype)
        last[people] = values
        return bool((last[people] == values).mean() > 0.8)

    return [
        at
        for at in among
        if columns.is_platform_id(table, at)
        or (columns.is_personal(table, at) and fixed_for_each_person(at))
    ]


def _proposed(
    table: Table, rest: list[int], private: list[int], is_long: bool
) -> tuple[list[int], list[int]]:
    """Factors and comments. A wide file has too many other columns to take them all as factors."""
    public = [at for at in rest if at not in private]
    comments = [at for at in public if columns.is_comment(table, at)]
    return [
        at for at in public if is_long and at not in comments and _is_factor(table, at)
    ], comments


def _is_factor(table: Table, at: int) -> bool:
    """ "status" or "date" may be a study's own factor; in a platform's export it is bookkeeping."""
    is_export = bool(table.named(["StartDate", "ResponseId", "submitdate", "Timestamp"]))
    ours = table.keys[at][0] in map(name_key, [*OWN_COLUMNS, "rating_label"]) or is_unnamed(
        table, at
    )
    return (
        not ours
        and not (is_export and columns.is_bookkeeping(table, at))
        and bool(table.values(at))
    )


def _item_factors(table: Table, items: list[int], settings: ImportSettings) -> dict[str, list[str]]:
    names = [item_name(table, at) for at in items]
    if not settings.item_factors:
        return split_names(names, settings.split) if settings.split else {"scenario": names}
    for factor, levels in settings.item_factors.items():
        if len(levels) != len(items) or not as_text(factor):
            raise InputError(
                f"The factor {quoted([factor])} needs a name, and a level for each of the "
                f"{len(items)} rating columns; it has {len(levels)}."
            )
    return {
        as_text(f): [as_text(level) for level in levels]
        for f, levels in settings.item_factors.items()
    }


def _require_no_slipped_rows(table: Table, rest: list[int]) -> None:
    """Row numbers before the first name are harmless; a stray value at the end is not."""
    for at in rest:
        if at and is_unnamed(table, at) and (stray := np.flatnonzero(table.columns[at] != "")).size:
            raise InputError(
                f"{table.row_name(stray[0])} has a value in column {at + 1}, which has no name. "
                "Name the column, or put quotation marks around values that contain the separator."
            )


def _require_no_hidden_participant(table: Table, rest: list[int], rating_was_found: bool) -> None:
    """Counting one person's answers as several people's would overstate every result."""

    def repeats_evenly(at: int) -> bool:
        counts = np.bincount(table.columns[at].codes)
        counts = counts[counts > 0]
        return len(counts) >= 5 and counts.min() > 1 and (counts == counts.max()).mean() > 0.7

    if rating_was_found or any(map(repeats_evenly, rest)):
        raise InputError(
            f"No column is named “participant”. The columns are {quoted(table.names, 12)}: say "
            "which holds the participant, or that there is none and each row is one person."
        )
