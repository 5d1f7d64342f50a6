"""One question of a paced room: how it was answered, and who moved when it was asked again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, Spec, axis_title
from fairdash.charts.diverging import diverging_bars
from fairdash.charts.rows import stack
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.charts.choice import choice_chart
from fairdash.rooms.charts.moves import who_moved
from fairdash.rooms.charts.rounds import AGAIN, FIRST, ROOM, Rounds, height_for
from fairdash.rooms.charts.slider import slider_chart
from fairdash.rooms.charts.vote import vote_bars
from fairdash.rooms.programme import VOTE
from fairdash.rooms.questionnaire import EACH_CASE, BaselineRow
from fairdash.rooms.results import RoomResults
from fairdash.wording.numbers import percent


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
        rounds = Rounds({ROOM: first})
    elif first.answers.empty:
        rounds = Rounds({AGAIN: again})
    else:
        rounds = Rounds({FIRST: first, AGAIN: again})
    is_vote = answers["activity"].iloc[0] == VOTE
    by_kind = {"ordinal": _rating_chart, "continuous": slider_chart, "choice": choice_chart}
    charts = [_vote_chart(rounds) if is_vote else by_kind[rounds.questionnaire.kind](rounds)]
    pairs = first.answers.merge(again.answers, on="number", suffixes=("", "_again"))
    if len(pairs):
        charts.append(who_moved(results, pairs, is_vote))
    return charts


def _vote_chart(rounds: Rounds) -> Chart:
    last = rounds.by_name[rounds.last]
    chart = vote_bars(last.votes(), last.origin)
    return replace(chart, title=f"Asked again. {chart.title}") if rounds.last == AGAIN else chart


def _rating_chart(rounds: Rounds) -> Chart:
    """Diverging bars for each version of the question: one a round, and one for the study."""
    scale = rounds.questionnaire.scale
    share = rounds.quantity
    bars, study_rows = _bars(rounds)

    counts = np.array([bar.counts for bar in bars])
    totals = counts.sum(axis=1)
    table = pd.DataFrame([(bar.name, bar.who) for bar in bars], columns=["name", "who"])
    table = table.assign(estimate=counts[:, share.cut - 1 :].sum(axis=1) / totals, n=totals)
    has_versions = len(rounds.versions) > 1
    labels = [f"{who}, n = {n:,}" for who, n in zip(table["who"], table["n"], strict=True)]
    rows = stack(table.assign(label=labels), "label", "name" if has_versions else None, {}, False)
    spec = diverging_bars(counts, rows, labels, scale, share.cut)
    _fit_to_screen(spec, scale, rows.lines)

    key = [f"Right of the line: {share.rated}."]
    for name, row in study_rows.items():
        if not row.counts:  # A paper that prints only a share gets a sentence, and no bar.
            source = f"Published for {name}" if has_versions else "Published"
            key.append(f"{source}: {percent(row.estimate)} of {row.n} people.")
    table = table.join(pd.DataFrame(counts, columns=[f"rated {label}" for label in scale]))
    return rounds.chart(rounds.title(table), key, spec, table, bool(study_rows))


def _bars(rounds: Rounds) -> tuple[list[_Bar], dict[str, BaselineRow]]:
    """The bars to draw, and the study's row for each version that the baseline has."""
    questionnaire = rounds.questionnaire
    baseline = questionnaire.baseline
    baseline_rows = baseline.rows_by(EACH_CASE) if baseline else {}
    bars = []
    study_rows = {}
    for version in rounds.versions:
        for who, results in version.rounds.items():
            points = results.answers["answer"].astype(int)
            counts = np.bincount(points - 1, minlength=len(questionnaire.scale))
            bars.append(_Bar(version.name, who, counts.tolist()))
        row = baseline_rows.get(version.levels)
        if baseline and row:
            study_rows[version.name] = row
            if row.counts:
                bars.append(_Bar(version.name, baseline.label, list(row.counts)))
    return bars, study_rows


def _fit_to_screen(spec: Spec, scale: Sequence[str], lines: int) -> None:
    layout = spec["layout"]
    layout.update(height=height_for(lines), bargap=0.3)
    layout["xaxis"]["range"][1] += 0.2  # The totals are in larger type on a projector.
    _, second_points_words = code_and_label(scale[1])
    if len(scale) > 7 and not second_points_words:  # A long legend of bare numbers says little.
        layout["xaxis"]["title"] = axis_title(
            f"Share of people, from “{scale[0]}” to “{scale[-1]}”"
        )
        layout.update(showlegend=False, margin=layout["margin"] | {"t": 8, "b": 56})
