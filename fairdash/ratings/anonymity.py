"""Keeps small groups of people from readers and reports.

Guarded ratings hold the same answers, so an analysis that picks nobody out gives the author's
result. One that does loses its small groups.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.ratings import headings
from fairdash.ratings.structure import (
    FEW_PEOPLE,
    combined_codes,
    determines,
    is_even,
    people_by_cell,
    renumbered,
    varies,
)
from fairdash.ratings.table import Ratings, per_ratings
from fairdash.tables.text import categorical

Indices = NDArray[np.intp]
RULE = "Groups of fewer than five people are not shown."
_DESIGN = re.compile(
    r"file|(experimental |study |order )?"
    r"(cond(itions?)?|arm|version|bedingung|condicion)( \w\w?)?"
)


@per_ratings
def person_columns(ratings: Ratings) -> frozenset[str]:
    """Those marked as about the person, and any other that parts people without being assigned."""
    between = [f for f in ratings.factors if varies(ratings, f) == "between"]
    whole = [f for f in between if ratings.codes(f).min() >= 0 and f not in ratings.traits]
    assigned = [f for f in whole if _is_design(ratings, f)]
    design = [f for f in whole if any(determines(ratings, a, f) for a in assigned)]
    others = [f for f in between if f not in design]
    by_person = ratings.frame.groupby("participant")
    numbers = [name for name in ratings.covariates if by_person[name].nunique().max() <= 1]
    return ratings.traits | {*others, *numbers}


def _is_design(ratings: Ratings, factor: str) -> bool:
    """By its whole name, as a "medical condition" is none; or by its even groups."""
    words = headings.words(factor)
    named = _DESIGN.fullmatch(words) or headings.says("design", words)
    return bool(named) or not ratings.levels(factor)[1:] or is_even(ratings, factor)


def guarded(ratings: Ratings) -> Ratings:
    """As readers get them: marked, with numbers for ids, and without notes on people's columns."""
    return _guarded(ratings) if ratings.guarded is None else ratings


@per_ratings  # its result must not be its argument, or neither would ever be freed
def _guarded(ratings: Ratings) -> Ratings:
    private = frozenset().union(*map(person_columns, [ratings, *ratings.siblings.values()]))
    siblings: dict[str, Ratings] = {}

    def marked(one: Ratings) -> Ratings:
        ids = categorical(one.codes("participant"), (f"P{n + 1}" for n in range(one.participants)))
        notes = [note for note in one.notes if not any(f"“{name}”" in note for name in private)]
        frame = one.frame.assign(participant=ids)
        return replace(one, frame=frame, notes=notes, siblings=siblings, guarded=private)

    siblings |= {name: marked(one) for name, one in ratings.siblings.items()}
    is_listed = ratings.siblings.get(ratings.measure) is ratings
    return siblings[ratings.measure] if is_listed else marked(ratings)


def shown_levels(ratings: Ratings, factor: str) -> list[str]:
    """Even the name of a rare level can point to someone."""
    levels = ratings.levels(factor)
    if not ratings.hides(factor):
        return levels
    people = people_by_cell(ratings, ratings.codes(factor))
    return [level for level, count in zip(levels, people, strict=True) if count >= FEW_PEOPLE]


def without_small_groups(
    ratings: Ratings, factors: Sequence[str], covariates: Sequence[str] = ()
) -> Ratings:
    """For an analysis that parts ratings by `factors`, after its filter."""
    picking = [name for name in dict.fromkeys([*ratings.kept, *factors]) if ratings.hides(name)]
    for name in filter(ratings.hides, covariates):
        _require_spread(ratings, name)
    if not picking:
        return ratings
    cell = combined_codes(ratings, factors)
    blank = np.logical_or.reduce([np.isnan(ratings.numbers(name)) for name in covariates])
    people = people_by_cell(ratings, np.where(blank, -1, cell))
    small = np.pad(people, (0, cell.max() + 1 - len(people)))[cell] < FEW_PEOPLE
    if small.all():
        raise InputError(
            f"Every group here, picked out by {quoted(picking)}, has fewer than five people, so "
            "none is shown. Use fewer factors or filters."
        )
    why = f"groups of fewer than five people picked out by {quoted(picking)}, to protect them"
    return ratings.without(small, why) if small.any() else ratings


def _require_spread(ratings: Ratings, covariate: str) -> None:
    """The slope of a number that nearly everyone shares is the answers of the few who do not."""
    values = ratings.numbers(covariate)
    value = np.where(np.isnan(values), -1, np.unique(values, return_inverse=True)[1])
    people = people_by_cell(ratings, value)
    if 0 < people.sum() - people.max(initial=0) < FEW_PEOPLE:
        raise InputError(f"“{covariate}” sets fewer than five people apart, so it is not used.")


def pooled(ratings: Ratings, covariate: str, band: Indices, rows: Indices | slice) -> Indices:
    """The bands of a covariate for these rows, with any of too few people joined to the next."""
    cell = np.full(len(ratings), -1)
    while ratings.hides(covariate) and band.max():
        cell[rows] = band
        people = people_by_cell(ratings, cell)
        if people.min() >= FEW_PEOPLE:
            break
        at = int(people.argmin())
        band = renumbered(np.where(band == at, at - 1 if at else 1, band))[1]
    return band


def shown_range(ratings: Ratings, covariate: str) -> tuple[float, float]:
    """For readers, it stops short of the few people at each end."""
    values = ratings.numbers(covariate)
    if ratings.hides(covariate):
        each = np.sort(values[np.unique(ratings.codes("participant"), return_index=True)[1]])
        low, high = each[:FEW_PEOPLE][-1], each[-FEW_PEOPLE:][0]
        if low >= high:
            low, high = each.mean() - each.std(), each.mean() + each.std()
        return float(low), float(high)
    return float(values.min()), float(values.max())


def without_person_columns(ratings: Ratings) -> Ratings:
    """For a download: in rows, any two such columns can pick out one person."""
    private = [name for name in ratings.frame if ratings.hides(str(name))]
    notes = ratings.notes + ["Columns about the person are left out."] * bool(private)
    return replace(ratings, frame=ratings.frame.drop(columns=private), notes=notes)
