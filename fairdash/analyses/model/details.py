"""The ordinal model's further charts and tables, by their keys in links."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import Detail
from fairdash.analyses.model import charts, checks
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.curve import covariate_curve
from fairdash.analyses.model.people import people_detail
from fairdash.analyses.model.sentences import contrast_sentences
from fairdash.charts.chart import Listing
from fairdash.stats.models.contrast_families import Means
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.wording.glossary import GLOSSARY

# The label and the note of each table, by its key in links.
TABLES = {
    "contrasts": ("Contrasts", "a minus b, in log odds. P and the interval are adjusted."),
    "gaps": (
        "Differences in shares",
        "a minus b, in the expected share, from −1 to 1. The interval is adjusted. Whether a "
        "difference is clear is decided in log odds, so the two can disagree at the margin.",
    ),
    "cells": ("Cell estimates", f"Log odds from the average threshold. {GLOSSARY['Letters']}"),
    "terms": (
        "Term tests",
        "Type II tests: each term given all that do not contain it. Chisq is the likelihood ratio. "
        "With sampled items, p is that of the F test, which allows for their number. Holm's p "
        "allows for the number of terms.",
    ),
    "coefficients": (
        "Coefficients",
        "Thresholds, then effects against the baseline levels, which have no row; named as in R. "
        f"Odds ratio: {GLOSSARY['Odds ratio']}",
    ),
    "random": (
        "Random effects",
        "How much people and items differ, as SDs in log odds. A correlation is with the first "
        "effect of its term.",
    ),
}


def details(comparison: Comparison, problem: Problem) -> dict[str, Detail]:
    """Every further chart and table that this model has, in the order of their buttons."""
    offered: dict[str, Detail] = {}
    if matrices := _matrices(comparison):
        offered["pairs"] = matrices
    if people := people_detail(comparison, problem):
        offered["people"] = people
    if comparison.has_shares:
        for name in comparison.fit.covariates:
            draw = partial(covariate_curve, comparison, name)
            offered[f"curve.{name}"] = Detail(f"The curve of {name}", draw)
    offered["fit"] = Detail("Does it fit?", partial(checks.fit_chart, comparison, problem))
    if len(problem.used_levels) > 2:
        make = partial(checks.odds_listing, comparison, problem)
        offered["odds"] = Detail("Proportional odds", make)
    return offered | _tables(comparison, problem)


def _tables(comparison: Comparison, problem: Problem) -> dict[str, Detail]:
    """The tables leave out rows that have no estimate. The result's warnings say why."""
    fit = comparison.fit

    def contrasts(means: Means) -> pd.DataFrame:
        return means.contrasts().assign(result=contrast_sentences(comparison, means))

    def as_detail(key: str, table: Callable[[], pd.DataFrame]) -> Detail:
        label, note = TABLES[key]
        origin = comparison.share_origin if key == "gaps" else comparison.origin
        return Detail(label, lambda: Listing(note, table(), origin))

    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "contrasts": lambda: comparison.by_pair(contrasts),
        "gaps": lambda: comparison.by_pair(comparison.gaps).dropna(subset="estimate"),
        "cells": lambda: comparison.by_mean(lambda means: means.cells(fit.counts)),
        "terms": fit.deviance,
        "coefficients": lambda: fit.coefficients().dropna(subset="estimate"),
        "random": fit.random_effects,
    }
    if not comparison.has_shares:
        del tables["gaps"]
    if not problem.effects:
        del tables["random"]
    return {key: as_detail(key, table) for key, table in tables.items()}


def _matrices(comparison: Comparison) -> Detail | None:
    """A matrix of pairs for each block of means that is neither too small nor too large."""
    label = "Which pairs differ"
    choices = {}
    for means in comparison.means:
        sizes = np.bincount(means.block[comparison.rated(means)])
        for block in np.flatnonzero((sizes > 2) & (sizes <= charts.MAX_MATRIX_CELLS)):
            if means.family.control is None and means.compared[block]:
                make = partial(charts.contrast_matrix, comparison, means, int(block))
                choices[charts.block_name(comparison, means, int(block))] = Detail(label, make)
    return Detail.among(choices)
