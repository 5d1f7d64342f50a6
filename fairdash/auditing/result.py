"""The models' counts by group: at one threshold each, or at every threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.auditing.counts import Counts, accuracy, can_judge, rates, shares_of, widest_gap
from fairdash.classification.notions import ALL_NOTIONS
from fairdash.origin import Origin
from fairdash.stats.arrays import Floats
from fairdash.stats.summaries import wilson


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """How each model treats each group. It holds counts, and nobody's own row."""

    groups: Sequence[str]
    counts: Mapping[str, Counts]  # By model.
    thresholds: Mapping[str, float | None]  # A model that gives decisions has None.
    origin: Origin
    notes: Sequence[str] = ()  # What was left out or changed as the table was read.

    def __repr__(self) -> str:
        return f"<Audit of {list(self.counts)}: {self.people:,} people, {self.origin}>"

    @property
    def people(self) -> int:
        return int(next(iter(self.counts.values())).sum())

    @cached_property
    def rates(self) -> pd.DataFrame:
        """A row for each model, group and notion, with Wilson's 95% interval.

        `n` is how many people the rate is a share of. If that is none, the rate is NaN.
        """
        rows = []
        for model, counts in self.counts.items():
            by_notion = {notion: _rate_columns(counts, notion) for notion in ALL_NOTIONS}
            for position, group in enumerate(self.groups):
                for notion, columns in by_notion.items():
                    rows.append((model, group, notion, *(each[position] for each in columns)))
        headings = ["model", "group", "notion", "estimate", "low", "high", "n", "too_small"]
        return pd.DataFrame(rows, columns=headings)

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """The widest gap under each notion, between groups that are not too small to judge."""
        rows: list[tuple[object, ...]] = []
        for model, counts in self.counts.items():
            for notion in ALL_NOTIONS:
                if gap := widest_gap(counts, notion):
                    groups = self.groups[gap.highest], self.groups[gap.lowest]
                    rows.append((model, notion, gap.estimate, gap.low, gap.high, *groups))
                else:
                    rows.append((model, notion, np.nan, np.nan, np.nan, None, None))
        headings = ["model", "notion", "estimate", "low", "high", "group_high", "group_low"]
        return pd.DataFrame(rows, columns=headings)

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """Each model's share of right decisions among everybody, with Wilson's 95% interval."""
        shares = np.array([accuracy(counts) for counts in self.counts.values()])
        low, high = wilson(shares, self.people)
        columns = {"estimate": shares, "low": low, "high": high, "n": self.people}
        return pd.DataFrame({"model": list(self.counts), **columns})


def _rate_columns(counts: Counts, notion: str) -> list[list[object]]:
    values = rates(counts, notion)
    among = shares_of(counts, notion)[1]
    low, high = wilson(values, among.astype(float))
    return [each.tolist() for each in (values, low, high, among, ~can_judge(counts, notion))]


@dataclass(frozen=True, eq=False)
class Sweep:
    """One model's counts at each of its thresholds. A model that gives decisions has only one."""

    thresholds: Floats | None
    counts: Counts
    start: int = 0  # The position of the threshold to start from.


@dataclass(frozen=True, eq=False)
class Sweeps:
    """Every model at every threshold, so that moving a threshold only picks other counts."""

    groups: Sequence[str]
    models: Mapping[str, Sweep]
    origin: Origin
    notes: Sequence[str]

    def only(self, groups: Sequence[str]) -> "Sweeps":
        """The same models, with the people in these groups alone."""
        places = [place for place, group in enumerate(self.groups) if group in groups]
        models = {
            name: replace(each, counts=each.counts[:, places]) for name, each in self.models.items()
        }
        kept = [self.groups[place] for place in places]
        return Sweeps(kept, models, self.origin.about(filter=", ".join(kept)), self.notes)

    def at(self, positions: Mapping[str, int]) -> Audit:
        """The audit with each model at this position among its thresholds, or else at its start."""
        counts = {}
        thresholds: dict[str, float | None] = {}
        for name, sweep in self.models.items():
            position = positions.get(name, sweep.start)
            counts[name] = sweep.counts[position]
            thresholds[name] = (
                None if sweep.thresholds is None else float(sweep.thresholds[position])
            )
        return Audit(self.groups, counts, thresholds, self.origin, self.notes)
