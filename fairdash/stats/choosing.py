"""The random terms that a design calls for, and why.

People are a sample, and so are any items. Each gets an intercept, and a term for every effect that
is measured more than once within it: otherwise those repeats would count as fresh evidence.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from fairdash.ratings.design import combinations_of, combined_codes
from fairdash.ratings.sampling import covariate_choices, plural, sampled_items
from fairdash.ratings.table import Ratings
from fairdash.stats.model import ModelSpec, names
from fairdash.stats.terms import PARTICIPANT, RandomTerm, parse_terms

Random = Literal["design"] | str | Iterable[str] | None
DESIGN: Literal["design"] = "design"
_MORE = 1.1  # times as many; fewer extra than this are stray duplicates


@dataclass(frozen=True)
class Design:
    terms: tuple[RandomTerm, ...]
    items: Sequence[str]
    facts: Sequence[str]  # what was repeated, and what was sampled
    reason: str

    @property
    def shortfall(self) -> list[str]:
        """A warning for a model that has only participant intercepts, if it needs more."""
        said = (
            f"The design calls for more than one intercept a person: {'; and '.join(self.facts)}. "
            "Without terms for that, p-values can be far too small. The design's model "
            '(random="design") has them.'
        )
        return [said] * bool(self.facts)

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
    if random is None:
        return model
    if (texts := names(random)) == (DESIGN,):
        terms = design_of(model.usable(ratings), model).terms
        return ModelSpec(model.factors, model.covariates, terms, from_design=True)
    terms = parse_terms(texts)
    with_slopes = [RandomTerm(term.group) for term in terms if term.intercept and term.slopes]
    return ModelSpec(
        model.factors, model.covariates, tuple(t for t in terms if t not in with_slopes)
    )


def design_of(ratings: Ratings, model: ModelSpec) -> Design:
    """`ratings` are the model's `usable`. Its own random terms play no part."""
    items = sampled_items(ratings, model.factors, model.covariates)
    ratings = ratings.complete(items)
    terms: list[RandomTerm] = []
    facts, sentences = [], []
    for unit in (PARTICIPANT, *items):
        repeats = list(_repeated_within(ratings, unit, model.factors))
        numbers = [name for name in model.covariates if _varies_within(ratings, unit, name)]
        terms += _terms(ratings, unit, repeats, numbers)
        movers = _listed(
            [f"“{name}”" for name in (*(r[0] for r in repeats if not r[1:]), *numbers)]
        )
        moves = f"in how {movers} move{'s' * (' and ' not in movers)} them"
        if unit != PARTICIPANT:
            fact = f"the {len(ratings.levels(unit)):,} {plural(unit)} are a sample of possible ones"
            allowance = "them differ" + f", also {moves}" * bool(movers)
        elif movers:
            fact, allowance = (
                _what_each_did(ratings, repeats, numbers, items),
                f"people differ {moves}",
            )
        else:
            continue
        facts.append(fact)
        sentences.append(f"{fact[0].upper()}{fact[1:]}, so the model lets {allowance}.")
    reason = " ".join(sentences) or (
        "Nobody rated a level twice and no items were sampled, so the model only lets some people "
        "rate higher than others."
        if combinations_of(ratings, [PARTICIPANT, *model.factors]) > _MORE * ratings.participants
        else "Each person gave several ratings, so the model lets some rate higher than others."
        if len(ratings) > ratings.participants
        else "Each person gave one rating, and no items were sampled, so each counts by itself."
    )
    return Design(tuple(terms), items, facts, reason)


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


def _terms(
    ratings: Ratings, unit: str, repeats: Sequence[tuple[str, ...]], numbers: Sequence[str]
) -> list[RandomTerm]:
    """One factor of two levels gets a correlated slope. More would need too many correlations."""
    terms = [RandomTerm((unit, *effect)) for effect in ((), *repeats)]
    if len(repeats) == 1 and [len(ratings.levels(name)) for name in repeats[0]] == [2]:
        terms = [RandomTerm((unit,), tuple(repeats))]
    return terms + [RandomTerm((unit,), ((name,),), False, True) for name in numbers]


def _what_each_did(
    ratings: Ratings,
    repeats: Sequence[tuple[str, ...]],
    numbers: Sequence[str],
    items: Sequence[str],
) -> str:
    parts: list[str] = []
    for factor in (effect[0] for effect in repeats if not effect[1:]):
        counts = np.bincount(combined_codes(ratings, [PARTICIPANT, factor]))
        usual = max(round(float(np.median(counts))), 2)
        about = "" if np.ptp(counts) == 0 else "about " if np.median(counts) >= 2 else "up to "
        usual = counts.max() if about == "up to " else usual
        once = items and combinations_of(ratings, [PARTICIPANT, factor, items[0]]) == len(ratings)
        what = (
            f"rated {about}{usual} {plural(items[0])}" if once else f"gave {about}{usual} ratings"
        )
        same_verb = bool(parts) and parts[0].split()[0] == what.split()[0]
        parts.append(f"{what.partition(' ')[2] if same_verb else what} under each “{factor}”")
    parts += [f"met several values of “{name}”" for name in numbers]
    return f"each person {_listed(parts)}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if parts[1:] else parts)


def offered_terms(design: Design, ratings: Ratings, model: ModelSpec) -> dict[RandomTerm, bool]:
    """What a reader may choose among, and whether the design calls for it.

    A slope's intercept is listed by itself too, so that it stays when the slope goes.
    """
    left_out = (*model.factors, *model.covariates, *ratings.traits, *covariate_choices(ratings))
    others = [f for f in ratings.factors if f not in left_out and ratings.levels(f)[2:]]
    called_for = [part for term in design.terms for part in (RandomTerm(term.group), term)]
    offered = [*called_for, *(RandomTerm((name,)) for name in others)]
    return {term: term in called_for for term in offered}
