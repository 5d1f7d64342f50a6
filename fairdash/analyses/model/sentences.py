"""The ordinal model's results in plain sentences."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairdash.analyses.model.comparison import Comparison
from fairdash.ratings.structure import determines
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.models.random_effects import INTERCEPT
from fairdash.stats.models.random_terms import PEOPLE, RandomTerm
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.wording.glossary import LETTER_CAVEATS
from fairdash.wording.numbers import fixed, listed, p_value, points

Test = Mapping[Hashable, Any]  # a row of the term tests


def term_sentences(fit: OrdinalFit) -> list[str]:
    return [
        f"{claim}." if np.isnan(test["p"]) else f"{claim} ({figures_of(test)})."
        for claim, test in term_claims(fit).values()
    ]


def term_claims(fit: OrdinalFit) -> dict[tuple[str, ...], tuple[str, Test]]:
    """By each term's factors: what its test finds, without the figures, and the test."""
    rows = zip(fit.terms, fit.deviance().to_dict("records"), strict=True)
    return {tuple(factors): (_claim(fit, factors, row["p_holm"]), row) for factors, row in rows}


def figures_of(test: Test) -> str:
    if "f" not in test:
        return f"χ² = {fixed(test['chisq'])}, {test['df']} df, {p_values_of(test)}"
    df = test["df_residual"]
    residual = "∞" if np.isinf(df) else fixed(df, 1).removesuffix(".0")
    return f"F = {fixed(test['f'])}, {test['df']} and {residual} df, {p_values_of(test)}"


def p_values_of(test: Test) -> str:
    """Its p, and the adjusted one if that reads differently."""
    alone, adjusted = p_value(test["p"]), p_value(test["p_holm"])
    return alone if alone == adjusted else f"{alone}, Holm-adjusted {adjusted}"


def tests_beside(fit: OrdinalFit, term: Sequence[str]) -> int:
    """How many tests the term's p is adjusted over, with its own."""
    tested = fit.deviance()["p"].notna()
    terms = len(fit.grid.terms)
    return int((tested[terms:] if term[0] in fit.covariates else tested[:terms]).sum())


def left_out(fit: OrdinalFit) -> list[str]:
    if not fit.left_out:
        return []
    names = listed([f"“{name}”" for name in fit.left_out])
    return [
        f"The study also varied {names}, which this model leaves out. Its results pool the ratings "
        f"at every level of {'those factors' if fit.left_out[1:] else 'that factor'}."
    ]


def lacking(fit: OrdinalFit) -> list[str]:
    """A warning, if the reader's own choice of terms has less than the design calls for."""
    if not fit.fitted or not (terms := fit.sampling.lacking(fit.asked)):
        return []
    return [
        f"The design also calls for letting {listed([term.in_words for term in terms])}. "
        "Without that, p-values can be far too small."
    ]


def _claim(fit: OrdinalFit, factors: Sequence[str], p: float) -> str:
    names = [f"“{factor}”" for factor in factors]
    if np.isnan(p):
        subject = f"The interplay of {listed(names)}" if len(names) > 1 else names[0]
        return f"{subject} cannot be tested with these ratings"
    if factors[0] in fit.covariates:
        slope = fit.outcome.estimates.values[fit.place_of(factors[0])]
        way = ("rise" if slope > 0 else "fall") if p < fit.alpha else "change"
        claim = f"ratings {way} with {names[0]}"
    elif names[1:]:
        claim = f"the effect of {names[0]} changes with {listed(names[1:])}"
    else:
        claim = f"ratings depend on {names[0]}"
        for outer in (f for f in fit.factors if f not in factors and fit.ratings.levels(f)[1:]):
            if determines(fit.ratings, factors[0], outer):
                claim += f", within one level of “{outer}”"
    return claim[0].upper() + claim[1:] if p < fit.alpha else f"There is no clear sign that {claim}"


def spread_sentences(fit: OrdinalFit) -> list[str]:
    if fit.outcome.model.random in ((), (PEOPLE,)):
        return [_participant_sentence(fit)]
    said = []
    for effects, parameters in fit.outcome.spreads:
        if not parameters.any():
            continue
        sds = dict(
            zip(effects.names, np.linalg.norm(effects.root(parameters), axis=1), strict=True)
        )
        if INTERCEPT in sds:
            level = replace(effects.term, slopes=())
            said.append(f"{level.in_words} (SD {fixed(sds.pop(INTERCEPT))})")
        if sds:
            said.append(
                f"{effects.term.in_words} (SD {listed([fixed(sd) for sd in sds.values()])})"
            )
    return [f"In log odds, {'; '.join(said)}."] * bool(said)


def _participant_sentence(fit: OrdinalFit) -> str:
    if np.isnan(fit.participant_sd):
        return "The model has no participant variance."
    figures = f"variance {fixed(fit.participant_variance)}, SD {fixed(fit.participant_sd)}"
    if not fit.participant_sd:
        return f"Participants do not differ in how high they rate (participant {figures})."
    return f"The model allows for some people rating higher than others (participant {figures})."


def misfit_warnings(comparison: Comparison) -> list[str]:
    return [
        f"A straight line describes “{name}” poorly: {miss}. See its curve, under More charts."
        if name
        else f"The model fits these ratings poorly: {miss}. The levels differ in the shape of "
        "their answers, not only in how high they are, so go by the counted shares."
        for name, miss in comparison.misfits.items()
    ]


def allowances(terms: Sequence[RandomTerm]) -> str:
    """Follows "lets". Each subject is named once."""
    ways: dict[str, dict[str, None]] = {}
    for term in terms:
        for part in [RandomTerm(term.group)] * term.intercept + [term]:
            who, _, how = part.in_words.partition(" differ ")
            ways.setdefault(who, {})[how] = None
    return ", and ".join(f"{who} differ {listed(list(hows))}" for who, hows in ways.items())


def equivalence_sentences(comparison: Comparison) -> list[str]:
    if comparison.bound is None or not comparison.has_shares:
        return []
    if not comparison.trusts_shares:
        return ["Equivalence is not claimed, as the model's shares are not the counted ones."]
    p = comparison.by_pair(comparison.gaps)["p_equivalent"]
    inside = int((p < comparison.fit.alpha).sum())
    gap = f"{100 * comparison.bound:g} percentage points"
    if len(p) == 1:
        verdict = "is clearly smaller" if inside else "is not shown to be smaller"
        what = comparison.quantity.what
        return [f"The gap in the {what} {verdict} than {gap} ({p_value(p.iloc[0])})."]
    return [
        f"{inside:,} of {len(p):,} pairs {'is' if inside == 1 else 'are'} clearly within {gap} of "
        f"each other in the {comparison.quantity.what}."
        + " For the rest, a larger gap is not ruled out."
        * (inside < len(p))
    ]


def adjustment(comparison: Comparison) -> str:
    """Such as "Tukey-adjusted over 14 cells"."""

    def over(means: Means) -> str:
        family, count = means.family, int(means.compared.max())
        what = "cells" if comparison.of_every_cell else f"levels of {' × '.join(family.of)}"
        within = f" within each level of {' × '.join(family.within)}" * bool(family.within)
        return f"over {count} {what}{within}"

    if all(len(means.p) == 1 for means in comparison.means):
        return "not adjusted, as a family has one pair"
    name = "Tukey" if comparison.families[0].control is None else "Dunnett"
    return f"{name}-adjusted {listed([over(means) for means in comparison.means])}"


def small_print(comparison: Comparison) -> str:
    fit = comparison.fit
    letters = f" {LETTER_CAVEATS}" * (comparison.families[0].control is None)
    said = (
        f"Log-likelihood: {fixed(fit.log_likelihood)}. P-values and the intervals of contrasts "
        f"are {adjustment(comparison)}, at the {fit.alpha:g} level."
    )
    if (count := tests_beside(fit, fit.factors)) > 1:
        said += f" An effect is called clear only after allowing for all {count} tests of terms."
    if fit.outcome.estimates.strata:
        said += " Tests and intervals allow for how many items were sampled."
    return said + letters


def contrast_sentences(comparison: Comparison, means: Means) -> list[str]:
    """Each faces the way that its row does: a against b."""
    every, family = np.arange(len(means.grid)), means.family
    names, places = (means.grid.names(every, factors) for factors in (family.of, family.within))
    gaps, trusted = comparison.gaps(means).to_dict("list"), comparison.trusts_shares
    sentences = []
    for row, (a, b, value, p) in enumerate(
        zip(means.a, means.b, means.differences[0], means.p, strict=True)
    ):
        both, place = f"“{names[a]}” and “{names[b]}”", f" within “{places[a]}”" * bool(places[a])
        reach = max(abs(gaps["low"][row]), abs(gaps["high"][row]))
        if np.isnan(p):
            said = f"{both} cannot be compared{place}"
        elif p >= means.alpha:
            said = f"No clear difference between {both}{place} ({p_value(p)})"
        else:
            odds = np.exp(value)
            times = fixed(odds, max(1, 1 - int(np.floor(np.log10(odds)))))
            said = (
                f"“{names[a]}” is rated {'above' if odds > 1 else 'below'} “{names[b]}”{place}, "
                f"with {times} times the odds of a higher rating ({p_value(p)})"
            )
        if trusted and comparison.bound and gaps["p_equivalent"][row] < means.alpha:
            said += f"; their shares are clearly within {100 * comparison.bound:g} points"
        elif trusted and p >= means.alpha and not np.isnan(reach):
            said += f"; their shares could still differ by up to {points(reach)}"
        sentences.append(f"{said}.")
    return sentences
