"""Sliders, amounts and scale scores: an answer is a number in its own units."""

import math

import numpy as np

from fairdash.analyses.measures.measure import Measure, Spread
from fairdash.charts.chart import Spec
from fairdash.charts.rows import stack
from fairdash.charts.spread import histogram_rows, small_histogram
from fairdash.ratings.composite import LOWEST_ACCEPTABLE_ALPHA
from fairdash.ratings.structure import described_levels
from fairdash.stats.arrays import Floats
from fairdash.stats.summaries import Statistic, histogram, summarise
from fairdash.wording.numbers import fixed, listed_in_quotes
from fairdash.wording.sizes import answer_noun

_MOST_BINS = 20


class ContinuousMeasure(Measure):
    statistics = ("mean", "median")

    def what(self, statistic: Statistic, cut: int) -> str:
        return f"{statistic} {self.noun}"

    @property
    def noun(self) -> str:
        return self.ratings.meaning or f"{answer_noun(self.ratings)}{self.for_measure}"

    def name(self, statistic: Statistic, cut: int) -> str:
        what = self.what(statistic, cut)
        name = what[0].upper() + what[1:]
        if self._has_worded_ends:
            return f"{name}, from “{self.ratings.scale[0]}” to “{self.ratings.scale[-1]}”"
        return f"{name}, {self._from_to}" if self.ratings.ends else name

    @property
    def _has_worded_ends(self) -> bool:
        return any(character.isalpha() for label in self.ratings.scale for character in label)

    @property
    def _from_to(self) -> str:
        lowest, highest = self.span
        return f"from {lowest:,.6g} to {highest:,.6g}".replace("-", "−")

    @property
    def in_methods(self) -> str:
        scale = f"on a scale {self._from_to}" if self.ratings.ends else "in their own units"
        return f"{scale}, of {self.ratings.measure}" if self.ratings.measure else scale

    @property
    def possible_answers(self) -> str:
        if self.ratings.ends:
            return f"on a scale from “{self.ratings.scale[0]}” to “{self.ratings.scale[-1]}”"
        return f"which run {self._from_to}"

    @property
    def reading_arguments(self) -> str:
        if not self.ratings.ends:
            return 'kind="continuous"'
        lowest, highest = self.ratings.ends
        return f'kind="continuous", scale=[{lowest:.15g}, {highest:.15g}]'

    @property
    def span(self) -> tuple[float, float]:
        """The ends of the scale, or else the lowest and highest answers."""
        if self.ratings.ends:
            return self.ratings.ends
        lowest, highest = float(self.ratings.values.min()), float(self.ratings.values.max())
        return (lowest, highest) if lowest < highest else (lowest - 0.5, highest + 0.5)

    @property
    def mean_axis(self) -> Spec:
        return {"tickvals": self._bin_edges()[::2].tolist()} if self.ratings.ends else {}

    def number(self, value: float, *, is_brief: bool = False, signed: bool = False) -> str:
        """The decimals suit the range: 67.8 from 0 to 100, 5.29 from 1 to 7, 0.641 from 0 to 1."""
        lowest, highest = self.span
        decimals = 3 - math.ceil(math.log10(highest - lowest))
        return fixed(value, min(max(decimals, 0), 8), signed=signed)

    @property
    def warnings(self) -> list[str]:
        if not self.ratings.composite or self.ratings.reliability.hangs_together:
            return []
        alpha = self.ratings.reliability.alpha
        figure = "cannot be computed" if math.isnan(alpha) else f"is {fixed(alpha)}"
        return [
            f"The items of this scale do not hang together: Cronbach's alpha {figure}, and "
            f"{LOWEST_ACCEPTABLE_ALPHA} is the least that is acceptable. Their mean may not "
            "measure one thing, so look at the single items too."
        ]

    @property
    def definition(self) -> list[str]:
        composite = self.ratings.composite
        if not composite:
            return []
        count = len(composite.items)
        sentence = f"Each score is the mean of {count} items"
        if reversed_items := [item for item in composite.items if item in composite.reversed]:
            sentence += f", after reversing {listed_in_quotes(reversed_items)}"
        reliability = composite.reliability
        return [
            f"{sentence}, and needs answers to at least {composite.fewest_answers} of them.",
            f"Over all {reliability.n:,} scores, Cronbach's alpha was {fixed(reliability.alpha)} "
            f"(95% interval {fixed(reliability.low)} to {fixed(reliability.high)}).",
        ]

    def spread_by_level(self, factor: str, panels: str | None, cut: int) -> Spread:
        """A histogram for each level, with its mean and standard deviation."""
        ratings = self.ratings
        factors = [panels, factor] if panels else [factor]
        means = summarise(ratings, factors, "mean", cut)
        bins = histogram(ratings, factors, self._bin_edges())
        rows = stack(means, factor, panels, described_levels(ratings, factor, panels))
        labels = [
            f"{self.number(mean)} (SD {self.number(sd)})"
            for mean, sd in zip(means["estimate"], means["sd"], strict=True)
        ]
        return Spread(
            histogram_rows(bins, means, rows, labels, self._axis_title),
            bins.merge(means.drop(columns=["n", "participants"]), on=factors),
            "Taller bars hold more answers. The dot is the mean, with its 95% interval.",
        )

    def spread_in_a_cell(self, cut: int) -> Spread:
        bins = histogram(self.ratings, [], self._bin_edges())
        return Spread(small_histogram(bins, self._axis_title), bins)

    @property
    def _axis_title(self) -> str:
        if self._has_worded_ends:
            return f"{self.ratings.scale[0]} → {self.ratings.scale[-1]}"
        return f"{answer_noun(self.ratings).capitalize()}{self.for_measure}"

    def _bin_edges(self) -> Floats:
        """Bins of one round width, such as 5 or 0.5, that cover the `span`.

        A bin is never narrower than the step between answers, which would leave false gaps.
        """
        lowest, highest = self.span
        steps = np.diff(np.unique(self.ratings.values))
        narrowest = max((highest - lowest) / _MOST_BINS, min(steps, default=0))
        narrowest = min(narrowest, (highest - lowest) / 4)
        unit = 10 ** math.floor(math.log10(narrowest))
        width = next(size * unit for size in (1, 2, 5, 10) if size * unit >= narrowest * (1 - 1e-9))
        first, last = math.floor(lowest / width + 1e-9), math.ceil(highest / width - 1e-9)
        return np.round(np.arange(first, last + 1) * float(width), 12)
