"""The ordinal model: which levels differ, and by how much."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Self, cast
from weakref import WeakValueDictionary

import cachetools
import numpy as np

from fairdash.analyses.analysis import Analysis, Detail, Result
from fairdash.analyses.form import Form
from fairdash.analyses.model import charts, methods, sentences
from fairdash.analyses.model.comparison import Comparison, supported_families
from fairdash.analyses.model.conclusion import conclusion
from fairdash.analyses.model.details import TABLES, details
from fairdash.analyses.model.headline import headline
from fairdash.analyses.shares.quantity import Quantity, ask_cut
from fairdash.charts.chart import Listing
from fairdash.errors import InputError
from fairdash.ratings.defaults import covariate_choices, factors_to_test
from fairdash.ratings.structure import described_levels, usable_factors, varies
from fairdash.ratings.table import Ratings
from fairdash.stats.models import reasons
from fairdash.stats.models.contrast_families import Family
from fairdash.stats.models.design_terms import DESIGN, Random, offered_terms, specified
from fairdash.stats.models.random_terms import PEOPLE
from fairdash.stats.models.spec import MAX_COVARIATES, MAX_FACTORS, ModelSpec
from fairdash.stats.ordinal.fit import OrdinalFit, fit_ordinal
from fairdash.stats.strata import gathered, strata
from fairdash.stats.summaries import default_cut
from fairdash.wording.glossary import GLOSSARY, LETTER_CAVEATS

EACH = "(each in turn)"
SUPPORTED, EVERY_CELL = "(supported)", "(every cell)"
Choice = Literal["plain", "design", "own"]
_SHAPES_THE_FIT = {"factors", "by", "level", "alpha", "covariates", "model", "random"}


class Model(Analysis):
    page = "Comparisons"
    view = "model"
    label = "Group letters"
    explanation = GLOSSARY["Ordinal model"]
    folds_away = is_heavy = True

    factors: Sequence[str]
    by: str | None = None
    level: str = EACH  # of `by`
    alpha: float = 0.05
    covariates: Sequence[str] = ()
    model: Choice = "design"
    random: Sequence[str] = ()  # the terms of one's own model
    of: str = EVERY_CELL  # or SUPPORTED, or a factor
    within: str | None = None
    control: str | None = None
    units: Literal["share", "odds"] = "share"
    cut: int | None = None
    bound: float = 0  # in percentage points

    @classmethod
    def usual(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        """The factors, and one to take a level at a time."""
        return factors_to_test(ratings), None

    @classmethod
    def usual_model(cls, ratings: Ratings) -> Choice:
        return cast(Choice, next(iter(cls.models(ratings))))

    @classmethod
    def models(cls, ratings: Ratings) -> dict[str, str]:
        """The first is the one that a page opens on."""
        return {"design": "From the design", "plain": "Intercepts only", "own": "My own"}

    @classmethod
    def usual_family(cls, ratings: Ratings, model: str) -> str:
        return SUPPORTED

    @classmethod
    def ask(cls, form: Form) -> Self:
        chosen = cls.ask_design(form, allow_each=True)
        chosen |= cls._ask_family(form, chosen["factors"], chosen["model"])
        units = {"share": "Shares", "odds": "Log odds"}
        chosen["units"] = form.one("Show results as", "units", units, menu="Units", buttons=True)
        chosen |= {"cut": ask_cut(form, "Units"), "alpha": form.alpha()}
        label = "Too small to matter: a gap in shares below, in points"
        bound = form.amount(label, "bound", 50, menu="Strictness", help=GLOSSARY["Equivalence"])
        return cls(**chosen, bound=bound)

    @classmethod
    def ask_design(cls, form: Form, allow_each: bool) -> dict[str, Any]:
        ratings, usable = form.ratings, usable_factors(form.ratings)
        usual, by = cls.usual(ratings)
        if not by and not form.given("by") and (level := form.given("level")):
            # A link may name a level alone: it is of the largest factor that parts people.
            having = [
                f
                for f in usable
                if level in (EACH, *ratings.levels(f)) and varies(ratings, f) == "between"
            ]
            by = max(having, key=lambda factor: len(ratings.levels(factor)), default=None)
            usual = [factor for factor in usual if factor != by]
        factors = form.several("Compare", "factors", usable, usual, MAX_FACTORS, GLOSSARY["Factor"])
        rest = [factor for factor in usable if factor not in factors]
        chosen: dict[str, Any] = {"where": form.filters, "factors": factors}
        if by := form.optional("Separately for", "by", rest, by, resets=["level"]):
            described = described_levels(ratings, by)
            options = {level: described[level] for level in form.levels(by)}
            options |= {EACH: "Each in turn"} if allow_each else {}
            chosen["level"] = form.one(by.capitalize(), "level", options)
        chosen["by"] = by
        if numbers := [name for name in covariate_choices(ratings) if name not in (*factors, by)]:
            chosen["covariates"] = form.several(
                "Adjust for", "covariates", numbers, [], MAX_COVARIATES, GLOSSARY["Covariate"]
            )
        models = cls.models(ratings)
        chosen["model"] = form.one(
            "Model", "model", models, resets=["random"], help=GLOSSARY["Random effects"]
        )
        if chosen["model"] == "own":
            chosen["random"] = cls(**chosen)._ask_terms(form)
        return chosen

    def _ask_terms(self, form: Form) -> list[str]:
        whole = self.model_copy(update={"by": None}) if self.level == EACH else self
        model = ModelSpec(tuple(self.factors), tuple(self.covariates))
        ratings = model.usable(whole.part(form.filtered))
        offered = offered_terms(ratings, model)
        options = {str(term): term.in_words for term in offered}
        return form.ticks(
            "The model lets…", "random", options, [str(t) for t in offered if offered[t]]
        )

    @classmethod
    def _ask_family(cls, form: Form, factors: Sequence[str], model: str) -> dict[str, Any]:
        chosen: dict[str, Any] = {}
        if factors[1:]:
            options = {SUPPORTED: "As the tests support", EVERY_CELL: "Every cell"}
            options |= {factor: f"Levels of {factor}" for factor in factors}
            usual = cls.usual_family(form.ratings, model)
            chosen["of"] = form.one(
                "Which to compare",
                "of",
                options,
                usual,
                menu="Pairs",
                resets=["within", "control"],
                help=GLOSSARY["Family"],
            )
            if chosen["of"] not in factors:
                return chosen
            others = [factor for factor in factors if factor != chosen["of"]]
            chosen["within"] = form.optional("Within each level of", "within", others, menu="Pairs")
        if factors:
            levels = form.levels(chosen.setdefault("of", factors[0]))
            chosen["control"] = form.optional("Only against", "control", levels, menu="Pairs")
        return chosen

    def part(self, ratings: Ratings) -> Ratings:
        """What one model is fitted to."""
        if not self.factors:
            raise InputError("Choose one to three factors under Compare.")
        ratings = ratings.where(**{self.by: self.level}) if self.by else ratings
        return ratings.complete(self.factors)

    def spec(self, ratings: Ratings) -> ModelSpec:
        """`ratings` are its `part`."""
        return specified(ratings, self.factors, self.covariates, self.random_terms)

    @property
    def random_terms(self) -> Random:
        if self.model == "own":
            return self.random
        return DESIGN if self.model == "design" else [str(PEOPLE)]

    def answer(self, ratings: Ratings) -> Result:
        if self.by and self.level == EACH:
            return self._each_in_turn(ratings, self.by)
        fit = _fitted(self, ratings)
        share = Quantity(fit.ratings, "share", self.cut or default_cut(fit.ratings))
        comparison = Comparison(
            fit, self._families(fit), share, self.units == "share", self.bound / 100 or None
        )
        title, (reason, warnings) = headline(comparison), self.explained(fit)
        if not fit.outcome.problem or not any(means.compared.any() for means in comparison.means):
            hint = "An average needs every cell behind it. Compare every cell instead, under Pairs."
            single = any(len(means.a) == 0 for means in comparison.means)
            warnings += [hint] * bool(fit.cells_compared and not single)
            return Result(title, fit.ratings, warnings=warnings, data=lambda: _data(comparison))
        estimated = any(not np.isnan(means.values[0]).all() for means in comparison.means)
        if estimated and comparison.wants_shares and not comparison.has_shares:
            warnings.append(
                "Every rating that the model uses is on one side of the cut, so it has no share to "
                "compare, and the results are in log odds. Choose another cut under Units."
            )
        # A saved picture has no warnings beside it.
        too_sure = bool(warnings) and any(
            t != PEOPLE for t in fit.sampling.lacking(fit.outcome.model)
        )
        warnings += sentences.misfit_warnings(comparison)
        enough_for_clmm = fit.people(fit.means(fit.every_cell))[list(fit.fitted)].max() > 2
        return Result(
            title,
            fit.ratings,
            (lambda: charts.means_plot(comparison, title, too_sure)) if estimated else None,
            warnings,
            [
                *sentences.term_sentences(fit),
                *sentences.spread_sentences(fit),
                *fit.outcome.simplified,
            ],
            sentences.small_print(comparison),
            details(comparison, fit.outcome.problem),
            methods=methods.methods_paragraph(comparison),
            scripts=methods.both_scripts(comparison) if enough_for_clmm else None,
            data=lambda: _data(comparison),
            # The reader asked about equivalence, so that answer is not folded away.
            reason=" ".join(
                [*sentences.equivalence_sentences(comparison), reason, *sentences.left_out(fit)]
            ).strip(),
            conclude=partial(conclusion, comparison),
        )

    def explained(self, fit: OrdinalFit) -> tuple[str, list[str]]:
        """Why the model has its random terms, and what puts its results in doubt."""
        warnings = [said for said in fit.warnings if said not in fit.outcome.simplified]
        if self.model == "design":
            return reasons.reason(fit.sampling), warnings
        lets = sentences.allowances(fit.outcome.model.random)
        return f"The model lets {lets}." if lets else "", warnings + sentences.lacking(fit)

    def _families(self, fit: OrdinalFit) -> list[Family]:
        if self.of == SUPPORTED:
            return supported_families(fit)
        of = fit.every_cell.of if self.of == EVERY_CELL else (self.of,)
        return [Family(of, (self.within,) if self.within else (), self.control)]

    def _each_in_turn(self, ratings: Ratings, by: str) -> Result:
        one = self.model_copy(update={"by": None})
        results = {level: one.answer(part) for level, part in strata(ratings, by).items()}

        def together(key: str) -> Detail | None:
            having = {level: r.details[key] for level, r in results.items() if key in r.details}

            def make() -> Listing:
                tables = {level: detail.content.table for level, detail in having.items()}
                measure = f"Ordinal model of {' × '.join(self.factors)}"
                origin = ratings.origin.about(measure=measure, alpha=self.alpha)
                return Listing(TABLES[key][1], gathered(tables, by), origin)

            return Detail(TABLES[key][0], make) if having else None

        return Result(
            f"{len(results)} separate models, one for each {by}",
            ratings,
            warnings=ratings.complete([by]).set_aside,
            small_print=LETTER_CAVEATS,
            details={key: found for key in ("terms", *TABLES) if (found := together(key))},
            parts={f"{by} {level}": result for level, result in results.items()},
        )


# Results that differ only in their pairs or units share a fit, while any of them is in use.
@cachetools.cached(
    WeakValueDictionary(),
    key=lambda model, ratings: (ratings, model.model_dump_json(include=_SHAPES_THE_FIT)),
)
def _fitted(model: Model, ratings: Ratings) -> OrdinalFit:
    return fit_ordinal(
        model.part(ratings),
        model.factors,
        covariates=model.covariates,
        random=model.random_terms,
        alpha=model.alpha,
    )


def _data(comparison: Comparison) -> dict[str, Any]:
    fit = comparison.fit
    tables = {
        "coefficients": fit.coefficients(),
        "deviance": fit.deviance(),
        "random_effects": fit.random_effects(),
        "cells": fit.cells(),
        "contrasts": fit.contrasts(),
        "shares": fit.shares(cut=comparison.quantity.cut),
    }
    return {
        "factors": fit.factors,
        "covariates": fit.covariates,
        "random": fit.random,
        "left_out": fit.left_out,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "warnings": [
            *fit.warnings,
            *sentences.lacking(fit),
            *sentences.misfit_warnings(comparison),
        ],
        "log_likelihood": fit.log_likelihood,
        "participant_sd": fit.participant_sd,
        **{name: table.to_dict("records") for name, table in tables.items()},
    }
