"""Every ordering of a few students, as a map."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, axis_title, figure, hover, ring
from fairdash.charts.palette import GREY, colour_scale
from fairdash.origin import COMPUTED
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import METRICS
from fairdash.ranking.metrics import Floats
from fairdash.ranking.orderings import Ordering
from fairdash.studies.two_papers.colours import DISTANCE
from fairdash.wording.numbers import counted, fixed

# Steps across and up on the grid that `_spread` uses, with the shortest first.
_NEAREST_FIRST = sorted(
    product(range(-6, 7), repeat=2), key=lambda step: step[0] ** 2 + 1.5 * step[1] ** 2
)


def ordering_map(
    students: Ranking,
    orderings: Sequence[Ordering],
    order: Sequence[int],
    scenarios: Mapping[tuple[int, ...], str],
) -> tuple[Chart, int]:
    """A scatter plot of every ordering by two metrics, with a ring around the one that is `order`.

    Also returns that ordering's index. The chart's points are in the order of `orderings`.
    `scenarios` names the orderings that the study showed.
    """
    metric = next(iter(orderings[0].values))
    arp = np.array([ordering.values["arp"] for ordering in orderings])
    ndkl = np.array([ordering.values[metric] for ordering in orderings])
    dot = _dot_size(len(orderings))
    x, y = _spread(arp, ndkl, dot)
    patterns = [[students.groups[index] for index in ordering.order] for ordering in orderings]
    current = patterns.index([students.groups[index] for index in order])
    named = {
        index: scenarios[ordering.order]
        for index, ordering in enumerate(orderings)
        if ordering.order in scenarios
    }
    distances = [ordering.distance for ordering in orderings]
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
                named.get(index, "Not in the study"),
                ", ".join(patterns[index]),
                f"{METRICS[metric].name} {fixed(ndkl[index])}, ARP {fixed(arp[index])}",
                f"{counted(distances[index], 'pair')} out of score order",
            )
            for index in range(len(orderings))
        ],
    }
    labels = [
        {
            "x": x[index],
            "y": y[index],
            "text": name,
            "font": {"size": 11},
            "ax": -8 if x[index] > 0.7 else 8,
            "xanchor": "right" if x[index] > 0.7 else "left",
            "ay": _label_offset(name, y[index]),
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": GREY,
            "standoff": 5,
        }
        for index, name in named.items()
    ]
    drawn = figure(
        [points],
        shapes=[ring(x[current], y[current])],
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
    ), current


def _dot_size(count: int) -> int:
    if count <= 130:
        return 10
    return 6 if count <= 500 else 3


def _label_offset(name: str, y: float) -> int:
    """Pixels from a dot down to its label. ARP Fair 1 and 2 can coincide, so one goes below."""
    return 34 if y < 0.05 or name == "ARP Fair 2" else -24


def _spread(x: Floats, y: Floats, dot: int) -> tuple[Floats, Floats]:
    """Give each dot the nearest free place on a fine grid, so that every one can be clicked."""
    height = y.max() or 1
    cell = np.array([dot / 360, dot / 240 * height])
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
