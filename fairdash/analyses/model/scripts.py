"""Python and R scripts that repeat the ordinal model, and print the tables that the page shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.scripts import Scripts, scripts
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.ordinal.quadrature import NODES


def model_scripts(comparison: Comparison) -> Scripts:
    """Both scripts. The R one is made of this folder's `.R` files, after their variables."""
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

    # Label each cell with the first cell that it can be compared with.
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
        nonzero=[bool(values.any()) for _, values in fit.outcome.random_terms],
        families={
            str(number): {"of": family.of, "within": family.within, "control": family.control}
            for number, family in enumerate(comparison.families, 1)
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


def _numbered(letter: str, names: Sequence[str]) -> dict[str, str]:
    return {name: f"{letter}{number}" for number, name in enumerate(names, 1)}


def _python(comparison: Comparison) -> str:
    fit = comparison.fit
    model = fit.outcome.model
    arguments = ["ratings", repr(fit.factors)]
    if fit.covariates:
        arguments.append(f"covariates={fit.covariates!r}")
    arguments.append(f"random={[str(term) for term in model.random]!r}")
    if fit.outcome.estimates.strata:
        arguments.append("small_sample=True")
    arguments.append(f"alpha={fit.alpha!r}")

    tables: dict[str, str] = {}
    for family in comparison.families:
        suffix = f": {' '.join(family.of)}" if len(comparison.families) > 1 else ""
        for name, code in _family_tables(comparison, family).items():
            tables[name + suffix] = code
    tables["Term tests"] = "fit.deviance()"
    tables["Coefficients"] = 'fit.coefficients().dropna(subset="estimate")'
    if model.random:
        tables["Random effects"] = "fit.random_effects()"
    rows = "".join(f"    {name!r}: {code},\n" for name, code in tables.items())
    return f"fit = fairdash.fit_ordinal({', '.join(arguments)})\ntables = {{\n{rows}}}"


def _family_tables(comparison: Comparison, family: Family) -> dict[str, str]:
    """The Python expression for each table of one family, by the table's name."""
    mean_arguments = []
    if not comparison.of_every_cell:
        mean_arguments.append(f"of={list(family.of)!r}")
    if family.within:
        mean_arguments.append(f"within={list(family.within)!r}")
    pair_arguments = list(mean_arguments)
    cells = _call("cells", mean_arguments) + '.query("n > 0")'
    if family.control is not None:
        pair_arguments.append(f"control={family.control!r}")
        cells += '.drop(columns="letters")'
    tables = {
        "Contrasts": _call("contrasts", pair_arguments) + '.dropna(subset="p")',
        "Cell estimates": cells,
    }
    if comparison.has_shares:
        cut = f"cut={comparison.quantity.cut}"
        bound = [f"bound={comparison.bound!r}"] if comparison.bound else []
        tables["Expected shares"] = _call("shares", [*mean_arguments, cut]) + '.query("n > 0")'
        differences = _call("differences", [*pair_arguments, cut, *bound])
        tables["Differences in shares"] = differences + '.dropna(subset="estimate")'
    return tables


def _call(method: str, arguments: Sequence[str]) -> str:
    return f"fit.{method}({', '.join(arguments)})"
