"""The mixed model, which says which levels differ and by how much.

This module holds the model's parameters, and fits it to ordinal ratings. `analyses/linear/` fits it
to continuous ones, and shares most of the other steps:

- `questions` asks a form for the parameters.
- `comparison` pairs the fit with the means to compare, and the units to show them in.
- `result` assembles the `Result`, from the sentences, charts and tables of the remaining modules.

Only `ordinal_comparison`, `ordinal_result`, `checks` and `people` are the ordinal model's own.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self, TypeVar, cast
from weakref import WeakValueDictionary

import cachetools

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.form import Form
from fairdash.analyses.main_effects import main_effects_result
from fairdash.analyses.model import questions, sentences
from fairdash.analyses.model.comparison import supported_families
from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.analyses.model.ordinal_result import ordinal_result
from fairdash.analyses.model.questions import EACH, EVERY_CELL, SUPPORTED
from fairdash.analyses.model.result import result_of_each_level
from fairdash.analyses.shares.quantity import Quantity
from fairdash.errors import InputError
from fairdash.ratings.defaults import factors_to_test
from fairdash.ratings.table import Ratings
from fairdash.stats.models import reasons
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.design_terms import DESIGN, Random, specified
from fairdash.stats.models.fit import MixedFit
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import MAX_FACTORS, ModelSpec
from fairdash.stats.ordinal.fit import fit_ordinal
from fairdash.stats.strata import strata
from fairdash.stats.summaries import default_cut
from fairdash.wording.glossary import GLOSSARY

__all__ = ["EACH", "EVERY_CELL", "SUPPORTED", "Choice", "Model"]

# How the random effects are chosen: only an intercept for each participant, the terms that the
# design calls for, or the terms that are listed in `Model.random`.
Choice = Literal["plain", "design", "own"]
_FIELDS_THAT_CHANGE_THE_FIT = {"factors", "by", "level", "alpha", "covariates", "model", "random"}
Fit = TypeVar("Fit", bound=MixedFit)


class Model(Analysis):
    """A cumulative link mixed model of up to three factors, with comparisons of its means.

    More factors than that have too many combinations, so only their main effects are shown.
    """

    page = "Comparisons"
    view = "model"
    label = "Group letters"
    explanation = GLOSSARY["Ordinal model"]
    folds_away = True
    is_heavy = True
    model_name: ClassVar[str] = OrdinalComparison.model_name

    factors: Sequence[str]
    by: str | None = None  # A factor whose levels are modelled separately.
    level: str = EACH  # The level of `by` to model.
    alpha: float = 0.05
    covariates: Sequence[str] = ()  # With "age:decider", the slope of age differs by decider.
    model: Choice = "design"
    random: Sequence[str] = ()  # The random-effect terms, if `model` is "own".
    of: str = EVERY_CELL  # What to compare: a factor's levels, EVERY_CELL or SUPPORTED.
    within: str | None = None  # A factor within each of whose levels to compare.
    control: str | None = None  # A level to compare the others with, instead of all pairs.
    units: Literal["share", "odds"] = "share"
    cut: int | None = None  # The lowest point of the scale that counts towards a share.
    bound: float = 0  # The equivalence bound, in percentage points or answers' units. 0 is none.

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
        defaults = cls.default_factors(form.ratings)
        answers = questions.ask_factors(form, *defaults, questions.MAX_MAIN_EFFECTS)
        if len(answers["factors"]) > MAX_FACTORS:
            return cls(where=form.filters, **answers, **cls.ask_for_main_effects(form))
        answers = cls._ask_terms(form, answers, allow_each=True, allow_slopes=True)
        default_family = cls.default_family(form.ratings, answers["model"])
        answers |= questions.ask_family(form, answers["factors"], default_family)
        return cls(**answers, **cls.ask_units_and_strictness(form))

    @classmethod
    def ask_units_and_strictness(cls, form: Form) -> dict[str, Any]:
        """Ask for the fields that say how the model's results are shown and judged."""
        return questions.ask_units_and_strictness(form)

    @classmethod
    def ask_for_main_effects(cls, form: Form) -> dict[str, Any]:
        """Ask for the fields that the main effects use, besides `factors` and `by`."""
        return questions.ask_cut_and_alpha(form)

    @classmethod
    def ask_design(cls, form: Form, allow_each: bool) -> dict[str, Any]:
        """Ask only for the fields that define a model which the Plan page can simulate.

        `allow_each` says whether to offer one model for each level of `by`.
        """
        answers = questions.ask_factors(form, *cls.default_factors(form.ratings), MAX_FACTORS)
        return cls._ask_terms(form, answers, allow_each, allow_slopes=False)

    @classmethod
    def _ask_terms(
        cls, form: Form, earlier: dict[str, Any], allow_each: bool, allow_slopes: bool
    ) -> dict[str, Any]:
        """Add the rest of the model's definition to the answers about `factors` and `by`."""
        answers: dict[str, Any] = {"where": form.filters, **earlier}
        answers |= questions.ask_level(form, answers["by"], allow_each)
        answers |= questions.ask_covariates(form, answers["factors"], answers["by"], allow_slopes)
        answers |= questions.ask_model(form, cls.models(form.ratings))
        if answers["model"] == "own":
            model = cls(**answers)
            if model.level == EACH:  # All the levels' models get the same terms.
                model = model.model_copy(update={"by": None})
            spec = ModelSpec.of(form.ratings, model.factors, model.covariates)
            answers |= questions.ask_random_terms(form, spec, model.part(form.filtered))
        return answers

    @property
    def shows_main_effects(self) -> bool:
        """Whether there are too many factors to cross, so that each is shown by itself."""
        return len(self.factors) > MAX_FACTORS

    @property
    def heading(self) -> str:
        return "Main effects" if self.shows_main_effects else self.label

    @property
    def keeps_its_headline(self) -> bool:
        return bool(self.bound)

    def part(self, ratings: Ratings) -> Ratings:
        """The ratings to fit: those at the chosen `level` that have a value for every factor."""
        if not self.factors:
            raise InputError("Choose at least one factor under Compare.")
        ratings = ratings.where(**{self.by: self.level}) if self.by else ratings
        return ratings.complete(self.factors)

    def spec(self, ratings: Ratings) -> ModelSpec:
        """The model's fixed and random terms. `ratings` should come from `part`."""
        return specified(ratings, self.factors, self.covariates, self.random_terms)

    @property
    def random_terms(self) -> Random:
        """The value of the argument `random` for `fit_ordinal` and `fit_linear`."""
        if self.model == "own":
            return self.random
        return DESIGN if self.model == "design" else [str(PEOPLE)]

    def answer(self, ratings: Ratings) -> Result:
        if self.shows_main_effects:
            return self._main_effects(ratings)
        if self.by and self.level == EACH:
            return self._each_in_turn(ratings, self.by)
        return self.answer_with_one_model(ratings)

    def answer_with_one_model(self, ratings: Ratings) -> Result:
        """Fit the model that suits this kind of answer, and compare its means."""
        fit = self.fitted(fit_ordinal, ratings)
        comparison = OrdinalComparison(
            fit,
            self.families(fit),
            quantity=Quantity(fit.ratings, "share", self.cut or default_cut(fit.ratings)),
            wants_shares=self.units == "share",
            bound=self.bound / 100 if self.bound else None,
        )
        return ordinal_result(comparison, *self.explain(fit))

    def fitted(self, fit_model: Callable[..., Fit], ratings: Ratings) -> Fit:
        """The model as `fit_model` fits it, which is `fit_ordinal` or `fit_linear`."""
        return cast(Fit, _fitted(self, fit_model, ratings))

    def explain(self, fit: MixedFit) -> tuple[str, list[str]]:
        """A sentence on why the model has its random terms, and the warnings about its fit."""
        warnings = [warning for warning in fit.warnings if warning not in fit.outcome.simplified]
        if self.model == "design":
            return reasons.reason(fit.sampling), warnings
        allowances = sentences.allowances(fit.outcome.model.random)
        reason = f"The model lets {allowances}." if allowances else ""
        return reason, warnings + sentences.lacking(fit)

    def families(self, fit: MixedFit) -> list[Family]:
        """The sets of comparisons that `of`, `within` and `control` ask for."""
        if self.of == SUPPORTED:
            return supported_families(fit)
        of = fit.every_cell.of if self.of == EVERY_CELL else (self.of,)
        return [Family(of, (self.within,) if self.within else (), self.control)]

    def _each_in_turn(self, ratings: Ratings, by: str) -> Result:
        model = self.model_copy(update={"by": None})
        results = {}
        refusals = []
        for level, part in strata(ratings, by).items():
            try:
                results[level] = model.answer(part)
            except InputError as error:  # For example, this level may lack the control.
                refusals.append(error)
                results[level] = Result("This one cannot be compared", part, warnings=[str(error)])
        if len(refusals) == len(results):
            raise refusals[0]
        measure = f"{self.model_name} of {' × '.join(self.factors)}"
        origin = ratings.origin.about(measure=measure, alpha=self.alpha)
        return result_of_each_level(results, ratings, by, origin)

    def _main_effects(self, ratings: Ratings) -> Result:
        result = main_effects_result(
            ratings, self.factors, by=self.by, alpha=self.alpha, cut=self.cut
        )
        if not self.covariates and self.model != "own":
            return result
        unused = "With more than three factors, covariates and random terms are not used."
        return replace(result, warnings=[*result.warnings, unused])


# Results that differ only in their pairs or units share a fit, while any of them is in use.
@cachetools.cached(
    WeakValueDictionary(),
    key=lambda model, fit_model, ratings: (
        fit_model,
        ratings,
        model.model_dump_json(include=_FIELDS_THAT_CHANGE_THE_FIT),
    ),
)
def _fitted(model: Model, fit_model: Callable[..., MixedFit], ratings: Ratings) -> MixedFit:
    return fit_model(
        model.part(ratings),
        model.factors,
        covariates=model.covariates,
        random=model.random_terms,
        alpha=model.alpha,
    )
