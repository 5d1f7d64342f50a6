"""Charts that explain what each metric says of one ranking."""

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart, Spec, axis_title, figure, horizontal_line, hover
from fairdash.charts.palette import SYMBOLS, colours
from fairdash.escaping import for_plotly
from fairdash.origin import COMPUTED
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import FOUR_FIFTHS, ROUND_OFF
from fairdash.ranking.metrics import mean_exposure, mixed_pairs, prefix_divergence, selected
from fairdash.wording.numbers import fixed, percent

_MOST_PREFIXES = 200
_LOG_AXIS = {"type": "log", "dtick": 1, "tickformat": ","}


def prefix_shares(ranking: Ranking) -> Chart:
    """Explains NDKL, with each group's share of the top 1, the top 2 and so on."""
    groups = np.array(ranking.groups)
    size = len(ranking)
    is_short = size <= _MOST_PREFIXES
    if is_short:
        tops = np.arange(1, size + 1)
    else:
        tops = np.unique(np.geomspace(1, size, _MOST_PREFIXES).round().astype(int))
    traces: list[Spec] = []
    targets, rows = [], []
    for index, (group, colour) in enumerate(colours(sorted(set(ranking.groups))).items()):
        shares = np.cumsum(groups == group)[tops - 1] / tops
        rows.append(pd.DataFrame({"group": group, "top": tops, "share": shares}))
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers" if size <= 30 else "lines",
                "name": for_plotly(group),
                "x": tops.tolist(),
                "y": shares.tolist(),
                "line": {"color": colour},
                "marker": {"symbol": SYMBOLS[index % len(SYMBOLS)], "size": 9},
                "hoverinfo": "text",
                "hovertext": [
                    hover(group, f"{percent(share)} of the top {top:,}")
                    for top, share in zip(tops, shares, strict=True)
                ],
            }
        )
        targets.append(horizontal_line(float(shares[-1]), colour))
    drawn = figure(
        traces,
        height=280 + 10 * len(traces),
        showlegend=True,
        shapes=targets,
        xaxis={"title": axis_title("The top…"), **({} if is_short else _LOG_AXIS)},
        yaxis={"tickformat": ".0%", "range": [-0.05, 1.05]},
    )
    # The top 1 is always all one group, so it says nothing about this order.
    divergence = prefix_divergence(ranking.codes)[1:]
    worst = int(np.flatnonzero(divergence >= divergence.max() - 1e-12)[-1]) + 2
    return Chart(
        f"NDKL: beyond first place, the mix is most lopsided in the top {worst:,}",
        "Each group's share of the top 1, top 2 and so on. NDKL adds up the gaps from the dashed "
        "lines, its share overall, and counts the early ones most.",
        drawn,
        pd.concat(rows),
        COMPUTED,
    )


def pairs_won(ranking: Ranking) -> Chart:
    """Explains ARP, with the share of its mixed pairs that each group wins."""
    names, codes = np.unique(ranking.groups, return_inverse=True)
    won, played = mixed_pairs(codes)
    table = pd.DataFrame({"group": names, "won": won, "mixed_pairs": played, "share": won / played})
    labels = [f"{w:,.0f} of {p:,.0f}" for w, p in zip(won, played, strict=True)]
    if played.max() > 999:
        labels = [percent(share, 1) for share in table["share"]]
    best, worst = table["share"].max(), table["share"].min()
    return Chart(
        f"ARP: {percent(best, 1)} minus {percent(worst, 1)} is {fixed(best - worst)}",
        "Pair everyone with each member of another group; whoever stands higher wins. ARP is the "
        "gap between the groups that win most and least often.",
        bars(table, "group", "share", _fills(table), labels=labels),
        table,
        COMPUTED,
    )


def exposures(ranking: Ranking) -> Chart:
    """Explains the exposure ratio, with each group's mean exposure."""
    names, codes = np.unique(ranking.groups, return_inverse=True)
    table = pd.DataFrame({"group": names, "mean_exposure": mean_exposure(codes)})
    least, most = table["mean_exposure"].min(), table["mean_exposure"].max()
    digits = 3 if least > 0.3 else 4
    labels = [fixed(value, digits) for value in table["mean_exposure"]]
    return Chart(
        f"Exposure: {fixed(least, digits)} over {fixed(most, digits)} is {fixed(least / most)}",
        "The attention that each group's places get, on average. First place counts 1, third a "
        "half and seventh a third.",
        bars(table, "group", "mean_exposure", _fills(table), labels=labels, highest=most),
        table,
        COMPUTED,
    )


def shortlist(ranking: Ranking, top: int) -> Chart:
    """Explains the four-fifths rule, with each group's rate of selection into the `top` places."""
    names, codes = np.unique(ranking.groups, return_inverse=True)
    people = np.bincount(codes)
    chosen = selected(codes, top)
    rates = chosen / people
    table = pd.DataFrame(
        {
            "group": names,
            "people": people,
            "in_the_top": chosen,
            "share_of_everyone": people / len(ranking),
            "share_of_the_top": chosen / top,
            "selection_rate": rates,
            "ratio_to_the_highest": rates / rates.max(),
        }
    )
    labels = [f"{percent(c / n)} ({c:,} of {n:,})" for c, n in zip(chosen, people, strict=True)]
    ratio = rates.min() / rates.max()
    passes = ratio >= FOUR_FIFTHS - ROUND_OFF
    # A near miss gets more decimals, or it would fail with a ratio of "0.80".
    shown = fixed(ratio, 2 if passes or ratio < 0.795 else 4)
    return Chart(
        f"The top {top:,} {'passes' if passes else 'fails'} the four-fifths rule, at {shown}",
        f"Share of each group that reaches the top {top:,}. The rule of thumb wants the lowest to "
        "be at least 0.80 of the highest. It is no legal finding.",
        bars(table, "group", "selection_rate", _fills(table), labels=labels, highest=rates.max()),
        table,
        COMPUTED,
    )


def _fills(table: pd.DataFrame) -> list[str]:
    return list(colours(table["group"].tolist()).values())
