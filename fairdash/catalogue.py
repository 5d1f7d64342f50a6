"""Every kind of analysis, by its page; and the set that the command and the report run."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.model import EVERY_CELL, SUPPORTED, Choice
from fairdash.analyses.participants import Participants
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import default_layout
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.errors import InputError
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.choosing import DESIGN
from fairdash.stats.ordinal import require_alpha
from fairdash.stats.summaries import default_cut
from fairdash.studies.analyses.check import Check
from fairdash.studies.analyses.grades import Grades
from fairdash.studies.analyses.heatmap import PaperHeatmap
from fairdash.studies.analyses.model import PaperModel

KINDS: dict[str, list[type[Analysis]]] = {
    "Preferences": [PaperHeatmap, Difference, Distribution, Participants],
    "Comparisons": [PaperModel, Wilcoxon, Grades, Check],
}


def page_of(analysis: Analysis) -> str:
    return next(page for page, kinds in KINDS.items() if analysis.view in [k.view for k in kinds])


@dataclass(frozen=True)
class Asked:
    """What the command and the report may be told to analyse."""

    factors: Sequence[str] | None = None
    by: str | None = None
    alpha: float = 0.05
    covariates: Sequence[str] = ()
    random: Sequence[str] | None = None


def overview(ratings: Ratings, factors: Sequence[str] | None) -> list[Analysis]:
    factors = factors or default_factors(ratings)
    layout = default_layout(ratings, factors)
    return [PaperHeatmap(**vars(layout)), Distribution(bars=factors[0], cut=default_cut(ratings))]


def standard_tests(ratings: Ratings, asked: Asked) -> tuple[list[Analysis], str | None]:
    """The model and each factor's Wilcoxon tests; and the factor to repeat them all by.

    Without factors, the model has those that the Comparisons page opens on.
    """
    factors, by = asked.factors, asked.by
    if not factors:
        usual, usual_by = PaperModel.usual(ratings)
        by = by or usual_by
        factors = [factor for factor in usual if factor not in (by, *asked.covariates)] or usual
    require_alpha(asked.alpha)
    ratings.require(factors)
    kind: Choice = PaperModel.usual_model(ratings) if asked.random is None else "own"
    kind = DESIGN if [*(asked.random or ())] == [DESIGN] else kind
    model = PaperModel(
        factors=factors,
        alpha=asked.alpha,
        covariates=asked.covariates,
        model=kind,
        random=asked.random or () if kind == "own" else (),
        of=EVERY_CELL if kind == "plain" else SUPPORTED,
    )
    model.spec(ratings).usable(ratings)  # a mistyped name is refused once, not in each stratum
    return [model, *(Wilcoxon(factor=factor, alpha=asked.alpha) for factor in factors)], by


def attempt(analysis: Analysis, ratings: Ratings) -> Result:
    """Among several analyses, one that is refused says why, and the rest go on."""
    try:
        result = analysis.run(ratings)
        _ = result.chart  # it is made on first use, and may be too large
        return result
    except InputError as error:
        return Result("These ratings cannot be analysed this way", ratings, warnings=[str(error)])
