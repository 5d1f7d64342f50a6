"""What the settings say about roles, with every column found in the table."""

from collections.abc import Iterable
from dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.importing.roles.proposed_roles import ONLY_MEASURE
from fairdash.importing.roles.role import LEFT_OUT, Role
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table

Measures = dict[str, list[int]]


@dataclass(frozen=True)
class Told:
    measures: Measures
    is_long: bool
    listed: dict[int, Role]  # by `factors`, `comments` and the like
    chosen: dict[int, Role]  # by `roles`, which has the last word

    @classmethod
    def by(cls, table: Table, settings: ImportSettings) -> "Told":
        measures = _measures(table, settings)
        is_long = settings.items is None and {len(ats) for ats in measures.values()} == {1}
        chosen = {
            table.position(column, f"role “{role}”"): role
            for column, role in (settings.roles or {}).items()
            # The next export may lack a column that was to be left out anyway.
            if role not in LEFT_OUT or table.has(column)
        }
        lists: dict[Role, Iterable[str | int] | None] = {
            "check": settings.attention,
            "comment": settings.comments,
            "factor": [*(settings.factors or ()), *filter(table.has, settings.in_the_design)],
            "covariate": [
                c for c in settings.covariates or () if c not in measures and table.has(c)
            ],
        }
        listed = {
            table.position(column, f"{role}s"): role
            for role, columns in lists.items()
            for column in columns or ()
        }
        twice = [at for at in flat(measures) - set(chosen) if listed.get(at, "check") != "check"]
        if twice:
            names = quoted(table.names[at] for at in twice)
            raise InputError(f"{names} is a rating, so it is no factor, covariate or comment.")
        return cls(measures, is_long, listed, chosen)

    def settled(self, proposed: Measures) -> Measures:
        """The rating columns, once every other role that was named has been taken out."""
        found = self.measures or proposed
        taken = self.chosen if self.measures else self.listed | self.chosen
        added = [
            at for at, role in self.chosen.items() if role == "rating" and at not in flat(found)
        ]
        first = next(iter(found), ONLY_MEASURE)
        found = {**found, first: sorted([*found.get(first, []), *added])} if added else found
        kept = {
            n: [at for at in ats if taken.get(at, "rating") == "rating"] for n, ats in found.items()
        }
        return {name: ats for name, ats in kept.items() if ats}


def flat(measures: Measures) -> set[int]:
    return {at for ats in measures.values() for at in ats}


def _measures(table: Table, settings: ImportSettings) -> Measures:
    if settings.rating is not None:
        return {ONLY_MEASURE: [table.position(settings.rating, "rating")]}
    lists = {name: measure.items for name, measure in (settings.measures or {}).items()}
    lists = lists if settings.items is None else {ONLY_MEASURE: settings.items}
    given = {n: [table.position(item, "ratings") for item in items] for n, items in lists.items()}
    repeated = len(flat(given)) < sum(map(len, given.values())) and not table.gathered
    if repeated or not all(given.values()):
        raise InputError("Choose at least one rating column, and each only once.")
    return {name: list(dict.fromkeys(ats)) for name, ats in given.items()}
