"""Cases for a room to rate, and who gets which. They are stored with the room, as they are here."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd

from fairdash.errors import InputError, quoted
from fairdash.findings.scenarios import LONGEST_TEXT, MOST_SCENARIOS
from fairdash.findings.study import LONGEST
from fairdash.origin import Kind, Origin
from fairdash.ranking.candidates import Ranking

FEWEST_POINTS, MOST_POINTS = 2, 11
MOST_EACH, MOST_CANDIDATES, MOST_CHARACTERS = 100, 30, 1_000_000
EACH_CASE = ""  # in place of a factor to group by


@dataclass(frozen=True)
class Case:
    levels: tuple[str, ...]  # one for each of the questionnaire's factors
    text: str  # as `wording.prose` reads it
    ranking: Ranking | None = None
    awards: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return " · ".join(self.levels)


@dataclass(frozen=True)
class Found:
    """What a study found for one case, or for one level of the factor `by`."""

    by: str
    levels: tuple[str, ...]
    share: float
    n: int
    low: float | None = None
    high: float | None = None
    counts: tuple[int, ...] = ()  # of each point of the scale


@dataclass(frozen=True)
class Baseline:
    """A study's totals, to show beside the room's. It holds nobody's own answers."""

    kind: Kind
    source: str
    found: tuple[Found, ...]
    caveat: str = ""

    @property
    def origin(self) -> Origin:
        return Origin(self.kind, self.source)

    @property
    def label(self) -> str:
        return "The study" + f" ({self.kind.lower()})" * (self.kind != "Observed")

    def of(self, by: str) -> dict[tuple[str, ...], Found]:
        return {one.levels: one for one in self.found if one.by == by}


@dataclass(frozen=True, eq=False)
class Questionnaire:
    question: str
    scale: tuple[str, ...]
    factors: tuple[str, ...]
    cases: tuple[Case, ...]
    between: tuple[str, ...] = ()  # the factors that make conditions: a person sees one level
    each: int = 0  # cases for each person, or 0 for all of their condition's
    baseline: Baseline | None = None

    def require_valid(self) -> None:
        if not self.cases:
            raise InputError("There is nothing to rate yet. Add a scenario or a ranking.")
        if not 0 < len(self.question.strip()) <= LONGEST["question"]:
            raise InputError(f"Give a question of at most {LONGEST['question']:,} characters.")
        if not FEWEST_POINTS <= len(self.scale) == len(set(self.scale)) <= MOST_POINTS:
            raise InputError(f"A scale has {FEWEST_POINTS} to {MOST_POINTS} different points.")
        size = sum(len(case.text) + len(case.name) for case in self.cases)
        if len(self.cases) > MOST_SCENARIOS or size > MOST_CHARACTERS:
            raise InputError(
                f"A room takes at most {MOST_SCENARIOS:,} scenarios, and {MOST_CHARACTERS:,} "
                "characters in all. Leave some out."
            )
        seen = set()
        for case in self.cases:
            if case.levels in seen:
                raise InputError(f"Two are named {quoted([case.name])}. Give each its own name.")
            seen.add(case.levels)
            if not all(case.levels):
                raise InputError("One has no name. Give each a name, for the results.")
            if len(case.text) > LONGEST_TEXT or not (case.text.strip() or case.ranking):
                raise InputError(
                    f"{quoted([case.name])} needs a text of at most {LONGEST_TEXT:,} characters."
                )
            if case.ranking and len(case.ranking) > MOST_CANDIDATES:
                raise InputError(f"A phone shows a ranking of at most {MOST_CANDIDATES}.")
        if max(self.lengths) > MOST_EACH:
            raise InputError(f"A person rates at most {MOST_EACH}. Give each a sample.")

    def require_paired(self) -> None:
        """In a paced room, a scenario must come at the same step in each condition that has it."""
        steps: dict[str, list[int]] = {}
        for step, names in enumerate(self.pairings):
            for name in names:
                steps.setdefault(name, []).append(step)
        if any(len(set(own)) > 1 for own in steps.values()):
            unpaired = [name for name, own in steps.items() if len(own) < len(self.conditions)]
            raise InputError(
                f"Only some conditions have {quoted(unpaired)}, so the room would be asked about "
                "different scenarios at once. Give a scenario the same name in every condition."
            )

    @cached_property
    def conditions(self) -> dict[tuple[str, ...], list[int]]:
        """Each one's cases, by their places. Versions of one scenario are at the same position."""
        sides = [factor in self.between for factor in self.factors]
        groups: dict[tuple[str, ...], list[tuple[int, int]]] = {}
        positions: dict[tuple[str, ...], int] = {}
        for place, case in enumerate(self.cases):
            pairs = list(zip(case.levels, sides, strict=True))
            scenario = tuple(level for level, is_between in pairs if not is_between)
            condition = tuple(level for level, is_between in pairs if is_between)
            position = positions.setdefault(scenario, len(positions))
            groups.setdefault(condition, []).append((position, place))
        return {name: [place for _, place in sorted(own)] for name, own in groups.items()}

    @property
    def pairings(self) -> list[list[str]]:
        """For each step of a paced room, the name of the scenario that each condition gets."""
        within = [at for at, factor in enumerate(self.factors) if factor not in self.between]
        names = [" · ".join(case.levels[at] for at in within) for case in self.cases]
        steps = zip(*self.conditions.values(), strict=False)
        return [[names[place] for place in places] for places in steps]

    @cached_property
    def alike(self) -> frozenset[tuple[str, ...]]:
        """The levels of cases that every condition reads alike, which results must not part."""
        within = [at for at, factor in enumerate(self.factors) if factor not in self.between]
        if self.baseline or not within or len(self.conditions) < 2:
            return frozenset()
        versions: dict[object, list[tuple[str, ...]]] = {}
        for case in self.cases:
            scenario = *(case.levels[at] for at in within), case.text, case.ranking
            versions.setdefault(scenario, []).append(case.levels)
        everywhere = (own for own in versions.values() if len(own) == len(self.conditions))
        return frozenset(levels for own in everywhere for levels in own)

    @cached_property
    def lengths(self) -> list[int]:
        """How many a person rates, in each condition."""
        return [min(len(own), self.each or len(own)) for own in self.conditions.values()]

    def dealt(self, number: int) -> list[int]:
        """The cases of the room's `number`th person, counted from 1."""
        turn, at = divmod(number - 1, len(self.conditions))
        own = list(self.conditions.values())[at]
        return [own[place] for place in balanced_sample(len(own), self.lengths[at], turn)]


def balanced_sample(count: int, each: int, turn: int) -> Sequence[int]:
    """After any number of turns, no case has been dealt twice more than another.

    The deck is shuffled whenever it comes out even, so that no cases always go together.
    """
    if each == count:
        return range(count)
    shuffles, hand = divmod(turn, count // gcd(count, each))
    deck = _shuffled(count, shuffles)
    return [deck[(hand * each + card) % count] for card in range(each)]


@lru_cache(maxsize=1024)
def _shuffled(count: int, seed: int) -> list[int]:
    # Python promises that random() never changes for a seed, which stored rooms rely on.
    draw = random.Random(f"deck:{seed}").random
    return sorted(range(count), key=lambda _: draw())
