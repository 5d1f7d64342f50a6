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
from fairdash.wording.numbers import fixed, listed, listed_in_quotes, p_value, points

Test = Mapping[Hashable, Any]  # One row of the table of term tests.


def term_sentences(fit: OrdinalFit) -> list[str]:
    """A sentence for each term of the model, with its test statistic and p-value."""
    return [
        f"{claim}." if np.isnan(test["p"]) else f"{claim} ({figures_of(test)})."
        for claim, test in term_claims(fit).values()
    ]


def term_claims(fit: OrdinalFit) -> dict[tuple[str, ...], tuple[str, Test]]:
    """For each term, keyed by its factors: a claim without figures, and the test behind it."""
    rows = zip(fit.terms, fit.deviance().to_dict("records"), strict=True)
    return {tuple(factors): (_claim(fit, factors, row["p_holm"]), row) for factors, row in rows}


def figures_of(test: Test) -> str:
    """A test's statistic, degrees of freedom and p-values, as text."""
    if "f" not in test:
        return f"χ² = {fixed(test['chisq'])}, {test['df']} df, {p_values_of(test)}"
    df = test["df_residual"]
    residual = "∞" if np.isinf(df) else fixed(df, 1).removesuffix(".0")
    return f"F = {fixed(test['f'])}, {test['df']} and {residual} df, {p_values_of(test)}"


def p_values_of(test: Test) -> str:
    """A test's p-value, followed by the Holm-adjusted one if that is printed differently."""
    alone, adjusted = p_value(test["p"]), p_value(test["p_holm"])
    return alone if alone == adjusted else f"{alone}, Holm-adjusted {adjusted}"


def adjusted_test_count(fit: OrdinalFit, term: Sequence[str]) -> int:
    """The number of tests, this one included, that a term's p-value is adjusted over.

    The factors' terms are adjusted as one set, and the covariates as another.
    """
    tested = fit.deviance()["p"].notna()
    terms = len(fit.grid.terms)
    return int((tested[terms:] if term[0] in fit.covariates else tested[:terms]).sum())


def left_out(fit: OrdinalFit) -> list[str]:
    """A sentence, if the study varied a factor that this model does not include."""
    if not fit.left_out:
        return []
    names = listed_in_quotes(fit.left_out)
    those = "those factors" if len(fit.left_out) > 1 else "that factor"
    return [
        f"The study also varied {names}, which this model leaves out. Its results pool the ratings "
        f"at every level of {those}."
    ]


def lacking(fit: OrdinalFit) -> list[str]:
    """A warning, if the chosen random terms omit any that the design calls for."""
    terms = fit.sampling.lacking(fit.asked) if fit.fitted else []
    if not terms:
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
        direction = "rise" if slope > 0 else "fall"
        verb = direction if p < fit.alpha else "change"
        claim = f"ratings {verb} with {names[0]}"
    elif len(names) > 1:
        claim = f"the effect of {names[0]} changes with {listed(names[1:])}"
    else:
        claim = f"ratings depend on {names[0]}"
        for outer in fit.factors:
            varies = outer not in factors and len(fit.ratings.levels(outer)) > 1
            if varies and determines(fit.ratings, factors[0], outer):
                claim += f", within one level of “{outer}”"
    return claim[0].upper() + claim[1:] if p < fit.alpha else f"There is no clear sign that {claim}"


def spread_sentences(fit: OrdinalFit) -> list[str]:
    """How much people and items differ, from the model's random effects."""
    if fit.outcome.model.random in ((), (PEOPLE,)):
        return [_participant_sentence(fit)]
    clauses = []
    for effects, parameters in fit.outcome.random_terms:
        if not parameters.any():
            continue
        sds = dict(
            zip(effects.names, np.linalg.norm(effects.root(parameters), axis=1), strict=True)
        )
        if INTERCEPT in sds:
            intercept_only = replace(effects.term, slopes=())
            clauses.append(f"{intercept_only.in_words} (SD {fixed(sds.pop(INTERCEPT))})")
        if sds:
            clauses.append(
                f"{effects.term.in_words} (SD {listed([fixed(sd) for sd in sds.values()])})"
            )
    return [f"In log odds, {'; '.join(clauses)}."] if clauses else []


def _participant_sentence(fit: OrdinalFit) -> str:
    if np.isnan(fit.participant_sd):
        return "The model has no participant variance."
    figures = f"variance {fixed(fit.participant_variance)}, SD {fixed(fit.participant_sd)}"
    if not fit.participant_sd:
        return f"Participants do not differ in how high they rate (participant {figures})."
    return f"The model allows for some people rating higher than others (participant {figures})."


def misfit_warnings(comparison: Comparison) -> list[str]:
    """A warning for each place where the model's shares are far from the observed ones."""
    return [
        f"A straight line describes “{name}” poorly: {miss}. See its curve, under More charts."
        if name
        else f"The model fits these ratings poorly: {miss}. The levels differ in the shape of "
        "their answers, not only in how high they are, so go by the counted shares."
        for name, miss in comparison.misfits.items()
    ]


def allowances(terms: Sequence[RandomTerm]) -> str:
    """Words that complete "The model lets…". Each subject, such as "people", is named once."""
    ways_by_subject: dict[str, list[str]] = {}
    for term in terms:
        parts = [RandomTerm(term.group), term] if term.intercept else [term]
        for part in parts:
            subject, _, way = part.in_words.partition(" differ ")
            ways = ways_by_subject.setdefault(subject, [])
            if way not in ways:
                ways.append(way)
    return ", and ".join(
        f"{subject} differ {listed(ways)}" for subject, ways in ways_by_subject.items()
    )


def equivalence_sentences(comparison: Comparison) -> list[str]:
    """The result of the equivalence tests, if the visitor has set a bound."""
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
    sentence = (
        f"{inside:,} of {len(p):,} pairs {'is' if inside == 1 else 'are'} clearly within {gap} of "
        f"each other in the {comparison.quantity.what}."
    )
    if inside < len(p):
        sentence += " For the rest, a larger gap is not ruled out."
    return [sentence]


def adjustment(comparison: Comparison) -> str:
    """How the contrasts' p-values were adjusted, such as "Tukey-adjusted over 14 cells"."""

    def over(means: Means) -> str:
        family = means.family
        count = int(means.compared.max())
        what = "cells" if comparison.of_every_cell else f"levels of {' × '.join(family.of)}"
        within = f" within each level of {' × '.join(family.within)}" if family.within else ""
        return f"over {count} {what}{within}"

    if all(len(means.p) == 1 for means in comparison.means):
        return "not adjusted, as a family has one pair"
    name = "Tukey" if comparison.families[0].control is None else "Dunnett"
    return f"{name}-adjusted {listed([over(means) for means in comparison.means])}"


def small_print(comparison: Comparison) -> str:
    """The technical note under the model's sentences."""
    fit = comparison.fit
    text = (
        f"Log-likelihood: {fixed(fit.log_likelihood)}. P-values and the intervals of contrasts "
        f"are {adjustment(comparison)}, at the {fit.alpha:g} level."
    )
    count = adjusted_test_count(fit, fit.factors)
    if count > 1:
        text += f" An effect is called clear only after allowing for all {count} tests of terms."
    if fit.outcome.estimates.strata:
        text += " Tests and intervals allow for how many items were sampled."
    if comparison.families[0].control is None:
        text += f" {LETTER_CAVEATS}"
    return text


def contrast_sentences(comparison: Comparison, means: Means) -> list[str]:
    """A sentence for each pair. Like the table's rows, each compares a with b in that order."""
    indices = np.arange(len(means.grid))
    names = means.grid.names(indices, means.family.of)
    places = means.grid.names(indices, means.family.within)
    gaps = comparison.gaps(means).to_dict("list")
    trusted = comparison.trusts_shares
    sentences = []
    for row, (a, b, value, p) in enumerate(
        zip(means.a, means.b, means.differences[0], means.p, strict=True)
    ):
        both = f"“{names[a]}” and “{names[b]}”"
        place = f" within “{places[a]}”" if places[a] else ""
        largest_gap = max(abs(gaps["low"][row]), abs(gaps["high"][row]))
        if np.isnan(p):
            text = f"{both} cannot be compared{place}"
        elif p >= means.alpha:
            text = f"No clear difference between {both}{place} ({p_value(p)})"
        else:
            odds = np.exp(value)
            # Use enough decimals for two significant digits, however small the odds ratio is.
            times = fixed(odds, max(1, 1 - int(np.floor(np.log10(odds)))))
            text = (
                f"“{names[a]}” is rated {'above' if odds > 1 else 'below'} “{names[b]}”{place}, "
                f"with {times} times the odds of a higher rating ({p_value(p)})"
            )
        if trusted and comparison.bound and gaps["p_equivalent"][row] < means.alpha:
            text += f"; their shares are clearly within {100 * comparison.bound:g} points"
        elif trusted and p >= means.alpha and not np.isnan(largest_gap):
            text += f"; their shares could still differ by up to {points(largest_gap)}"
        sentences.append(f"{text}.")
    return sentences
