"""The numbers and explanations that the study's students and an uploaded ranking share."""

from collections.abc import Callable, Hashable
from math import ceil
from typing import TypeVar

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import Ranking, Readout
from fairdash.ranking.fairer import Option, nearest_within, trade_off
from fairdash.ranking.metric_table import METRICS, metrics_for
from fairdash.studies.charts import playground as charts
from fairdash.studies.wording.glossary import STUDY_TERMS
from fairdash.ui.shell import controls, show
from fairdash.wording.numbers import fixed, percent

T = TypeVar("T")
_HELP = STUDY_TERMS | {metric.name: metric.explanation for metric in METRICS.values()}
ONE_GROUP = "Everyone is in one group, so the metrics have no groups to compare."


def numbers(readout: Readout, columns: int | None = None) -> None:
    several = len(readout.awards) > 1
    tiles = {
        metric.name: (
            fixed(readout.values[key]) if several and key in readout.values else "–",
            metric.hint if key in readout.values else "For two groups only",
        )
        for key, metric in METRICS.items()
    }
    tiles |= {
        "Pairs out of score order": (
            f"{readout.distance:,} of {readout.pairs:,}"
            if readout.pairs < 10**4
            else f"{readout.distance:,}",
            "Lower grade placed higher",
        ),
    }
    if len(readout.awards) == 2:
        tiles["Share of the awards"] = (
            " / ".join(percent(group.share_of_awards) for group in readout.awards),
            for_markdown(" / ".join(group.group for group in readout.awards)),
        )
    with st.grid(columns or len(tiles), min_column_width=165, gap="xsmall"):
        for term, (value, meaning) in tiles.items():
            st.metric(term, value, help=_HELP[term], delta_description=meaning)
    if not several:
        st.info(ONE_GROUP)


def why(ranking: Ranking) -> None:
    show.chart(charts.prefix_shares(ranking), "prefix-shares")
    show.chart(charts.pairs_won(ranking), "pairs-won")


def fairer(students: Ranking) -> Option | None:
    """Controls and the trade-off curve. Returns the nearest ranking within the bound, if any."""
    names = {key: metric.name for key, metric in metrics_for(students.groups).items()}
    with st.container(horizontal=True, gap="medium"):
        metric = controls.segments("Metric", "metric", names, resets=["bound"])
        options = kept(f"trade-off {metric}", students, lambda: trade_off(students, metric))
        worst, least = (
            ceil(100 * option.value - 1e-9) / 100 for option in (options[0], options[-1])
        )
        bound = controls.slider("At most", "bound", max(worst, 1), round((worst + least) / 2, 2))
    best = nearest_within(options, bound)
    show.chart(charts.trade_off_curve(options, metric, bound, best), "trade-off")
    return best


def kept(name: str, depends_on: Hashable, compute: Callable[[], T]) -> T:
    """The last result under this name, in the reader's own session, while it still applies."""
    results = st.session_state.setdefault("playground_results", {})
    if name not in results or results[name][0] != depends_on:
        results[name] = depends_on, compute()
    result: T = results[name][1]
    return result
