"""The analyses that `fairdash analyze` and a report run when nobody has chosen any."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.measures import measure_of
from fairdash.analyses.model import EVERY_CELL, SUPPORTED, Choice
from fairdash.analyses.registry import heatmap_for, model_for
from fairdash.analyses.scale_items import ScaleItems
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import default_layout
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.errors import InputError
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.models.design_terms import DESIGN
from fairdash.stats.summaries import default_cut


@dataclass(frozen=True)
class AnalysisOptions:
    """The options of `fairdash analyze` and `fairdash report` that say what to analyse."""

    factors: Sequence[str] | None = None
    by: str | None = None
    alpha: float = 0.05
    covariates: Sequence[str] = ()
    random: Sequence[str] | None = None


def overview(ratings: Ratings, factors: Sequence[str] | None) -> list[Analysis]:
    """A heatmap and a distribution of these factors, or of the default factors."""
    factors = factors or default_factors(ratings)
    layout = default_layout(ratings, factors)
    heatmap = heatmap_for(ratings)(**vars(layout))
    cut = default_cut(ratings) if measure_of(ratings).has_cut else None
    analyses = [heatmap, Distribution(bars=factors[0], cut=cut)]
    return [*analyses, ScaleItems()] if ratings.composite else analyses


def standard_tests(ratings: Ratings, asked: AnalysisOptions) -> tuple[list[Analysis], str | None]:
    """The model that suits the measure, followed by Wilcoxon tests of each of its factors.

    Also returns the factor whose levels should be analysed one at a time, if there is one. If no
    factors were asked for, the model has those that the Comparisons page opens on.
    """
    model_kind = model_for(ratings)
    factors = asked.factors
    by = asked.by
    if not factors:
        defaults, default_by = model_kind.default_factors(ratings)
        by = by or default_by
        factors = [
            factor for factor in defaults if factor not in (by, *asked.covariates)
        ] or defaults
    require_alpha(asked.alpha)
    ratings.require(factors)
    choice: Choice
    if asked.random is None:
        choice = model_kind.default_model(ratings)
    elif list(asked.random) == [DESIGN]:
        choice = DESIGN
    else:
        choice = "own"
    model = model_kind(
        factors=factors,
        alpha=asked.alpha,
        covariates=asked.covariates,
        model=choice,
        random=(asked.random or ()) if choice == "own" else (),
        of=EVERY_CELL if choice == "plain" else SUPPORTED,
    )
    # Check the names now, so that a mistyped one is refused once and not for each level of `by`.
    if ratings.kind != "choice" and not model.shows_main_effects:
        model.spec(ratings).usable(ratings)
    # A rank test of a choice's condition would average over the options, and always find nothing.
    ranked = [factor for factor in factors if factor == ratings.options or not ratings.options]
    return [model, *(Wilcoxon(factor=factor, alpha=asked.alpha) for factor in ranked)], by


def run_or_explain(analysis: Analysis, ratings: Ratings) -> Result:
    """Run an analysis. If it is refused, return a result that says why, so others can go on."""
    try:
        result = analysis.run(ratings)
        _ = result.chart  # Draw it now, because a chart that is too large is refused too.
        return result
    except InputError as error:
        return Result("These ratings cannot be analysed this way", ratings, warnings=[str(error)])
