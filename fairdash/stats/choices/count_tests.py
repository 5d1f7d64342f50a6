"""Tests of counted choices: against an even split, and across conditions.

Where each person chose once, these are R's `binom.test`, `chisq.test` and `fisher.test`. Where
people chose several times, Pearson's statistic gets Rao and Scott's second-order correction, as in
`svychisq` of R's survey package.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, chdtrc, fdtrc

from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.stats.arrays import Floats
from fairdash.stats.choices.clustered import clustered_covariance

FISHER_DRAWS = 20_000
_FEWEST_EXPECTED = 5


class CountTest(NamedTuple):
    test: str = ""  # Its name, or "" if there was too little to test.
    statistic: float = np.nan
    df: float = np.nan
    df_residual: float = np.nan
    p: float = np.nan


def even_split_test(counts: Floats) -> CountTest:
    """Test that the options are chosen equally often. `counts` is people × options."""
    counts = counts[counts.any(axis=1)]
    people, options = counts.shape
    if options < 2 or people == 0:
        return CountTest()
    totals = counts.sum(axis=0)
    n = totals.sum()
    chisq = float(((totals - n / options) ** 2).sum() * options / n)
    if n > people:
        design_effects = n * options * _covariance_of_shares(counts)
        return _rao_scott(chisq, design_effects, options - 1, counts)
    if options == 2:
        return CountTest("Exact binomial", p=min(2 * float(bdtr(totals.min(), people, 0.5)), 1.0))
    return _chi_square(chisq, options - 1)


def association_test(counts: Floats) -> CountTest:
    """Test that the split is the same in each condition. `counts` is people × conditions × options.

    Options that nobody chose are left out.
    """
    counts = counts[counts.any(axis=(1, 2))][:, counts.any(axis=(0, 2))]
    counts = counts[:, :, counts.any(axis=(0, 1))]
    people, conditions, options = counts.shape
    if conditions < 2 or options < 2:
        return CountTest()
    table = counts.sum(axis=0)
    n = table.sum()
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / n
    chisq = float(((table - expected) ** 2 / expected).sum())
    df = (conditions - 1) * (options - 1)
    if n > people:
        by_cell = counts.reshape(people, -1)
        contrasts = np.kron(_centred_contrasts(conditions), _centred_contrasts(options))
        shares = table.ravel() / n
        weighted = contrasts * np.divide(1, shares, out=np.zeros_like(shares), where=shares > 0)
        clustered = weighted @ _covariance_of_shares(by_cell) @ weighted.T
        design_effects = np.linalg.pinv(weighted @ contrasts.T / n, rtol=1e-10) @ clustered
        return _rao_scott(chisq, design_effects, df, by_cell)
    if df == 1 or expected.min() < _FEWEST_EXPECTED:
        return _fisher(table)
    return _chi_square(chisq, df)


def _chi_square(chisq: float, df: int) -> CountTest:
    return CountTest("Chi-square", chisq, df, p=float(chdtrc(df, chisq)))


def _fisher(table: Floats) -> CountTest:
    """A table larger than 2 × 2 is simulated, with a fixed seed so that its p never changes."""
    from scipy.stats import MonteCarloMethod, fisher_exact

    counts = table.astype(np.int64)
    if counts.shape == (2, 2):
        return CountTest("Fisher", p=float(fisher_exact(counts).pvalue))
    method = MonteCarloMethod(n_resamples=FISHER_DRAWS, rng=np.random.default_rng(0))
    return CountTest("Fisher, simulated", p=float(fisher_exact(counts, method=method).pvalue))


def _rao_scott(chisq: float, design_effects: Floats, df: float, counts: Floats) -> CountTest:
    people = len(counts)
    if people < FEW_PEOPLE:
        return CountTest()
    total = float(np.trace(design_effects))
    if total > 1e-9:
        df = total**2 / float(np.trace(design_effects @ design_effects))
    else:  # Everybody chose alike, so each person counts as one choice.
        total = df * float(counts.sum()) / people
    f = chisq / total
    df_residual = df * (people - 1)
    return CountTest("Rao-Scott F", f, df, df_residual, float(fdtrc(df, df_residual, f)))


def _covariance_of_shares(counts: Floats) -> Floats:
    n = counts.sum()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / n)
    return clustered_covariance((counts - expected) / n)


def _centred_contrasts(size: int) -> Floats:
    return np.asarray(np.eye(size)[1:] - 1 / size)
