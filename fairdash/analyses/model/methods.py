"""The methods paragraph for the ordinal model."""

from collections.abc import Iterable

from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.sentences import adjusted_test_count, adjustment, left_out
from fairdash.analyses.scripts import methods
from fairdash.ratings.structure import varying_factors
from fairdash.stats.models.random_terms import PEOPLE, RandomTerm
from fairdash.stats.models.reasons import facts
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.quadrature import NODES
from fairdash.wording.numbers import counted, listed


def methods_paragraph(comparison: Comparison) -> str:
    """Describe the model, its tests and its comparisons, as a paper's methods section would."""
    fit = comparison.fit
    return methods(
        fit.ratings, *_the_model(fit), *_the_term_tests(fit), *_the_contrasts(comparison)
    )


def _the_contrasts(comparison: Comparison) -> list[str]:
    fit = comparison.fit
    qualifiers = []
    if any(means.averaged_over for means in comparison.means):
        qualifiers.append("averaged equally over the other factors")
    if fit.covariates:
        qualifiers.append("with covariates at their means")
    subject = "Estimated marginal means"
    if qualifiers:
        subject += f" ({listed(qualifiers)})"
    control = comparison.families[0].control
    how = "in pairs" if control is None else f"with the control “{control}”"
    sentences = [
        f"{subject} were compared {how}, with p-values {adjustment(comparison)}, at α = "
        f"{fit.alpha:g}."
    ]
    withheld = int((fit.counts > 0).sum()) - fit.cells_compared
    if withheld:
        sentences.append(f"This leaves out {counted(withheld, 'cell')} with no finite estimate.")
    if comparison.in_shares:
        covariates = " and the observed covariates" if fit.covariates else ""
        sentences.append(
            f"The expected {comparison.quantity.what} is the model's probability, averaged over "
            f"the random effects{covariates}, with intervals by the delta method."
        )
    if comparison.bound and comparison.has_shares:
        sentences.append(
            f"Equivalence within {100 * comparison.bound:g} percentage points was assessed by two "
            "one-sided tests, with Šidák's adjustment."
        )
    return sentences


def _the_term_tests(fit: OrdinalFit) -> list[str]:
    sentences = []
    tests = "likelihood-ratio tests"
    if fit.outcome.estimates.strata:
        tests = "Wald F tests"
        sentences.append(
            "To allow for the number of sampled items, their variances were corrected for the "
            "means fitted to them, and tests and intervals used t and F distributions with "
            "between-item degrees of freedom, combined by Satterthwaite's rule."
        )
    adjusted = ""
    count = adjusted_test_count(fit, fit.factors)
    if count > 1:
        adjusted = f", with Holm's adjustment over the {count} terms of the factors"
    sentences.append(f"Terms were assessed with Type II {tests}{adjusted}.")
    if len(fit.covariates) > 1:
        sentences.append("The covariates' tests had Holm's adjustment among themselves.")
    return sentences


def _integration(fit: OrdinalFit) -> str:
    if not fit.uses_quadrature:
        return "Laplace approximation"
    quadrature = f"adaptive Gauss-Hermite quadrature with {NODES} points"
    if fit.random == [str(PEOPLE)]:
        return quadrature
    return f"{quadrature} for participant intercepts, and the Laplace approximation for the rest"


def _the_model(fit: OrdinalFit) -> list[str]:
    return [_what_was_fitted(fit), *_about_random_effects(fit), *left_out(fit)]


def _what_was_fitted(fit: OrdinalFit) -> str:
    factors = [factor for factor in fit.factors if factor in varying_factors(fit.ratings)]
    effects = f"fixed effects of {listed(factors)}"
    if len(factors) > 1:
        effects += " and all their interactions"
    if fit.covariates:
        effects += f", linear terms in {listed(fit.covariates)}"
    if not fit.random:
        return f"We fitted a cumulative link model (logit link), with {effects}."
    if fit.random == [str(PEOPLE)]:
        random_effects = "a random intercept for each participant"
    else:
        random_effects = f"the random effects {_as_formula(fit.random)}"
    return (
        f"We fitted a cumulative link mixed model (logit link, {_integration(fit)}), with "
        f"{effects}, and {random_effects}."
    )


def _about_random_effects(fit: OrdinalFit) -> list[str]:
    sentences = []
    requested = _as_formula(fit.asked.random)
    was_simplified = requested != _as_formula(fit.outcome.model.random)
    if was_simplified and fit.asked.random != (PEOPLE,):
        source = "that the design calls for" if fit.asked.from_design else "first specified"
        sentences.append(f"The data could not support the terms {source}, {requested}.")
    elif fit.asked.from_design and facts(fit.sampling):
        sentences.append(f"They follow the design: {'; '.join(facts(fit.sampling))}.")
    with_blanks = [name for name in fit.asked.groups if (fit.ratings.codes(name) < 0).any()]
    if with_blanks:
        sentences.append(f"A blank {listed(with_blanks)} counted as one level more.")
    at_zero = [effects.term for effects, values in fit.outcome.random_terms if not values.any()]
    if at_zero:
        names = ["between participants" if term == PEOPLE else f"of ({term})" for term in at_zero]
        sentences.append(
            f"The variance {listed(names)} was estimated as zero, so the estimates allow for none; "
            "the smaller models in the likelihood-ratio tests estimated their own."
        )
    return sentences


def _as_formula(terms: Iterable[RandomTerm | str]) -> str:
    return " + ".join(f"({term})" for term in terms)
