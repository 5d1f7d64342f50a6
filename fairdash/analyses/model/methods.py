"""The methods paragraph for the ordinal model, and the sentences that the linear one shares."""

from collections.abc import Iterable

from fairdash.analyses.model.comparison import Comparison, slope_factors
from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.analyses.model.sentences import adjusted_test_count, adjustment, left_out
from fairdash.analyses.scripts import methods
from fairdash.ratings.structure import varying_factors
from fairdash.stats.models.fit import MixedFit
from fairdash.stats.models.random_terms import PEOPLE, RandomTerm
from fairdash.stats.models.reasons import facts
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.quadrature import NODES
from fairdash.wording.numbers import counted, listed


def methods_paragraph(comparison: OrdinalComparison) -> str:
    """Describe the model, its tests and its comparisons, as a paper's methods section would."""
    fit = comparison.fit
    name = "cumulative link model (logit link)"
    if fit.random:
        name = f"cumulative link mixed model (logit link, {_integration(fit)})"
    return methods(
        fit.ratings,
        *the_model(
            fit, name, "; the smaller models in the likelihood-ratio tests estimated their own"
        ),
        *_ordinal_term_tests(fit),
        *the_contrasts(comparison),
        *_the_shares(comparison),
        *the_equivalence_tests(comparison),
    )


def the_contrasts(comparison: Comparison) -> list[str]:
    """Say which means were compared, and how the p-values were adjusted."""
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
    return sentences


def _the_shares(comparison: OrdinalComparison) -> list[str]:
    if not comparison.shows_quantity:
        return []
    covariates = " and the observed covariates" if comparison.fit.covariates else ""
    return [
        f"The expected {comparison.quantity.what} is the model's probability, averaged over "
        f"the random effects{covariates}, with intervals by the delta method."
    ]


def the_equivalence_tests(comparison: Comparison) -> list[str]:
    if not comparison.bound or not comparison.has_quantity:
        return []
    return [
        f"Equivalence within {comparison.bound_in_words()} was assessed by two one-sided tests, "
        "with Šidák's adjustment."
    ]


def _ordinal_term_tests(fit: OrdinalFit) -> list[str]:
    if not fit.outcome.estimates.strata:
        return the_term_tests(fit, "likelihood-ratio tests")
    return [
        "To allow for the number of sampled items, their variances were corrected for the "
        "means fitted to them, and tests and intervals used t and F distributions with "
        "between-item degrees of freedom, combined by Satterthwaite's rule.",
        *the_term_tests(fit, "Wald F tests"),
    ]


def the_term_tests(fit: MixedFit, tests: str) -> list[str]:
    """Say how the terms were tested. `tests` names the kind, such as "F tests"."""
    adjusted = ""
    count = adjusted_test_count(fit, fit.factors)
    if count > 1:
        adjusted = f", with Holm's adjustment over the {count} terms of the factors"
    sentences = [f"Terms were assessed with Type II {tests}{adjusted}."]
    if len(fit.term_columns) - len(fit.grid.terms) > 1:
        sentences.append("The covariates' tests had Holm's adjustment among themselves.")
    return sentences


def _integration(fit: OrdinalFit) -> str:
    if not fit.uses_quadrature:
        return "Laplace approximation"
    quadrature = f"adaptive Gauss-Hermite quadrature with {NODES} points"
    if fit.random == [str(PEOPLE)]:
        return quadrature
    return f"{quadrature} for participant intercepts, and the Laplace approximation for the rest"


def the_model(fit: MixedFit, name: str, about_zero_variances: str = "") -> list[str]:
    """Describe the fixed and random terms of a model that is called `name`.

    `about_zero_variances` ends the sentence on any variance that was estimated as zero.
    """
    return [
        _what_was_fitted(fit, name),
        *_about_random_effects(fit, about_zero_variances),
        *left_out(fit),
    ]


def _what_was_fitted(fit: MixedFit, name: str) -> str:
    factors = [factor for factor in fit.factors if factor in varying_factors(fit.ratings)]
    effects = f"fixed effects of {listed(factors)}"
    if len(factors) > 1:
        effects += " and all their interactions"
    if fit.covariates:
        effects += f", linear terms in {listed(fit.covariates)}"
    for covariate in fit.covariates:
        if factors := slope_factors(fit, covariate):
            effects += f", the interaction of {covariate} with {listed(factors)}"
    if not fit.random:
        return f"We fitted a {name}, with {effects}."
    if fit.random == [str(PEOPLE)]:
        random_effects = "a random intercept for each participant"
    else:
        random_effects = f"the random effects {_as_formula(fit.random)}"
    return f"We fitted a {name}, with {effects}, and {random_effects}."


def _about_random_effects(fit: MixedFit, about_zero_variances: str) -> list[str]:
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
            f"The variance {listed(names)} was estimated as zero, so the estimates allow for none"
            f"{about_zero_variances}."
        )
    return sentences


def _as_formula(terms: Iterable[RandomTerm | str]) -> str:
    return " + ".join(f"({term})" for term in terms)
