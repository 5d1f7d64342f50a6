"""The main effects of several subgroups side by side, compared by their marginal means."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Conclusion, Detail, Result, with_caveat
from fairdash.analyses.main_effects import sentences
from fairdash.analyses.main_effects.outcome import Outcome
from fairdash.analyses.main_effects.tables import table_details
from fairdash.analyses.scripts import Scripts, methods, scripts
from fairdash.charts.chart import Chart
from fairdash.stats.choices.subgroups import ALL_FACTORS, Subgroups
from fairdash.wording.labels import brief
from fairdash.wording.numbers import listed, p_value
from fairdash.wording.sizes import sample_size

# For each table's key in links: its label, its attribute of `Subgroups`, and its note.
_TABLES = {
    "cells": ("Marginal means", "means", "Each group's average at each level."),
    "gaps": (
        "Differences",
        "differences",
        "Each group's marginal mean minus the baseline group's. Holm's p allows for the number of "
        "rows. The interval is not adjusted.",
    ),
    "terms": (
        "Term tests",
        "terms",
        "Each row tests that the gaps between one term's levels are the same in every group. "
        "Holm's p allows for the number of terms. The last row tests them all at once.",
    ),
}


def subgroups_result(fit: Subgroups) -> Result:
    outcome = Outcome(fit.ratings, fit.cut, fit.alpha)
    headline = _headline(fit, outcome)
    details = {}
    if len(fit.differences):
        details["effects"] = Detail("Gaps between the groups", partial(_gaps_chart, fit, outcome))
    details |= table_details(fit, _TABLES, outcome.origin)
    return Result(
        headline=headline,
        ratings=fit.ratings,
        draw=partial(_means_chart, fit, outcome, headline),
        warnings=_warnings(fit),
        sentences=_test_sentences(fit, outcome),
        details=details,
        methods=_methods(fit, outcome),
        scripts=_scripts(fit, outcome),
        data=partial(_json_data, fit),
        reason=(
            f"The tests ask whether {outcome.factor_noun}s mattered differently by “{fit.by}”, and "
            f"not whether one group is higher throughout. {sentences.CLUSTERED}"
        ),
        conclude=partial(_conclusion, fit, outcome),
    )


def _headline(fit: Subgroups, outcome: Outcome) -> str:
    p = fit.terms["p_holm"]
    if p.isna().all():
        headline = f"These answers allow no test of the groups of “{fit.by}”"
        return with_caveat(headline, int(fit.people.min()), "a group")
    if p.min() < fit.alpha:
        return _claim(fit, outcome, fit.factors[p.argmin()])
    if fit.terms["p"].iloc[-1] < fit.alpha:
        return f"No single {outcome.factor_noun} clearly mattered differently by “{fit.by}”"
    return f"No {outcome.factor_noun} clearly mattered differently by “{fit.by}”"


def _verdict(fit: Subgroups, factor: str) -> str:
    p = sentences.tests_by_term(fit.terms)[factor]["p_holm"]
    if pd.isna(p):
        return f"“{factor}” could not be compared by “{fit.by}”"
    if p < fit.alpha:
        return f"“{factor}” mattered differently by “{fit.by}”"
    return f"“{factor}” did not clearly matter differently by “{fit.by}”"


def _claim(fit: Subgroups, outcome: Outcome, factor: str) -> str:
    """The verdict. If it is clear, it gives the level at which two groups are furthest apart."""
    verdict = _verdict(fit, factor)
    if not sentences.tests_by_term(fit.terms)[factor]["p_holm"] < fit.alpha:
        return verdict
    means = fit.means[_is_testable(fit) & (fit.means["factor"] == factor)]
    by_level = means.groupby("level", sort=False)["estimate"]
    level = str((by_level.max() - by_level.min()).idxmax())
    estimates = means[means["level"] == level].set_index("group")["estimate"]
    names = brief(fit.groups)
    high, low = (f"for “{names[str(group)]}”" for group in (estimates.idxmax(), estimates.idxmin()))
    contrast = outcome.contrast(estimates.max(), high, estimates.min(), low)
    return f"{verdict}: with “{brief(fit.ratings.levels(factor))[level]}”, {contrast}"


def _is_testable(fit: Subgroups) -> "pd.Series[bool]":
    """Mark the rows of `fit.means` that rest on enough people."""
    return pd.Series(fit.estimates.is_testable[fit.estimates.n > 0])


def _test_sentences(fit: Subgroups, outcome: Outcome) -> list[str]:
    tests = sentences.tests_by_term(fit.terms)
    lines = [sentences.with_p(_verdict(fit, factor), tests[factor]) for factor in fit.factors]
    p = tests[ALL_FACTORS]["p"]
    together = f"all the {outcome.factor_noun}s together"
    if pd.isna(p):
        return [f"There are too few people in a group to test {together}.", *lines]
    differ = "differ clearly" if p < fit.alpha else "do not differ clearly"
    return [f"Over {together}, the groups {differ} ({p_value(p)}).", *lines]


def _warnings(fit: Subgroups) -> list[str]:
    rare = fit.means[~_is_testable(fit)]
    names = rare["factor"] + " “" + rare["level"] + "” for “" + rare["group"] + "”"
    return [
        *fit.ratings.set_aside,
        *sentences.these_items_only(fit.ratings),
        *sentences.too_few_people(names.tolist()),
    ]


def _in_order_of_levels(fit: Subgroups, table: pd.DataFrame) -> pd.DataFrame:
    """Sort for a chart, so that a level which the first group lacks still keeps its place."""
    places = [
        fit.factors.index(factor) * len(fit.estimates.n) + fit.ratings.levels(factor).index(level)
        for factor, level in zip(table["factor"], table["level"], strict=True)
    ]
    return table.assign(place=places).sort_values("place", kind="stable", ignore_index=True)


def _means_chart(fit: Subgroups, outcome: Outcome, title: str) -> Chart:
    subtitle = [
        f"Marginal means by “{fit.by}”, with {outcome.intervals}s.",
        outcome.line_key,
        f"{sample_size(fit.ratings)}.",
        *sentences.these_items_only(fit.ratings),
    ]
    drawn = outcome.means_figure(_in_order_of_levels(fit, fit.means), fit.groups)
    return Chart(title, " ".join(subtitle), drawn, fit.means, outcome.origin)


def _gaps_chart(fit: Subgroups, outcome: Outcome) -> Chart:
    first, *later = fit.groups
    side = f"“{later[0]}”" if len(later) == 1 else "each group"
    subtitle = (
        f"Differences in marginal means, with {outcome.intervals}s. The intervals are not "
        f"adjusted, so a few may miss zero by chance. {sample_size(fit.ratings)}."
    )
    drawn = outcome.gaps_figure(_in_order_of_levels(fit, fit.differences), fit.groups)
    origin = outcome.origin.about(model="Differences in marginal means")
    title = f"Gaps between the groups: {side} minus “{first}”"
    return Chart(title, subtitle, drawn, fit.differences, origin)


def _conclusion(fit: Subgroups, outcome: Outcome, term: Sequence[str]) -> Conclusion:
    factors = [factor for factor in term if factor in fit.factors]
    if len(factors) == 1:
        claim = _claim(fit, outcome, factors[0])
        test = sentences.tests_by_term(fit.terms)[factors[0]]
        how_sure = sentences.how_sure(test, fit.terms, fit.alpha)
    else:
        factors = fit.factors
        claim = _headline(fit, outcome)
        how_sure = " ".join(_test_sentences(fit, outcome))
    limits = sentences.not_assigned(fit.ratings, [fit.by]) + sentences.these_items_only(fit.ratings)
    return Conclusion(
        claim=claim,
        how_sure=f"{how_sure} {sentences.CLUSTERED}",
        limits=" ".join(limits),
        verdict=". ".join(_verdict(fit, factor) for factor in factors),
    )


def _methods(fit: Subgroups, outcome: Outcome) -> str:
    noun = outcome.factor_noun
    return methods(
        fit.ratings,
        f"Within each level of {fit.by}, we estimated the marginal mean (the "
        f"{outcome.quantity.what}) for each level of {listed(fit.factors)}.",
        f"We compared the groups by differences in marginal means from “{fit.groups[0]}”, with "
        "standard errors clustered by participant.",
        f"Wald F tests, with Hotelling's small-sample degrees of freedom, asked whether the gaps "
        f"between levels were the same in every group, for all the {noun}s at once and for each, "
        f"with Holm's adjustment over the {noun}s (α = {fit.alpha:g}).",
        *sentences.these_items_only(fit.ratings),
    )


def _scripts(fit: Subgroups, outcome: Outcome) -> Scripts:
    tables = "".join(f"    {label!r}: fit.{name},\n" for label, name, _ in _TABLES.values())
    python = (
        "\nfrom fairdash.stats.choices.subgroups import Subgroups\n\n"
        f"fit = Subgroups(ratings, {fit.factors!r}, {fit.by!r}, {outcome.script_arguments()})\n"
        f"tables = {{\n{tables}}}"
    )
    r = ["main_effects/clustered.R", "main_effects/by_subgroup.R"]
    values: dict[str, Any] = outcome.script_values()
    return scripts(fit.ratings, [*fit.factors, fit.by], python, r, by=fit.by, **values)


def _json_data(fit: Subgroups) -> dict[str, Any]:
    return {
        "factors": fit.factors,
        "by": fit.by,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "cut": fit.cut,
        "marginal_means": fit.means.to_dict("records"),
        "differences": fit.differences.to_dict("records"),
        "terms": fit.terms.to_dict("records"),
    }
