"""The questions that the ordinal model asks of a form.

Each function returns its answers under the names of `Model`'s fields.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from fairdash.analyses.form import Form
from fairdash.analyses.shares.quantity import ask_cut
from fairdash.ratings.defaults import covariate_choices
from fairdash.ratings.structure import described_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.models.design_terms import offered_terms
from fairdash.stats.models.spec import MAX_COVARIATES, MAX_FACTORS, ModelSpec
from fairdash.wording.glossary import GLOSSARY

EACH = "(each in turn)"  # As `level`: fit one model for each level of `by`.
SUPPORTED = "(supported)"  # As `of`: make the comparisons that the tests of interactions support.
EVERY_CELL = "(every cell)"  # As `of`: compare every combination of levels with every other.


def ask_fixed_effects(
    form: Form, default_factors: Sequence[str], default_by: str | None, allow_each: bool
) -> dict[str, Any]:
    """Ask for the factors, a factor to take one level at a time, and any covariates."""
    ratings = form.ratings
    usable = usable_factors(ratings)
    factors = form.several(
        "Compare", "factors", usable, default_factors, MAX_FACTORS, GLOSSARY["Factor"]
    )
    other_factors = [factor for factor in usable if factor not in factors]
    by = form.optional("Separately for", "by", other_factors, default_by, resets=["level"])
    answers: dict[str, Any] = {"factors": factors, "by": by}
    if by:
        labels = described_levels(ratings, by)
        options = {level: labels[level] for level in form.levels(by)}
        if allow_each:
            options[EACH] = "Each in turn"
        answers["level"] = form.one(by.capitalize(), "level", options)
    covariates = [name for name in covariate_choices(ratings) if name not in (*factors, by)]
    if covariates:
        answers["covariates"] = form.several(
            "Adjust for", "covariates", covariates, [], MAX_COVARIATES, GLOSSARY["Covariate"]
        )
    return answers


def ask_model(form: Form, models: Mapping[str, str]) -> dict[str, Any]:
    """Ask how the random effects are to be chosen."""
    model = form.one("Model", "model", models, resets=["random"], help=GLOSSARY["Random effects"])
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
            menu="Pairs",
            resets=["within", "control"],
            help=GLOSSARY["Family"],
        )
        if answers["of"] not in factors:
            return answers
        others = [factor for factor in factors if factor != answers["of"]]
        answers["within"] = form.optional("Within each level of", "within", others, menu="Pairs")
    levels = form.levels(answers["of"])
    answers["control"] = form.optional("Only against", "control", levels, menu="Pairs")
    return answers


def ask_units_and_strictness(form: Form) -> dict[str, Any]:
    """Ask for the contents of the Units and Strictness menus."""
    units = {"share": "Shares", "odds": "Log odds"}
    return {
        "units": form.one("Show results as", "units", units, menu="Units", buttons=True),
        "cut": ask_cut(form, "Units"),
        "alpha": form.alpha(),
        "bound": form.amount(
            "Too small to matter: a gap in shares below, in points",
            "bound",
            50,
            menu="Strictness",
            help=GLOSSARY["Equivalence"],
        ),
    }
