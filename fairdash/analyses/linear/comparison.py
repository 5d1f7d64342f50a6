"""The linear model's means and gaps, in the measure's own units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash import progress
from fairdash.analyses.model.comparison import Comparison, covariate_terms, crossed, where_it_is
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.stats.arrays import Floats
from fairdash.stats.linear.fit import LinearFit, fit_linear
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.ordinal.share_residuals import bands
from fairdash.stats.tukey import critical_t, lower_tail
from fairdash.wording.numbers import fixed

_WORTH_SAYING = 0.25  # The smallest miss of a covariate's line to warn of, in SDs of the answers.


@dataclass(frozen=True, eq=False)
class LinearComparison(Comparison):
    """The `quantity` is the mean answer, and the `bound` is in the answers' units."""

    fit: LinearFit

    model_name = "Linear model"
    plural = "means"
    observed_as = "observed"

    @property
    def observed(self) -> Floats:
        return self.fit.ratings.values

    @cached_property
    def predicted(self) -> Floats:
        """The model's mean for each rating, given its cell and covariates but not who gave it."""
        fit, problem = self.fit, self.fit.outcome.problem
        assert problem
        means, slopes = np.split(fit.outcome.estimates.values, [len(fit.grid)])
        return np.asarray(means[fit.grid.cell_of(fit.ratings)] + slopes @ problem.covariates)

    @cached_property
    def misfits(self) -> dict[str | None, str]:
        """Each cell has a mean of its own, so only a covariate's straight line can miss."""
        fit = self.fit
        misfits: dict[str | None, str] = {}
        for name in fit.covariates if fit.fitted else []:
            values = fit.ratings.numbers(name)
            band = bands(values)
            observed = np.bincount(band, self.observed) / np.bincount(band)
            expected = np.bincount(band, self.predicted) / np.bincount(band)
            widest = np.abs(observed - expected).argmax()
            if abs(observed[widest] - expected[widest]) < _WORTH_SAYING * fit.total_sd:
                continue
            if self._linearity_p(name) * len(fit.covariates) < fit.alpha:
                misfits[name] = (
                    f"the {self.quantity.what} is {self.number(observed[widest])} "
                    f"{where_it_is(name, values[band == widest])}, but it expects "
                    f"{self.number(expected[widest])}"
                )
        return misfits

    def _linearity_p(self, covariate: str) -> float:
        """Test the covariate's line against one that may bend in the middle, or give NaN."""
        fit = self.fit
        values = fit.ratings.numbers(covariate)
        bend = f"the bend in covariate {fit.covariates.index(covariate) + 1}"
        frame = fit.ratings.frame.assign(**{bend: np.abs(values - values.mean())})
        try:
            with progress.stage(f"Checking the straight line for “{covariate}”"):
                tests = fit_linear(
                    replace(fit.ratings, frame=frame),
                    fit.factors,
                    covariates=[*covariate_terms(fit), bend],
                    random=fit.random,
                ).terms()
        except InputError:  # The line cannot bend, as when the covariate has only two values.
            return np.nan
        return float(tests["p"][tests["term"] == bend].iloc[0])

    @cached_property
    def quantity_origin(self) -> Origin:
        measure = f"{self.quantity.name}, expected by the linear model of {crossed(self.fit)}"
        return self.origin.about(measure=measure)

    def expected(self, means: Means) -> pd.DataFrame:
        fit = self.fit
        mean_of_rating = means.mean_of_cell[fit.grid.cell_of(fit.ratings)]
        answers = pd.Series(self.observed).groupby(mean_of_rating)
        return means.cells(fit.counts).assign(
            mean_observed=answers.mean(), sd_observed=answers.std()
        )

    def contrasts(self, means: Means) -> pd.DataFrame:
        """With a bound, this adds two one-sided tests, with Šidák's adjustment as in emmeans."""
        table = super().contrasts(means)
        if not self.bound:
            return table
        difference, se = means.differences
        block = means.block[means.a]
        tests = np.bincount(block, ~np.isnan(difference))[block]
        alone = np.minimum(lower_tail((np.abs(difference) - self.bound) / se, means.df), 1 - 1e-16)
        return table.assign(p_equivalent=-np.expm1(tests * np.log1p(-alone)))

    def gaps(self, means: Means) -> pd.DataFrame:
        return self.contrasts(means)

    def combined(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        estimates = self.fit.outcome.estimates
        return *estimates.combine(weights), estimates.df(weights)

    @property
    def cell_weights(self) -> Floats:
        return self.fit.counts.astype(float)

    def expected_at(self, covariate: str, value: float, weights: Floats) -> list[float]:
        """Any other covariate is held at its mean."""
        fit = self.fit
        row = weights[None] @ fit.mean_weights(covariate, value)
        estimate, se = fit.outcome.estimates.combine(row)
        margin = critical_t(fit.alpha, fit.outcome.estimates.df(row)) * se
        return [estimate[0], estimate[0] - margin[0], estimate[0] + margin[0]]

    def number(self, value: float) -> str:
        return self.quantity.long(value)

    def gap(self, value: float) -> str:
        return self.number(abs(value))

    def bound_in_words(self, is_brief: bool = False) -> str:
        return f"{self.bound:,.10g}"

    def size_of_difference(self, difference: float) -> str:
        in_sds = fixed(abs(difference) / self.fit.total_sd)
        return f"by {self.gap(difference)}, or {in_sds} standard deviations"
