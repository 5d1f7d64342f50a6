"""The candidate models as a room gets them."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.auditing.columns import MOST_MODELS
from fairdash.auditing.counts import SMALLEST_GROUP, Counts, accuracy, gap_sizes
from fairdash.auditing.result import Audit
from fairdash.errors import InputError
from fairdash.ratings.structure import FEW_PEOPLE

MOST_GROUPS_ON_A_PHONE = 12
_LETTERS = "HJKLMNPRST"  # A and B would recall the quiz, and suggest an order.
_AS_GOOD = 0.02  # A gap within this of the smallest is no worse.
Cells = tuple[int, int, int, int]  # True noes, false yeses, false noes and true yeses.


@dataclass(frozen=True)
class Candidate:
    name: str  # The neutral name that voters see.
    model: str  # The team's own name for it.
    threshold: float | None
    cells: tuple[Cells, ...]  # For each group.
    others: Cells = (0, 0, 0, 0)  # Everybody in the groups that are too small to judge.

    @property
    def in_full(self) -> str:
        return f"{self.name} ({self.model})"

    @property
    def counts(self) -> Counts:
        return np.array(self.cells, dtype=np.int64).reshape(-1, 2, 2)

    @property
    def accuracy(self) -> float:
        return float(accuracy(np.array([*self.cells, self.others], np.int64).reshape(-1, 2, 2)))


@dataclass(frozen=True)
class Decision:
    """What a room votes among. It is stored with the room, and holds only counts by group."""

    groups: tuple[str, ...]
    candidates: tuple[Candidate, ...]  # In the order of their neutral names.
    is_simulated: bool = False
    small_groups: int = 0  # How many groups are not shown.

    @classmethod
    def among(cls, audit: Audit, models: Sequence[str]) -> "Decision":
        """Give these models neutral names at random, and leave out any group that is too small."""
        sizes = next(iter(audit.counts.values())).sum(axis=(1, 2))
        is_shown = sizes >= SMALLEST_GROUP
        # The counts of a very few people would be as good as their rows.
        is_pooled = ~is_shown if sizes[~is_shown].sum() >= FEW_PEOPLE else np.zeros_like(is_shown)
        shuffled = secrets.SystemRandom().sample(list(models), len(models))
        candidates = []
        for letter, model in zip(_LETTERS, shuffled, strict=False):
            counts = audit.counts[model].reshape(-1, 4)
            cells = tuple(map(tuple, counts[is_shown].tolist()))
            others = tuple(counts[is_pooled].sum(axis=0).tolist())
            candidates.append(
                Candidate(f"Model {letter}", model, audit.thresholds[model], cells, others)
            )
        groups = tuple(name for name, shown in zip(audit.groups, is_shown, strict=True) if shown)
        is_simulated = audit.origin.kind == "Simulated"
        return cls(groups, tuple(candidates), is_simulated, int((~is_shown).sum()))

    def require_valid(self) -> None:
        if not 2 <= len(self.candidates) <= MOST_MODELS:
            raise InputError(f"A vote needs from 2 to {MOST_MODELS} models. Choose them.")
        if not 2 <= len(self.groups) <= MOST_GROUPS_ON_A_PHONE:
            raise InputError(
                f"A vote needs from 2 to {MOST_GROUPS_ON_A_PHONE} groups of at least "
                f"{SMALLEST_GROUP} people, and there are {len(self.groups):,}. Choose other groups."
            )
        if any(
            len(each.cells) != len(self.groups) or not each.counts.any() for each in self.candidates
        ):
            raise InputError("A model's counts do not match the groups. Send the models again.")

    def named(self, name: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.name == name)

    def gaps(self, notion: str) -> dict[str, float]:
        """Each candidate's widest gap, for those that have one."""
        sizes = {each.name: float(gap_sizes(each.counts, notion)) for each in self.candidates}
        return {name: size for name, size in sizes.items() if not math.isnan(size)}

    def best_on(self, notion: str) -> list[str]:
        """The candidate with the smallest gap, and any that is about as good."""
        gaps = self.gaps(notion)
        ranked = sorted(gaps, key=gaps.__getitem__)
        return [name for name in ranked if gaps[name] <= gaps[ranked[0]] + _AS_GOOD]
