"""The ordinal model's result in one sentence, with a clause for each family of contrasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.sentences import tests_beside
from fairdash.stats.models.contrast_families import Means
from fairdash.wording.numbers import counted, fixed, listed, percent, points

_PLAINLY = 1.3  # times its interval's reach; nearer than that, two tests may simply round apart


def headline(comparison: Comparison) -> str:
    tested = [means for means in comparison.means if means.compared.any()]
    if not tested:
        return "The model cannot compare these cells"
    said = "; ".join(Clause(comparison, means, bool(tested[1:])).text for means in tested)
    said += ", though the model fits these ratings poorly" * (None in comparison.misfits)
    fewest = min(int(comparison.fit.people(means)[means.in_a_pair].min()) for means in tested)
    return with_caveat(said[0].upper() + said[1:], fewest)


@dataclass(frozen=True)
class Clause:
    comparison: Comparison
    means: Means
    brief: bool = False  # it shares its sentence with others

    @property
    def finds_a_difference(self) -> bool:
        """Its term test must agree, as only that allows for the model's other tests."""
        return bool(self._clear.any() and not self._term_p >= self.means.alpha)

    @property
    def text(self) -> str:
        if self.finds_a_difference:
            said = self._one_pair if len(self.means.p) == 1 else self._several_pairs
        elif self._clear.any() and self._is_clear_only_by_itself:
            count = tests_beside(self.comparison.fit, self.means.family.of)
            said = f"there is no clear sign that {self._factor} matters"
            if not self.brief:
                said += f", once all {count} tests of the model's terms are allowed for"
            else:
                said += f", allowing for {count} tests"
        elif self._clear.any():
            both = " and ".join(self._first_pair)
            pairs = f"{both} differ" if len(self.means.p) == 1 else self._tally
            said = (
                f"the evidence on {self._factor} is borderline: {pairs.removesuffix(' clearly')}, "
                "but its overall test is not clear"
            )
        else:
            said = self._no_difference
        if hidden := [f for f in self.means.averaged_over if self._interacts(f)]:
            return f"on average, {said}, but the effect changes with {_quoted(hidden)}"
        return said

    @property
    def _no_difference(self) -> str:
        family, (a, b), one_pair = self.means.family, self._first_pair, len(self.means.p) == 1
        if self._equivalent and not self.brief:
            return (
                f"{f'{a} and {b}' if one_pair else 'all the pairs compared'} are {self._equivalent}"
            )
        if self._term_p < self.means.alpha and one_pair:
            said = (
                f"the evidence on {self._factor} is borderline: its overall test is clear, but "
                f"that of {a} against {b} is not"
            )
        elif self._term_p < self.means.alpha:
            said = f"ratings depend on {self._factor}, though no single pair differs clearly"
        elif family.control is not None and not one_pair:
            said = f"no level of {self._factor} differs clearly from {b}"
        elif self.brief or family.within:
            said = f"{self._factor} makes no clear difference"
            said += f" within any {_quoted(family.within)}" * bool(family.within)
        elif one_pair:
            said = f"no clear difference between {a} and {b}"
        else:
            cells = "cells" if family.of[1:] else f"levels of {self._factor}"
            said = f"no pair of the {self.means.compared[0]} {cells} differs clearly"
        if self._shares_differ:
            return (
                f"{said} in the typical rating, but ratings spread out differently, so the "
                f"{self.comparison.quantity.what} does differ"
            )
        note = self._equivalent or self._still_possible
        return f"{said} ({note})" if note else said

    @property
    def _one_pair(self) -> str:
        means = self.means
        top, bottom = (means.a[0], means.b[0])[:: 1 if means.differences[0][0] > 0 else -1]
        said = f"{self._names[top]} is rated above {self._names[bottom]}"
        if self.comparison.in_shares:
            share, rated = self.comparison.shares(means)["estimate"], self.comparison.quantity.rated
            joint = ": " if share[top] > share[bottom] else " in the typical rating, yet has "
            said += f"{joint}{percent(share[top])} against {percent(share[bottom])} {rated}"
        return said + f", though they are {self._equivalent}" * bool(self._equivalent)

    @property
    def _several_pairs(self) -> str:
        means, family, (a, b) = self.means, self.means.family, self._first_pair
        higher, within = means.differences[0] > 0, _quoted(family.within)
        above, below = (self._clear & side for side in (higher, ~higher))
        if within and means.grid.shape[: len(family.of)] == [2]:
            return (
                f"{a} is rated clearly above {b} in {above.sum() or 'none'} of the {self._tested} "
                f"levels of {within}, and below it in {below.sum() or 'none'}"
            )
        if family.control is not None:
            names = self.comparison.names(means, means.grid.factors)
            sides: list[str] = []
            for side, word in ((above, "above"), (below, "below")):
                if own := [names[at] for at in means.a[side]]:
                    who = counted(len(own), "level") if own[2:] else _quoted(own)
                    verb, control = "are" if own[1:] else "is", "it" if sides else b
                    sides.append(f"{who} {verb} rated clearly {word} {control}")
            return ", and ".join(sides)
        if not within:
            return self._ends + f"; {self._tally}" * (not self.brief)
        if all(map(self._interacts, family.within)):
            return f"{self._ends}; the effect of {self._factor} changes with {within}"
        return f"{self._ends}; within the levels of {within}, {self._tally}"

    @property
    def _ends(self) -> str:
        comparison, means = self.comparison, self.means
        values = comparison.shares(means)["estimate"] if comparison.in_shares else means.values[0]
        rated, names = comparison.rated(means), comparison.names(means, means.grid.factors)
        shown = np.round(np.asarray(values)[rated], 4)
        if np.isnan(shown).any():
            return "only some cells can be compared"

        def named(end: float, word: str, unit: str) -> str:
            first, *others = rated[shown == end]
            also = f" (with {counted(len(others), 'other')})" * bool(others)
            share = f" ({percent(values[first])}{unit})" * comparison.in_shares
            return f"“{names[first]}”{also} {word}{share}"

        top = named(shown.max(), "is rated highest", f" {comparison.quantity.rated}")
        return f"{top} and {named(shown.min(), 'lowest', '')}"

    @cached_property
    def _names(self) -> list[str]:
        return [f"“{name}”" for name in self.comparison.names(self.means)]

    @property
    def _first_pair(self) -> tuple[str, str]:
        at = np.flatnonzero(~np.isnan(self.means.p))[0]
        return self._names[self.means.a[at]], self._names[self.means.b[at]]

    @property
    def _factor(self) -> str:
        return _quoted(self.means.family.of)

    @property
    def _clear(self) -> NDArray[np.bool_]:
        return self.means.p < self.means.alpha

    @property
    def _tested(self) -> int:
        return int((~np.isnan(self.means.p)).sum())

    @property
    def _tally(self) -> str:
        count = int(self._clear.sum())
        return f"{count:,} of {counted(self._tested, 'pair')} differ{'s' * (count == 1)} clearly"

    @property
    def _term_p(self) -> float:
        """Of the factor, where the family is all its pairs; otherwise NaN."""
        family = self.means.family
        if family.of[1:] or family.within or (family.control is not None and self.means.p[1:].size):
            return np.nan
        return self.comparison.term_p[family.of]

    @property
    def _is_clear_only_by_itself(self) -> bool:
        return self.comparison.unadjusted_p[self.means.family.of] < self.means.alpha <= self._term_p

    def _interacts(self, other: str) -> bool:
        clear = (term for term, p in self.comparison.term_p.items() if p < self.means.alpha)
        return any(other in term and set(term) & set(self.means.family.of) for term in clear)

    @cached_property
    def _gaps(self) -> pd.DataFrame:
        return self.comparison.gaps(self.means)[~np.isnan(self.means.p)]

    @property
    def _equivalent(self) -> str:
        bound = self.comparison.bound
        if not bound or not self.comparison.trusts_shares:
            return ""
        inside = (self._gaps["p_equivalent"] < self.means.alpha).all()
        return f"clearly within {100 * bound:g} percentage points of each other" * bool(inside)

    @property
    def _shares_differ(self) -> bool:
        """Equal in log odds, levels still differ in their shares if people spread more in one."""
        slopes = [
            e.term.moved_by for e, values in self.comparison.fit.outcome.spreads if values.any()
        ]
        if not any(set(names) & set(self.means.family.of) for names in slopes):
            return False
        reach = (self._gaps["high"] - self._gaps["low"]) / 2
        return self.comparison.in_shares and bool(
            (self._gaps["estimate"].abs() > _PLAINLY * reach).any()
        )

    @property
    def _still_possible(self) -> str:
        comparison, means = self.comparison, self.means
        if comparison.has_shares and not comparison.trusts_shares:
            return ""
        reach = self._gaps[["low", "high"]].abs().max().max()
        if comparison.in_shares and not np.isnan(reach):
            what = "shares" if self.brief else f"the {comparison.quantity.what}"
            return f"{what} could still differ by up to {points(reach)}"
        reach = np.nanmax(np.abs(means.differences[0]) + means.critical * means.differences[1])
        return f"the log odds could still differ by up to {fixed(reach, 1)}"


def _quoted(names: Sequence[str]) -> str:
    return listed([f"“{name}”" for name in names])
