"""How often each answer was given: diverging bars for many cells, and columns for one."""

from typing import Self

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.form import Form
from fairdash.analyses.shares.quantity import Quantity, ask_cut, conclusion_of_cells, headline
from fairdash.charts.chart import (
    Chart,
    axis_title,
    figure,
    hover,
    labelled_axis,
)
from fairdash.charts.diverging import diverging_bars, scale_colours
from fairdash.charts.rows import stack
from fairdash.ratings.defaults import default_factors, pooling_note
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.structure import described_levels, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import distribution, summarise
from fairdash.wording.numbers import counted, sample_size


class Distribution(Analysis):
    """A diverging bar of all the answers for each level of a factor."""

    page = "Preferences"
    view = "distribution"
    label = "All answers"

    bars: str  # The factor that has a bar for each level.
    by: str | None = None  # A factor that has a panel for each level.
    cut: int  # The lowest point of the scale that is drawn right of the centre line.

    @classmethod
    def ask(cls, form: Form) -> Self:
        factors = usable_factors(form.ratings)
        bars = form.one("Bars", "bars", factors, default_factors(form.ratings)[0])
        panels = form.optional("Panels", "by", [f for f in factors if f != bars])
        return cls(where=form.filters, bars=bars, by=panels, cut=ask_cut(form))

    def answer(self, ratings: Ratings) -> Result:
        factors = [factor for factor in (self.by, self.bars) if factor]
        share = Quantity(ratings.complete(factors), "share", self.cut)
        cells = summarise(share.ratings, factors, "share", self.cut)
        title = headline(share, cells, factors, self.bars, "panels")
        return Result(
            title,
            share.ratings,
            lambda: _diverging_bars(share, self.bars, self.by, title),
            share.ratings.set_aside,
            conclude=lambda _: conclusion_of_cells(share, cells, factors, title),
        )


def _diverging_bars(share: Quantity, bars: str, panels: str | None, title: str) -> Chart:
    ratings = share.ratings
    points = len(ratings.scale)
    factors = [factor for factor in (panels, bars) if factor]
    table = distribution(ratings, factors)
    cells = table.iloc[::points]  # The table has a row for each point of the scale in each cell.
    rows = stack(cells, bars, panels, described_levels(ratings, bars, panels))
    counts = table["n"].to_numpy().reshape(-1, points)
    shares = counts[:, share.cut - 1 :].sum(axis=1) / counts.sum(axis=1)
    drawn = diverging_bars(counts, rows, cells[bars].tolist(), ratings.scale, share.cut)
    size = sample_size(len(ratings), ratings.participants)
    subtitle = f"Every answer, by {bars}. Right of the line: {share.rated}. {size}."
    subtitle = " ".join([subtitle, *pooling_note(ratings, factors)])
    return Chart(
        title, subtitle, drawn, table.assign(share_from_cut=shares.repeat(points)), share.origin
    )


def cell_columns(share: Quantity, name: str) -> Chart:
    """A small column chart of the answers in one cell, with a column for each point."""
    ratings = share.ratings
    table = distribution(ratings, [])
    trace = {
        "type": "bar",
        "x": list(range(len(table))),
        "y": table["n"].tolist(),
        "text": [f"{n:,}" for n in table["n"]],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": scale_colours(len(ratings.scale), share.cut)},
        "hoverinfo": "text",
        "hovertext": [
            hover(label, counted(n, "rating"))
            for label, n in zip(ratings.scale, table["n"], strict=True)
        ],
    }
    ticks = range(0, len(table), 1 + len(table) // 12)
    ends = [code_and_label(ratings.scale[end])[1] for end in (0, -1)]
    drawn = figure(
        [trace],
        height=170,
        xaxis={
            **labelled_axis([str(tick + 1 + ratings.offset) for tick in ticks], ticks),
            "title": axis_title(f"{ends[0]} → {ends[1]}" if all(ends) else "Rating"),
        },
        yaxis={"visible": False, "range": [0, 1.2 * table["n"].max()]},
    )
    return Chart(
        name, sample_size(len(ratings), ratings.participants), drawn, table, ratings.origin
    )
