"""What the settings say about roles, with every column found in the table."""

from collections.abc import Iterable
from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.importing.roles.proposed_roles import ONLY_MEASURE, Proposal
from fairdash.importing.roles.role import LEFT_OUT, Role
from fairdash.importing.settings.import_settings import ImportSettings, MeasureKind
from fairdash.tables.table import Table

Measures = dict[str, list[int]]


@dataclass(frozen=True)
class StatedRoles:
    """The roles that the author's settings state, by column position."""

    measures: Measures
    kinds: dict[str, MeasureKind]
    is_open: bool  # Only composites were named, so other measures may be proposed beside them.
    listed: dict[int, Role]  # From lists such as `factors` and `comments`.
    chosen: dict[int, Role]  # From `roles`, which overrides the lists.

    @classmethod
    def from_settings(cls, table: Table, settings: ImportSettings) -> "StatedRoles":
        measures = _measures(table, settings)
        is_open = all(
            given is None for given in (settings.rating, settings.items, settings.measures)
        )
        chosen = {
            table.position(column, f"role “{role}”"): role
            for column, role in (settings.roles or {}).items()
            # The next export may lack a column that was to be left out anyway.
            if role not in LEFT_OUT or table.has(column)
        }
        lists: dict[Role, Iterable[str | int] | None] = {
            "check": settings.attention,
            "comment": settings.comments,
            "factor": [
                *(settings.factors or ()),
                *filter(table.has, settings.in_the_design),
                *_option_columns(table, settings),
            ],
            "covariate": [
                c for c in settings.covariates or () if c not in measures and table.has(c)
            ],
        }
        listed = {
            table.position(column, f"{role}s"): role
            for role, columns in lists.items()
            for column in columns or ()
        }
        twice = [
            position
            for position in rating_positions(measures) - set(chosen)
            if listed.get(position, "check") != "check"
        ]
        if twice:
            names = quoted(table.names[position] for position in twice)
            raise InputError(f"{names} is a rating, so it is no factor, covariate or comment.")
        return cls(measures, _kinds(settings), is_open, listed, chosen)

    def final_measures(self, proposal: Proposal) -> Measures:
        """Give each measure's final rating columns, from the stated measures or else the proposed.

        A column that the author made a rating joins the first measure. A column that the author
        gave another role is taken out.
        """
        measures = self.measures or proposal.measures
        if self.measures and self.is_open:
            unavailable = {*rating_positions(measures), *self.listed, *proposal.doubtful_ratings()}
            measures = measures | {
                name: positions
                for name, positions in proposal.measures.items()
                if name not in measures and unavailable.isdisjoint(positions)
            }
        taken = self.chosen if self.measures else self.listed | self.chosen
        added = [
            position
            for position, role in self.chosen.items()
            if role == "rating" and position not in rating_positions(measures)
        ]
        first = next(iter(measures), ONLY_MEASURE)
        if added:
            measures = {**measures, first: sorted([*measures.get(first, []), *added])}
        remaining = {
            name: [position for position in positions if taken.get(position, "rating") == "rating"]
            for name, positions in measures.items()
        }
        return {name: positions for name, positions in remaining.items() if positions}


def rating_positions(measures: Measures) -> set[int]:
    """Collect the rating columns of all the measures."""
    return {position for positions in measures.values() for position in positions}


def _kinds(settings: ImportSettings) -> dict[str, MeasureKind]:
    measures = (settings.measures or {}).items()
    kinds: dict[str, MeasureKind] = {name: each.kind for name, each in measures if each.kind}
    for name in settings.composites or {}:
        kinds[name] = "composite"
    return kinds


def _option_columns(table: Table, settings: ImportSettings) -> list[int]:
    columns = [settings.options, *(each.options for each in (settings.measures or {}).values())]
    return [table.position(column, "options") for column in columns if column is not None]


def _measures(table: Table, settings: ImportSettings) -> Measures:
    """Find the composites' columns, and then the other measures' remaining columns."""
    composites = {
        name: [table.position(column, f"scale “{name}”") for column in columns]
        for name, columns in (settings.composites or {}).items()
    }
    in_scales = rating_positions(composites)
    if len(in_scales) < sum(map(len, composites.values())):
        raise InputError("A column can be an item of only one scale, and only once.")
    for name, positions in composites.items():
        if len(positions) < 2 or not name.strip():
            raise InputError(f"The scale {quoted([name])} needs a name and at least two items.")
    others = {
        name: [position for position in positions if position not in in_scales]
        for name, positions in _single_measures(table, settings).items()
        if name not in composites
    }
    return composites | {name: positions for name, positions in others.items() if positions}


def _single_measures(table: Table, settings: ImportSettings) -> Measures:
    if settings.rating is not None:
        return {ONLY_MEASURE: [table.position(settings.rating, "rating")]}
    lists = {name: measure.items for name, measure in (settings.measures or {}).items()}
    if settings.items is not None:
        lists = {ONLY_MEASURE: settings.items}
    given = {n: [table.position(item, "ratings") for item in items] for n, items in lists.items()}
    repeated = len(rating_positions(given)) < sum(map(len, given.values())) and not table.gathered
    if repeated or not all(given.values()):
        raise InputError("Choose at least one rating column, and each only once.")
    return {name: list(dict.fromkeys(positions)) for name, positions in given.items()}
