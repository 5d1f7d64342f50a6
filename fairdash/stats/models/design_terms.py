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
from fairdash.stats.models.random_terms import PARTICIPANT, RandomTerm, parse_terms
from fairdash.stats.models.sampled_items import sampled_items
from fairdash.stats.models.spec import ModelSpec, names
from fairdash.stats.ordinal.quadrature import needs_quadrature

Random = Literal["design"] | str | Iterable[str] | None
DESIGN: Literal["design"] = "design"
_MORE = 1.1  # times as many; fewer extra than this are stray duplicates


@dataclass(frozen=True)
class Unit:
    """People, or a column of items, with what is measured several times within each."""

    name: str
    effects: Sequence[tuple[str, ...]]
    covariates: Sequence[str]


@dataclass(frozen=True, eq=False)
class Sampling:
    """What an analysis takes as samples: the people, and the design's items."""

    ratings: Ratings
    units: Sequence[Unit]  # people first

    @property
    def terms(self) -> tuple[RandomTerm, ...]:
        """Quadrature needs the participants' intercept as a term by itself, with no slope."""
        terms: list[RandomTerm] = []
        for unit in self.units:
            by_level = unit.name == PARTICIPANT and needs_quadrature(self.ratings)
            terms += _terms(self.ratings, unit, by_level)
        return tuple(terms)

    def lacking(self, model: ModelSpec) -> list[RandomTerm]:
        """Its terms that the model has in no form: a slope and intercepts by level do one job."""

        def jobs(term: RandomTerm) -> set[frozenset[str]]:
            slopes = [*term.slopes, *[()] * term.intercept]
            return {frozenset((*term.group, *slope)) for slope in slopes}

        done = {job for term in model.random for job in jobs(term)}
        return [term for term in self.terms if not jobs(term) <= done]


def specified(
    ratings: Ratings, factors: Iterable[str], covariates: Iterable[str] = (), random: Random = None
) -> ModelSpec:
    model = ModelSpec(names(factors), names(covariates))
    if random is None or (texts := names(random)) == (DESIGN,):
        terms = sampling_of(model.usable(ratings), model).terms
        return replace(model, random=terms, from_design=True, small_sample=True)
    terms = parse_terms(texts)
    with_slopes = [RandomTerm(term.group) for term in terms if term.intercept and term.slopes]
    return ModelSpec(
        model.factors, model.covariates, tuple(t for t in terms if t not in with_slopes)
    )


def sampling_of(ratings: Ratings, model: ModelSpec) -> Sampling:
    """`ratings` are the model's `usable`. Its own random terms play no part."""
    items = sampled_items(ratings, model.factors, model.covariates)
    units = []
    for name in (PARTICIPANT, *items):
        # An effect within a topic is no new term if each of its levels is one finer item.
        effects = [
            effect
            for effect in _repeated_within(ratings, name, model.factors)
            if not any(_same_groups(ratings, [name, *effect], [item]) for item in items)
        ]
        numbers = [c for c in model.covariates if _varies_within(ratings, name, c)]
        units.append(Unit(name, effects, numbers))
    return Sampling(ratings, units)


def _same_groups(ratings: Ratings, first: Sequence[str], second: Sequence[str]) -> bool:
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
            if _MORE * parts <= count <= len(ratings) / _MORE:
                yield effect


def _varies_within(ratings: Ratings, unit: str, covariate: str) -> bool:
    codes, values = combined_codes(ratings, [unit]), ratings.numbers(covariate)
    one_each = np.zeros(codes.max() + 1)
    one_each[codes] = values
    varied = len(np.unique(codes[one_each[codes] != values]))
    return varied >= (_MORE - 1) * len(one_each) and len(values) > 2 * len(one_each)


def _terms(ratings: Ratings, unit: Unit, by_level: bool) -> list[RandomTerm]:
    """One factor of two levels gets a correlated slope. More would need too many correlations."""
    terms = [RandomTerm((unit.name, *effect)) for effect in ((), *unit.effects)]
    sizes = [[len(ratings.levels(name)) for name in effect] for effect in unit.effects]
    if sizes == [[2]] and not by_level:
        terms = [RandomTerm((unit.name,), tuple(unit.effects))]
    return terms + [RandomTerm((unit.name,), ((name,),), False, True) for name in unit.covariates]


def offered_terms(ratings: Ratings, model: ModelSpec) -> dict[RandomTerm, bool]:
    """What a reader may choose among, and whether the design calls for it.

    A slope's intercept is listed by itself too, so that it stays when the slope goes.
    """
    left_out = (*model.factors, *model.covariates, *ratings.traits, *covariate_choices(ratings))
    others = [f for f in ratings.factors if f not in left_out and ratings.levels(f)[2:]]
    sampling = sampling_of(ratings, model)
    called_for = [part for term in sampling.terms for part in (RandomTerm(term.group), term)]
    with_slope = _terms(ratings, sampling.units[0], by_level=False)
    offered = [*called_for, *with_slope, *(RandomTerm((name,)) for name in others)]
    return {term: term in called_for for term in offered}
