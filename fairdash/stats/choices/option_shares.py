"""One choice among named options: the share for each, and whether conditions change the shares.

A filter on the options hides some of them, but changes no share. The test of an even split is then
among the options that are left. The tests of conditions count the hidden ones as one option.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from fairdash import progress
from fairdash.errors import InputError
from fairdash.ratings.structure import combined_codes
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats, Indices, sum_by
from fairdash.stats.choices.count_tests import CountTest, association_test, even_split_test
from fairdash.stats.choices.pairs import adjusted_pairs, letters_from
from fairdash.stats.holm import holm
from fairdash.stats.summaries import summarise

MOST_SHARES = 200


def is_one_choice_among_all(ratings: Ratings, conditions: Sequence[str]) -> bool:
    """Whether every choice offered all the options under one condition, and took one at most."""
    cell = combined_codes(ratings, ["participant", *conditions])
    offered, chosen = _offered_and_chosen(ratings, cell, int(cell.max()) + 1)
    return bool((offered == offered[:, :1]).all() and (chosen.sum(axis=1) <= offered[:, 0]).all())


def _offered_and_chosen(ratings: Ratings, cell: Indices, cells: int) -> tuple[Floats, Floats]:
    """How often each option was offered in each cell, and how often it was chosen."""
    options = len(ratings.levels(ratings.options))
    place = cell * options + ratings.codes(ratings.options)
    offered = sum_by(place, np.ones(len(ratings)), cells * options)
    chosen = sum_by(place, ratings.values, cells * options)
    return offered.reshape(cells, options), chosen.reshape(cells, options)


class OptionShares:
    """The shares of a choice's options, over all choices and at each level of some conditions.

    Choices with a blank condition are set aside.
    """

    def __init__(
        self, ratings: Ratings, conditions: Sequence[str] = (), *, alpha: float = 0.05
    ) -> None:
        require_alpha(alpha)
        if not ratings.options:
            raise InputError("These ratings are not a choice among named options.")
        self.ratings = ratings.complete([ratings.options, *conditions])
        self.conditions = list(conditions)
        self.alpha = alpha
        self.options = self.ratings.levels(ratings.options)
        if not is_one_choice_among_all(self.ratings, conditions):
            raise InputError(
                "These are not single choices among the same options. Use their marginal means."
            )
        size = len(self.options) * (1 + sum(len(self.ratings.levels(c)) for c in conditions))
        if size > MOST_SHARES:
            raise InputError(
                f"This view would have {size:,} shares, and at most {MOST_SHARES} can be read. "
                "Choose factors with fewer levels, or filter the ratings."
            )

    @property
    def has_other_choices(self) -> bool:
        """Whether some choices went to none of these options, as they do under a filter."""
        return bool(self.ratings.values.sum() * len(self.options) < len(self.ratings))

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each option's share of all the choices, with its 95% interval and its letters."""
        table = self._summary([])
        p = self.pairs.loc[self.pairs["factor"] == self.ratings.options, "p_adjusted"].to_numpy()
        return table.assign(letters=letters_from(table["estimate"].to_numpy(), p, self.alpha))

    @cached_property
    def shares_by_condition(self) -> pd.DataFrame:
        """Each option's share at each level of each condition, with its 95% interval."""
        tables = [self._summary([condition]) for condition in self.conditions]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    @cached_property
    def terms(self) -> pd.DataFrame:
        """The test of an even split, and then a test of each condition, with Holm's p over all."""
        tests = [self._test(factor, slice(None)) for factor in self._counts]
        table = pd.DataFrame({"term": list(self._counts)}).join(pd.DataFrame(tests))
        return table.assign(p_holm=holm(table["p"]))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The same tests for each pair of options, and for each pair of a condition's levels."""
        rows: list[tuple[str, str, str, str, float]] = []
        for factor in self._counts:
            levels = self.ratings.levels(factor)
            for a, b in combinations(range(len(levels)), 2):
                progress.report(f"pair {len(rows) + 1:,}")
                test = self._test(factor, [a, b])
                rows.append((factor, levels[a], levels[b], test.test, test.p))
        table = pd.DataFrame(rows, columns=["factor", "a", "b", "test", "p"])
        return adjusted_pairs(table.astype({"p": float}), self.terms)

    def _test(self, factor: str, levels: slice | list[int]) -> CountTest:
        test = even_split_test if factor == self.ratings.options else association_test
        return test(self._counts[factor][:, levels])

    @cached_property
    def _counts(self) -> dict[str, Floats]:
        """For the options and for each condition, the counts that its test takes."""
        ratings = self.ratings
        person, people = ratings.codes("participant"), ratings.participants
        counts = {ratings.options: _offered_and_chosen(ratings, person, people)[1]}
        for condition in self.conditions:
            levels = len(ratings.levels(condition))
            cell = person * levels + ratings.codes(condition)
            offered, chosen = _offered_and_chosen(ratings, cell, people * levels)
            other = offered[:, 0] - chosen.sum(axis=1)
            counts[condition] = np.column_stack([chosen, other]).reshape(people, levels, -1)
        return counts

    def _summary(self, condition: list[str]) -> pd.DataFrame:
        table = summarise(self.ratings, [self.ratings.options, *condition], "share", 1)
        names = {"option": table.iloc[:, 0].astype(str)}
        if condition:
            factor = pd.Series(condition[0], index=table.index)
            names |= {"factor": factor, "level": table.iloc[:, 1].astype(str)}
        return pd.DataFrame(names).assign(
            chosen=(table["estimate"] * table["n"]).round().astype(int),
            **{name: table[name] for name in ("estimate", "low", "high", "n", "participants")},
        )
