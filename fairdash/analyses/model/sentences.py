"""A model's results in plain sentences."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairdash.analyses.model.comparison import Comparison
from fairdash.ratings.structure import determines
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.models.fit import MixedFit
from fairdash.stats.models.random_effects import INTERCEPT
from fairdash.stats.models.random_terms import PEOPLE, RandomTerm
from fairdash.wording.glossary import LETTER_CAVEATS
from fairdash.wording.numbers import fixed, listed, listed_in_quotes, p_value

Test = Mapping[Hashable, Any]  # One row of the table of term tests.
_MOST_PAIRS_NAMED = 6


def term_sentences(fit: MixedFit) -> list[str]:
    """A sentence for each term of the model, with its test statistic and p-value."""
    return [
        f"{claim}." if np.isnan(test["p"]) else f"{claim} ({figures_of(test)})."
        for claim, test in term_claims(fit).values()
    ]


def term_claims(fit: MixedFit) -> dict[tuple[str, ...], tuple[str, Test]]:
    """For each term, keyed by its factors: a claim without figures, and the test behind it."""
    rows = zip(fit.term_columns, fit.terms().to_dict("records"), strict=True)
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


def with_p_values(claim: str, test: Test) -> str:
    """A claim as a sentence, which ends with its test's p-values if there are any."""
    return f"{claim}." if np.isnan(test["p"]) else f"{claim} ({p_values_of(test)})."


def adjusted_test_count(fit: MixedFit, term: Sequence[str]) -> int:
    """The number of tests, this one included, that a term's p-value is adjusted over.

    The factors' terms are adjusted as one set, and the covariates as another.
    """
    tested = fit.terms()["p"].notna()
    terms = len(fit.grid.terms)
    return int((tested[terms:] if term[-1] in fit.covariates else tested[:terms]).sum())


def left_out(fit: MixedFit) -> list[str]:
    """A sentence, if the study varied a factor that this model does not include."""
    if not fit.left_out:
        return []
    names = listed_in_quotes(fit.left_out)
    those = "those factors" if len(fit.left_out) > 1 else "that factor"
    return [
        f"The study also varied {names}, which this model leaves out. Its results pool the ratings "
        f"at every level of {those}."
    ]


def lacking(fit: MixedFit) -> list[str]:
    """A warning, if the chosen random terms omit any that the design calls for."""
    terms = fit.sampling.lacking(fit.asked) if fit.fitted else []
    if not terms:
        return []
    return [
        f"The design also calls for letting {listed([term.in_words for term in terms])}. "
        "Without that, p-values can be far too small."
    ]


def _claim(fit: MixedFit, factors: Sequence[str], p: float) -> str:
    names = [f"“{factor}”" for factor in factors]
    if np.isnan(p):
        subject = f"The interplay of {listed(names)}" if len(names) > 1 else names[0]
        return f"{subject} cannot be tested with these ratings"
    if factors[0] in fit.covariates:
        verb = _direction(fit, factors[0]) if p < fit.alpha else "change"
        claim = f"ratings {verb} with {names[0]}"
    elif factors[-1] in fit.covariates:
        claim = f"the effect of {names[-1]} changes with {names[0]}"
    elif len(names) > 1:
        claim = f"the effect of {names[0]} changes with {listed(names[1:])}"
    else:
        claim = f"ratings depend on {names[0]}"
        for outer in fit.factors:
            varies = outer not in factors and len(fit.ratings.levels(outer)) > 1
            if varies and determines(fit.ratings, factors[0], outer):
                claim += f", within one level of “{outer}”"
    return claim[0].upper() + claim[1:] if p < fit.alpha else f"There is no clear sign that {claim}"


def _direction(fit: MixedFit, covariate: str) -> str:
    """How ratings go with a covariate: they "rise", "fall", or "change" if its slopes disagree."""
    table = fit.slopes()
    slopes = table["estimate"][table["covariate"] == covariate].dropna()
    if slopes.size and (slopes > 0).all():
        return "rise"
    return "fall" if slopes.size and (slopes < 0).all() else "change"


def spread_sentences(comparison: Comparison) -> list[str]:
    """How much people and items differ, from the model's random effects."""
    fit = comparison.fit
    number = fixed if comparison.model_units else comparison.number
    if fit.outcome.model.random in ((), (PEOPLE,)):
        return [_participant_sentence(comparison)]
    clauses = []
    for effects, parameters in fit.outcome.random_terms:
        if not parameters.any():
            continue
        sds = dict(
            zip(effects.names, np.linalg.norm(effects.root(parameters), axis=1), strict=True)
        )
        if INTERCEPT in sds:
            intercept_only = replace(effects.term, slopes=())
            clauses.append(f"{intercept_only.in_words} (SD {number(sds.pop(INTERCEPT))})")
        if sds:
            clauses.append(
                f"{effects.term.in_words} (SD {listed([number(sd) for sd in sds.values()])})"
            )
    units = comparison.model_units or "the answers' own units"
    return [f"In {units}, {'; '.join(clauses)}."] if clauses else []


def _participant_sentence(comparison: Comparison) -> str:
    fit = comparison.fit
    if np.isnan(fit.participant_sd):
        return "The model has no participant variance."
    if comparison.model_units:
        figures = f"variance {fixed(fit.participant_sd**2)}, SD {fixed(fit.participant_sd)}"
    else:
        figures = f"SD {comparison.number(fit.participant_sd)}"
    if not fit.participant_sd:
        return f"Participants do not differ in how high they rate (participant {figures})."
    return f"The model allows for some people rating higher than others (participant {figures})."


def misfit_warnings(comparison: Comparison) -> list[str]:
    """A warning for each place where the model's expectation is far from the ratings."""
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
    if comparison.bound is None or not comparison.has_quantity:
        return []
    if not comparison.trusts_quantity:
        return ["Equivalence is not claimed, as the model's shares are not the counted ones."]
    tested: dict[str, float] = {}
    for means in comparison.means:
        names = comparison.names(means, means.grid.factors)
        for a, b, p in zip(means.a, means.b, comparison.gaps(means)["p_equivalent"], strict=True):
            if not np.isnan(p):
                tested[f"“{names[a]}” and “{names[b]}”"] = p
    inside = [pair for pair, p in tested.items() if p < comparison.fit.alpha]
    gap, what = comparison.bound_in_words(), comparison.quantity.what
    if len(tested) == 1:
        [(pair, p)] = tested.items()
        verdict = "is clearly smaller" if inside else "is not shown to be smaller"
        subject = f"the gap between {pair} in the {what}"
        return [f"Equivalence: {subject} {verdict} than {gap} ({p_value(p)})."]
    verb = "is" if len(inside) == 1 else "are"
    named = inside[:_MOST_PAIRS_NAMED]
    if len(inside) > len(named):
        named.append(f"{len(inside) - len(named):,} more, which the tables list")
    sentence = (
        f"Equivalence: {len(inside):,} of {len(tested):,} pairs {verb} clearly within {gap} of "
        f"each other in the {what}"
    )
    sentence += f": {'; '.join(named)}." if named else "."
    if len(inside) < len(tested):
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


def small_print(comparison: Comparison, about_the_fit: str) -> str:
    """The technical note under the model's sentences, which starts with `about_the_fit`."""
    fit = comparison.fit
    text = (
        f"{about_the_fit} P-values and the intervals of contrasts are {adjustment(comparison)}, "
        f"at the {fit.alpha:g} level."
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
    trusted = comparison.trusts_quantity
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
            text = (
                f"“{names[a]}” is rated {'above' if value > 0 else 'below'} “{names[b]}”{place}, "
                f"{comparison.size_of_difference(value)} ({p_value(p)})"
            )
        theirs = f"their {comparison.plural}"
        if trusted and comparison.bound and gaps["p_equivalent"][row] < means.alpha:
            text += f"; {theirs} are clearly within {comparison.bound_in_words(is_brief=True)}"
        elif trusted and p >= means.alpha and not np.isnan(largest_gap):
            text += f"; {theirs} could still differ by up to {comparison.gap(largest_gap)}"
        sentences.append(f"{text}.")
    return sentences
