"""What a study's measures have between them. Each can have factors that the others lack."""

from collections.abc import Iterable
from itertools import chain

from fairdash.ratings.design import Design
from fairdash.ratings.structure import varying_factors
from fairdash.ratings.table import Ratings


def measure_named(ratings: Ratings, name: str) -> Ratings:
    """The ratings of the measure that a finding names. A lone measure has the name ""."""
    return ratings if name in ("", ratings.measure) else ratings.measuring(name)


def every_measure(ratings: Ratings) -> list[Ratings]:
    """The ratings of each measure, starting with these."""
    return [ratings, *(other for other in ratings.each_measure().values() if other is not ratings)]


def is_mixed(ratings: Ratings) -> bool:
    """Whether the study has several measures, and they are not all single Likert items."""
    return any(measure.kind != "ordinal" for measure in ratings.siblings.values())


def measures_with(ratings: Ratings, *columns: str) -> list[Ratings]:
    """The measures that have all of these factors or covariates."""
    return [
        measure
        for measure in every_measure(ratings)
        if all(column in measure.frame for column in columns)
    ]


def all_factors(ratings: Ratings) -> list[str]:
    return _in_any(measure.factors for measure in every_measure(ratings))


def all_varying_factors(ratings: Ratings) -> list[str]:
    """The factors that have several levels in some measure."""
    return _in_any(map(varying_factors, every_measure(ratings)))


def all_columns(ratings: Ratings) -> list[str]:
    """The factors of every measure, followed by their covariates."""
    covariates = (measure.covariates for measure in every_measure(ratings))
    return _in_any([all_factors(ratings), *covariates])


def all_levels(ratings: Ratings, factor: str) -> list[str]:
    """A factor's levels in any measure. The list is empty if no measure has that factor."""
    measures = every_measure(ratings)
    return _in_any(measure.levels(factor) for measure in measures if factor in measure.factors)


def option_factors(ratings: Ratings) -> list[str]:
    """The factors that name the options of the study's choices."""
    return _in_any([measure.options] for measure in every_measure(ratings) if measure.options)


def whole_design(ratings: Ratings) -> Design:
    """What was varied or sampled for any measure. A choice's options need no stating."""
    designs = [measure.design for measure in every_measure(ratings)]
    options = option_factors(ratings)
    varied = [name for name in _in_any(design.varied for design in designs) if name not in options]
    sampled = _in_any(design.sampled for design in designs)
    return Design(varied, sampled, is_stated=ratings.design.is_stated)


def _in_any(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
