"""Who gave each rating."""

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
from fairdash.importing.roles.column_evidence import Evidence
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.proposed_roles import Proposal
from fairdash.importing.roles.role import Role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.tables.text import as_levels, categorical

_NO_IDS = "There is no participant column, so each row counts as one person."
IDS_REPLACED = "Participants' ids were replaced with P1, P2 and so on."
NUMBERED_NOTES = (_NO_IDS, IDS_REPLACED)  # with either, an id means nothing outside its file
_FEWEST_PEOPLE = 5
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d+")


def id_column(
    table: Table, columns: Sequence[Column], settings: ImportSettings, chosen: Mapping[int, Role]
) -> int | None:
    if marked := [at for at, role in chosen.items() if role == "participant"]:
        if len(marked) > 1:
            names = quoted(table.names[at] for at in marked)
            raise InputError(f"Only one of {names} can be the participant.")
        return marked[0]
    if settings.participant is False:
        return None
    if settings.participant is not None:
        at = table.position(settings.participant, "participant")
        return None if at in chosen else at
    found = [at for name in headings.NAMES["participant"] for at in table.named([name])[:1]]
    for platform in platforms.platforms_of(table):
        found += platform.columns.get("participant", platforms.Headings()).find(table)
    free = [columns[at] for at in found if at not in chosen and columns[at].filled]
    free = [column for column in free if column.kind != "words"]  # a "judge" may be what was rated
    # A panel's "study id" is the same for everyone.
    is_the_study = len(free) == 1 and len(table) > 1 and "study" in free[0].words[0]
    varied = [column for column in free if column.distinct > 1]
    # A "judge" that takes two values, beside an id that takes thirty, is what was varied.
    many = [column for column in varied if column.distinct >= _FEWEST_PEOPLE]
    if varied and _may_be_a_factor(varied[0]):
        varied = many or varied
    return next((column.at for column in varied or ([] if is_the_study else free)), None)


def _may_be_a_factor(column: Column) -> bool:
    return bool(column.words[0] in headings.NAMES["perhaps_a_factor"])


def doubt_about(evidence: Evidence, proposal: Proposal) -> str:
    """Why a column that is named as an id may not hold the participants, or "" if it does."""
    ids = evidence.columns[evidence.participant or 0]
    if evidence.table.files is not None or ids.mostly(_ROUNDED):
        return ""
    if _may_be_a_factor(ids) and (why := _other_meaning(evidence, proposal, ids)):
        return why
    factors = [evidence.columns[at] for at, v in proposal.verdicts.items() if v.role == "factor"]
    apart = [column for column in factors if not evidence.is_fixed_for_each_person(column.at)]
    traits = [column for column in apart if headings.trait_in(" ".join(column.words))]
    about = [at for at, verdict in proposal.verdicts.items() if verdict.role == "about the person"]
    changing = traits + [
        evidence.columns[at] for at in about if not evidence.is_fixed_for_each_person(at, 0.95)
    ]
    for group in (column for column in apart if column not in traits):
        restarted = replace(evidence, ids_within=group.at)
        for trait in changing:
            if restarted.ids_repeat and restarted.is_fixed_for_each_person(trait.at, 1):
                return (
                    f"One id has a different “{trait.name}” in each “{group.name}”, so the ids may "
                    f"start again there (--ids-within {quote(group.name)})."
                )
    if not proposal.is_long and ids.distinct <= 0.8 * ids.filled and apart == traits:
        return (
            f"It has {ids.distinct:,} ids in {ids.filled:,} rows, and each row looks like a person."
        )
    return ""


def _other_meaning(evidence: Evidence, proposal: Proposal, ids: Column) -> str:
    """A "judge" or a "subject" may be what was rated, and an "id" may number the rows."""
    table, columns = evidence.table, evidence.columns
    if ids.distinct == ids.filled:
        taken = {c.at for c in columns if c.says("sampled") or c.says("condition")}
        other = likely_ids(columns, proposal, taken) if proposal.is_long else None
        if other is not None and columns[other].distinct ** 2 > len(table):
            return f"It differs in every row, and “{columns[other].name}” repeats as ids would."
        return ""
    is_many_rows = ids.filled >= 4 * _FEWEST_PEOPLE
    if ids.distinct < _FEWEST_PEOPLE and is_many_rows:
        return f"It has only {ids.distinct} values in {ids.filled:,} rows."
    named = [at for name in headings.NAMES["participant"] for at in table.named([name])]
    are_words = is_many_rows and not any(map(str.isdecimal, "".join(ids.counts)))
    for rival in columns if are_words else (columns[at] for at in named):
        if ids.distinct < rival.distinct <= rival.filled / 2 and rival.kind != "numbers":
            return f"“{rival.name}” could be the id too."
    return ""


def likely_ids(columns: Sequence[Column], proposal: Proposal, taken: Container[int]) -> int | None:
    """Counting one person's answers as several people's would overstate every result."""

    def repeats_evenly(column: Column) -> bool:
        counts = list(column.counts.values())
        if column.at in taken or column.kind == "dates" or len(counts) < 5 or column.once:
            return False
        role = proposal.verdicts[column.at].role
        # In a wide file, only where there are more groups than rows in each.
        many = proposal.is_long or (len(counts) > max(7, counts[0]) and role != "about the person")
        return many and role != "rating" and counts.count(counts[0]) > 0.7 * len(counts)

    found = max(filter(repeats_evenly, columns), key=lambda column: column.distinct, default=None)
    return found.at if found else None


def participants(
    table: Table,
    column: Column | None,
    settings: ImportSettings,
    rows: NDArray[np.intp],
    is_long: bool,
    notes: list[str],
) -> pd.Categorical:
    """For each of these rows."""
    if column is None:
        notes.append(_NO_IDS)
        return _numbered(rows)
    ids, merged = as_levels(table.columns[column.at][rows])
    if merged:
        notes.append(f"Ids that differ only in letter case were merged: {len(merged):,}.")
    if ids.categories[:50].str.fullmatch(_ROUNDED.pattern).any():
        raise InputError(
            f"A spreadsheet has rounded the ids in {quoted([column.name])}, so people can no "
            "longer be told apart. Use the original export, or read it with no participant column."
        )
    person = ids.codes.astype(np.int64)
    hide = privacy.is_platform_id(column) or privacy.is_personal(column)
    if (nameless := np.flatnonzero(ids == "")).size:
        if is_long:
            raise InputError(
                f"{table.row_name(rows[nameless[0]])} has a rating but no participant "
                f"({nameless.size:,} such rows). Fill in the participant on every row."
            )
        notes.append(f"Rows with no id count as one person each: {nameless.size:,}.")
        person[nameless], hide = len(ids.categories) + rows[nameless], True
    groups = {}
    if table.files is not None and not settings.same_people:
        groups[
            "Some ids appear in more than one file, and were taken for different people. If they "
            "are the same people, add --same-people, or same_people=True in Python."
        ] = table.files
    if settings.ids_within is not None:
        at = table.position(settings.ids_within, "ids_within")
        groups[f"Ids start again in each “{table.names[at]}”."] = as_levels(table.columns[at])[0]
    for note, group in groups.items():
        apart = group.codes[rows].astype(np.int64) * (person.max() + 1) + person
        if len(np.unique(apart)) > len(np.unique(person)):
            notes.append(note)
            person, hide = apart, True
    if hide:
        notes.append(IDS_REPLACED)
    return _numbered(person) if hide else ids


def may_restart(table: Table, ids: Column, factors: Sequence[Column]) -> Column | None:
    """A condition that everyone seems to be in more than one level of, with ids that only count."""
    numbers = [re.fullmatch(r"\D{0,12}(\d{1,4})", value) for value in ids.counts]
    if not all(number and int(number[1]) <= 2 * ids.distinct for number in numbers):
        return None
    for factor in (column for column in factors if _parts_people(column)):
        pairs = (
            table.columns[ids.at].codes.astype(np.int64) * len(table)
            + table.columns[factor.at].codes
        )
        if len(np.unique(pairs)) > 1.5 * ids.distinct:
            return factor
    return None


def _parts_people(column: Column) -> bool:
    return headings.says("condition", column.words[0]) or headings.says("site", column.words[0])


def _numbered(person: NDArray[np.integer]) -> pd.Categorical:
    people, codes = np.unique(person, return_inverse=True)
    return categorical(codes, (f"P{n + 1}" for n in range(len(people))))
