"""People and items that behave as an ordinal model says, from whom studies can be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.structure import combinations_of, combined_codes, renumbered
from fairdash.ratings.table import Ratings
from fairdash.stats.models.cells import CellGrid, Term
from fairdash.stats.models.random_effects import Effects
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.estimation import estimate
from fairdash.stats.ordinal.laplace import Floats, Indices
from fairdash.tables.text import categorical

MAX_SIMULATED_RATINGS = 50_000
_NEARLY_ALL = 0.75  # of the items that were open to a person


@dataclass(frozen=True)
class Target:
    """A model term or a covariate, or else the contrast between two cells."""

    term: Term | str = ()
    cells: tuple[int, int] = (0, 1)
    adjusted: bool = True  # a contrast's p is Tukey-adjusted over the cells compared


@dataclass(frozen=True, eq=False)
class Population:
    design: Ratings  # who is asked about what; new participants take its people's places in turn
    model: ModelSpec  # by which each new study is analysed
    grid: CellGrid
    thresholds: Floats
    means: Floats
    slopes: Mapping[str, float]  # for an SD of each covariate
    spreads: Sequence[tuple[Effects, Floats]]  # each term, and what turns draws into its effects

    @classmethod
    def fitted(cls, ratings: Ratings, model: ModelSpec) -> "Population":
        ratings = model.usable(ratings)
        outcome = estimate(ratings, model, grid := model.grid(ratings))
        found, empty = outcome.estimates, len(grid) - combinations_of(ratings, model.factors)
        if not outcome.problem or found.unknown.shape[1] > empty:
            raise InputError(
                "The model of these ratings has parts that cannot be estimated, so it cannot be "
                f"simulated. {' '.join(outcome.warnings[:2])}"
            )
        thresholds, means, rest = np.split(found.values, np.cumsum([found.thresholds, len(grid)]))
        slopes = dict(zip(model.covariates, rest, strict=False))
        spreads = [(effects, effects.root(values)) for effects, values in outcome.spreads]
        return cls(ratings, model, grid, thresholds, means, slopes, spreads)

    @classmethod
    def stated(
        cls,
        odds_ratio: float,
        within: bool,
        answers: int,
        points: int,
        sd: float,
        response_sd: float = 0.0,
        item_sd: float = 0.0,
    ) -> "Population":
        """Two conditions, with ratings spread about evenly over the scale.

        With an `item_sd`, a person's answers in a condition are each of another item.
        """
        if item_sd and answers < 2:
            raise InputError("Sampled items need at least two answers a person in a condition.")
        item = np.arange(2 * answers)
        side = item // answers
        codes = {PARTICIPANT: side * (not within), "condition": side, "item": item}
        design = _ratings(codes, {"condition": ["a", "b"]}, {}, np.ones_like(item), points)
        roots = {PEOPLE: np.array([[sd]])}
        if response_sd and within:  # half of each person's own effect falls on either side
            slope = RandomTerm((PARTICIPANT,), (("condition",),))
            roots = {slope: np.array([[sd, -response_sd / 2], [0, response_sd]])}
        roots |= {RandomTerm(("item",)): np.array([[item_sd]])} if item_sd else {}
        below = np.arange(1, points) / points
        variance = sd**2 + item_sd**2 + within * response_sd**2 / 4
        return cls(
            design,
            ModelSpec(("condition",), (), tuple(roots), small_sample=True),
            CellGrid.of(design, ["condition"]),
            np.log(below / (1 - below)) * np.sqrt(1 + 0.346 * variance),
            np.log(odds_ratio) * np.array([-0.5, 0.5]),
            {},
            [(Effects(term, design, (), item), root) for term, root in roots.items()],
        )

    @property
    def item(self) -> str | None:
        """The column whose number of levels a study may change."""
        alone = [term.group[0] for term in self.model.random if not term.group[1:]]
        return next((name for name in alone if name in self.model.groups), None)

    def scaled(self, target: Target, size: float) -> "Population":
        """With the tested effect multiplied by `size`, so that 0 leaves nothing to find."""
        if isinstance(target.term, str):
            return replace(
                self, slopes={**self.slopes, target.term: size * self.slopes[target.term]}
            )
        null = self.means.copy()
        rated = np.unique(self.grid.cell_of(self.design))
        if target.term:
            others = [term for term in self.grid.terms if not set(target.term) <= set(term)]
            design = np.column_stack([np.ones(len(self.grid)), self.grid.design(others)[1]])
            null = design @ np.linalg.lstsq(design[rated], self.means[rated])[0]
        elif not set(target.cells) <= set(rated):
            raise InputError("Nobody rated one of those two cells. Choose another.")
        else:
            null[list(target.cells)] = self.means[list(target.cells)].mean()
        return replace(self, means=null + size * (self.means - null))

    def items_near(self, items: int) -> int:
        """How many a study really has, as each kind of item keeps its share of them."""
        return len(self._stand_ins(items))

    def require_size(self, participants: int, items: int | None = None) -> None:
        each = len(self.design) / self.design.participants
        if items and self.everyone_rates_all:
            each *= items / len(self._kinds)
        if (ratings := round(participants * each)) > MAX_SIMULATED_RATINGS:
            raise InputError(
                f"{participants:,} participants would give {ratings:,} ratings, and a simulated "
                f"study has at most {MAX_SIMULATED_RATINGS:,}. Try fewer."
            )

    def draw(
        self, participants: int, rng: np.random.Generator, items: int | None = None
    ) -> Ratings:
        """New people, and new items: by default, as many as the design has."""
        design, grid = self.design, self.grid
        sessions = [self._sessions[at % len(self._sessions)] for at in range(participants)]
        rows = np.concatenate(sessions)
        person = np.repeat(np.arange(participants), [len(own) for own in sessions])
        numbers = {name: design.numbers(name) for name in self.slopes}
        codes, sources = {}, dict.fromkeys([*numbers, *self.model.groups], rows)
        if items and self.item:
            kept, codes[self.item], like = self._with_items(rows, person, items, rng)
            rows, person = rows[kept], person[kept]
            sources = {name: like if name in self._about_items else rows for name in sources}
        codes = {
            PARTICIPANT: person,
            **{name: design.codes(name)[rows] for name in grid.factors},
            **{name: combined_codes(design, [name])[sources[name]] for name in self.model.groups},
            **codes,
        }
        drawn = {name: values[sources[name]] for name, values in numbers.items()}
        latent = self.means[grid.cell_of(design)[rows]]
        for name, slope in self.slopes.items():
            latent += slope * (drawn[name] - numbers[name].mean()) / numbers[name].std()
        for effects, root in self.spreads:
            group = np.zeros(len(rows), dtype=np.intp)
            for name in effects.term.group:
                group = renumbered(group * (codes[name].max() + 1) + codes[name])[1]
            own = root @ rng.normal(size=(len(root), group.max() + 1))
            values = effects.values_at({**codes, **drawn}.__getitem__, len(rows))
            latent += (values * own[:, group]).sum(axis=0)
        rating = np.searchsorted(self.thresholds, latent + rng.logistic(size=len(rows))) + 1
        levels = dict(zip(grid.factors, grid.levels, strict=True))
        return _ratings(codes, levels, drawn, rating, len(self.thresholds) + 1)

    @cached_property
    def everyone_rates_all(self) -> bool:
        """Then more items mean more ratings a person. Otherwise the same ones spread over them."""
        item, person = self._items, self.design.codes(PARTICIPANT)
        met = np.unique(person * len(self._kinds) + self._kinds[item]) % len(self._kinds)
        rated = combinations_of(self.design, [PARTICIPANT, str(self.item)])
        return bool(rated >= _NEARLY_ALL * np.bincount(self._kinds)[met].sum())

    def _with_items(
        self, rows: Indices, person: Indices, items: int, rng: np.random.Generator
    ) -> tuple[Indices, Indices, Indices]:
        """Which of the rows to take, the new item of each, and a row of the item that it copies."""
        old, stand_ins = self._items, self._stand_ins(items)
        if self.everyone_rates_all:
            kept, new = np.nonzero(old[rows, None] == stand_ins)
        else:
            kind, counts = self._kinds[old[rows]], np.bincount(self._kinds[stand_ins])
            # A person's items of one kind follow each other from a random start, and never repeat.
            own = person * len(counts) + kind
            pairs, pair = np.unique(own * len(self._kinds) + old[rows], return_inverse=True)
            owners = pairs // len(self._kinds)
            rank = (np.arange(len(pairs)) - np.searchsorted(owners, owners))[pair]
            turn = rng.integers(0, 2**30, own.max() + 1)[own]
            kept = np.flatnonzero(rank < counts[kind])
            new = ((counts.cumsum() - counts)[kind] + (rank + turn) % counts[kind])[kept]
        return kept, new, np.unique(old, return_index=True)[1][stand_ins[new]]

    def _stand_ins(self, items: int) -> Indices:
        """For each new item, the design's that it takes after; kind by kind."""
        order = self._mixed_items
        kinds = [order[self._kinds[order] == kind] for kind in range(self._kinds.max() + 1)]
        return np.concatenate(
            [np.resize(own, max(round(items * len(own) / len(order)), 1)) for own in kinds]
        )

    @cached_property
    def _items(self) -> Indices:
        return combined_codes(self.design, [str(self.item)])

    @cached_property
    def _mixed_items(self) -> Indices:
        """Ordered so that the first few come from every list of a Latin square."""
        meeting = combined_codes(self.design, [PARTICIPANT, *self.grid.factors])
        rows = _rows_of_each(self._items)
        return np.array(_evenly_mixed([np.unique(meeting[own]).tobytes() for own in rows]))

    @cached_property
    def _kinds(self) -> Indices:
        """For each item, its levels of the factors that it is nested in."""
        kinds = np.zeros(self._items.max() + 1, dtype=np.intp)
        fixed = [factor for factor in self.grid.factors if factor in self._about_items]
        kinds[self._items] = combined_codes(self.design, fixed)
        return kinds

    @cached_property
    def _about_items(self) -> list[str]:
        """The model's columns that have one value for each item."""
        first = np.unique(self._items, return_index=True)[1][self._items]
        columns = {name: self.design.numbers(name) for name in self.slopes} | {
            name: self.design.codes(name) for name in (*self.grid.factors, *self.model.groups)
        }
        return [name for name, values in columns.items() if (values[first] == values).all()]

    @cached_property
    def _sessions(self) -> list[Indices]:
        """Each person's rows, ordered so that the first few hold each group in proportion."""
        rows, cell = _rows_of_each(self.design.codes(PARTICIPANT)), self.grid.cell_of(self.design)
        return [rows[at] for at in _evenly_mixed([np.sort(cell[own]).tobytes() for own in rows])]


def _rows_of_each(codes: Indices) -> list[Indices]:
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _evenly_mixed(kinds: Sequence[bytes]) -> list[int]:
    """An order in which the first few hold each kind in proportion."""
    alike: dict[bytes, list[int]] = {}
    for at, kind in enumerate(kinds):
        alike.setdefault(kind, []).append(at)
    rng = np.random.default_rng(0)
    placed = [
        ((rank + start) / len(own), int(at))
        for own, start in zip(alike.values(), rng.random(len(alike)), strict=True)
        # Shuffled, as a file may be sorted by a covariate.
        for rank, at in enumerate(rng.permutation(own))
    ]
    return [at for _, at in sorted(placed)]


def _ratings(
    codes: Mapping[str, Indices],
    levels: Mapping[str, Sequence[str]],
    numbers: Mapping[str, Floats],
    rating: Indices,
    points: int,
) -> Ratings:
    """A column that has no `levels` is numbered."""
    coded = {
        name: categorical(own, levels.get(name) or map(str, range(own.max() + 1)))
        for name, own in codes.items()
    }
    frame = pd.DataFrame(
        {PARTICIPANT: coded.pop(PARTICIPANT), "rating": rating, **coded, **numbers}
    )
    scale = [str(point + 1) for point in range(points)]
    design = Design(list(levels), [name for name in coded if name not in levels], is_stated=True)
    return Ratings(frame, scale, [], Origin("Simulated", "a planned study"), design=design)
