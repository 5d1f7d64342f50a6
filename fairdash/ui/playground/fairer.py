"""The tab “Make it fairer”."""

from dataclasses import dataclass
from math import ceil

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import SAME, Metric, metrics_for
from fairdash.ranking.metrics import Codes
from fairdash.ranking.proposal import Search, search
from fairdash.studies.two_papers.rankings.acceptance import estimate_for
from fairdash.studies.two_papers.rankings.charts.trade_off import trade_off_curve
from fairdash.ui.playground.readouts import Audit, cache_key, metric_text, show_chart, size_for
from fairdash.ui.session import results
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import listed, percent

_MANY_CANDIDATES = 10_000


@dataclass(frozen=True, eq=False)
class Proposal:
    order: Codes  # positions in the reader's ranking
    bound: float
    aim: str
    comparison: dict[str, list[str]]
    caution: str
    row: DeltaGenerator  # of the controls, with room for a button

    def explain(self) -> None:
        if self.caution:
            st.markdown(self.caution)
        show.small_table(self.comparison, "Your ranking beside the proposed one")


def fairer(
    ranking: Ranking, top: int, scored: bool = True, audit: Audit | None = None
) -> Proposal | None:
    """Draws the controls and the curve. None if the bound is met already, or out of reach."""
    metrics = metrics_for(ranking.groups, top)
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        names = {key: metric.name for key, metric in metrics.items()}
        metric = metrics[controls.select("Metric", "metric", names, width=160, resets=["bound"])]
        if not (found := _searched(ranking, metric)):
            return None
        scale = 10 ** (found.decimals - 2)
        worst = max(found.value, found.from_scores.options[0].value)
        highest = max(1 / scale, ceil(100 * scale * worst - SAME) / 100 / scale)
        label = metric.limit.capitalize()
        bound = controls.slider(label, "bound", highest, found.usual_bound, found.decimals)
    best = found.from_here.nearest_within(bound)
    show_chart(trade_off_curve(found, bound, best, scored), "trade-off", audit)
    if not found.from_here.is_exact:
        st.caption(
            "There are too many orderings to try, so this is a quick, greedy method (DetConstSort, "
            "and gentler steps towards it). What it finds is not the nearest ranking possible."
        )
    if not best or not best.distance:
        return None
    comparison, worse = _beside(found, metrics, best.order)
    if scored:
        distances = found.distance, found.distance_after(best)
        comparison["Pairs out of score order"] = [f"{distance:,}" for distance in distances]
        if any(said := [estimate_for(ranking, distance) for distance in distances]):
            comparison["Would call it fair (our estimate)"] = [
                percent(one.share) if one else "–" for one in said
            ]
    yours, proposed = zip(*comparison.values(), strict=True)
    columns = {"Measure": list(comparison), "Yours": list(yours), "Proposed": list(proposed)}
    caution = f"**It is less fair than yours by {listed(worse)}.**" if worse else ""
    return Proposal(best.order, bound, metric.aim(bound), columns, caution, row)


def _searched(ranking: Ranking, metric: Metric) -> Search | None:
    """None while a long search is still running, or after it was stopped."""
    try:
        with st.spinner("Searching…"):
            return results.cached(
                cache_key("search", (ranking, metric.name)),
                lambda: search(ranking, metric),
                size=10 * size_for(len(ranking)),
                is_heavy=len(ranking) > _MANY_CANDIDATES,
            )
    except results.Pending:
        results.show_progress("Another metric or a shorter list")
        return None


def _beside(
    found: Search, metrics: dict[str, Metric], order: Codes
) -> tuple[dict[str, list[str]], list[str]]:
    """Each metric before and after, and those that get worse."""
    codes = found.ranking.codes
    values = {metric: (metric.of(codes), metric.of(codes[order])) for metric in metrics.values()}
    texts = {metric.name: list(map(metric_text, both)) for metric, both in values.items()}
    return texts, [
        metric.name
        for metric, (before, after) in values.items()
        if not metric.is_within(after, before) and len(set(texts[metric.name])) > 1
    ]
