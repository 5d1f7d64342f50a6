"""A linear model's estimates, with Satterthwaite's degrees of freedom as in R's lmerTest.

A standard error is itself estimated. Its degrees of freedom are those of the chi-square that is as
uncertain as its square is, and that uncertainty comes from the variances' by the delta method
(Kuznetsova, Brockhoff and Christensen 2017).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fairdash.stats.arrays import Floats
from fairdash.stats.models.estimates import Estimates, variances_of

# A tiny study can give next to none. With this few, no difference is clear either.
_FEWEST_DF = 0.1


@dataclass(frozen=True)
class LinearEstimates(Estimates):
    """A mean for every cell of the grid and then the slopes, in the measure's own units."""

    statistic: ClassVar[str] = "t"

    # How `covariance` changes with one standard error, over √2, of each independent combination
    # of the model's variances.
    covariance_errors: Sequence[Floats] = ()
    total_sd: float = np.nan  # of one answer around its cell's mean, over all people and items

    def df(self, weights: Floats) -> Floats:
        variances = variances_of(weights, self.covariance)
        is_known = variances > 0
        size = weights.shape[1]
        known = weights[is_known]
        inverse_df = np.zeros(len(known))
        for error in self.covariance_errors:
            change = ((known @ error[:size, :size]) * known).sum(axis=1)
            inverse_df += (change / variances[is_known]) ** 2
        df = np.full(len(weights), np.inf)
        df[is_known] = np.maximum(1 / inverse_df, _FEWEST_DF)
        return df

    def df_column(self, df: Floats, se: Floats) -> dict[str, Floats]:
        return {"df": np.where(np.isnan(se), np.nan, df)}

    def effect_size(self, difference: Floats) -> dict[str, Floats]:
        """The difference over the total SD, which is Westfall, Kenny and Judd's (2014) d."""
        return {"d": difference / self.total_sd}

    def f_test(self, weights: Floats) -> tuple[float, float]:
        """Wald's F that all the rows are zero, and the degrees of freedom of its denominator.

        F is the mean of the squares of independent t statistics. It gets the degrees of freedom
        that give it the same expected value as that mean (Fai and Cornelius 1996).
        """
        variances, directions = np.linalg.eigh(weights @ self.covariance @ weights.T)
        independent = directions.T @ weights
        f = float(np.mean((independent @ self.values) ** 2 / variances))
        df = self.df(independent)
        if np.ptp(df) < 1e-8:
            return f, float(df.mean())
        if df.min() <= 2:
            return f, 2.0
        expected = np.mean(df / (df - 2))
        return f, float(2 * expected / (expected - 1))
