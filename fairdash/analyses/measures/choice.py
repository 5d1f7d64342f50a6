"""Choices among named options, or between profiles: a row was either chosen or not."""

from collections.abc import Sequence

import pandas as pd

from fairdash.analyses.measures.measure import Measure, Spread
from fairdash.charts.basic import bars, with_intervals
from fairdash.charts.chart import Spec
from fairdash.charts.palette import BLUE, GREY
from fairdash.errors import InputError
from fairdash.ratings.table import CHOICE_SCALE
from fairdash.stats.summaries import Statistic, summarise
from fairdash.wording.numbers import percent


class ChoiceMeasure(Measure):
    statistics = ("share",)
    above = "chosen more often than"
    below = "chosen less often than"

    def what(self, statistic: Statistic, cut: int) -> str:
        return "share chosen"

    def name(self, statistic: Statistic, cut: int) -> str:
        return "Share of choices" if self.ratings.options else "Share of profiles chosen"

    def did(self, cut: int) -> str:
        """Only the ratings of one option are said as a share of people."""
        return f"chose “{self.ratings.levels(self.ratings.options)[0]}”"

    @property
    def noun(self) -> str:
        return self.ratings.meaning or ("options" if self.ratings.options else "profiles")

    @property
    def in_methods(self) -> str:
        if self.ratings.options:
            return "among named options"
        return "in a conjoint task, each of which was chosen or not"

    @property
    def possible_answers(self) -> str:
        return self.in_methods

    @property
    def reading_arguments(self) -> str:
        options = self.ratings.options
        return f'kind="choice", options={options!r}' if options else 'kind="choice"'

    def number(self, value: float, *, is_brief: bool = False, signed: bool = False) -> str:
        return percent(value, 0 if is_brief else 1)

    @property
    def mean_axis(self) -> Spec:
        return {"tickvals": [0, 0.25, 0.5, 0.75, 1], "tickformat": ".0%"}

    def require_shown(self, factors: Sequence[str]) -> None:
        options = self.ratings.options
        if options and options not in factors and len(self.ratings.levels(options)) > 1:
            raise InputError(
                f"Everybody chose one “{options}”, so a share over all of them says nothing. Put "
                f"“{options}” in this view, or filter to one of its levels."
            )

    def spread_by_level(self, factor: str, panels: str | None, cut: int) -> Spread:
        """A bar for each level's share."""
        table = summarise(self.ratings, [panels, factor] if panels else [factor], "share", cut)
        labels = with_intervals(table.assign(share=table["estimate"]))
        drawn = bars(table, factor, "estimate", [BLUE] * len(table), labels=labels, panels=panels)
        return Spread(drawn, table, "The share chosen, with its 95% interval.")

    def spread_in_a_cell(self, cut: int) -> Spread:
        chosen = int(self.ratings.values.sum())
        counts = [chosen, len(self.ratings) - chosen]
        table = pd.DataFrame({"rating_label": CHOICE_SCALE[::-1], "n": counts})
        table["share_of_cell"] = table["n"] / len(self.ratings)
        labels = [f"{count:,}" for count in counts]
        return Spread(
            bars(table, "rating_label", "share_of_cell", [BLUE, GREY], labels=labels), table
        )
