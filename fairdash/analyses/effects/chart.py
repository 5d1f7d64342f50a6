"""The one simple chart of an effect."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from fairdash.analyses.effects.phrases import Phrases
from fairdash.analyses.effects.values import Levels, Values
from fairdash.charts.chart import Chart, hover
from fairdash.charts.estimates import MOST_BARS, estimate_bars
from fairdash.charts.heatmap import Layout, Tile, heatmap
from fairdash.charts.palette import SEQUENTIAL
from fairdash.origin import Origin
from fairdash.wording.labels import cell_name
from fairdash.wording.numbers import counted, spanning

_MOST_IN_PANELS = 8


def effect_chart(values: Values, claim: str, named: Collection[Levels] = ()) -> Chart:
    """A bar for each cell, or for as many as can be taken in. `named` are the claim's cells."""
    if len(values.term) > 1 and len(values.cells) > _MOST_IN_PANELS and not named:
        return _every_cell(values, claim)
    phrases = Phrases(values)
    first, *others = values.term
    shown = _cells_to_show(values, named)
    marks = pd.DataFrame([values.cells[levels] for levels in shown])
    marks = marks[["estimate", "low", "high"]].assign(
        row=marks[first],
        label=marks["estimate"].map(phrases.number),
        tip=[_tip(values, levels) for levels in shown],
        is_named=[not named or levels in named for levels in shown],
    )
    if others:
        marks["panel"] = [cell_name(dict(zip(others, each[1:], strict=True))) for each in shown]
    subtitle = [f"{phrases.axis}."]
    if marks["low"].notna().any():
        subtitle.append("A thin line is the margin of error.")
    if not marks["is_named"].all():
        subtitle.append("The headline compares the blue bars.")
    subtitle.append(f"Each bar rests on {_people(values, shown)}.")
    if hidden := len(values.cells) - len(shown):
        subtitle.append(f"The table has {hidden:,} more.")
    drawn = estimate_bars(marks, *_axis_ends(values))
    return Chart(claim, " ".join(subtitle), drawn, values.table, _origin(values))


def _every_cell(values: Values, claim: str) -> Chart:
    """A heatmap, for a combination of factors that has too many cells for bars."""
    phrases = Phrases(values)
    quantity = values.quantity
    table = values.table.dropna(subset="estimate")
    tiles = [
        Tile(cell["estimate"], quantity.short(cell["estimate"]), _tip(values, levels))
        for levels, cell in values.cells.items()
    ]
    low, high = (0, 1) if quantity.statistic == "share" else quantity.measure.span
    scale = {value: quantity.short(value) for value in (low, (low + high) / 2, high)}
    first, second, *third = sorted(values.term, key=lambda name: -table[name].nunique())
    drawn = heatmap(table, Layout(second, first, *third), tiles, {}, SEQUENTIAL, scale)
    people = _people(values, values.cells)
    subtitle = f"{phrases.axis}. Darker is higher. Each cell rests on {people}."
    return Chart(claim, subtitle, drawn, values.table, _origin(values))


def _tip(values: Values, levels: Levels) -> str:
    cell = values.cells[levels]
    value = values.quantity.long(cell["estimate"])
    if pd.notna(cell["low"]):
        value += f" ({values.quantity.interval(cell)})"
    name = cell_name(dict(zip(values.term, levels, strict=True)))
    return hover(name, value, counted(cell["participants"], "person", "people"))


def _people(values: Values, shown: Iterable[Levels]) -> str:
    people = spanning([values.cells[levels]["participants"] for levels in shown])
    return f"{people} {'participant' if people == '1' else 'participants'}"


def _origin(values: Values) -> Origin:
    origin = values.quantity.origin
    return origin.about(model="Estimated by a mixed model") if values.is_modelled else origin


def _cells_to_show(values: Values, named: Collection[Levels]) -> list[Levels]:
    cells = list(values.cells)
    if len(values.term) > 1:
        if len(cells) > _MOST_IN_PANELS:
            cells = [levels for levels in cells if levels in named]
        panels = list(dict.fromkeys(levels[1:] for levels in cells))
        return sorted(cells, key=lambda levels: panels.index(levels[1:]))
    ranked = sorted(cells, key=lambda levels: -values.cells[levels]["estimate"])
    # Past the limit, the claim's own levels stay, and then those at both ends.
    from_an_end = {
        levels: min(place, len(ranked) - 1 - place) for place, levels in enumerate(ranked)
    }
    kept = sorted(ranked, key=lambda levels: (levels not in named, from_an_end[levels]))[:MOST_BARS]
    has_an_order = values.term[0] in values.quantity.ratings.numeric
    return [levels for levels in (cells if has_an_order else ranked) if levels in kept]


def _axis_ends(values: Values) -> tuple[float, float]:
    """A bar starts at the low end of the scale, or at zero for an amount."""
    if values.quantity.statistic == "share":
        return 0, 0.5
    lowest, highest = values.quantity.ratings.bounds
    return (lowest, highest) if np.isfinite([lowest, highest]).all() else (0, 0)
