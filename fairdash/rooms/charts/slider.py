"""One slider question of a paced room: every answer, and the mean of each round."""

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, Spec, figure
from fairdash.charts.palette import BLUE, GREEN, GREY
from fairdash.charts.rows import stack
from fairdash.rooms.charts.dots import dots, dots_axis, span_of
from fairdash.rooms.charts.rounds import Rounds, height_for
from fairdash.rooms.questionnaire import EACH_CASE
from fairdash.stats.arrays import Floats
from fairdash.stats.summaries import summarise

_NUMBERS = ["estimate", "low", "high", "n"]
_GOLDEN_RATIO = 0.618  # Its multiples spread evenly, so answers that are alike do not overlap.


def slider_chart(rounds: Rounds) -> Chart:
    """A row for each round of each version of the question, and one for the study's mean."""
    quantity = rounds.quantity
    table, answers = _means_and_answers(rounds)
    rows = stack(table, "who", "name" if len(rounds.versions) > 1 else None, {}, False)
    span = span_of(quantity, table["estimate"].tolist())
    traces = [_each_answer(answers, rows.positions), rows.heading_trace(span[0])]
    for who, part in table.groupby("who", sort=False):
        is_room = who in rounds.by_name
        marker = {"color": BLUE} if is_room else {"color": GREEN, "symbol": "diamond"}
        places = [rows.positions[index] for index in part.index]
        traces += dots(quantity, str(who), part[_NUMBERS], places, marker | {"size": 15}, span)
    spec = figure(traces, height_for(rows.lines), xaxis=dots_axis(quantity, span), yaxis=rows.axis)
    key = "Each small dot is an answer. A large one is the mean, with its 95% interval."
    has_study = not table["who"].isin(list(rounds.by_name)).all()
    return rounds.chart(rounds.title(table), [key], spec, table, has_study)


def _means_and_answers(rounds: Rounds) -> tuple[pd.DataFrame, list[Floats]]:
    """The chart's rows, and the answers in each. A room holds none of the study's answers."""
    baseline = rounds.questionnaire.baseline
    study_rows = baseline.rows_by(EACH_CASE) if baseline else {}
    rows = []
    answers = []
    for version in rounds.versions:
        for who, results in version.rounds.items():
            ratings = results.ratings()
            assert ratings
            (numbers,) = summarise(ratings, [], "mean", 1)[_NUMBERS].itertuples(index=False)
            rows.append((version.name, who, *numbers))
            answers.append(ratings.values)
        if baseline and (row := study_rows.get(version.levels)):
            rows.append((version.name, baseline.label, row.estimate, row.low, row.high, row.n))
            answers.append(np.empty(0))
    table = pd.DataFrame(rows, columns=["name", "who", *_NUMBERS])
    return table.astype({"low": float, "high": float}), answers


def _each_answer(answers: list[Floats], places: list[int]) -> Spec:
    # They are sorted, so that the figure does not say who gave which.
    x = np.concatenate([np.sort(values) for values in answers])
    y = np.repeat(places, [len(values) for values in answers])
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x.tolist(),
        "y": (y + 0.6 * (np.arange(len(x)) * _GOLDEN_RATIO % 1 - 0.5)).tolist(),
        "marker": {"color": GREY, "size": 7, "opacity": 0.6},
        "hoverinfo": "skip",
    }
