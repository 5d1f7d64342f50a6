"""Proposes a role for every column, from the table alone.

Columns whose role is clear by themselves come first (`column_evidence`). The rest are sorted into
sets that share a question and a scale (`question_sets`). The likeliest set, called the primary set,
becomes the ratings. Each other set becomes a further measure or is left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fairdash.errors import InputError
from fairdash.importing.roles import headings, question_sets, unrelated_columns
from fairdash.importing.roles.column_evidence import ColumnEvidence
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.question_sets import RatingSet
from fairdash.importing.roles.role import RoleDecision
from fairdash.importing.roles.scale_items import Items
from fairdash.importing.settings.import_settings import MeasureKind

ONLY_MEASURE = "rating"  # The name of a measure that has no name of its own.
_ANOTHER_QUALITY = "It rates the same things for another quality."


@dataclass
class Proposal:
    """The roles that have been proposed so far, by column position."""

    decisions: dict[int, RoleDecision]
    measures: dict[str, list[int]] = field(default_factory=dict)  # The main measure is first.
    is_long: bool = False
    is_named: bool = False  # A column is named as the rating.
    kinds: dict[str, MeasureKind] = field(default_factory=dict)  # Of the choices and composites.
    items: dict[str, Items] = field(default_factory=dict)  # Of each composite.

    def things(self, measure: str) -> int:
        """Count the things that each row rates on a measure."""
        return len(self.measures[measure]) // len(self.items.get(measure, [measure]))

    def doubtful_ratings(self) -> list[int]:
        rated = (position for positions in self.measures.values() for position in positions)
        return [position for position in rated if not self.decisions[position].is_sure]

    def drop_unrated(self) -> None:
        """Drop the measures whose columns have been given other roles."""
        self.measures = {
            name: positions
            for name, positions in self.measures.items()
            if all(self.decisions[position].role == "rating" for position in positions)
        }

    def put_first(self, measures: Sequence[str]) -> None:
        self.measures = {name: self.measures[name] for name in [*measures, *self.measures]}

    def add_ratings(
        self, measure: str, columns: Sequence[ColumnProfile], reason: str, is_sure: bool = True
    ) -> None:
        """Make these columns ratings of a measure."""
        self.measures.setdefault(measure or ONLY_MEASURE, []).extend(c.position for c in columns)
        self.decisions |= {
            column.position: RoleDecision("rating", reason, is_sure) for column in columns
        }

    def mark_unused(
        self, columns: Sequence[ColumnProfile], reason: str, is_sure: bool = True
    ) -> None:
        """Mark these columns as unused."""
        self.decisions |= {
            column.position: RoleDecision("unused", reason, is_sure) for column in columns
        }


def propose(evidence: ColumnEvidence, rating: int | None = None, is_wide: bool = False) -> Proposal:
    """Propose every role. `rating` and `is_wide` are what the author has said about the layout."""
    if not is_wide:
        if rating is None:
            rating = _named_rating(evidence)
        if rating is not None:
            return _completed(
                evidence, _propose_long(evidence, evidence.columns[rating]), is_long=True
            )

    proposal = _propose_wide(evidence)
    # With one column for each measure, the file may be long although no column is named "rating".
    has_one_column_each = {len(positions) for positions in proposal.measures.values()} == {1}
    if has_one_column_each and not is_wide:
        as_long = _completed(evidence, proposal, is_long=True)
        if _has_design(evidence, as_long):
            return as_long
    return _completed(evidence, proposal)


def _named_rating(evidence: ColumnEvidence) -> int | None:
    """Find the column whose name marks it as the rating column of a long file."""
    table = evidence.table
    if named := table.named(headings.NAMES["rating"]):
        if len(named) > 1 or f"{table.names[named[0]]} (2)" in table.names:
            raise InputError("More than one column is named “rating”. Say which holds the ratings.")
        return named[0]
    for platform in evidence.platforms:
        if "rating" in platform.columns and (named := platform.columns["rating"].find(table)):
            return named[0]
    named = table.named(headings.NAMES["perhaps_rating"])
    if not named or any(table.descriptions.values()):
        return None
    # A "score" beside a set of questions is their total.
    rivals = _candidate_sets(evidence, _clear_roles(evidence, is_long=False), named[0])
    has_question_set = any(len(rival.columns) > 2 for rival in rivals)
    is_total = has_question_set and evidence.columns[named[0]].has_cue("derived")
    is_wide = evidence.platforms or is_total or any(map(_is_convincing, rivals))
    return named[0] if evidence.ids_repeat or not is_wide else None


def _propose_long(evidence: ColumnEvidence, rating: ColumnProfile) -> Proposal:
    """Propose the ratings of a long file: its rating column, and any further measures."""
    proposal = Proposal(_clear_roles(evidence, True), is_named=True)
    others = _candidate_sets(evidence, proposal.decisions, rating.position)
    proposal.add_ratings("", [rating], "It is named as the rating, and each row holds one.")
    for rating_set in others:
        may_be_the_ratings = rating_set.is_about_fairness or not _has_design(evidence, proposal)
        if may_be_the_ratings and not evidence.ids_repeat and _is_convincing(rating_set):
            proposal.mark_unused(
                rating_set.columns, "These look like ratings too, a column each.", is_sure=False
            )
        elif rating_set.measure and len(rating_set.columns) == 1 and _are_answers(rating_set):
            proposal.add_ratings(rating_set.measure, rating_set.columns, _ANOTHER_QUALITY)
    return proposal


def _are_answers(rating_set: RatingSet) -> bool:
    """Whether a single column holds participants' answers, and not values that the study set.

    An "accuracy" of 70, 80 or 90, or a "transparency" of low or high, was set by the study.
    """
    column = rating_set.columns[0]
    if rating_set.scale != question_sets.NUMBERS:
        return rating_set.scale == "agree"
    return column.distinct > (3 if column.kind == "codes" else 11)


def _propose_wide(evidence: ColumnEvidence) -> Proposal:
    """Propose the ratings of a file in which no column is named as the rating."""
    proposal = Proposal(_clear_roles(evidence, is_long=False))
    _set_aside_ranks_and_totals(evidence, proposal)
    sets = _candidate_sets(evidence, proposal.decisions)
    if not sets:
        _reconsider_short_names(None, evidence, proposal)
        return proposal
    primary, *others = sets
    if len(primary.columns) == 1 and not _has_design(evidence, proposal):
        others = _pool_single_questions(primary, others)

    if evidence.has_trials and _are_unrelated(primary):
        reason = "It is one of several answers in each row, and none asks about fairness."
        for column in primary.columns:
            proposal.add_ratings(column.name, [column], reason, is_sure=False)
    elif by_statement := _statements(primary, _has_design(evidence, proposal)):
        for measure, columns in by_statement.items():
            proposal.add_ratings(measure, columns, f"It is a statement about {measure}.")
        for other in others:
            _leave_out(other.columns, other, primary, proposal)
    else:
        _rate_primary_set(primary, others, evidence, proposal)
        _add_measures(primary, others, proposal)
        for other in others:
            if rest := [
                column for column in other.columns if column.position not in proposal.decisions
            ]:
                _leave_out(rest, other, primary, proposal)
    return proposal


def _rate_primary_set(
    primary: RatingSet, others: list[RatingSet], evidence: ColumnEvidence, proposal: Proposal
) -> None:
    """Make the primary set the ratings, apart from any columns that do not seem to belong in it."""
    reason, is_sure = _reason_for_ratings(primary, others, evidence, proposal)
    doubtful = unrelated_columns.doubtful_columns(primary)
    rated = [c for c in primary.columns if c not in doubtful or doubtful[c].role == "rating"]
    if rated:
        proposal.add_ratings(primary.measure, rated, reason, is_sure)
        proposal.decisions |= {column.position: decision for column, decision in doubtful.items()}
    else:
        proposal.add_ratings(primary.measure, primary.columns, reason, is_sure=False)
    if primary.scale == question_sets.NUMBERS:
        _reconsider_short_names(primary, evidence, proposal)


def _are_unrelated(rating_set: RatingSet) -> bool:
    """Whether a set is of single columns with no word in common, unlike "fair_a" and "fair_b"."""
    words = [set(" ".join(column.words).split()) for column in rating_set.columns]
    are_all_single = len(rating_set.grids) == len(rating_set.columns)
    return are_all_single and len(words) > 1 and not set.intersection(*words)


def _statements(rating_set: RatingSet, has_design: bool) -> dict[str, list[ColumnProfile]]:
    """Group a grid's columns by measure, if its rows are statements such as "I trust it".

    The result is empty if the rows are scenarios.
    """
    rows = [headings.question_and_item(column.heading)[1] for column in rating_set.columns]
    named = [headings.measure_in(headings.words(row)) for row in rows]
    is_repeated = all(rows) and len(rating_set.grids) > 1 and 2 * len(set(rows)) <= len(rows)
    stands_alone = len(rating_set.grids) == 1 and has_design and all(named)
    if rating_set.measure or len(set(named) - {""}) < 2 or not (is_repeated or stands_alone):
        return {}
    measures: dict[str, list[ColumnProfile]] = {}
    for column, row, name in zip(rating_set.columns, rows, named, strict=True):
        measures.setdefault(name or row, []).append(column)
    return dict(sorted(measures.items(), key=lambda pair: pair[0] != headings.FIRST_MEASURE))


def _clear_roles(evidence: ColumnEvidence, is_long: bool) -> dict[int, RoleDecision]:
    """Give a role to each column whose role is clear from the column alone."""
    decisions = {
        c.position: decision
        for c in evidence.columns
        if (decision := evidence.clear_role(c, is_long))
    }
    if evidence.participant is not None:
        decisions[evidence.participant] = RoleDecision("participant", "It is named as an id.")
    return decisions


def _candidate_sets(
    evidence: ColumnEvidence, taken: dict[int, RoleDecision], rating: int | None = None
) -> list[RatingSet]:
    """Sort the columns that have no role yet into sets that could be ratings, likeliest first."""

    def is_free(column: ColumnProfile) -> bool:
        if column.position in taken or column.position == rating:
            return False
        # What never changes between one person's rows was not asked in each of them.
        return not evidence.ids_repeat or not evidence.is_fixed_for_each_person(column.position, 1)

    return question_sets.rating_sets([column for column in evidence.columns if is_free(column)])


def _is_convincing(rating_set: RatingSet) -> bool:
    """Whether a set looks enough like ratings to compete with a column named as the rating."""
    is_one_grid = len(rating_set.grids) == 1
    return (
        len(rating_set.columns) > 1
        and not rating_set.is_weak
        and (is_one_grid or rating_set.is_headed_as_rating)
    )


def _has_design(evidence: ColumnEvidence, proposal: Proposal) -> bool:
    """Whether the rows can be compared with each other, by a factor or within each person."""
    return evidence.ids_repeat or any(v.role == "factor" for v in proposal.decisions.values())


def _pool_single_questions(primary: RatingSet, others: list[RatingSet]) -> list[RatingSet]:
    """Move single questions on the primary set's scale into it, and give the remaining sets.

    With no factor to compare, these questions are compared with each other.
    """
    peers = [s for s in others if s.scale == primary.scale and len(s.columns) == 1 and s.measure]
    primary.grids += [grid for peer in peers for grid in peer.grids]
    return [other for other in others if other not in peers]


def _reason_for_ratings(
    primary: RatingSet, others: list[RatingSet], evidence: ColumnEvidence, proposal: Proposal
) -> tuple[str, bool]:
    """Give the reason for taking the primary set as the ratings, and whether that is sure."""
    rivals = [other for other in others if not other.is_weak]
    if primary.is_about_fairness and not (primary.is_weak and rivals):
        return "It asks about fairness.", True
    if any(_competes_with(primary, rival) for rival in rivals):
        return "It looks like a rating, but so do others, and none asks about fairness.", False
    if primary.measure:
        return f"It asks for a rating of {primary.measure}.", True
    if primary.is_headed_as_rating:
        return "It asks for a rating.", True
    if not primary.is_weak and primary.scale != question_sets.NUMBERS:
        return "Its answers are the words of a rating scale.", True
    is_slider = any(column.kind == "slider" for column in primary.columns)
    if primary.is_one_grid and not primary.is_weak and not is_slider:
        return "It is one of a numbered set of questions, with small numbers for answers.", True
    if _is_whole_file(primary, evidence, proposal) and not any(
        c.is_worded for c in primary.columns
    ):
        return "It could be a rating, and the file holds nothing else.", not is_slider
    return "It could be a rating, but nothing says that it is one.", False


def _competes_with(primary: RatingSet, rival: RatingSet) -> bool:
    if len(primary.columns) == 1 or len(rival.columns) > 1:
        return True
    return (
        rival.is_headed_as_rating
        and not primary.is_headed_as_rating
        and primary.scale == question_sets.NUMBERS
    )


def _is_whole_file(primary: RatingSet, evidence: ColumnEvidence, proposal: Proposal) -> bool:
    """Whether the file has nothing but this set, apart from ids and bookkeeping."""
    ignored = {
        position
        for position, v in proposal.decisions.items()
        if v.role in ("participant", "bookkeeping")
    }
    filled = [
        column for column in evidence.columns if column.position not in ignored and column.filled
    ]
    return len(filled) == len(primary.columns)


def _set_aside_ranks_and_totals(evidence: ColumnEvidence, proposal: Proposal) -> None:
    sets = _candidate_sets(evidence, proposal.decisions)
    grids = [(grid, rating_set.measure) for rating_set in sets for grid in rating_set.grids]
    for grid, measure in grids:
        may_be_ranks = grid[0].has_cue("ranks") or (len(sets) > 1 and not measure)
        if may_be_ranks and unrelated_columns.are_ranks(evidence.table, grid):
            proposal.mark_unused(grid, "Each row uses each number once, so these are ranks.")
    columns = [column for grid, _ in grids for column in grid if column.kind != "words"]
    if totals := unrelated_columns.totals(columns):
        proposal.mark_unused(
            totals, "It is named as a total, a recoding or a log of other columns."
        )


def _reconsider_short_names(
    primary: RatingSet | None, evidence: ColumnEvidence, proposal: Proposal
) -> None:
    """Reconsider columns that got a role from a short name but hold just the ratings' numbers.

    A column named "Education" or "status" may be something that was rated. It becomes a doubtful
    rating, so that the author is asked.
    """
    claimed = [
        column
        for column in evidence.columns
        if column.position in proposal.decisions
        and proposal.decisions[column.position].role
        in ("about the person", "bookkeeping", "factor")
        and column.heading.count(" ") < 2
        and column.heading.count("_") < 2
    ]
    if alike := _like_the_ratings(claimed, primary):
        measure = primary.measure if primary else ""
        reason = "Its name suggests another role, but it has the same numbers as the ratings."
        proposal.add_ratings(measure, alike, reason, is_sure=False)
        proposal.measures[measure or ONLY_MEASURE].sort()


def _like_the_ratings(
    columns: list[ColumnProfile], primary: RatingSet | None
) -> list[ColumnProfile]:
    """Pick the columns that could join the primary set or, if there is none, could form one."""
    ratings = primary.columns if primary else columns
    alike = [column for column in columns if unrelated_columns.has_the_scale_of(column, ratings)]
    if primary is None:
        return alike if len(alike) > 2 else []
    if primary.measure:
        return [
            column for column in alike if headings.measure_in(column.words[0]) == primary.measure
        ]
    if primary.is_one_grid or any(column.is_worded for column in ratings):
        return []  # The ratings have a style of heading that these columns lack.
    return alike


def _add_measures(primary: RatingSet, others: list[RatingSet], proposal: Proposal) -> None:
    """Make a further measure of each set that rates the same things as the primary set."""
    is_single = len(primary.columns) == 1
    for other in others:
        if not other.measure or other.measure in proposal.measures or other.is_weak:
            continue
        rates_the_same = (
            len(other.columns) == 1 if is_single else _rate_the_same_things(primary, other)
        )
        if rates_the_same:
            proposal.add_ratings(
                other.measure, other.columns, _ANOTHER_QUALITY, primary.is_about_fairness
            )
    if not is_single:
        _add_measures_by_heading(primary, others, proposal)


def _add_measures_by_heading(
    primary: RatingSet, others: list[RatingSet], proposal: Proposal
) -> None:
    """Make a measure of columns whose headings add the same words to the primary set's headings."""
    free = [
        c
        for s in others
        if not s.is_weak
        for c in s.columns
        if c.position not in proposal.decisions
    ]
    for words, pairs in question_sets.matching_columns(
        primary.columns, sorted(free, key=lambda c: c.position)
    ).items():
        columns = list(pairs)
        their_set = next(other for other in others if columns[0] in other.columns)
        name = _measure_name(words, pairs, their_set)
        is_whole = all(set(grid) <= set(columns) for grid in their_set.grids if columns[0] in grid)
        if name and name not in proposal.measures and is_whole:
            proposal.add_ratings(name, columns, _ANOTHER_QUALITY, primary.is_about_fairness)


def _measure_name(
    added_words: str, pairs: dict[ColumnProfile, ColumnProfile], their_set: RatingSet
) -> str:
    """Name the measure of the paired columns, or give "" if nothing shows that they are one."""
    if their_set.measure and len(their_set.columns) == len(pairs):
        return their_set.measure
    # Numbers alone do not show that "Q2_1" is about the same thing as "Q1_1".
    is_numbered = all(c.words[0][-1:].isdigit() and not c.question for c in pairs.values())
    return headings.measure_in(added_words) or ("" if is_numbered else added_words)


def _rate_the_same_things(primary: RatingSet, other: RatingSet) -> bool:
    """Whether two sets have the same rows in their grids, or take turns through the survey."""
    rows = [
        sorted(headings.question_and_item(c.heading)[1] for c in s.columns)
        for s in (primary, other)
    ]
    if rows[0] != rows[1]:
        return False
    in_order = sorted([*primary.columns, *other.columns], key=lambda column: column.position)
    return all(rows[0]) or primary.columns in (in_order[::2], in_order[1::2])


def _leave_out(
    columns: list[ColumnProfile], rating_set: RatingSet, primary: RatingSet, proposal: Proposal
) -> None:
    """Give a role to the columns of a set that is not a measure.

    It is doubtful if they might be.
    """
    are_both_single = len(columns) == 1 and len(primary.columns) == 1
    if rating_set.is_about_fairness and rating_set.is_weak and are_both_single:
        reason = "It says fair or unfair, as a condition might."
        proposal.decisions[columns[0].position] = RoleDecision("factor", reason, is_sure=False)
    elif rating_set.is_about_fairness:
        reason = "It asks about fairness too, but on another scale than the ratings."
        proposal.mark_unused(columns, reason, is_sure=False)
    elif rating_set.is_weak and (
        rating_set.scale != primary.scale or not primary.is_weak or len(columns) == 1
    ):
        if rating_set.scale == question_sets.NUMBERS:
            proposal.mark_unused(
                columns, "It has one or two answers, like a tick box or a page seen."
            )
    elif any(len(grid) > 1 for grid in rating_set.grids) or (
        len(columns) > 1
        and (rating_set.scale != question_sets.NUMBERS or rating_set.is_headed_as_rating)
    ):
        proposal.mark_unused(
            columns, "These look like ratings too, of something else.", is_sure=False
        )
    elif len(primary.columns) > 1:
        for column in columns:
            _leave_out_single_question(column, rating_set, primary, proposal)


def _leave_out_single_question(
    column: ColumnProfile, rating_set: RatingSet, primary: RatingSet, proposal: Proposal
) -> None:
    top = max((code for rating in primary.columns for code in rating.codes), default=None)
    could_be_among_them = (
        len(primary.grids) > 1
        and (rating_set.is_headed_as_rating or not column.is_worded)
        and max(column.codes, default=0) == top
    )
    if rating_set.scale != primary.scale:
        proposal.mark_unused([column], "It is on another scale than the ratings.")
    elif rating_set.scale != question_sets.NUMBERS or could_be_among_them:
        reason = "It is on the ratings' scale, but does not ask what they ask."
        proposal.mark_unused([column], reason, is_sure=False)
    else:
        proposal.mark_unused([column], "It is not one of the questions that were rated together.")


def _completed(evidence: ColumnEvidence, proposal: Proposal, is_long: bool = False) -> Proposal:
    """Give a role to every column that still has none."""
    decisions = {
        column.position: proposal.decisions.get(column.position)
        or evidence.fallback_role(column, is_long)
        for column in evidence.columns
    }
    return Proposal(decisions, proposal.measures, is_long, proposal.is_named)
