"""The analyses that `fairdash analyze` and a report run when nobody has chosen any."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.model import EVERY_CELL, SUPPORTED, Choice
from fairdash.analyses.registry import heatmap_for, model_for
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import default_layout
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.errors import InputError
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.models.design_terms import DESIGN
from fairdash.stats.ordinal.fit import require_alpha
from fairdash.stats.summaries import default_cut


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
    heatmap = heatmap_for(ratings)(**vars(layout))
    return [heatmap, Distribution(bars=factors[0], cut=default_cut(ratings))]


def standard_tests(ratings: Ratings, asked: Asked) -> tuple[list[Analysis], str | None]:
    """The model and each factor's Wilcoxon tests; and the factor to repeat them all by.

    Without factors, the model has those that the Comparisons page opens on.
    """
    model_kind = model_for(ratings)
    factors, by = asked.factors, asked.by
    if not factors:
        usual, usual_by = model_kind.usual(ratings)
        by = by or usual_by
        factors = [factor for factor in usual if factor not in (by, *asked.covariates)] or usual
    require_alpha(asked.alpha)
    ratings.require(factors)
    choice: Choice = model_kind.usual_model(ratings) if asked.random is None else "own"
    if list(asked.random or ()) == [DESIGN]:
        choice = DESIGN
    model = model_kind(
        factors=factors,
        alpha=asked.alpha,
        covariates=asked.covariates,
        model=choice,
        random=asked.random or () if choice == "own" else (),
        of=EVERY_CELL if choice == "plain" else SUPPORTED,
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
