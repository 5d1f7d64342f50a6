"""The curvature of all the random effects at once: a matrix of blocks, with a border.

Given the items, people are independent. So the effects of one person make a small block, the blocks
are inverted together as a batch, and only the items' Schur complement is dense. Where the items
outnumber the people, the two swap places.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from fairdash.stats.models.random_effects import Effects
from fairdash.stats.ordinal.laplace import Floats, Indices


@dataclass(frozen=True, eq=False)
class Layout:
    """Effects are numbered block by block, and then along the border."""

    blocks: int
    width: int  # of a block; one with fewer effects is padded
    border: int
    index: Indices  # the effects behind each rating: a row for each value of each term

    @classmethod
    def of(cls, terms: Sequence[Effects], ratings: int) -> "Layout":
        choices = [cls._owned_by(owner, terms) for owner in terms]
        none = cls(1, 0, 0, np.zeros((0, ratings), dtype=np.intp))
        return min(choices, key=lambda layout: layout.work, default=none)

    @classmethod
    def _owned_by(cls, owner: Effects, terms: Sequence[Effects]) -> "Layout":
        width, border, places = 0, 0, []
        for term in terms:
            size, home = len(term.names), np.zeros(term.groups, dtype=np.intp)
            home[term.group] = owner.group
            if inside := bool((home[term.group] == owner.group).all()):
                order, counts = np.argsort(home, kind="stable"), np.bincount(home)
                rank = np.empty_like(order)
                rank[order] = np.arange(term.groups) - (counts.cumsum() - counts)[home[order]]
                first, width = width + size * rank[term.group], width + size * int(counts.max())
            else:
                first, border = border + size * term.group, border + size * term.groups
            places += [(inside, first + at) for at in range(size)]
        index = [at + width * (owner.group if inside else owner.groups) for inside, at in places]
        return cls(owner.groups, width, border, np.array(index))

    @property
    def effects(self) -> int:
        return self.blocks * self.width + self.border

    @property
    def entries(self) -> int:
        """How many numbers the matrix is stored in."""
        return self.blocks * self.width * (self.width + self.border) + self.border**2

    @property
    def work(self) -> int:
        return self.entries * (self.width + self.border)

    @cached_property
    def pairs(self) -> list[tuple[int, int, Indices]]:
        """Each pair of rows of `index`, and where each rating's is stored, above the diagonal."""
        inner, row, pairs = self.blocks * self.width, self.width + self.border, []
        for first, second in combinations_with_replacement(range(len(self.index)), 2):
            low, high = np.sort(self.index[[first, second]], axis=0)
            column = np.where(high < inner, high % self.width, high - inner + self.width)
            in_corner = inner * row + (low - inner) * self.border + high - inner
            pairs.append((first, second, np.where(low < inner, low * row + column, in_corner)))
        return pairs

    def parts(self, stored: Floats) -> tuple[Floats, Floats, Floats]:
        """Views of the blocks, the border beside each, and the corner."""
        split = self.entries - self.border**2
        rows = stored[:split].reshape(self.blocks, self.width, self.width + self.border)
        corner = stored[split:].reshape(self.border, self.border)
        return rows[..., : self.width], rows[..., self.width :], corner


class Curvature:
    """The identity plus the ratings' weighted products, ready to solve with."""

    def __init__(self, layout: Layout, loadings: Floats, weight: Floats) -> None:
        self._layout, stored, weighted = layout, np.zeros(layout.entries), loadings * weight
        for first, second, places in layout.pairs:
            products = weighted[first] * loadings[second]
            if first == second:  # the transpose is added below
                products *= 0.5
            np.add.at(stored, places, products)
        blocks, side, corner = layout.parts(stored)
        self._blocks = blocks + blocks.transpose(0, 2, 1) + np.eye(layout.width)
        self._inverse = 1 / self._blocks if layout.width == 1 else np.linalg.inv(self._blocks)
        shape = layout.blocks * layout.width, layout.border
        self._pull = (self._inverse @ side).reshape(shape)
        self._corner = corner + corner.T + np.eye(layout.border)
        self._corner -= side.reshape(shape).T @ self._pull
        self._corner_inverse = np.linalg.inv(self._corner)

    @property
    def log_determinant(self) -> float:
        return float(np.linalg.slogdet(self._blocks)[1].sum() + np.linalg.slogdet(self._corner)[1])

    def solve(self, right: Floats) -> Floats:
        """For a vector, or for each column of a matrix."""
        layout, inner, outer = self._layout, right[: len(self._pull)], right[len(self._pull) :]
        outer = self._corner_inverse @ (outer - self._pull.T @ inner)
        stacked = inner.reshape(layout.blocks, layout.width, *(right.shape[1:] or [1]))
        inner = (self._inverse @ stacked).reshape(inner.shape) - self._pull @ outer
        return np.concatenate([inner, outer])

    def spread(self, loadings: Floats) -> Floats:
        """The inverse times each rating's loadings, at that rating's own effects."""
        layout, stored = self._layout, np.empty(self._layout.entries)
        blocks, side, corner = layout.parts(stored)
        side[:] = -(self._pull @ self._corner_inverse).reshape(side.shape)
        blocks[:] = self._inverse - side @ self._pull.reshape(side.shape).transpose(0, 2, 1)
        corner[:] = self._corner_inverse
        found = np.zeros_like(loadings)
        for first, second, places in layout.pairs:
            covariance = stored[places]
            found[first] += covariance * loadings[second]
            if first != second:
                found[second] += covariance * loadings[first]
        return found
