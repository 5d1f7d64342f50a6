"""What participants read before they rated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairdash.findings.measures import all_factors, all_levels, option_factors
from fairdash.ratings.table import Ratings

LONGEST_TEXT = 5_000
MOST_SCENARIOS = 2_000


@dataclass(frozen=True)
class Scenario:
    """A text that participants read, and the ratings that it was shown for."""

    levels: Mapping[str, str]  # The level of each factor that identifies those ratings.
    text: str

    @property
    def name(self) -> str:
        return " · ".join(self.levels.values())


def scenarios_in(ratings: Ratings, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """The scenarios that have a text, and that at least one of these ratings is about."""
    present: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for factors in {tuple(scenario.levels) for scenario in scenarios}:
        known = set(factors) <= set(ratings.factors)
        present[factors] = set(combinations_in(ratings, factors)) if known else set()
    return [
        scenario
        for scenario in scenarios
        if scenario.text and tuple(scenario.levels.values()) in present[tuple(scenario.levels)]
    ]


def unmatched_in(ratings: Ratings | None, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """The scenarios that have a text, but no ratings in any measure. Without ratings, none."""
    if not ratings:
        return []
    measures = ratings.siblings.values() or [ratings]
    rated = {id(scenario) for measure in measures for scenario in scenarios_in(measure, scenarios)}
    return [scenario for scenario in scenarios if scenario.text and id(scenario) not in rated]


def combinations_in(ratings: Ratings, factors: Sequence[str]) -> list[tuple[str, ...]]:
    """The combinations of these factors' levels that have ratings, in display order."""
    rows = ratings.frame[list(factors)].dropna().drop_duplicates().sort_values(list(factors))
    return list(rows.itertuples(index=False, name=None))


def matched_to(ratings: Ratings, scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Attach scenarios that were written before there were ratings to the levels of their names.

    Case is ignored. A scenario is left as it is if no level has its name, or if several do.
    """
    levels_by_name: dict[str, list[tuple[str, str]]] = {}
    # A choice's options are often named after the scenarios, so they are matched only as a last
    # resort.
    options = option_factors(ratings)
    for factor in sorted(all_factors(ratings), key=lambda name: name in options):
        if factor in ratings.traits:
            continue
        for level in all_levels(ratings, factor):
            if factor not in options or level.casefold() not in levels_by_name:
                levels_by_name.setdefault(level.casefold(), []).append((factor, level))
    matched = []
    for scenario in scenarios:
        candidates = levels_by_name.get(scenario.name.casefold(), [])
        same_factor = [(factor, level) for factor, level in candidates if factor in scenario.levels]
        candidates = same_factor or candidates
        if len(scenario.levels) == 1 and len(candidates) == 1:
            matched.append(Scenario(dict(candidates), scenario.text))
        else:
            matched.append(scenario)
    return matched
