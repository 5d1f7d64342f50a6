"""An `Analysis` is a question put to ratings. Pages, commands and reports render its `Result`."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from fairdash.analyses.form import NONE, Form
from fairdash.analyses.scripts import Scripts
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import counted

Page = Literal["Preferences", "Comparisons"]


class OtherDesign(InputError):
    """This kind of analysis is for another design than these ratings have."""


@dataclass(frozen=True, eq=False)
class Detail:
    """A further chart or table, which is made when it is first looked at."""

    label: str
    make: Callable[[], Chart | Listing]
    choices: Mapping[str, "Detail"] = field(default_factory=dict)  # what may be shown in its place
    _made: list[Chart | Listing] = field(default_factory=list, repr=False)

    @classmethod
    def among(cls, choices: Mapping[str, "Detail"]) -> "Detail | None":
        """The first, with the rest on offer."""
        first = next(iter(choices.values()), None)
        return cls(first.label, first.make, choices, first._made) if first else None

    @property
    def is_made(self) -> bool:
        return bool(self._made)

    @property
    def content(self) -> Chart | Listing:
        # Before Python 3.12, `cached_property` would make every reader wait for one long check.
        if not self._made:
            self._made.append(self.make())
        return self._made[0]


@dataclass(frozen=True, eq=False)
class Picks:
    """The points of a chart that a reader can choose, each with a key for links and a result."""

    keys: Sequence[str]
    first: int
    result: Callable[[int], "Result"]


@dataclass(frozen=True)
class Conclusion:
    """A result as a finding tells it. Its `verdict` changes only if the conclusion does."""

    claim: str
    how_sure: str
    limits: str
    verdict: str
    above: frozenset[tuple[str, str]] = frozenset()  # the clear pairs, the higher first


@dataclass(frozen=True, eq=False)
class Result:
    """All that is said of one analysis. The text is plain."""

    headline: str
    ratings: Ratings  # those that were analysed
    draw: Callable[[], Chart] | None = None
    warnings: Sequence[str] = ()
    sentences: Sequence[str] = ()
    small_print: str = ""
    details: Mapping[str, Detail] = field(default_factory=dict)  # by their key in links
    parts: Mapping[str, "Result"] = field(default_factory=dict)  # by their heading
    picks: Picks | None = None
    methods: str = ""
    scripts: Scripts | None = None
    data: Callable[[], dict[str, Any]] = dict  # for JSON
    reason: str = ""  # in view under the chart: why it was analysed this way
    # Given the factors of one term to dwell on, or none. By default, the headline and sentences.
    conclude: Callable[[Sequence[str]], Conclusion] | None = None

    @cached_property
    def chart(self) -> Chart | None:
        return self.draw() if self.draw else None


class Analysis(BaseModel):
    """One kind of question that can be put to ratings, with its parameters.

    To add a kind, subclass this, write `ask` and `answer`, and list it in `registry.py`. Each field
    is a key in links and in saved studies, so a field can never be renamed.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    page: ClassVar[Page]  # The page that offers it.
    view: ClassVar[str]  # The value of `view` in a link to it.
    label: ClassVar[str]  # The text of its button.
    explanation: ClassVar[str | None] = None  # A help tip for its results.
    citation: ClassVar[str] = ""  # A paper whose numbers its results may quote.
    takes_filters: ClassVar[bool] = True
    folds_away: ClassVar[bool] = False  # Whether a page hides all but the headline and the chart.
    is_heavy: ClassVar[bool] = False  # Whether it fits models, and so may have to wait its turn.

    where: Mapping[str, Sequence[str]] = {}

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        """Whether a page offers it."""
        return True

    @classmethod
    @abstractmethod
    def ask(cls, form: Form) -> Self:
        """The analysis that the form's answers describe."""

    @abstractmethod
    def answer(self, ratings: Ratings) -> Result:
        """`ratings` are already filtered."""

    @property
    def heading(self) -> str:
        return self.label

    def run(self, ratings: Ratings) -> Result:
        return self.answer(ratings.where(**self.where))

    def link(self) -> dict[str, list[str]]:
        """The settings that open this analysis on its page."""
        settings = {f"only.{factor}": list(levels) for factor, levels in self.where.items()}
        for key, value in self.model_dump(exclude={"where"}, exclude_unset=True).items():
            value = (
                NONE if value is None else str(value).lower() if isinstance(value, bool) else value
            )
            values = value if isinstance(value, list | tuple) else [value]
            settings[key] = list(map(str, values)) or [NONE]
        return {"view": [self.view], **settings}


def with_caveat(headline: str, people: int, place: str = "a cell") -> str:
    """`people` is the fewest behind any number that the headline rests on."""
    few = f" (only {counted(people, 'person', 'people')} in {place})"
    return headline + few * bool(people < FEW_PEOPLE)
