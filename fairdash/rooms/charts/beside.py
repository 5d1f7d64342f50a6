"""A room's own cases, beside the study's results or the rankings' metrics."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import GRID, Chart, Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, GREEN
from fairdash.charts.rows import stack
from fairdash.origin import Origin
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.ranking.metric_table import metrics_at
from fairdash.ratings.table import Ratings
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, Found, Questionnaire
from fairdash.stats.summaries import default_cut, summarise
from fairdash.tables.table import distinct
from fairdash.wording.labels import brief, cell_names
from fairdash.wording.numbers import counted, percent
from fairdash.wording.prose import as_plain

ROWS_A_SCREEN = 8
_OF_THE_STUDY = ("share", "low", "high", "n")


def share_of(ratings: Ratings) -> Quantity:
    return Quantity(ratings, "share", default_cut(ratings))


def what_was_asked(share: Quantity, asked: Questionnaire) -> str:
    """Where the share's own name does not say."""
    question = shorten(as_plain(asked.question), 120, placeholder="…")
    return f"Asked “{question}”" * (share.rated != "rated fair")


def compared(ratings: Ratings, asked: Questionnaire, by: str) -> Ratings | None:
    """What every condition read alike is one row, and no part of a comparison of conditions."""
    frame = ratings.frame
    if not asked.alike:
        return ratings
    alike = pd.MultiIndex.from_frame(frame[list(asked.factors)]).isin(asked.alike)
    if by in asked.between and alike.any():
        why = "scenarios that every condition read alike"
        return None if alike.all() else ratings.without(alike, why)
    for factor in asked.between:
        name = distinct([*ratings.levels(factor), "everybody"])[-1]
        pooled = frame[factor].cat.add_categories(name).mask(alike, name)
        frame = frame.assign(**{factor: pooled.cat.remove_unused_categories()})
    return replace(ratings, frame=frame)


def shares(ratings: Ratings, asked: Questionnaire, by: str) -> pd.DataFrame:
    """A row for each case or level that the room has rated, with the study's where it has one."""
    factors = _factors(asked, by)
    table = summarise(ratings, factors, "share", default_cut(ratings))
    if not asked.baseline:
        return table
    known = asked.baseline.of(by) | _in_part(ratings, asked, asked.baseline, by)
    found = [known.get(row) for row in table[factors].itertuples(index=False, name=None)]
    for name in _OF_THE_STUDY:
        table[f"study_{name}"] = np.array([getattr(one, name, None) for one in found], dtype=float)
    return table.assign(study_origin=str(asked.baseline.origin))


def beside(
    ratings: Ratings, asked: Questionnaire, by: str, table: pd.DataFrame, is_part: bool = False
) -> Chart:
    """`table` is `shares`, or the part of it that fits a screen."""
    share, factors, baseline = share_of(ratings), _factors(asked, by), asked.baseline
    rows = stack(pd.DataFrame({"name": cell_names(table, factors)}), "name", None, {})
    gap = 0.2 * bool(baseline)
    room = table[["estimate", "low", "high", "n"]]
    traces = _dots("This room", room, [y - gap for y in rows.places], {"color": BLUE})
    said = [what_was_asked(share, asked), "Lines are 95% intervals."]
    said += [f"Without {why}." for why in [ratings.origin.scope.get("set_aside")] if why]
    if baseline:
        study = table[[f"study_{name}" for name in _OF_THE_STUDY]]
        look = {"color": GREEN, "symbol": "diamond"}
        traces += _dots(baseline.label, study, [y + gap for y in rows.places], look)
        said += [_overlap(table), baseline.caveat]
    drawn = figure(
        traces,
        height=(95 if baseline else 65) + min(56, 290 // rows.lines) * rows.lines,
        showlegend=bool(baseline),
        xaxis={
            "title": axis_title(share.name),
            "tickformat": ".0%",
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "range": [-0.03, 1.24],
        },
        yaxis=rows.axis,
        shapes=[_band(y) for y in rows.places[::2] if baseline],
    )
    named = table.assign(name=cell_names(table, factors))
    lead = f"Of these {len(table)} rows, the" * is_part
    if baseline and table["study_share"].notna().any():
        title = f"{lead or 'The'} {_furthest_apart(share, named)}"
    else:
        title = f"{lead or 'In this room, the'} {extremes(share, named)}"
    origin = with_baseline(share.origin, baseline)
    return Chart(title, " ".join(filter(None, said)), drawn, table, origin)


def _furthest_apart(share: Quantity, table: pd.DataFrame) -> str:
    gaps = (table["estimate"].round(2) - table["study_share"].round(2)).abs().round(2)
    if not gaps.max():
        return f"room's {share.what} is the same as the study's"
    row, *level = table[gaps == gaps.max()].to_dict("records")
    name = brief(table["name"].tolist())[row["name"]]
    said = (
        f"room and the study differ most on “{name}”: {percent(row['estimate'])} {share.rated}, "
        f"against {percent(row['study_share'])}"
    )
    said += f"; {counted(len(level), 'other row')} as much" * bool(level)
    return with_caveat(said, row["participants"], "that row")


def extremes(share: Quantity, table: pd.DataFrame) -> str:
    """Goes on from "the". The table has name, estimate and participants."""
    short = brief(table["name"].tolist())
    shown = table["estimate"].map(percent)
    high, low = (percent(end(table["estimate"])) for end in (max, min))

    def named(value: str) -> str:
        first, *others = table["name"][shown == value]
        return f"{value} for “{short[first]}”" + f" and {counted(len(others), 'other')}" * bool(
            others
        )

    said = f"runs from {named(high)} down to {named(low)}"
    if high == low:
        said = f"is {named(high) if len(table) == 1 else high + ' throughout'}"
    fewest = int(table["participants"][shown.isin([high, low])].min())
    return with_caveat(f"{share.what} {said}", fewest, "one group")


def with_baseline(origin: Origin, baseline: Baseline | None) -> Origin:
    name = f"{origin.name}, beside {baseline.origin}" if baseline else origin.name
    return Origin(origin.kind, name, origin.scope)


def metrics(asked: Questionnaire, table: pd.DataFrame) -> pd.DataFrame:
    """What the metrics say of each ranking in `table`. One that does not apply is NaN."""
    cases = {case.levels: case for case in asked.cases}
    rows = []
    for levels in table[list(asked.factors)].itertuples(index=False, name=None):
        ranking = cases[levels].ranking
        assert ranking
        readout = read_out(ranking, linear_awards(len(ranking)))
        values = readout.values if len(readout.awards) > 1 else {}
        rows.append([*(values.get(key, np.nan) for key in metrics_at()), readout.distance])
    return pd.DataFrame(rows, table.index, [*metrics_at(), "pairs_out_of_score_order"])


def _in_part(
    ratings: Ratings, asked: Questionnaire, baseline: Baseline, by: str
) -> dict[tuple[str, ...], Found]:
    """Levels that the room has rated only some cases of. The study's share is of those too."""
    if by == EACH_CASE:
        return {}
    rated = set(ratings.frame[list(asked.factors)].itertuples(index=False, name=None))
    at, cut = asked.factors.index(by), default_cut(ratings)
    cases = baseline.of(EACH_CASE).values()
    found: dict[tuple[str, ...], Found] = {}
    for level in {one.levels[at] for one in cases if one.levels not in rated}:
        same = [one.counts for one in cases if one.levels[at] == level and one.levels in rated]
        total, high = sum(map(sum, same)), sum(sum(counts[cut - 1 :]) for counts in same)
        found[level,] = Found(by, (level,), high / total if total else np.nan, total)
    return found


def _factors(asked: Questionnaire, by: str) -> list[str]:
    return list(asked.factors) if by == EACH_CASE else [by]


def _overlap(table: pd.DataFrame) -> str:
    both = table.dropna(subset=["low", "study_low"])
    apart = ((both["low"] > both["study_high"]) | (both["high"] < both["study_low"])).sum()
    if len(both) and not apart:
        return "The room's and the study's all overlap, so a gap may be chance."
    return f"The room's and the study's overlap in {len(both) - apart} of {len(both)}." * bool(
        apart
    )


def _dots(name: str, table: pd.DataFrame, places: Sequence[float], look: Spec) -> list[Spec]:
    """From the columns share, low, high and n, in that order. Numbers line up at the right."""
    share, low, high, n = table.to_numpy(dtype=float).T
    dots = {
        "name": name,
        "mode": "markers",
        "x": share.tolist(),
        "error_x": {
            "array": (high - share).tolist(),
            "arrayminus": (share - low).tolist(),
            "width": 0,
        },
        "marker": {"size": 10, **look},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{name}: {percent(value)}", f"n = {count:,.0f}")
            for value, count in zip(share, n, strict=True)
        ],
    }
    labels = {
        "mode": "text",
        "x": [1.03] * len(share),
        "text": [
            "" if np.isnan(value) else f"<b>{percent(value)}</b> of {count:,.0f}"
            for value, count in zip(share, n, strict=True)
        ],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [{"type": "scatter", "y": list(places), **trace} for trace in (dots, labels)]


def _band(y: int) -> Spec:
    """It shows which two lines belong together."""
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": y - 0.5, "y1": y + 0.5, "layer": "below"}
    return {"type": "rect", "fillcolor": GRID, "opacity": 0.5, "line": {"width": 0}, **place}
