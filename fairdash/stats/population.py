"""People and items that behave as a mixed model says, from whom studies can be drawn."""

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
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.linear import estimation as linear
from fairdash.stats.models.cells import CellGrid, Term
from fairdash.stats.models.outcome import MixedOutcome
from fairdash.stats.models.random_effects import Effects
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.models.slopes import Slope, slope_values, slopes_of
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal import estimation as ordinal
from fairdash.tables.text import categorical

MAX_SIMULATED_RATINGS = 50_000
_NEARLY_ALL = 0.75  # of the items that were open to a person


@dataclass(frozen=True)
class Target:
    """What a simulation tests: a model term, a covariate, or else a contrast of two cells."""

    term: Term | str = ()
    cells: tuple[int, int] = (0, 1)
    adjusted: bool = True  # a contrast's p is Tukey-adjusted over the cells compared


@dataclass(frozen=True, eq=False)
class PointsOfAScale:
    """Ordinal answers: a latent score, with logistic noise, falls between two thresholds."""

    thresholds: Floats

    def draw(self, latent: Floats, rng: np.random.Generator) -> Indices:
        return np.searchsorted(self.thresholds, latent + rng.logistic(size=len(latent))) + 1

    @property
    def scale(self) -> list[str]:
        return [str(point + 1) for point in range(len(self.thresholds) + 1)]


@dataclass(frozen=True)
class Measurements:
    """Continuous answers: a latent score with normal noise. They have no ends to pile up at."""

    residual_sd: float

    def draw(self, latent: Floats, rng: np.random.Generator) -> Floats:
        return latent + rng.normal(0, self.residual_sd, len(latent))

    @property
    def scale(self) -> list[str]:
        return []


@dataclass(frozen=True, eq=False)
class Population:
    """The true model of a simulation, and the design by which studies are drawn from it."""

    design: Ratings  # who is asked about what; new participants take its people's places in turn
    model: ModelSpec  # by which each new study is analysed
    grid: CellGrid
    means: Floats
    slopes: Mapping[Slope, float]
    # Each term, and the matrix that turns standard normal draws into its effects.
    random_terms: Sequence[tuple[Effects, Floats]]
    answers: PointsOfAScale | Measurements

    @classmethod
    def fitted(cls, ratings: Ratings, model: ModelSpec) -> "Population":
        """Fit the model to these ratings, and take its estimates as the truth.

        The model is linear for continuous ratings, and ordinal for the points of a scale.
        """
        if ratings.kind == "choice":
            raise InputError("Studies can be simulated from ratings, but not from choices.")
        ratings = model.usable(ratings)
        grid = model.grid(ratings)
        estimate = linear.estimate if ratings.kind == "continuous" else ordinal.estimate
        outcome: MixedOutcome = estimate(ratings, model, grid)
        estimates = outcome.estimates
        empty_cells = len(grid) - combinations_of(ratings, model.factors)
        if not outcome.problem or estimates.unknown.shape[1] > empty_cells:
            raise InputError(
                "The model of these ratings has parts that cannot be estimated, so it cannot be "
                f"simulated. {' '.join(outcome.warnings[:2])}"
            )
        thresholds, means, rest = np.split(
            estimates.values, np.cumsum([estimates.thresholds, len(grid)])
        )
        slopes = dict(zip(slopes_of(model, ratings), rest, strict=False))
        spreads = [(effects, effects.root(values)) for effects, values in outcome.random_terms]
        answers: PointsOfAScale | Measurements = PointsOfAScale(thresholds)
        if isinstance(outcome, linear.LinearOutcome):
            answers = Measurements(outcome.residual_sd)
        return cls(ratings, model, grid, means, slopes, spreads, answers)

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
        """Make a population of two conditions from stated figures, with evenly used scale points.

        `within` says whether each person meets both conditions, and `answers` is how many ratings
        they give in one. The SDs are in log odds: of people's intercepts, of their response to the
        condition, and of the items. With an `item_sd`, each of a person's answers is of another
        item.
        """
        below = np.arange(1, points) / points
        # Random effects flatten the logistic by about √(1 + 0.346 × variance) (Zeger et al. 1988),
        # so the thresholds are widened by as much.
        variance = _stated_variance(within, sd, response_sd, item_sd)
        scale = PointsOfAScale(np.log(below / (1 - below)) * np.sqrt(1 + 0.346 * variance))
        effect = np.log(odds_ratio)
        return cls._of_two_conditions(effect, scale, within, answers, sd, response_sd, item_sd)

    @classmethod
    def stated_continuous(
        cls,
        d: float,
        within: bool,
        answers: int,
        sd: float,
        response_sd: float = 0.0,
        item_sd: float = 0.0,
    ) -> "Population":
        """Like `stated`, for a continuous answer whose noise has an SD of 1.

        `d` is the difference between the conditions, over the total SD of one answer.
        """
        effect = d * np.sqrt(1 + _stated_variance(within, sd, response_sd, item_sd))
        noise = Measurements(residual_sd=1.0)
        return cls._of_two_conditions(effect, noise, within, answers, sd, response_sd, item_sd)

    @classmethod
    def _of_two_conditions(
        cls,
        effect: float,
        kind: PointsOfAScale | Measurements,
        within: bool,
        answers: int,
        sd: float,
        response_sd: float,
        item_sd: float,
    ) -> "Population":
        if item_sd and answers < 2:
            raise InputError("Sampled items need at least two answers a person in a condition.")
        item = np.arange(2 * answers)
        side = item // answers
        person = np.zeros_like(side) if within else side
        codes = {PARTICIPANT: person, "condition": side, "item": item}
        design = _ratings(codes, {"condition": ["a", "b"]}, {}, np.ones_like(item), kind.scale)
        if not within:
            response_sd = 0.0
        roots = {PEOPLE: np.array([[sd]])}
        if response_sd:  # half of each person's own effect falls on either side
            slope = RandomTerm((PARTICIPANT,), (("condition",),))
            roots = {slope: np.array([[sd, -response_sd / 2], [0, response_sd]])}
        if item_sd:
            roots[RandomTerm(("item",))] = np.array([[item_sd]])
        return cls(
            design,
            ModelSpec(("condition",), (), tuple(roots), small_sample=True),
            CellGrid.of(design, ["condition"]),
            effect * np.array([-0.5, 0.5]),
            {},
            [(Effects(term, design, (), item), root) for term, root in roots.items()],
            kind,
        )

    @property
    def item(self) -> str | None:
        """The column whose number of levels a study may change."""
        alone = [term.group[0] for term in self.model.random if len(term.group) == 1]
        return next((name for name in alone if name in self.model.groups), None)

    def scaled(self, target: Target, size: float) -> "Population":
        """Multiply the tested effect by `size`. A size of 0 leaves nothing to find."""
        if isinstance(target.term, str):
            return replace(
                self, slopes=self._scaled_slopes(self.model.slope_terms[target.term], size)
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
        slopes = self.slopes
        if target.term:
            slopes = self._scaled_slopes([self.grid.factors[f] for f in target.term], size)
        return replace(self, means=null + size * (self.means - null), slopes=slopes)

    def _scaled_slopes(self, columns: Sequence[str], size: float) -> dict[Slope, float]:
        """Scale the slopes of every term that has all these columns.

        Where only the differences between levels shrink, the average slope stays as it is.
        """
        scaled = dict(self.slopes)
        for slope, value in self.slopes.items():
            if not set(columns) <= set(slope.columns):
                continue
            scaled[slope] = size * value
            if slope.factor in columns:
                share = float(np.mean(self.design.codes(slope.factor) == slope.level))
                scaled[Slope(slope.covariate)] += (1 - size) * value * share
        return scaled

    def items_near(self, items: int) -> int:
        """How many items a study gets when `items` are asked for, as each kind keeps its share."""
        return len(self._item_templates(items))

    def require_size(self, participants: int, items: int | None = None) -> None:
        """Refuse a study that would have too many ratings to simulate."""
        per_person = len(self.design) / self.design.participants
        if items and self.everyone_rates_all:
            per_person *= items / len(self._kinds)
        ratings = round(participants * per_person)
        if ratings > MAX_SIMULATED_RATINGS:
            raise InputError(
                f"{participants:,} participants would give {ratings:,} ratings, and a simulated "
                f"study has at most {MAX_SIMULATED_RATINGS:,}. Try fewer."
            )

    def draw(
        self, participants: int, rng: np.random.Generator, items: int | None = None
    ) -> Ratings:
        """Draw a study of new people and new items. By default it has the design's item count."""
        design, grid = self.design, self.grid
        sessions = [self._sessions[new % len(self._sessions)] for new in range(participants)]
        rows = np.concatenate(sessions)  # the row of the design that each new rating copies
        person = np.repeat(np.arange(participants), [len(session) for session in sessions])
        source_rows = dict.fromkeys([*self.model.covariates, *self.model.groups], rows)
        new_items = {}
        if items and self.item:
            taken, new_items[self.item], item_rows = self._with_items(rows, person, items, rng)
            rows, person = rows[taken], person[taken]
            source_rows = {
                name: item_rows if name in self._about_items else rows for name in source_rows
            }

        codes = {PARTICIPANT: person}
        for name in grid.factors:
            codes[name] = design.codes(name)[rows]
        for name in self.model.groups:
            codes[name] = combined_codes(design, [name])[source_rows[name]]
        codes |= new_items
        covariates = {
            name: design.numbers(name)[source_rows[name]] for name in self.model.covariates
        }

        latent = self._draw_latent(grid.cell_of(design)[rows], codes, covariates, rng)
        rating = self.answers.draw(latent, rng)
        levels = dict(zip(grid.factors, grid.levels, strict=True))
        return _ratings(codes, levels, covariates, rating, self.answers.scale)

    def _draw_latent(
        self,
        cell: Indices,
        codes: Mapping[str, Indices],
        covariates: Mapping[str, Floats],
        rng: np.random.Generator,
    ) -> Floats:
        """Add up each rating's cell mean, covariates and new random effects."""
        columns = {**codes, **covariates}.__getitem__
        multiplied = slope_values(list(self.slopes), self.design, columns, len(cell))
        latent: Floats = self.means[cell] + np.array(list(self.slopes.values())) @ multiplied
        for effects, root in self.random_terms:
            group = np.zeros(len(cell), dtype=np.intp)
            for name in effects.term.group:
                group = renumbered(group * (codes[name].max() + 1) + codes[name])[1]
            by_group = root @ rng.normal(size=(len(root), group.max() + 1))
            values = effects.values_at(columns, len(cell))
            latent += (values * by_group[:, group]).sum(axis=0)
        return latent

    @cached_property
    def everyone_rates_all(self) -> bool:
        """Whether people rate nearly all the items that are open to them.

        If so, more items mean more ratings a person. If not, the same number of ratings spreads
        over more items.
        """
        item = self._items
        person = self.design.codes(PARTICIPANT)
        kinds_met = np.unique(person * len(self._kinds) + self._kinds[item]) % len(self._kinds)
        rated = combinations_of(self.design, [PARTICIPANT, str(self.item)])
        return bool(rated >= _NEARLY_ALL * np.bincount(self._kinds)[kinds_met].sum())

    def _with_items(
        self, rows: Indices, person: Indices, items: int, rng: np.random.Generator
    ) -> tuple[Indices, Indices, Indices]:
        """Give the rows new items.

        Return which of the rows to take, the new item of each, and a row of the design's item that
        it copies.
        """
        old = self._items
        templates = self._item_templates(items)
        if self.everyone_rates_all:
            taken, new = np.nonzero(old[rows, None] == templates)
        else:
            kind = self._kinds[old[rows]]
            counts = np.bincount(self._kinds[templates])
            # A person's items of one kind follow each other from a random start, and never repeat.
            person_kind = person * len(counts) + kind
            pairs, pair = np.unique(person_kind * len(self._kinds) + old[rows], return_inverse=True)
            owners = pairs // len(self._kinds)
            rank = (np.arange(len(pairs)) - np.searchsorted(owners, owners))[pair]
            random_start = rng.integers(0, 2**30, person_kind.max() + 1)[person_kind]
            taken = np.flatnonzero(rank < counts[kind])
            new = ((counts.cumsum() - counts)[kind] + (rank + random_start) % counts[kind])[taken]
        return taken, new, np.unique(old, return_index=True)[1][templates[new]]

    def _item_templates(self, items: int) -> Indices:
        """For each new item, pick the design's item that it copies, one kind after another."""
        order = self._mixed_items
        kinds = [order[self._kinds[order] == kind] for kind in range(self._kinds.max() + 1)]
        return np.concatenate(
            [
                np.resize(of_kind, max(round(items * len(of_kind) / len(order)), 1))
                for of_kind in kinds
            ]
        )

    @cached_property
    def _items(self) -> Indices:
        return combined_codes(self.design, [str(self.item)])

    @cached_property
    def _mixed_items(self) -> Indices:
        """The design's items, ordered so that the first few come from every list of a
        Latin square."""
        person_cell = combined_codes(self.design, [PARTICIPANT, *self.grid.factors])
        rows = _rows_of_each(self._items)
        return np.array(
            _evenly_mixed([np.unique(person_cell[item_rows]).tobytes() for item_rows in rows])
        )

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
        columns = {name: self.design.numbers(name) for name in self.model.covariates} | {
            name: self.design.codes(name) for name in (*self.grid.factors, *self.model.groups)
        }
        return [name for name, values in columns.items() if (values[first] == values).all()]

    @cached_property
    def _sessions(self) -> list[Indices]:
        """Each person's rows, ordered so that the first few hold each group in proportion."""
        sessions = _rows_of_each(self.design.codes(PARTICIPANT))
        cell = self.grid.cell_of(self.design)
        cells_met = [np.sort(cell[rows]).tobytes() for rows in sessions]
        return [sessions[person] for person in _evenly_mixed(cells_met)]


def _stated_variance(within: bool, sd: float, response_sd: float, item_sd: float) -> float:
    """The variance that the random effects of a stated population add to one answer."""
    return sd**2 + item_sd**2 + (response_sd**2 / 4 if within else 0)


def _rows_of_each(codes: Indices) -> list[Indices]:
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _evenly_mixed(kinds: Sequence[bytes]) -> list[int]:
    """An order in which the first few hold each kind in proportion."""
    alike: dict[bytes, list[int]] = {}
    for position, kind in enumerate(kinds):
        alike.setdefault(kind, []).append(position)
    rng = np.random.default_rng(0)
    placed = [
        ((rank + start) / len(members), int(position))
        for members, start in zip(alike.values(), rng.random(len(alike)), strict=True)
        # Shuffled, as a file may be sorted by a covariate.
        for rank, position in enumerate(rng.permutation(members))
    ]
    return [position for _, position in sorted(placed)]


def _ratings(
    codes: Mapping[str, Indices],
    levels: Mapping[str, Sequence[str]],
    numbers: Mapping[str, Floats],
    rating: Indices | Floats,
    scale: list[str],
) -> Ratings:
    """Build simulated ratings from codes. A column that has no `levels` gets numbers for
    its names. With no `scale`, the ratings are continuous."""
    coded = {
        name: categorical(column, levels.get(name) or map(str, range(column.max() + 1)))
        for name, column in codes.items()
    }
    frame = pd.DataFrame(
        {PARTICIPANT: coded.pop(PARTICIPANT), "rating": rating, **coded, **numbers}
    )
    design = Design(list(levels), [name for name in coded if name not in levels], is_stated=True)
    origin = Origin("Simulated", "a planned study")
    return Ratings(
        frame, scale, [], origin, design=design, kind="ordinal" if scale else "continuous"
    )
