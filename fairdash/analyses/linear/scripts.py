"""Python and R scripts that repeat the linear model, and print the tables that the page shows."""

from fairdash.analyses.linear.comparison import LinearComparison
from fairdash.analyses.model.scripts import call, family_arguments, mixed_scripts, python_code
from fairdash.analyses.scripts import Scripts
from fairdash.stats.models.contrast_families import Family


def linear_scripts(comparison: LinearComparison) -> Scripts:
    """Both scripts. The R one uses lmerTest and emmeans, in this folder's `.R` files."""
    python = python_code(
        comparison,
        "fit_linear",
        family_tables=lambda family: _family_tables(comparison, family),
        term_tests="fit.terms()",
        has_random_effects=True,
    )
    if comparison.bound:
        python = f"from scipy.special import stdtr\n\n{python}"
    return mixed_scripts(comparison, python, ["linear/fit.R", "linear/tables.R"])


def _family_tables(comparison: LinearComparison, family: Family) -> dict[str, str]:
    """The Python expression for each table of one family, by the table's name."""
    of_means, of_pairs = family_arguments(comparison, family)
    contrasts = call("contrasts", of_pairs) + '.dropna(subset="p")'
    if comparison.bound:
        tests = "len(t)"
        if family.within:
            tests = f't.groupby({list(family.within)!r})["p"].transform("size")'
        inside = f'stdtr(t["df"], ({comparison.bound!r} - t["estimate"].abs()) / t["se"])'
        contrasts += f".assign(p_equivalent=lambda t: 1 - {inside} ** {tests})"
    answers = f'fit.ratings.frame.groupby({[*family.of, *family.within]!r})["rating"]'
    observed = f'{answers}.agg(mean_observed="mean", sd_observed="std").reset_index()'
    cells = f"{call('cells', of_means)}.merge({observed})"
    if family.control is not None:
        cells += '.drop(columns="letters")'
    return {"Contrasts": contrasts, "Cell estimates": cells}
