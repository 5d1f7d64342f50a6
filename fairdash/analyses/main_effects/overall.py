"""The main effects for everybody: marginal means with letters, then AMCEs and tables."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Conclusion, Detail, Result, with_caveat
from fairdash.analyses.effects.describing import effect_of
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.values import TermTest, counted_sources
from fairdash.analyses.main_effects import sentences
from fairdash.analyses.main_effects.outcome import Outcome
from fairdash.analyses.main_effects.tables import table_details
from fairdash.analyses.scripts import Scripts, methods, scripts
from fairdash.charts.chart import Chart
from fairdash.stats.choices.clustered import FEW_ANSWERS
from fairdash.stats.choices.main_effects import MainEffects
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.labels import brief
from fairdash.wording.numbers import capitalised, counted, listed, listed_in_quotes
from fairdash.wording.sizes import sample_size

# For each table's key in links: its label, its attribute of `MainEffects`, and its note.
_TABLES = {
    "cells": (
        "Marginal means",
        "means",
        f"The average at each level, whatever the others were. {GLOSSARY['Letters']}",
    ),
    "coefficients": (
        "AMCEs",
        "effects",
        "Average marginal component effects: each level minus its baseline, from one regression "
        "on everything compared. P and the interval are not adjusted.",
    ),
    "terms": (
        "Term tests",
        "terms",
        "Each row tests that all of one term's AMCEs are zero. Holm's p allows for the number of "
        "terms.",
    ),
    "contrasts": (
        "Contrasts",
        "pairs",
        "a minus b, in marginal means. The adjusted p is Holm's among one term's pairs, and is "
        "never below that of the term. The interval is not adjusted.",
    ),
}


def overall_result(fit: MainEffects) -> Result:
    outcome = Outcome(fit.ratings, fit.cut, fit.alpha)
    headline = _headline(fit, outcome)
    details = {}
    if fit.effects["estimate"].notna().any():
        details["effects"] = Detail("Effect of each level", partial(_effects_chart, fit, outcome))
    details |= table_details(fit, _TABLES, outcome.origin)
    tests = sentences.tests_by_term(fit.terms)
    return Result(
        headline=headline,
        ratings=fit.ratings,
        draw=partial(_means_chart, fit, outcome, headline),
        warnings=_warnings(fit),
        sentences=[
            sentences.with_p(_verdict(fit, outcome, factor), test) for factor, test in tests.items()
        ],
        small_print=(
            f"Letters compare only the levels of one {outcome.factor_noun}. A shared letter does "
            "not prove that two levels are the same."
        ),
        details=details,
        methods=_methods(fit, outcome),
        scripts=_scripts(fit, outcome),
        data=partial(_json_data, fit),
        reason=" ".join([_averaging(outcome), sentences.CLUSTERED, *_restrictions(fit)]),
        conclude=partial(_conclusion, fit, outcome),
        effects=partial(_effects, fit, outcome),
    )


def _headline(fit: MainEffects, outcome: Outcome) -> str:
    """The widest clear gap. It calls nothing the highest, because another may be as high."""
    if gap := _widest_gap(fit, outcome, fit.factors):
        return gap
    if fit.terms["p"].isna().all():
        headline = f"These answers allow no test of any {outcome.factor_noun}"
        return with_caveat(headline, fit.ratings.participants, "all")
    if clear := fit.terms.loc[fit.terms["p_holm"] < fit.alpha, "term"].tolist():
        return (
            f"{listed_in_quotes(clear)} made a difference to {outcome.subject}, though no two "
            "levels differ clearly"
        )
    tested = " that could be tested" if fit.terms["p"].isna().any() else ""
    return f"No {outcome.factor_noun}{tested} made a clear difference to {outcome.subject}"


def _widest_gap(fit: MainEffects, outcome: Outcome, factors: Sequence[str]) -> str:
    """The two levels of one of these factors that differ clearly and by most, or ""."""
    pairs = sentences.clear_pairs(fit.pairs, fit.alpha)
    pairs = pairs[pairs["factor"].isin(factors)]
    if pairs.empty:
        return ""
    pair = pairs.iloc[int(pairs["estimate"].abs().to_numpy().argmax())]
    high, low = _higher_first(pair["a"], pair["b"], pair["estimate"])
    means = fit.means[fit.means["factor"] == pair["factor"]].set_index("level")["estimate"]
    names = brief(fit.ratings.levels(pair["factor"]))
    high_place = f"when “{pair['factor']}” was “{names[high]}”"
    contrast = outcome.contrast(means[high], high_place, means[low], f"for “{names[low]}”")
    return capitalised(contrast)


def _higher_first(a: str, b: str, difference: float) -> tuple[str, str]:
    return (a, b) if difference > 0 else (b, a)


def _verdict(fit: MainEffects, outcome: Outcome, factor: str) -> str:
    p = sentences.tests_by_term(fit.terms)[factor]["p_holm"]
    if len(fit.ratings.levels(factor)) < 2:
        return f"“{factor}” has one level here, so it is not tested"
    if pd.isna(p):
        return f"“{factor}” could not be tested"
    return f"“{factor}” made {'a' if p < fit.alpha else 'no'} clear difference to {outcome.subject}"


def _averaging(outcome: Outcome) -> str:
    return f"Each row averages over the other {outcome.factor_noun}s."


def _restrictions(fit: MainEffects) -> list[str]:
    if not fit.restrictions:
        return []
    pairs = "; ".join(listed_in_quotes(pair) for pair in fit.restrictions)
    return [
        f"Some levels never appeared together ({pairs}), so their averages carry some of each "
        "other's effects. The AMCEs and the tests allow for that, if the effects add up."
    ]


def _warnings(fit: MainEffects) -> list[str]:
    warnings = [*fit.ratings.set_aside, *sentences.these_items_only(fit.ratings)]
    rare = fit.means[~fit.estimates.is_testable]
    warnings += sentences.too_few_people((rare["factor"] + " “" + rare["level"] + "”").tolist())
    if fit.confounded:
        warnings.append(
            f"Some effects of {listed_in_quotes(fit.confounded)} cannot be told apart, because "
            "their levels always go together. Those have no estimate and no test. Take one of "
            "these out of Compare."
        )
    return warnings


def _means_chart(fit: MainEffects, outcome: Outcome, title: str) -> Chart:
    subtitle = [
        f"Marginal means with {outcome.intervals}s.",
        outcome.line_key,
        "Under one heading, levels with no letter in common differ clearly.",
        f"{sample_size(fit.ratings)}.",
        *sentences.these_items_only(fit.ratings),
    ]
    drawn = outcome.means_figure(fit.means)
    return Chart(title, " ".join(subtitle), drawn, fit.means, outcome.origin)


def _effects_chart(fit: MainEffects, outcome: Outcome) -> Chart:
    """The AMCEs, with each baseline as a dot at zero."""
    rows = fit.means[["factor", "level"]].merge(fit.effects, how="left")
    rows.loc[rows["baseline"].isna(), "estimate"] = 0.0
    subtitle = (
        f"Average marginal component effects with {outcome.intervals}s: how the "
        f"{outcome.quantity.what} changes when a level replaces the first under its heading, and "
        f"all else stays the same. {sample_size(fit.ratings)}."
    )
    origin = outcome.origin.about(model="Average marginal component effects")
    title = "Effect of each level, against the first"
    return Chart(title, subtitle, outcome.gaps_figure(rows), fit.effects, origin)


def _conclusion(fit: MainEffects, outcome: Outcome, term: Sequence[str]) -> Conclusion:
    tests = sentences.tests_by_term(fit.terms)
    if len(term) == 1 and term[0] in tests:
        factors = list(term)
        claim = _widest_gap(fit, outcome, factors) or _verdict(fit, outcome, term[0])
        how_sure = sentences.how_sure(tests[term[0]], fit.terms, fit.alpha)
    else:
        factors = fit.factors
        claim = _headline(fit, outcome)
        how_sure = " ".join(
            sentences.with_p(_verdict(fit, outcome, factor), tests[factor]) for factor in factors
        )
    above = set()
    for pair in sentences.clear_pairs(fit.pairs, fit.alpha).to_dict("records"):
        if pair["factor"] in factors:
            high, low = _higher_first(pair["a"], pair["b"], pair["estimate"])
            above.add((f"{pair['factor']} {high}", f"{pair['factor']} {low}"))
    limits = [
        f"Each figure is an average over this study's mix of the other {outcome.factor_noun}s.",
        *(
            f"Some combinations of {listed_in_quotes(pair)} were never shown, so a gap in one "
            "carries some of the other's effect."
            for pair in fit.restrictions
            if set(pair) & set(factors)
        ),
        *sentences.not_assigned(fit.ratings, factors),
        *sentences.these_items_only(fit.ratings),
    ]
    return Conclusion(
        claim=claim,
        how_sure=f"{how_sure} {sentences.CLUSTERED}",
        limits=" ".join(limits),
        verdict=". ".join(_verdict(fit, outcome, factor) for factor in factors),
        above=frozenset(above),
    )


def _effects(fit: MainEffects, outcome: Outcome, term: Sequence[str]) -> list[Effect]:
    effects = []
    for factor, test in sentences.tests_by_term(fit.terms).items():
        if (term and tuple(term) != (factor,)) or len(fit.ratings.levels(factor)) < 2:
            continue
        pairs = fit.pairs[fit.pairs["factor"] == factor]
        clear = sentences.clear_pairs(pairs, fit.alpha)
        above = list(map(_higher_first, clear["a"], clear["b"], clear["estimate"]))
        sources = partial(counted_sources, outcome.quantity, [factor])
        effects.append(effect_of(TermTest(sources, test["p_holm"], fit.alpha, above)))
    return effects


def _methods(fit: MainEffects, outcome: Outcome) -> str:
    noun = outcome.factor_noun
    return methods(
        fit.ratings,
        f"For each level of {counted(len(fit.factors), noun)} ({listed(fit.factors)}), we "
        f"estimated the marginal mean, which is the {outcome.quantity.what} at that level.",
        f"Average marginal component effects came from one linear regression on all the {noun}s, "
        "against the first level of each.",
        "Standard errors were clustered by participant. For the regression's intervals and tests, "
        "its covariance was multiplied by (N − 1) / (N − k), for N answers and k coefficients.",
        f"Each {noun} had a Wald F test of its effects, with Hotelling's small-sample degrees of "
        f"freedom and Holm's adjustment over the {noun}s (α = {fit.alpha:g}).",
        "Where that test was significant, pairs of marginal means were compared by t tests, with "
        f"Holm's adjustment within the {noun}.",
        f"A level with fewer than {FEW_ANSWERS} answers was given at least the variance of "
        "independent answers."
        if fit.estimates.n.min() < FEW_ANSWERS
        else "",
        *sentences.these_items_only(fit.ratings),
    )


def _scripts(fit: MainEffects, outcome: Outcome) -> Scripts:
    tables = "".join(f"    {label!r}: fit.{name},\n" for label, name, _ in _TABLES.values())
    python = (
        "\nfrom fairdash.stats.choices.main_effects import MainEffects\n\n"
        f"fit = MainEffects(ratings, {fit.factors!r}, {outcome.script_arguments()})\n"
        f"tables = {{\n{tables}}}"
    )
    r = ["letters.R", "main_effects/pairs.R", "main_effects/clustered.R", "main_effects/overall.R"]
    values: dict[str, Any] = outcome.script_values()
    return scripts(fit.ratings, fit.factors, python, r, **values)


def _json_data(fit: MainEffects) -> dict[str, Any]:
    return {
        "factors": fit.factors,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "cut": fit.cut,
        "marginal_means": fit.means.to_dict("records"),
        "amces": fit.effects.to_dict("records"),
        "terms": fit.terms.to_dict("records"),
        "contrasts": fit.pairs.to_dict("records"),
    }
