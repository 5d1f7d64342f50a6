"""The further charts and tables that every mixed model has, by their keys in links."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import Detail
from fairdash.analyses.model import charts
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.sentences import contrast_sentences
from fairdash.charts.chart import Listing
from fairdash.stats.models.contrast_families import Means

# The label of each table by its key in links, in the order of their buttons.
TABLES = {
    "contrasts": "Contrasts",
    "gaps": "Differences in shares",
    "cells": "Cell estimates",
    "terms": "Term tests",
    "slopes": "Slopes",
    "coefficients": "Coefficients",
    "random": "Random effects",
}
Tables = dict[str, Callable[[], pd.DataFrame]]  # For each key, a function that makes its table.


def shared_tables(comparison: Comparison) -> Tables:
    """The tables leave out rows that have no estimate. The result's warnings say why."""
    fit = comparison.fit

    def contrasts(means: Means) -> pd.DataFrame:
        return comparison.contrasts(means).assign(result=contrast_sentences(comparison, means))

    tables: Tables = {
        "contrasts": lambda: comparison.by_pair(contrasts),
        "terms": fit.terms,
        "coefficients": lambda: fit.coefficients().dropna(subset="estimate"),
        "random": fit.random_effects,
    }
    if fit.asked.slopes_by:
        tables["slopes"] = lambda: fit.slopes().dropna(subset="estimate")
    return tables


def table_details(
    comparison: Comparison, tables: Tables, notes: Mapping[str, str]
) -> dict[str, Detail]:
    """A detail for each table, with the note that has its key."""

    def listing(key: str) -> Listing:
        origin = comparison.quantity_origin if key == "gaps" else comparison.origin
        return Listing(notes[key], tables[key](), origin)

    return {
        key: Detail(label, partial(listing, key)) for key, label in TABLES.items() if key in tables
    }


def pairs_detail(comparison: Comparison) -> dict[str, Detail]:
    """A matrix of pairs for each block of means that is neither too small nor too large."""
    label = "Which pairs differ"
    choices = {}
    for means in comparison.means:
        sizes = np.bincount(means.block[comparison.rated(means)])
        for block in np.flatnonzero((sizes > 2) & (sizes <= charts.MAX_MATRIX_CELLS)):
            if means.family.control is None and means.compared[block]:
                make = partial(charts.contrast_matrix, comparison, means, int(block))
                choices[charts.block_name(comparison, means, int(block))] = Detail(label, make)
    matrices = Detail.among(choices)
    return {"pairs": matrices} if matrices else {}
