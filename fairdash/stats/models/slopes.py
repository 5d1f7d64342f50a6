"""The slopes of a model's covariates, which may differ between the levels of a factor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.ratings.table import Ratings
from fairdash.stats.arrays import Floats
from fairdash.stats.models.random_effects import Columns
from fairdash.stats.models.spec import ModelSpec


@dataclass(frozen=True)
class Slope:
    """One parameter: the effect of one SD of a covariate, measured from the covariate's mean.

    With a `factor`, it is how much steeper that effect is at `level` than at the first level.
    """

    covariate: str
    factor: str = ""
    level: int = 0

    @property
    def columns(self) -> list[str]:
        return [self.factor, self.covariate] if self.factor else [self.covariate]

    @property
    def term(self) -> str:
        """The name of the term that it belongs to, as R writes it."""
        return ":".join(self.columns)


def slopes_of(model: ModelSpec, ratings: Ratings) -> list[Slope]:
    """List a model's slopes in the order of its parameters. The covariates' own come first."""
    differences = [
        Slope(covariate, factor, level)
        for covariate, factor in model.slopes_by
        for level in range(1, len(ratings.levels(factor)))
    ]
    return [*map(Slope, model.covariates), *differences]


def slope_values(slopes: Sequence[Slope], ratings: Ratings, columns: Columns, count: int) -> Floats:
    """Give what each slope multiplies at `count` points, with a row for each slope.

    `columns` describes the points. The covariates' means and SDs are those of `ratings`.
    """
    values = np.empty((len(slopes), count))
    for row, slope in zip(values, slopes, strict=True):
        observed = ratings.numbers(slope.covariate)
        row[:] = (columns(slope.covariate) - observed.mean()) / observed.std()
        if slope.factor:
            row[columns(slope.factor) != slope.level] = 0
    return values
