"""What a fairer ranking costs: in score order, and in people who would accept it."""

import numpy as np
import pandas as pd

from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart, Spec, axis_title, figure, horizontal_line, hover, ring
from fairdash.charts.palette import BLUE, GREY, ORANGE
from fairdash.origin import COMPUTED, Origin
from fairdash.ranking.fairer import Option
from fairdash.ranking.proposal import Search
from fairdash.studies.two_papers.rankings import acceptance
from fairdash.wording.numbers import counted, fixed, percent, points

# For each point of the curve, the share who would call it fair, if the study covers that case.
Estimates = list[acceptance.ExpectedShare | None]
_WITH_ESTIMATES = Origin("Computed", "from the formulas; the percentages are our estimate")


def trade_off_curve(
    search: Search,
    bound: float,
    best: Option | None,
    scored: bool = True,
    is_estimated: bool = True,
) -> Chart:
    """The fairest value of the metric at each distance from score order.

    `best` is the option in `found.from_here` that is being proposed, if any meets `bound`. If the
    candidates are not `scored`, their given order stands in for score order. With
    `is_estimated`, it says how many would call each ranking fair.
    """
    metric = search.metric
    options = search.from_scores.options
    estimates = [
        acceptance.estimate_for(search.ranking, option.distance)
        if scored and is_estimated
        else None
        for option in options
    ]
    table = _table(search, estimates)
    possible = "possible" if search.from_scores.is_exact else "found"
    subtitle = f"The fairest ranking {possible} at each distance. The dashed line is your bound."
    if any(estimates):
        subtitle += " Percentages are our estimate of how many people would call it fair."
    higher_is_fairer = bool(metric.fairest)
    marks = [_mark("Yours", search.distance, search.value, higher_is_fairer)]
    if best and best.distance:
        marks.append(_mark("Proposed", search.distance_after(best), best.value, higher_is_fairer))
        if search.distance and scored:
            subtitle += " Proposed stays close to yours, so it can lie off the line."
    right = max(1, options[-1].distance, *(mark["x"] for mark in marks))
    top = max(bound, search.value, table[metric.name].max()) or 1
    x_title = "Pairs out of score order" if scored else "Pairs that change places"
    y_title = f"{metric.name} · fairer →" if higher_is_fairer else f"← fairer · {metric.name}"
    x_axis: Spec = {"title": axis_title(x_title), "range": [-0.09 * right, 1.12 * right]}
    if right < 10:
        x_axis["dtick"] = 1
    drawn = figure(
        [_curve(search, table, estimates)],
        height=270,
        shapes=[horizontal_line(bound, ORANGE), ring(search.distance, search.value)],
        annotations=marks,
        xaxis=x_axis,
        yaxis={"title": axis_title(y_title), "range": [-0.14 * top, 1.14 * top]},
    )
    origin = _WITH_ESTIMATES if any(estimates) else COMPUTED
    return Chart(_verdict(search, bound, best, scored), subtitle, drawn, table, origin)


def _table(search: Search, estimates: Estimates) -> pd.DataFrame:
    options = search.from_scores.options
    table = pd.DataFrame(
        {
            "distance": [option.distance for option in options],
            search.metric.name: [option.value for option in options],
        }
    )
    if any(estimates):
        for part in ("share", "low", "high"):
            table[f"estimated_{part}"] = [
                getattr(estimate, part) if estimate else np.nan for estimate in estimates
            ]
    return table


def _curve(search: Search, table: pd.DataFrame, estimates: Estimates) -> Spec:
    metric = search.metric
    tips = []
    for option, estimate in zip(search.from_scores.options, estimates, strict=True):
        lines = [
            f"{metric.name} {fixed(option.value, search.decimals)}",
            counted(option.distance, "pair"),
        ]
        if estimate:
            lines.append(f"Our estimate: about {percent(estimate.share)} would call it fair")
        tips.append(hover(*lines))
    curve: Spec = {
        "type": "scatter",
        "mode": "lines+markers" if len(table) <= 40 else "lines",
        "x": table["distance"].tolist(),
        "y": table[metric.name].tolist(),
        "line": {"color": BLUE, "shape": "hv"},
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": tips,
    }
    if any(estimates):
        curve["mode"] = "lines+markers+text"
        curve["text"] = [percent(estimate.share) if estimate else "" for estimate in estimates]
        curve["textposition"] = "bottom right" if metric.fairest else "top right"
        curve["marker"] = {"size": 11}  # Plotly offsets a label by this, so it clears the ring.
    return curve


def _verdict(search: Search, bound: float, best: Option | None, scored: bool) -> str:
    wanted = search.metric.aim(bound)
    if not best:
        fairest = fixed(search.fairest, search.decimals + 1)
        if search.from_here.is_exact:
            return f"{wanted} is out of reach: the fairest ranking has {fairest}"
        return f"{wanted} was not reached: the fairest ranking found has {fairest}"
    if not best.distance:
        return f"Your ranking already meets the bound: {wanted}"
    if not search.from_here.is_exact:
        return f"{wanted} takes at most {counted(best.distance, 'swap')} of neighbours"
    if scored and not search.distance and search.distance_after(best) == best.distance:
        return f"{wanted} costs {counted(best.distance, 'pair')} out of score order"
    return f"{wanted} takes {counted(best.distance, 'swap')} of neighbours in your ranking"


def _mark(text: str, x: float, y: float, above: bool) -> Spec:
    """A label with an arrow to a point. It goes on the side of the curve without percentages."""
    arrow = {"arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": ORANGE, "standoff": 5}
    return {"x": x, "y": y, "text": f"<b>{text}</b>", "ax": -8, "ay": -30 if above else 30, **arrow}


def predictors() -> Chart:
    """Bars of how well each set of predictors foretells the printed shares."""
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
