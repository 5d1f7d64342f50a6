"""Sentences that the views of main effects, of subgroups and of named options share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import listed, listed_in_quotes, p_value

Test = Mapping[Hashable, Any]  # One row of a table of terms.
CLUSTERED = "Where a person gave several answers, the tests allow for that."
_NEAR = 2  # A p-value within this factor of alpha could easily have fallen on its other side.
_MOST_NAMED = 5


def tests_by_term(terms: pd.DataFrame) -> dict[str, Test]:
    return {row["term"]: row for row in terms.to_dict("records")}


def p_values(test: Test) -> str:
    """A test's p, followed by Holm's if that reads differently."""
    plain, adjusted = p_value(test["p"]), p_value(test["p_holm"])
    return plain if plain == adjusted else f"{plain}; adjusted {adjusted}"


def with_p(claim: str, test: Test) -> str:
    return f"{claim}." if pd.isna(test["p"]) else f"{claim} ({p_values(test)})."


def how_sure(test: Test, terms: pd.DataFrame, alpha: float) -> str:
    """The paragraph under "How sure?" for one of the tests in `terms`."""
    p = test["p_holm"]
    if pd.isna(p):
        return "There is no test to go by."
    is_near = alpha / _NEAR < p < alpha * _NEAR
    if p < alpha:
        text = (
            f"{'Clear, but only just' if is_near else 'Clear'}: chance alone would seldom give a "
            f"pattern this strong ({p_values(test)})."
        )
    else:
        text = (
            f"{'Not clear, though close' if is_near else 'Not clear'}: chance alone could give a "
            f"pattern like this ({p_values(test)}). That does not show that there is no effect."
        )
    if (count := terms["p_holm"].count()) > 1:
        text += (
            f" There are {count} tests, and one of so many can stand out by luck, so each is held "
            "to a stricter standard (Holm's adjustment)."
        )
    return text


def these_items_only(ratings: Ratings) -> list[str]:
    """A warning for each kind of sampled item, because the errors allow only for people."""
    return [
        f"These results hold for these {count:,} {plural(item)} only. The intervals and tests "
        f"allow for people differing, but not for {plural(item)} differing, so they are too sure "
        "about any others."
        for item in ratings.design.within(ratings.factors).sampled
        if (count := len(ratings.levels(item))) > 1
    ]


def not_assigned(ratings: Ratings, factors: Iterable[str]) -> list[str]:
    traits = [factor for factor in factors if factor in ratings.traits]
    if not traits:
        return []
    return [
        f"People were not assigned their {listed_in_quotes(traits)}, so a difference may have "
        "another cause."
    ]


def too_few_people(names: Sequence[str]) -> list[str]:
    """A warning that names the levels which the tests leave out."""
    if not names:
        return []
    shown = list(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        shown.append(f"{len(names) - _MOST_NAMED:,} more")
    return [f"The tests leave out what fewer than {FEW_PEOPLE} people met: {listed(shown)}."]


def clear_pairs(pairs: pd.DataFrame, alpha: float) -> pd.DataFrame:
    return pairs[pairs["p_adjusted"] < alpha]
