"""How the main-effects view words and draws the thing that it averages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import Spec, hover
from fairdash.charts.levels import level_dots
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.marginal_means import bounds_of, outcome_of
from fairdash.wording.numbers import counted, fixed, percent
from fairdash.wording.sizes import answer_noun


@dataclass(frozen=True)
class Outcome:
    """The share of profiles chosen, the share of ratings from a cut, or the mean answer."""

    ratings: Ratings
    cut: int | None
    alpha: float

    @cached_property
    def quantity(self) -> Quantity:
        return Quantity(self.ratings, "share" if self.is_share else "mean", self.cut or 1)

    @property
    def is_share(self) -> bool:
        return self.ratings.kind != "continuous"

    @property
    def is_choice(self) -> bool:
        return self.ratings.kind == "choice"

    @property
    def factor_noun(self) -> str:
        return "attribute" if self.is_choice else "factor"

    @property
    def subject(self) -> str:
        """What a factor can make a difference to."""
        return "what was chosen" if self.is_choice else f"the {self.quantity.what}"

    @property
    def origin(self) -> Origin:
        return self.ratings.origin.about(
            measure=self.quantity.name, model="Marginal means", alpha=self.alpha
        )

    @property
    def intervals(self) -> str:
        return f"{100 * (1 - self.alpha):.6g}% interval"

    def number(self, value: float) -> str:
        return percent(value) if self.is_share else self.quantity.measure.number(value)

    def gap(self, value: float) -> str:
        """A difference with its sign. A difference in shares is in percentage points."""
        if self.is_share:
            return fixed(100 * value, 1, signed=True)
        return self.quantity.measure.number(value, signed=True)

    def contrast(self, high: float, high_place: str, low: float, low_place: str) -> str:
        """Words such as "profiles were chosen 63% of the time with …, against 35% with …"."""
        if not self.is_choice:
            start = f"the {self.quantity.what} was {self.number(high)}"
        elif self.ratings.options:
            start = f"an option was chosen {self.number(high)} of the time"
        else:
            start = f"profiles were chosen {self.number(high)} of the time"
        return f"{start} {high_place}, against {self.number(low)} {low_place}"

    @cached_property
    def average(self) -> float:
        return float(outcome_of(self.ratings, self.cut).mean())

    @property
    def line_key(self) -> str:
        """The average is an even chance if one profile in two, three or four was chosen."""
        is_even = any(abs(self.average - 1 / profiles) < 1e-3 for profiles in (2, 3, 4))
        if self.is_choice and is_even:
            return f"The line is an even chance, {self.number(self.average)}."
        return f"The line is the overall average, {self.number(self.average)}."

    def script_values(self) -> dict[str, object]:
        """The variables that `clustered.R` reads."""
        lowest, highest = bounds_of(self.ratings, self.cut)
        return {
            "alpha": self.alpha,
            "share_from": self.cut + self.ratings.offset if self.cut else None,
            "bounds": [lowest, highest] if highest - lowest < float("inf") else None,
        }

    def script_arguments(self) -> str:
        return f"cut={self.cut}, alpha={self.alpha!r}" if self.cut else f"alpha={self.alpha!r}"

    def means_figure(self, means: pd.DataFrame, groups: Sequence[str] = ()) -> Spec:
        """Draw marginal means, with their letters or in their groups if the table has either."""
        labels = means["estimate"].map(self.number)
        if "letters" in means:
            labels = (labels + " " + means["letters"]).str.rstrip()
        noun = answer_noun(self.ratings)
        tips = [
            f"{self.number(row['estimate'])}{self._interval(row['low'], row['high'], False)}, "
            f"from {counted(row['n'], noun)}"
            for row in means.to_dict("records")
        ]
        marks = _marks(means, labels, tips)
        return level_dots(
            marks, self.quantity.name, self.average, ".0%" if self.is_share else "", groups
        )

    def gaps_figure(self, gaps: pd.DataFrame, groups: Sequence[str] = ()) -> Spec:
        """Draw differences around a line at zero."""
        labels = gaps["estimate"].map(self.gap)
        tips = [
            f"{self.gap(row['estimate'])}{self._interval(row['low'], row['high'], True)}"
            for row in gaps.to_dict("records")
        ]
        marks = _marks(gaps, labels, tips)
        if not self.is_share:
            return level_dots(marks, f"Difference in the {self.quantity.what}", 0, "", groups)
        marks[["estimate", "low", "high"]] *= 100
        return level_dots(marks, "Difference, in percentage points", 0, "", groups)

    def _interval(self, low: float, high: float, is_gap: bool) -> str:
        text = self.gap if is_gap else self.number
        return "" if pd.isna(low) else f" ({self.intervals} {text(low)} to {text(high)})"


def _marks(table: pd.DataFrame, labels: "pd.Series[str]", tips: list[str]) -> pd.DataFrame:
    marks = table.rename(columns={"factor": "panel", "level": "row", "group": "series"})
    names = marks["panel"] + ": " + marks["row"]
    if "series" in marks:
        names += " · " + marks["series"]
    return marks.assign(label=labels, tip=list(map(hover, names, tips)))
