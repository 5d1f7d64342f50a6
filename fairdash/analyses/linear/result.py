"""Adds what only the linear model has to its `Result`: its checks, tables, methods and scripts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fairdash.analyses.analysis import Detail, Result
from fairdash.analyses.linear.comparison import LinearComparison
from fairdash.analyses.linear.residuals import residuals_chart
from fairdash.analyses.linear.scripts import linear_scripts
from fairdash.analyses.model import methods, sentences
from fairdash.analyses.model.comparison import higher_first
from fairdash.analyses.model.curve import curve_details
from fairdash.analyses.model.details import pairs_detail, shared_tables, table_details
from fairdash.analyses.model.result import json_data, result_of
from fairdash.analyses.scripts import methods as paragraph
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.numbers import fixed

# The note under each table, by its key in links.
_NOTES = {
    "contrasts": (
        "a minus b, in the answers' own units. P and the interval are adjusted. Standardised "
        f"effect size: {GLOSSARY['Standardised effect size']}"
    ),
    "cells": (
        "The model's means, beside the mean and standard deviation of the answers themselves. "
        + GLOSSARY["Letters"]
    ),
    "terms": (
        "Type II F tests: each term given all that do not contain it, with Satterthwaite's degrees "
        "of freedom. Holm's p allows for the number of terms."
    ),
    "slopes": "The change in the mean for each unit of the covariate. Intervals are not adjusted.",
    "coefficients": (
        "The intercept, then effects against the baseline levels, which have no row; named as in R."
    ),
    "random": (
        "How much people and items differ, as SDs in the answers' own units. The residual is what "
        "the model leaves unexplained. A correlation is with the first effect of its term."
    ),
}
_FIT = "The model was fitted by REML, and its degrees of freedom are Satterthwaite's."
_LEAST_SQUARES = "The model was fitted by least squares."


def linear_result(comparison: LinearComparison, reason: str, warnings: Sequence[str]) -> Result:
    """The result of one linear model. `reason` and `warnings` come from `Model.explain`."""
    fit = comparison.fit
    result = result_of(comparison, reason, warnings, partial(_json_data, comparison))
    if not comparison.has_pairs:
        return result
    return replace(
        result,
        warnings=[*result.warnings, *fit.shape_warnings],
        sentences=[*result.sentences, _effect_size_sentence(comparison)],
        small_print=sentences.small_print(comparison, _FIT if fit.random else _LEAST_SQUARES),
        details=_details(comparison),
        methods=_methods_paragraph(comparison),
        scripts=linear_scripts(comparison),
    )


def _effect_size_sentence(comparison: LinearComparison) -> str:
    """The widest gap between two compared means, in the answers' units and in their SD."""
    gaps = [np.nan_to_num(np.abs(means.differences[0]), nan=-1) for means in comparison.means]
    family = int(np.argmax([gap.max(initial=-1) for gap in gaps]))
    means, pair = comparison.means[family], int(gaps[family].argmax())
    names = comparison.names(means, means.grid.factors)
    top, bottom = higher_first(means, pair)
    gap, sd = gaps[family][pair], comparison.fit.total_sd
    subject = "The widest gap" if sum(map(len, gaps)) > 1 else "The gap"
    return (
        f"{subject}, between “{names[top]}” and “{names[bottom]}”, is {comparison.gap(gap)}. "
        f"Single answers have an SD of {comparison.number(sd)}, so that is a standardised effect "
        f"size of {fixed(gap / sd)}."
    )


def _details(comparison: LinearComparison) -> dict[str, Detail]:
    """Every further chart and table that this model has, in the order of their buttons."""
    tables = shared_tables(comparison)
    tables["cells"] = lambda: comparison.by_mean(comparison.expected)
    return {
        **pairs_detail(comparison),
        **curve_details(comparison),
        "fit": Detail("Does it fit?", partial(residuals_chart, comparison)),
        **table_details(comparison, tables, _NOTES),
    }


def _methods_paragraph(comparison: LinearComparison) -> str:
    fit = comparison.fit
    name, tests = "linear model (least squares)", "F tests"
    if fit.random:
        name = "linear mixed model (REML)"
        tests = "F tests and Satterthwaite's degrees of freedom"
    return paragraph(
        fit.ratings,
        *methods.the_model(fit, name),
        *methods.the_term_tests(fit, tests),
        *methods.the_contrasts(comparison),
        "Each standardised effect size (d) is a difference divided by the model's total standard "
        f"deviation, {comparison.number(comparison.fit.total_sd)}.",
        *methods.the_equivalence_tests(comparison),
    )


def _json_data(comparison: LinearComparison) -> dict[str, Any]:
    fit = comparison.fit
    tables = {
        "coefficients": fit.coefficients(),
        "terms": fit.terms(),
        "random_effects": fit.random_effects(),
        "cells": fit.cells(),
        "contrasts": fit.contrasts(),
    }
    data = json_data(comparison, {"residual_sd": fit.residual_sd}, tables)
    data["warnings"] += fit.shape_warnings
    return data
