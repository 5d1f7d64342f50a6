"""Who moved when a paced room asked a question again: each last answer against the first."""

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, labelled_axis
from fairdash.charts.palette import BLUE, GREY, ORANGE
from fairdash.origin import Origin
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.charts.rounds import AGAIN, FIRST
from fairdash.rooms.results import RoomResults
from fairdash.rooms.slider import Ends, number_text
from fairdash.wording.numbers import counted
from fairdash.wording.vote import ALGORITHMS

_COLOURS = {0: GREY, 1: BLUE, -1: ORANGE}  # By the direction of a move.
# Nobody can put a slider back exactly, so a move has to be longer than this part of it.
_SLIP = 0.05
_BOTH_TIMES = "People who answered both times. On the dotted line, they gave the same answer."


def who_moved(results: RoomResults, pairs: pd.DataFrame, is_vote: bool) -> Chart:
    """`pairs` has a row for each participant, with the columns answer and answer_again."""
    questionnaire = None if is_vote else results.programme.questionnaire
    if questionnaire and questionnaire.ends:
        return _on_a_slider(pairs, questionnaire.ends, results.origin)
    scale = list(questionnaire.scale if questionnaire else ALGORITHMS.values())
    points = pairs[["answer", "answer_again"]].astype(int).to_numpy() - 1
    cells, counts = np.unique(points, axis=0, return_counts=True)
    directions = np.sign(cells[:, 1] - cells[:, 0])
    up, down = (int(counts[directions == direction].sum()) for direction in (1, -1))
    numbers = [code_and_label(label)[0] for label in scale]
    short = scale if None in numbers else [f"{number:g}" for number in numbers]
    how = f"moved: {up} up and {down} down"
    if is_vote:
        how = f"moved: {up} towards equality and {down} towards accuracy"
    elif questionnaire and questionnaire.kind == "choice":  # Options have no order.
        how, short, directions = "changed their choice", scale, np.abs(directions)
    trace: Spec = _dots(cells.tolist(), directions.tolist()) | {
        "mode": "markers+text",
        "text": [str(count) for count in counts],
        "hovertext": [
            hover(counted(count, "person", "people"), f"From {scale[a]} to {scale[b]}")
            for (a, b), count in zip(cells, counts, strict=True)
        ],
    }
    sizes = np.sqrt(counts / counts.max()) * min(56, 290 / len(scale))
    trace["marker"]["size"] = sizes.clip(16).tolist()
    axes = labelled_axis(short, wrap=10), labelled_axis(short, wrap=19)
    table = pd.DataFrame(np.take(scale, cells), columns=["at_first", "asked_again"])
    return Chart(
        _title(up + down, len(pairs), how),
        _BOTH_TIMES,
        _square(trace, (-0.6, len(scale) - 0.4), *axes),
        table.assign(people=counts),
        results.origin,
    )


def _on_a_slider(pairs: pd.DataFrame, ends: Ends, origin: Origin) -> Chart:
    answers = pairs[["answer", "answer_again"]].astype(float).to_numpy()
    cells, counts = np.unique(answers, axis=0, return_counts=True)
    low, high = ends
    slip = round(_SLIP * (high - low), 10)
    changes = (cells[:, 1] - cells[:, 0]).round(10)
    directions = np.where(np.abs(changes) > slip, np.sign(changes), 0).astype(int)
    up, down = (int(counts[directions == direction].sum()) for direction in (1, -1))
    trace = _dots(cells.tolist(), directions.tolist())
    trace["marker"] |= {"size": (12 * np.sqrt(counts)).clip(max=48).tolist(), "opacity": 0.7}
    trace["hovertext"] = [
        hover(counted(count, "person", "people"), f"From {number_text(a)} to {number_text(b)}")
        for (a, b), count in zip(cells, counts, strict=True)
    ]
    ticks = {"tickvals": np.linspace(low, high, 5).tolist()}
    return Chart(
        _title(up + down, len(pairs), f"moved: {up} up and {down} down"),
        f"{_BOTH_TIMES} A change of {number_text(slip)} or less does not count as a move.",
        _square(trace, (low - slip, high + slip), ticks, ticks),
        pd.DataFrame(cells, columns=["at_first", "asked_again"]).assign(people=counts),
        origin,
    )


def _title(moved: int, people: int, how: str) -> str:
    if not moved:
        return f"Nobody moved, of {counted(people, 'person', 'people')}"
    return f"{moved} of {people} {how}"


def _dots(cells: list[list[float]], directions: list[int]) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [first for first, _ in cells],
        "y": [again for _, again in cells],
        "cliponaxis": False,
        "marker": {"color": [_COLOURS[direction] for direction in directions], "opacity": 0.5},
        "hoverinfo": "text",
    }


def _square(trace: Spec, span: tuple[float, float], xaxis: Spec, yaxis: Spec) -> Spec:
    """A figure whose two axes have the same span, with a dotted line along its diagonal."""
    low, high = span
    diagonal = {"x0": low, "y0": low, "x1": high, "y1": high, "layer": "below"}
    return figure(
        [trace],
        height=340,
        xaxis=xaxis | {"title": axis_title(FIRST), "range": [low, high]},
        yaxis=yaxis | {"title": axis_title(AGAIN), "range": [low, high]},
        shapes=[{"type": "line", "line": {"color": GREY, "width": 1, "dash": "dot"}, **diagonal}],
    )
