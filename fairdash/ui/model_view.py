"""The ordinal model on the Comparisons page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from fairdash.charts.comparisons import MAX_MATRIX_CELLS, contrast_matrix, interaction_plot
from fairdash.escaping import for_markdown
from fairdash.ratings.design import default_model, described_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.report.reproduce import model_recipe
from fairdash.stats.ordinal import MAX_FACTORS, OrdinalFit, fit_ordinal
from fairdash.stats.strata import gathered, strata
from fairdash.ui import filters
from fairdash.ui.shell import controls, datasets, show, takeaway
from fairdash.wording import comparisons as words
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.numbers import counted

EACH = "(each in turn)"
_DETAILS = {
    "pairs": "Which pairs differ",
    "contrasts": "Contrasts",
    "cells": "Cell estimates",
    "terms": "Term tests",
    "coefficients": "Coefficients",
}
_TABLES: dict[str, Callable[[OrdinalFit], pd.DataFrame]] = {
    "contrasts": lambda fit: fit.contrasts().assign(result=words.contrast_sentences(fit)),
    "cells": OrdinalFit.cells,
    "terms": OrdinalFit.deviance,
    "coefficients": OrdinalFit.coefficients,
}


@dataclass(frozen=True)
class ModelChoice:
    ratings: Ratings  # filtered
    filtered_by: Hashable
    factors: tuple[str, ...]
    by: str | None
    level: str | None

    @property
    def key(self) -> Hashable:
        return self.filtered_by, self.factors, self.by, self.level

    def part(self) -> Ratings:
        return self.ratings.where(**{self.by: self.level}) if self.by else self.ratings


def choose_model(ratings: Ratings, allow_each: bool = True) -> ModelChoice:
    usable = usable_factors(ratings)
    default_factors, default_by = datasets.remembered(
        "default model", lambda: default_model(ratings)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        factors = controls.select_many(
            "Compare",
            "factors",
            usable,
            default_factors,
            most=MAX_FACTORS,
            width=340,
            placeholder="One to three factors",
            help=GLOSSARY["Factor"],
        )
        rest = [factor for factor in usable if factor not in factors]
        by = controls.select_optional("Separately for", "by", rest, default_by, resets=["level"])
        level = None
        if by:
            described = described_levels(ratings, by)
            options = {level: described[level] for level in filters.levels_left(ratings, by)}
            options |= {EACH: "Each in turn"} if allow_each else {}
            level = controls.select(by.capitalize(), "level", options, width=290)
        chosen = filters.menu(ratings)
    return ModelChoice(
        filters.apply(ratings, chosen), filters.signature(chosen), tuple(factors), by, level
    )


def model_view(ratings: Ratings, alpha: float) -> None:
    model = choose_model(ratings)

    def fitted(ratings: Ratings) -> OrdinalFit:
        return fit_ordinal(ratings, model.factors, alpha=alpha)

    key, waiting = ("model", model.key, alpha), "Fitting the model…"
    if not model.factors:
        st.info("Choose one to three factors under Compare.")
    elif (by := model.by) and model.level == EACH:
        fits = datasets.remembered(
            key,
            lambda: {level: fitted(part) for level, part in strata(model.ratings, by).items()},
            waiting,
        )
        _each_in_turn(fits, by)
    else:
        _one_fit(datasets.remembered(key, lambda: fitted(model.part()), waiting))
    if model.factors:
        in_turn = model.level == EACH
        takeaway.report_button(
            model.ratings if in_turn else model.part(),
            model.factors,
            model.by if in_turn else None,
            alpha,
        )


def _one_fit(fit: OrdinalFit) -> None:
    show.warnings(fit.warnings)
    if not fit.cells_compared:
        return
    _summary(fit, "model")
    detail = controls.segments("In detail", "detail", _DETAILS)
    if detail != "pairs":
        _explain(detail)
        show.table(_TABLES[detail](fit), fit.ratings.origin, f"model-{detail}")
    elif len(fit.cells()) <= MAX_MATRIX_CELLS:
        show.chart(
            datasets.remembered(("matrix", fit), lambda: contrast_matrix(fit)), "model-pairs"
        )
    else:
        st.info(f"A matrix shows up to {MAX_MATRIX_CELLS} cells. Every pair is under Contrasts.")


def _summary(fit: OrdinalFit, key: str) -> None:
    left, right = st.columns([7, 3], gap="medium")
    with left:
        if fit.cells()["estimate"].notna().any():
            show.chart(datasets.remembered(("plot", fit), lambda: interaction_plot(fit)), key)
    with right:
        st.subheader(
            f"What the model finds {show.badge(fit.ratings.origin.kind)}",
            anchor=False,
            help=GLOSSARY["Ordinal model"],
        )
        terms = datasets.remembered(
            ("terms", fit), lambda: words.term_sentences(fit), "Testing the terms…"
        )
        show.sentences([*terms, words.participant_sentence(fit)])
        st.caption(for_markdown(words.tukey_sentence(fit)), help=GLOSSARY["p"])
    takeaway.reproduction(fit.ratings, lambda: model_recipe(fit), key)


def _each_in_turn(fits: dict[str, OrdinalFit], by: str) -> None:
    origin = next(iter(fits.values())).ratings.origin
    st.subheader(for_markdown(f"{len(fits)} separate models, one for each {by}"), anchor=False)
    st.caption(words.LETTER_CAVEATS)
    for at, (level, fit) in enumerate(fits.items()):
        warned = f" ({counted(len(fit.warnings), 'warning')})" if fit.warnings else ""
        label = for_markdown(f"{by} {level}: {words.model_headline(fit)}{warned}")
        section = st.expander(label, expanded=at == 0, key=f"stratum-{at}", on_change="rerun")
        if section.open:
            with section:
                show.warnings(fit.warnings)
                if fit.cells_compared:
                    _summary(fit, f"model-{at + 1}")
    options = {key: _DETAILS[key] for key in _TABLES}
    detail = controls.segments("All together", "tables", options, "terms")
    _explain(detail)
    tables = {level: _TABLES[detail](fit) for level, fit in fits.items()}
    show.table(gathered(tables, by), origin, f"models-{detail}")


def _explain(detail: str) -> None:
    st.caption(
        {
            "contrasts": "Cell a minus cell b, in log odds. P and the interval are Tukey-adjusted.",
            "cells": f"Log odds from the average threshold. {GLOSSARY['Letters']}",
            "terms": "Type II likelihood-ratio tests: each term given all that do not contain it.",
            "coefficients": (
                "Thresholds, then effects against each factor's first level, named as in R. "
                f"Odds ratio: {GLOSSARY['Odds ratio']}"
            ),
        }[detail]
    )
