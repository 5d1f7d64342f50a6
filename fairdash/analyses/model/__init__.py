"""The ordinal model: which cells differ, as group letters."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import Analysis, Detail, Result
from fairdash.analyses.form import Form
from fairdash.analyses.model import charts, sentences
from fairdash.analyses.scripts import Scripts, scripts
from fairdash.charts.chart import Listing
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.design import default_factors, described_levels, usable_factors, varies
from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal import MAX_FACTORS, OrdinalFit, fit_ordinal
from fairdash.stats.strata import gathered, strata
from fairdash.wording.glossary import GLOSSARY, LETTER_CAVEATS

EACH = "(each in turn)"
# Key in links: label, and note. A row with nothing in it is left out, and a warning says why.
_TABLES = {
    "contrasts": (
        "Contrasts",
        "Cell a minus cell b, in log odds. P and the interval are Tukey-adjusted.",
    ),
    "cells": ("Cell estimates", f"Log odds from the average threshold. {GLOSSARY['Letters']}"),
    "terms": (
        "Term tests",
        "Type II likelihood-ratio tests: each term given all that do not contain it.",
    ),
    "coefficients": (
        "Coefficients",
        "Thresholds, then effects against the baseline levels, which have no row; named as in R. "
        f"Odds ratio: {GLOSSARY['Odds ratio']}",
    ),
}


class Model(Analysis):
    view, label, explanation = "model", "Group letters", GLOSSARY["Ordinal model"]

    factors: Sequence[str]
    by: str | None = None
    level: str = EACH  # of `by`
    alpha: float = 0.05

    @classmethod
    def usual(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        """The factors, and one to take a level at a time."""
        return default_factors(ratings), None

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(alpha=form.alpha(), **cls.ask_design(form, allow_each=True))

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
        factors = form.several("Compare", "factors", usable, usual, MAX_FACTORS)
        rest = [factor for factor in usable if factor not in factors]
        chosen: dict[str, Any] = {"where": form.filters, "factors": factors}
        if by := form.optional("Separately for", "by", rest, by, resets=["level"]):
            described = described_levels(ratings, by)
            options = {level: described[level] for level in form.levels(by)}
            options |= {EACH: "Each in turn"} if allow_each else {}
            chosen["level"] = form.one(by.capitalize(), "level", options)
        return {**chosen, "by": by}

    def part(self, ratings: Ratings) -> Ratings:
        """What one model is fitted to."""
        if not self.factors:
            raise InputError("Choose one to three factors under Compare.")
        ratings = ratings.where(**{self.by: self.level}) if self.by else ratings
        return ratings.complete(self.factors)

    def answer(self, ratings: Ratings) -> Result:
        if self.by and self.level == EACH:
            return self._each_in_turn(ratings, self.by)
        fit = fit_ordinal(self.part(ratings), self.factors, alpha=self.alpha)
        title, origin = sentences.headline(fit), self._origin(fit.ratings)
        if not fit.cells_compared:
            return Result(title, fit.ratings, warnings=fit.warnings, data=lambda: _data(fit))

        def listing(key: str) -> Detail:
            return Detail(
                _TABLES[key][0], lambda: Listing(_TABLES[key][1], _table(fit, key), origin)
            )

        details = {key: listing(key) for key in _TABLES}
        if (fit.people > 0).sum() <= charts.MAX_MATRIX_CELLS:
            matrix = Detail("Which pairs differ", lambda: charts.contrast_matrix(fit, origin))
            details = {"pairs": matrix, **details}
        enough_for_clmm = fit.people[list(fit.fitted)].max() > 2
        estimated = fit.cells()["estimate"].notna().any()
        return Result(
            title,
            fit.ratings,
            (lambda: charts.interaction_plot(fit, title, origin)) if estimated else None,
            fit.warnings,
            [*sentences.term_sentences(fit), sentences.participant_sentence(fit)],
            sentences.small_print(fit),
            details,
            methods=sentences.methods_paragraph(fit),
            scripts=_scripts(fit) if enough_for_clmm else None,
            data=lambda: _data(fit),
        )

    def _each_in_turn(self, ratings: Ratings, by: str) -> Result:
        one = self.model_copy(update={"by": None})
        results = {level: one.answer(part) for level, part in strata(ratings, by).items()}
        fitted = {level: result for level, result in results.items() if result.details}

        def together(key: str) -> Detail:
            def make() -> Listing:
                tables = {
                    level: result.details[key].content.table for level, result in fitted.items()
                }
                return Listing(_TABLES[key][1], gathered(tables, by), self._origin(ratings))

            return Detail(_TABLES[key][0], make)

        return Result(
            f"{len(results)} separate models, one for each {by}",
            ratings,
            warnings=ratings.complete([by]).set_aside,
            small_print=LETTER_CAVEATS,
            details={key: together(key) for key in ("terms", *_TABLES) if fitted},
            parts={f"{by} {level}": result for level, result in results.items()},
        )

    def _origin(self, ratings: Ratings) -> Origin:
        measure = f"Ordinal model of {' × '.join(self.factors)}"
        return ratings.origin.about(measure=measure, alpha=self.alpha)


def _table(fit: OrdinalFit, key: str) -> pd.DataFrame:
    if key == "contrasts":
        return fit.contrasts().assign(result=sentences.contrast_sentences(fit)).dropna(subset="p")
    if key == "cells":
        return fit.cells().query("n > 0")
    return fit.deviance() if key == "terms" else fit.coefficients().dropna(subset="estimate")


def _scripts(fit: OrdinalFit) -> Scripts:
    python = f"""fit = fairdash.fit_ordinal(ratings, {fit.factors!r}, alpha={fit.alpha!r})
tables = {{
    "Contrasts": fit.contrasts().dropna(subset="p"),
    "Cell estimates": fit.cells().query("n > 0"),
    "Term tests": fit.deviance(),
    "Coefficients": fit.coefficients().dropna(subset="estimate"),
}}"""
    return scripts(
        fit.ratings,
        fit.factors,
        python,
        ["letters.R", "model/model.R"],
        alpha=fit.alpha,
        finite=[cell + 1 for cell in fit.fitted],
        overlap=fit.overlap.tolist(),
        tested=fit.deviance()["chisq"].notna().tolist(),
        baseline=fit.baseline + 1,
        repeated=not np.isnan(fit.participant_sd),
        people_differ=bool(fit.participant_sd > 0),
        lowest=1 + fit.ratings.offset,
    )


def _data(fit: OrdinalFit) -> dict[str, Any]:
    return {
        "factors": fit.factors,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "log_likelihood": fit.log_likelihood,
        "participant_sd": fit.participant_sd,
        "coefficients": fit.coefficients().to_dict("records"),
        "deviance": fit.deviance().to_dict("records"),
        "cells": fit.cells().to_dict("records"),
        "contrasts": fit.contrasts().to_dict("records"),
    }
