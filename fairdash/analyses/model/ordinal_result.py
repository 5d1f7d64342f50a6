"""Adds what only the ordinal model has to its `Result`: its checks, tables, methods and scripts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Detail, Result
from fairdash.analyses.model import checks, methods, sentences
from fairdash.analyses.model.curve import curve_details
from fairdash.analyses.model.details import pairs_detail, shared_tables, table_details
from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.analyses.model.people import people_detail
from fairdash.analyses.model.result import json_data, result_of
from fairdash.analyses.model.scripts import ordinal_scripts
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.numbers import fixed

# The note under each table, by its key in links.
_NOTES = {
    "contrasts": "a minus b, in log odds. P and the interval are adjusted.",
    "gaps": (
        "a minus b, in the expected share, from −1 to 1. The interval is adjusted. Whether a "
        "difference is clear is decided in log odds, so the two can disagree at the margin."
    ),
    "cells": f"Log odds from the average threshold. {GLOSSARY['Letters']}",
    "terms": (
        "Type II tests: each term given all that do not contain it. Chisq is the likelihood ratio. "
        "With sampled items, p is that of the F test, which allows for their number. Holm's p "
        "allows for the number of terms."
    ),
    "slopes": "The change in log odds for each unit of the covariate. Intervals are not adjusted.",
    "coefficients": (
        "Thresholds, then effects against the baseline levels, which have no row; named as in R. "
        f"Odds ratio: {GLOSSARY['Odds ratio']}"
    ),
    "random": (
        "How much people and items differ, as SDs in log odds. A correlation is with the first "
        "effect of its term."
    ),
}
_NO_SHARES = (
    "Every rating that the model uses is on one side of the cut, so it has no share to "
    "compare, and the results are in log odds. Count from another rating, under "
    "More options."
)


def ordinal_result(comparison: OrdinalComparison, reason: str, warnings: Sequence[str]) -> Result:
    """The result of one ordinal model. `reason` and `warnings` come from `Model.explain`."""
    fit = comparison.fit
    result = result_of(comparison, reason, warnings, partial(_json_data, comparison))
    problem = fit.outcome.problem
    if not problem or not comparison.has_pairs:
        return result
    if result.draw and comparison.wants_shares and not comparison.has_quantity:
        result = replace(result, warnings=[*result.warnings, _NO_SHARES])
    # R's clmm needs more than two participants.
    people_by_cell = fit.people(fit.means(fit.every_cell))
    r_can_fit = people_by_cell[list(fit.fitted)].max() > 2
    likelihood = f"Log-likelihood: {fixed(fit.log_likelihood)}."
    return replace(
        result,
        small_print=sentences.small_print(comparison, likelihood),
        details=_details(comparison, problem),
        methods=methods.methods_paragraph(comparison),
        scripts=ordinal_scripts(comparison) if r_can_fit else None,
    )


def _details(comparison: OrdinalComparison, problem: Problem) -> dict[str, Detail]:
    """Every further chart and table that this model has, in the order of their buttons."""
    offered = pairs_detail(comparison)
    if people := people_detail(comparison, problem):
        offered["people"] = people
    offered |= curve_details(comparison)
    offered["fit"] = Detail("Does it fit?", partial(checks.fit_chart, comparison, problem))
    if len(problem.used_levels) > 2:
        make = partial(checks.odds_listing, comparison, problem)
        offered["odds"] = Detail("Proportional odds", make)

    counts = comparison.fit.counts
    tables: dict[str, Callable[[], pd.DataFrame]] = shared_tables(comparison)
    tables["cells"] = lambda: comparison.by_mean(lambda means: means.cells(counts))
    if comparison.has_quantity:
        tables["gaps"] = lambda: comparison.by_pair(comparison.gaps).dropna(subset="estimate")
    if not problem.effects:
        del tables["random"]
    return offered | table_details(comparison, tables, _NOTES)


def _json_data(comparison: OrdinalComparison) -> dict[str, Any]:
    fit = comparison.fit
    tables = {
        "coefficients": fit.coefficients(),
        "deviance": fit.deviance(),
        "random_effects": fit.random_effects(),
        "cells": fit.cells(),
        "contrasts": fit.contrasts(),
        "shares": fit.shares(cut=comparison.quantity.cut),
    }
    return json_data(comparison, {"log_likelihood": fit.log_likelihood}, tables)
