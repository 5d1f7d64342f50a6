"""One value says what a model is. Fits, tests, simulations, paragraphs and scripts all read it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.stats.models.cells import CellGrid
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm

MAX_FACTORS = 3
MAX_CELLS = 200
MAX_COVARIATES = 10
MAX_PARTICIPANT_CELLS = 10_000_000


@dataclass(frozen=True)
class ModelSpec:
    """`rating ~ a * b * c + covariates + random terms`, for the ordinal or the linear model."""

    factors: tuple[str, ...]
    covariates: tuple[str, ...] = ()
    random: tuple[RandomTerm, ...] = (PEOPLE,)
    # Terms that the design chose give way to the size limits. Those that were asked for do not.
    from_design: bool = False
    # Whether the tests are t and F tests that allow for the number of items. `clmm`'s are not.
    small_sample: bool = False
    slopes_by: tuple[
        tuple[str, str], ...
    ] = ()  # a covariate, and a factor that its slope differs by

    @classmethod
    def of(
        cls, ratings: Ratings, factors: Iterable[str], covariates: Iterable[str] = ()
    ) -> "ModelSpec":
        """Read the fixed part of a model.

        A covariate that is written as "age:decider" or "age*decider", in either order, gets a slope
        for each level of that factor.
        """
        factors = names(factors)
        read = [_covariate_and_factor(ratings, factors, text) for text in names(covariates)]
        slopes_by = tuple(dict.fromkeys(pair for pair in read if pair[1]))
        with_slopes = dict(slopes_by)
        plain: list[str] = []
        for covariate, _ in read:
            if covariate not in plain or covariate not in with_slopes:
                plain.append(covariate)
        return cls(factors, tuple(plain), slopes_by=slopes_by)

    @property
    def slope_terms(self) -> dict[str, list[str]]:
        """The name of each term that has a covariate in it, and the columns that it multiplies."""
        products = [[name] for name in self.covariates]
        products += [[factor, covariate] for covariate, factor in self.slopes_by]
        return {":".join(columns): columns for columns in products}

    @property
    def is_plain(self) -> bool:
        """Whether it has no covariates, and no random term beyond an intercept for each person."""
        return not self.covariates and self.random in ((), (PEOPLE,))

    @property
    def groups(self) -> list[str]:
        """The factors that only random terms use."""
        named = dict.fromkeys(name for term in self.random for name in term.group)
        return [name for name in named if name not in (PARTICIPANT, *self.factors)]

    def usable(self, ratings: Ratings) -> Ratings:
        """The ratings with no blank factor or covariate, if the model's names make sense in them.

        A blank group is a level of its own: a control arm may have no vignette, and must stay.
        """
        if not 1 <= len(self.factors) <= MAX_FACTORS:
            raise InputError(f"The model takes one to three factors, not {len(self.factors)}.")
        if len(self.covariates) > MAX_COVARIATES:
            raise InputError(
                f"The model takes at most {MAX_COVARIATES} covariates, not {len(self.covariates)}."
            )
        columns = (*self.factors, *self.covariates)
        if twice := [name for name in self.covariates if columns.count(name) > 1]:
            raise InputError(f"{quoted(twice[:1])} is named twice in the model. Name it once.")
        ratings = ratings.complete(self.factors, self.covariates)
        ratings.require(self.groups)
        for term in self.random:
            self._require_slopes(term)
        return ratings

    def grid(self, ratings: Ratings) -> CellGrid:
        """The model's cells in its `usable` ratings, if they are within its limits."""
        grid = CellGrid.of(ratings, self.factors)
        if len(grid) > MAX_CELLS:
            raise InputError(
                f"{quoted(self.factors)} make {len(grid):,} cells, and the model takes at most "
                f"{MAX_CELLS}. Use fewer factors, or filter the ratings first."
            )
        if ratings.participants * (len(grid) + len(ratings.scale)) > MAX_PARTICIPANT_CELLS:
            raise InputError(
                f"{ratings.participants:,} participants and {len(grid)} cells are too many "
                "together: participants × (cells + scale points) may be at most "
                f"{MAX_PARTICIPANT_CELLS:,}. Use fewer factors, or filter the ratings first."
            )
        return grid

    def _require_slopes(self, term: RandomTerm) -> None:
        if other := [n for n in term.moved_by if n not in (*self.factors, *self.covariates)]:
            raise InputError(
                f"“{term}” gives {quoted(other)} a slope, but it is not among the model's factors "
                "or covariates. Add it there, or check its name."
            )
        if term.scaled and (len(term.moved_by) > 1 or term.moved_by[0] not in self.covariates):
            raise InputError(f"In “{term}”, scale() takes one covariate.")
        known = set(map(frozenset, term.slopes))
        for slope in term.slopes:
            parts = set(map(frozenset, combinations(slope, len(slope) - 1)))
            if len(slope) > 1 and not parts <= known:
                raise InputError(
                    f"“{term}” has an interaction without its parts. Join them with *, not :."
                )


def _covariate_and_factor(ratings: Ratings, factors: Sequence[str], text: str) -> tuple[str, str]:
    """Split "age:decider" in two. A column's own name, whatever is in it, has no factor."""
    if text in ratings.numeric:
        return text, ""
    splits = []
    for mark in re.finditer("[:*]", text):
        before, after = text[: mark.start()].strip(), text[mark.end() :].strip()
        splits += [(before, after), (after, before)]
    for covariate, factor in splits:
        if factor in factors:
            return covariate, factor
    if any(covariate in ratings.numeric for covariate, _ in splits):
        raise InputError(
            f"In {quoted([text])}, a slope can differ only by one of the model's factors. "
            f"Choose from {quoted(factors)}."
        )
    return text, ""


def names(given: str | Iterable[str]) -> tuple[str, ...]:
    """Accept one name or several, and return them as a tuple."""
    return (given,) if isinstance(given, str) else tuple(given)
