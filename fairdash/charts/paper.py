"""Ratings set against the 2024 paper."""

import pandas as pd

from fairdash.charts.basic import paired_dots
from fairdash.charts.chart import LINE, Chart, Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, GRADE_COLOURS, ORANGE
from fairdash.origin import Origin
from fairdash.studies.check import RULES
from fairdash.studies.grades import GradeComparison
from fairdash.wording.comparisons import cell_names


def grade_pairs(result: GradeComparison, origin: Origin) -> Chart:
    cells = result.cells
    shown = cells.assign(cell=cell_names(cells, ["scenario", "advantage"]))
    higher = int((cells["similar"] > cells["dissimilar"]).sum())
    return Chart(
        f"With similar grades, more people accept {higher} of the {len(cells)} re-rankings",
        f"Share rated fair in {result.split}, {result.groups}, by scenario and advantaged group.",
        paired_dots(shown, "cell", GRADE_COLOURS, "Rated fair"),
        cells,
        origin,
    )


def printed_against_recomputed(rows: pd.DataFrame, kind: str, origin: Origin) -> Chart:
    ends = [float(rows["printed"].min()), float(rows["printed"].max())]
    line = {"color": LINE, "width": 1}
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": ends,
            "y": ends,
            "line": line,
            "hoverinfo": "skip",
        }
    ]
    for agrees, colour, symbol in ((True, BLUE, "circle"), (False, ORANGE, "x")):
        part = rows[rows["agrees"] == agrees].dropna(subset="recomputed")
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": part["printed"].tolist(),
                "y": part["recomputed"].tolist(),
                "marker": {"color": colour, "symbol": symbol, "size": 9, "opacity": 0.75},
                "hoverinfo": "text",
                "hovertext": [
                    hover(
                        row["what"],
                        f"Printed: {row['printed']:.4g} ({row['table']})",
                        f"Here: {row['recomputed']:.4g}",
                    )
                    for row in part.to_dict("records")
                ],
            }
        )
    drawn = figure(
        traces,
        height=330,
        xaxis={"title": axis_title("Printed in the paper")},
        yaxis={"title": axis_title("Recomputed from these ratings")},
    )
    title = f"{kind}: {rows['agrees'].sum()} of {len(rows)} agree ({RULES[kind]})"
    return Chart(title, "On the line, the two are equal. × does not agree.", drawn, rows, origin)
