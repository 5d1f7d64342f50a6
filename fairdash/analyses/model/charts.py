"""The ordinal model's charts."""

from itertools import compress

import numpy as np
import pandas as pd

from fairdash.analyses.model.sentences import brief_names, contrast_sentences
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.pairs import MATRIX_KEY, letters_trace, matrix
from fairdash.charts.palette import SYMBOLS, colours
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly
from fairdash.origin import Origin
from fairdash.stats.ordinal import OrdinalFit
from fairdash.wording.labels import brief, cell_names
from fairdash.wording.numbers import counted, fixed, percent, sample_size

MAX_MATRIX_CELLS = 60


def interaction_plot(fit: OrdinalFit, title: str, origin: Origin) -> Chart:
    """The first factor down the side, the second as series, and the third as panels."""
    table = fit.cells().query("n > 0")
    first = fit.factors[0]
    series, panels = (*fit.factors[1:], None, None)[:2]
    cells = table.assign(
        _name=cell_names(table, fit.factors),
        _rank=table.groupby(first)["estimate"].transform("mean"),
        _panel=pd.factorize(table[panels])[0] if panels else 0,
    ).sort_values(["_panel", "_rank"], ascending=[True, False], kind="stable")
    rows = stack(cells, first, panels, {})
    levels = fit.ratings.levels(series) if series else [""]
    names = brief(levels)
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
                    "name": for_plotly(f"{series}: {names[level]}"),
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
        traces.append(letters_trace(part["high"], part["_y"], part["letters"]))
    low, high = cells["low"].min(), cells["high"].max()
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
    return Chart(title, subtitle, drawn, table, origin)


def contrast_matrix(fit: OrdinalFit, origin: Origin) -> Chart:
    rated = fit.people > 0
    both = np.logical_and(*(rated[side] for side in np.triu_indices(len(rated), 1)))
    contrasts = fit.contrasts()[both]
    drawn = matrix(
        list(compress(brief_names(fit), rated)),
        fit.cells()["estimate"][rated],
        contrasts["estimate"],
        contrasts["p"],
        list(compress(contrast_sentences(fit), both)),
        fit.alpha,
    )
    return Chart("Which pairs differ", MATRIX_KEY, drawn, contrasts.dropna(subset="p"), origin)
