"""Assembles the `Result` of a fitted model, or of one model for each level of a factor."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import Detail, Result
from fairdash.analyses.model import charts, sentences
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.conclusion import conclusion
from fairdash.analyses.model.curve import slope_sentences
from fairdash.analyses.model.details import TABLES
from fairdash.analyses.model.effects import effects
from fairdash.analyses.model.headline import headline
from fairdash.charts.chart import Listing
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.strata import concat_strata
from fairdash.wording.glossary import LETTER_CAVEATS

_MISSING_CELLS = (
    "An average needs every cell behind it. Compare every cell instead, under More options."
)


def result_of(
    comparison: Comparison,
    reason: str,
    model_warnings: Sequence[str],
    data: Callable[[], dict[str, Any]],
) -> Result:
    """The parts of a result that are alike for every kind of model.

    If the comparison `has_pairs`, the caller adds its small print, details, methods and scripts.
    """
    fit = comparison.fit
    title = headline(comparison)
    warnings = list(model_warnings)
    if not comparison.has_pairs:
        every_family_has_pairs = all(len(means.a) > 0 for means in comparison.means)
        if fit.cells_compared and every_family_has_pairs:
            warnings.append(_MISSING_CELLS)
        return Result(title, fit.ratings, warnings=warnings, data=data)

    has_estimates = any(not np.isnan(means.values[0]).all() for means in comparison.means)
    # A saved picture has no warnings beside it, so the chart's subtitle has to carry this one.
    lacks_terms = any(term != PEOPLE for term in fit.sampling.lacking(fit.outcome.model))
    draw = partial(charts.means_plot, comparison, title, too_sure=bool(warnings) and lacks_terms)
    # A visitor who asks about slopes or equivalence should see the answer without opening anything.
    in_view = [
        *_about_slopes(comparison),
        *sentences.equivalence_sentences(comparison),
        reason,
        *sentences.left_out(fit),
    ]
    return Result(
        headline=title,
        ratings=fit.ratings,
        draw=draw if has_estimates else None,
        warnings=warnings + sentences.misfit_warnings(comparison),
        sentences=[
            *sentences.term_sentences(fit),
            *sentences.spread_sentences(comparison),
            *fit.outcome.simplified,
        ],
        data=data,
        reason=" ".join(in_view).strip(),
        conclude=partial(conclusion, comparison),
        effects=partial(effects, comparison),
        model_warnings=sentences.misfit_warnings(comparison),
    )


def _about_slopes(comparison: Comparison) -> list[str]:
    """A sentence for each term that lets a covariate's slope differ by a factor."""
    of_curves = slope_sentences(comparison)
    return [
        sentences.with_p_values(of_curves.get(term, claim), test)
        for term, (claim, test) in sentences.term_claims(comparison.fit).items()
        if len(term) > 1 and term[-1] in comparison.fit.covariates
    ]


def result_of_each_level(
    results: Mapping[str, Result], ratings: Ratings, by: str, origin: Origin
) -> Result:
    """Combine the results of one model for each level of `by`. `results` is keyed by level."""

    def combined_table(details: Mapping[str, Detail]) -> Listing:
        tables = {level: detail.content.table for level, detail in details.items()}
        first = next(iter(details.values())).content
        assert isinstance(first, Listing)
        return Listing(first.note, concat_strata(tables, by), origin)

    combined = {}
    for key in ("terms", *TABLES):  # The term tests come first, so the page opens on them.
        details = {
            level: each.details[key] for level, each in results.items() if key in each.details
        }
        if details:
            combined[key] = Detail(TABLES[key], partial(combined_table, details))
    return Result(
        headline=f"{len(results)} separate models, one for each {by}",
        ratings=ratings,
        warnings=ratings.complete([by]).set_aside,
        small_print=LETTER_CAVEATS,
        details=combined,
        parts={f"{by} {level}": result for level, result in results.items()},
    )


def json_data(
    comparison: Comparison, figures: Mapping[str, float], tables: Mapping[str, pd.DataFrame]
) -> dict[str, Any]:
    """What `fairdash analyze --json` prints, given this kind of model's own figures and tables."""
    fit = comparison.fit
    if fit.asked.slopes_by:
        tables = {**tables, "slopes": fit.slopes()}
    return {
        "factors": fit.factors,
        "covariates": fit.covariates,
        "random": fit.random,
        "left_out": fit.left_out,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "warnings": [
            *fit.warnings,
            *sentences.lacking(fit),
            *sentences.misfit_warnings(comparison),
        ],
        **figures,
        "participant_sd": fit.participant_sd,
        **{name: table.to_dict("records") for name, table in tables.items()},
    }
