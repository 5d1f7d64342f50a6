"""What participants read before they rated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairdash.ratings.table import Ratings

LONGEST_TEXT, MOST_SCENARIOS = 5_000, 2_000


@dataclass(frozen=True)
class Scenario:
    levels: Mapping[str, str]  # by factor: the ratings that it was shown for
    text: str

    @property
    def name(self) -> str:
        return " · ".join(self.levels.values())


def scenarios_in(ratings: Ratings, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Those that any of these ratings are of, and that have a text."""
    present: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for factors in {tuple(scenario.levels) for scenario in scenarios}:
        known = set(factors) <= set(ratings.factors)
        present[factors] = set(combinations_in(ratings, factors)) if known else set()
    return [s for s in scenarios if s.text and (*s.levels.values(),) in present[(*s.levels,)]]


def unmatched_in(ratings: Ratings | None, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Those with a text that no rating of any measure is of."""
    measures = (ratings.siblings.values() or [ratings]) if ratings else []
    rated = {id(scenario) for one in measures for scenario in scenarios_in(one, scenarios)}
    return [s for s in scenarios if ratings and s.text and id(s) not in rated]


def combinations_in(ratings: Ratings, factors: Sequence[str]) -> list[tuple[str, ...]]:
    """The levels that occur together, in display order."""
    rows = ratings.frame[list(factors)].dropna().drop_duplicates().sort_values(list(factors))
    return list(rows.itertuples(index=False, name=None))


def matched_to(ratings: Ratings, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Scenarios that were named before there were ratings go to the factor with those levels."""
    owners: dict[str, list[tuple[str, str]]] = {}
    for factor in (f for f in ratings.factors if f not in ratings.traits):
        for level in ratings.levels(factor):
            owners.setdefault(level.casefold(), []).append((factor, level))
    found = []
    for scenario in scenarios:
        own = owners.get(scenario.name.casefold(), [])
        named = [pair for pair in own if pair[0] in scenario.levels] or own
        is_clear = len(scenario.levels) == len(named) == 1
        found.append(Scenario(dict(named), scenario.text) if is_clear else scenario)
    return found
