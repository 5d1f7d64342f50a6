"""A room's ratings of all its cases, compared with the baseline or the rankings' metrics."""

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
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, BaselineRow, Levels, Questionnaire
from fairdash.stats.summaries import default_cut, summarise
from fairdash.tables.table import distinct
from fairdash.wording.labels import brief, cell_names
from fairdash.wording.numbers import counted, percent
from fairdash.wording.prose import as_plain

ROWS_PER_SCREEN = 8
_BASELINE_FIELDS = ("share", "low", "high", "n")


def share_of(ratings: Ratings) -> Quantity:
    """The share of ratings in the upper part of the scale, which a room's charts show."""
    return Quantity(ratings, "share", default_cut(ratings))


def question_note(share: Quantity, questionnaire: Questionnaire) -> list[str]:
    """A sentence that quotes the question, or none if the share's name already implies it."""
    if share.rated == "rated fair":
        return []
    question = shorten(as_plain(questionnaire.question), 120, placeholder="…")
    return [f"Asked “{question}”"]


def ratings_to_compare(ratings: Ratings, questionnaire: Questionnaire, by: str) -> Ratings | None:
    """The ratings to group by the factor `by`, or None if that leaves none.

    A scenario that reads the same in every condition says nothing about conditions. It is left out
    when they are compared, and is otherwise pooled under the condition "everybody".
    """
    if not questionnaire.shared_cases:
        return ratings
    frame = ratings.frame
    cases = pd.MultiIndex.from_frame(frame[list(questionnaire.factors)])
    is_shared = cases.isin(questionnaire.shared_cases)
    if by in questionnaire.between and is_shared.any():
        if is_shared.all():
            return None
        return ratings.without(is_shared, "scenarios that every condition read alike")
    for factor in questionnaire.between:
        name = distinct([*ratings.levels(factor), "everybody"])[-1]
        pooled = frame[factor].cat.add_categories(name).mask(is_shared, name)
        frame = frame.assign(**{factor: pooled.cat.remove_unused_categories()})
    return replace(ratings, frame=frame)


def shares(ratings: Ratings, questionnaire: Questionnaire, by: str) -> pd.DataFrame:
    """A row for each case or level that the room has rated, with the study's where it has one."""
    factors = _factors(questionnaire, by)
    table = summarise(ratings, factors, "share", default_cut(ratings))
    baseline = questionnaire.baseline
    if not baseline:
        return table
    by_levels = baseline.rows_by(by) | _partly_rated_levels(ratings, questionnaire, baseline, by)
    rows = [by_levels.get(levels) for levels in table[factors].itertuples(index=False, name=None)]
    for field in _BASELINE_FIELDS:
        values = [getattr(row, field) if row else None for row in rows]
        table[f"study_{field}"] = np.array(values, dtype=float)
    return table.assign(study_origin=str(baseline.origin))


def shares_chart(
    ratings: Ratings,
    questionnaire: Questionnaire,
    by: str,
    table: pd.DataFrame,
    is_part: bool = False,
) -> Chart:
    """Draw the table of `shares`, or, with `is_part`, the rows of it that fit one screen."""
    share = share_of(ratings)
    baseline = questionnaire.baseline
    named = table.assign(name=cell_names(table, _factors(questionnaire, by)))

    opening = f"Of these {len(table)} rows, the" if is_part else ""
    if baseline and table["study_share"].notna().any():
        title = f"{opening or 'The'} {_largest_difference(share, named)}"
    else:
        title = f"{opening or 'In this room, the'} {range_of_shares(share, named)}"

    sentences = [*question_note(share, questionnaire), "Lines are 95% intervals."]
    if left_out := ratings.origin.scope.get("set_aside"):
        sentences.append(f"Without {left_out}.")
    if baseline:
        sentences += [_overlap_sentence(table), baseline.caveat]
    subtitle = " ".join(sentence for sentence in sentences if sentence)
    origin = with_baseline(share.origin, baseline)
    return Chart(title, subtitle, _dot_plot(share, named, baseline), table, origin)


def _dot_plot(share: Quantity, table: pd.DataFrame, baseline: Baseline | None) -> Spec:
    rows = stack(pd.DataFrame({"name": table["name"].tolist()}), "name", None, {})
    offset = 0.2 if baseline else 0.0  # The room's dots are above a row's line, the study's below.
    room = table[["estimate", "low", "high", "n"]]
    traces = _dots("This room", room, [y - offset for y in rows.positions], {"color": BLUE})
    if baseline:
        study = table[[f"study_{field}" for field in _BASELINE_FIELDS]]
        marker = {"color": GREEN, "symbol": "diamond"}
        traces += _dots(baseline.label, study, [y + offset for y in rows.positions], marker)
    return figure(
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
        shapes=[_band(y) for y in rows.positions[::2]] if baseline else [],
    )


def _largest_difference(share: Quantity, table: pd.DataFrame) -> str:
    """A title, without its opening "The", on where the room and the study differ most."""
    gaps = (table["estimate"].round(2) - table["study_share"].round(2)).abs().round(2)
    if not gaps.max():
        return f"room's {share.what} is the same as the study's"
    row, *tied = table[gaps == gaps.max()].to_dict("records")
    name = brief(table["name"].tolist())[row["name"]]
    title = (
        f"room and the study differ most on “{name}”: {percent(row['estimate'])} {share.rated}, "
        f"against {percent(row['study_share'])}"
    )
    if tied:
        title += f"; {counted(len(tied), 'other row')} as much"
    return with_caveat(title, row["participants"], "that row")


def range_of_shares(share: Quantity, table: pd.DataFrame) -> str:
    """A title, without its opening "The", on the highest share and the lowest.

    The table has the columns name, estimate and participants.
    """
    short_names = brief(table["name"].tolist())
    percentages = table["estimate"].map(percent)
    highest = percent(max(table["estimate"]))
    lowest = percent(min(table["estimate"]))

    def with_names(percentage: str) -> str:
        first, *others = table["name"][percentages == percentage]
        phrase = f"{percentage} for “{short_names[first]}”"
        return f"{phrase} and {counted(len(others), 'other')}" if others else phrase

    if highest != lowest:
        predicate = f"runs from {with_names(highest)} down to {with_names(lowest)}"
    elif len(table) == 1:
        predicate = f"is {with_names(highest)}"
    else:
        predicate = f"is {highest} throughout"
    fewest = int(table["participants"][percentages.isin([highest, lowest])].min())
    return with_caveat(f"{share.what} {predicate}", fewest, "one group")


def with_baseline(origin: Origin, baseline: Baseline | None) -> Origin:
    """The origin of a chart that shows the baseline too, if there is one."""
    name = f"{origin.name}, beside {baseline.origin}" if baseline else origin.name
    return Origin(origin.kind, name, origin.scope)


def metrics(questionnaire: Questionnaire, table: pd.DataFrame) -> pd.DataFrame:
    """The fairness metrics of each ranking in `table`. A metric that does not apply is NaN."""
    cases = {case.levels: case for case in questionnaire.cases}
    rows = []
    for levels in table[list(questionnaire.factors)].itertuples(index=False, name=None):
        ranking = cases[levels].ranking
        assert ranking
        readout = read_out(ranking, linear_awards(len(ranking)))
        has_several_groups = len(readout.awards) > 1
        values = readout.values if has_several_groups else {}
        rows.append([*(values.get(key, np.nan) for key in metrics_at()), readout.distance])
    return pd.DataFrame(rows, table.index, [*metrics_at(), "pairs_out_of_score_order"])


def _partly_rated_levels(
    ratings: Ratings, questionnaire: Questionnaire, baseline: Baseline, by: str
) -> dict[Levels, BaselineRow]:
    """The study's share for each level of which the room has rated only some of the cases.

    It is recounted over those cases alone, so that like is compared with like.
    """
    if by == EACH_CASE:
        return {}
    rated = set(ratings.frame[list(questionnaire.factors)].itertuples(index=False, name=None))
    position = questionnaire.factors.index(by)
    cut = default_cut(ratings)
    cases = baseline.rows_by(EACH_CASE).values()
    partly_rated = {case.levels[position] for case in cases if case.levels not in rated}
    rows: dict[Levels, BaselineRow] = {}
    for level in partly_rated:
        counted_cases = [c for c in cases if c.levels[position] == level and c.levels in rated]
        total = sum(sum(case.counts) for case in counted_cases)
        high = sum(sum(case.counts[cut - 1 :]) for case in counted_cases)
        rows[(level,)] = BaselineRow(by, (level,), high / total if total else np.nan, total)
    return rows


def _factors(questionnaire: Questionnaire, by: str) -> list[str]:
    return list(questionnaire.factors) if by == EACH_CASE else [by]


def _overlap_sentence(table: pd.DataFrame) -> str:
    """How many of the room's intervals overlap the study's, or "" if no row has both."""
    both = table.dropna(subset=["low", "study_low"])
    if both.empty:
        return ""
    apart = ((both["low"] > both["study_high"]) | (both["high"] < both["study_low"])).sum()
    if not apart:
        return "The room's and the study's all overlap, so a gap may be chance."
    return f"The room's and the study's overlap in {len(both) - apart} of {len(both)}."


def _dots(name: str, table: pd.DataFrame, places: Sequence[float], marker: Spec) -> list[Spec]:
    """Dots with intervals, and their numbers at the right. The columns are share, low, high, n."""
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
        "marker": {"size": 10, **marker},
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
    """A shaded row, which shows which two dots belong together."""
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": y - 0.5, "y1": y + 0.5, "layer": "below"}
    return {"type": "rect", "fillcolor": GRID, "opacity": 0.5, "line": {"width": 0}, **place}
