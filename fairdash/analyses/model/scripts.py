"""Python and R scripts that repeat a model, and print the tables that the page shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fairdash.analyses.model.comparison import (
    Comparison,
    covariate_terms,
)
from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.analyses.scripts import Scripts, scripts
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.ordinal.quadrature import NODES


def mixed_scripts(
    comparison: Comparison, python: str, r_files: Sequence[str], **r_values: object
) -> Scripts:
    """Both scripts for any kind of model. The R one runs `r_files` after `data.R`."""
    fit = comparison.fit
    model = fit.outcome.model
    # A column's real name may not be valid in an R formula, so the script numbers the columns:
    # f1... for factors, g1... for groups, v1... for covariates, and s1... for those standardised.
    short = {PARTICIPANT: PARTICIPANT}
    short |= _numbered("f", model.factors)
    short |= _numbered("g", model.groups)
    short |= _numbered("v", model.covariates)
    standardised = short | _numbered("s", model.covariates)

    def in_r(term: RandomTerm) -> str:
        return str(replace(term.renamed(standardised if term.scaled else short), scaled=False))

    return scripts(
        fit.ratings,
        fit.factors,
        python,
        ["letters.R", "model/data.R", *r_files],
        more_factors=model.groups,
        numbers=model.covariates,
        groups=model.groups,
        covariates=model.covariates,
        slope_factors=[fit.factors.index(factor) + 1 for _, factor in model.slopes_by] or None,
        slope_covariates=[fit.covariates.index(name) + 1 for name, _ in model.slopes_by] or None,
        random=[in_r(term) for term in model.random],
        nonzero=[bool(values.any()) for _, values in fit.outcome.random_terms],
        families={
            str(number): {"of": family.of, "within": family.within, "control": family.control}
            for number, family in enumerate(comparison.families, 1)
        },
        alpha=fit.alpha,
        bound=comparison.bound,
        possible=(np.flatnonzero(fit.possible) + 1).tolist(),
        baseline=fit.baseline + 1,
        **r_values,
    )


def _numbered(letter: str, names: Sequence[str]) -> dict[str, str]:
    return {name: f"{letter}{number}" for number, name in enumerate(names, 1)}


def python_code(
    comparison: Comparison,
    function: str,
    *,
    family_tables: Callable[[Family], dict[str, str]],
    term_tests: str,
    has_random_effects: bool,
    options: Sequence[str] = (),
) -> str:
    """Code that fits the model with `function` and any further `options`, and makes its tables.

    `family_tables` gives the expression for each table of one family, by the table's name.
    """
    fit = comparison.fit
    arguments = ["ratings", repr(fit.factors)]
    if fit.covariates:
        arguments.append(f"covariates={covariate_terms(fit)!r}")
    arguments.append(f"random={[str(term) for term in fit.outcome.model.random]!r}")
    arguments += [*options, f"alpha={fit.alpha!r}"]

    tables: dict[str, str] = {}
    for family in comparison.families:
        suffix = f": {' '.join(family.of)}" if len(comparison.families) > 1 else ""
        for name, code in family_tables(family).items():
            tables[name + suffix] = code
    tables["Term tests"] = term_tests
    if fit.asked.slopes_by:
        tables["Slopes"] = 'fit.slopes().dropna(subset="estimate")'
    tables["Coefficients"] = 'fit.coefficients().dropna(subset="estimate")'
    if has_random_effects:
        tables["Random effects"] = "fit.random_effects()"
    rows = "".join(f"    {name!r}: {code},\n" for name, code in tables.items())
    return f"fit = fairdash.{function}({', '.join(arguments)})\ntables = {{\n{rows}}}"


def family_arguments(comparison: Comparison, family: Family) -> tuple[list[str], list[str]]:
    """The Python arguments that select a family's means, and those that select its pairs."""
    of_means = []
    if not comparison.of_every_cell:
        of_means.append(f"of={list(family.of)!r}")
    if family.within:
        of_means.append(f"within={list(family.within)!r}")
    control = [] if family.control is None else [f"control={family.control!r}"]
    return of_means, [*of_means, *control]


def call(method: str, arguments: Sequence[str]) -> str:
    return f"fit.{method}({', '.join(arguments)})"


def ordinal_scripts(comparison: OrdinalComparison) -> Scripts:
    """The ordinal model's scripts. The R one is made of this folder's `.R` files."""
    fit = comparison.fit
    random = fit.outcome.model.random
    # Label each cell with the first cell that it can be compared with.
    cells = fit.means(fit.every_cell)
    overlap = np.arange(len(fit.grid))
    estimable = ~np.isnan(cells.differences[0])
    np.minimum.at(overlap, cells.b[estimable], cells.a[estimable])
    parts = ["fit", "tables", "shares"]
    if fit.outcome.estimates.strata:
        parts.insert(1, "small_sample")
    if fit.uses_quadrature and random != (PEOPLE,):
        parts.insert(0, "quadrature")
    python = python_code(
        comparison,
        "fit_ordinal",
        family_tables=lambda family: _ordinal_tables(comparison, family),
        term_tests="fit.deviance()",
        has_random_effects=bool(random),
        options=["small_sample=True"] if fit.outcome.estimates.strata else [],
    )
    return mixed_scripts(
        comparison,
        python,
        [f"model/{part}.R" for part in parts],
        nodes=NODES if fit.uses_quadrature else 1,
        cut=comparison.quantity.cut if comparison.has_quantity else None,
        finite=[cell + 1 for cell in fit.fitted],
        overlap=overlap.tolist(),
        tested=fit.deviance()["chisq"].notna().tolist(),
        lowest=1 + fit.ratings.offset,
    )


def _ordinal_tables(comparison: OrdinalComparison, family: Family) -> dict[str, str]:
    of_means, of_pairs = family_arguments(comparison, family)
    cells = call("cells", of_means) + '.query("n > 0")'
    if family.control is not None:
        cells += '.drop(columns="letters")'
    tables = {
        "Contrasts": call("contrasts", of_pairs) + '.dropna(subset="p")',
        "Cell estimates": cells,
    }
    if comparison.has_quantity:
        cut = f"cut={comparison.quantity.cut}"
        bound = [f"bound={comparison.bound!r}"] if comparison.bound else []
        tables["Expected shares"] = call("shares", [*of_means, cut]) + '.query("n > 0")'
        differences = call("differences", [*of_pairs, cut, *bound])
        tables["Differences in shares"] = differences + '.dropna(subset="estimate")'
    return tables
