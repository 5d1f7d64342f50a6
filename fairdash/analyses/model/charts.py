"""Charts of a model's estimated means, and of which pairs of them differ."""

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
from fairdash.wording.numbers import counted, fixed, listed, percent
from fairdash.wording.sizes import sample_size

MAX_MATRIX_CELLS = 60
OBSERVED = {"symbol": "line-ns", "size": 13, "line": {"color": GREY, "width": 2.5}}


def means_plot(comparison: Comparison, title: str, too_sure: bool) -> Chart:
    """A dot and an interval for each mean, with its group letters. Each level has a row.

    The letters compare the means within one panel, unless every cell is being compared. `too_sure`
    adds a warning that the model lacks a random term which the design calls for.
    """
    fit = comparison.fit
    marks = pd.concat([_marks(comparison, means) for means in comparison.means], ignore_index=True)
    marks["rank"] = marks.groupby(["family", "row"])["estimate"].transform("mean")
    marks["order"] = pd.factorize(marks["panel"])[0]
    marks = marks.sort_values(["order", "rank"], ascending=[True, False], kind="stable")
    rows = stack(marks, "row", "panel" if marks["panel"].any() else None, {}, name_panels=False)

    # A second factor's levels share each row, in different colours and slightly apart.
    compared = comparison.families[0].of
    colour_factor = compared[1] if len(compared) > 1 else None
    levels = fit.ratings.levels(colour_factor) if colour_factor else [""]
    shifts = {level: 0.7 * ((i + 0.5) / len(levels) - 0.5) for i, level in enumerate(levels)}
    marks["y"] = rows.positions + marks["series"].map(shifts)

    estimated = marks.dropna(subset="estimate")
    traces = _estimate_traces(estimated, colour_factor, levels)
    if comparison.shows_quantity:
        traces.insert(0, _observed_trace(comparison, marks))
        labels, x_axis = _labels_and_axis(comparison, estimated)
    else:
        labels, x_axis = _log_odds_labels_and_axis(estimated)
    row_height = max(48 if rows.lines < 6 else 30, min(24 * len(levels), 160))
    drawn = figure(
        [*traces, labels, rows.heading_trace(x_axis["range"][0])],
        height=100 + rows.lines * row_height,
        showlegend=colour_factor is not None or comparison.shows_quantity,
        xaxis=x_axis,
        yaxis=rows.axis,
    )
    table = comparison.by_mean(lambda means: _numbers(comparison, means))
    origin = comparison.quantity_origin if comparison.shows_quantity else comparison.origin
    subtitle = _subtitle(comparison)
    if too_sure:
        subtitle += " The model allows for less than the design calls for, so it may be too sure."
    return Chart(title, " ".join([subtitle, *left_out(fit)]), drawn, table, origin)


def _estimate_traces(
    marks: pd.DataFrame, colour_factor: str | None, levels: list[str]
) -> list[Spec]:
    traces: list[Spec] = []
    for index, (level, colour) in enumerate(colours(levels).items()):
        series = marks[marks["series"] == level]
        name = "Expected by the model"
        if colour_factor:
            name = f"{colour_factor}: {brief(levels)[level]}"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": for_plotly(name),
                "x": series["estimate"].tolist(),
                "y": series["y"].tolist(),
                "error_x": {
                    "array": (series["high"] - series["estimate"]).tolist(),
                    "arrayminus": (series["estimate"] - series["low"]).tolist(),
                    "width": 0,
                },
                "marker": {"color": colour, "size": 10, "symbol": SYMBOLS[index % len(SYMBOLS)]},
                "hoverinfo": "text",
                "hovertext": series["tip"].tolist(),
            }
        )
    return traces


def observed_name(comparison: Comparison) -> str:
    """The legend's name for the marks that come from the ratings alone."""
    return f"As {comparison.observed_as} in the ratings"


def _observed_trace(comparison: Comparison, marks: pd.DataFrame) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": observed_name(comparison),
        "legendrank": 2000,
        "hoverinfo": "skip",
        "x": marks[comparison.observed_column].tolist(),
        "y": marks["y"].tolist(),
        "marker": OBSERVED,
    }


def _labels_and_axis(comparison: Comparison, marks: pd.DataFrame) -> tuple[Spec, Spec]:
    observed = marks[comparison.observed_column]
    is_share = comparison.quantity.statistic == "share"
    lowest, highest = (0.0, 1.0) if is_share else _span_of_means(comparison, marks)
    width = highest - lowest
    # A label beside the observed mark would be mistaken for that mark's value, so it goes on the
    # left of the interval if there is room.
    on_left = (observed > marks["high"] - 0.01 * width) & (marks["low"] > lowest + 0.2 * width)
    ends = marks[["high", comparison.observed_column]].max(axis=1).mask(on_left, marks["low"])
    numbers = marks["estimate"].map(comparison.number)
    texts = numbers + "  " + marks["letters"] + np.where(on_left, " ", "")
    labels = letters_trace(ends, marks["y"], texts)
    labels["textposition"] = np.where(on_left, "middle left", "middle right").tolist()
    axis = {
        "title": axis_title(comparison.quantity.name),
        "range": [lowest - 0.02 * width, max(highest + 0.1 * width, ends.max() + 0.22 * width)],
    }
    if is_share:
        axis |= {"tickvals": np.linspace(0, 1, 5).tolist(), "tickformat": ".0%"}
    elif scale_ends := comparison.fit.ratings.ends:  # No tick goes beyond the scale.
        steps = next((n for n in (4, 6, 5) if (scale_ends[1] - scale_ends[0]) % n == 0), 4)
        axis["tickvals"] = np.linspace(*scale_ends, steps + 1).tolist()
    return labels, axis


def _span_of_means(comparison: Comparison, marks: pd.DataFrame) -> tuple[float, float]:
    """The whole scale if it has ends, and otherwise just the marks, with a little room."""
    drawn = marks[["low", "high", comparison.observed_column]]
    lowest, highest = float(drawn.min().min()), float(drawn.max().max())
    if ends := comparison.fit.ratings.ends:
        return min(ends[0], lowest), max(ends[1], highest)
    room = 0.1 * (highest - lowest)
    return lowest - room, highest + room


def _log_odds_labels_and_axis(marks: pd.DataFrame) -> tuple[Spec, Spec]:
    labels = letters_trace(marks["high"], marks["y"], marks["letters"])
    labels["textposition"] = ["middle right"] * len(marks)
    low, high = marks["low"].min(), marks["high"].max()
    axis = {
        "title": axis_title("← rated lower · log odds · rated higher →"),
        "range": [low - 0.03 * (high - low), high + 0.2 * (high - low)],
    }
    return labels, axis


def _numbers(comparison: Comparison, means: Means) -> pd.DataFrame:
    """The table of one family's means, in the units that are on show."""
    if comparison.shows_quantity:
        return comparison.expected(means)
    return means.cells(comparison.fit.counts)


def _marks(comparison: Comparison, means: Means) -> pd.DataFrame:
    """A row for each mean that has ratings, with its numbers and its place in the chart."""
    family = means.family
    levels = means.grid.columns(np.arange(len(means.grid)))
    numbers = _numbers(comparison, means).iloc[:, len(levels) :]
    panel_factors = [*family.of[2:], *family.within]

    def panel(index: int) -> str:
        name = ", ".join(f"{factor}: {levels[factor][index]}" for factor in panel_factors)
        if len(comparison.families) == 1:
            return name
        return f"{family.of[0]}, within {name}" if name else family.of[0]

    tips = []
    as_text = comparison.number if comparison.shows_quantity else fixed
    for index, row in enumerate(numbers.to_dict("records")):
        lines = [
            " · ".join(column[index] for column in levels.values()),
            f"{as_text(row['estimate'])} ({percent(1 - means.alpha)} interval "
            f"{as_text(row['low'])} to {as_text(row['high'])})",
        ]
        if comparison.shows_quantity:
            lines.append(f"In the ratings: {as_text(row[comparison.observed_column])}")
        tips.append(hover(*lines, f"n = {counted(row['n'], 'rating')}"))
    return numbers.assign(
        family=family.of[0],
        row=levels[family.of[0]],
        series=levels[family.of[1]] if len(family.of) > 1 else "",
        panel=[panel(index) for index in range(len(numbers))],
        letters=means.letters if family.control is None else _against_control(means),
        tip=tips,
    ).iloc[comparison.rated(means)]


def _against_control(means: Means) -> list[str]:
    """The marks that replace letters when each level is compared only with a control."""
    marks = np.full(len(means.grid), "", dtype=object)
    marks[means.b] = "control"
    clear = means.p < means.alpha
    marks[means.a[clear]] = np.where(means.differences[0][clear] > 0, "▲", "▼")
    return list(marks)


def _subtitle(comparison: Comparison) -> str:
    fit = comparison.fit
    family = comparison.families[0]
    has_several_families = len(comparison.families) > 1
    text = f"Expected {comparison.plural}" if comparison.shows_quantity else "Model estimates"
    text += f" with {percent(1 - fit.alpha)} intervals"
    averaged_over = [
        factor
        for factor in comparison.means[0].averaged_over
        if len(fit.ratings.levels(factor)) > 1
    ]
    if averaged_over and has_several_families:
        text += ", averaged over the factors of the other panels"
    elif averaged_over:
        text += f", averaged over {listed(averaged_over)}"
    if fit.covariates:
        text += f", adjusted for {listed(fit.covariates)}"
    text += "."
    if fit.covariates and comparison.shows_quantity:
        text += f" The {comparison.observed_as} {comparison.plural} are not adjusted."
    if family.control is not None:
        text += " ▲ is clearly above the control, and ▼ clearly below."
    elif has_several_families or family.within:
        text += " In a panel, levels with no letter in common differ clearly."
    else:
        text += " Those with no letter in common differ clearly."
    return f"{text} {sample_size(fit.ratings)}."


def contrast_matrix(comparison: Comparison, means: Means, block: int) -> Chart:
    """A matrix of the pairs in one block, which is one level of the `within` factors."""
    shown = np.isin(np.arange(len(means.grid)), comparison.rated(means)) & (means.block == block)
    pair_is_shown = shown[means.a] & shown[means.b]
    contrasts = comparison.contrasts(means)[pair_is_shown]
    drawn = matrix(
        list(compress(comparison.names(means), shown)),
        pd.Series(means.values[0][shown]),
        contrasts["estimate"],
        contrasts["p"],
        list(compress(contrast_sentences(comparison, means), pair_is_shown)),
        means.alpha,
    )
    title = "Which pairs differ"
    if not comparison.of_every_cell:
        title += f": {block_name(comparison, means, block)}"
    return Chart(title, MATRIX_KEY, drawn, contrasts.dropna(subset="p"), comparison.origin)


def block_name(comparison: Comparison, means: Means, block: int) -> str:
    """What one block compares, such as "scenario, within white"."""
    compared = " · ".join(means.family.of)
    first_mean = means.block.tolist().index(block)
    within = comparison.names(means, means.family.within)[first_mean]
    return f"{compared}, within {within}" if within else compared
