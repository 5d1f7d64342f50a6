"""Checks of whether the ordinal model fits the ratings. Each gives its verdict in one line."""

import numpy as np
import pandas as pd

from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.charts.chart import Chart, Listing, figure, hover, labelled_axis
from fairdash.charts.palette import DIVERGING, colour_scale
from fairdash.stats.ordinal.fit_checks import MOST_RATINGS, answer_counts, proportional_odds
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.wording.numbers import counted, fixed, listed_in_quotes, p_value, percent

_SMALLEST_COLOUR_RANGE = 0.25  # The colours span at least this gap, so small gaps stay pale.


def fit_chart(comparison: OrdinalComparison, problem: Problem) -> Chart:
    """A heatmap of how often each answer was given in each cell, against the model's count."""
    fit = comparison.fit
    observed, expected, p = answer_counts(problem, fit.outcome.parameters)
    all_names = comparison.names(fit.means(fit.every_cell))
    names = [all_names[cell] for cell in problem.cells]
    answers = [fit.ratings.scale[level - 1] for level in problem.used_levels]
    totals = observed.sum(axis=1, keepdims=True)
    gaps = (observed - expected) / totals
    is_significant = p < fit.alpha
    # Name the widest significant gap, or the widest of all if none is significant.
    candidates = np.where(is_significant, np.abs(gaps), -1) if is_significant.any() else abs(gaps)
    cell, answer = np.unravel_index(candidates.argmax(), gaps.shape)
    worst = (
        f"{percent(observed[cell, answer] / totals[cell, 0])} of the answers for “{names[cell]}” "
        f"are “{answers[answer]}”, and it expects "
        + percent(expected[cell, answer] / totals[cell, 0])
    )
    title = f"No clear sign of a poor fit: at the widest gap, {worst}"
    if is_significant.any():
        missed = is_significant.any(axis=1).sum()
        title = f"The model misses in {missed} of {counted(len(names), 'cell')}: {worst}"
    elif comparison.misfits:
        misfit = next(iter(comparison.misfits.values()))
        title = f"No single count is clearly out, but the model fits poorly: {misfit}"
    limit = max(float(np.abs(gaps).max()), _SMALLEST_COLOUR_RANGE)
    tiles = {
        "type": "heatmap",
        "z": gaps.tolist(),
        "zmin": -limit,
        "zmax": limit,
        "colorscale": colour_scale(DIVERGING),
        "showscale": False,
        "text": [
            [
                f"{count}{'*' if has_star else ''} / {fixed(expected_count, 0)}"
                for count, expected_count, has_star in zip(*row, strict=True)
            ]
            for row in zip(observed, expected, is_significant, strict=True)
        ],
        "texttemplate": "%{text}" if len(answers) <= 11 else "",
        "hovertext": [
            [
                hover(name, f"{label}: {count:,}, and {fixed(expected_count, 1)} expected")
                for label, count, expected_count in zip(answers, *row, strict=True)
            ]
            for name, *row in zip(names, observed, expected, strict=True)
        ],
        "hoverinfo": "text",
        "xgap": 1,
        "ygap": 1,
    }
    numbers = [str(level + fit.ratings.offset) for level in problem.used_levels]
    drawn = figure(
        [tiles],
        height=40 + 32 * len(names),
        xaxis={**labelled_axis(numbers), "side": "top"},
        yaxis={**labelled_axis(names), "autorange": "reversed"},
    )
    table = pd.DataFrame(
        {
            **fit.grid.columns(problem.cells.repeat(len(answers))),
            "rating_label": answers * len(names),
            "n": observed.ravel(),
            "n_expected": expected.ravel(),
            "p_adjusted": p.ravel(),
        }
    )
    subtitle = (
        "How often each answer was given / how often the model expects it. Blue is more than "
        "expected, and orange fewer. * marks a gap beyond chance, allowing for the number of cells."
    )
    origin = comparison.origin.about(measure="Observed and expected answers")
    return Chart(title, subtitle, drawn, table, origin)


def odds_listing(comparison: OrdinalComparison, problem: Problem) -> Listing:
    """A table that tests the proportional-odds assumption for each factor."""
    fit = comparison.fit
    table = proportional_odds(fit.outcome, problem)
    tested = table.dropna(subset="p")
    failed = tested[tested["p"] * len(tested) < fit.alpha]  # This is Bonferroni's adjustment.
    if len(failed):
        verdict = (
            f"Proportional odds is doubtful: {listed_in_quotes(failed['term'])} "
            f"{'change' if len(failed) > 1 else 'changes'} how the answers spread, not only how "
            f"high they are ({p_value(failed['p'].min())}), so read the model's shares beside the "
            "observed ones."
        )
    elif len(tested):
        verdict = (
            "No clear sign against proportional odds: "
            f"{listed_in_quotes(tested['term'])} {'shift' if len(tested) > 1 else 'shifts'} "
            "the whole scale alike, as far as these ratings show."
        )
    else:
        verdict = "Proportional odds could not be checked."
    note = (
        "Each row tests the model against one with thresholds for each level of that "
        "factor; the verdict allows for the number of rows."
    )
    if len(tested) < len(table):
        note += (
            f" A factor with too few ratings at each answer, or over {MOST_RATINGS:,} in all, is "
            "not tested."
        )
    return Listing(
        note, table, comparison.origin.about(measure="Tests of proportional odds"), verdict
    )
