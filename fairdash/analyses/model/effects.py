"""A mixed model's tests, as `Effect`s in plain words."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from fairdash.analyses.effects.describing import effect_of
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.values import (
    Interval,
    TermTest,
    Values,
    contrast_weights,
    counted_sources,
    too_many_contrasts,
)
from fairdash.analyses.model.comparison import Comparison, higher_first
from fairdash.stats.arrays import Floats
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.tukey import critical_t

Term = tuple[str, ...]


def effects(comparison: Comparison, term: Sequence[str]) -> list[Effect]:
    """The effect of one term, or else of each term that the view compares."""
    ratings = comparison.fit.ratings
    terms = [
        each
        for each in comparison.term_p
        if all(name in comparison.fit.factors and len(ratings.levels(name)) > 1 for name in each)
    ]
    if term:
        terms = [each for each in terms if each == tuple(term)]
    else:
        terms = _compared_terms(comparison, terms)
    return [effect_of(_test(comparison, each)) for each in terms]


def _compared_terms(comparison: Comparison, terms: Sequence[Term]) -> list[Term]:
    """A view of one factor within another is about their interaction, if that is clear."""
    families = comparison.families
    compared = {factor for family in families for factor in (*family.of, *family.within)}
    relevant = [term for term in terms if set(term) <= compared]
    if len(families) == 1 and families[0].within:
        whole = [term for term in relevant if set(term) == compared]
        if whole and comparison.term_p[whole[0]] < comparison.fit.alpha:
            return whole
        return [term for term in relevant if set(term) & set(families[0].of)]
    return relevant


def _test(comparison: Comparison, term: Term) -> TermTest:
    fit = comparison.fit
    plain = Family(term)
    with_control = (f for f in comparison.families if f.of == term and not f.within)
    means = fit.means(next(with_control, plain))
    above = []
    if len(term) == 1:
        levels = means.grid.levels[0]
        pairs = (higher_first(means, int(pair)) for pair in np.flatnonzero(means.p < fit.alpha))
        above = [(levels[high], levels[low]) for high, low in pairs]
    return TermTest(
        sources=partial(_sources, comparison, means),
        p=comparison.term_p[term],
        alpha=fit.alpha,
        above=above,
        has_every_pair=means.family == plain,
        moderators=comparison.moderators(term),
        widest_possible=partial(_widest_possible, comparison, means),
    )


def _sources(comparison: Comparison, means: Means) -> Iterator[Values]:
    """Counted numbers cannot allow for sampled items or covariates, so the model's then lead."""
    fit = comparison.fit
    has_items = len(fit.sampling.units) > 1  # The first unit is the people.
    counted = counted_sources(comparison.quantity, means.family.of, has_intervals=not has_items)
    as_answered = next(counted)
    modelled = _modelled(comparison, means, as_answered)
    if modelled and (has_items or fit.covariates):
        yield modelled
    yield as_answered
    if modelled:
        yield modelled
    yield from counted


def _modelled(comparison: Comparison, means: Means, counted: Values) -> Values | None:
    if not comparison.trusts_quantity:
        return None
    term = list(counted.term)
    expected = comparison.expected(means)[[*term, "estimate", "low", "high"]]
    sizes = counted.table[[*term, "n", "participants"]].astype(dict.fromkeys(term, object))
    table = expected.astype(dict.fromkeys(term, object)).merge(sizes, on=term)
    if table["estimate"].isna().any():
        return None
    interval = partial(_interval, comparison, means)
    return Values(counted.quantity, counted.term, table, interval, is_modelled=True)


def _interval(comparison: Comparison, means: Means, a: str, b: str) -> Interval:
    levels = means.grid.levels[0]
    weights = means.weights[[levels.index(a)]] - means.weights[[levels.index(b)]]
    value, margin = _with_margins(comparison, weights)
    return float(value[0] - margin[0]), float(value[0] + margin[0])


def _widest_possible(comparison: Comparison, means: Means) -> float:
    if not comparison.trusts_quantity or too_many_contrasts(means.grid.shape):
        return np.nan
    if len(means.family.of) == 1:  # These are the intervals that the view's own headline uses.
        return float(comparison.gaps(means)[["low", "high"]].abs().to_numpy().max())
    value, margin = _with_margins(comparison, contrast_weights(means.grid.shape) @ means.weights)
    return float((np.abs(value) + margin).max())


def _with_margins(comparison: Comparison, weights: Floats) -> tuple[Floats, Floats]:
    value, se, df = comparison.combined(weights)
    return value, critical_t(comparison.fit.alpha, df) * se
