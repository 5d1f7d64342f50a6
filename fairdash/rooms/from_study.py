"""A study's scenarios as a room's cases, and its results to show beside the room's."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.scenarios import MOST_SCENARIOS, Scenario, combinations_in
from fairdash.findings.study import Study
from fairdash.ratings.defaults import default_factors, pooled_over
from fairdash.ratings.structure import (
    varies,
    varying_factors,
)
from fairdash.ratings.table import Ratings
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, Case, Found
from fairdash.stats.summaries import default_cut, distribution, summarise
from fairdash.wording.prose import as_typed


def factor_choices(study: Study) -> tuple[list[str], list[str]]:
    """What can tell a study's cases apart, and what does unless the presenter says otherwise."""
    written = list(dict.fromkeys(factor for one in study.texts for factor in one.levels))
    if not (ratings := study.ratings):
        return written, written
    offered = [
        f
        for f in varying_factors(ratings)
        if f not in ratings.traits and (f in written or _is_released_whole(ratings, f))
    ]
    usual = [factor for factor in written if factor in offered]
    if offered and not usual:
        usual = default_factors(ratings, offered)[:2]
    return offered, usual


def _is_released_whole(ratings: Ratings, factor: str) -> bool:
    copy = for_readers(ratings)
    return factor in copy.factors and copy.levels(factor) == ratings.levels(factor)


def between_in(study: Study, factors: Sequence[str]) -> list[str]:
    """Those of which each of the study's participants saw one level."""
    return [f for f in factors if study.ratings and varies(study.ratings, f) == "between"]


def cases_of(study: Study, factors: Sequence[str]) -> list[Case]:
    """Each has the texts that are written for its levels. Any other level is given by name."""
    if study.ratings:
        combinations = combinations_in(study.ratings, factors)
    else:
        whole = [one for one in study.texts if set(factors) <= set(one.levels)]
        combinations = list(dict.fromkeys(tuple(one.levels[f] for f in factors) for one in whole))
    if len(combinations) > MOST_SCENARIOS:
        raise InputError(
            f"{quoted(factors)} make {len(combinations):,} scenarios, and a room takes "
            f"{MOST_SCENARIOS:,}. Choose fewer."
        )
    texts: dict[tuple[str, ...], dict[tuple[str, ...], Scenario]] = {}
    for one in (one for one in study.texts if set(one.levels) <= set(factors)):
        texts.setdefault(tuple(one.levels), {})[tuple(one.levels.values())] = one
    return [Case(row, _text(dict(zip(factors, row, strict=True)), texts)) for row in combinations]


def _text(
    levels: Mapping[str, str], texts: Mapping[tuple[str, ...], Mapping[tuple[str, ...], Scenario]]
) -> str:
    found = [own.get(tuple(levels[f] for f in factors)) for factors, own in texts.items()]
    written = [one for one in found if one]
    rest = [f for f in levels if not any(f in one.levels for one in written)]
    names = [as_typed(f"{f}: {levels[f]}" if len(levels) > 1 else levels[f]) for f in rest]
    return "\n\n".join(filter(None, [*(one.text for one in written), "\n".join(names)]))


def baseline_of(
    ratings: Ratings, factors: Sequence[str], cases: Sequence[Case], caveats: Sequence[str] = ()
) -> Baseline:
    """Of the ratings of these cases alone, so that a factor's totals compare like with like."""
    ratings, origin = for_readers(ratings), ratings.origin  # A hall is told no more than a reader.
    if hidden := [factor for factor in factors if factor not in ratings.factors]:
        return Baseline(
            origin.kind, origin.name, (), f"The study does not release {quoted(hidden)}."
        )
    withheld, shown = ratings.set_aside, ratings.complete(factors)
    asked = pd.MultiIndex.from_frame(shown.frame[list(factors)]).isin([c.levels for c in cases])
    if not asked.any():
        return Baseline(origin.kind, origin.name, (), " ".join(withheld))
    shown = shown if asked.all() else shown.without(~asked, "scenarios not put to the room")
    found = _found(shown, factors, EACH_CASE)
    for factor in factors if len(factors) > 1 else ():
        found += _found(shown, [factor], factor)
    said = [f"The study's ratings are for {quoted([ratings.measure])}."] * bool(ratings.measure)
    said += [*caveats, *withheld]
    if pooled := pooled_over(shown, factors):
        said.append(f"The study's are pooled over {quoted(pooled, 3)}.")
    return Baseline(origin.kind, origin.name, tuple(found), " ".join(said))


def _found(ratings: Ratings, factors: Sequence[str], by: str) -> list[Found]:
    table = summarise(ratings, factors, "share", default_cut(ratings))
    counts = distribution(ratings, factors)["n"].to_numpy().reshape(len(table), -1).tolist()
    levels = table[list(factors)].itertuples(index=False, name=None)
    numbers = table[["estimate", "low", "high"]].astype(object).where(table.notna(), None)
    return [
        Found(by, row, share, sum(own), low, high, tuple(own))
        for row, (share, low, high), own in zip(levels, numbers.to_numpy(), counts, strict=True)
    ]
