"""Makes a room's cases from a study's scenarios, and a baseline from the study's ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from fairdash.analyses.measures import measure_of
from fairdash.errors import InputError, quoted
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.scenarios import MOST_SCENARIOS, combinations_in
from fairdash.findings.study import Study
from fairdash.ratings.defaults import default_factors, pooled_over
from fairdash.ratings.structure import varies, varying_factors
from fairdash.ratings.table import Ratings
from fairdash.rooms.questionnaire import (
    EACH_CASE,
    MOST_OPTIONS,
    SCENARIO,
    Baseline,
    BaselineRow,
    Case,
    Levels,
)
from fairdash.stats.summaries import default_cut, distribution, summarise
from fairdash.tables.table import distinct
from fairdash.wording.prose import as_typed

# A study's texts, keyed first by the factors that they are written for, and then by the levels.
_Texts = Mapping[tuple[str, ...], Mapping[Levels, str]]


def why_not_asked(ratings: Ratings) -> str:
    """Why a room cannot ask this measure, or "" if it can."""
    name = quoted([ratings.measure]) if ratings.measure else "The study's measure"
    if ratings.composite:
        return (
            f"{name} is the mean of {len(ratings.composite.items)} items, and a room asks one "
            "question about each scenario. It can ask one of the items."
        )
    if ratings.kind == "choice" and not ratings.options:
        return (
            f"{name} is a choice between profiles that were drawn at random, and a room gives too "
            "few answers to weigh their attributes. Type two profiles as a scenario, and ask a "
            "choice between them."
        )
    if ratings.options in ratings.kept:
        return f"A filter hides some of the options in {quoted([ratings.options])}. Remove it."
    if ratings.options and len(ratings.levels(ratings.options)) > MOST_OPTIONS:
        return f"{name} has more than the {MOST_OPTIONS} options that a room can offer."
    return ""


def as_one_scenario(study: Study) -> tuple[Study, str]:
    """The study with a factor that has one level, and that factor's name.

    A choice among options needs no other factor, but each of a room's cases needs a name.
    """
    ratings = study.ratings
    assert ratings
    factor = distinct([*ratings.frame, SCENARIO])[-1]
    level = pd.Categorical([ratings.measure or "The choice"] * len(ratings))
    design = replace(ratings.design, varied=[*ratings.design.varied, factor])
    frame = ratings.frame.assign(**{factor: level})
    return replace(study, ratings=replace(ratings, frame=frame, design=design, siblings={})), factor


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
        and factor != ratings.options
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
    options = [ratings.options] if ratings.options else []
    hidden = [factor for factor in [*factors, *options] if factor not in released.factors]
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

    rows = _rows(counted, [*factors, *options], EACH_CASE)
    if len(factors) > 1:
        for factor in factors:
            rows += _rows(counted, [factor, *options], factor)
    sentences = []
    if released.measure:
        sentences.append(f"The study's ratings are for {quoted([released.measure])}.")
    sentences += [*caveats, *released.set_aside]
    if pooled := pooled_over(counted, [*factors, *options]):
        sentences.append(f"The study's are pooled over {quoted(pooled, 3)}.")
    return Baseline(origin.kind, origin.name, tuple(rows), " ".join(sentences))


def _rows(ratings: Ratings, factors: Sequence[str], by: str) -> list[BaselineRow]:
    table = summarise(ratings, factors, measure_of(ratings).statistics[0], default_cut(ratings))
    all_counts: list[list[int]] = [[]] * len(table)
    if ratings.kind == "ordinal":
        all_counts = distribution(ratings, factors)["n"].to_numpy().reshape(len(table), -1).tolist()
    all_levels = table[list(factors)].itertuples(index=False, name=None)
    # The rows are stored as JSON, which has null and no NaN.
    estimates = table[["estimate", "low", "high"]].astype(object).where(table.notna(), None)
    return [
        BaselineRow(by, levels, estimate, n, low, high, tuple(counts))
        for levels, (estimate, low, high), n, counts in zip(
            all_levels, estimates.to_numpy(), table["n"].tolist(), all_counts, strict=True
        )
    ]
