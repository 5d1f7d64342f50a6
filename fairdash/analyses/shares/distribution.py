"""All the answers at each level of a factor, drawn in the way that suits the measure."""

from typing import Self

from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.shares.quantity import Quantity, ask_cut, conclusion_of_cells, headline
from fairdash.charts.chart import (
    Chart,
)
from fairdash.ratings.defaults import default_factors, pooling_note
from fairdash.ratings.structure import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import default_cut, summarise
from fairdash.wording.sizes import sample_size


class Distribution(Analysis):
    """Diverging bars for a Likert item, histograms for a slider, and shares for a choice."""

    page = "Preferences"
    view = "distribution"
    label = "All answers"

    bars: str  # The factor that has a bar for each level.
    by: str | None = None  # A factor that has a panel for each level.
    cut: int | None = None  # The lowest point of the scale that is drawn right of the centre line.

    @classmethod
    def ask(cls, form: Form) -> Self:
        factors = usable_factors(form.ratings)
        bars = form.one("Bars", "bars", factors, default_factors(form.ratings)[0])
        panels = form.optional("Panels", "by", [f for f in factors if f != bars])
        if not measure_of(form.ratings).has_cut:
            return cls(where=form.filters, bars=bars, by=panels)
        return cls(where=form.filters, bars=bars, by=panels, cut=ask_cut(form))

    def answer(self, ratings: Ratings) -> Result:
        factors = [self.by, self.bars] if self.by else [self.bars]
        ratings = ratings.complete(factors)
        measure = measure_of(ratings)
        measure.require_shown(factors)
        quantity = Quantity(ratings, measure.statistics[0], self.cut or default_cut(ratings))
        cells = summarise(ratings, factors, quantity.statistic, quantity.cut)
        title = headline(quantity, cells, factors)

        def draw() -> Chart:
            spread = measure.spread_by_level(self.bars, self.by, quantity.cut)
            subtitle = f"Every answer, by {self.bars}. {spread.key} {sample_size(ratings)}."
            subtitle = " ".join([subtitle, *pooling_note(ratings, factors)])
            return Chart(title, subtitle, spread.figure, spread.table, quantity.origin)

        return Result(
            title,
            ratings,
            draw,
            ratings.set_aside,
            conclude=lambda _: conclusion_of_cells(quantity, cells, factors, title),
        )


def answers_in_a_cell(ratings: Ratings, cut: int, title: str) -> Chart:
    """A small chart of the answers in one cell of a heatmap."""
    spread = measure_of(ratings).spread_in_a_cell(cut)
    return Chart(title, sample_size(ratings), spread.figure, spread.table, ratings.origin)
