"""The random terms that a design calls for.

People are a sample, and so are any items. Each gets an intercept, and a term for every effect that
is measured more than once within it: otherwise those repeats would count as fresh evidence.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from fairdash.ratings.defaults import covariate_choices
from fairdash.ratings.structure import combinations_of, combined_codes
from fairdash.ratings.table import Ratings
from fairdash.stats.models.few_ratings import has_few_ratings_each
from fairdash.stats.models.random_terms import PARTICIPANT, RandomTerm, parse_terms
from fairdash.stats.models.sampled_items import sampled_items
from fairdash.stats.models.spec import ModelSpec, names

Random = Literal["design"] | str | Iterable[str] | None
DESIGN: Literal["design"] = "design"
# One count must be this many times another to be really larger. A few duplicated rows fall short.
_CLEARLY_MORE = 1.1


@dataclass(frozen=True)
class Unit:
    """People, or a column of items, with what is measured several times within each."""

    name: str
    effects: Sequence[tuple[str, ...]]
    covariates: Sequence[str]
    slopes_by: Sequence[tuple[str, str]] = ()  # a covariate, and a factor that its slope differs by


@dataclass(frozen=True, eq=False)
class Sampling:
    """What an analysis takes as samples: the people, and the design's items."""

    ratings: Ratings
    units: Sequence[Unit]  # people first

    @property
    def terms(self) -> tuple[RandomTerm, ...]:
        """The random terms that the design calls for.

        With few ratings a person, people get intercepts by level in place of a slope, because
        quadrature needs their intercept as a term by itself.
        """
        terms: list[RandomTerm] = []
        for unit in self.units:
            by_level = unit.name == PARTICIPANT and has_few_ratings_each(self.ratings)
            terms += _terms(self.ratings, unit, by_level)
        return tuple(terms)

    def lacking(self, model: ModelSpec) -> list[RandomTerm]:
        """List the design's terms that the model does not have in any form.

        A slope and intercepts by level count as the same, since they allow for the same variation.
        """
        covered = {source for term in model.random for source in _sources_of_variation(term)}
        return [term for term in self.terms if not _sources_of_variation(term) <= covered]


def _sources_of_variation(term: RandomTerm) -> set[frozenset[str]]:
    """For each of a term's effects, the columns that it varies with."""
    sources = {frozenset((*term.group, *slope)) for slope in term.slopes}
    if term.intercept:
        sources.add(frozenset(term.group))
    return sources


def specified(
    ratings: Ratings, factors: Iterable[str], covariates: Iterable[str] = (), random: Random = None
) -> ModelSpec:
    """Build a model's specification. `random` lists terms in R's spelling, or is None or "design"
    for those that the design calls for."""
    model = ModelSpec.of(ratings, factors, covariates)
    texts = (DESIGN,) if random is None else names(random)
    if texts == (DESIGN,):
        terms = sampling_of(model.usable(ratings), model).terms
        return replace(model, random=terms, from_design=True, small_sample=True)
    terms = parse_terms(texts)
    # A term with an intercept and slopes makes a separate intercept for its group redundant.
    redundant = [RandomTerm(term.group) for term in terms if term.intercept and term.slopes]
    return replace(model, random=tuple(term for term in terms if term not in redundant))


def sampling_of(ratings: Ratings, model: ModelSpec) -> Sampling:
    """Find what is sampled, and what is repeated within each sample.

    `ratings` must come from `model.usable`. The model's own random terms play no part.
    """
    items = sampled_items(ratings, model.factors, model.covariates)
    units = []
    for name in (PARTICIPANT, *items):
        # An effect within a topic is no new term if each of its levels is one finer item.
        effects = [
            effect
            for effect in _repeated_within(ratings, name, model.factors)
            if not any(_same_groups(ratings, [name, *effect], [item]) for item in items)
        ]
        numbers = [c for c in model.covariates if _varies_within(ratings, [name], c)]
        slopes_by = [
            (covariate, factor)
            for covariate, factor in model.slopes_by
            if (factor,) in effects and _varies_within(ratings, [name, factor], covariate)
        ]
        units.append(Unit(name, effects, numbers, slopes_by))
    return Sampling(ratings, units)


def _same_groups(ratings: Ratings, first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two sets of columns divide the ratings in the same way."""
    return len({combinations_of(ratings, each) for each in (first, second, [*first, *second])}) == 1


def _repeated_within(
    ratings: Ratings, unit: str, factors: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """The effects that vary within the unit, with several ratings at each of their levels."""
    counts: dict[tuple[str, ...], int] = {(): combinations_of(ratings, [unit])}
    for size in range(1, len(factors) + 1):
        for effect in combinations(factors, size):
            counts[effect] = count = combinations_of(ratings, [unit, *effect])
            parts = max(counts[part] for part in combinations(effect, size - 1))
            if _CLEARLY_MORE * parts <= count <= len(ratings) / _CLEARLY_MORE:
                yield effect


def _varies_within(ratings: Ratings, unit: Sequence[str], covariate: str) -> bool:
    """Whether a covariate varies within a tenth of the units, with over two ratings each."""
    codes, values = combined_codes(ratings, unit), ratings.numbers(covariate)
    value_of_unit = np.zeros(codes.max() + 1)
    value_of_unit[codes] = values
    varied = len(np.unique(codes[value_of_unit[codes] != values]))
    return varied >= (_CLEARLY_MORE - 1) * len(value_of_unit) and len(values) > 2 * len(
        value_of_unit
    )


def _terms(ratings: Ratings, unit: Unit, by_level: bool) -> list[RandomTerm]:
    """Write one unit's terms.

    One factor of two levels gets a correlated slope. Anything more would need too many
    correlations, so it gets intercepts by level.
    """
    terms = [RandomTerm((unit.name, *effect)) for effect in ((), *unit.effects)]
    sizes = [[len(ratings.levels(name)) for name in effect] for effect in unit.effects]
    if sizes == [[2]] and not by_level:
        terms = [RandomTerm((unit.name,), tuple(unit.effects))]
    for name in unit.covariates:
        terms.append(RandomTerm((unit.name,), ((name,),), intercept=False, scaled=True))
    for name, factor in unit.slopes_by:
        terms.append(RandomTerm((unit.name, factor), ((name,),), intercept=False, scaled=True))
    return terms


def offered_terms(ratings: Ratings, model: ModelSpec) -> dict[RandomTerm, bool]:
    """List the terms that a visitor may choose among, and whether the design calls for each.

    A slope's intercept is listed by itself too, so that it stays when the slope goes.
    """
    left_out = (*model.factors, *model.covariates, *ratings.traits, *covariate_choices(ratings))
    others = [f for f in ratings.factors if f not in left_out and len(ratings.levels(f)) > 2]
    sampling = sampling_of(ratings, model)
    called_for = [part for term in sampling.terms for part in (RandomTerm(term.group), term)]
    with_slope = _terms(ratings, sampling.units[0], by_level=False)
    offered = [*called_for, *with_slope, *(RandomTerm((name,)) for name in others)]
    return {term: term in called_for for term in offered}
