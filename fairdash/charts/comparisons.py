"""Charts of the ordinal model and of the Wilcoxon tests."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover, labelled_axis, wrapped
from fairdash.charts.palette import BLUE, DIVERGING, SYMBOLS, colour_scale, colours
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly
from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal import OrdinalFit
from fairdash.stats.pairwise import LevelComparison
from fairdash.wording import comparisons as words
from fairdash.wording.numbers import counted, fixed, percent
from fairdash.wording.preferences import sample_size

MAX_MATRIX_CELLS = 60


def interaction_plot(fit: OrdinalFit) -> Chart:
    """The first factor down the side, the second as series, and the third as panels."""
    table = fit.cells()
    first = fit.factors[0]
    series, panels = (*fit.factors[1:], None, None)[:2]
    cells = table.assign(
        _name=words.cell_names(table, fit.factors),
        _rank=table.groupby(first)["estimate"].transform("mean"),
        _panel=pd.factorize(table[panels])[0] if panels else 0,
    ).sort_values(["_panel", "_rank"], ascending=[True, False], kind="stable")
    rows = stack(cells, first, panels, {})
    levels = fit.ratings.levels(series) if series else [""]
    confidence = percent(1 - fit.alpha)
    traces: list[Spec] = []
    for at, (level, colour) in enumerate(colours(levels).items()):
        shift = 0.7 * ((at + 0.5) / len(levels) - 0.5)
        part = cells.assign(_y=np.add(rows.places, shift)).dropna(subset="estimate")
        part = part[part[series] == level] if series else part
        for number, (_, panel) in enumerate(part.groupby("_panel")):
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers+lines" if series else "markers",
                    "name": for_plotly(f"{series}: {level}"),
                    "showlegend": number == 0,
                    "x": panel["estimate"].tolist(),
                    "y": panel["_y"].tolist(),
                    "error_x": {"array": (panel["high"] - panel["estimate"]).tolist(), "width": 0},
                    "marker": {"color": colour, "size": 10, "symbol": SYMBOLS[at % len(SYMBOLS)]},
                    "line": {"color": colour, "width": 1, "dash": "dot"},
                    "hoverinfo": "text",
                    "hovertext": [
                        hover(
                            cell["_name"],
                            f"{fixed(cell['estimate'])} ({confidence} interval "
                            f"{fixed(cell['low'])} to {fixed(cell['high'])})",
                            f"n = {counted(cell['n'], 'rating')}",
                        )
                        for cell in panel.to_dict("records")
                    ],
                }
            )
        traces.append(_letters(part["high"], part["_y"], part["letters"]))
    known = cells.dropna(subset="estimate")
    low, high = (known["low"].min(), known["high"].max()) if len(known) else (-1, 1)
    left = low - 0.03 * (high - low)
    drawn = figure(
        [*traces, rows.heading_trace(left)],
        height=100 + rows.lines * max(30, min(21 * len(levels), 150)),
        showlegend=bool(series),
        xaxis={
            "title": axis_title("← rated lower · log odds · rated higher →"),
            "range": [left, high + 0.2 * (high - low)],
        },
        yaxis=rows.axis,
    )
    subtitle = (
        f"Model estimates with {confidence} intervals. Cells with no letter in common differ "
        f"clearly. {sample_size(len(fit.ratings), fit.ratings.participants)}."
    )
    return Chart(words.model_headline(fit), subtitle, drawn, table, fit.ratings.origin)


def contrast_matrix(fit: OrdinalFit) -> Chart:
    cells, contrasts = fit.cells(), fit.contrasts()
    drawn = _matrix(
        words.cell_names(cells, fit.factors),
        cells["estimate"],
        contrasts["estimate"],
        contrasts["p"],
        words.contrast_sentences(fit),
        fit.alpha,
    )
    return Chart("Which pairs differ", _MATRIX_KEY, drawn, contrasts, fit.ratings.origin)


def level_plot(result: LevelComparison, ratings: Ratings) -> Chart:
    levels = result.levels.sort_values("mean", ascending=False, kind="stable")
    rows = stack(levels, "level", None, {})
    lowest = 1 + ratings.offset
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": rows.places,
        "x": (levels["mean"] - lowest).tolist(),
        "base": lowest,
        "marker": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(row["level"], f"Mean {fixed(row['mean'])}", counted(row["n"], "participant"))
            for row in levels.to_dict("records")
        ],
    }
    labels = levels["mean"].map(fixed) + "  " + levels["letters"]
    span = len(ratings.scale) - 1
    drawn = figure(
        [bars, _letters(levels["mean"], pd.Series(rows.places, dtype=float), labels)],
        height=70 + 34 * rows.lines,
        xaxis={
            "title": axis_title("Mean rating"),
            "range": [lowest, lowest + 1.25 * span],
            "tickvals": list(range(lowest, lowest + span + 1, 1 + span // 11)),
            "showgrid": True,
        },
        yaxis=rows.axis,
    )
    subtitle = "Mean of the participants' own averages. No letter in common: a clear difference."
    return Chart(words.wilcoxon_headline(result), subtitle, drawn, result.levels, ratings.origin)


def wilcoxon_matrix(result: LevelComparison, ratings: Ratings) -> Chart:
    pairs = result.pairs
    drawn = _matrix(
        result.levels["level"].tolist(),
        result.levels["mean"],
        pairs["effect"],
        pairs["p_holm"],
        words.pair_sentences(result),
        result.alpha,
    )
    return Chart("Which pairs differ", _MATRIX_KEY, drawn, pairs, ratings.origin)


_MATRIX_KEY = (
    "▲ the row is rated clearly above the column; ▼ clearly below; · no clear difference; "
    "? cannot be compared. Columns are numbered like the rows."
)


def _letters(x: "pd.Series[float]", y: "pd.Series[float]", letters: "pd.Series[str]") -> Spec:
    return {
        "type": "scatter",
        "mode": "text",
        "x": x.tolist(),
        "y": y.tolist(),
        "text": [f" <b>{text}</b>" for text in letters],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _matrix(
    names: Sequence[str],
    height_of: "pd.Series[float]",
    differences: "pd.Series[float]",
    p_values: "pd.Series[float]",
    sentences: Sequence[str],
    alpha: float,
) -> Spec:
    """The pairs come in the order of `itertools.combinations`; rows run from highest to lowest."""
    size = len(names)
    order = np.argsort(-height_of.fillna(-np.inf).to_numpy(), kind="stable")
    place = np.argsort(order)
    z = np.full((size, size), None)
    marks, tips = np.full(z.shape, "", dtype=object), np.full(z.shape, "", dtype=object)
    firsts, seconds = (place[side] for side in np.triu_indices(size, 1))
    for a, b, gap, p, sentence in zip(
        firsts, seconds, differences, p_values, sentences, strict=True
    ):
        tips[a, b] = tips[b, a] = wrapped(sentence, 50)
        for row, column, signed in ((a, b, gap), (b, a, -gap)):
            z[row, column] = signed if p < alpha else 0
            marks[row, column] = (
                "?" if np.isnan(p) else "·" if p >= alpha else "▲▼"[int(signed < 0)]
            )
    reach = float(np.nanmax([1e-9, *differences.abs()]))
    tiles = {
        "type": "heatmap",
        "z": z.tolist(),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": colour_scale(DIVERGING),
        "showscale": False,
        "text": marks.tolist(),
        "texttemplate": "%{text}",
        "hovertext": tips.tolist(),
        "hoverinfo": "text",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    numbers = [str(number + 1) for number in range(size)]
    labels = [f"{number}. {names[at]}" for number, at in zip(numbers, order, strict=True)]
    return figure(
        [tiles],
        height=40 + 28 * size,
        xaxis={**labelled_axis(numbers), "side": "top"},
        yaxis={**labelled_axis(labels, wrap=32), "autorange": "reversed"},
    )
