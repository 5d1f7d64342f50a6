"""The Wilcoxon tests on the Comparisons page."""

from functools import cache
from importlib import import_module
from threading import Timer

import streamlit as st

from fairdash.charts.comparisons import level_plot, wilcoxon_matrix
from fairdash.ratings.design import default_layout, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.report.reproduce import wilcoxon_recipe
from fairdash.stats.pairwise import compare_levels
from fairdash.ui import filters
from fairdash.ui.shell import controls, datasets, show, takeaway
from fairdash.wording import comparisons as words
from fairdash.wording.glossary import GLOSSARY

_DETAILS = {"pairs": "Which pairs differ", "contrasts": "Every test"}


def wilcoxon_view(ratings: Ratings, alpha: float) -> None:
    usable = usable_factors(ratings)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = default_layout(ratings, usable)[0]
        factor = controls.select("Compare", "factor", usable, default, resets=["a", "b"])
        pair = None
        if controls.segments("Pairs", "pairs", {"all": "All pairs", "one": "One pair"}) == "one":
            pair = filters.pair(ratings, factor, "against")
        chosen = filters.menu(ratings)
    ratings = filters.apply(ratings, chosen)
    result = datasets.remembered(
        ("wilcoxon", filters.signature(chosen), factor, pair, alpha),
        lambda: compare_levels(ratings, factor, pair, alpha),
        "Running the tests…",
    )

    sentences = words.pair_sentences(result)
    several = len(sentences) > 1
    left, right = st.columns([7, 3], gap="medium")
    with left:
        show.chart(level_plot(result, ratings), "wilcoxon-levels")
    with right:
        st.subheader(
            f"What the tests find {show.badge(ratings.origin.kind)}",
            anchor=False,
            help=GLOSSARY["Wilcoxon test"],
        )
        show.sentences([*([] if several else sentences), *words.wilcoxon_method(result)])
    takeaway.reproduction(ratings, lambda: wilcoxon_recipe(result, ratings), "wilcoxon")
    if several and controls.segments("In detail", "detail", _DETAILS) == "pairs":
        show.chart(wilcoxon_matrix(result, ratings), "wilcoxon-matrix")
    else:
        st.caption(f"Effect size: {GLOSSARY['Effect size']}")
        show.table(result.pairs.assign(result=sentences), ratings.origin, "wilcoxon-pairs")


@cache
def prepare_wilcoxon() -> None:
    """Pingouin takes seconds to import, so that starts while the reader looks at another view."""
    Timer(0.5, import_module, ["pingouin"]).start()
