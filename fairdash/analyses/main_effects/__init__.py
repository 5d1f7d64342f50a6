"""The main-effects view: a row for each level of any number of factors.

It serves conjoint experiments, and vignette studies that vary more factors than a mixed model can
cross. `overall` makes the result for everybody, and `by_subgroup` the one that compares subgroups.
"""

from collections.abc import Sequence

from fairdash.analyses.analysis import Result
from fairdash.analyses.main_effects.by_subgroup import subgroups_result
from fairdash.analyses.main_effects.overall import overall_result
from fairdash.charts.levels import MOST_SERIES
from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.stats.choices.main_effects import MainEffects
from fairdash.stats.choices.subgroups import Subgroups
from fairdash.stats.summaries import default_cut


def main_effects_result(
    ratings: Ratings,
    factors: Sequence[str],
    by: str | None = None,
    alpha: float = 0.05,
    cut: int | None = None,
) -> Result:
    """Show each factor's marginal means, side by side for the levels of `by` if it is given.

    Ordinal ratings are shown as the share from `cut` upwards. Other kinds ignore `cut`.
    """
    cut = (cut or default_cut(ratings)) if ratings.kind == "ordinal" else None
    if not by:
        return overall_result(MainEffects(ratings, factors, cut=cut, alpha=alpha))
    if (count := len(ratings.levels(by))) > MOST_SERIES:
        raise InputError(
            f"“{by}” has {count:,} levels, and at most {MOST_SERIES} can stand side by side. "
            "Choose another factor, or filter it."
        )
    return subgroups_result(Subgroups(ratings, factors, by, cut=cut, alpha=alpha))
