"""The numbers and explanations that the study's students and an uploaded ranking share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.origin import COMPUTED, Origin
from fairdash.ranking.candidates import Ranking, Readout
from fairdash.ranking.metric_table import metrics_at
from fairdash.server import cache
from fairdash.studies.two_papers.rankings.charts import metrics as charts
from fairdash.studies.two_papers.rankings.glossary import STUDY_TERMS
from fairdash.ui.session import recovery
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import fixed, percent

T = TypeVar("T")
ONE_GROUP = "Everyone is in one group, so the metrics have no groups to compare."


@dataclass(frozen=True)
class Audit:
    """Names an uploaded file, its order and the shortlist's length, for whatever is shown of it."""

    origin: Origin
    file_words: str  # the same in short, for the names of downloads
    usual_top: int  # the shortlist's length until the reader sets it


def show_chart(drawn: Chart, key: str, audit: Audit | None) -> None:
    if audit is None:
        show.chart(drawn, key)
        return
    origin = audit.origin
    if drawn.origin != COMPUTED:  # it also shows an estimate of ours
        origin = replace(drawn.origin, name=f"{origin.name}; {drawn.origin.name}")
    show.chart(replace(drawn, origin=origin), f"{key} {audit.file_words}", place=key)


def top_places(ranking: Ranking, usual: int | None = None) -> int:
    """How long the reader's shortlist is."""
    return int(controls.number_setting("top", usual or usual_top(ranking), 1, len(ranking)))


def usual_top(ranking: Ranking) -> int:
    return min(len(ranking) // 2, max(10, len(ranking) // 10))


def metric_text(value: float) -> str:
    """A long ranking's NDKL is small, and yet not zero."""
    return fixed(value, 3 if 0.0005 <= value < 0.045 or 0.795 <= value < 0.8 - 1e-9 else 2)


def numbers(
    readout: Readout, top: int | None = None, columns: int | None = None, scored: bool = True
) -> None:
    several = len(readout.awards) > 1
    tiles = {
        metric.name: (
            metric_text(readout.values[key]) if several and key in readout.values else "–",
            metric.hint if key in readout.values else "For two groups only",
            metric.explanation,
        )
        for key, metric in metrics_at(top).items()
    }
    if scored:
        tiles["Out of score order"] = (
            f"{readout.distance:,}" + f" of {readout.pairs:,}" * (readout.pairs < 10**3),
            "Pairs, lower score first",
            STUDY_TERMS["Pairs out of score order"],
        )
    with (
        st.container(key="tiles"),
        st.grid(columns or len(tiles), min_column_width=100, gap="xsmall"),
    ):
        for term, (value, meaning, explanation) in tiles.items():
            st.metric(term, value, help=explanation, delta_description=meaning)
    if not several:
        st.info(ONE_GROUP)


def why(ranking: Ranking, audit: Audit | None = None) -> None:
    show_chart(charts.prefix_shares(ranking), "prefix-shares", audit)
    show_chart(charts.pairs_won(ranking), "pairs-won", audit)
    show_chart(charts.exposures(ranking), "exposure", audit)


def shortlist(ranking: Ranking, audit: Audit | None = None) -> None:
    label = "Places on the shortlist"
    usual = audit.usual_top if audit else usual_top(ranking)
    top = int(controls.number(label, "top", usual, 1, len(ranking), width=190))
    drawn = charts.shortlist(ranking, top)
    show_chart(drawn, "shortlist", audit)
    columns = {
        "Group": drawn.table["group"],
        f"Share of the top {top:,}": map(percent, drawn.table["share_of_the_top"]),
        "Share of everyone": map(percent, drawn.table["share_of_everyone"]),
    }
    show.small_table(columns, "Each group's share of the shortlist")
    if audit is None and top < len(ranking) and ranking.scores[top - 1] == ranking.scores[top]:
        st.caption("The last one in and the first one out have the same score.")


def cache_key(name: str, inputs: Hashable) -> cache.Key:
    """The key of one of this tab's results. Removing the uploaded file drops them all."""
    return cache.Key(recovery.token(), (name, inputs))


def cached(name: str, inputs: Hashable, rows: int, compute: Callable[[], T]) -> T:
    """A quick result of this tab's, computed once for these inputs, which have so many rows."""
    return cache.get_or_compute(cache_key(name, inputs), compute, size_for(rows))


def size_for(rows: int) -> int:
    """Roughly the bytes of a result about so many candidates, with the inputs that it holds."""
    return 2**16 + 300 * rows
