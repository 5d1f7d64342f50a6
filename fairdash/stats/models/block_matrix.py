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

from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.models.random_effects import Effects


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each random effect sits in the matrix.

    The effects are numbered block by block, and then along the border.
    """

    blocks: int
    width: int  # of a block; one with fewer effects is padded
    border: int
    index: Indices  # the effects behind each rating: a row for each value of each term

    @classmethod
    def of(cls, terms: Sequence[Effects], ratings: int) -> "Layout":
        """Try each term's groups as the blocks, and take the layout that needs the least work."""
        choices = [cls._blocked_by(owner, terms) for owner in terms]
        empty = cls(1, 0, 0, np.zeros((0, ratings), dtype=np.intp))
        return min(choices, key=lambda layout: layout.work, default=empty)

    @classmethod
    def _blocked_by(cls, owner: Effects, terms: Sequence[Effects]) -> "Layout":
        """Make a block for each of `owner`'s groups.

        A term that is nested in those groups goes into the blocks. Any other goes into the border.
        """
        width = border = 0
        places = []
        for term in terms:
            size = len(term.names)
            block_of_group = np.zeros(term.groups, dtype=np.intp)
            block_of_group[term.group] = owner.group
            is_nested = bool((block_of_group[term.group] == owner.group).all())
            if is_nested:
                order = np.argsort(block_of_group, kind="stable")
                counts = np.bincount(block_of_group)
                starts = counts.cumsum() - counts
                rank_in_block = np.empty_like(order)
                rank_in_block[order] = np.arange(term.groups) - starts[block_of_group[order]]
                first = width + size * rank_in_block[term.group]
                width += size * int(counts.max())
            else:
                first = border + size * term.group
                border += size * term.groups
            places += [(is_nested, first + effect) for effect in range(size)]
        index = [
            place + width * (owner.group if is_nested else owner.groups)
            for is_nested, place in places
        ]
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
        """A rough count of the operations that it takes to factor the matrix."""
        return self.entries * (self.width + self.border)

    @cached_property
    def pairs(self) -> list[tuple[int, int, Indices]]:
        """For each pair of rows of `index`, the place where each rating's product is stored.

        Only entries on or above the diagonal are stored.
        """
        in_blocks = self.blocks * self.width
        row_length = self.width + self.border
        pairs = []
        for first, second in combinations_with_replacement(range(len(self.index)), 2):
            low, high = np.sort(self.index[[first, second]], axis=0)
            column = np.where(high < in_blocks, high % self.width, high - in_blocks + self.width)
            in_corner = in_blocks * row_length + (low - in_blocks) * self.border + high - in_blocks
            pairs.append(
                (first, second, np.where(low < in_blocks, low * row_length + column, in_corner))
            )
        return pairs

    def parts(self, stored: Floats) -> tuple[Floats, Floats, Floats]:
        """Views of the blocks, the border beside each, and the corner."""
        split = self.entries - self.border**2
        rows = stored[:split].reshape(self.blocks, self.width, self.width + self.border)
        corner = stored[split:].reshape(self.border, self.border)
        return rows[..., : self.width], rows[..., self.width :], corner


class Curvature:
    """The matrix I + ZᵀWZ, factored by its Schur complement so that it is quick to solve with.

    Z holds each rating's loadings on the random effects, and W holds the ratings' weights. This is
    minus the Hessian of the log density of the effects.
    """

    def __init__(self, layout: Layout, loadings: Floats, weight: Floats) -> None:
        self._layout = layout
        stored = np.zeros(layout.entries)
        weighted = loadings * weight
        for first, second, places in layout.pairs:
            products = weighted[first] * loadings[second]
            if first == second:  # the transpose is added below
                products *= 0.5
            np.add.at(stored, places, products)
        blocks, side, corner = layout.parts(stored)
        self._blocks = blocks + blocks.transpose(0, 2, 1) + np.eye(layout.width)
        self._inverse = 1 / self._blocks if layout.width == 1 else np.linalg.inv(self._blocks)
        shape = layout.blocks * layout.width, layout.border
        self._solved_side = (self._inverse @ side).reshape(shape)
        self._corner = corner + corner.T + np.eye(layout.border)
        self._corner -= side.reshape(shape).T @ self._solved_side
        self._corner_inverse = np.linalg.inv(self._corner)

    @property
    def log_determinant(self) -> float:
        return float(np.linalg.slogdet(self._blocks)[1].sum() + np.linalg.slogdet(self._corner)[1])

    def solve(self, right: Floats) -> Floats:
        """Multiply a vector, or each column of a matrix, by the inverse."""
        layout = self._layout
        inner = right[: len(self._solved_side)]
        outer = right[len(self._solved_side) :]
        outer = self._corner_inverse @ (outer - self._solved_side.T @ inner)
        stacked = inner.reshape(layout.blocks, layout.width, *(right.shape[1:] or [1]))
        inner = (self._inverse @ stacked).reshape(inner.shape) - self._solved_side @ outer
        return np.concatenate([inner, outer])

    def inverse_times(self, loadings: Floats) -> Floats:
        """Multiply each rating's loadings by the part of the inverse that covers its own
        effects."""
        layout = self._layout
        stored = np.empty(layout.entries)
        blocks, side, corner = layout.parts(stored)
        side[:] = -(self._solved_side @ self._corner_inverse).reshape(side.shape)
        blocks[:] = self._inverse - side @ self._solved_side.reshape(side.shape).transpose(0, 2, 1)
        corner[:] = self._corner_inverse
        products = np.zeros_like(loadings)
        for first, second, places in layout.pairs:
            covariance = stored[places]
            products[first] += covariance * loadings[second]
            if first != second:
                products[second] += covariance * loadings[first]
        return products
