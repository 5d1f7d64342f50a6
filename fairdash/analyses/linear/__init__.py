"""The view `model` for sliders, amounts and scale scores: a linear mixed model.

It shares its parameters, headline, charts and findings with the ordinal model in `analyses/model/`.
`comparison` supplies the means and their words, and `result` adds what only this model has.
"""

import math
from typing import Any

from fairdash.analyses.analysis import Result
from fairdash.analyses.form import EQUIVALENCE_MENU, Form
from fairdash.analyses.linear.comparison import LinearComparison
from fairdash.analyses.linear.result import linear_result
from fairdash.analyses.measures import measure_of
from fairdash.analyses.model import Model
from fairdash.analyses.shares.quantity import Quantity
from fairdash.ratings.table import Ratings
from fairdash.stats.linear.fit import fit_linear
from fairdash.wording.glossary import GLOSSARY


class LinearModel(Model):
    """A linear mixed model, with comparisons of its means. It ignores `units` and `cut`."""

    explanation = GLOSSARY["Linear model"]
    model_name = LinearComparison.model_name

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return ratings.kind == "continuous"

    @classmethod
    def ask_units_and_strictness(cls, form: Form) -> dict[str, Any]:
        lowest, highest = measure_of(form.ratings).span
        return {
            "alpha": form.alpha(),
            "bound": form.amount(
                "Too small to matter: a gap in means below",
                "bound",
                math.ceil(highest - lowest),
                menu=EQUIVALENCE_MENU,
                help=GLOSSARY["Equivalence"],
            ),
        }

    @classmethod
    def ask_for_main_effects(cls, form: Form) -> dict[str, Any]:
        return {"alpha": form.alpha()}

    def answer_with_one_model(self, ratings: Ratings) -> Result:
        fit = self.fitted(fit_linear, ratings)
        mean = Quantity(fit.ratings, "mean", cut=0)
        comparison = LinearComparison(fit, self.families(fit), mean, self.bound or None)
        return linear_result(comparison, *self.explain(fit))
