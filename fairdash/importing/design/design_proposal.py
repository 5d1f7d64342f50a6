"""Proposes a design for the author to accept or correct. No other code guesses at one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.special import chdtrc

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.column_profiles import kind_of
from fairdash.ratings.design import Design
from fairdash.ratings.structure import (
    MOST_LEVELS,
    determines,
    is_about_people,
    is_even,
    jointly_determine,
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
    """Give each measure the part of this design that concerns its own factors.

    If `varied` or `sampled` is None, it is proposed. A choice's options always come first.
    """
    if both := [name for name in varied or () if name in (sampled or ())]:
        raise InputError(f"{quoted(both)} cannot be both varied and sampled. Choose one.")
    measures = list(ratings.siblings.values()) or [ratings]
    named = [*(varied or ()), *(sampled or ())]
    only_elsewhere = {name for each in measures for name in each.factors} - set(ratings.factors)
    ratings.require([name for name in named if name not in only_elsewhere])
    if varied is not None and sampled is not None:
        design = Design(list(varied), list(sampled), is_stated=True)
    else:
        design = _proposed_for_all(ratings, measures, varied, sampled)

    def designed(measure: Ratings) -> Ratings:
        # A design that was stated for one measure says nothing of the factors that it lacks.
        unspoken = only_elsewhere - {*design.varied, *design.sampled}
        kept = measure.design.within(unspoken)
        own = design.within(measure.factors)
        options = [measure.options] if measure.options else []
        own = replace(
            own,
            varied=list(dict.fromkeys([*options, *kept.varied, *own.varied])),
            sampled=[name for name in [*kept.sampled, *own.sampled] if name not in options],
        )
        return replace(measure, design=own)

    return ratings.for_each_measure(designed)


def _proposed_for_all(
    ratings: Ratings,
    measures: Sequence[Ratings],
    varied: Sequence[str] | None,
    sampled: Sequence[str] | None,
) -> Design:
    """Propose a design from the measure that shows it best."""
    conjoints = [each for each in measures if each.kind == "choice" and not each.options]
    basis = next(chain(conjoints, (m for m in [ratings, *measures] if not m.options)), ratings)
    own_varied, own_sampled = (
        None if names is None else [name for name in names if name in basis.factors]
        for names in (varied, sampled)
    )
    design = _proposed(_sample_of_people(basis), own_varied, own_sampled)
    return replace(
        design,
        varied=design.varied if varied is None else list(varied),
        sampled=design.sampled if sampled is None else list(sampled),
    )


def _attributes(ratings: Ratings, candidates: Sequence[str]) -> list[str]:
    """Pick a conjoint's attributes, and any condition. Tasks and profiles are only numbered."""

    def is_numbering(name: str) -> bool:
        are_codes = all(_CODE.fullmatch(level) for level in ratings.levels(name))
        is_side = set(map(str.casefold, ratings.levels(name))) == {"left", "right"}
        is_named = headings.has_cue("task", headings.words(name))
        is_regular = name in ratings.numeric and _is_balanced(ratings, name)
        return is_side or (are_codes and (is_named or is_regular))

    return [
        name
        for name in candidates
        if len(ratings.levels(name)) <= MOST_LEVELS
        and not is_numbering(name)
        and (_is_named_as_condition(name) or not is_about_people(ratings, name))
    ]


def proposed_sample(ratings: Ratings, varied: Sequence[str]) -> list[str]:
    """The items that we would propose, if these factors were what the study varied."""
    return _proposed(_sample_of_people(ratings), varied, None).sampled


def _sample_of_people(ratings: Ratings) -> Ratings:
    """Draw a seeded sample of a large study's people, which shows its design far more quickly."""
    share = max(_ENOUGH_RATINGS / len(ratings), _ENOUGH_PEOPLE / ratings.participants)
    if share > 0.5:
        return ratings
    is_drawn = np.random.default_rng(0).random(ratings.participants) < share
    return ratings.without(~is_drawn[ratings.codes("participant")], "")


def _proposed(
    ratings: Ratings, varied: Sequence[str] | None, sampled: Sequence[str] | None
) -> Design:
    """Propose the parts of the design that are None, and list the columns that are unclear."""
    if ratings.options:  # The chosen rows show the design, with one row for each answer.
        ratings = ratings.without(ratings.values == 0, "")
    candidates = _candidates(ratings, [*(varied or ()), *(sampled or ()), ratings.options])
    if ratings.kind == "choice" and not ratings.options:
        attributes = _attributes(ratings, candidates) if varied is None else list(varied)
        return Design(attributes, list(sampled or ()), varied is not None, sampled is not None)
    return _proposed_among(ratings, candidates, varied, sampled)


def _proposed_among(
    ratings: Ratings,
    candidates: list[str],
    varied: Sequence[str] | None,
    sampled: Sequence[str] | None,
) -> Design:
    planned = [name for name in candidates if _looks_planned(ratings, name)]
    planned = _with_others_drawn_at_random(ratings, planned, candidates)
    if varied is not None:
        items = [name for name in planned if _could_be_sampled(ratings, name, varied)]
        return Design(list(varied), _without_repeats(ratings, items), is_stated=True)

    is_sample_given = sampled is not None
    if sampled is None:
        sampled = [name for name in planned if _is_sampled(ratings, name, planned)]
        sampled = _without_repeats(ratings, sampled)
    factors = _likely_varied(ratings, planned, sampled)
    if not factors and not is_sample_given:
        factors, sampled = list(sampled[:1]), []  # Only the items can be compared.

    def is_settled(name: str) -> bool:
        if name in factors:
            return candidates == [name] or _is_surely_varied(ratings, name, factors)
        # A column that only describes the conditions adds no choice.
        return any(determines(ratings, f, name) for f in filter(_is_named_as_condition, factors))

    unclear = [name for name in candidates if not is_settled(name)]
    return Design(factors, list(sampled), is_sample_stated=is_sample_given, unclear=unclear)


def _candidates(ratings: Ratings, stated: Sequence[str]) -> list[str]:
    """List the factors that could be in the design, apart from those that the author has placed."""
    return [
        name
        for name in varying_factors(ratings)
        if name not in (*ratings.traits, *stated) and not _is_housekeeping(ratings, name)
    ]


def _likely_varied(ratings: Ratings, planned: Sequence[str], sampled: Sequence[str]) -> list[str]:
    """Pick the varied factors: not items, not counterbalancing lists, and not nested in another."""
    factors = [
        name
        for name in planned
        if not any(jointly_determine(ratings, [name], item) for item in sampled)
        and not _is_counterbalancing(ratings, name, planned, sampled)
    ]
    return _in_order(ratings, _without_nested(ratings, factors))


def _is_housekeeping(ratings: Ratings, name: str) -> bool:
    """Whether a column is a position, a counterbalancing list or a weight.

    It must have such a name and hold only codes. A "trial" by jury or by judge is a real factor.
    """
    if not _is_named_as_housekeeping(name):
        return False
    levels = ratings.levels(name)[:MOST_LEVELS]
    return all(_CODE.fullmatch(level) or as_number(level) is not None for level in levels)


def _is_named_as_housekeeping(name: str) -> bool:
    return headings.has_cue("housekeeping", headings.words(name))


def _is_named_as_condition(name: str) -> bool:
    return headings.has_cue("condition", headings.words(name))


def _is_named_as_items(name: str) -> bool:
    """Go by the last word: "vignette" and "job id" name items, but "vignette length" does not."""
    words = re.sub(r" (no|nr|number|name|index)$", "", headings.words(name)).split()
    is_an_id = len(words) > 1 and words[-1] == "id" and not _is_named_as_condition(name)
    return is_an_id or (bool(words) and headings.has_cue("sampled", words[-1]))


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


def _with_others_drawn_at_random(
    ratings: Ratings, planned: Sequence[str], candidates: Sequence[str]
) -> list[str]:
    """In a factorial survey, add the factors whose levels look like answers, such as yes and no.

    Each of its vignettes draws every factor's level at random. So the levels are about equally
    common, and say nothing about who met them or about the other factors. Answers are not so.
    """

    def is_drawn(name: str) -> bool:
        return (
            len(ratings.levels(name)) <= _MANY_ITEMS
            and not is_about_people(ratings, name)
            and not _is_balanced(ratings, name)
            and _is_spread_by_chance(ratings, name, "participant")
        )

    drawn = [name for name in planned if is_drawn(name)]
    if len(drawn) < 2:
        return list(planned)
    return [
        name
        for name in candidates
        if name in planned
        or (
            "?" not in name
            and is_drawn(name)
            and all(_is_spread_by_chance(ratings, name, other) for other in drawn)
        )
    ]


def _is_spread_by_chance(ratings: Ratings, name: str, other: str) -> bool:
    """Whether a column's levels could be equally likely in each level of another column."""
    codes, groups = ratings.codes(name), ratings.codes(other)
    if min(codes.min(), groups.min()) < 0:
        return False
    size = len(ratings.levels(name))
    counts = np.bincount(groups * size + codes, minlength=(groups.max() + 1) * size)
    counts = counts.reshape(-1, size)[np.unique(groups)]
    expected = counts.mean(axis=1, keepdims=True)
    chi_square = ((counts - expected) ** 2 / expected).sum()
    return bool(chdtrc(len(counts) * (size - 1), chi_square) > 0.001)


def _could_be_answers(ratings: Ratings, name: str) -> bool:
    """Whether the column holds numbers or the words of a scale, or is headed by a question."""
    if "?" in name or headings.has_cue("answer", headings.words(name)):
        return True
    return kind_of(ratings.levels(name)[:MOST_LEVELS])[0] not in ("labels", "text")


def _is_balanced(ratings: Ratings, name: str) -> bool:
    """Whether nearly everyone meets the same number of levels, equally often.

    A design does this, and people's answers do not.
    """
    codes, size = ratings.codes(name), len(ratings.levels(name))
    pairs = (ratings.codes("participant") * size + codes)[codes >= 0]
    pairs, times = np.unique(pairs, return_counts=True)
    levels_met = np.bincount(pairs // size)
    commonest_levels, commonest_times = (
        np.bincount(levels_met).argmax(),
        np.bincount(times).argmax(),
    )
    totals = np.bincount(codes[codes >= 0])
    is_regular = (levels_met == commonest_levels).mean() >= 0.8 and (
        times == commonest_times
    ).mean() >= 0.8
    return bool(is_regular and commonest_levels > 1 and totals.max() <= 2 * totals.min())


def _counts_the_rows(ratings: Ratings, name: str) -> bool:
    """Whether a number only counts each person's rows, while what they saw was shuffled."""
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
    """Whether it is a condition, or each person meets it with every level of the other factors."""
    if _is_named_as_housekeeping(name):
        return False
    if _is_named_as_condition(name):
        return True
    others = [factor for factor in factors if factor != name]
    return not jointly_determine(ratings, ["participant", *others], name) and _is_balanced(
        ratings, name
    )


def _could_be_sampled(ratings: Ratings, name: str, factors: Sequence[str]) -> bool:
    """Whether a column could be a sample of items, given that these factors were varied."""
    size = len(ratings.levels(name))
    if jointly_determine(ratings, factors, name) or jointly_determine(
        ratings, [name], "participant"
    ):
        return False
    if _is_named_as_items(name):
        return 3 <= size <= len(ratings) / 2
    is_nested = any(determines(ratings, name, factor) for factor in factors)
    return size >= _MANY_ITEMS and (is_nested or not _is_named_as_condition(name))


def _is_sampled(ratings: Ratings, name: str, planned: Sequence[str]) -> bool:
    """Whether a column is a sample: its items are numbered, many, or several to a condition."""
    levels = ratings.levels(name)
    smaller = [other for other in planned if len(ratings.levels(other)) < len(levels)]
    groups = [other for other in smaller if determines(ratings, name, other)]
    if _is_named_as_condition(name) or not _could_be_sampled(ratings, name, groups):
        return False
    is_numbered = all(re.fullmatch(r"\D{0,12}\d+", level) for level in levels)
    is_drawn = headings.has_cue("drawn", headings.words(name))
    is_many = len(levels) > _MOST_VARIED_LEVELS
    has_several_each = bool(groups) and len(levels) >= _MANY_ITEMS
    is_an_amount = name in ratings.numeric and not _is_named_as_items(name)
    is_a_series = is_numbered and len(levels) >= _MANY_ITEMS and not is_an_amount
    return is_drawn or is_many or has_several_each or is_a_series


def _without_repeats(ratings: Ratings, items: Sequence[str]) -> list[str]:
    """Keep one column for each sample. An item's title and its number are the same sample.

    An amount that describes the items, such as their length, is not a sample.
    """
    chosen: list[str] = []
    for name in sorted(items, key=lambda n: (-len(ratings.levels(n)), not _is_named_as_items(n))):
        finer = [item for item in chosen if determines(ratings, item, name)]
        is_same = any(determines(ratings, name, item) for item in finer)
        is_an_amount = name in ratings.numeric and not _is_named_as_items(name)
        if not (is_same or (finer and is_an_amount)):
            chosen.append(name)
    return chosen


def _is_counterbalancing(
    ratings: Ratings, name: str, planned: Sequence[str], sampled: Sequence[str]
) -> bool:
    """Whether the column is a counterbalancing list.

    Such a list is a group of people that decides which item has which condition. A version that is
    only called A or B, beside another condition, is most likely one too.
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
        jointly_determine(ratings, [name, item], factor)
        and not determines(ratings, name, factor)
        and not determines(ratings, item, factor)
        for item in sampled
        for factor in planned
        if varies(ratings, factor) == "within"
    )


def _without_nested(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """Where one factor determines another, keep the condition, or else the one with more levels."""

    def rank(name: str) -> tuple[bool, int]:
        return not _is_named_as_condition(name), -len(ratings.levels(name))

    chosen: list[str] = []
    for name in sorted(factors, key=rank):
        if not any(determines(ratings, name, k) or determines(ratings, k, name) for k in chosen):
            chosen.append(name)
    return [name for name in factors if name in chosen and len(ratings.levels(name)) <= MOST_LEVELS]


def _in_order(ratings: Ratings, factors: Sequence[str]) -> list[str]:
    """Put first a factor that varies within people, then one between people, then the rest."""
    largest_first = sorted(factors, key=lambda name: -len(ratings.levels(name)))
    within = [name for name in largest_first if varies(ratings, name) == "within"]
    between = [name for name in largest_first if name not in within]
    return within[:1] + between[:1] + within[1:] + between[1:]
