"""The view `model` for a choice: the shares of named options, or the attributes of a conjoint."""

from dataclasses import replace
from typing import Any, Self

from fairdash.analyses.analysis import Result
from fairdash.analyses.choices.options import options_result
from fairdash.analyses.form import Form
from fairdash.analyses.main_effects import main_effects_result
from fairdash.analyses.model import Model
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.structure import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.choices.option_shares import OptionShares, is_one_choice_among_all
from fairdash.wording.glossary import GLOSSARY


class ChoiceModel(Model):
    """What was chosen, and what that depended on. Of `Model`'s fields it reads only `factors`, `by`
    and `alpha`."""

    label = "What was chosen"
    explanation = (
        "Compares how often each option, or each level of an attribute, was chosen. Several "
        "choices by one person count for less than as many choices by different people."
    )
    is_heavy = False

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return ratings.kind == "choice"

    @classmethod
    def default_factors(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        """Everything that the study varied, however many attributes that is."""
        if not ratings.options:
            return default_factors(ratings), None
        varied = ratings.design.within(usable_factors(ratings)).varied
        return list(dict.fromkeys([ratings.options, *varied])), None

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(**cls.ask_design(form, allow_each=True), alpha=form.alpha())

    @classmethod
    def ask_design(cls, form: Form, allow_each: bool) -> dict[str, Any]:
        ratings = form.ratings
        usable = usable_factors(ratings)
        defaults = [factor for factor in cls.default_factors(ratings)[0] if factor in usable]
        factors = form.several(
            "Compare", "factors", usable, defaults, len(usable), GLOSSARY["Factor"]
        )
        answers: dict[str, Any] = {"where": form.filters, "factors": factors}
        if not ratings.options:  # Named options are shown side by side for all that is compared.
            others = [factor for factor in usable if factor not in factors]
            answers["by"] = form.optional("Separately for", "by", others)
        return answers

    def answer(self, ratings: Ratings) -> Result:
        result = self._compare(ratings)
        if not self.covariates and self.model != "own":
            return result
        unused = "For a choice, covariates and random terms are not used."
        return replace(result, warnings=[*result.warnings, unused])

    def _compare(self, ratings: Ratings) -> Result:
        if not ratings.options:
            return main_effects_result(ratings, self.factors, self.by, self.alpha)
        named = [*self.factors, self.by] if self.by else self.factors
        conditions = [factor for factor in dict.fromkeys(named) if factor != ratings.options]
        factors = [ratings.options, *conditions]
        if is_one_choice_among_all(ratings.complete(factors), conditions):
            return options_result(OptionShares(ratings, conditions, alpha=self.alpha))
        # The options on offer changed, or had attributes of their own, as in a conjoint.
        return main_effects_result(ratings, factors, alpha=self.alpha)
