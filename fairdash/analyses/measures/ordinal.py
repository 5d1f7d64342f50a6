"""A single Likert item: an answer is one of a few ordered points."""

import re

from fairdash.analyses.measures.measure import Measure, Spread
from fairdash.charts.chart import Spec, axis_title, figure, hover, labelled_axis
from fairdash.charts.diverging import diverging_bars, scale_colours
from fairdash.charts.rows import stack
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.structure import described_levels
from fairdash.stats.summaries import Statistic, default_cut, distribution
from fairdash.wording.numbers import counted

_NEGATION = re.compile(r"unfair|n['’]t\b|\b(not?|non|never|least|less|hardly|nicht|unlikely)\b")


class OrdinalMeasure(Measure):
    statistics = ("share", "mean", "median")
    has_cut = True

    def what(self, statistic: Statistic, cut: int) -> str:
        if statistic == "share" and self._has_meaning(cut):
            return f"share who {self.ratings.meaning}"
        if statistic == "share":
            return f"share {self.rated(cut)}"
        return f"{statistic} rating{self.for_measure}"

    def name(self, statistic: Statistic, cut: int) -> str:
        lowest, highest = self.ratings.bounds
        if statistic != "share":
            return f"{statistic.capitalize()} rating{self.for_measure}, from {lowest} to {highest}"
        if self._has_meaning(cut):
            return f"Share who {self.ratings.meaning}{self.counted_from(cut)}"
        if self.rated(cut) == "rated fair":
            return f"Share rated fair ({cut + self.ratings.offset} or more of {highest})"
        return f"Share {self.rated(cut)}"

    def did(self, cut: int) -> str:
        if self._has_meaning(cut):
            return self.ratings.meaning
        if self.rated(cut) == "rated fair":
            return "found it fair"
        if not code_and_label(self.ratings.scale[cut - 1])[1]:
            more = " or more" if cut < len(self.ratings.scale) else ""
            return f"rated it {cut + self.ratings.offset}{more} out of {self.ratings.bounds[1]}"
        return self.rated(cut).replace("rated", "rated it", 1).removesuffix(self.for_measure)

    def counted_from(self, cut: int) -> str:
        if not self._has_meaning(cut) and self.rated(cut) != "rated fair":
            return self.for_measure
        lowest, highest = self.ratings.bounds
        return f" ({cut + self.ratings.offset} or more on a scale of {lowest} to {highest})"

    def _has_meaning(self, cut: int) -> bool:
        """The author's words describe the top of the scale, so they hold only at its middle."""
        return bool(self.ratings.meaning) and cut == default_cut(self.ratings)

    def rated(self, cut: int) -> str:
        """Words for the ratings in a share, such as "rated 5 or higher".

        They are "rated fair" if the scale's top label is about fairness and the cut is at its
        middle.
        """
        scale = self.ratings.scale
        top = scale[-1].casefold()
        if cut == default_cut(self.ratings) and "fair" in top and not _NEGATION.search(top):
            return "rated fair"
        label = scale[cut - 1]
        if not label.lstrip("-").isdigit():
            label = f"“{label}”"
        elif label != str(cut + self.ratings.offset):  # The file's codes are out of order.
            label = f"{cut} (code {label})"
        if cut < len(scale):
            label += " or higher"
        return f"rated {label}{self.for_measure}"

    @property
    def in_methods(self) -> str:
        of_what = f" of {self.ratings.measure}" if self.ratings.measure else ""
        return f"on a {len(self.ratings.scale)}-point scale{of_what}"

    @property
    def possible_answers(self) -> str:
        return f"on a scale from “{self.ratings.scale[0]}” to “{self.ratings.scale[-1]}”"

    @property
    def reading_arguments(self) -> str:
        lowest, highest = self.ratings.bounds
        return f'kind="ordinal", scale=range({lowest}, {highest + 1})'

    @property
    def mean_axis(self) -> Spec:
        lowest, highest = map(int, self.ratings.bounds)
        return {"tickvals": list(range(lowest, highest + 1, 1 + (highest - lowest) // 11))}

    def spread_by_level(self, factor: str, panels: str | None, cut: int) -> Spread:
        """A diverging bar for each level."""
        ratings = self.ratings
        points = len(ratings.scale)
        table = distribution(ratings, [panels, factor] if panels else [factor])
        cells = table.iloc[
            ::points
        ]  # The table has a row for each point of the scale in each cell.
        rows = stack(cells, factor, panels, described_levels(ratings, factor, panels))
        counts = table["n"].to_numpy().reshape(-1, points)
        shares = counts[:, cut - 1 :].sum(axis=1) / counts.sum(axis=1)
        return Spread(
            diverging_bars(counts, rows, cells[factor].tolist(), ratings.scale, cut),
            table.assign(share_from_cut=shares.repeat(points)),
            f"Right of the line: {self.rated(cut)}.",
        )

    def spread_in_a_cell(self, cut: int) -> Spread:
        """A column for each point of the scale."""
        ratings = self.ratings
        table = distribution(ratings, [])
        trace = {
            "type": "bar",
            "x": list(range(len(table))),
            "y": table["n"].tolist(),
            "text": [f"{n:,}" for n in table["n"]],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": scale_colours(len(ratings.scale), cut)},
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
        return Spread(drawn, table)
