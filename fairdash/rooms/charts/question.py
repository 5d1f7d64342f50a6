"""One question of a paced room: how it was answered, and who moved when it was asked again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import with_caveat
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, labelled_axis
from fairdash.charts.diverging import diverging_bars
from fairdash.charts.palette import BLUE, GREY, ORANGE
from fairdash.charts.rows import stack
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms.charts.beside import extremes, share_of, what_was_asked, with_baseline
from fairdash.rooms.charts.papers import vote_bars
from fairdash.rooms.programme import VOTE
from fairdash.rooms.questionnaire import EACH_CASE, Found
from fairdash.rooms.results import RoomResults
from fairdash.studies.two_papers.notions.wording import ALGORITHMS
from fairdash.wording.numbers import counted, percent

_FIRST, _AGAIN, _ROOM = "At first", "Asked again", "This room"


def question_charts(results: RoomResults, step: int) -> list[Chart]:
    """Empty until somebody has answered it."""
    own = replace(results, answers=results.answers[results.answers["step"] == step])
    if own.answers.empty:
        return []
    first = replace(own, answers=own.answers[own.answers["round"] == 1])
    rounds = {_FIRST: first, _AGAIN: own.asked_again}
    rounds = {name: one for name, one in rounds.items() if len(one.answers)}
    rounds = rounds if _AGAIN in rounds else {_ROOM: first}
    is_vote = own.answers["activity"].iloc[0] == VOTE
    pairs = first.answers.merge(own.asked_again.answers, on="number", suffixes=("", "_again"))
    moves = [_moves(results, pairs, is_vote)] if len(pairs) else []
    return [_votes(rounds) if is_vote else _ratings(rounds), *moves]


def _votes(rounds: dict[str, RoomResults]) -> Chart:
    name, last = list(rounds.items())[-1]
    chart = vote_bars(last.votes(), last.origin)
    return replace(chart, title=f"Asked again. {chart.title}") if name == _AGAIN else chart


def _ratings(rounds: dict[str, RoomResults]) -> Chart:
    last_name, last = list(rounds.items())[-1]
    programme, ratings = last.programme, last.ratings()
    assert programme.rated and ratings
    share, scale, baseline = share_of(ratings), programme.rated.scale, programme.rated.baseline
    known = baseline.of(EACH_CASE) if baseline else {}
    answered = {item for one in rounds.values() for item in one.answers["item"].unique()}
    found: dict[str, Found] = {}
    bars: list[tuple[str, str, list[int]]] = []
    items = [item for item in programme.cases if item in answered]
    versions: dict[str, list[str]] = {}
    for item, name in zip(items, programme.told_apart(items), strict=True):
        versions.setdefault(name, []).append(item)
    for name, same in versions.items():
        for who, one in rounds.items():
            if len(given := one.answers["answer"][one.answers["item"].isin(same)].astype(int)):
                bars.append((name, who, np.bincount(given - 1, minlength=len(scale)).tolist()))
        if baseline and (study := known.get(programme.cases[same[0]].levels)):
            found[name] = study
            bars += [(name, baseline.label, list(study.counts))] * bool(study.counts)
    counts = np.array([own for *_, own in bars])
    table = pd.DataFrame([bar[:2] for bar in bars], columns=["name", "who"]).assign(
        estimate=counts[:, share.cut - 1 :].sum(axis=1) / counts.sum(axis=1), n=counts.sum(axis=1)
    )
    several = table["name"].nunique() > 1
    labels = [f"{who}, n = {n:,}" for who, n in zip(table["who"], table["n"], strict=True)]
    rows = stack(table.assign(label=labels), "label", "name" if several else None, {}, False)
    drawn = diverging_bars(counts, rows, labels, scale, share.cut)
    _fit_a_screen(drawn, scale, rows.lines)
    now = table[table["who"] == last_name]
    lead = "Asked again, the" if last_name == _AGAIN else "In this room, the"
    title = f"{lead} {extremes(share, now.assign(participants=now['n']))}"
    if not several:
        shares = dict(zip(table["who"], map(percent, table["estimate"]), strict=True))
        title = f"{lead} {share.what} is {shares[last_name]}"
        title += f"; at first it was {shares.get(_FIRST)}" * (_FIRST in shares)
        title = with_caveat(title, int(now["n"].iloc[0]), "this vote")
    said = [what_was_asked(share, programme.rated), f"Right of the line: {share.rated}."]
    said += [
        f"Published{f' for {name}' * several}: {percent(one.share)} of {one.n} people."
        for name, one in found.items()
        if not one.counts
    ]
    said += [baseline.caveat] if baseline and found else []
    table = table.join(pd.DataFrame(counts, columns=[f"rated {label}" for label in scale]))
    origin = with_baseline(share.origin, baseline if found else None)
    return Chart(title, " ".join(filter(None, said)), drawn, table, origin)


def _fit_a_screen(drawn: Spec, scale: Sequence[str], lines: int) -> None:
    layout = drawn["layout"]
    layout.update(height=90 + lines * max(24, min(80, 260 // lines)), bargap=0.3)
    layout["xaxis"]["range"][1] += 0.2  # the totals are in larger type here
    if len(scale) > 7 and not code_and_label(scale[1])[1]:  # a key of bare numbers says little
        layout["xaxis"]["title"] = axis_title(
            f"Share of people, from “{scale[0]}” to “{scale[-1]}”"
        )
        layout.update(showlegend=False, margin=layout["margin"] | {"t": 8, "b": 56})


def _moves(results: RoomResults, pairs: pd.DataFrame, is_vote: bool) -> Chart:
    rated = results.programme.rated
    scale = list(ALGORITHMS.values() if is_vote or not rated else rated.scale)
    before, after = (pairs[name].astype(int).to_numpy() - 1 for name in ("answer", "answer_again"))
    cells, counts = np.unique(np.column_stack([before, after]), axis=0, return_counts=True)
    table = pd.DataFrame(np.take(scale, cells), columns=["at_first", "asked_again"])
    way = np.sign(cells[:, 1] - cells[:, 0])
    trace: Spec = {
        "type": "scatter",
        "mode": "markers+text",
        "x": cells[:, 0].tolist(),
        "y": cells[:, 1].tolist(),
        "text": [str(count) for count in counts],
        "cliponaxis": False,
        "marker": {
            "color": [(GREY, BLUE, ORANGE)[one] for one in way],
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
    line = {"x0": span[0], "y0": span[0], "x1": span[1], "y1": span[1], "layer": "below"}
    drawn = figure(
        [trace],
        height=340,
        xaxis=labelled_axis(short, wrap=10) | {"title": axis_title(_FIRST), "range": span},
        yaxis=labelled_axis(short, wrap=19) | {"title": axis_title(_AGAIN), "range": span},
        shapes=[{"type": "line", "line": {"color": GREY, "width": 1, "dash": "dot"}, **line}],
    )
    up, down = int((after > before).sum()), int((after < before).sum())
    ways = ("towards equality", "towards accuracy") if is_vote else ("up", "down")
    title = f"{up + down} of {len(pairs)} moved: {up} {ways[0]} and {down} {ways[1]}"
    if not up + down:
        title = f"Nobody moved, of {counted(len(pairs), 'person', 'people')}"
    subtitle = "People who answered both times. On the dotted line, they gave the same answer."
    return Chart(title, subtitle, drawn, table.assign(people=counts), results.origin)
