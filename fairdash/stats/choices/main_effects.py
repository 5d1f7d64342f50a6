"""The effect of each of any number of factors, as in the analysis of a conjoint experiment.

The average marginal component effects (AMCEs) come from one linear regression on all the factors.
Each factor's test is of its AMCEs, so that it allows for the other factors. The pairs and the
letters compare the marginal means, which are what the chart shows.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash import progress
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats
from fairdash.stats.choices.clustered import Estimates, clustered_covariance
from fairdash.stats.choices.pairs import adjusted_pairs, letters_from
from fairdash.stats.holm import holm
from fairdash.stats.marginal_means import (
    bounds_of,
    level_means,
    level_names,
    level_positions,
    outcome_of,
    totals_by_level,
)

# Two levels were kept apart by design if they never meet, though chance would give this many.
_EXPECTED_MEETINGS = 12


class MainEffects:
    """The marginal means, AMCEs and tests of some factors, with errors clustered by participant.

    Answers with a blank in any of the factors are set aside. `cut` and `alpha` are as for
    `marginal_means`.
    """

    def __init__(
        self,
        ratings: Ratings,
        factors: Sequence[str],
        *,
        cut: int | None = None,
        alpha: float = 0.05,
    ) -> None:
        require_alpha(alpha)
        self.ratings = ratings.complete(factors)
        self.factors = list(factors)
        self.cut = cut
        self.alpha = alpha
        self.estimates = level_means(self.ratings, factors, cut)
        self._names = level_names(self.ratings, factors)
        self._positions = level_positions(self.ratings, factors)

    @cached_property
    def means(self) -> pd.DataFrame:
        """The table of `marginal_means`, with letters that compare the levels of each factor."""
        table = self._names.join(
            self.estimates.table(self.alpha, bounds_of(self.ratings, self.cut))
        )
        p = self.pairs["p_adjusted"].to_numpy()
        factor_of_pair = self.pairs["factor"].to_numpy()
        letters = []
        for factor, positions in self._positions.items():
            values = self.estimates.values[positions]
            letters += letters_from(values, p[factor_of_pair == factor], self.alpha)
        return table.assign(letters=letters)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Each level's AMCE against its factor's first level, which has no row.

        An effect that cannot be told apart from another factor's is missing.
        """
        first = np.concatenate([np.full(len(at), at[0]) for at in self._positions.values()])
        later = np.flatnonzero(first != np.arange(len(first)))
        table = self._coefficients.differences(later, first[later], self.alpha)
        table.loc[~self._is_estimable[later, first[later]]] = np.nan
        names = self._names.iloc[later].reset_index(drop=True)
        return names.assign(baseline=self._names["level"].to_numpy()[first[later]]).join(table)

    @cached_property
    def terms(self) -> pd.DataFrame:
        """A test of each factor, that all its AMCEs are zero, with Holm's p over the factors."""
        coefficients = self._coefficients
        rows = []
        for factor, positions in self._positions.items():
            tested = positions[coefficients.is_testable[positions]]
            if tested.size:  # Keep the largest set of levels that can be compared with each other.
                comparable = self._is_estimable[np.ix_(tested, tested)]
                tested = tested[comparable[comparable.sum(axis=1).argmax()]]
            contrasts = coefficients.against_first(tested)
            test = coefficients.wald_test(contrasts, self.ratings.participants)
            rows.append({"term": factor, **test})
        table = pd.DataFrame(rows)
        return table.assign(p_holm=holm(table["p"]))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The difference in marginal means, a minus b, for each pair of one factor's levels."""
        pairs = [pair for at in self._positions.values() for pair in combinations(at, 2)]
        a, b = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        factors, levels = self._names.to_numpy().T
        names = pd.DataFrame({"factor": factors[a], "a": levels[a], "b": levels[b]})
        return adjusted_pairs(names.join(self.estimates.differences(a, b, self.alpha)), self.terms)

    @cached_property
    def restrictions(self) -> list[tuple[str, str]]:
        """The pairs of factors that have levels which the design never put together."""
        n = self.estimates.n
        expected = np.outer(n, n) / len(self.ratings)
        is_barred = (self._meetings == 0) & (expected >= _EXPECTED_MEETINGS)
        return [
            (one, other)
            for one, other in combinations(self.factors, 2)
            if is_barred[np.ix_(self._positions[one], self._positions[other])].any()
        ]

    @cached_property
    def confounded(self) -> list[str]:
        """The factors that have an effect which cannot be told apart from another factor's."""
        return [
            factor
            for factor, positions in self._positions.items()
            if not self._is_estimable[positions[0], positions].all()
        ]

    @cached_property
    def _meetings(self) -> Floats:
        """How many answers have each pair of levels. This is the regression's X'X."""
        ratings = self.ratings
        ones = np.ones(len(ratings))
        blocks = []
        for factor, positions in self._positions.items():
            progress.report(f"the levels of “{factor}”")
            codes = ratings.codes(factor)
            blocks.append(totals_by_level(ratings, self.factors, ones, codes, len(positions)))
        return np.vstack(blocks)

    @cached_property
    def _inverse_and_null_space(self) -> tuple[Floats, Floats]:
        sizes, directions = np.linalg.eigh(self._meetings)
        is_known = sizes > 1e-11 * sizes.max()
        known = directions[:, is_known]
        return known / sizes[is_known] @ known.T, directions[:, ~is_known]

    @cached_property
    def _is_estimable(self) -> NDArray[np.bool_]:
        """For each pair of levels, whether the regression can estimate their difference."""
        _, null_space = self._inverse_and_null_space
        products = null_space @ null_space.T
        lengths = np.diag(products)
        return np.asarray(lengths[:, None] + lengths - 2 * products < 1e-9)

    @cached_property
    def _coefficients(self) -> Estimates:
        """A coefficient for every level. Only differences within a factor mean anything."""
        ratings = self.ratings
        inverse, null_space = self._inverse_and_null_space
        outcome = outcome_of(ratings, self.cut)
        centre = outcome.mean()
        values = inverse @ (self.estimates.n * (self.estimates.values - centre))
        residuals = outcome - centre
        for factor, positions in self._positions.items():
            residuals = residuals - values[positions][ratings.codes(factor)]
        scores = totals_by_level(
            ratings, self.factors, residuals, ratings.codes("participant"), ratings.participants
        )
        rank = len(values) - null_space.shape[1]
        return replace(
            self.estimates,
            values=values,
            covariance=clustered_covariance(scores @ inverse),
            inflation=(len(ratings) - 1) / max(len(ratings) - rank, 1),
        )
