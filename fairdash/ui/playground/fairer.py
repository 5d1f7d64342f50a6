"""The tab “Make it fairer”, which proposes the nearest ranking that meets a bound."""

from dataclasses import dataclass
from math import ceil

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash import progress
from fairdash.origin import COMPUTED, Origin
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import ROUND_OFF, Metric, metrics_for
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
    """A fairer ranking, and how it compares with the visitor's."""

    order: Codes  # Positions in the visitor's ranking.
    bound: float
    aim: str  # The metric and its bound, in words.
    comparison: dict[str, list[str]]  # The columns of a table of both rankings' measures.
    caution: str  # A sentence that names the metrics that get worse, if any do.
    row: DeltaGenerator  # The row of controls, which has room for a button.
    origin: Origin

    def explain(self) -> None:
        if self.caution:
            st.markdown(self.caution)
        show.small_table(self.comparison, "Your ranking beside the proposed one", self.origin)


def fairer(
    ranking: Ranking, top: int, scored: bool = True, audit: Audit | None = None
) -> Proposal | None:
    """Draw the controls and the trade-off curve, and return the ranking to propose.

    If the bound is out of reach, that is the fairest ranking found. There is none while the search
    runs, or if no change is needed or would help.
    """
    metrics = metrics_for(ranking.groups, top)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        names = {key: metric.name for key, metric in metrics.items()}
        metric = metrics[controls.select("Metric", "metric", names, width=160, resets=["bound"])]
        searched = _search_in_a_job(ranking, metric)
        if not searched:
            return None
        bound = _choose_bound(searched, metric)
    best = searched.from_here.nearest_within(bound)
    # Our estimate of who would call it fair is from a study of scholarships, and not of any list.
    is_estimated = scored and audit is None
    show_chart(trade_off_curve(searched, bound, best, scored, is_estimated), "trade-off", audit)
    aim = metric.aim(bound)
    if not best:
        best = searched.from_here.options[-1]
        aim = f"the fairest {metric.name} found, {metric_text(best.value)}"
        if best.distance:
            st.markdown(f"**Your bound is out of reach.** The ranking on offer has {aim}.")
    if not searched.from_here.is_exact:
        st.caption(
            "There are too many orderings to try, so this is a quick, greedy method (DetConstSort, "
            "and gentler steps towards it). What it finds is not the nearest ranking possible."
        )
    if not best.distance:
        return None
    rows, worse = _compare_metrics(searched, metrics, best.order)
    if scored:
        distances = searched.distance, searched.distance_after(best)
        rows["Pairs out of score order"] = [f"{distance:,}" for distance in distances]
        if is_estimated:
            rows |= _compare_estimates(ranking, *distances)
    yours, proposed = zip(*rows.values(), strict=True)
    columns = {"Measure": list(rows), "Yours": list(yours), "Proposed": list(proposed)}
    caution = f"**It is less fair than yours by {listed(worse)}.**" if worse else ""
    return Proposal(
        best.order,
        bound,
        aim,
        columns,
        caution,
        row,
        audit.origin if audit else COMPUTED,
    )


def _search_in_a_job(ranking: Ranking, metric: Metric) -> Search | None:
    """The search's result, or None while a long search is running or after it was stopped."""

    def run() -> Search:
        with progress.stage("Searching"):
            return search(ranking, metric)

    try:
        with st.spinner("Searching…"):
            return results.cached(
                cache_key("search", (ranking, metric.name)),
                run,
                size=10 * size_for(len(ranking)),
                is_heavy=len(ranking) > _MANY_CANDIDATES,
            )
    except results.Pending:
        results.show_progress("Another metric or a shorter list")
        return None


def _choose_bound(searched: Search, metric: Metric) -> float:
    """Draw a slider that reaches the values of both this ranking and score order."""
    scale = 10 ** (searched.decimals - 2)
    worst = max(searched.value, searched.from_scores.options[0].value)
    worst_rounded_up = ceil(100 * scale * worst - ROUND_OFF) / 100 / scale
    highest = max(1 / scale, worst_rounded_up)
    label = metric.limit.capitalize()
    return controls.slider(label, "bound", highest, searched.default_bound, searched.decimals)


def _compare_metrics(
    searched: Search, metrics: dict[str, Metric], order: Codes
) -> tuple[dict[str, list[str]], list[str]]:
    """Each metric's value before and after, and the names of those that get visibly worse."""
    codes = searched.ranking.codes
    rows = {}
    worse = []
    for metric in metrics.values():
        before = metric.of(codes)
        after = metric.of(codes[order])
        rows[metric.name] = [metric_text(before), metric_text(after)]
        if not metric.is_within(after, before) and metric_text(before) != metric_text(after):
            worse.append(metric.name)
    return rows, worse


def _compare_estimates(ranking: Ranking, before: int, after: int) -> dict[str, list[str]]:
    """How many people would accept each ranking, given its distance from score order."""
    rows = {}
    estimates = [estimate_for(ranking, before), estimate_for(ranking, after)]
    if any(estimates):
        rows["Would call it fair (our estimate)"] = [
            percent(estimate.share) if estimate else "–" for estimate in estimates
        ]
    return rows
