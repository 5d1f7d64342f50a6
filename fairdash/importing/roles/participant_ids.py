"""Finds the column of participant ids, checks it, and gives each rating its participant."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from shlex import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.importing import platforms
from fairdash.importing.roles import headings, privacy
from fairdash.importing.roles.column_evidence import ColumnEvidence
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.proposed_roles import Proposal
from fairdash.importing.roles.role import Role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import as_levels, categorical

_NO_IDS = "There is no participant column, so each row counts as one person."
IDS_REPLACED = "Participants' ids were replaced with P1, P2 and so on."
NUMBERED_NOTES = (_NO_IDS, IDS_REPLACED)  # With either, the ids are our own.
_FEWEST_PEOPLE = 5
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d+")


def id_column(
    table: Table,
    columns: Sequence[ColumnProfile],
    settings: ImportSettings,
    chosen: Mapping[int, Role],
) -> int | None:
    """Find the column of ids: the one that the author named, or else one that is named as an id."""
    if marked := [position for position, role in chosen.items() if role == "participant"]:
        if len(marked) > 1:
            names = quoted(table.names[position] for position in marked)
            raise InputError(f"Only one of {names} can be the participant.")
        return marked[0]
    if settings.participant is False:
        return None
    if settings.participant is not None:
        position = table.position(settings.participant, "participant")
        return None if position in chosen else position
    return _best_id_column(
        table, [c for c in _named_as_ids(table, columns) if c.position not in chosen]
    )


def _named_as_ids(table: Table, columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """List the columns whose headings suggest ids, the likeliest first."""
    positions = [
        position for name in headings.NAMES["participant"] for position in table.named([name])[:1]
    ]
    for platform in platforms.platforms_of(table):
        positions += platform.columns.get("participant", platforms.Headings()).find(table)
    # A "judge" column with the words of a scale holds ratings of a judge.
    return [
        columns[position]
        for position in positions
        if columns[position].filled and columns[position].kind != "words"
    ]


def _best_id_column(table: Table, candidates: list[ColumnProfile]) -> int | None:
    if not candidates:
        return None
    varied = [column for column in candidates if column.distinct > 1]
    if not varied:
        # A panel's "study id" is the same for everyone, and is not one person's id.
        is_study_id = len(candidates) == 1 and len(table) > 1 and "study" in candidates[0].words[0]
        return None if is_study_id else candidates[0].position
    # A "judge" that takes two values, beside an id that takes thirty, is what was varied.
    many = [column for column in varied if column.distinct >= _FEWEST_PEOPLE]
    if many and _may_be_a_factor(varied[0]):
        return many[0].position
    return varied[0].position


def _may_be_a_factor(column: ColumnProfile) -> bool:
    return bool(column.words[0] in headings.NAMES["perhaps_a_factor"])


def doubt_about(evidence: ColumnEvidence, proposal: Proposal) -> str:
    """Explain why a column that is named as an id may not hold the participants, or give ""."""
    ids = evidence.columns[evidence.participant or 0]
    if evidence.table.files is not None or ids.mostly_matches(_ROUNDED):
        return ""
    if _may_be_a_factor(ids) and (reason := _other_meaning(evidence, proposal, ids)):
        return reason
    factors = [
        evidence.columns[position]
        for position, v in proposal.decisions.items()
        if v.role == "factor"
    ]
    within = [
        column for column in factors if not evidence.is_fixed_for_each_person(column.position)
    ]
    traits = [column for column in within if headings.trait_in(" ".join(column.words))]
    groups = [column for column in within if column not in traits]
    if reason := _ids_start_again(evidence, proposal, groups, traits):
        return reason
    if not proposal.is_long and ids.distinct <= 0.8 * ids.filled and not groups:
        return (
            f"It has {ids.distinct:,} ids in {ids.filled:,} rows, and each row looks like a person."
        )
    return ""


def _ids_start_again(
    evidence: ColumnEvidence,
    proposal: Proposal,
    groups: list[ColumnProfile],
    traits: list[ColumnProfile],
) -> str:
    """Explain the doubt if one id has another age or gender in each group, or else give ""."""
    changing_traits = traits + [
        evidence.columns[position]
        for position, decision in proposal.decisions.items()
        if decision.role == "about the person"
        and not evidence.is_fixed_for_each_person(position, 0.95)
    ]
    for group in groups:
        restarted = replace(evidence, ids_within=group.position)
        for trait in changing_traits:
            if restarted.ids_repeat and restarted.is_fixed_for_each_person(trait.position, 1):
                return (
                    f"One id has a different “{trait.name}” in each “{group.name}”, so the ids may "
                    f"start again there (--ids-within {quote(group.name)})."
                )
    return ""


def _other_meaning(evidence: ColumnEvidence, proposal: Proposal, ids: ColumnProfile) -> str:
    """Explain why a column with an ambiguous name may not hold ids, or give "".

    A "judge" or a "subject" may be what was rated, and an "id" may only number the rows.
    """
    table, columns = evidence.table, evidence.columns
    if ids.distinct == ids.filled:
        taken = {c.position for c in columns if c.has_cue("sampled") or c.has_cue("condition")}
        other = likely_ids(columns, proposal, taken) if proposal.is_long else None
        if other is not None and columns[other].distinct ** 2 > len(table):
            return f"It differs in every row, and “{columns[other].name}” repeats as ids would."
        return ""
    is_many_rows = ids.filled >= 4 * _FEWEST_PEOPLE
    if ids.distinct < _FEWEST_PEOPLE and is_many_rows:
        return f"It has only {ids.distinct} values in {ids.filled:,} rows."
    named = [position for name in headings.NAMES["participant"] for position in table.named([name])]
    are_words = is_many_rows and not any(map(str.isdecimal, "".join(ids.counts)))
    for rival in columns if are_words else (columns[position] for position in named):
        if ids.distinct < rival.distinct <= rival.filled / 2 and rival.kind != "numbers":
            return f"“{rival.name}” could be the id too."
    return ""


def likely_ids(
    columns: Sequence[ColumnProfile], proposal: Proposal, taken: Container[int]
) -> int | None:
    """Find a column that is not named as an id, but whose values repeat evenly as ids do.

    Missing it would count one person's answers as several people's, and overstate every result.
    """

    def repeats_evenly(column: ColumnProfile) -> bool:
        counts = list(column.counts.values())
        if (
            column.position in taken
            or column.kind == "dates"
            or len(counts) < 5
            or column.single_answers
        ):
            return False
        role = proposal.decisions[column.position].role
        # In a wide file, only where there are more groups than rows in each.
        many = proposal.is_long or (len(counts) > max(7, counts[0]) and role != "about the person")
        return many and role != "rating" and counts.count(counts[0]) > 0.7 * len(counts)

    best = max(filter(repeats_evenly, columns), key=lambda column: column.distinct, default=None)
    return best.position if best else None


def participants(
    table: Table,
    column: ColumnProfile | None,
    settings: ImportSettings,
    rows: NDArray[np.intp],
    is_long: bool,
    notes: list[str],
) -> pd.Categorical:
    """Give the participant of each of these rows, and add what was assumed to `notes`.

    Ids that could identify someone, or that had to be split up, are replaced with P1, P2 and so on.
    """
    if column is None:
        notes.append(_NO_IDS)
        return _numbered(rows)
    ids, merged = as_levels(table.columns[column.position][rows])
    if merged:
        notes.append(f"Ids that differ only in letter case were merged: {len(merged):,}.")
    if ids.categories[:50].str.fullmatch(_ROUNDED.pattern).any():
        raise InputError(
            f"A spreadsheet has rounded the ids in {quoted([column.name])}, so people can no "
            "longer be told apart. Use the original export, or read it with no participant column."
        )
    person = ids.codes.astype(np.int64)
    replace_ids = privacy.is_platform_id(column) or privacy.is_personal(column)
    nameless = np.flatnonzero(ids == "")
    if nameless.size:
        if is_long:
            raise InputError(
                f"{table.row_name(rows[nameless[0]])} has a rating but no participant "
                f"({nameless.size:,} such rows). Fill in the participant on every row."
            )
        notes.append(f"Rows with no id count as one person each: {nameless.size:,}.")
        person[nameless] = len(ids.categories) + rows[nameless]
        replace_ids = True
    for group, note in _groups_with_separate_ids(table, settings):
        person_in_group = group.codes[rows].astype(np.int64) * (person.max() + 1) + person
        if len(np.unique(person_in_group)) > len(np.unique(person)):
            notes.append(note)
            person = person_in_group
            replace_ids = True
    if replace_ids:
        notes.append(IDS_REPLACED)
    return _numbered(person) if replace_ids else ids


def _groups_with_separate_ids(
    table: Table, settings: ImportSettings
) -> list[tuple[pd.Categorical, str]]:
    """List the groupings in which ids start again, each with the note that says so."""
    groups = []
    if table.files is not None and not settings.same_people:
        note = (
            "Some ids appear in more than one file, and were taken for different people. If they "
            "are the same people, add --same-people, or same_people=True in Python."
        )
        groups.append((table.files, note))
    if settings.ids_within is not None:
        position = table.position(settings.ids_within, "ids_within")
        note = f"Ids start again in each “{table.names[position]}”."
        groups.append((as_levels(table.columns[position])[0], note))
    return groups


def may_restart(
    table: Table, ids: ColumnProfile, factors: Sequence[ColumnProfile]
) -> ColumnProfile | None:
    """Find a condition in whose levels the ids may start again.

    The signs are that the ids are serial numbers, and that most occur in several levels.
    """
    numbers = [re.fullmatch(r"\D{0,12}(\d{1,4})", value) for value in ids.counts]
    if not all(number and int(number[1]) <= 2 * ids.distinct for number in numbers):
        return None
    for factor in (column for column in factors if _is_named_as_group(column)):
        pairs = (
            table.columns[ids.position].codes.astype(np.int64) * len(table)
            + table.columns[factor.position].codes
        )
        if len(np.unique(pairs)) > 1.5 * ids.distinct:
            return factor
    return None


def _is_named_as_group(column: ColumnProfile) -> bool:
    return headings.has_cue("condition", column.words[0]) or headings.has_cue(
        "site", column.words[0]
    )


def _numbered(person: NDArray[np.integer]) -> pd.Categorical:
    people, codes = np.unique(person, return_inverse=True)
    return categorical(codes, (f"P{n + 1}" for n in range(len(people))))
