"""A model's result in one sentence, with a clause for each family of contrasts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.model.comparison import Comparison, higher_first
from fairdash.analyses.model.sentences import adjusted_test_count
from fairdash.stats.models.contrast_families import Means
from fairdash.wording.numbers import counted, fixed, listed_in_quotes

# A gap in shares is mentioned only if it exceeds its interval's half-width by this factor. Closer
# to the line than that, two tests of the same difference can disagree by chance.
_CLEAR_MARGIN = 1.3


def headline(comparison: Comparison) -> str:
    """The answer in one sentence, with a caveat if it rests on few people."""
    tested = [means for means in comparison.means if means.compared.any()]
    if not tested:
        return "The model cannot compare these cells"
    text = "; ".join(Clause(comparison, means, brief=len(tested) > 1).text for means in tested)
    if None in comparison.misfits:
        text += ", though the model fits these ratings poorly"
    fewest = min(int(comparison.fit.people(means)[means.in_a_pair].min()) for means in tested)
    return with_caveat(text[0].upper() + text[1:], fewest)


@dataclass(frozen=True)
class Clause:
    """The part of the headline that describes one family of comparisons."""

    comparison: Comparison
    means: Means
    brief: bool = False  # Whether to keep it short, because the sentence has other clauses.

    @property
    def finds_a_difference(self) -> bool:
        """Whether a pair differs clearly, and the factor's term test agrees if there is one.

        The term test has to agree, because only it is adjusted for the model's other terms.
        """
        term_test_agrees = np.isnan(self._term_p) or self._term_p < self.means.alpha
        return bool(self._clear.any() and term_test_agrees)

    @property
    def text(self) -> str:
        if self.finds_a_difference:
            text = self._one_pair if len(self.means.p) == 1 else self._several_pairs
        elif self._clear.any() and self._is_clear_only_by_itself:
            count = adjusted_test_count(self.comparison.fit, self.means.family.of)
            text = f"there is no clear sign that {self._factor} matters"
            if not self.brief:
                text += f", once all {count} tests of the model's terms are allowed for"
            else:
                text += f", allowing for {count} tests"
        elif self._clear.any():
            both = " and ".join(self._first_pair)
            pairs = f"{both} differ" if len(self.means.p) == 1 else self._tally
            text = (
                f"the evidence on {self._factor} is borderline: {pairs.removesuffix(' clearly')}, "
                "but its overall test is not clear"
            )
        else:
            text = self._no_difference
        others = [*self.means.averaged_over, *self.comparison.fit.covariates]
        if hidden := [name for name in others if self._interacts(name)]:
            return f"on average, {text}, but the effect changes with {listed_in_quotes(hidden)}"
        return text

    @property
    def _no_difference(self) -> str:
        """The clause for a family in which no pair differs clearly."""
        family = self.means.family
        a, b = self._first_pair
        one_pair = len(self.means.p) == 1
        if self._equivalent and not self.brief:
            subject = f"{a} and {b}" if one_pair else "all the pairs compared"
            return f"{subject} are {self._equivalent}"
        if self._term_p < self.means.alpha and one_pair:
            text = (
                f"the evidence on {self._factor} is borderline: its overall test is clear, but "
                f"that of {a} against {b} is not"
            )
        elif self._term_p < self.means.alpha:
            text = f"ratings depend on {self._factor}, though no single pair differs clearly"
        elif family.control is not None and not one_pair:
            text = f"no level of {self._factor} differs clearly from {b}"
        elif self.brief or family.within:
            text = f"{self._factor} makes no clear difference"
            if family.within:
                text += f" within any {listed_in_quotes(family.within)}"
        elif one_pair:
            text = f"no clear difference between {a} and {b}"
        else:
            cells = "cells" if len(family.of) > 1 else f"levels of {self._factor}"
            text = f"no pair of the {self.means.compared[0]} {cells} differs clearly"
        if self._shares_differ:
            return (
                f"{text} in the typical rating, but ratings spread out differently, so the "
                f"{self.comparison.quantity.what} does differ"
            )
        note = self._equivalent or self._still_possible
        return f"{text} ({note})" if note else text

    @property
    def _one_pair(self) -> str:
        """The clause for a family whose only pair differs clearly."""
        top, bottom = higher_first(self.means, 0)
        text = f"{self._names[top]} is rated above {self._names[bottom]}"
        if self.comparison.shows_quantity:
            value = self.comparison.expected(self.means)["estimate"]
            number = self.comparison.number
            text += ": " if value[top] > value[bottom] else " in the typical rating, yet has "
            text += f"{number(value[top])} against {number(value[bottom])}"
            text += self.comparison.after_a_number
        if self._equivalent:
            text += f", though they are {self._equivalent}"
        return text

    @property
    def _several_pairs(self) -> str:
        """The clause for a family of several pairs, of which at least one differs clearly."""
        family = self.means.family
        within = listed_in_quotes(family.within)
        is_higher = self.means.differences[0] > 0
        above = self._clear & is_higher
        below = self._clear & ~is_higher
        compares_two_levels = self.means.grid.shape[: len(family.of)] == [2]
        if within and compares_two_levels:
            a, b = self._first_pair
            if below.sum() > above.sum():
                a, b, above, below = b, a, below, above
            return (
                f"{a} is rated clearly above {b} in {above.sum()} of the {self._tested} "
                f"levels of {within}, and below it in {below.sum() or 'none'}"
            )
        if family.control is not None:
            return self._against_control(above, below)
        extremes = self._range
        if not within:
            return extremes if self.brief else f"{extremes}; {self._tally}"
        if all(map(self._interacts, family.within)):
            return f"{extremes}; the effect of {self._factor} changes with {within}"
        return f"{extremes}; within the levels of {within}, {self._tally}"

    def _against_control(self, above: NDArray[np.bool_], below: NDArray[np.bool_]) -> str:
        names = self.comparison.names(self.means, self.means.grid.factors)
        _, control = self._first_pair
        clauses = []
        for pairs, direction in ((above, "above"), (below, "below")):
            levels = [names[index] for index in self.means.a[pairs]]
            if not levels:
                continue
            subject = counted(len(levels), "level") if len(levels) > 2 else listed_in_quotes(levels)
            verb = "are" if len(levels) > 1 else "is"
            clauses.append(f"{subject} {verb} rated clearly {direction} {control}")
            control = "it"
        return ", and ".join(clauses)

    @property
    def _range(self) -> str:
        comparison, means = self.comparison, self.means
        values = (
            comparison.expected(means)["estimate"] if comparison.shows_quantity else means.values[0]
        )
        rated = comparison.rated(means)
        names = comparison.names(means, means.grid.factors)
        # Values that agree to four decimals are tied. Means are put in SDs, as any unit may occur.
        unit = 1 if comparison.model_units else comparison.observed.std()
        shown = np.round(np.asarray(values)[rated] / unit, 4)
        if np.isnan(shown).any():
            return "only some cells can be compared"

        def named(end: float, after: str = "") -> str:
            first, *others = rated[shown == end]
            name = f"“{names[first]}”"
            if others:
                name += f" and {counted(len(others), 'other')}"
            if comparison.shows_quantity:
                return f"{comparison.number(values[first])}{after} for {name}"
            return name

        # Neither end is called the highest or lowest, because the next may not differ from it.
        top = named(shown.max(), comparison.after_a_number)
        return f"{self._factor} runs from {top} down to {named(shown.min())}"

    @cached_property
    def _names(self) -> list[str]:
        return [f"“{name}”" for name in self.comparison.names(self.means)]

    @property
    def _first_pair(self) -> tuple[str, str]:
        """The quoted names of the first pair that was tested."""
        pair = np.flatnonzero(~np.isnan(self.means.p))[0]
        return self._names[self.means.a[pair]], self._names[self.means.b[pair]]

    @property
    def _factor(self) -> str:
        return listed_in_quotes(self.means.family.of)

    @property
    def _clear(self) -> NDArray[np.bool_]:
        """For each pair, whether it differs clearly."""
        return self.means.p < self.means.alpha

    @property
    def _tested(self) -> int:
        return int((~np.isnan(self.means.p)).sum())

    @property
    def _tally(self) -> str:
        count = int(self._clear.sum())
        verb = "differs" if count == 1 else "differ"
        return f"{count:,} of {counted(self._tested, 'pair')} {verb} clearly"

    @property
    def _term_p(self) -> float:
        """The p-value of the factor's term, or NaN unless the family is all its pairs."""
        family = self.means.family
        omits_pairs = family.control is not None and len(self.means.p) > 1
        if len(family.of) > 1 or family.within or omits_pairs:
            return np.nan
        return self.comparison.term_p[family.of]

    @property
    def _is_clear_only_by_itself(self) -> bool:
        """Whether the term is clear before Holm's adjustment, but not after it."""
        return self.comparison.unadjusted_p[self.means.family.of] < self.means.alpha <= self._term_p

    def _interacts(self, other: str) -> bool:
        """Whether `other` is in a clear interaction with a factor that is being compared."""
        clear = (term for term, p in self.comparison.term_p.items() if p < self.means.alpha)
        return any(other in term and set(term) & set(self.means.family.of) for term in clear)

    @cached_property
    def _gaps(self) -> pd.DataFrame:
        return self.comparison.gaps(self.means)[~np.isnan(self.means.p)]

    @property
    def _equivalent(self) -> str:
        """Words to say that every pair is within the equivalence bound, or "" if not."""
        if not self.comparison.bound or not self.comparison.trusts_quantity:
            return ""
        if not (self._gaps["p_equivalent"] < self.means.alpha).all():
            return ""
        return f"clearly within {self.comparison.bound_in_words()} of each other"

    @property
    def _shares_differ(self) -> bool:
        """Whether the shares differ clearly, although the log odds do not.

        That can happen when people's ratings are more spread out at one level than at another.
        """
        if not self.comparison.model_units:  # The gaps are then the very differences of the test.
            return False
        slopes = [
            effects.term.moved_by
            for effects, values in self.comparison.fit.outcome.random_terms
            if values.any()
        ]
        if not any(set(names) & set(self.means.family.of) for names in slopes):
            return False
        half_width = (self._gaps["high"] - self._gaps["low"]) / 2
        return self.comparison.shows_quantity and bool(
            (self._gaps["estimate"].abs() > _CLEAR_MARGIN * half_width).any()
        )

    @property
    def _still_possible(self) -> str:
        """Words for the largest difference that the intervals do not rule out."""
        comparison, means = self.comparison, self.means
        if comparison.has_quantity and not comparison.trusts_quantity:
            return ""
        largest = self._gaps[["low", "high"]].abs().max().max()
        if comparison.shows_quantity and not np.isnan(largest):
            what = comparison.plural if self.brief else f"the {comparison.quantity.what}"
            return f"{what} could still differ by up to {comparison.gap(largest)}"
        largest = np.nanmax(np.abs(means.differences[0]) + means.critical * means.differences[1])
        return f"the {comparison.model_units} could still differ by up to {fixed(largest, 1)}"
