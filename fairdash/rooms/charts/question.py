"""One question of a paced room: how it was answered, and who moved when it was asked again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, labelled_axis
from fairdash.charts.diverging import diverging_bars
from fairdash.charts.palette import BLUE, GREY, ORANGE
from fairdash.charts.rows import stack
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.charts.comparison import question_note, range_of_shares, share_of, with_baseline
from fairdash.rooms.charts.vote import vote_bars
from fairdash.rooms.programme import VOTE
from fairdash.rooms.questionnaire import EACH_CASE, BaselineRow, Questionnaire
from fairdash.rooms.results import RoomResults
from fairdash.wording.numbers import counted, percent
from fairdash.wording.vote import ALGORITHMS

_FIRST = "At first"
_AGAIN = "Asked again"
_ROOM = "This room"


class _Bar(NamedTuple):
    name: str  # Of the version of the question.
    who: str  # A round of the room's, or the study.
    counts: list[int]  # How many chose each point of the scale.


def question_charts(results: RoomResults, step: int) -> list[Chart]:
    """A chart of the answers, and one of who moved if anybody answered twice.

    The list is empty until somebody has answered the question.
    """
    answers = results.answers[results.answers["step"] == step]
    if answers.empty:
        return []
    first = replace(results, answers=answers[answers["round"] == 1])
    again = replace(results, answers=answers).asked_again
    if again.answers.empty:
        rounds = {_ROOM: first}
    elif first.answers.empty:
        rounds = {_AGAIN: again}
    else:
        rounds = {_FIRST: first, _AGAIN: again}
    is_vote = answers["activity"].iloc[0] == VOTE
    charts = [_vote_chart(rounds) if is_vote else _rating_chart(rounds)]
    pairs = first.answers.merge(again.answers, on="number", suffixes=("", "_again"))
    if len(pairs):
        charts.append(_who_moved(results, pairs, is_vote))
    return charts


def _vote_chart(rounds: dict[str, RoomResults]) -> Chart:
    name, last = list(rounds.items())[-1]
    chart = vote_bars(last.votes(), last.origin)
    return replace(chart, title=f"Asked again. {chart.title}") if name == _AGAIN else chart


def _rating_chart(rounds: dict[str, RoomResults]) -> Chart:
    """Diverging bars for each version of the question: one a round, and one for the study."""
    last_round, last = list(rounds.items())[-1]
    questionnaire = last.programme.questionnaire
    ratings = last.ratings()
    assert questionnaire and ratings
    scale = questionnaire.scale
    share = share_of(ratings)
    bars, study_rows = _bars(rounds, questionnaire)

    counts = np.array([bar.counts for bar in bars])
    totals = counts.sum(axis=1)
    table = pd.DataFrame([(bar.name, bar.who) for bar in bars], columns=["name", "who"])
    table = table.assign(estimate=counts[:, share.cut - 1 :].sum(axis=1) / totals, n=totals)
    has_versions = table["name"].nunique() > 1
    labels = [f"{who}, n = {n:,}" for who, n in zip(table["who"], table["n"], strict=True)]
    rows = stack(table.assign(label=labels), "label", "name" if has_versions else None, {}, False)
    spec = diverging_bars(counts, rows, labels, scale, share.cut)
    _fit_to_screen(spec, scale, rows.lines)

    sentences = [*question_note(share, questionnaire), f"Right of the line: {share.rated}."]
    for name, row in study_rows.items():
        if not row.counts:  # A paper that prints only a share gets a sentence, and no bar.
            source = f"Published for {name}" if has_versions else "Published"
            sentences.append(f"{source}: {percent(row.share)} of {row.n} people.")
    baseline = questionnaire.baseline if study_rows else None
    if baseline and baseline.caveat:
        sentences.append(baseline.caveat)
    title = _rating_title(share, table, last_round)
    table = table.join(pd.DataFrame(counts, columns=[f"rated {label}" for label in scale]))
    return Chart(title, " ".join(sentences), spec, table, with_baseline(share.origin, baseline))


def _bars(
    rounds: dict[str, RoomResults], questionnaire: Questionnaire
) -> tuple[list[_Bar], dict[str, BaselineRow]]:
    """The bars to draw, and the study's row for each version that the baseline has."""
    programme = next(iter(rounds.values())).programme
    answered = {item for results in rounds.values() for item in results.answers["item"].unique()}
    items = [item for item in programme.cases if item in answered]
    items_by_version: dict[str, list[str]] = {}
    for item, name in zip(items, programme.version_names(items), strict=True):
        items_by_version.setdefault(name, []).append(item)

    baseline = questionnaire.baseline
    baseline_rows = baseline.rows_by(EACH_CASE) if baseline else {}
    bars = []
    study_rows = {}
    for name, its_items in items_by_version.items():
        for who, results in rounds.items():
            points = results.answers["answer"][results.answers["item"].isin(its_items)].astype(int)
            if len(points):
                counts = np.bincount(points - 1, minlength=len(questionnaire.scale))
                bars.append(_Bar(name, who, counts.tolist()))
        row = baseline_rows.get(programme.cases[its_items[0]].levels)
        if baseline and row:
            study_rows[name] = row
            if row.counts:
                bars.append(_Bar(name, baseline.label, list(row.counts)))
    return bars, study_rows


def _rating_title(share: Quantity, table: pd.DataFrame, last_round: str) -> str:
    latest = table[table["who"] == last_round]
    opening = "Asked again, the" if last_round == _AGAIN else "In this room, the"
    if table["name"].nunique() > 1:
        return f"{opening} {range_of_shares(share, latest.assign(participants=latest['n']))}"
    percentages = dict(zip(table["who"], map(percent, table["estimate"]), strict=True))
    title = f"{opening} {share.what} is {percentages[last_round]}"
    if _FIRST in percentages:
        title += f"; at first it was {percentages[_FIRST]}"
    return with_caveat(title, int(latest["n"].iloc[0]), "this vote")


def _fit_to_screen(spec: Spec, scale: Sequence[str], lines: int) -> None:
    layout = spec["layout"]
    layout.update(height=90 + lines * max(24, min(80, 260 // lines)), bargap=0.3)
    layout["xaxis"]["range"][1] += 0.2  # The totals are in larger type on a projector.
    _, second_points_words = code_and_label(scale[1])
    if len(scale) > 7 and not second_points_words:  # A long legend of bare numbers says little.
        layout["xaxis"]["title"] = axis_title(
            f"Share of people, from “{scale[0]}” to “{scale[-1]}”"
        )
        layout.update(showlegend=False, margin=layout["margin"] | {"t": 8, "b": 56})


def _who_moved(results: RoomResults, pairs: pd.DataFrame, is_vote: bool) -> Chart:
    """A bubble chart of each participant's last answer against their first."""
    questionnaire = results.programme.questionnaire
    scale = list(ALGORITHMS.values() if is_vote or not questionnaire else questionnaire.scale)
    before = pairs["answer"].astype(int).to_numpy() - 1
    after = pairs["answer_again"].astype(int).to_numpy() - 1
    cells, counts = np.unique(np.column_stack([before, after]), axis=0, return_counts=True)
    table = pd.DataFrame(np.take(scale, cells), columns=["at_first", "asked_again"])
    directions = np.sign(cells[:, 1] - cells[:, 0])
    trace: Spec = {
        "type": "scatter",
        "mode": "markers+text",
        "x": cells[:, 0].tolist(),
        "y": cells[:, 1].tolist(),
        "text": [str(count) for count in counts],
        "cliponaxis": False,
        "marker": {
            "color": [{0: GREY, 1: BLUE, -1: ORANGE}[direction] for direction in directions],
            "opacity": 0.5,
            "size": (np.sqrt(counts / counts.max()) * min(56, 290 / len(scale))).clip(16).tolist(),
        },
        "hoverinfo": "text",
        "hovertext": [
            hover(counted(count, "person", "people"), f"From {scale[a]} to {scale[b]}")
            for (a, b), count in zip(cells, counts, strict=True)
        ],
    }
    span = [-0.6, len(scale) - 0.4]
    numbers = [code_and_label(label)[0] for label in scale]
    short = scale if None in numbers else [f"{number:g}" for number in numbers]
    diagonal = {"x0": span[0], "y0": span[0], "x1": span[1], "y1": span[1], "layer": "below"}
    spec = figure(
        [trace],
        height=340,
        xaxis=labelled_axis(short, wrap=10) | {"title": axis_title(_FIRST), "range": span},
        yaxis=labelled_axis(short, wrap=19) | {"title": axis_title(_AGAIN), "range": span},
        shapes=[{"type": "line", "line": {"color": GREY, "width": 1, "dash": "dot"}, **diagonal}],
    )
    up = int((after > before).sum())
    down = int((after < before).sum())
    if not up + down:
        title = f"Nobody moved, of {counted(len(pairs), 'person', 'people')}"
    elif is_vote:
        title = (
            f"{up + down} of {len(pairs)} moved: {up} towards equality and {down} towards accuracy"
        )
    else:
        title = f"{up + down} of {len(pairs)} moved: {up} up and {down} down"
    subtitle = "People who answered both times. On the dotted line, they gave the same answer."
    return Chart(title, subtitle, spec, table.assign(people=counts), results.origin)
