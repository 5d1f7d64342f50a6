"""Fits the ordinal model to whatever the ratings can support, and says what they cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal import simplifying
from fairdash.stats.ordinal.cell_checks import design_warnings, finite_cells, nothing_to_fit
from fairdash.stats.ordinal.laplace import Floats, Indices, Maximum
from fairdash.stats.ordinal.likelihood import LARGEST_SD, Problem
from fairdash.stats.ordinal.small_sample import Stratum, item_strata

# Curvature below which the likelihood has no peak, only a ridge running to infinity.
_FLAT = 1e-5
_AS_IF_INFINITE = 10_000  # degrees of freedom


@dataclass(frozen=True)
class Estimates:
    """Thresholds and a mean for every cell of the grid, known up to a common shift; then the rest
    of a `Problem`'s parameters."""

    used_levels: Indices  # the rating codes that the thresholds lie between
    values: Floats
    covariance: Floats
    unknown: Floats  # columns: the directions in which the ratings say nothing
    strata: Sequence[Stratum] = ()  # with none, every test has infinite degrees of freedom

    @classmethod
    def none(cls, size: int) -> "Estimates":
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
        variance = _variances(weights, self.covariance)
        return (
            np.where(estimable, weights @ self.values[:size], np.nan),
            np.where(estimable, np.sqrt(variance), np.nan),
        )

    def df(self, weights: Floats) -> Floats:
        """The degrees of freedom of each row's standard error."""
        if not self.strata:
            return np.full(len(weights), np.inf)
        own, shares = _variances(weights, self.covariance), []
        for stratum in self.strata:
            whole = np.minimum(own, _variances(weights, stratum.whole))
            shares.append(_variances(weights, stratum.covariance) / np.maximum(whole, 1e-300))
        return self._df(shares, len(weights))

    def df_column(self, df: Floats, se: Floats) -> dict[str, Floats]:
        """For a table. It has none where every test is a z test."""
        return {"df": np.where(np.isnan(se), np.nan, df)} if self.strata else {}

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
        """By Satterthwaite's rule, for the stratum that leaves the fewest."""
        df = np.full(count, np.inf)
        for stratum, share in zip(self.strata, shares, strict=True):
            df = np.minimum(df, stratum.df / np.clip(share, 1e-6, 1) ** 2)
        return np.where(df > _AS_IF_INFINITE, np.inf, df)


def _variances(weights: Floats, covariance: Floats) -> Floats:
    size = weights.shape[1]
    return np.asarray(np.maximum(((weights @ covariance[:size, :size]) * weights).sum(axis=1), 0))


@dataclass(frozen=True)
class Outcome:
    model: ModelSpec  # after any simplifying; a term whose variance is zero is still in it
    estimates: Estimates
    warnings: list[str]
    simplified: list[str] = field(default_factory=list)  # the warnings that put no result in doubt
    log_likelihood: float = np.nan
    problem: Problem | None = None
    parameters: Floats = field(default_factory=lambda: np.zeros(0))  # the problem's

    @property
    def fitted(self) -> Sequence[int]:
        """The cells that have a finite mean."""
        return self.problem.cells.tolist() if self.problem else ()

    @property
    def spreads(self) -> list[tuple[Effects, Floats]]:
        """Each random term, with its parameters."""
        effects = self.problem.effects if self.problem else []
        return list(zip(effects, split_parameters(effects, self.parameters), strict=True))


def estimate(ratings: Ratings, model: ModelSpec, grid: CellGrid) -> Outcome:
    """Fit a separate mean to each cell that has a finite one. The ratings must be `usable`."""
    rating, cell = ratings.frame["rating"].to_numpy(dtype=np.intp), grid.cell_of(ratings)
    nothing = Estimates.none(len(grid) + len(model.covariates))
    if verdict := nothing_to_fit(ratings, rating, cell, ratings.codes("participant")):
        return Outcome(model, nothing, [verdict])

    finite, warnings = finite_cells(ratings, grid, rating, cell)
    if not finite.size:
        return Outcome(model, nothing, [*warnings, "No cell is left to compare."])
    warnings += design_warnings(ratings, grid, rating)

    # A cell at one end is fitted perfectly by an infinite mean, so it adds nothing to the
    # likelihood, and leaving it out gives the others their exact limiting estimates.
    rows = np.flatnonzero(np.isin(cell, finite))
    steps: list[simplifying.Step] = []
    while True:
        problem = Problem(ratings, steps[-1].model if steps else model, cell, rows)
        if not (step := simplifying.before_fitting(problem)):
            maximum, basis = problem.maximise(np.eye(len(finite))[:, 1:], measure=True)
            steps = [step.judged(maximum.log_likelihood) for step in steps]
            if not (step := simplifying.after_fitting(problem, maximum)):
                break
        steps.append(step)
    if not problem.trusts(maximum):
        cause = (
            "each person's answers are almost perfectly predictable"
            if max([0, *problem.largest_sds(maximum.parameters)]) > LARGEST_SD
            else "the ratings do not settle on one best answer"
        )
        verdict = f"The model did not converge: {cause}. Use fewer factors, or the Wilcoxon tests."
        return Outcome(model, nothing, [*warnings, verdict])

    maximum, zeros = _with_exact_zeros(problem, maximum)
    estimates, has_ridge = _on_the_grid(problem, maximum, basis, len(grid))
    if problem.model.small_sample and problem.model.groups:
        estimates = _for_few_items(estimates, problem, maximum.parameters, len(grid))
    if has_ridge:
        apart = "some cells" + ", or at some values of a covariate," * bool(model.covariates)
        warnings.append(
            f"The ratings of {apart} do not overlap those of the others, so the model cannot "
            "say how far apart they are. Contrasts across that gap and the letters are withheld; "
            "the Wilcoxon tests still apply."
        )
    return Outcome(
        problem.model,
        estimates,
        [*warnings, *(step.verdict for step in steps), *zeros],
        [step.verdict for step in steps if step.harmless] + zeros * (not model.is_plain),
        maximum.log_likelihood,
        problem,
        maximum.parameters,
    )


def _with_exact_zeros(problem: Problem, maximum: Maximum) -> tuple[Maximum, list[str]]:
    parameters, verdicts = maximum.parameters.copy(), []
    for effects, own in zip(
        problem.effects, split_parameters(problem.effects, parameters), strict=True
    ):
        if np.abs(own).max() < simplifying.ZERO_SD:
            own[:] = 0
            verdicts.append(simplifying.zero_verdict(effects.term, len(problem.effects) == 1))
    return replace(maximum, parameters=parameters), verdicts


def _for_few_items(found: Estimates, problem: Problem, parameters: Floats, cells: int) -> Estimates:
    added, strata = item_strata(problem, parameters)
    places = np.append(problem.cells, cells + np.arange(len(problem.covariates)))
    placed = np.eye(len(found.values))[:, found.thresholds + places]
    return replace(
        found,
        covariance=found.covariance + placed @ added @ placed.T,
        strata=[stratum.placed(placed) for stratum in strata],
    )


def _on_the_grid(
    problem: Problem, maximum: Maximum, basis: Floats, cells: int
) -> tuple[Estimates, bool]:
    """With a place for every cell; and whether some estimate runs to infinity."""
    thresholds = len(problem.used_levels) - 1
    identity = np.eye(len(basis) + cells - len(problem.cells))
    absent = thresholds + np.setdiff1d(np.arange(cells), problem.cells)
    placed = np.delete(identity, absent, axis=1)
    curvatures, directions = np.linalg.eigh(maximum.information)
    directions = placed @ basis @ directions
    flat = curvatures < _FLAT
    # A variance that the ratings leave open does not make any mean unknown.
    fixed = thresholds + cells + len(problem.covariates)
    ridges = directions[:, flat & (np.abs(directions[:fixed]).sum(axis=0) > 0.1)]
    estimates = Estimates(
        problem.used_levels,
        values=placed @ maximum.parameters,
        covariance=(directions[:, ~flat] / curvatures[~flat]) @ directions[:, ~flat].T,
        unknown=np.hstack([identity[:, absent], ridges]),
    )
    return estimates, bool(ridges.size)
