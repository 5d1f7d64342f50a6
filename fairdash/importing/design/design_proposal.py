"""Proposes a design for the author to accept or correct. No other code guesses at one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import kind_of
from fairdash.ratings.design import Design
from fairdash.ratings.structure import (
    MOST_LEVELS,
    determines,
    fixes,
    is_about_people,
    is_even,
    varies,
    varying_factors,
)
from fairdash.ratings.table import Ratings
from fairdash.tables.text import as_number

_CODE = re.compile(r"\D{0,12}\d+|[A-Z]{1,4}|[a-z]|(?i:true|false|yes|no)")
_MANY_ITEMS = 5  # A column with fewer levels is more likely a factor than a sample.
_MOST_VARIED_LEVELS = 30
_MOST_BLANK = 0.1  # A column with more blanks is a follow-up question.
_ENOUGH_RATINGS, _ENOUGH_PEOPLE = 10_000, 500


def with_design(
    ratings: Ratings, varied: Sequence[str] | None = None, sampled: Sequence[str] | None = None
) -> Ratings:
    """Gives every measure the design. A part that is None is proposed."""
    if both := [name for name in varied or () if name in (sampled or ())]:
        raise InputError(f"{quoted(both)} cannot be both varied and sampled. Choose one.")
    ratings.require([*(varied or ()), *(sampled or ())])
    if varied is not None and sampled is not None:
        design = Design(list(varied), list(sampled), is_stated=True)
    else:
        design = _proposed(_some_people(ratings), varied, sampled)
    return ratings.for_each_measure(lambda one: replace(one, design=design.within(one.factors)))


def proposed_sample(ratings: Ratings, varied: Sequence[str]) -> list[str]:
    """The items that we would propose, if these factors were what the study varied."""
    return _proposed(_some_people(ratings), varied, None).sampled


def _some_people(ratings: Ratings) -> Ratings:
    """A large study shows its design in a seeded draw of its people, which is far quicker."""
    share = max(_ENOUGH_RATINGS / len(ratings), _ENOUGH_PEOPLE / ratings.participants)
    if share > 0.5:
        return ratings
    is_drawn = np.random.default_rng(0).random(ratings.participants) < share
    return ratings.without(~is_drawn[ratings.codes("participant")], "")


def _proposed(
    ratings: Ratings, varied: Sequence[str] | None, sampled: Sequence[str] | None
) -> Design:
    free = [
        name
        for name in varying_factors(ratings)
        if name not in (*ratings.traits, *(varied or ()), *(sampled or ()))
        and not _is_housekeeping(ratings, name)
    ]
    planned = [name for name in free if _looks_planned(ratings, name)]
    if varied is not None:
        items = [name for name in planned if _could_be_sampled(ratings, name, varied)]
        return Design(list(varied), _without_repeats(ratings, items), is_stated=True)

    is_sample_given = sampled is not None
    if sampled is None:
        sampled = [name for name in planned if _is_sampled(ratings, name, planned)]
        sampled = _without_repeats(ratings, sampled)
    factors = [name for name in planned if not any(fixes(ratings, [name], s) for s in sampled)]
    factors = [name for name in factors if not _is_a_list(ratings, name, planned, sampled)]
    factors = _in_order(ratings, _without_nested(ratings, factors))
    if not factors and not is_sample_given:
        factors, sampled = list(sampled[:1]), []  # With nothing else to compare, the items are.

    def is_settled(name: str) -> bool:
        if name in factors:
            return free == [name] or _is_surely_varied(ratings, name, factors)
        # A column that only describes the conditions adds no choice.
        return any(determines(ratings, f, name) for f in filter(_is_named_as_condition, factors))

    unclear = [name for name in free if not is_settled(name)]
    return Design(factors, list(sampled), is_sample_stated=is_sample_given, unclear=unclear)


def _is_housekeeping(ratings: Ratings, name: str) -> bool:
    """A position, a counterbalancing list or a weight. A "trial" by jury or by judge is none."""
    if not _is_named_as_housekeeping(name):
        return False
    levels = ratings.levels(name)[:MOST_LEVELS]
    return all(_CODE.fullmatch(level) or as_number(level) is not None for level in levels)


def _is_named_as_housekeeping(name: str) -> bool:
    return headings.says("housekeeping", headings.words(name))


def _is_named_as_condition(name: str) -> bool:
    return headings.says("condition", headings.words(name))


def _is_named_as_items(name: str) -> bool:
    """By its last word: "vignette" and "job id" are, and "vignette length" is not."""
    words = re.sub(r" (no|nr|number|name|index)$", "", headings.words(name)).split()
    is_an_id = len(words) > 1 and words[-1] == "id" and not _is_named_as_condition(name)
    return is_an_id or (bool(words) and headings.says("sampled", words[-1]))


def _looks_planned(ratings: Ratings, name: str) -> bool:
    """Whether the study seems to have set this column, as against a participant answering it."""
    if len(ratings.levels(name)) > max(len(ratings) / 2, _MANY_ITEMS):  # A time or a row's id.
        return False
    if _is_named_as_housekeeping(name):
        return varies(ratings, name) == "within" and _is_balanced(ratings, name)
    if _is_named_as_items(name):
        return True
    if (ratings.codes(name) < 0).mean() > _MOST_BLANK:
        return False
    if _is_named_as_condition(name):
        return True
    if is_about_people(ratings, name):
        is_a_scale = len(ratings.levels(name)) > 3 and _could_be_answers(ratings, name)
        return is_even(ratings, name) and not is_a_scale
    if _counts_the_rows(ratings, name):
        return False
    return _is_balanced(ratings, name) or not _could_be_answers(ratings, name)


def _could_be_answers(ratings: Ratings, name: str) -> bool:
    """Numbers, the words of a scale, or whatever is headed by a question."""
    if "?" in name or headings.says("answer", headings.words(name)):
        return True
    return kind_of(ratings.levels(name)[:MOST_LEVELS])[0] not in ("labels", "text")


def _is_balanced(ratings: Ratings, name: str) -> bool:
    """Nearly everyone meets the same number of levels, equally often. Answers are never so tidy."""
    codes, size = ratings.codes(name), len(ratings.levels(name))
    pairs = (ratings.codes("participant") * size + codes)[codes >= 0]
    pairs, times = np.unique(pairs, return_counts=True)
    levels_met = np.bincount(pairs // size)
    usual_levels, usual_times = np.bincount(levels_met).argmax(), np.bincount(times).argmax()
    totals = np.bincount(codes[codes >= 0])
    is_tidy = (levels_met == usual_levels).mean() >= 0.8 and (times == usual_times).mean() >= 0.8
    return bool(is_tidy and usual_levels > 1 and totals.max() <= 2 * totals.min())


def _counts_the_rows(ratings: Ratings, name: str) -> bool:
    """A number that goes up by one in each of a person's rows, beside what they were shown."""
    if name not in ratings.numeric or len(ratings.levels(name)) < 3:
        return False
    same_person = np.diff(ratings.codes("participant")) == 0
    steps = np.diff(ratings.numbers(name))[same_person]
    others = [other for other in varying_factors(ratings) if other != name]
    is_shuffled = any(
        varies(ratings, other) == "within" and not determines(ratings, name, other)
        for other in others
    )
    return bool(steps.size and (steps == 1).mean() >= 0.9 and is_shuffled)


def _is_surely_varied(ratings: Ratings, name: str, factors: Sequence[str]) -> bool:
    """A condition, or a factor that each person meets with every level of the others."""
    if _is_named_as_housekeeping(name):
        return False
    if _is_named_as_condition(name):
        return True
    others = [factor for factor in factors if factor != name]
    return not fixes(ratings, ["participant", *others], name) and _is_balanced(ratings, name)


def _could_be_sampled(ratings: Ratings, name: str, factors: Sequence[str]) -> bool:
    """Once it is known what was varied, any other set of things that were rated is a sample."""
    size = len(ratings.levels(name))
    if fixes(ratings, factors, name) or fixes(ratings, [name], "participant"):
        return False
    if _is_named_as_items(name):
        return 3 <= size <= len(ratings) / 2
    is_nested = any(determines(ratings, name, factor) for factor in factors)
    return size >= _MANY_ITEMS and (is_nested or not _is_named_as_condition(name))


def _is_sampled(ratings: Ratings, name: str, planned: Sequence[str]) -> bool:
    """Items that are only numbered, that are many, or that come several to a condition."""
    levels = ratings.levels(name)
    smaller = [other for other in planned if len(ratings.levels(other)) < len(levels)]
    groups = [other for other in smaller if determines(ratings, name, other)]
    if _is_named_as_condition(name) or not _could_be_sampled(ratings, name, groups):
        return False
    is_numbered = all(re.fullmatch(r"\D{0,12}\d+", level) for level in levels)
    is_drawn = headings.says("drawn", headings.words(name))
    is_many = len(levels) > _MOST_VARIED_LEVELS
    has_several_each = bool(groups) and len(levels) >= _MANY_ITEMS
    is_an_amount = name in ratings.numeric and not _is_named_as_items(name)
    is_a_series = is_numbered and len(levels) >= _MANY_ITEMS and not is_an_amount
    return is_drawn or is_many or has_several_each or is_a_series


def _without_repeats(ratings: Ratings, items: Sequence[str]) -> list[str]:
    """An item's title and its number are one sample, and a number that describes it is none."""
    kept: list[str] = []
    for name in sorted(items, key=lambda n: (-len(ratings.levels(n)), not _is_named_as_items(n))):
        finer = [item for item in kept if determines(ratings, item, name)]
        is_same = any(determines(ratings, name, item) for item in finer)
        is_an_amount = name in ratings.numeric and not _is_named_as_items(name)
        if not (is_same or (finer and is_an_amount)):
            kept.append(name)
    return kept


def _is_a_list(ratings: Ratings, name: str, planned: Sequence[str], sampled: Sequence[str]) -> bool:
    """A counterbalancing list is a group of people that settles which item has which condition.

    So, most likely, is a version that is only called A or B, beside another condition.
    """
    between = [other for other in planned if varies(ratings, other) == "between"]
    if name not in between:
        return False
    is_a_version = "version" in headings.words(name).split()
    if (
        is_a_version
        and between != [name]
        and all(len(level) == 1 for level in ratings.levels(name))
    ):
        return True
    return any(
        fixes(ratings, [name, item], factor)
        and not determines(ratings, name, factor)
        and not determines(ratings, item, factor)
        for item in sampled
        for factor in planned
        if varies(ratings, factor) == "within"
    )


def _without_nested(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """Of two columns where one settles the other, the condition stays, or else the finer one."""

    def rank(name: str) -> tuple[bool, int]:
        return not _is_named_as_condition(name), -len(ratings.levels(name))

    kept: list[str] = []
    for name in sorted(factors, key=rank):
        if not any(determines(ratings, name, k) or determines(ratings, k, name) for k in kept):
            kept.append(name)
    return [name for name in factors if name in kept and len(ratings.levels(name)) <= MOST_LEVELS]


def _in_order(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """What each person rated, then the condition that they were in, then the rest."""
    largest_first = sorted(factors, key=lambda name: -len(ratings.levels(name)))
    within = [name for name in largest_first if varies(ratings, name) == "within"]
    between = [name for name in largest_first if name not in within]
    return within[:1] + between[:1] + within[1:] + between[1:]
