"""A model's rates, said in people."""

import re
from collections.abc import Sequence

import numpy as np

from fairdash.auditing.counts import (
    BASE_RATE,
    SMALLEST_BASE,
    SMALLEST_GROUP,
    Counts,
    can_judge,
    rates,
    widest_gap,
)
from fairdash.auditing.reading import CROSSED_BY
from fairdash.wording.numbers import fixed
from fairdash.wording.stories import Story

TOO_SMALL = (
    f"A rate is too small to judge if its group has under {SMALLEST_GROUP} people, or if it is a "
    f"share of under {SMALLEST_BASE}. No headline or gap uses one."
)
_ADJECTIVE = re.compile(r"(?!(wo)?men\b)[^\W\d_]+([ -][^\W\d_]+){0,3}", re.IGNORECASE)


def of_100(share: float) -> str:
    return fixed(100 * share, 0)


def model_in_words(model: str, threshold: float | None) -> str:
    return model if threshold is None else f"{model}, yes from {threshold:,.10g}"


def people_in(group: str, story: Story) -> str:
    """Such as "Black defendants". A name that cannot stand before the noun follows it."""
    parts = group.split(CROSSED_BY)
    if all(_ADJECTIVE.fullmatch(part) and len(part) > 1 for part in parts):
        return f"{' '.join(parts)} {story.people}"
    return f"{story.people} in the group “{group}”"


def whom(notion: str, story: Story) -> str:
    """What a notion's rate counts, as a heading: "Of 100 who repaid: were refused"."""
    return f"Of 100{story.among(notion)}: {story.counted(notion)}"


def rates_of_100(counts: Counts, notion: str) -> list[str]:
    """Each group's rate for a table, or "too few" where it is too small to judge."""
    values = zip(rates(counts, notion), can_judge(counts, notion), strict=True)
    return [of_100(value) if is_judged else "too few" for value, is_judged in values]


def in_people(counts: Counts, groups: Sequence[str], notion: str, story: Story) -> str:
    """The widest gap in one sentence, which starts with the group that is worst off."""
    gap = widest_gap(counts, notion)
    if not gap:
        return "Fewer than two groups are large enough to judge by this notion"
    pair = (
        [gap.highest, gap.lowest] if story.is_worse_when_high(notion) else [gap.lowest, gap.highest]
    )
    first, second = (people_in(groups[position], story) for position in pair)
    one, other = map(of_100, rates(counts, notion)[pair])
    sentence = (
        f"Of 100 {first}{story.among(notion)}, {one} {story.counted(notion)}; of 100 {second}, "
        f"{other}"
    )
    return sentence if gap.is_clear or one == other else f"{sentence}, a gap that could be chance"


def base_rates(counts: Counts, groups: Sequence[str], story: Story) -> str:
    """Say that the notions conflict, if the groups' true outcomes differ clearly. Otherwise ""."""
    gap = widest_gap(counts, BASE_RATE)
    if not gap or not gap.is_clear:
        return ""
    pair = [gap.highest, gap.lowest]
    first, second = (people_in(groups[position], story) for position in pair)
    one, other = map(of_100, rates(counts, BASE_RATE)[pair])
    return (
        f"Of 100 {first}, {one} {story.happened}; of 100 {second}, {other}. While that differs, no "
        "model can meet all six notions at once. Closing one gap opens another, so somebody has to "
        "choose."
    )


def runs_backwards(counts: Counts) -> bool:
    """Whether a model says yes more often where the true outcome is a no."""
    together = counts.sum(axis=0, keepdims=True)
    return bool(np.sum([rates(together, "FNP"), rates(together, "FPP")]) > 1.05)
