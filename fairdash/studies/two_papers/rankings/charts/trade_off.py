"""What a fairer ranking costs: in score order, and in people who would accept it."""

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, level_line, ring
from fairdash.charts.palette import BLUE, GREY, ORANGE
from fairdash.origin import COMPUTED, Origin
from fairdash.ranking.fairer import Option
from fairdash.ranking.proposal import Search
from fairdash.studies.two_papers.rankings import acceptance
from fairdash.wording.numbers import counted, fixed, percent, points

_WITH_ESTIMATES = Origin("Computed", "from the formulas; the percentages are our estimate")


def trade_off_curve(found: Search, bound: float, best: Option | None, scored: bool = True) -> Chart:
    """`best` is of `found.from_here`. Unless `scored`, its own order stands for score order."""
    metric, options = found.metric, found.from_scores.options
    said = [acceptance.estimate_for(found.ranking, o.distance) if scored else None for o in options]
    table = pd.DataFrame(
        {"distance": [o.distance for o in options], metric.name: [o.value for o in options]}
    )
    curve: Spec = {
        "type": "scatter",
        "mode": "lines+markers" if len(options) <= 40 else "lines",
        "x": table["distance"].tolist(),
        "y": table[metric.name].tolist(),
        "line": {"color": BLUE, "shape": "hv"},
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [
            hover(
                f"{metric.name} {fixed(o.value, found.decimals)}",
                counted(o.distance, "pair"),
                *[f"Our estimate: about {percent(one.share)} would call it fair"] if one else [],
            )
            for o, one in zip(options, said, strict=True)
        ],
    }
    possible = "possible" if found.from_scores.is_exact else "found"
    subtitle = f"The fairest ranking {possible} at each distance. The dashed line is your bound."
    if any(said):
        labels = [percent(one.share) if one else "" for one in said]
        side = "bottom" if metric.fairest else "top"
        curve |= {"mode": "lines+markers+text", "text": labels, "textposition": f"{side} right"}
        curve["marker"] = {"size": 11}  # plotly spaces a label by this, clear of the ring
        for part in ("share", "low", "high"):
            table[f"estimated_{part}"] = [getattr(one, part, np.nan) for one in said]
        subtitle += " Percentages are our estimate of how many people would call it fair."
    marks = [_mark("Yours", found.distance, found.value, bool(metric.fairest))]
    shapes = [level_line(bound, ORANGE), ring(found.distance, found.value)]
    if best and best.distance:
        marks.append(
            _mark("Proposed", found.distance_after(best), best.value, bool(metric.fairest))
        )
        if found.distance and scored:
            subtitle += " Proposed stays close to yours, so it can lie off the line."
    right = max(1, options[-1].distance, *(mark["x"] for mark in marks))
    top = max(bound, found.value, table[metric.name].max()) or 1
    drawn = figure(
        [curve],
        height=270,
        shapes=shapes,
        annotations=marks,
        xaxis={
            "title": axis_title(
                "Pairs out of score order" if scored else "Pairs that change places"
            ),
            "range": [-0.09 * right, 1.12 * right],
            **({"dtick": 1} if right < 10 else {}),
        },
        yaxis={
            "title": axis_title(
                f"{metric.name} · fairer →" if metric.fairest else f"← fairer · {metric.name}"
            ),
            "range": [-0.14 * top, 1.14 * top],
        },
    )
    origin = _WITH_ESTIMATES if any(said) else COMPUTED
    return Chart(_verdict(found, bound, best, scored), subtitle, drawn, table, origin)


def _verdict(found: Search, bound: float, best: Option | None, scored: bool) -> str:
    wanted = found.metric.aim(bound)
    if not best:
        fairest = fixed(found.fairest, found.decimals + 1)
        if found.from_here.is_exact:
            return f"{wanted} is out of reach: the fairest ranking has {fairest}"
        return f"{wanted} was not reached: the fairest ranking found has {fairest}"
    if not best.distance:
        return f"Your ranking already meets the bound: {wanted}"
    if not found.from_here.is_exact:
        return f"{wanted} takes at most {counted(best.distance, 'swap')} of neighbours"
    if scored and not found.distance and found.distance_after(best) == best.distance:
        return f"{wanted} costs {counted(best.distance, 'pair')} out of score order"
    return f"{wanted} takes {counted(best.distance, 'swap')} of neighbours in your ranking"


def _mark(text: str, x: float, y: float, above: bool) -> Spec:
    """On the side of the curve that has no percentages."""
    arrow = {"arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": ORANGE, "standoff": 5}
    return {"x": x, "y": y, "text": f"<b>{text}</b>", "ax": -8, "ay": -30 if above else 30, **arrow}


def predictors() -> Chart:
    table = acceptance.compared_predictors()
    fills = [BLUE if name == acceptance.DISTANCE else GREY for name in table["predictor"]]
    labels = list(map(points, table["mean_miss"]))
    drawn = bars(
        table, "predictor", "mean_miss", fills, labels=labels, highest=table["mean_miss"].max()
    )
    return Chart(
        f"The best guide to what people will say: {table['predictor'][0].lower()}",
        "How far a prediction missed the share who rated a ranking fair, on average; shorter is "
        f"better. Each of {acceptance.rankings()} rankings was left out in turn, and predicted "
        "from the rest. The paper printed these shares because they differed clearly.",
        drawn,
        table,
        acceptance.ESTIMATE,
    )
