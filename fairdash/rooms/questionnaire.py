"""The cases that a room rates, and which participant gets which.

These dataclasses are stored with the room, field for field. `stored_programme.py` reads them back.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd

from fairdash.errors import InputError, quoted
from fairdash.findings.scenarios import LONGEST_TEXT, MOST_SCENARIOS
from fairdash.findings.study import LONGEST
from fairdash.origin import Kind, Origin
from fairdash.ranking.candidates import Ranking
from fairdash.ratings.table import Kind as AnswerKind
from fairdash.rooms.slider import Ends, positions, require_valid_ends
from fairdash.tables.table import distinct

FEWEST_POINTS = 2
MOST_POINTS = 11
MOST_OPTIONS = 8  # Each has a colour of its own on the projector.
MOST_EACH = 100  # The most cases that one participant rates.
MOST_CANDIDATES = 30  # The longest ranking that a phone shows.
MOST_CHARACTERS = 1_000_000  # Over the names and texts of all the cases.
EACH_CASE = ""  # Given in place of a factor to group by, it asks for a row for each case.
SCENARIO = "scenario"  # The activity of rating cases, unless a questionnaire names its own.

Levels = tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """One thing to rate: a text, a ranking, or both."""

    levels: Levels  # One for each of the questionnaire's factors.
    text: str  # In the markup that `wording.prose` reads.
    ranking: Ranking | None = None
    awards: tuple[float, ...] = ()  # The money that each place in the ranking gets, if any.
    key: str = ""  # Its answers are stored under this. The default is its index among the cases.
    label: tuple[str, ...] = ()  # The parts of its name in the results. The default is its levels.

    @property
    def name(self) -> str:
        return " · ".join(self.levels)


@dataclass(frozen=True)
class BaselineRow:
    """What a study found for one case, or for one level of a factor.

    The estimate is the share of high ratings on a scale of points, and the mean on a slider. A
    choice has a row for each option, whose name ends the levels, and the share who chose it.
    """

    by: str  # The factor, or `EACH_CASE`.
    levels: Levels
    estimate: float
    n: int
    low: float | None = None  # `low` and `high` are the ends of its 95% interval.
    high: float | None = None
    counts: tuple[int, ...] = ()  # How many chose each point, on a scale of points.


@dataclass(frozen=True)
class Baseline:
    """A study's totals, to show beside the room's. It holds no participant's answers."""

    kind: Kind
    source: str
    rows: tuple[BaselineRow, ...]
    caveat: str = ""

    @property
    def origin(self) -> Origin:
        return Origin(self.kind, self.source)

    @property
    def label(self) -> str:
        return "The study" if self.kind == "Observed" else f"The study ({self.kind.lower()})"

    def rows_by(self, by: str) -> dict[Levels, BaselineRow]:
        """The rows for one factor, or for `EACH_CASE`, keyed by their levels."""
        return {row.levels: row for row in self.rows if row.by == by}


@dataclass(frozen=True)
class Column:
    """A factor as it appears in the room's `Ratings`."""

    name: str
    levels: Levels  # In the order in which charts show them.
    by_case: Levels  # The level of each of the questionnaire's cases.


@dataclass(frozen=True, eq=False)
class Questionnaire:
    """A question, a scale, and the cases that the question is asked about.

    The factors in `between` divide the cases into conditions. Participants are assigned to the
    conditions in turn. Each rates all the cases of their condition, or a balanced random sample
    of `sample_size`, or one of the fixed `blocks`.

    The `kind` of answer says what `scale` holds: the points of a scale ("ordinal"), the labels of a
    slider's two `ends` ("continuous"), or the options of a choice ("choice").
    """

    question: str
    scale: tuple[str, ...]
    factors: tuple[str, ...]
    cases: tuple[Case, ...]
    between: tuple[str, ...] = ()
    sample_size: int = 0  # 0 means that there is no sampling.
    baseline: Baseline | None = None
    # A block lists positions among a condition's cases. Its participants take the blocks in turn.
    blocks: tuple[tuple[int, ...], ...] = ()
    activity: str = SCENARIO  # Its name in addresses and in the stored answers.
    # A study can have the room's ratings described as its own are. The default is `factors`.
    columns: tuple[Column, ...] = ()
    design: tuple[str, ...] = ()  # The factors that are varied, with the main one first.
    kind: AnswerKind = "ordinal"
    ends: Ends | None = None

    def require_valid(self) -> None:
        """Raise an `InputError` that tells the presenter why a room cannot ask this."""
        if not self.cases:
            raise InputError("There is nothing to rate yet. Add a scenario or a ranking.")
        if not 0 < len(self.question.strip()) <= LONGEST["question"]:
            raise InputError(f"Give a question of at most {LONGEST['question']:,} characters.")
        self._require_valid_answers()
        characters = sum(len(case.text) + len(case.name) for case in self.cases)
        if len(self.cases) > MOST_SCENARIOS or characters > MOST_CHARACTERS:
            raise InputError(
                f"A room takes at most {MOST_SCENARIOS:,} scenarios, and {MOST_CHARACTERS:,} "
                "characters in all. Leave some out."
            )
        seen = set()
        for case in self.cases:
            if case.levels in seen:
                raise InputError(f"Two are named {quoted([case.name])}. Give each its own name.")
            seen.add(case.levels)
            _require_valid_case(case)
        if max(self.lengths) > MOST_EACH:
            raise InputError(f"A person rates at most {MOST_EACH}. Give each a sample.")

    def require_valid_when_paced(self) -> None:
        """Raise an `InputError` unless every condition can be asked its version at one time."""
        if self.sample_size or len(self.blocks) > 1 or len(set(self.lengths)) > 1:
            raise InputError(
                "A paced room puts one question to everybody at once, so it takes no sample, and "
                "each condition needs as many scenarios as the others."
            )
        steps_by_name = defaultdict(list)
        for step, names in enumerate(self.pairings):
            for name in names:
                steps_by_name[name].append(step)
        if any(len(set(steps)) > 1 for steps in steps_by_name.values()):
            unpaired = [
                name for name, steps in steps_by_name.items() if len(steps) < len(self.conditions)
            ]
            raise InputError(
                f"Only some conditions have {quoted(unpaired)}, so the room would be asked about "
                "different scenarios at once. Give a scenario the same name in every condition."
            )

    @cached_property
    def answers(self) -> dict[str, str]:
        """The label of each possible answer, keyed by what is stored for it.

        Points and options are stored as numbers from 1. A slider's answer is its own number.
        """
        if self.ends:
            return {number: number for number in positions(self.ends)}
        return {str(point): label for point, label in enumerate(self.scale, 1)}

    @property
    def option_factor(self) -> str:
        """The factor that names a choice's options in the room's `Ratings`, or "" for no choice."""
        return distinct([*self.factors, "option"])[-1] if self.kind == "choice" else ""

    @cached_property
    def items(self) -> list[str]:
        """What the answers to each case are stored under."""
        return [case.key or str(index) for index, case in enumerate(self.cases)]

    @cached_property
    def conditions(self) -> dict[Levels, list[int]]:
        """The indices of each condition's cases. Every condition has its scenarios in one order."""
        scenarios = dict.fromkeys(self._scenario_of(case) for case in self.cases)
        position = {scenario: index for index, scenario in enumerate(scenarios)}
        groups: dict[Levels, list[int]] = {}
        for index, case in enumerate(self.cases):
            groups.setdefault(self._condition_of(case), []).append(index)
        for indices in groups.values():
            indices.sort(key=lambda index: position[self._scenario_of(self.cases[index])])
        return groups

    @property
    def pairings(self) -> list[list[str]]:
        """For each step of a paced room, the name of the scenario that each condition gets."""
        names = [" · ".join(self._scenario_of(case)) for case in self.cases]
        sequences = [self.cases_for(number + 1) for number in range(len(self.conditions))]
        return [[names[index] for index in step] for step in zip(*sequences, strict=False)]

    @cached_property
    def shared_cases(self) -> frozenset[Levels]:
        """The levels of the cases that read the same in every condition. Results pool these.

        With a baseline nothing is pooled, because the study's totals are by condition.
        """
        has_scenarios = any(factor not in self.between for factor in self.factors)
        if self.baseline or not has_scenarios or len(self.conditions) < 2:
            return frozenset()
        versions = defaultdict(list)
        for case in self.cases:
            versions[self._scenario_of(case), case.text, case.ranking].append(case.levels)
        everywhere = [group for group in versions.values() if len(group) == len(self.conditions)]
        return frozenset(levels for group in everywhere for levels in group)

    @cached_property
    def lengths(self) -> list[int]:
        """How many cases a participant rates, in each condition."""
        most = len(self.blocks[0]) if self.blocks else self.sample_size
        sizes = [len(indices) for indices in self.conditions.values()]
        return [min(size, most) for size in sizes] if most else sizes

    @cached_property
    def rating_columns(self) -> tuple[Column, ...]:
        """The factors of the room's `Ratings`."""
        if self.columns:
            return self.columns
        by_factor = zip(*(case.levels for case in self.cases), strict=True)
        return tuple(
            Column(factor, tuple(dict.fromkeys(levels)), levels)
            for factor, levels in zip(self.factors, by_factor, strict=True)
        )

    def cases_for(self, number: int) -> list[int]:
        """The indices of the cases that the `number`th participant rates, counting from 1."""
        turn, condition = divmod(number - 1, len(self.conditions))
        indices = list(self.conditions.values())[condition]
        places: Sequence[int]
        if self.blocks:
            places = self.blocks[turn % len(self.blocks)]
        else:
            places = balanced_sample(len(indices), self.lengths[condition], turn)
        return [indices[place] for place in places]

    def _require_valid_answers(self) -> None:
        if self.kind == "continuous":
            require_valid_ends(self.ends)
            return
        most = MOST_OPTIONS if self.kind == "choice" else MOST_POINTS
        has_repeats = len(set(self.scale)) < len(self.scale)
        if has_repeats or not FEWEST_POINTS <= len(self.scale) <= most:
            whole, parts = ("choice", "options") if self.kind == "choice" else ("scale", "points")
            raise InputError(f"A {whole} has {FEWEST_POINTS} to {most} different {parts}.")

    def _scenario_of(self, case: Case) -> Levels:
        pairs = zip(self.factors, case.levels, strict=True)
        return tuple(level for factor, level in pairs if factor not in self.between)

    def _condition_of(self, case: Case) -> Levels:
        pairs = zip(self.factors, case.levels, strict=True)
        return tuple(level for factor, level in pairs if factor in self.between)


def _require_valid_case(case: Case) -> None:
    if not all(case.levels):
        raise InputError("One has no name. Give each a name, for the results.")
    is_empty = not case.text.strip() and not case.ranking
    if is_empty or len(case.text) > LONGEST_TEXT:
        raise InputError(
            f"{quoted([case.name])} needs a text of at most {LONGEST_TEXT:,} characters."
        )
    if case.ranking and len(case.ranking) > MOST_CANDIDATES:
        raise InputError(f"A phone shows a ranking of at most {MOST_CANDIDATES}.")


def balanced_sample(count: int, size: int, turn: int) -> Sequence[int]:
    """The `turn`th sample of `size` positions out of `count`, counting from 0.

    The samples are consecutive runs of a random permutation, so the numbers of times that two
    positions have been drawn never differ by more than one. Whenever all have been drawn equally
    often, a new permutation begins, so that no two positions always go together.
    """
    if size == count:
        return range(count)
    samples_per_permutation = count // gcd(count, size)
    seed, sample = divmod(turn, samples_per_permutation)
    permutation = _permutation(count, seed)
    return [permutation[(sample * size + offset) % count] for offset in range(size)]


@lru_cache(maxsize=1024)
def _permutation(count: int, seed: int) -> list[int]:
    # Stored rooms rely on this order. Python promises that `random()` never changes for a seed,
    # and makes no such promise for `shuffle`.
    generator = random.Random(f"deck:{seed}")
    return sorted(range(count), key=lambda _: generator.random())
