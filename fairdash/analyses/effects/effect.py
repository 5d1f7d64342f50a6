"""One test's result in plain words."""

from dataclasses import dataclass

from fairdash.charts.chart import Chart


@dataclass(frozen=True, eq=False)
class Effect:
    """What a factor, or a combination of factors, did to the answers.

    Attributes:
        term: The factors that it is about.
        name: Those factors within a sentence, such as "“decider” combined with “stakes”".
        claim: The result in one sentence, with no full stop.
        sureness: A few words such as "Very sure".
        how_sure: The paragraph under "How sure?". It starts with `sureness`.
        is_clear: Whether the test found an effect.
        size: The gap of a clear effect, or else the widest gap that is still possible. It is a
            share of the measure's range, so that two measures can be compared. NaN if unknown.
        size_in_words: That gap in the measure's units, such as "12 percentage points".
        size_in_brief: The same for a chart's label, such as "12 points".
        likely: The range of a clear gap, such as "19 to 35 percentage points", or "".
        has_rivals: Whether the claim's higher level is not clearly above every other.
        direction: Which way a clear gap runs, such as "Doctor over Waiter", or "".
        is_modelled: Whether its numbers are a model's estimates.
    """

    term: tuple[str, ...]
    name: str
    claim: str
    sureness: str
    how_sure: str
    is_clear: bool
    size: float
    size_in_words: str
    size_in_brief: str
    chart: Chart
    likely: str = ""
    has_rivals: bool = False
    direction: str = ""
    is_modelled: bool = False

    @property
    def importance(self) -> tuple[bool, bool, float]:
        """A key that sorts clear effects last, single factors after combinations, and then size."""
        return self.is_clear, len(self.term) == 1, self.size if self.size >= 0 else 0
