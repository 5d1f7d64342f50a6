"""Gives every column its role.

What the author's settings state comes first (`stated_roles`). Every other column gets the role that
the table itself suggests (`proposed_roles`).
"""

from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import participant_ids, proposed_kinds, scale_items
from fairdash.importing.roles.column_evidence import ColumnEvidence
from fairdash.importing.roles.column_profiles import ColumnProfile, profile_columns
from fairdash.importing.roles.proposed_roles import Proposal, propose
from fairdash.importing.roles.role import GROUPING, Role, RoleDecision
from fairdash.importing.roles.stated_roles import StatedRoles, rating_positions
from fairdash.importing.settings.import_settings import ImportSettings, Measure, MeasureKind
from fairdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class Roles:
    """The role of every column of a table. Columns are given by their positions."""

    columns: list[ColumnProfile]
    decisions: list[RoleDecision]
    measures: dict[str, list[int]]  # Each measure's rating columns. The main measure is first.
    is_long: bool  # Each row holds one rating of each measure, so headings name no factor.
    factors: list[int]  # The columns that become factors of the ratings.
    named: frozenset[int]  # The columns that the author's settings ask for.
    people_unclear: bool  # The author has yet to say who gave each rating.
    kinds: dict[str, MeasureKind]  # The answers themselves decide for a measure that is absent.
    items: dict[str, scale_items.Items]  # The items of each composite.
    reversed: list[int]  # The columns that look reversed, in the composites that we proposed.

    def one_for_each_thing(self, measure: str) -> list[int]:
        """List a column for each thing that was rated. A composite gives its first item's."""
        if measure in self.items:
            return next(iter(self.items[measure].values()))
        return self.measures[measure]

    def of(self, role: Role) -> list[int]:
        """List the columns that have this role."""
        return [
            position for position, decision in enumerate(self.decisions) if decision.role == role
        ]

    @property
    def participant(self) -> int | None:
        return next(iter(self.of("participant")), None)

    @property
    def answers(self) -> list[int]:
        """The rating columns of all the measures."""
        return [position for positions in self.measures.values() for position in positions]

    @property
    def doubts(self) -> list[int]:
        """The columns whose role is not sure."""
        return [
            position for position, decision in enumerate(self.decisions) if not decision.is_sure
        ]


def find_roles(table: Table, settings: ImportSettings) -> Roles:
    """Decide each column's role, from the settings and from the table."""
    stated = StatedRoles.from_settings(table, settings)
    evidence, proposal, people_unclear = _propose_with_participant(table, settings, stated)
    measures = stated.final_measures(proposal)
    _require_consistent(table, settings, proposal, measures)

    listed: dict[int, Role] = stated.listed | dict.fromkeys(rating_positions(measures), "rating")
    if evidence.participant in listed.keys() - stated.chosen.keys() and not people_unclear:
        name = table.names[evidence.participant or 0]
        raise InputError(f"“{name}” is the participant, so it can have no other role.")

    kinds = _kinds(settings, stated, proposal, measures)
    items = _items(evidence.columns, measures, kinds)
    is_long = proposal.is_long and _has_one_thing_a_row(measures, items)
    decisions = []
    for column in evidence.columns:
        decision = proposal.decisions[column.position]
        if column.position in listed or column.position in stated.chosen:
            decision = _with_stated_role(
                decision, listed.get(column.position), stated.chosen.get(column.position)
            )
        elif excluding_list := _list_that_excludes(decision.role, settings):
            if is_long and settings.factors is None:
                decision = evidence.fallback_role(column, is_long)
            else:
                decision = RoleDecision(
                    "unused", f"It is not among the {excluding_list} that you chose."
                )
        decisions.append(decision)

    factors = _factors_in_order(table, settings, decisions)
    banded = [table.position(column, "") for column in settings.bands or {} if table.has(column)]
    asked_for = frozenset([*stated.listed, *stated.chosen, *banded])
    proposed = [its_items for name, its_items in items.items() if name not in stated.kinds]
    return Roles(
        evidence.columns,
        decisions,
        measures,
        is_long,
        factors,
        asked_for,
        people_unclear,
        kinds,
        items,
        [position for each in proposed for position in scale_items.reversed_columns(table, each)],
    )


def _kinds(
    settings: ImportSettings,
    stated: StatedRoles,
    proposal: Proposal,
    measures: dict[str, list[int]],
) -> dict[str, MeasureKind]:
    """Give the kinds that were stated or proposed. `kind` is that of the main measure."""
    kinds = {name: kind for name, kind in proposal.kinds.items() if name not in stated.measures}
    for name, positions in stated.measures.items():
        for proposed, kind in proposal.kinds.items():
            has_scale = settings.scale or (settings.measures or {}).get(name, Measure([])).scale
            if kind == "choice" and proposal.measures[proposed] == positions and not has_scale:
                kinds[name] = kind
    kinds |= stated.kinds
    main = main_measure(measures, settings)
    if settings.options is not None:
        kinds[main] = "choice"
    elif settings.kind and kinds.get(main) != "composite":
        kinds[main] = settings.kind
    elif settings.kind not in (None, "continuous") and settings.measure in (None, main):
        raise InputError(
            f"“{main}” is the mean of several items, so it cannot be {settings.kind}. Name the "
            "measure that the kind is for."
        )
    return {
        name: kind
        for name, kind in kinds.items()
        if len(measures.get(name, ())) > (1 if kind == "composite" else 0)
    }


def main_measure(measures: dict[str, list[int]], settings: ImportSettings) -> str:
    """Name the measure that settings such as `scale` and `kind` describe."""
    if settings.measure is not None and settings.measure in measures:
        return settings.measure
    return next(iter(measures), "")


def _items(
    columns: list[ColumnProfile], measures: dict[str, list[int]], kinds: dict[str, MeasureKind]
) -> dict[str, scale_items.Items]:
    return {
        name: scale_items.items_of([columns[position] for position in positions])
        for name, positions in measures.items()
        if kinds.get(name) == "composite"
    }


def _has_one_thing_a_row(
    measures: dict[str, list[int]], items: dict[str, scale_items.Items]
) -> bool:
    return all(
        len(positions) == len(items.get(name, [name])) for name, positions in measures.items()
    )


def _propose_with_participant(
    table: Table, settings: ImportSettings, stated: StatedRoles
) -> tuple[ColumnEvidence, Proposal, bool]:
    """Find the column of ids and propose the other roles. The flag marks doubtful ids."""
    columns = profile_columns(table)
    id_column = participant_ids.id_column(table, columns, settings, stated.chosen)
    ids_within = None
    if settings.ids_within is not None:
        ids_within = table.position(settings.ids_within, "ids_within")
    evidence = ColumnEvidence(table, columns, id_column, ids_within)
    proposal = _propose(evidence, stated, settings)
    if settings.participant is not None:
        return evidence, proposal, False

    if id_column is not None:
        is_stated = id_column in stated.chosen or ids_within is not None
        doubt = "" if is_stated else participant_ids.doubt_about(evidence, proposal)
        if doubt:
            proposal.decisions[id_column] = RoleDecision("participant", doubt, is_sure=False)
        return evidence, proposal, bool(doubt)

    # No column is named as an id, but one may still behave like one.
    taken = rating_positions(stated.measures) | set(stated.chosen)
    likely = participant_ids.likely_ids(columns, proposal, taken)
    if likely is None:
        should_have_ids = proposal.is_named or (proposal.is_long and not evidence.platforms)
        return evidence, proposal, should_have_ids and not stated.measures
    evidence = ColumnEvidence(table, columns, likely)
    proposal = _propose(evidence, stated, settings)
    if confirmed := proposed_kinds.ids_of_a_conjoint(evidence, proposal):
        proposal.decisions[likely] = confirmed
        return evidence, proposal, False
    reason = "Its values repeat evenly, as ids would."
    proposal.decisions[likely] = RoleDecision("participant", reason, is_sure=False)
    return evidence, proposal, True


def _require_consistent(
    table: Table, settings: ImportSettings, proposal: Proposal, measures: dict[str, list[int]]
) -> None:
    """Refuse a design that uses up the rating columns, and a covariate that does not exist."""
    if proposal.measures and not measures and settings.in_the_design:
        taken = quoted(table.names[position] for position in rating_positions(proposal.measures))
        raise InputError(f"{taken} seems to hold the ratings, so it cannot be in the design too.")
    for name in settings.covariates or ():
        if name not in measures:
            table.position(name, "covariates")  # This raises an error if there is no such column.


def _factors_in_order(
    table: Table, settings: ImportSettings, decisions: list[RoleDecision]
) -> list[int]:
    """List the factors: first those that the author listed, then the rest in the file's order."""
    listed = [table.position(column, "factors") for column in settings.factors or ()]
    grouping = [
        position for position, decision in enumerate(decisions) if decision.role in GROUPING
    ]
    return [position for position in dict.fromkeys([*listed, *grouping]) if position in grouping]


def _propose(evidence: ColumnEvidence, stated: StatedRoles, settings: ImportSettings) -> Proposal:
    items = _items(evidence.columns, stated.measures, stated.kinds)
    is_long = settings.items is None and _has_one_thing_a_row(stated.measures, items)
    rating = next(iter(stated.measures.values()))[0] if stated.measures and is_long else None
    proposal = propose(evidence, rating, is_wide=bool(stated.measures) and not is_long)
    if stated.measures and stated.is_open:
        # Whatever is proposed beside the stated composites must rate the same things as they do.
        for name, positions in stated.measures.items():
            columns = [evidence.columns[position] for position in positions]
            proposal.measures.pop(name, None)
            proposed_kinds.add_measure(proposal, name, columns, "It is an item of a scale.")
        proposal.items |= items
        proposal.put_first(list(stated.measures))
    with_scales = settings.composites is None and not stated.measures and not settings.split
    proposed_kinds.add_other_kinds(evidence, proposal, with_scales)
    return proposal


def _with_stated_role(
    proposed: RoleDecision, listed: Role | None, chosen: Role | None
) -> RoleDecision:
    """Apply the author's role to a column. If the proposal agrees, its reason is still shown.

    A doubt is removed only by the `roles` setting (`chosen`), and not by a list such as `factors`.
    """
    role = chosen or listed or proposed.role
    if chosen is None and role == "factor" and proposed.role == "about the person":
        return proposed
    if proposed.role == role and (proposed.is_sure or chosen is None):
        return proposed
    return RoleDecision(role, "You chose this.")


def _list_that_excludes(role: Role, settings: ImportSettings) -> str:
    """Name the author's list that rules out this proposed role for a column that is not on it.

    For example, once `factors` is given, no other column is a factor. The result is "" if no list
    rules the role out.
    """
    if role in GROUPING and settings.factors is not None:
        return "factors"
    if role == "comment" and settings.comments is not None:
        return "comments"
    return "ratings" if role == "rating" else ""
