"""Makes a room's cases from a study's scenarios, and a baseline from the study's ratings."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.scenarios import MOST_SCENARIOS, combinations_in
from fairdash.findings.study import Study
from fairdash.ratings.defaults import default_factors, pooled_over
from fairdash.ratings.structure import varies, varying_factors
from fairdash.ratings.table import Ratings
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, BaselineRow, Case, Levels
from fairdash.stats.summaries import default_cut, distribution, summarise
from fairdash.wording.prose import as_typed

# A study's texts, keyed first by the factors that they are written for, and then by the levels.
_Texts = Mapping[tuple[str, ...], Mapping[Levels, str]]


def factor_choices(study: Study) -> tuple[list[str], list[str]]:
    """The factors that the cases could differ by, and the ones that are chosen by default."""
    with_texts = list(dict.fromkeys(factor for text in study.texts for factor in text.levels))
    ratings = study.ratings
    if not ratings:
        return with_texts, with_texts
    offered = [
        factor
        for factor in varying_factors(ratings)
        if factor not in ratings.traits
        and (factor in with_texts or _is_released_whole(ratings, factor))
    ]
    default = [factor for factor in with_texts if factor in offered]
    if offered and not default:
        default = default_factors(ratings, offered)[:2]
    return offered, default


def _is_released_whole(ratings: Ratings, factor: str) -> bool:
    """Whether readers see every level of this factor, with none hidden as a small group."""
    released = for_readers(ratings)
    return factor in released.factors and released.levels(factor) == ratings.levels(factor)


def between_in(study: Study, factors: Sequence[str]) -> list[str]:
    """Those of the factors of which each of the study's participants saw only one level."""
    if not study.ratings:
        return []
    return [factor for factor in factors if varies(study.ratings, factor) == "between"]


def cases_of(study: Study, factors: Sequence[str]) -> list[Case]:
    """A case for each combination of these factors' levels that the study has."""
    if study.ratings:
        combinations = combinations_in(study.ratings, factors)
    else:
        complete = [text for text in study.texts if set(factors) <= set(text.levels)]
        rows = (tuple(text.levels[factor] for factor in factors) for text in complete)
        combinations = list(dict.fromkeys(rows))
    if len(combinations) > MOST_SCENARIOS:
        raise InputError(
            f"{quoted(factors)} make {len(combinations):,} scenarios, and a room takes "
            f"{MOST_SCENARIOS:,}. Choose fewer."
        )
    texts: dict[tuple[str, ...], dict[Levels, str]] = {}
    for scenario in study.texts:
        if set(scenario.levels) <= set(factors):
            by_levels = texts.setdefault(tuple(scenario.levels), {})
            by_levels[tuple(scenario.levels.values())] = scenario.text
    return [Case(row, _text(dict(zip(factors, row, strict=True)), texts)) for row in combinations]


def _text(levels: Mapping[str, str], texts: _Texts) -> str:
    """Every text that is written for these levels, and then the name of any level that has none."""
    paragraphs = []
    described: set[str] = set()
    for factors, by_levels in texts.items():
        text = by_levels.get(tuple(levels[factor] for factor in factors))
        if text is not None:
            paragraphs.append(text)
            described.update(factors)
    names = [
        as_typed(f"{factor}: {level}" if len(levels) > 1 else level)
        for factor, level in levels.items()
        if factor not in described
    ]
    paragraphs.append("\n".join(names))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def baseline_of(
    ratings: Ratings, factors: Sequence[str], cases: Sequence[Case], caveats: Sequence[str] = ()
) -> Baseline:
    """The study's totals for each case, and for each level of each factor.

    Only the ratings of these cases count, so that the room is compared with the same scenarios.
    The totals come from the readers' copy, so a room is shown nothing that a reader is not.
    """
    origin = ratings.origin
    released = for_readers(ratings)
    hidden = [factor for factor in factors if factor not in released.factors]
    if hidden:
        caveat = f"The study does not release {quoted(hidden)}."
        return Baseline(origin.kind, origin.name, (), caveat)
    counted = released.complete(factors)
    combinations = pd.MultiIndex.from_frame(counted.frame[list(factors)])
    is_asked = combinations.isin([case.levels for case in cases])
    if not is_asked.any():
        return Baseline(origin.kind, origin.name, (), " ".join(released.set_aside))
    if not is_asked.all():
        counted = counted.without(~is_asked, "scenarios not put to the room")

    rows = _rows(counted, factors, EACH_CASE)
    if len(factors) > 1:
        for factor in factors:
            rows += _rows(counted, [factor], factor)
    sentences = []
    if released.measure:
        sentences.append(f"The study's ratings are for {quoted([released.measure])}.")
    sentences += [*caveats, *released.set_aside]
    if pooled := pooled_over(counted, factors):
        sentences.append(f"The study's are pooled over {quoted(pooled, 3)}.")
    return Baseline(origin.kind, origin.name, tuple(rows), " ".join(sentences))


def _rows(ratings: Ratings, factors: Sequence[str], by: str) -> list[BaselineRow]:
    table = summarise(ratings, factors, "share", default_cut(ratings))
    all_counts = distribution(ratings, factors)["n"].to_numpy().reshape(len(table), -1).tolist()
    all_levels = table[list(factors)].itertuples(index=False, name=None)
    # The rows are stored as JSON, which has null and no NaN.
    estimates = table[["estimate", "low", "high"]].astype(object).where(table.notna(), None)
    return [
        BaselineRow(by, levels, share, sum(counts), low, high, tuple(counts))
        for levels, (share, low, high), counts in zip(
            all_levels, estimates.to_numpy(), all_counts, strict=True
        )
    ]
