"""Assembles the `Result` of a fitted ordinal model, or of one model for each level of a factor."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from fairdash.analyses.analysis import Detail, Result
from fairdash.analyses.model import charts, methods, sentences
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.conclusion import conclusion
from fairdash.analyses.model.details import TABLES, details
from fairdash.analyses.model.headline import headline
from fairdash.analyses.model.scripts import model_scripts
from fairdash.charts.chart import Listing
from fairdash.ratings.table import Ratings
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.strata import concat_strata
from fairdash.wording.glossary import LETTER_CAVEATS

_MISSING_CELLS = "An average needs every cell behind it. Compare every cell instead, under Pairs."
_NO_SHARES = (
    "Every rating that the model uses is on one side of the cut, so it has no share to "
    "compare, and the results are in log odds. Choose another cut under Units."
)


def result_of(comparison: Comparison, reason: str, model_warnings: Sequence[str]) -> Result:
    """The result of one model. `reason` and `model_warnings` come from `Model.explain`."""
    fit = comparison.fit
    title = headline(comparison)
    warnings = list(model_warnings)
    data = partial(_json_data, comparison)
    if not fit.outcome.problem or not any(means.compared.any() for means in comparison.means):
        every_family_has_pairs = all(len(means.a) > 0 for means in comparison.means)
        if fit.cells_compared and every_family_has_pairs:
            warnings.append(_MISSING_CELLS)
        return Result(title, fit.ratings, warnings=warnings, data=data)

    has_estimates = any(not np.isnan(means.values[0]).all() for means in comparison.means)
    if has_estimates and comparison.wants_shares and not comparison.has_shares:
        warnings.append(_NO_SHARES)
    # A saved picture has no warnings beside it, so the chart's subtitle has to carry this one.
    lacks_terms = any(term != PEOPLE for term in fit.sampling.lacking(fit.outcome.model))
    draw = partial(charts.means_plot, comparison, title, too_sure=bool(warnings) and lacks_terms)
    # R's clmm needs more than two participants.
    people_by_cell = fit.people(fit.means(fit.every_cell))
    r_can_fit = people_by_cell[list(fit.fitted)].max() > 2
    # A visitor who asks about equivalence should see the answer without opening anything.
    in_view = [*sentences.equivalence_sentences(comparison), reason, *sentences.left_out(fit)]
    return Result(
        headline=title,
        ratings=fit.ratings,
        draw=draw if has_estimates else None,
        warnings=warnings + sentences.misfit_warnings(comparison),
        sentences=[
            *sentences.term_sentences(fit),
            *sentences.spread_sentences(fit),
            *fit.outcome.simplified,
        ],
        small_print=sentences.small_print(comparison),
        details=details(comparison, fit.outcome.problem),
        methods=methods.methods_paragraph(comparison),
        scripts=model_scripts(comparison) if r_can_fit else None,
        data=data,
        reason=" ".join(in_view).strip(),
        conclude=partial(conclusion, comparison),
    )


def result_of_each_level(
    results: Mapping[str, Result], ratings: Ratings, factors: Sequence[str], by: str, alpha: float
) -> Result:
    """Combine the results of one model for each level of `by`. `results` is keyed by level."""
    origin = ratings.origin.about(measure=f"Ordinal model of {' × '.join(factors)}", alpha=alpha)

    def combined_table(key: str) -> Listing:
        tables = {
            level: result.details[key].content.table
            for level, result in results.items()
            if key in result.details
        }
        _, note = TABLES[key]
        return Listing(note, concat_strata(tables, by), origin)

    combined = {}
    for key in ("terms", *TABLES):  # The term tests come first, so the page opens on them.
        if any(key in result.details for result in results.values()):
            label, _ = TABLES[key]
            combined[key] = Detail(label, partial(combined_table, key))
    return Result(
        headline=f"{len(results)} separate models, one for each {by}",
        ratings=ratings,
        warnings=ratings.complete([by]).set_aside,
        small_print=LETTER_CAVEATS,
        details=combined,
        parts={f"{by} {level}": result for level, result in results.items()},
    )


def _json_data(comparison: Comparison) -> dict[str, Any]:
    fit = comparison.fit
    tables = {
        "coefficients": fit.coefficients(),
        "deviance": fit.deviance(),
        "random_effects": fit.random_effects(),
        "cells": fit.cells(),
        "contrasts": fit.contrasts(),
        "shares": fit.shares(cut=comparison.quantity.cut),
    }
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
        "log_likelihood": fit.log_likelihood,
        "participant_sd": fit.participant_sd,
        **{name: table.to_dict("records") for name, table in tables.items()},
    }
