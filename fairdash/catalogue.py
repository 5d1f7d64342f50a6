"""Every kind of analysis, by its page; and the set that the command and the report run."""

from collections.abc import Sequence

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import default_layout
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.errors import InputError
from fairdash.ratings.design import leading_factors, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal import require_alpha
from fairdash.stats.summaries import default_cut
from fairdash.studies.analyses.check import Check
from fairdash.studies.analyses.grades import Grades
from fairdash.studies.analyses.heatmap import PaperHeatmap
from fairdash.studies.analyses.model import PaperModel

KINDS: dict[str, list[type[Analysis]]] = {
    "Preferences": [PaperHeatmap, Difference, Distribution],
    "Comparisons": [PaperModel, Wilcoxon, Grades, Check],
}


def overview(ratings: Ratings, factors: Sequence[str] | None) -> list[Analysis]:
    factors = factors or leading_factors(ratings, usable_factors(ratings))
    layout = default_layout(ratings, factors)
    return [PaperHeatmap(**vars(layout)), Distribution(bars=factors[0], cut=default_cut(ratings))]


def standard_tests(
    ratings: Ratings, factors: Sequence[str] | None, by: str | None, alpha: float
) -> tuple[list[Analysis], str | None]:
    """The model and each factor's Wilcoxon tests; and the factor to repeat them all by.

    Without `factors`, the model is the one that the Comparisons page opens on.
    """
    if not factors:
        usual, usual_by = PaperModel.usual(ratings)
        by = by or usual_by
        factors = [factor for factor in usual if factor != by] or usual
    require_alpha(alpha)
    ratings.require(factors)
    tests = [Wilcoxon(factor=factor, alpha=alpha) for factor in factors]
    return [PaperModel(factors=factors, alpha=alpha), *tests], by


def attempt(analysis: Analysis, ratings: Ratings) -> Result:
    """Among several analyses, one that is refused says why, and the rest go on."""
    try:
        result = analysis.run(ratings)
        _ = result.chart  # it is made on first use, and may be too large
        return result
    except InputError as error:
        return Result("These ratings cannot be analysed this way", ratings, warnings=[str(error)])
