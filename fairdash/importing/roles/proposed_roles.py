"""Proposes a role for every column, from the table alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fairdash.errors import InputError
from fairdash.importing.roles import headings, question_sets, unrelated_columns
from fairdash.importing.roles.column_evidence import Evidence
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.question_sets import RatingSet
from fairdash.importing.roles.role import Verdict

ONLY_MEASURE = "rating"


@dataclass
class Proposal:
    verdicts: dict[int, Verdict]
    measures: dict[str, list[int]] = field(default_factory=dict)  # the one to open on is first
    is_long: bool = False
    is_named: bool = False  # its rating column is called that

    def rate(self, measure: str, columns: Sequence[Column], why: str, sure: bool = True) -> None:
        self.measures.setdefault(measure or ONLY_MEASURE, []).extend(c.at for c in columns)
        self.verdicts |= {column.at: Verdict("rating", why, sure) for column in columns}

    def leave(self, columns: Sequence[Column], why: str, sure: bool = True) -> None:
        self.verdicts |= {column.at: Verdict("unused", why, sure) for column in columns}


def propose(evidence: Evidence, rating: int | None = None, is_wide: bool = False) -> Proposal:
    """`rating` and `is_wide` are what the user has said of the layout."""
    named = None if is_wide else rating if rating is not None else _named_rating(evidence)
    if named is None:
        proposal = _wide(evidence)
        only = [ats[0] for ats in proposal.measures.values() if len(ats) == 1]
        if is_wide or not only or len(only) < len(proposal.measures):
            return _completed(evidence, proposal)
        long = _completed(evidence, proposal, is_long=True)
        has_factors = any(verdict.role == "factor" for verdict in long.verdicts.values())
        return long if has_factors or evidence.ids_repeat else _completed(evidence, proposal)
    return _completed(evidence, _long(evidence, evidence.columns[named]), is_long=True)


def _named_rating(evidence: Evidence) -> int | None:
    table = evidence.table
    if found := table.named(headings.NAMES["rating"]):
        if len(found) > 1 or f"{table.names[found[0]]} (2)" in table.names:
            raise InputError("More than one column is named “rating”. Say which holds the ratings.")
        return found[0]
    for platform in evidence.platforms:
        if "rating" in platform.columns and (found := platform.columns["rating"].find(table)):
            return found[0]
    if any(table.descriptions.values()) or not (
        found := table.named(headings.NAMES["perhaps_rating"])
    ):
        return None
    # A "score" beside a set of questions is their total.
    rivals = _sets(evidence, _plain(evidence, False), found[0])
    is_total = evidence.columns[found[0]].says("derived") and any(
        len(s.columns) > 2 for s in rivals
    )
    is_wide = evidence.platforms or is_total or any(map(_is_convincing, rivals))
    return found[0] if evidence.ids_repeat or not is_wide else None


def _long(evidence: Evidence, rating: Column) -> Proposal:
    proposal = Proposal(_plain(evidence, True), is_named=True)
    others = _sets(evidence, proposal.verdicts, rating.at)
    proposal.rate("", [rating], "It is named as the rating, and each row holds one.")
    for found in others:
        rivals = found.is_about_fairness or not _has_design(evidence, proposal)
        if rivals and not evidence.ids_repeat and _is_convincing(found):
            proposal.leave(found.columns, "These look like ratings too, a column each.", sure=False)
        elif found.measure and len(found.columns) == 1 and _are_answers(found):
            proposal.rate(
                found.measure, found.columns, "It rates the same things for another quality."
            )
    return proposal


def _are_answers(found: RatingSet) -> bool:
    """An "accuracy" of 70, 80 or 90, or a "transparency" of low or high, was set by the study."""
    column = found.columns[0]
    if found.scale != question_sets.NUMBERS:
        return found.scale == "agree"
    return column.distinct > (3 if column.kind == "codes" else 11)


def _wide(evidence: Evidence) -> Proposal:
    proposal = Proposal(_plain(evidence, False))
    _set_aside_ranks_and_totals(evidence, proposal)
    if not (found := _sets(evidence, proposal.verdicts)):
        _contest_headings([], evidence, proposal)
        return proposal
    lead, *others = found
    if len(lead.columns) == 1 and not _has_design(evidence, proposal):
        others = _pool_peers(lead, others)
    if evidence.has_trials and _are_unrelated(lead):
        why = "It is one of several answers in each row, and none asks about fairness."
        for column in lead.columns:
            proposal.rate(column.name, [column], why, sure=False)
        return proposal
    if by_statement := _statements(lead, _has_design(evidence, proposal)):
        for measure, columns in by_statement.items():
            proposal.rate(measure, columns, f"It is a statement about {measure}.")
        for other in others:
            _leave_out(other.columns, other, lead, proposal)
        return proposal
    why, sure = _why_ratings(lead, others, evidence, proposal)
    odd = unrelated_columns.strays(lead)
    kept = [column for column in lead.columns if column not in odd or odd[column].role == "rating"]
    proposal.rate(lead.measure, kept or lead.columns, why, sure and bool(kept))
    proposal.verdicts |= {column.at: verdict for column, verdict in odd.items() if kept}
    if lead.scale == question_sets.NUMBERS:
        _contest_headings([lead], evidence, proposal)
    _add_measures(lead, others, proposal)
    for other in others:
        if rest := [column for column in other.columns if column.at not in proposal.verdicts]:
            _leave_out(rest, other, lead, proposal)
    return proposal


def _are_unrelated(found: RatingSet) -> bool:
    """Lone columns with no word in common, unlike "fair_bail" and "fair_loans"."""
    words = [set(" ".join(column.words).split()) for column in found.columns]
    return len(found.grids) == len(found.columns) > 1 and not set.intersection(*words)


def _statements(found: RatingSet, has_design: bool) -> dict[str, list[Column]]:
    """Grids whose rows say "It is fair" and "I trust it" hold several measures, not scenarios."""
    rows = [headings.question_and_item(column.heading)[1] for column in found.columns]
    named = [headings.measure_in(headings.words(row)) for row in rows]
    is_repeated = all(rows) and len(found.grids) > 1 and 2 * len(set(rows)) <= len(rows)
    stands_alone = len(found.grids) == 1 and has_design and all(named)
    if found.measure or len(set(named) - {""}) < 2 or not (is_repeated or stands_alone):
        return {}
    measures: dict[str, list[Column]] = {}
    for column, row, name in zip(found.columns, rows, named, strict=True):
        measures.setdefault(name or row, []).append(column)
    return dict(sorted(measures.items(), key=lambda pair: pair[0] != headings.FIRST_MEASURE))


def _plain(evidence: Evidence, is_long: bool) -> dict[int, Verdict]:
    verdicts = {c.at: found for c in evidence.columns if (found := evidence.plain_role(c, is_long))}
    if evidence.participant is not None:
        verdicts[evidence.participant] = Verdict("participant", "It is named as an id.")
    return verdicts


def _sets(
    evidence: Evidence, taken: dict[int, Verdict], rating: int | None = None
) -> list[RatingSet]:
    def is_free(column: Column) -> bool:
        if column.at in taken or column.at == rating:
            return False
        # What never changes between one person's rows was not asked in each of them.
        return not evidence.ids_repeat or not evidence.is_fixed_for_each_person(column.at, 1)

    return question_sets.rating_sets([column for column in evidence.columns if is_free(column)])


def _is_convincing(found: RatingSet) -> bool:
    is_one_grid = len(found.grids) == 1
    return len(found.columns) > 1 and not found.is_weak and (is_one_grid or found.is_asked)


def _has_design(evidence: Evidence, proposal: Proposal) -> bool:
    return evidence.ids_repeat or any(v.role == "factor" for v in proposal.verdicts.values())


def _pool_peers(lead: RatingSet, others: list[RatingSet]) -> list[RatingSet]:
    """With nothing else to compare, lone questions on one scale are compared with each other."""
    peers = [s for s in others if s.scale == lead.scale and len(s.columns) == 1 and s.measure]
    lead.grids += [grid for peer in peers for grid in peer.grids]
    return [other for other in others if other not in peers]


def _why_ratings(
    lead: RatingSet, others: list[RatingSet], evidence: Evidence, proposal: Proposal
) -> tuple[str, bool]:
    size = len(lead.columns)
    if lead.is_about_fairness and not (lead.is_weak and any(not s.is_weak for s in others)):
        return "It asks about fairness.", True
    if any(
        not other.is_weak
        and (
            size == 1
            or len(other.columns) > 1
            or (other.is_asked and not lead.is_asked and lead.scale == question_sets.NUMBERS)
        )
        for other in others
    ):
        return "It looks like a rating, but so do others, and none asks about fairness.", False
    if lead.is_asked:
        return f"It asks for a rating{f' of {lead.measure}' * bool(lead.measure)}.", True
    if not lead.is_weak and lead.scale != question_sets.NUMBERS:
        return "Its answers are the words of a rating scale.", True
    is_slider = any(column.kind == "slider" for column in lead.columns)
    if len(lead.grids) == 1 < size and not lead.is_weak and not is_slider:
        return "It is one of a numbered set of questions, with small numbers for answers.", True
    own = {at for at, v in proposal.verdicts.items() if v.role in ("participant", "bookkeeping")}
    is_all = sum(c.at not in own and c.filled > 0 for c in evidence.columns) == size
    if is_all and not any(c.is_worded for c in lead.columns):
        return "It could be a rating, and the file holds nothing else.", not is_slider
    return "It could be a rating, but nothing says that it is one.", False


def _set_aside_ranks_and_totals(evidence: Evidence, proposal: Proposal) -> None:
    found = _sets(evidence, proposal.verdicts)
    grids = [(grid, one.measure) for one in found for grid in one.grids]
    for grid, measure in grids:
        may_be = grid[0].says("ranks") or (len(found) > 1 and not measure)
        if may_be and unrelated_columns.are_ranks(evidence.table, grid):
            proposal.leave(grid, "Each row uses each number once, so these are ranks.")
    columns = [column for grid, _ in grids for column in grid if column.kind != "words"]
    if totals := unrelated_columns.totals(columns):
        proposal.leave(totals, "It is named as a total, a recoding or a log of other columns.")


def _contest_headings(leads: list[RatingSet], evidence: Evidence, proposal: Proposal) -> None:
    """ "Education" or "status" with just the ratings' numbers may be a thing that was rated."""
    claimed = [
        column
        for column in evidence.columns
        if column.at in proposal.verdicts
        and proposal.verdicts[column.at].role in ("about the person", "bookkeeping", "factor")
        and column.heading.count(" ") < 2
        and column.heading.count("_") < 2
    ]
    ratings = leads[0].columns if leads else claimed
    alike = [column for column in claimed if unrelated_columns.has_the_scale_of(column, ratings)]
    if not leads:
        alike *= len(alike) > 2
    elif leads[0].measure:
        alike = [c for c in alike if headings.measure_in(c.words[0]) == leads[0].measure]
    elif len(leads[0].grids) == 1 < len(ratings) or any(column.is_worded for column in ratings):
        alike = []
    if alike:
        why = "Its name suggests another role, but it has the same numbers as the ratings."
        proposal.rate(name := leads[0].measure if leads else "", alike, why, sure=False)
        proposal.measures[name or ONLY_MEASURE].sort()


def _add_measures(lead: RatingSet, others: list[RatingSet], proposal: Proposal) -> None:
    why = "It rates the same things for another quality."
    if len(lead.columns) == 1:
        for other in others:
            is_new = other.measure not in ("", *proposal.measures) and not other.is_weak
            if is_new and len(other.columns) == 1:
                proposal.rate(other.measure, other.columns, why, lead.is_about_fairness)
        return
    for other in others:
        is_new = other.measure not in ("", *proposal.measures) and not other.is_weak
        if is_new and _pair_off(lead, other):
            proposal.rate(other.measure, other.columns, why, lead.is_about_fairness)
    free = [c for s in others if not s.is_weak for c in s.columns if c.at not in proposal.verdicts]
    for words, pairs in question_sets.twins(lead.columns, sorted(free, key=lambda c: c.at)).items():
        columns = list(pairs)
        home = next(other for other in others if columns[0] in other.columns)
        # Numbers alone do not show that "Q2_1" is about the same thing as "Q1_1".
        is_numbered = all(
            twin.words[0][-1:].isdigit() and not twin.question for twin in pairs.values()
        )
        name = home.measure if len(home.columns) == len(columns) else ""
        name = name or headings.measure_in(words) or ("" if is_numbered else words)
        is_whole = all(set(grid) <= set(columns) for grid in home.grids if columns[0] in grid)
        if name and name not in proposal.measures and is_whole:
            proposal.rate(name, columns, why, lead.is_about_fairness)


def _pair_off(lead: RatingSet, other: RatingSet) -> bool:
    """Whether two sets have the same rows in their grids, or take turns through the survey."""
    rows = [
        sorted(headings.question_and_item(c.heading)[1] for c in s.columns) for s in (lead, other)
    ]
    if rows[0] != rows[1]:
        return False
    in_order = sorted([*lead.columns, *other.columns], key=lambda column: column.at)
    return all(rows[0]) or lead.columns in (in_order[::2], in_order[1::2])


def _leave_out(
    columns: list[Column], found: RatingSet, lead: RatingSet, proposal: Proposal
) -> None:
    if found.is_about_fairness and found.is_weak and len(columns) == len(lead.columns) == 1:
        why = "It says fair or unfair, as a condition might."
        proposal.verdicts[columns[0].at] = Verdict("factor", why, sure=False)
    elif found.is_about_fairness:
        why = "It asks about fairness too, but on another scale than the ratings."
        proposal.leave(columns, why, sure=False)
    elif found.is_weak and (found.scale != lead.scale or not lead.is_weak or len(columns) == 1):
        if found.scale == question_sets.NUMBERS:
            proposal.leave(columns, "It has one or two answers, like a tick box or a page seen.")
    elif any(len(grid) > 1 for grid in found.grids) or (
        len(columns) > 1 and (found.scale != question_sets.NUMBERS or found.is_asked)
    ):
        proposal.leave(columns, "These look like ratings too, of something else.", sure=False)
    elif len(lead.columns) > 1:
        top = max((code for column in lead.columns for code in column.codes), default=None)
        for column in columns:
            if found.scale != lead.scale:
                proposal.leave([column], "It is on another scale than the ratings.")
            elif found.scale != question_sets.NUMBERS or (
                len(lead.grids) > 1
                and (found.is_asked or not column.is_worded)
                and max(column.codes, default=0) == top
            ):
                why = "It is on the ratings' scale, but does not ask what they ask."
                proposal.leave([column], why, sure=False)
            else:
                proposal.leave([column], "It is not one of the questions that were rated together.")


def _completed(evidence: Evidence, proposal: Proposal, is_long: bool = False) -> Proposal:
    verdicts = {
        column.at: proposal.verdicts.get(column.at) or evidence.other_role(column, is_long)
        for column in evidence.columns
    }
    return Proposal(verdicts, proposal.measures, is_long, proposal.is_named)
