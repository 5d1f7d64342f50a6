"""The questions that a model asks of a form.

Each function returns its answers under the names of `Model`'s fields.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from fairdash.analyses.form import EQUIVALENCE_MENU, MODEL_MENU, PAIRS_MENU, UNITS_MENU, Form
from fairdash.analyses.shares.quantity import ask_cut
from fairdash.ratings.defaults import covariate_choices
from fairdash.ratings.structure import described_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.models.design_terms import offered_terms
from fairdash.stats.models.spec import MAX_COVARIATES, ModelSpec
from fairdash.wording.glossary import GLOSSARY

EACH = "(each in turn)"  # As `level`: fit one model for each level of `by`.
SUPPORTED = "(supported)"  # As `of`: make the comparisons that the tests of interactions support.
EVERY_CELL = "(every cell)"  # As `of`: compare every combination of levels with every other.


MAX_MAIN_EFFECTS = 30  # The most factors that can be compared, each by itself.
_FEW_COVARIATES = 2


def ask_factors(
    form: Form, default_factors: Sequence[str], default_by: str | None, most: int
) -> dict[str, Any]:
    """Ask for up to `most` factors, and for a factor to take one level at a time."""
    usable = usable_factors(form.ratings)
    defaults = default_factors[:most]
    factors = form.several("Compare", "factors", usable, defaults, most, GLOSSARY["Factor"])
    other_factors = [factor for factor in usable if factor not in factors]
    by = form.optional("Separately for", "by", other_factors, default_by, resets=["level"])
    return {"factors": factors, "by": by}


def ask_level(form: Form, by: str | None, allow_each: bool) -> dict[str, Any]:
    """Ask which level of `by` to model, if there is such a factor."""
    if not by:
        return {}
    labels = described_levels(form.ratings, by)
    options = {level: labels[level] for level in form.levels(by)}
    if allow_each:
        options[EACH] = "Each in turn"
    return {"level": form.one(by.capitalize(), "level", options)}


def ask_covariates(
    form: Form, factors: Sequence[str], by: str | None, allow_slopes: bool
) -> dict[str, Any]:
    """Ask what to adjust for. With `allow_slopes`, a covariate's slope may differ by a factor."""
    names = [name for name in covariate_choices(form.ratings) if name not in (*factors, by)]
    if not names:
        return {}
    options = {name: name for name in names}
    # A long list stays short, because only a covariate that has been chosen gains these entries.
    chosen = form.chosen("covariates")
    for name in names if allow_slopes else []:
        with_factors = {f"{name}:{factor}": f"{name} × {factor}" for factor in factors}
        if len(names) <= _FEW_COVARIATES or not {name, *with_factors}.isdisjoint(chosen):
            options |= with_factors
    help = GLOSSARY["Covariate"]
    return {
        "covariates": form.several(
            "Adjust for", "covariates", options, [], MAX_COVARIATES, help, MODEL_MENU
        )
    }


def ask_model(form: Form, models: Mapping[str, str]) -> dict[str, Any]:
    """Ask how the random effects are to be chosen."""
    model = form.one(
        "Model",
        "model",
        models,
        menu=MODEL_MENU,
        resets=["random"],
        help=GLOSSARY["Random effects"],
    )
    return {"model": model}


def ask_random_terms(form: Form, spec: ModelSpec, ratings: Ratings) -> dict[str, Any]:
    """Ask which random-effect terms to include. Those that the design calls for start ticked."""
    offered = offered_terms(spec.usable(ratings), spec)
    options = {str(term): term.in_words for term in offered}
    defaults = [str(term) for term, is_called_for in offered.items() if is_called_for]
    return {"random": form.ticks("The model lets…", "random", options, defaults)}


def ask_family(form: Form, factors: Sequence[str], default: str) -> dict[str, Any]:
    """Ask which means to compare with each other."""
    if not factors:
        return {}
    answers: dict[str, Any] = {"of": factors[0]}
    if len(factors) > 1:
        options = {SUPPORTED: "As the tests support", EVERY_CELL: "Every cell"}
        options |= {factor: f"Levels of {factor}" for factor in factors}
        answers["of"] = form.one(
            "Which to compare",
            "of",
            options,
            default,
            menu=PAIRS_MENU,
            resets=["within", "control"],
            help=GLOSSARY["Family"],
        )
        if answers["of"] not in factors:
            return answers
        others = [factor for factor in factors if factor != answers["of"]]
        answers["within"] = form.optional("Within each level of", "within", others, menu=PAIRS_MENU)
    levels = form.levels(answers["of"])
    answers["control"] = form.optional("Only against", "control", levels, menu=PAIRS_MENU)
    return answers


def ask_cut_and_alpha(form: Form) -> dict[str, Any]:
    """Ask for what the main effects of ordinal ratings need."""
    return {"cut": ask_cut(form, UNITS_MENU), "alpha": form.alpha()}


def ask_units_and_strictness(form: Form) -> dict[str, Any]:
    """Ask for the units, the significance level and any equivalence bound."""
    units = {"share": "Shares", "odds": "Log odds"}
    return {
        "units": form.one("Show results as", "units", units, menu=UNITS_MENU, buttons=True),
        **ask_cut_and_alpha(form),
        "bound": form.amount(
            "Too small to matter: a gap in shares below, in points",
            "bound",
            50,
            menu=EQUIVALENCE_MENU,
            help=GLOSSARY["Equivalence"],
        ),
    }
