"""Compares subgroups by their marginal means, as `mm_diffs` and `cj_anova` do in R's cregg.

AMCEs are not compared, because their differences change with the choice of baseline level. Unlike
cregg's, these tests are clustered by person, and allow for a person being in several subgroups.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.ratings.structure import FEW_PEOPLE, people_by_cell
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.choices.clustered import NO_TEST
from fairdash.stats.holm import holm
from fairdash.stats.marginal_means import bounds_of, level_means, level_names, level_positions

ALL_FACTORS = "(all together)"


class Subgroups:
    """The marginal means within each level of `by`, their differences, and tests of them.

    Answers with a blank in `by` or in any of the factors are set aside. `cut` and `alpha` are as
    for `marginal_means`.
    """

    def __init__(
        self,
        ratings: Ratings,
        factors: Sequence[str],
        by: str,
        *,
        cut: int | None = None,
        alpha: float = 0.05,
    ) -> None:
        require_alpha(alpha)
        self.ratings = ratings.complete([*factors, by])
        self.factors = list(factors)
        self.by = by
        self.cut = cut
        self.alpha = alpha
        self.groups = self.ratings.levels(by)
        if len(self.groups) < 2:
            raise InputError(f"These ratings have one level of “{by}”, and a comparison takes two.")
        self.estimates = level_means(self.ratings, factors, cut, by)
        self.people = people_by_cell(self.ratings, self.ratings.codes(by))  # In each subgroup.
        names = level_names(self.ratings, factors)
        self._levels = len(names)
        self._names = pd.concat([names.assign(group=g) for g in self.groups], ignore_index=True)

    @cached_property
    def means(self) -> pd.DataFrame:
        """The marginal means of each subgroup. A level that a subgroup never met has no row."""
        table = self._names.join(
            self.estimates.table(self.alpha, bounds_of(self.ratings, self.cut))
        )
        return table[table["n"] > 0].reset_index(drop=True)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each later subgroup's marginal means minus the first's, with Holm's p over all rows."""
        later = np.arange(self._levels, len(self._names))
        names = self._names.iloc[later].reset_index(drop=True).assign(baseline=self.groups[0])
        table = names.join(self.estimates.differences(later, later % self._levels, self.alpha))
        table = table.dropna(subset="estimate").reset_index(drop=True)
        return table.assign(p_holm=holm(table["p"]))

    @cached_property
    def terms(self) -> pd.DataFrame:
        """For each factor, a test that the gaps between its levels are alike in every subgroup.

        The last row, `ALL_FACTORS`, tests all of them at once, and so it has no Holm's p.
        """
        groups = np.flatnonzero(self.people >= FEW_PEOPLE)
        if len(groups) < 2:
            tests = [NO_TEST] * (len(self.factors) + 1)
        else:
            positions = level_positions(self.ratings, self.factors).values()
            contrasts = [self._interaction(levels, groups) for levels in positions]
            tests = [
                self.estimates.wald_test(rows, int(self.people[groups].min()))
                for rows in (*contrasts, np.vstack(contrasts))
            ]
        table = pd.DataFrame({"term": [*self.factors, ALL_FACTORS]}).join(pd.DataFrame(tests))
        return table.assign(p_holm=holm(table["p"].iloc[:-1]))

    def _interaction(self, levels: Indices, groups: Indices) -> Floats:
        """Contrasts of the gaps between levels, for those that every subgroup met often enough."""
        cells = groups[:, None] * self._levels + levels
        cells = cells[:, self.estimates.is_testable[cells].all(axis=0)]
        first, *later = map(self.estimates.against_first, cells)
        return np.vstack([gaps - first for gaps in later])
