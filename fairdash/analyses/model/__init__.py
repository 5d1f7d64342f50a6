"""The ordinal model, which says which levels differ and by how much.

This module holds the model's parameters, and fits it. The other steps have modules of their own:

- `questions` asks a form for the parameters.
- `comparison` pairs the fit with the means to compare, and the units to show them in.
- `result` assembles the `Result`, from the sentences, charts and tables of the remaining modules.
"""

from collections.abc import Sequence
from typing import Any, Literal, Self, cast
from weakref import WeakValueDictionary

import cachetools

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.form import Form
from fairdash.analyses.model import questions, sentences
from fairdash.analyses.model.comparison import Comparison, supported_families
from fairdash.analyses.model.questions import EACH, EVERY_CELL, SUPPORTED
from fairdash.analyses.model.result import result_of, result_of_each_level
from fairdash.analyses.shares.quantity import Quantity
from fairdash.errors import InputError
from fairdash.ratings.defaults import factors_to_test
from fairdash.ratings.table import Ratings
from fairdash.stats.models import reasons
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.design_terms import DESIGN, Random, specified
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.fit import OrdinalFit, fit_ordinal
from fairdash.stats.strata import strata
from fairdash.stats.summaries import default_cut
from fairdash.wording.glossary import GLOSSARY

__all__ = ["EACH", "EVERY_CELL", "SUPPORTED", "Choice", "Model"]

# How the random effects are chosen: only an intercept for each participant, the terms that the
# design calls for, or the terms that are listed in `Model.random`.
Choice = Literal["plain", "design", "own"]
_FIELDS_THAT_CHANGE_THE_FIT = {"factors", "by", "level", "alpha", "covariates", "model", "random"}


class Model(Analysis):
    """A cumulative link mixed model of up to three factors, with comparisons of its means."""

    page = "Comparisons"
    view = "model"
    label = "Group letters"
    explanation = GLOSSARY["Ordinal model"]
    folds_away = True
    is_heavy = True

    factors: Sequence[str]
    by: str | None = None  # A factor whose levels are modelled separately.
    level: str = EACH  # The level of `by` to model.
    alpha: float = 0.05
    covariates: Sequence[str] = ()
    model: Choice = "design"
    random: Sequence[str] = ()  # The random-effect terms, if `model` is "own".
    of: str = EVERY_CELL  # What to compare: a factor's levels, EVERY_CELL or SUPPORTED.
    within: str | None = None  # A factor within each of whose levels to compare.
    control: str | None = None  # A level to compare the others with, instead of all pairs.
    units: Literal["share", "odds"] = "share"
    cut: int | None = None  # The lowest point of the scale that counts towards a share.
    bound: float = 0  # The equivalence bound, in percentage points. 0 asks for no such test.

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return ratings.kind == "ordinal"

    @classmethod
    def default_factors(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        """The default values of `factors` and `by`."""
        return factors_to_test(ratings), None

    @classmethod
    def default_model(cls, ratings: Ratings) -> Choice:
        """The default value of `model`."""
        return cast(Choice, next(iter(cls.models(ratings))))

    @classmethod
    def models(cls, ratings: Ratings) -> dict[str, str]:
        """The values of `model` with their labels. The first is the default."""
        return {"design": "From the design", "plain": "Intercepts only", "own": "My own"}

    @classmethod
    def default_family(cls, ratings: Ratings, model: str) -> str:
        """The default value of `of`, for a model with several factors."""
        return SUPPORTED

    @classmethod
    def ask(cls, form: Form) -> Self:
        answers = cls.ask_design(form, allow_each=True)
        default_family = cls.default_family(form.ratings, answers["model"])
        answers |= questions.ask_family(form, answers["factors"], default_family)
        answers |= questions.ask_units_and_strictness(form)
        return cls(**answers)

    @classmethod
    def ask_design(cls, form: Form, allow_each: bool) -> dict[str, Any]:
        """Ask only for the fields that define the model. The Plan page asks for these too.

        `allow_each` says whether to offer one model for each level of `by`.
        """
        default_factors, default_by = cls.default_factors(form.ratings)
        answers: dict[str, Any] = {"where": form.filters}
        answers |= questions.ask_fixed_effects(form, default_factors, default_by, allow_each)
        answers |= questions.ask_model(form, cls.models(form.ratings))
        if answers["model"] == "own":
            model = cls(**answers)
            if model.level == EACH:  # All the levels' models get the same terms.
                model = model.model_copy(update={"by": None})
            spec = ModelSpec(tuple(model.factors), tuple(model.covariates))
            answers |= questions.ask_random_terms(form, spec, model.part(form.filtered))
        return answers

    def part(self, ratings: Ratings) -> Ratings:
        """The ratings to fit: those at the chosen `level` that have a value for every factor."""
        if not self.factors:
            raise InputError("Choose one to three factors under Compare.")
        ratings = ratings.where(**{self.by: self.level}) if self.by else ratings
        return ratings.complete(self.factors)

    def spec(self, ratings: Ratings) -> ModelSpec:
        """The model's fixed and random terms. `ratings` should come from `part`."""
        return specified(ratings, self.factors, self.covariates, self.random_terms)

    @property
    def random_terms(self) -> Random:
        """The value of the argument `random` for `fit_ordinal`."""
        if self.model == "own":
            return self.random
        return DESIGN if self.model == "design" else [str(PEOPLE)]

    def answer(self, ratings: Ratings) -> Result:
        if self.by and self.level == EACH:
            return self._each_in_turn(ratings, self.by)
        fit = _fitted(self, ratings)
        share = Quantity(fit.ratings, "share", self.cut or default_cut(fit.ratings))
        comparison = Comparison(
            fit,
            self._families(fit),
            quantity=share,
            wants_shares=self.units == "share",
            bound=self.bound / 100 if self.bound else None,
        )
        reason, warnings = self.explain(fit)
        return result_of(comparison, reason, warnings)

    def explain(self, fit: OrdinalFit) -> tuple[str, list[str]]:
        """A sentence on why the model has its random terms, and the warnings about its fit."""
        warnings = [warning for warning in fit.warnings if warning not in fit.outcome.simplified]
        if self.model == "design":
            return reasons.reason(fit.sampling), warnings
        allowances = sentences.allowances(fit.outcome.model.random)
        reason = f"The model lets {allowances}." if allowances else ""
        return reason, warnings + sentences.lacking(fit)

    def _families(self, fit: OrdinalFit) -> list[Family]:
        if self.of == SUPPORTED:
            return supported_families(fit)
        of = fit.every_cell.of if self.of == EVERY_CELL else (self.of,)
        return [Family(of, (self.within,) if self.within else (), self.control)]

    def _each_in_turn(self, ratings: Ratings, by: str) -> Result:
        model = self.model_copy(update={"by": None})
        results = {level: model.answer(part) for level, part in strata(ratings, by).items()}
        return result_of_each_level(results, ratings, self.factors, by, self.alpha)


# Results that differ only in their pairs or units share a fit, while any of them is in use.
@cachetools.cached(
    WeakValueDictionary(),
    key=lambda model, ratings: (
        ratings,
        model.model_dump_json(include=_FIELDS_THAT_CHANGE_THE_FIT),
    ),
)
def _fitted(model: Model, ratings: Ratings) -> OrdinalFit:
    return fit_ordinal(
        model.part(ratings),
        model.factors,
        covariates=model.covariates,
        random=model.random_terms,
        alpha=model.alpha,
    )
