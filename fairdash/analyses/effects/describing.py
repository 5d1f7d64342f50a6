"""Makes an `Effect` of a test: its claim, how sure that is, and its chart."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.effects.chart import effect_chart
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.phrases import Phrases, factor_name, size_in_words, term_name
from fairdash.analyses.effects.values import Levels, TermTest, Values
from fairdash.wording.claims import fits, shortened, with_shorter_names
from fairdash.wording.labels import brief
from fairdash.wording.numbers import capitalised, listed

NOT_PROOF = "Chance alone could give a pattern like this. That is no proof that there is no effect."
_VERY_SURE = 0.001
_NEAR = 2  # A p-value within this factor of alpha could easily have fallen on its other side.
_MOST_RIVALS = 3


def effect_of(test: TermTest) -> Effect:
    first = next(test.sources())
    is_one_pair = len(first.cells) == 2 and len(first.term) == 1
    # Two levels have two tests, of the term and of the pair. Both must be clear.
    if not test.p < test.alpha or (is_one_pair and not test.above):
        return _unclear(test, first)
    if len(first.term) > 1:
        return _interaction(test, first)
    for values in test.sources():
        if pair := _widest_clear_pair(test, values):
            return _gap(test, values, *pair)
    if test.above:
        how = "though the averages do not show it"
    else:
        how = "though no two of its levels differ clearly"
    claim = f"Answers differed by {term_name(first.term)}, {how}"
    return _effect(test, first, claim, [_chance(test, "a pattern this strong")], np.nan)


def _widest_clear_pair(test: TermTest, values: Values) -> tuple[str, str] | None:
    """The clear pair with the widest gap, among those whose printed numbers show that gap."""
    number = Phrases(values).number
    printed = {levels[0]: number(cell["estimate"]) for levels, cell in values.cells.items()}
    pairs = [
        (high, low)
        for high, low in sorted(test.above)
        if {high, low} <= printed.keys()
        and values.gap(high, low) > 0
        and printed[high] != printed[low]
    ]
    return max(pairs, key=lambda pair: values.gap(*pair), default=None)


def _gap(test: TermTest, values: Values, high: str, low: str) -> Effect:
    phrases = Phrases(values)
    contrast = phrases.contrast(values.cells[(high,)], values.cells[(low,)])
    if test.moderators and values.quantity.statistic == "share":
        contrast += ", on average"
    claim = phrases.lead() + contrast
    if not fits(with_shorter_names(claim)):
        claim = contrast
    how_sure = [_chance(test, "a gap this large")]
    least, most = values.interval(high, low)
    likely = ""
    if least > 0:
        likely = size_in_words(values.quantity, least, most)
        how_sure.append(f"The true gap is probably {likely}.")
    elif most > 0:
        how_sure.append(
            f"Its size is less sure: it could be almost nothing, or as much as "
            f"{size_in_words(values.quantity, most)}."
        )
    rivals = _rivals(test, phrases, high)
    how_sure += rivals
    if test.moderators:
        names = listed([factor_name(name) for name in test.moderators])
        how_sure.append(f"The gap changes with {names}, which this average hides.")
    effect = _effect(test, values, claim, how_sure, values.gap(high, low), [(high,), (low,)])
    direction = " over ".join(brief([high, low]).values())
    return replace(effect, likely=likely, has_rivals=bool(rivals), direction=direction)


def _rivals(test: TermTest, phrases: Phrases, top: str) -> list[str]:
    """A sentence on the levels that the claim's higher one is not clearly above."""
    factor = phrases.values.term[0]
    levels = [level for (level,) in phrases.values.cells if level != top]
    rivals = [level for level in levels if (top, level) not in test.above]
    if not rivals or not test.has_every_pair:
        return []
    names = listed([phrases.level(factor, level) for level in rivals])
    if len(rivals) > _MOST_RIVALS:
        names = f"{len(rivals):,} of the other {len(levels):,}"
    name = capitalised(phrases.level(factor, top))
    return [f"{name} is not clearly ahead of {names}, given how many pairs were compared."]


def _interaction(test: TermTest, values: Values) -> Effect:
    first, *others = values.term
    claim = (
        f"The effect of {factor_name(first)} changed with "
        f"{listed([factor_name(name) for name in others])}{' together' if others[1:] else ''}"
    )
    how_sure = [_chance(test, "a pattern this strong")]
    sharpest = values.sharpest_contrast()
    if not sharpest:
        return _effect(test, values, claim, how_sure, np.nan)
    pairs, size = sharpest
    named = list(product(*pairs))
    if len(pairs) == 2 and size > 0 and fits(in_numbers := _two_gaps(values, *pairs)):
        how_sure.insert(0, f"{claim}.")
        claim = in_numbers
    if len(values.cells) > len(named):
        how_sure.append("This is the sharpest example, so it may overstate the pattern.")
    return _effect(test, values, claim, how_sure, size, named)


def _two_gaps(values: Values, pair: Sequence[str], within: Sequence[str]) -> str:
    """The gap between two levels where it is wider, and then where it is narrower or reversed."""
    phrases = Phrases(values)

    def gap(level: str) -> float:
        a, b = (values.cells[each, level]["estimate"] for each in pair)
        return float(a - b)

    wider, narrower = sorted(within, key=lambda level: -abs(gap(level)))
    high, low = pair if gap(wider) > 0 else pair[::-1]
    there = phrases.contrast(values.cells[high, wider], values.cells[low, wider])
    numbers = [phrases.number(values.cells[level, narrower]["estimate"]) for level in (high, low)]
    places = [phrases.place(values.term[1], level) for level in (wider, narrower)]
    return with_shorter_names(f"{places[0]}, {there}; {places[1]}, {' against '.join(numbers)}")


def _unclear(test: TermTest, values: Values) -> Effect:
    name = term_name(values.term)
    if np.isnan(test.p):
        claim = f"The effect of {name} could not be tested"
        return _effect(test, values, claim, ["There is no test to go by."], np.nan, is_clear=False)
    widest = test.widest_possible()
    if np.isnan(widest):
        widest = values.widest_possible()
    first, *others = map(factor_name, values.term)
    if len(others) == 1:
        claim = f"The gaps by {first} did not clearly differ from one {others[0]} to another"
    elif others:
        claim = f"The gaps by {first} did not clearly depend on {listed(others)} together"
    elif values.term == (values.quantity.ratings.options,):
        claim = "No option was clearly ahead"
    else:
        claim = f"{name} made no clear difference"
    if widest >= 0:
        how_much = size_in_words(values.quantity, widest)
        claim += f", though a {'change' if others else 'gap'} of up to {how_much} is possible"
    how_sure = [NOT_PROOF]
    return _effect(test, values, claim, how_sure, widest, is_clear=False)


def _chance(test: TermTest, what: str) -> str:
    how_often = "almost never" if test.p < _VERY_SURE else "seldom"
    return f"Chance alone would {how_often} give {what}."


def _sureness(test: TermTest, is_clear: bool) -> str:
    if np.isnan(test.p):
        return "Not tested"
    if not is_clear:
        return "Not clear, though close" if test.p < test.alpha * _NEAR else "Not clear"
    if test.p > test.alpha / _NEAR:
        return "Only just clear"
    return "Very sure" if test.p < _VERY_SURE else "Fairly sure"


def _effect(
    test: TermTest,
    values: Values,
    claim: str,
    how_sure: Sequence[str],
    size: float,
    named: Collection[Levels] = (),
    is_clear: bool = True,
) -> Effect:
    fewest = min(values.cells[levels]["participants"] for levels in named or values.cells)
    claim = shortened(with_caveat(capitalised(claim), fewest, "a group"))
    sureness = _sureness(test, is_clear)
    lowest, highest = (
        (0, 1) if values.quantity.statistic == "share" else values.quantity.measure.span
    )
    return Effect(
        term=values.term,
        name=term_name(values.term),
        claim=claim,
        sureness=sureness,
        how_sure=" ".join([f"{sureness}.", *how_sure]),
        is_clear=is_clear,
        size=size / (highest - lowest),
        size_in_words=size_in_words(values.quantity, size) if size >= 0 else "",
        size_in_brief=Phrases(values).gap(size) if size >= 0 else "",
        chart=effect_chart(values, claim, named),
        is_modelled=values.is_modelled,
    )
