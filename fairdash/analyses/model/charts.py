"""The ordinal model's means, and which pairs of them differ."""

from itertools import compress

import numpy as np
import pandas as pd

from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.sentences import contrast_sentences, left_out
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.pairs import MATRIX_KEY, letters_trace, matrix
from fairdash.charts.palette import GREY, SYMBOLS, colours
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly
from fairdash.stats.models.contrast_families import Means
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, fixed, listed, percent, sample_size

MAX_MATRIX_CELLS = 60
IN_THE_RATINGS = "As counted in the ratings"
OBSERVED = {"symbol": "line-ns", "size": 13, "line": {"color": GREY, "width": 2.5}}


def means_plot(comparison: Comparison, title: str, too_sure: bool) -> Chart:
    """A row a level. Letters compare inside a panel, except where every cell is compared."""
    fit, in_shares = comparison.fit, comparison.in_shares
    marks = pd.concat([_marks(comparison, means) for means in comparison.means], ignore_index=True)
    marks["rank"] = marks.groupby(["family", "row"])["estimate"].transform("mean")
    marks["order"] = pd.factorize(marks["panel"])[0]
    marks = marks.sort_values(["order", "rank"], ascending=[True, False], kind="stable")
    rows = stack(marks, "row", "panel" if marks["panel"].any() else None, {}, name_panels=False)
    series = comparison.families[0].of[1:2]
    levels = fit.ratings.levels(series[0]) if series else [""]
    shifts = {level: 0.7 * ((at + 0.5) / len(levels) - 0.5) for at, level in enumerate(levels)}
    marks["y"] = rows.places + marks["series"].map(shifts)
    traces: list[Spec] = []
    for at, (level, colour) in enumerate(colours(levels).items()):
        own = marks[marks["series"] == level].dropna(subset="estimate")
        name = f"{series[0]}: {brief(levels)[level]}" if series else "Expected by the model"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": for_plotly(name),
                "x": own["estimate"].tolist(),
                "y": own["y"].tolist(),
                "error_x": {
                    "array": (own["high"] - own["estimate"]).tolist(),
                    "arrayminus": (own["estimate"] - own["low"]).tolist(),
                    "width": 0,
                },
                "marker": {"color": colour, "size": 10, "symbol": SYMBOLS[at % len(SYMBOLS)]},
                "hoverinfo": "text",
                "hovertext": own["tip"].tolist(),
            }
        )
    known = marks.dropna(subset="estimate")
    if in_shares:
        seen = {"x": marks["share_observed"].tolist(), "y": marks["y"].tolist(), "marker": OBSERVED}
        traces.insert(
            0,
            {
                "type": "scatter",
                "mode": "markers",
                "name": IN_THE_RATINGS,
                "legendrank": 2000,
                "hoverinfo": "skip",
                **seen,
            },
        )
        # Beside the counted share's mark, a label would be taken for that share's.
        on_left = (known["share_observed"] > known["high"] - 0.01) & (known["low"] > 0.2)
        ends = known[["high", "share_observed"]].max(axis=1).mask(on_left, known["low"])
        labels = known["estimate"].map(percent) + "  " + known["letters"]
        left, ticks = -0.02, np.linspace(0, 1, 5).tolist()
        axis = {
            "title": axis_title(comparison.quantity.name),
            "range": [left, max(1.1, ends.max() + 0.22)],
            "tickvals": ticks,
            "tickformat": ".0%",
        }
    else:
        ends, labels, on_left = known["high"], known["letters"], known["y"].isna()
        low, high = known["low"].min(), known["high"].max()
        left = low - 0.03 * (high - low)
        axis = {
            "title": axis_title("← rated lower · log odds · rated higher →"),
            "range": [left, high + 0.2 * (high - low)],
        }
    written = letters_trace(ends, known["y"], labels + np.where(on_left, " ", ""))
    written["textposition"] = np.where(on_left, "middle left", "middle right").tolist()
    drawn = figure(
        [*traces, written, rows.heading_trace(left)],
        height=100 + rows.lines * max(48 if rows.lines < 6 else 30, min(24 * len(levels), 160)),
        showlegend=bool(series) or in_shares,
        xaxis=axis,
        yaxis=rows.axis,
    )
    table = comparison.by_mean(lambda means: _numbers(comparison, means))
    origin = comparison.share_origin if in_shares else comparison.origin
    caveat = " The model allows for less than the design calls for, so it may be too sure."
    subtitle = _subtitle(comparison) + (caveat if too_sure else "")
    return Chart(title, " ".join([subtitle, *left_out(fit)]), drawn, table, origin)


def _numbers(comparison: Comparison, means: Means) -> pd.DataFrame:
    if not comparison.in_shares:
        return means.cells(comparison.fit.counts)
    table = comparison.shares(means)
    if means.family.control is None:
        table.insert(len(table.columns) - 1, "letters", means.letters)
    return table


def _marks(comparison: Comparison, means: Means) -> pd.DataFrame:
    family, table = means.family, _numbers(comparison, means)
    levels = means.grid.columns(np.arange(len(means.grid)))
    apart = [*family.of[2:], *family.within]
    lead = [family.of[0]] * bool(comparison.families[1:])
    written = percent if comparison.in_shares else fixed
    numbers = table.iloc[:, len(levels) :]
    tips = [
        hover(
            " · ".join(column[at] for column in levels.values()),
            f"{written(row['estimate'])} ({percent(1 - means.alpha)} interval "
            f"{written(row['low'])} to {written(row['high'])})",
            *[f"In the ratings: {percent(row.get('share_observed', np.nan))}"]
            * comparison.in_shares,
            f"n = {counted(row['n'], 'rating')}",
        )
        for at, row in enumerate(numbers.to_dict("records"))
    ]
    return numbers.assign(
        family=family.of[0],
        row=levels[family.of[0]],
        series=levels[family.of[1]] if family.of[1:] else "",
        panel=[
            ", within ".join(
                filter(None, [*lead, ", ".join(f"{f}: {levels[f][at]}" for f in apart)])
            )
            for at in range(len(table))
        ],
        letters=means.letters if family.control is None else _against_control(means),
        tip=tips,
    ).iloc[comparison.rated(means)]


def _against_control(means: Means) -> list[str]:
    marks = np.full(len(means.grid), "", dtype=object)
    marks[means.b] = "control"
    clear = means.p < means.alpha
    marks[means.a[clear]] = np.where(means.differences[0][clear] > 0, "▲", "▼")
    return list(marks)


def _subtitle(comparison: Comparison) -> str:
    fit, family = comparison.fit, comparison.families[0]
    over = [f for f in comparison.means[0].averaged_over if fit.ratings.levels(f)[1:]]
    averaged = "the factors of the other panels" if comparison.families[1:] else listed(over)
    panel = "In a panel, levels" if comparison.families[1:] or family.within else "Those"
    return " ".join(
        [
            f"{'Expected shares' if comparison.in_shares else 'Model estimates'} with "
            f"{percent(1 - fit.alpha)} intervals{f', averaged over {averaged}' * bool(over)}"
            f"{f', adjusted for {listed(fit.covariates)}' * bool(fit.covariates)}.",
            *["The counted shares are not adjusted."]
            * bool(fit.covariates and comparison.in_shares),
            f"{panel} with no letter in common differ clearly."
            if family.control is None
            else "▲ is clearly above the control, and ▼ clearly below.",
            f"{sample_size(len(fit.ratings), fit.ratings.participants)}.",
        ]
    )


def contrast_matrix(comparison: Comparison, means: Means, block: int) -> Chart:
    shown = np.isin(np.arange(len(means.grid)), comparison.rated(means)) & (means.block == block)
    both = shown[means.a] & shown[means.b]
    contrasts = means.contrasts()[both]
    drawn = matrix(
        list(compress(comparison.names(means), shown)),
        pd.Series(means.values[0][shown]),
        contrasts["estimate"],
        contrasts["p"],
        list(compress(contrast_sentences(comparison, means), both)),
        means.alpha,
    )
    title = "Which pairs differ" + f": {block_name(comparison, means, block)}" * (
        not comparison.of_every_cell
    )
    return Chart(title, MATRIX_KEY, drawn, contrasts.dropna(subset="p"), comparison.origin)


def block_name(comparison: Comparison, means: Means, block: int) -> str:
    place = comparison.names(means, means.family.within)[means.block.tolist().index(block)]
    return " · ".join(means.family.of) + f", within {place}" * bool(place)
