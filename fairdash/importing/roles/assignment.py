"""Settles every column's role: as the settings say, and else as the table's evidence suggests."""

from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import participant_ids
from fairdash.importing.roles.column_evidence import Evidence
from fairdash.importing.roles.column_profiles import Column, columns_of
from fairdash.importing.roles.proposed_roles import Proposal, propose
from fairdash.importing.roles.role import GROUPING, Role, Verdict
from fairdash.importing.roles.stated_roles import Told, flat
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table


@dataclass(frozen=True, eq=False)
class Roles:
    columns: list[Column]
    verdicts: list[Verdict]
    measures: dict[str, list[int]]  # the one to open on is first
    is_long: bool  # a row a rating, with no factor in the columns' names
    factors: list[int]  # the columns that the ratings carry as factors
    named: frozenset[int]  # The columns that the author's settings ask for.
    people_unclear: bool  # The author has yet to say who gave each rating.

    def of(self, role: Role) -> list[int]:
        return [at for at, verdict in enumerate(self.verdicts) if verdict.role == role]

    @property
    def participant(self) -> int | None:
        return next(iter(self.of("participant")), None)

    @property
    def answers(self) -> list[int]:
        return [at for ats in self.measures.values() for at in ats]

    @property
    def doubts(self) -> list[int]:
        return [at for at, verdict in enumerate(self.verdicts) if not verdict.sure]


def find_roles(table: Table, settings: ImportSettings) -> Roles:
    told, columns = Told.by(table, settings), columns_of(table)
    ids = participant_ids.id_column(table, columns, settings, told.chosen)
    within = (
        None if settings.ids_within is None else table.position(settings.ids_within, "ids_within")
    )
    evidence = Evidence(table, columns, ids, within)
    proposal, unclear = _propose(evidence, told), False
    if evidence.participant is None and settings.participant is None:
        hidden = participant_ids.likely_ids(
            columns, proposal, flat(told.measures) | set(told.chosen)
        )
        unclear = hidden is not None or (
            not told.measures
            and (proposal.is_named or (proposal.is_long and not evidence.platforms))
        )
        if hidden is not None:
            proposal = _propose(evidence := Evidence(table, columns, hidden), told)
            why = "Its values repeat evenly, as ids would."
            proposal.verdicts[hidden] = Verdict("participant", why, sure=False)
    elif evidence.participant is not None and evidence.participant not in told.chosen:
        why = (
            participant_ids.doubt_about(evidence, proposal)
            if settings.participant is None and within is None
            else ""
        )
        if why:
            proposal.verdicts[evidence.participant] = Verdict("participant", why, sure=False)
            unclear = True

    measures = told.settled(proposal.measures)
    if proposal.measures and not measures and settings.in_the_design:
        taken = quoted(table.names[at] for at in flat(proposal.measures))
        raise InputError(f"{taken} seems to hold the ratings, so it cannot be in the design too.")
    for name in settings.covariates or ():
        if name not in measures:
            table.position(name, "covariates")
    named: dict[int, Role] = told.listed | dict.fromkeys(flat(measures), "rating")
    if evidence.participant in named.keys() - told.chosen.keys() and not unclear:
        name = table.names[evidence.participant or 0]
        raise InputError(f"“{name}” is the participant, so it can have no other role.")
    is_long = proposal.is_long and all(len(ats) == 1 for ats in measures.values())
    verdicts = []
    for column in columns:
        verdict = proposal.verdicts[column.at]
        if column.at in named or column.at in told.chosen:
            verdict = _as_told(verdict, named.get(column.at), told.chosen.get(column.at))
        elif (
            (others := _passed_over(verdict.role, settings))
            and is_long
            and settings.factors is None
        ):
            verdict = evidence.other_role(column, is_long)
        elif others:
            verdict = Verdict("unused", f"It is not among the {others} that you chose.")
        verdicts.append(verdict)
    listed = [table.position(column, "factors") for column in settings.factors or ()]
    grouping = [at for at, verdict in enumerate(verdicts) if verdict.role in GROUPING]
    factors = [at for at in dict.fromkeys([*listed, *grouping]) if at in grouping]
    banded = [table.position(column, "") for column in settings.bands or {} if table.has(column)]
    asked_for = frozenset([*told.listed, *told.chosen, *banded])
    return Roles(columns, verdicts, measures, is_long, factors, asked_for, unclear)


def _propose(evidence: Evidence, told: Told) -> Proposal:
    rating = next(iter(told.measures.values()))[0] if told.is_long else None
    return propose(evidence, rating, is_wide=bool(told.measures) and not told.is_long)


def _as_told(proposed: Verdict, listed: Role | None, chosen: Role | None) -> Verdict:
    """Where the evidence agrees, its reason stays. Only `roles` settles a doubt."""
    role = chosen or listed or proposed.role
    if chosen is None and (role, proposed.role) == GROUPING:
        return proposed
    if proposed.role == role and (proposed.sure or chosen is None):
        return proposed
    return Verdict(role, "You chose this.")


def _passed_over(role: Role, settings: ImportSettings) -> str:
    """A list of ratings, factors or comments also says which columns are none."""
    if role in GROUPING and settings.factors is not None:
        return "factors"
    if role == "comment" and settings.comments is not None:
        return "comments"
    return "ratings" if role == "rating" else ""
