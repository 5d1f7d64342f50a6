"""Says a quantity in everyday words: who did what, and with which level."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdash.analyses.effects.values import Values
from fairdash.analyses.shares.quantity import Cell, Quantity
from fairdash.ratings.defaults import varied_factors
from fairdash.ratings.structure import varies
from fairdash.ratings.table import Ratings
from fairdash.wording.labels import brief, in_a_headline
from fairdash.wording.numbers import capitalised, fixed, listed, percent, points, share_of_a_whole

_IT = re.compile(r"\bit\b")
_NOUN_PHRASE = re.compile(r"(the|an?)( [\w'’-]+){1,4}", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"[^\W\d_]+([ -][^\W\d_]+){0,3}")
# Levels that describe what was judged, and do not name it. Nobody "found high fair".
_NOT_A_THING = re.compile(
    r"[\W\d]*|.{1,2}|(very )?(low|medium|high|small|large|short|long|yes|none|true|false|present|"
    r"absent|before|after|control|treatment|male|female)(e?r)?|(no|with|without) .*",
    re.IGNORECASE,
)


def factor_name(factor: str) -> str:
    """A factor within a sentence. Anything but a few plain words is quoted."""
    if not _PLAIN_NAME.fullmatch(factor):
        return f"“{factor}”"
    return factor[0].lower() + factor[1:] if factor[1:].islower() else factor


def term_name(term: Sequence[str]) -> str:
    """A term within a sentence, such as "decider combined with stakes"."""
    first, *others = map(factor_name, term)
    return f"{first} combined with {listed(others)}" if others else first


def size_in_words(quantity: Quantity, *gaps: float) -> str:
    """One gap, or a range of two, with its unit: "19 to 35 percentage points"."""
    if quantity.statistic != "share":
        numbers = " to ".join(map(quantity.measure.number, gaps))
        return numbers + _on_the_scale(quantity.ratings)
    numbers = " to ".join(fixed(100 * gap, 0 if gap >= 0.0095 else 1) for gap in gaps)
    return f"{numbers} percentage {'point' if numbers == '1' else 'points'}"


def _on_the_scale(ratings: Ratings) -> str:
    if ratings.kind == "continuous" and not ratings.ends:
        return ""
    lowest, highest = ratings.bounds
    return f" on a scale of {lowest:,.6g} to {highest:,.6g}".replace("-", "−")


def _judged_factor(ratings: Ratings) -> str | None:
    """The factor whose levels are the things that people judged, if that is plain."""
    within = [factor for factor in varied_factors(ratings) if varies(ratings, factor) == "within"]
    if len(within) != 1 or any(map(_NOT_A_THING.fullmatch, ratings.levels(within[0]))):
        return None
    return within[0]


@dataclass(frozen=True)
class Phrases:
    """The sentences of one set of values. They compare levels of the term's first factor."""

    values: Values

    @property
    def quantity(self) -> Quantity:
        return self.values.quantity

    @property
    def ratings(self) -> Ratings:
        return self.values.quantity.ratings

    def number(self, value: float) -> str:
        if self.quantity.statistic != "share":
            return self.quantity.measure.number(value)
        return share_of_a_whole(value) if self.ratings.options else percent(value)

    def gap(self, size: float) -> str:
        is_share = self.quantity.statistic == "share"
        return points(size) if is_share else self.quantity.measure.number(size)

    def contrast(self, high: Cell, low: Cell) -> str:
        """Words such as "44% found the lottery fair, against 17% for the interview"."""
        factor = self.values.term[0]
        second = f"{self.number(low['estimate'])} {self.place(factor, low[factor])}"
        return f"{self._statement(factor, high)}, against {second}"

    def lead(self) -> str:
        """Words that name the factor before a `contrast`, or "" if its levels speak for it."""
        factor = self.values.term[0]
        if self._is_judged(factor):
            return ""
        if factor in self.ratings.traits:  # People were not assigned to these, so no cause is said.
            return f"Answers differed by {factor_name(factor)}: "
        return f"{capitalised(factor_name(factor))} mattered: "

    def place(self, factor: str, level: str) -> str:
        """A level with its preposition, such as "among “women”"."""
        if factor in self.ratings.traits:
            return f"among {self.level(factor, level)}"
        if self._is_judged(factor):
            return f"for {self.level(factor, level)}"
        return f"{'with' if factor == self.values.term[0] else 'given'} {self.level(factor, level)}"

    def level(self, factor: str, level: str) -> str:
        """A level in quotes, unless it reads as part of the sentence, as "the lottery" does."""
        levels = self.ratings.levels(factor)
        if _NOUN_PHRASE.fullmatch(level) and len(level.split()[1]) > 1:
            return level[0].lower() + level[1:]
        is_named_by_lead = len(self.values.term) == 1 and self.lead()
        is_named = is_named_by_lead or (factor == self.ratings.options and len(level) > 2)
        names = brief(levels) if is_named else in_a_headline(factor, levels)
        return f"“{names[level]}”"

    @property
    def axis(self) -> str:
        """What a chart shows, such as "Share of people who found it fair"."""
        return self._what + (", as estimated" if self.values.is_modelled else "")

    @property
    def _what(self) -> str:
        quantity = self.quantity
        if quantity.statistic != "share":
            return f"Average {quantity.measure.noun}{_on_the_scale(self.ratings)}"
        if self.values.term == (self.ratings.options,):
            return "Share of the choices"
        if self.ratings.kind == "choice" and not self._is_one_option:
            is_one_of_two = abs(self.ratings.values.mean() - 0.5) < 1e-3
            chance = ", where 50% is a coin toss" if is_one_of_two else ""
            return f"How often {quantity.measure.noun} were chosen{chance}"
        words = quantity.measure.did(quantity.cut)
        who = "How often people" if self._has_several_each else "Share of people who"
        return f"{who} {words}{quantity.measure.counted_from(quantity.cut)}"

    def _statement(self, factor: str, cell: Cell) -> str:
        number = self.number(cell["estimate"])
        if self.values.is_modelled:
            number = f"an estimated {number}"
        measure = self.quantity.measure
        place = self.place(factor, cell[factor])
        if self.quantity.statistic != "share":
            lowest, highest = self.ratings.bounds
            out_of = f" out of {highest:,.6g}" if lowest in (0, 1) and highest < 1e9 else ""
            return f"the average {measure.noun} was {number}{out_of} {place}"
        if self.ratings.kind == "choice" and not self._is_one_option:
            if factor == self.ratings.options:
                return f"{self.level(factor, cell[factor])} got {number} of the choices"
            return f"{measure.noun} were chosen {number} of the time {place}"
        words = measure.did(self.quantity.cut)
        if self._is_judged(factor) and _IT.search(words):
            words, place = _IT.sub(lambda _: self.level(factor, cell[factor]), words, count=1), ""
        else:
            words = self._with_the_thing_named(words)
        if not self._has_several_each:
            return f"{number} {words} {place}".strip()
        if words[-1].isdigit():  # Two numbers must not stand side by side.
            return f"in {number} of answers people {words} {place}".strip()
        return f"people {words} {number} of the time {place}".strip()

    def _with_the_thing_named(self, words: str) -> str:
        """Turn "found it fair" into "found the algorithm fair", if algorithms were judged."""
        judged = _judged_factor(self.ratings)
        if judged and judged.isalpha() and not judged.endswith("s"):
            return _IT.sub(f"the {factor_name(judged)}", words, count=1)
        return words

    def _is_judged(self, factor: str) -> bool:
        if self.ratings.kind == "choice":
            return factor == self.ratings.options
        return factor == _judged_factor(self.ratings)

    @property
    def _is_one_option(self) -> bool:
        return bool(self.ratings.options) and len(self.ratings.levels(self.ratings.options)) == 1

    @cached_property
    def _has_several_each(self) -> bool:
        """Whether a share is of answers, and not of people. A few repeated rows do not count."""
        table = self.values.table
        return bool(table["n"].sum() > 1.05 * table["participants"].sum())
