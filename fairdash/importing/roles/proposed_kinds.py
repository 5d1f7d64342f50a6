"""Proposes the measures that are not single rating items: scales, sliders and choices.

It starts from what `proposed_roles` found, and changes only the columns that it recognises.
"""

import re

import numpy as np

from fairdash.importing.roles import choice_tasks, headings, question_sets, scale_items
from fairdash.importing.roles.column_evidence import ColumnEvidence
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.proposed_roles import Proposal
from fairdash.importing.roles.role import RoleDecision
from fairdash.importing.scales.amounts import range_in
from fairdash.ratings.structure import differs_within_group
from fairdash.tables.table import Table, distinct

MAY_BE_A_SCALE = "These may be the items of one scale, or separate things that were rated."
_MOST_ITEMS, _MOST_OPTIONS = 30, 12
_FEWEST_AMOUNTS = 12
_GOOD_ALPHA = 0.7
_CODE = re.compile(r"[A-Za-z]{1,4}[\d_.]*\d\w*")


def add_other_kinds(evidence: ColumnEvidence, proposal: Proposal, with_scales: bool) -> None:
    """Add scales, continuous answers and choices to a proposal."""
    _add_conjoint(evidence, proposal)
    if with_scales and not proposal.is_named:
        _add_scales(evidence, proposal)
    _add_continuous(evidence, proposal)
    _add_choices(evidence, proposal)


def add_measure(
    proposal: Proposal, name: str, columns: list[ColumnProfile], reason: str, is_sure: bool = True
) -> str:
    """Move these columns into a new measure, and give its name."""
    moved = {column.position for column in columns}
    remaining = {n: [p for p in ps if p not in moved] for n, ps in proposal.measures.items()}
    proposal.measures = {n: positions for n, positions in remaining.items() if positions}
    name = distinct([*proposal.measures, name])[-1]
    proposal.add_ratings(name, columns, reason, is_sure)
    return name


def _make_long(evidence: ColumnEvidence, proposal: Proposal) -> None:
    """Treat the file as long, in which a column that had no use may be a factor."""
    proposal.is_long = True
    for column in evidence.columns:
        if proposal.decisions[column.position] == evidence.fallback_role(column, is_long=False):
            proposal.decisions[column.position] = evidence.fallback_role(column, is_long=True)


def _add_conjoint(evidence: ColumnEvidence, proposal: Proposal) -> None:
    """Find a column that marks one chosen profile in each task."""
    if evidence.participant is None or not evidence.ids_repeat:
        return
    for column in evidence.columns:
        rated_as = [n for n, ps in proposal.measures.items() if ps == [column.position]]
        if not (rated_as or column.has_cue("chosen")) or not _marks_profiles(evidence, column):
            continue
        if not proposal.is_named:  # Whatever else looked like a rating describes the profiles.
            for position in proposal.doubtful_ratings():
                proposal.decisions[position] = evidence.fallback_role(
                    evidence.columns[position], is_long=True
                )
            proposal.drop_unrated()
        name = rated_as[0] if rated_as else "choice"
        name = add_measure(proposal, name, [column], "One row was chosen in each task.")
        proposal.kinds[name] = "choice"
        _make_long(evidence, proposal)
        return


def _marks_profiles(evidence: ColumnEvidence, column: ColumnProfile) -> bool:
    """Whether one row of each task is marked, and the rows differ in at least two attributes."""
    table = evidence.table
    if not choice_tasks.is_chosen_or_not(column.counts):
        return False
    tasks = choice_tasks.task_of_each_row(table, evidence.participant or 0, column.position)
    if tasks is None or tasks.max() < 10:
        return False
    filled = table.filled(column.position)
    differing = [
        other
        for other in evidence.columns
        if other is not column
        and differs_within_group(table.columns[other.position].codes[filled], tasks).any()
    ]
    return len(differing) >= 2


def _add_scales(evidence: ColumnEvidence, proposal: Proposal) -> None:
    """Make a composite of each set of columns that looks like the items of a scale."""
    has_several_measures = len(proposal.measures) > 1
    for columns in _possible_scales(evidence, proposal):
        items = scale_items.items_of(columns)
        if not 3 <= len(items) <= _MOST_ITEMS:
            continue
        is_sure = _is_a_scale(evidence, proposal, columns, items)
        if is_sure is None:
            continue
        reason = "It is one of several statements that agree with each other, as a scale's do."
        name = add_measure(
            proposal, _scale_name(columns), columns, reason if is_sure else MAY_BE_A_SCALE, is_sure
        )
        proposal.kinds[name] = "composite"
        proposal.items[name] = items
    if not proposal.items:
        return
    if not has_several_measures:
        proposal.put_first(list(proposal.items))
    things = {proposal.things(name) for name in proposal.measures}
    has_factor = any(decision.role == "factor" for decision in proposal.decisions.values())
    if things == {1} and (evidence.ids_repeat or has_factor):
        _make_long(evidence, proposal)


def _possible_scales(evidence: ColumnEvidence, proposal: Proposal) -> list[list[ColumnProfile]]:
    """List each measure's columns and, beside trials, each numbered set that was left in doubt."""
    sets = [[evidence.columns[p] for p in positions] for positions in proposal.measures.values()]
    if evidence.has_trials:
        in_doubt = [
            column
            for column in evidence.columns
            if (decision := proposal.decisions[column.position]).role == "unused"
            and not decision.is_sure
        ]
        sets += [grid for each in question_sets.rating_sets(in_doubt) for grid in each.grids]
    return [columns for columns in sets if len(columns) > 2]


def _is_a_scale(
    evidence: ColumnEvidence,
    proposal: Proposal,
    columns: list[ColumnProfile],
    items: scale_items.Items,
) -> bool | None:
    """Give True for a scale, None for a grid of scenarios, and False if it could be either."""
    statements = _are_statements(list(items), columns)
    could_be_items = statements or _are_numbered(list(items), columns)
    answers = scale_items.item_numbers(evidence.table, items) if could_be_items else None
    if answers is None:
        return None
    reverse = scale_items.reversed_items(answers)
    agree = scale_items.standardised_alpha(answers, reverse) >= _GOOD_ALPHA
    # Rows that are visits, as in REDCap, repeat a whole questionnaire with its grids.
    has_trials = evidence.has_trials and not evidence.platforms
    is_repeated = len(columns) > len(items) or has_trials
    if statements and agree and is_repeated:
        return True
    was_doubtful = not any(proposal.decisions[column.position].is_sure for column in columns)
    signs = [
        agree,
        bool(reverse),
        statements or has_trials,
        scale_items.are_interchangeable(answers),
    ]
    return False if sum(signs) >= 2 or (has_trials and was_doubtful) else None


def _are_numbered(names: list[str], columns: list[ColumnProfile]) -> bool:
    """Whether the items have only numbered names, such as "PQ01", that say nothing about them."""
    return not any(column.question or column.is_worded for column in columns) and all(
        re.search(r"\d[_ ]?(r|rev)?$", name, re.IGNORECASE) for name in names
    )


def reversed_statements(table: Table, columns: list[ColumnProfile]) -> list[str]:
    """Name any reversed items, if these columns are statements like those of a scale."""
    items = scale_items.items_of(columns)
    if not 3 <= len(items) <= _MOST_ITEMS or not _are_statements(list(items), columns):
        return []
    answers = scale_items.item_numbers(table, items)
    return [] if answers is None else scale_items.reversed_items(answers)


def _are_statements(texts: list[str], columns: list[ColumnProfile]) -> bool:
    """Whether these are different statements to agree with, such as "This model is biased".

    One statement that is repeated about several scenarios does not count.
    """
    words = [headings.words(text).split() for text in texts]
    asks_agreement = all(
        column.subject == "agree" or "agree" in " ".join(column.words) for column in columns
    )
    are_sentences = sum(headings.has_cue("statement", " ".join(text)) for text in words)
    shared = " ".join(set.intersection(*map(set, words)))
    is_one_statement = bool(headings.measure_in(shared))
    return asks_agreement and 2 * are_sentences > len(texts) and not is_one_statement


def _scale_name(columns: list[ColumnProfile]) -> str:
    texts = [columns[0].words[0], *(headings.words(scale_items.statement_of(c)) for c in columns)]
    measure = headings.measure_in_name(texts[0]) or headings.measure_in(" ".join(texts[1:]))
    if all(headings.has_cue("negative", text) and text.count(" ") > 1 for text in texts[1:]):
        return "score"  # Agreeing that a model is unfair and biased does not measure "fairness".
    return measure or headings.stem(columns[0].name) or "score"


def _add_continuous(evidence: ColumnEvidence, proposal: Proposal) -> None:
    """Make a measure of sliders and scores that are about the same things as the ratings."""
    things = proposal.things(next(iter(proposal.measures))) if proposal.measures else 0
    is_by_row = things == 1 or (not things and evidence.ids_repeat)
    groups: dict[str, list[ColumnProfile]] = {}
    for column in evidence.columns:
        if _is_free(evidence, proposal, column) and _is_continuous_answer(column, not things):
            measure = headings.measure_in(" ".join(column.words))
            groups.setdefault(column.name if is_by_row else measure or column.name, []).append(
                column
            )
    for name, columns in sorted(groups.items(), key=lambda group: not _is_fairness(group[0])):
        if len(columns) == (things or len(columns)) and name not in proposal.measures:
            things = len(columns)
            add_measure(proposal, name, columns, "It is a slider or a score.")
    if groups and things == 1 and not proposal.is_long and not proposal.items:
        has_factor = any(decision.role == "factor" for decision in proposal.decisions.values())
        if evidence.ids_repeat or has_factor:
            _make_long(evidence, proposal)


def _is_fairness(name: str) -> bool:
    return headings.measure_in(headings.words(name)) == headings.FIRST_MEASURE


def _is_free(evidence: ColumnEvidence, proposal: Proposal, column: ColumnProfile) -> bool:
    """Whether a column has no firm role, and could have been answered in each row."""
    decision = proposal.decisions[column.position]
    is_open = (decision.role == "unused" and not decision.is_sure) or (
        decision == evidence.fallback_role(column, proposal.is_long)
    )
    is_asked_once = evidence.ids_repeat and evidence.is_fixed_for_each_person(column.position, 1)
    return is_open and not is_asked_once


def _is_continuous_answer(column: ColumnProfile, is_first_measure: bool) -> bool:
    if column.kind not in ("slider", "numbers") or column.distinct < _FEWEST_AMOUNTS:
        return False
    if headings.has_cue("derived", column.words[0]):
        return is_first_measure and column.words[0].endswith(("score", "mean", "index"))
    if is_first_measure and column.has_cue("amount"):
        return True
    is_asked = column.has_cue("rating") or bool(column.is_worded and range_in(column.heading))
    return is_asked or bool(headings.measure_in(" ".join(column.words)))


def _add_choices(evidence: ColumnEvidence, proposal: Proposal) -> None:
    """Make a measure of each question such as "Which model should the bank use?"."""
    for column in evidence.columns:
        has_options = column.kind == "labels" and 2 <= column.distinct <= _MOST_OPTIONS
        asks_to_choose = column.is_worded and headings.has_cue(
            "choose", headings.words(column.heading)
        )
        if not has_options or not asks_to_choose or column.has_cue("ticks"):
            continue
        is_lone_rating = [column.position] in proposal.measures.values()
        is_shared = np.median(list(column.counts.values())) > 1
        if is_shared and (is_lone_rating or _is_free(evidence, proposal, column)):
            is_short = column.question and not _CODE.fullmatch(column.name)
            name = column.name if is_short else "choice"
            name = add_measure(proposal, name, [column], "It asks for a choice among options.")
            proposal.kinds[name] = "choice"


def ids_of_a_conjoint(evidence: ColumnEvidence, proposal: Proposal) -> RoleDecision | None:
    """Confirm likely ids if each of them has several whole tasks of a conjoint."""
    table, ids = evidence.table, evidence.participant or 0
    for positions in proposal.measures.values():
        column = evidence.columns[positions[0]]
        if choice_tasks.is_chosen_or_not(column.counts):
            tasks = choice_tasks.task_of_each_row(table, ids, column.position)
            if tasks is not None and tasks.max() + 1 >= 2 * evidence.columns[ids].distinct:
                return RoleDecision("participant", "Each of its values has several whole tasks.")
    return None
