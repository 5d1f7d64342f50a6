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
    file_words: str  # The same in a few words, for the names of downloads.
    default_top: int  # The shortlist's length until the visitor sets it.


def show_chart(drawn: Chart, key: str, audit: Audit | None) -> None:
    """Draw a chart. If it is of an uploaded file, its source line names that file."""
    if audit is None:
        show.chart(drawn, key)
        return
    origin = audit.origin
    if drawn.origin != COMPUTED:  # The chart also shows an estimate of ours.
        origin = replace(drawn.origin, name=f"{origin.name}; {drawn.origin.name}")
    show.chart(replace(drawn, origin=origin), f"{key} {audit.file_words}", place=key)


def top_places(ranking: Ranking, default: int | None = None) -> int:
    """The length of the visitor's shortlist."""
    return int(controls.number_setting("top", default or default_top(ranking), 1, len(ranking)))


def default_top(ranking: Ranking) -> int:
    return min(len(ranking) // 2, max(10, len(ranking) // 10))


def metric_text(value: float) -> str:
    """A metric with two decimals, or with three where two would mislead."""
    is_small = 0.0005 <= value < 0.045  # A long ranking's NDKL is small, and yet not zero.
    just_fails_four_fifths = 0.795 <= value < 0.8 - 1e-9
    return fixed(value, 3 if is_small or just_fails_four_fifths else 2)


def numbers(
    readout: Readout, top: int | None = None, columns: int | None = None, scored: bool = True
) -> None:
    """Draw a tile for each metric, and one for the distance from score order."""
    has_several_groups = len(readout.awards) > 1
    tiles = {}
    for key, metric in metrics_at(top).items():
        if key not in readout.values:
            tiles[metric.name] = ("–", "For two groups only", metric.explanation)
        else:
            value = metric_text(readout.values[key]) if has_several_groups else "–"
            tiles[metric.name] = (value, metric.hint, metric.explanation)
    if scored:
        value = f"{readout.distance:,}"
        if readout.pairs < 1_000:
            value += f" of {readout.pairs:,}"
        explanation = STUDY_TERMS["Pairs out of score order"]
        tiles["Out of score order"] = (value, "Pairs, lower score first", explanation)
    with (
        st.container(key="tiles"),
        st.grid(columns or len(tiles), min_column_width=100, gap="xsmall"),
    ):
        for term, (value, meaning, explanation) in tiles.items():
            st.metric(term, value, help=explanation, delta_description=meaning)
    if not has_several_groups:
        st.info(ONE_GROUP)


def why(ranking: Ranking, audit: Audit | None = None) -> None:
    """Draw the tab “Why”, whose charts show what each metric measures."""
    show_chart(charts.prefix_shares(ranking), "prefix-shares", audit)
    show_chart(charts.pairs_won(ranking), "pairs-won", audit)
    show_chart(charts.exposures(ranking), "exposure", audit)


def shortlist(ranking: Ranking, audit: Audit | None = None) -> None:
    """Draw the tab “Shortlist”, which shows each group's share of the top places."""
    label = "Places on the shortlist"
    default = audit.default_top if audit else default_top(ranking)
    top = int(controls.number(label, "top", default, 1, len(ranking), width=190))
    drawn = charts.shortlist(ranking, top)
    show_chart(drawn, "shortlist", audit)
    columns = {
        "Group": drawn.table["group"],
        f"Share of the top {top:,}": map(percent, drawn.table["share_of_the_top"]),
        "Share of everyone": map(percent, drawn.table["share_of_everyone"]),
    }
    show.small_table(
        columns, "Each group's share of the shortlist", audit.origin if audit else COMPUTED
    )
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
