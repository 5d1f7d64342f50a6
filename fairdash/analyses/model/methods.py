"""The ordinal model as a methods paragraph and as scripts, each read from its `ModelSpec`."""

from dataclasses import replace

import numpy as np

from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.sentences import adjustment, left_out, tests_beside
from fairdash.analyses.scripts import Scripts, methods, scripts
from fairdash.ratings.structure import varying_factors
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.models.reasons import facts
from fairdash.stats.ordinal.fit import OrdinalFit
from fairdash.stats.ordinal.quadrature import NODES
from fairdash.wording.numbers import counted, listed


def methods_paragraph(comparison: Comparison) -> str:
    fit, control = comparison.fit, comparison.families[0].control
    withheld = int((fit.counts > 0).sum()) - fit.cells_compared
    averaged = any(means.averaged_over for means in comparison.means)
    means = (
        "Estimated marginal means"
        + listed(
            [" (averaged equally over the other factors"] * averaged
            + [f"{'' if averaged else ' ('}with covariates at their means"] * bool(fit.covariates)
        )
        + ")" * bool(averaged or fit.covariates)
    )
    return methods(
        fit.ratings,
        *_the_model(fit),
        *_the_term_tests(fit),
        f"{means} were compared "
        f"{'in pairs' if control is None else f'with the control “{control}”'}, with p-values "
        f"{adjustment(comparison)}, at α = {fit.alpha:g}.",
        f"This leaves out {counted(withheld, 'cell')} with no finite estimate." * bool(withheld),
        f"The expected {comparison.quantity.what} is the model's probability, averaged over the "
        f"random effects{' and the observed covariates' * bool(fit.covariates)}, with intervals by "
        "the delta method." * comparison.in_shares,
        f"Equivalence within {100 * comparison.bound:g} percentage points was assessed by two "
        "one-sided tests, with Šidák's adjustment."
        if comparison.bound and comparison.has_shares
        else "",
    )


def _the_term_tests(fit: OrdinalFit) -> list[str]:
    said, tests = [], "likelihood-ratio tests"
    if fit.outcome.estimates.strata:
        tests = "Wald F tests"
        said.append(
            "To allow for the number of sampled items, their variances were corrected for the "
            "means fitted to them, and tests and intervals used t and F distributions with "
            "between-item degrees of freedom, combined by Satterthwaite's rule."
        )
    adjusted = ""
    if (count := tests_beside(fit, fit.factors)) > 1:
        adjusted = f", with Holm's adjustment over the {count} terms of the factors"
    said.append(f"Terms were assessed with Type II {tests}{adjusted}.")
    if fit.covariates[1:]:
        said.append("The covariates' tests had Holm's adjustment among themselves.")
    return said


def _integration(fit: OrdinalFit) -> str:
    if not fit.uses_quadrature:
        return "Laplace approximation"
    quadrature = f"adaptive Gauss-Hermite quadrature with {NODES} points"
    if fit.random == [str(PEOPLE)]:
        return quadrature
    return f"{quadrature} for participant intercepts, and the Laplace approximation for the rest"


def _the_model(fit: OrdinalFit) -> list[str]:
    factors = [factor for factor in fit.factors if factor in varying_factors(fit.ratings)]
    effects = (
        f"fixed effects of {listed(factors)}{' and all their interactions' * bool(factors[1:])}"
    )
    if fit.covariates:
        effects += f", linear terms in {listed(fit.covariates)}"
    if not fit.random:
        said = [f"We fitted a cumulative link model (logit link), with {effects}."]
    else:
        terms = f"the random effects {' + '.join(f'({term})' for term in fit.random)}"
        if fit.random == [str(PEOPLE)]:
            terms = "a random intercept for each participant"
        said = [
            f"We fitted a cumulative link mixed model (logit link, {_integration(fit)}), with "
            f"{effects}, and {terms}."
        ]
    asked, tried = (
        " + ".join(f"({term})" for term in model.random) for model in (fit.asked, fit.outcome.model)
    )
    if asked != tried and fit.asked.random != (PEOPLE,):
        source = "that the design calls for" if fit.asked.from_design else "first specified"
        said.append(f"The data could not support the terms {source}, {asked}.")
    elif fit.asked.from_design and facts(fit.sampling):
        said.append(f"They follow the design: {'; '.join(facts(fit.sampling))}.")
    if blank := [name for name in fit.asked.groups if (fit.ratings.codes(name) < 0).any()]:
        said.append(f"A blank {listed(blank)} counted as one level more.")
    if zeros := [each.term for each, values in fit.outcome.spreads if not values.any()]:
        names = ["between participants" if t == PEOPLE else f"of ({t})" for t in zeros]
        said.append(
            f"The variance {listed(names)} was estimated as zero, so the estimates allow for none; "
            "the smaller models in the likelihood-ratio tests estimated their own."
        )
    return said + left_out(fit)


def both_scripts(comparison: Comparison) -> Scripts:
    fit, model = comparison.fit, comparison.fit.outcome.model
    # Short names spare R's formulas from whatever the columns are called.
    short = {PARTICIPANT: PARTICIPANT} | {
        name: f"{letter}{at}"
        for letter, names in zip(
            "fgv", (model.factors, model.groups, model.covariates), strict=True
        )
        for at, name in enumerate(names, 1)
    }
    standardised = short | {name: f"s{at}" for at, name in enumerate(model.covariates, 1)}

    def in_r(term: RandomTerm) -> str:
        return str(replace(term.renamed(standardised if term.scaled else short), scaled=False))

    cells = fit.means(fit.every_cell)
    overlap = np.arange(len(fit.grid))
    estimable = ~np.isnan(cells.differences[0])
    np.minimum.at(overlap, cells.b[estimable], cells.a[estimable])
    parts = ["fit", "tables", "shares"]
    if fit.outcome.estimates.strata:
        parts.insert(1, "small_sample")
    if fit.uses_quadrature and model.random != (PEOPLE,):
        parts.insert(0, "quadrature")
    return scripts(
        fit.ratings,
        fit.factors,
        _python(comparison),
        ["letters.R", *(f"model/{part}.R" for part in parts)],
        more_factors=model.groups,
        numbers=model.covariates,
        groups=model.groups,
        covariates=model.covariates,
        random=[in_r(term) for term in model.random],
        nonzero=[bool(values.any()) for _, values in fit.outcome.spreads],
        families={
            str(at): {"of": family.of, "within": family.within, "control": family.control}
            for at, family in enumerate(comparison.families, 1)
        },
        nodes=NODES if fit.uses_quadrature else 1,
        alpha=fit.alpha,
        cut=comparison.quantity.cut if comparison.has_shares else None,
        bound=comparison.bound,
        finite=[cell + 1 for cell in fit.fitted],
        possible=(np.flatnonzero(fit.possible) + 1).tolist(),
        overlap=overlap.tolist(),
        tested=fit.deviance()["chisq"].notna().tolist(),
        baseline=fit.baseline + 1,
        lowest=1 + fit.ratings.offset,
    )


def _python(comparison: Comparison) -> str:
    fit, model = comparison.fit, comparison.fit.outcome.model
    more = f", covariates={fit.covariates!r}" * bool(fit.covariates)
    more += f", random={[str(term) for term in model.random]!r}"
    if fit.outcome.estimates.strata:
        more += ", small_sample=True"
    shares = f"cut={comparison.quantity.cut}"
    bound = f", bound={comparison.bound!r}" * bool(comparison.bound)
    tables: dict[str, str] = {}
    for family in comparison.families:
        which = "" if comparison.of_every_cell else f"of={list(family.of)!r}, "
        which += f"within={list(family.within)!r}, " * bool(family.within)
        pairs = which + f"control={family.control!r}, " * (family.control is not None)
        own = {
            "Contrasts": f'fit.contrasts({pairs[:-2]}).dropna(subset="p")',
            "Cell estimates": f'fit.cells({which[:-2]}).query("n > 0")'
            + '.drop(columns="letters")' * (family.control is not None),
        }
        if comparison.has_shares:
            own["Expected shares"] = f'fit.shares({which}{shares}).query("n > 0")'
            own["Differences in shares"] = (
                f'fit.differences({pairs}{shares}{bound}).dropna(subset="estimate")'
            )
        tables |= {name + _suffix(comparison, family): code for name, code in own.items()}
    tables |= {
        "Term tests": "fit.deviance()",
        "Coefficients": 'fit.coefficients().dropna(subset="estimate")',
    } | ({"Random effects": "fit.random_effects()"} if model.random else {})
    rows = "".join(f"    {name!r}: {code},\n" for name, code in tables.items())
    return (
        f"fit = fairdash.fit_ordinal(ratings, {fit.factors!r}{more}, alpha={fit.alpha!r})\n"
        f"tables = {{\n{rows}}}"
    )


def _suffix(comparison: Comparison, family: Family) -> str:
    return f": {' '.join(family.of)}" * bool(comparison.families[1:])
