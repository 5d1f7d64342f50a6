"""What the views need to know about a kind of answer, so that none assumes a Likert item."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from fairdash.charts.chart import Spec
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Statistic
from fairdash.wording.numbers import fixed


@dataclass(frozen=True, eq=False)
class Spread:
    """A figure of all the answers, the table behind it, and a sentence on how to read it."""

    figure: Spec
    table: pd.DataFrame
    key: str = ""


@dataclass(frozen=True)
class Measure(ABC):
    """One thing that was asked, together with the ratings that answer it.

    Where a method takes a `cut`, that is the lowest point of the scale that counts towards a share.
    A kind without `has_cut` ignores it.
    """

    ratings: Ratings

    statistics: ClassVar[tuple[Statistic, ...]]  # What a cell can show. The first is the default.
    has_cut: ClassVar[bool] = False
    # The words in "A is rated above B".
    above: ClassVar[str] = "rated above"
    below: ClassVar[str] = "rated below"

    @abstractmethod
    def what(self, statistic: Statistic, cut: int) -> str:
        """A statistic within a sentence, such as "share rated fair"."""

    @abstractmethod
    def name(self, statistic: Statistic, cut: int) -> str:
        """A statistic as a title, such as "Mean rating, from 1 to 6"."""

    @property
    @abstractmethod
    def in_methods(self) -> str:
        """Words that follow "We analysed 600 ratings from 200 participants"."""

    @property
    @abstractmethod
    def possible_answers(self) -> str:
        """Words such as "on a scale from “1” to “6”"."""

    @property
    @abstractmethod
    def reading_arguments(self) -> str:
        """The arguments with which a script's `read_ratings` reads the downloaded table again."""

    @abstractmethod
    def spread_by_level(self, factor: str, panels: str | None, cut: int) -> Spread:
        """All the answers at each level of a factor, for the view "All answers"."""

    @abstractmethod
    def spread_in_a_cell(self, cut: int) -> Spread:
        """All the answers as one small figure, to stand beside a heatmap."""

    def rated(self, cut: int) -> str:
        """Words for the answers in a share, such as "rated 5 or higher"."""
        return self.what("share", cut).removeprefix("share ")

    def did(self, cut: int) -> str:
        """What the people in a share did, such as "found it fair"."""
        return self.rated(cut)

    def counted_from(self, cut: int) -> str:
        """Words after `did` that say which answers count, if `did` does not say so itself."""
        return ""

    @property
    def noun(self) -> str:
        """What follows "the average", such as "trust". For a choice, it is what was chosen from."""
        return f"rating{self.for_measure}"

    def number(self, value: float, *, is_brief: bool = False, signed: bool = False) -> str:
        """A mean or a median as text. A brief one has to fit in a heatmap's cell."""
        return fixed(value, 1 if is_brief else 2, signed=signed)

    @property
    def mean_axis(self) -> Spec:
        """The ticks of an axis that shows means."""
        return {}

    @property
    def span(self) -> tuple[float, float]:
        """The ends of an axis or a colour scale that has room for any mean."""
        return self.ratings.bounds

    @property
    def warnings(self) -> list[str]:
        """What must be said beside every result of this measure."""
        return []

    @property
    def definition(self) -> list[str]:
        """Sentences for a methods paragraph, on how the measure was made from the answers."""
        return []

    def require_shown(self, factors: Sequence[str]) -> None:
        """Raise `InputError` if a view of only these factors would mean nothing."""
        return

    @property
    def for_measure(self) -> str:
        """Words such as " for trust", in a study that has several measures."""
        return "" if self.ratings.measure in ("", "rating") else f" for {self.ratings.measure}"
