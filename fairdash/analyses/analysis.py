"""The two types that every analysis is built on: `Analysis` and `Result`.

An `Analysis` is a question that is put to ratings, such as "which levels of this factor differ?".
Its `Result` holds the answer as plain text, charts and tables. The pages, the commands and the
reports only display a `Result`, so a new kind of analysis needs no code in any of them.

`participants.py` is the smallest complete example.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.form import NONE, Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scripts import Scripts
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import counted

Page = Literal["Preferences", "Comparisons"]


class OtherDesign(InputError):
    """Raised when the ratings do not have the design that this kind of analysis needs.

    The page shows the message as information, and not as an error.
    """


@dataclass(frozen=True, eq=False)
class Detail:
    """A further chart or table under a result. It is computed only when somebody opens it.

    Attributes:
        label: The text of the button that opens it.
        make: Computes the chart or table. Read `content` instead of calling this.
        choices: Variants of this detail by name, such as one chart for each pair of levels. The
            page offers them in a list, and a link names one with the key `which`.
    """

    label: str
    make: Callable[[], Chart | Listing]
    choices: Mapping[str, "Detail"] = field(default_factory=dict)
    _made: list[Chart | Listing] = field(default_factory=list, repr=False)

    @classmethod
    def among(cls, choices: Mapping[str, "Detail"]) -> "Detail | None":
        """A detail that shows the first choice and offers the rest, or None if there are none."""
        if not choices:
            return None
        first = next(iter(choices.values()))
        return cls(first.label, first.make, choices, first._made)

    @property
    def is_made(self) -> bool:
        """Whether `content` has been computed already, so that reading it costs nothing."""
        return bool(self._made)

    @property
    def content(self) -> Chart | Listing:
        """The chart or table. It is computed on first use, and then remembered."""
        # Before Python 3.12, `cached_property` has one lock for all instances, so one visitor's
        # slow detail would make every other visitor wait.
        if not self._made:
            self._made.append(self.make())
        return self._made[0]


@dataclass(frozen=True, eq=False)
class Picks:
    """The points of a chart that a visitor can click, such as the cells of a heatmap.

    Attributes:
        keys: A name for each point, in the chart's order. A link holds one under the key `cell`.
        first: The index of the point that is chosen when the page opens.
        result: Given a point's index, returns what the page shows beside the chart.
    """

    keys: Sequence[str]
    first: int
    result: Callable[[int], "Result"]


@dataclass(frozen=True)
class Conclusion:
    """A result in the words of a finding, for the first page, the slides and the report.

    Attributes:
        claim: The finding's heading.
        how_sure: The paragraph under "How sure?".
        limits: The paragraph under "Limits".
        verdict: The conclusion without its figures. When new ratings change this text, the finding
            is flagged for its author, so it should change only if the conclusion does.
        above: The pairs of levels that differ clearly, each with the higher level first. A finding
            is also flagged when new ratings remove one of these pairs.
    """

    claim: str
    how_sure: str
    limits: str
    verdict: str
    above: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True, eq=False)
class Result:
    """Everything that is shown for one analysis. Only `headline` and `ratings` are required.

    All the text is plain. Whatever displays it escapes it, so do not write Markdown or HTML.

    Attributes:
        headline: The answer in one sentence, with no full stop. The page shows it when there is no
            chart. Give the chart the same text as its title.
        ratings: The ratings that were analysed, without any that were filtered out or set aside.
            The sample size, the source line and the downloads come from these.
        draw: Draws the main chart. It is called once, when `chart` is first read.
        warnings: Reasons to doubt the result. They are shown above the chart.
        sentences: What the tests found. They are listed beside the chart, or under "What the tests
            find" if the analysis has `folds_away`.
        small_print: A technical note, which is shown under `sentences`.
        details: Further charts and tables, which are offered under the main chart. Each key is a
            value of `detail` in links.
        parts: Whole results within this one, by heading, such as one model for each condition.
            Each is shown in a section of its own.
        picks: Lets a visitor click a point of the chart to see more about it.
        methods: A paragraph for the methods section of a paper. See `scripts.methods`.
        scripts: Python and R code that repeats the analysis, for download. See `scripts.scripts`.
        data: Returns the numbers that `fairdash analyze --json` prints.
        reason: Why the ratings were analysed in this way. It is always in view under the chart.
        conclude: Words the result as a finding. Its argument holds the factors of the model term
            that the finding is about, and is empty for a finding about the whole result. Without
            it, a finding uses `headline` and `sentences`.
        effects: Says the tests in plain words, each with a simple chart. It takes the same argument
            as `conclude`. A finding that gets an effect moves the rest behind "Details".
        model_warnings: Those of `warnings` that concern only the model's own estimates.
    """

    headline: str
    ratings: Ratings
    draw: Callable[[], Chart] | None = None
    warnings: Sequence[str] = ()
    sentences: Sequence[str] = ()
    small_print: str = ""
    details: Mapping[str, Detail] = field(default_factory=dict)
    parts: Mapping[str, "Result"] = field(default_factory=dict)
    picks: Picks | None = None
    methods: str = ""
    scripts: Scripts | None = None
    data: Callable[[], dict[str, Any]] = dict
    reason: str = ""
    conclude: Callable[[Sequence[str]], Conclusion] | None = None
    effects: Callable[[Sequence[str]], list[Effect]] | None = None
    model_warnings: Sequence[str] = ()

    @property
    def origin(self) -> Origin:
        """Where the numbers in view come from. A chart can show a paper's, and not the ratings'."""
        return self.chart.origin if self.chart else self.ratings.origin

    @cached_property
    def chart(self) -> Chart | None:
        """The main chart, or None if the result has none."""
        return self.draw() if self.draw else None


class Analysis(BaseModel):
    """One kind of question that can be put to ratings. An instance holds its parameters.

    To add a kind:

    - Subclass this, and set `page`, `view` and `label`.
    - Declare each parameter as a pydantic field. Its name becomes a key in links and in saved
      studies, so it can never be renamed.
    - Write `ask`, which gets the parameters from a `Form`, and `answer`, which returns a `Result`.
    - List the class in `registry.py`.

    Either method may raise `InputError`, whose message is shown in place of the result.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    page: ClassVar[Page]  # The page that offers it.
    view: ClassVar[str]  # The value of `view` in a link to it.
    label: ClassVar[str]  # The text of its button.
    explanation: ClassVar[str | None] = None  # A help tip for its results.
    citation: ClassVar[str] = ""  # A paper whose numbers its results may quote.
    takes_filters: ClassVar[bool] = True  # Whether the page offers its Filter menu.
    folds_away: ClassVar[bool] = False  # Whether a page hides all but the headline and the chart.
    is_heavy: ClassVar[bool] = False  # Whether it fits models, and so may have to wait its turn.

    where: Mapping[str, Sequence[str]] = {}  # The filters: for each factor, the levels to keep.

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        """Whether the page offers this kind for these ratings."""
        return True

    @classmethod
    @abstractmethod
    def ask(cls, form: Form) -> Self:
        """Ask the form for each parameter, and return the analysis that has those values.

        Use each field's name as the key of its question, and pass `where=form.filters`.
        """

    @abstractmethod
    def answer(self, ratings: Ratings) -> Result:
        """Compute the result. The filters in `where` have been applied to `ratings` already."""

    @property
    def heading(self) -> str:
        """The heading of its section in a report, and in the output of `fairdash analyze`."""
        return self.label

    @property
    def keeps_its_headline(self) -> bool:
        """Whether its headline answers a question that an effect's plain claim would not."""
        return False

    def run(self, ratings: Ratings) -> Result:
        """Apply the filters and compute the result. Callers use this, and not `answer`."""
        result = self.answer(ratings.where(**self.where))
        return _with_warnings(result, measure_of(ratings).warnings)

    def link(self) -> dict[str, list[str]]:
        """The settings that open this analysis on its page."""
        settings = {f"only.{factor}": list(levels) for factor, levels in self.where.items()}
        for key, value in self.model_dump(exclude={"where"}, exclude_unset=True).items():
            settings[key] = _as_link_values(value)
        return {"view": [self.view], **settings}


def _with_warnings(result: Result, warnings: list[str]) -> Result:
    """Add the measure's warnings. A saved picture has only its subtitle, so they go there too."""
    if not warnings:
        return result

    def draw() -> Chart:
        assert result.chart
        return replace(result.chart, subtitle=" ".join([result.chart.subtitle, *warnings]))

    return replace(
        result, warnings=[*warnings, *result.warnings], draw=draw if result.draw else None
    )


def _as_link_values(value: object) -> list[str]:
    if value is None:
        return [NONE]
    if isinstance(value, bool):
        return ["true" if value else "false"]
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [NONE]
    return [str(value)]


def with_caveat(headline: str, people: int, place: str = "a cell") -> str:
    """Add a note such as "(only 3 people in a cell)" to a headline that rests on few people.

    `people` is the smallest number of people behind any figure that the headline uses.
    """
    if people >= FEW_PEOPLE:
        return headline
    return f"{headline} (only {counted(people, 'person', 'people')} in {place})"
