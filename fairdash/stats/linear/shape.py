"""Warnings for answers whose shape a linear model describes poorly."""

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import sum_by
from fairdash.stats.models.cells import CellGrid

_PILED = 0.15  # of all the answers, at one end
_FEWEST_PILED = 5
_UNEVEN = 2.0  # the widest cell's SD, over the narrowest's
_FEWEST_FOR_AN_SD = 5
_BEYOND_CHANCE = 0.01


def piled_at_an_end(ratings: Ratings) -> list[str]:
    """Warn if an end holds 15% of the answers, and more than any answer between the ends does.

    If the measure's ends are not known, the lowest and highest answers stand in for them.
    """
    values, counts = np.unique(ratings.values, return_counts=True)
    low, high = ratings.bounds if np.isfinite(ratings.bounds).all() else values[[0, -1]]
    inner = counts[(values > low) & (values < high)]
    # On a scale of a few points, 15% is no more than an even share.
    even_share = len(ratings) / (len(inner) + 2)
    fewest = max(_PILED * len(ratings), 1.5 * even_share, inner.max(initial=0) + 1, _FEWEST_PILED)
    piles = [
        f"{count / len(ratings):.0%} are at the {name} ({end:,.10g})"
        for name, end in (("bottom", low), ("top", high))
        if (count := counts[values == end].sum()) >= fewest
    ]
    if not piles or len(values) == 1:
        return []
    return [
        f"The answers pile up at {'an end' if len(piles) == 1 else 'both ends'}: "
        f"{' and '.join(piles)}. This test assumes a bell shape, so it is only approximate. The "
        "Wilcoxon tests assume none."
    ]


def uneven_spread(ratings: Ratings, grid: CellGrid) -> list[str]:
    """Warn if one cell's SD is twice another's, and Brown and Forsythe's test rules out chance."""
    cell = grid.cell_of(ratings)
    values = ratings.values - ratings.values.mean()
    counts = np.bincount(cell)
    cells = np.flatnonzero(counts >= _FEWEST_FOR_AN_SD)
    if len(cells) < 2:
        return []
    means = sum_by(cell, values, len(counts)) / np.maximum(counts, 1)
    squares = sum_by(cell, (values - means[cell]) ** 2, len(counts))
    sds = np.sqrt(squares[cells] / (counts[cells] - 1))
    if sds.max() <= max(_UNEVEN * sds.min(), 1e-9 * values.std()):
        return []

    from scipy.stats import levene

    with np.errstate(divide="ignore", invalid="ignore"):  # A cell's answers may all be alike.
        if levene(*(values[cell == each] for each in cells)).pvalue >= _BEYOND_CHANCE:
            return []
    widest, narrowest = grid.names(cells[[sds.argmax(), sds.argmin()]])
    return [
        f"The spread is very uneven: the SD is {_rounded(sds.max())} in “{widest}” but "
        f"{_rounded(sds.min())} in “{narrowest}”, so check the result with the Wilcoxon tests, as "
        "the model assumes one spread for all."
    ]


def _rounded(value: float) -> str:
    """Write three significant figures, with no exponent."""
    return f"{float(f'{value:.3g}'):,.12g}"
