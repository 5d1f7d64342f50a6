"""Estimates whose errors are clustered by person, with their intervals and Wald tests.

The standard errors are those of R's survey package. They are too small when they rest on little, so
the intervals and tests make four allowances, which all vanish in a large study:

- The degrees of freedom come from the people behind the rarest estimate that is involved.
- An estimate from few answers is never taken to be surer than independent answers would make it.
- A regression's covariance is enlarged for the number of its coefficients, as Stata's is.
- An estimate from fewer than five people is not tested.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import fdtrc

from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.tukey import critical_t, lower_tail

FEW_ANSWERS = 30
NO_TEST = {"f": np.nan, "df": np.nan, "df_residual": np.nan, "p": np.nan}


def clustered_covariance(influence: Floats) -> Floats:
    """`influence` has a row for each person, which says how far they pull each estimate."""
    people = len(influence)
    return np.asarray(influence.T @ influence * (people / max(people - 1, 1)))


@dataclass(frozen=True, eq=False)
class Estimates:
    """An estimate for each of some levels or cells. One that has no answers is NaN."""

    values: Floats
    covariance: Floats
    n: Indices  # The number of answers behind each.
    people: Indices
    extra_variance: Floats  # What intervals and tests add to each variance, for few answers.
    negligible: float  # A variance below this is only rounding error.
    inflation: float = 1.0  # What intervals and tests multiply the covariance by.

    @property
    def is_testable(self) -> NDArray[np.bool_]:
        return self.people >= FEW_PEOPLE

    @cached_property
    def _cautious_covariance(self) -> Floats:
        return self.inflation * self.covariance + np.diag(self.extra_variance)

    def table(self, alpha: float, bounds: tuple[float, float]) -> pd.DataFrame:
        """Each estimate with its standard error, an interval within `bounds`, and its count."""
        margin = self._margin(np.diag(self._cautious_covariance), self.people - 1, alpha)
        return pd.DataFrame(
            {
                "estimate": self.values,
                "se": np.where(self.people > 1, np.sqrt(np.diag(self.covariance)), np.nan),
                "low": np.maximum(self.values - margin, bounds[0]),
                "high": np.minimum(self.values + margin, bounds[1]),
                "n": self.n,
            }
        )

    def differences(self, a: Indices, b: Indices, alpha: float) -> pd.DataFrame:
        """The estimates at `a` minus those at `b`, with unadjusted intervals and t tests."""

        def variance_from(covariance: Floats) -> Floats:
            variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
            return np.asarray(np.maximum(variance, 0))

        estimate = self.values[a] - self.values[b]
        df = np.minimum(self.people[a], self.people[b]) - 1
        variance = variance_from(self._cautious_covariance)
        margin = self._margin(variance, df, alpha)
        is_tested = self.is_testable[a] & self.is_testable[b] & (variance > self.negligible)
        t = estimate / np.sqrt(np.where(is_tested, variance, np.nan))
        return pd.DataFrame(
            {
                "estimate": estimate,
                "se": np.where(df > 0, np.sqrt(variance_from(self.covariance)), np.nan),
                "low": estimate - margin,
                "high": estimate + margin,
                "p": 2 * lower_tail(-np.abs(t), df),
            }
        )

    def wald_test(self, contrasts: Floats, people: int) -> dict[str, float]:
        """Test that every row of `contrasts` is zero, as Hotelling's T² among `people` people.

        The covariance has `people` − 1 degrees of freedom at most. It has fewer if some estimate
        rests on only a part of them: (q + 1)(m − 1) / 2 for q contrasts, where m people are behind
        the rarest estimate. That is what separate groups of m people would give.
        """
        used = np.flatnonzero(contrasts.any(axis=0))
        if not used.size:
            return NO_TEST
        contrasts = contrasts[:, used]
        covariance = contrasts @ self._cautious_covariance[np.ix_(used, used)] @ contrasts.T
        variances, directions = np.linalg.eigh(covariance)
        varies = variances > self.negligible
        q = int(varies.sum())
        covariance_df = min(people - 1, (q + 1) * (self.people[used].min() - 1) / 2)
        df_residual = covariance_df - q + 1
        if q == 0 or df_residual < 2:
            return NO_TEST
        distances = directions[:, varies].T @ contrasts @ self.values[used]
        chisq = (distances**2 / variances[varies]).sum()
        f = float(chisq / q * df_residual / covariance_df)
        p = float(fdtrc(q, df_residual, f))
        return {"f": f, "df": float(q), "df_residual": float(df_residual), "p": p}

    def against_first(self, positions: Indices) -> Floats:
        """The contrasts of each of these estimates with the first of them."""
        rows = np.eye(len(self.values))[positions]
        return np.asarray(rows[1:] - rows[:1])

    def _margin(self, variance: Floats, df: Indices, alpha: float) -> Floats:
        has_interval = (df > 0) & (variance > self.negligible)
        return critical_t(alpha, np.where(has_interval, df, np.nan)) * np.sqrt(variance)
