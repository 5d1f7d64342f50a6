"""Charts that explain one ranking."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, level_line
from fairdash.charts.palette import BLUE, GREY, ORANGE, SYMBOLS, colour_scale, colours
from fairdash.escaping import for_plotly
from fairdash.origin import COMPUTED
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.fairer import Option
from fairdash.ranking.metric_table import METRICS
from fairdash.ranking.metrics import Floats, group_codes, mixed_pairs, prefix_divergence
from fairdash.ranking.orderings import Ordering
from fairdash.studies.charts.colours import DISTANCE
from fairdash.wording.numbers import counted, fixed, percent

_MOST_PREFIXES = 200
_NEAREST_FIRST = sorted(
    product(range(-6, 7), repeat=2), key=lambda at: at[0] ** 2 + 1.5 * at[1] ** 2
)


def ordering_map(
    students: Ranking,
    orderings: Sequence[Ordering],
    order: Sequence[int],
    scenarios: Mapping[tuple[int, ...], str],
) -> tuple[Chart, int]:
    """Its points are in the order of `orderings`. Also gives the one that is `order`."""
    metric = next(iter(orderings[0].values))
    arp, ndkl = (np.array([o.values[name] for o in orderings]) for name in ("arp", metric))
    dot = 10 if len(orderings) <= 130 else 6 if len(orderings) <= 500 else 3
    x, y = _spread(arp, ndkl, dot)
    patterns = [[students.groups[at] for at in o.order] for o in orderings]
    here = patterns.index([students.groups[at] for at in order])
    named = {at: scenarios[o.order] for at, o in enumerate(orderings) if o.order in scenarios}
    distances = [o.distance for o in orderings]
    points = {
        "type": "scatter",
        "name": "points",
        "mode": "markers",
        "x": x.tolist(),
        "y": y.tolist(),
        "marker": {
            "size": dot,
            "color": distances,
            "colorscale": colour_scale(DISTANCE),
            "line": {"width": 0.5, "color": GREY},
            "colorbar": {
                "title": {
                    "text": "Pairs out of score order",
                    "side": "right",
                    "font": {"size": 12},
                },
                "thickness": 8,
                "xpad": 4,
            },
        },
        "hoverinfo": "text",
        "hovertext": [
            hover(
                named.get(at, "Not in the study"),
                ", ".join(patterns[at]),
                f"{METRICS[metric].name} {fixed(ndkl[at])}, ARP {fixed(arp[at])}",
                f"{counted(distances[at], 'pair')} out of score order",
            )
            for at in range(len(orderings))
        ],
    }
    labels = [
        {
            "x": x[at],
            "y": y[at],
            "text": name,
            "font": {"size": 11},
            "ax": -8 if x[at] > 0.7 else 8,
            "xanchor": "right" if x[at] > 0.7 else "left",
            "ay": _label_offset(name, y[at]),
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": GREY,
            "standoff": 5,
        }
        for at, name in named.items()
    ]
    drawn = figure(
        [points],
        shapes=[_ring(x[here], y[here])],
        height=370,
        xaxis={"title": axis_title("← fairer · ARP"), "range": [-0.09, 1.09], "dtick": 0.25},
        yaxis={
            "title": axis_title(f"← fairer · {METRICS[metric].name}"),
            "range": [-0.2 * y.max(), 1.12 * y.max()],
            "tickvals": np.arange(0, 1.12 * y.max(), 0.2 if y.max() > 0.6 else 0.1)
            .round(1)
            .tolist(),
        },
        annotations=labels,
    )
    table = pd.DataFrame(
        {"groups": map(" ".join, patterns), metric: ndkl, "arp": arp, "distance": distances}
    )
    return Chart(
        f"All {len(orderings):,} ways to mix the groups",
        "The ring is your ranking. Each dot is another, nudged off its neighbours.",
        drawn,
        table,
        COMPUTED,
    ), here


def prefix_shares(ranking: Ranking) -> Chart:
    groups, size = np.array(ranking.groups), len(ranking)
    short = size <= _MOST_PREFIXES
    tops = np.unique(np.geomspace(1, size, _MOST_PREFIXES).round().astype(int))
    tops = np.arange(1, size + 1) if short else tops
    traces: list[Spec] = []
    targets, rows = [], []
    for at, (group, colour) in enumerate(colours(sorted(set(ranking.groups))).items()):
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
                "marker": {"symbol": SYMBOLS[at % len(SYMBOLS)], "size": 9},
                "hoverinfo": "text",
                "hovertext": [
                    hover(group, f"{percent(share)} of the top {top:,}")
                    for top, share in zip(tops, shares, strict=True)
                ],
            }
        )
        targets.append(level_line(float(shares[-1]), colour))
    drawn = figure(
        traces,
        height=280 + 10 * len(traces),
        showlegend=True,
        shapes=targets,
        xaxis={"title": axis_title("The top…"), "type": "linear" if short else "log"},
        yaxis={"tickformat": ".0%", "range": [-0.05, 1.05]},
    )
    # The top 1 is always all one group, so it says nothing about this order.
    divergence = prefix_divergence(group_codes(ranking.groups))[1:]
    worst = int(np.flatnonzero(divergence >= divergence.max() - 1e-12)[-1]) + 2
    return Chart(
        f"NDKL: after the top 1, the top {worst:,} is least like the whole list",
        "Each group's share of the top 1, top 2 and so on. NDKL adds up the gaps from the dashed "
        "lines, its share overall, and counts the early ones most.",
        drawn,
        pd.concat(rows),
        COMPUTED,
    )


def pairs_won(ranking: Ranking) -> Chart:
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
        bars(table, "group", "share", list(colours(names.tolist()).values()), labels=labels),
        table,
        COMPUTED,
    )


def trade_off_curve(
    options: Sequence[Option], metric: str, bound: float, best: Option | None
) -> Chart:
    name = METRICS[metric].name
    table = pd.DataFrame(
        {"distance": [o.distance for o in options], metric: [o.value for o in options]}
    )
    curve = {
        "type": "scatter",
        "mode": "lines+markers" if len(options) <= 40 else "lines",
        "x": table["distance"].tolist(),
        "y": table[metric].tolist(),
        "line": {"color": BLUE, "shape": "hv"},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{name} {fixed(o.value)}", counted(o.distance, "pair")) for o in options
        ],
    }
    drawn = figure(
        [curve],
        height=250,
        shapes=[level_line(bound, ORANGE), *([_ring(best.distance, best.value)] if best else [])],
        xaxis={"title": axis_title("Pairs out of score order")},
        yaxis={"title": axis_title(f"← fairer · {name}"), "rangemode": "tozero"},
    )
    title = f"No ranking gets {name} down to {bound:g}; the lowest is {fixed(options[-1].value, 3)}"
    if best:
        title = (
            f"{name} of at most {bound:g} costs {counted(best.distance, 'pair')} out of score order"
        )
    subtitle = "The fairest ranking possible at each distance. The dashed line is your bound."
    return Chart(title, subtitle, drawn, table, COMPUTED)


def _ring(x: float, y: float) -> Spec:
    """A shape, which plotly can move without drawing the dots again."""
    anchor = {"xsizemode": "pixel", "ysizemode": "pixel", "xanchor": x, "yanchor": y}
    box = {"x0": -10, "x1": 10, "y0": -10, "y1": 10}
    return {"type": "circle", **anchor, **box, "line": {"color": ORANGE, "width": 3}}


def _label_offset(name: str, y: float) -> int:
    """Numbered twins can share a spot, so one goes above and the other below."""
    return 34 if y < 0.05 or name == "ARP Fair 2" else -24


def _spread(x: Floats, y: Floats, dot: int) -> tuple[Floats, Floats]:
    """Give each dot the nearest free place on a fine grid, so that every one can be clicked."""
    cell = np.array([dot / 360, dot / 240 * (y.max() or 1)])
    taken: set[tuple[int, int]] = set()
    places = []
    for column, row in np.rint(np.column_stack([x, y]) / cell).astype(int).tolist():
        near = ((column + across, row + up) for across, up in _NEAREST_FIRST)
        places.append(
            next((place for place in near if place not in taken and min(place) >= 0), (column, row))
        )
        taken.add(places[-1])
    spread = np.array(places) * cell
    return spread[:, 0], spread[:, 1]
