"""Does the model fit? Each check gives a verdict in one line."""

import numpy as np
import pandas as pd

from fairdash.analyses.model.comparison import Comparison
from fairdash.charts.chart import Chart, Listing, figure, hover, labelled_axis
from fairdash.charts.palette import DIVERGING, colour_scale
from fairdash.stats.ordinal.fit_checks import MOST_RATINGS, answer_counts, proportional_odds
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.wording.numbers import counted, fixed, listed, p_value, percent

_PALEST_GAP = 0.25  # so that small gaps stay pale


def fit_chart(comparison: Comparison, problem: Problem) -> Chart:
    fit = comparison.fit
    observed, expected, p = answer_counts(problem, fit.outcome.parameters)
    every = comparison.names(fit.means(fit.every_cell))
    names = [every[cell] for cell in problem.cells]
    answers = [fit.ratings.scale[level - 1] for level in problem.used_levels]
    totals = observed.sum(axis=1, keepdims=True)
    gaps, odd = (observed - expected) / totals, p < fit.alpha
    cell, answer = np.unravel_index((np.abs(gaps) + odd).argmax(), gaps.shape)
    worst = (
        f"{percent(observed[cell, answer] / totals[cell, 0])} of the answers for “{names[cell]}” "
        f"are “{answers[answer]}”, and it expects "
        + percent(expected[cell, answer] / totals[cell, 0])
    )
    title = f"No clear sign of a poor fit: at the widest gap, {worst}"
    if odd.any():
        title = (
            f"The model misses in {odd.any(axis=1).sum()} of {counted(len(names), 'cell')}: {worst}"
        )
    elif miss := next(iter(comparison.misfits.values()), None):
        title = f"No single count is clearly out, but the model fits poorly: {miss}"
    tiles = {
        "type": "heatmap",
        "z": gaps.tolist(),
        "zmin": -(reach := max(float(np.abs(gaps).max()), _PALEST_GAP)),
        "zmax": reach,
        "colorscale": colour_scale(DIVERGING),
        "showscale": False,
        "text": [
            [
                f"{seen}{'*' * bool(far)} / {fixed(due, 0)}"
                for seen, due, far in zip(*row, strict=True)
            ]
            for row in zip(observed, expected, odd, strict=True)
        ],
        "texttemplate": "%{text}" * (len(answers) <= 11),
        "hovertext": [
            [
                hover(name, f"{label}: {seen:,}, and {fixed(due, 1)} expected")
                for label, seen, due in zip(answers, *row, strict=True)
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


def odds_listing(comparison: Comparison, problem: Problem) -> Listing:
    fit = comparison.fit
    table = proportional_odds(fit.outcome, problem)
    done = table.dropna(subset="p")
    failed = done[done["p"] * len(done) < fit.alpha]
    if len(failed):
        verdict = (
            f"Proportional odds is doubtful: {listed([f'“{f}”' for f in failed['term']])} "
            f"{'change' if len(failed) > 1 else 'changes'} how the answers spread, not only how "
            f"high they are ({p_value(failed['p'].min())}), so read the model's shares beside the "
            "observed ones."
        )
    elif len(done):
        verdict = (
            "No clear sign against proportional odds: "
            f"{listed([f'“{f}”' for f in done['term']])} {'shift' if len(done) > 1 else 'shifts'} "
            "the whole scale alike, as far as these ratings show."
        )
    else:
        verdict = "Proportional odds could not be checked."
    untested = (
        f" A factor with too few ratings at each answer, or over {MOST_RATINGS:,} in all, is not "
        "tested."
    )
    note = (
        "Each row tests the model against one with thresholds for each level of that "
        f"factor; the verdict allows for the number of rows.{untested * (len(done) < len(table))}"
    )
    return Listing(
        note, table, comparison.origin.about(measure="Tests of proportional odds"), verdict
    )
