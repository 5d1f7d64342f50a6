"""A fitted model's parameters, from which any contrast gets its estimate, error and test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fairdash.stats.arrays import Floats, Indices

_AS_IF_INFINITE = 10_000  # More degrees of freedom than this are reported as infinite.


@dataclass(frozen=True, eq=False)
class Stratum:
    """The part of the estimates' covariance that is judged from the levels of one item term.

    It is an error stratum, as in an analysis of variance, and has its own degrees of freedom.
    """

    covariance: Floats
    df: int
    whole: Floats  # the whole covariance, by the same least squares

    def placed(self, places: Floats) -> "Stratum":
        """Embed it among all the parameters. `places` has a column for each of its own."""
        return Stratum(places @ self.covariance @ places.T, self.df, places @ self.whole @ places.T)


@dataclass(frozen=True)
class Estimates:
    """A model's parameters and their covariance.

    `values` holds the thresholds, then a mean for every cell of the grid, then the covariates'
    slopes and the random terms' parameters. Thresholds and means are known only up to a common
    shift. A linear model has no thresholds.
    """

    statistic: ClassVar[str] = "z"  # the name of an estimate over its standard error

    used_levels: Indices  # the rating codes that the thresholds lie between
    values: Floats
    covariance: Floats
    unknown: Floats  # columns: the directions in which the ratings say nothing
    strata: Sequence[Stratum] = ()  # with none, every test has infinite degrees of freedom

    @classmethod
    def none(cls, size: int) -> Self:
        """Estimates for a model that could not be fitted, in which nothing is estimable."""
        return cls(np.array([1]), np.zeros(size), np.zeros((size, size)), np.eye(size))

    @property
    def thresholds(self) -> int:
        return len(self.used_levels) - 1

    def combine(self, weights: Floats) -> tuple[Floats, Floats]:
        """The estimate and standard error of each row of weights; NaN where not estimable.

        Parameters past the end of a row get no weight.
        """
        size = weights.shape[1]
        estimable = np.abs(weights @ self.unknown[:size]).sum(axis=1) < 1e-4
        variance = variances_of(weights, self.covariance)
        return (
            np.where(estimable, weights @ self.values[:size], np.nan),
            np.where(estimable, np.sqrt(variance), np.nan),
        )

    def df(self, weights: Floats) -> Floats:
        """The degrees of freedom of each row's standard error."""
        if not self.strata:
            return np.full(len(weights), np.inf)
        variances = variances_of(weights, self.covariance)
        shares = []
        for stratum in self.strata:
            whole = np.minimum(variances, variances_of(weights, stratum.whole))
            shares.append(variances_of(weights, stratum.covariance) / np.maximum(whole, 1e-300))
        return self._df(shares, len(weights))

    def df_column(self, df: Floats, se: Floats) -> dict[str, Floats]:
        """The `df` column for a table, or no column where every test is a z test."""
        return {"df": np.where(np.isnan(se), np.nan, df)} if self.strata else {}

    def effect_size(self, difference: Floats) -> dict[str, Floats]:
        """The column that says how large each difference is."""
        return {"odds_ratio": np.exp(difference)}

    def f_test(self, weights: Floats) -> tuple[float, float]:
        """Wald's F that all the rows are zero, and the degrees of freedom of its denominator."""

        def share(part: Floats, whole: Floats) -> Floats:
            ratio = np.linalg.solve(weights @ whole @ weights.T, weights @ part @ weights.T)
            return np.asarray(np.trace(ratio) / len(weights))

        shares = [
            np.maximum(share(s.covariance, self.covariance), share(s.covariance, s.whole))
            for s in self.strata
        ]
        values = weights @ self.values
        f = values @ np.linalg.solve(weights @ self.covariance @ weights.T, values) / len(weights)
        return float(f), float(self._df(shares, 1)[0])

    def _df(self, shares: Sequence[Floats], count: int) -> Floats:
        """Apply Satterthwaite's (1946) rule to each stratum, and take the fewest degrees of
        freedom.

        `shares` holds each stratum's share of the variance of each of `count` estimates.
        """
        df = np.full(count, np.inf)
        for stratum, share in zip(self.strata, shares, strict=True):
            df = np.minimum(df, stratum.df / np.clip(share, 1e-6, 1) ** 2)
        return np.where(df > _AS_IF_INFINITE, np.inf, df)


def variances_of(weights: Floats, covariance: Floats) -> Floats:
    """The variance of each row's combination of the parameters."""
    size = weights.shape[1]
    return np.asarray(np.maximum(((weights @ covariance[:size, :size]) * weights).sum(axis=1), 0))
