"""What a study varied and what it sampled. Its author states this, and every view reads it."""

from collections.abc import Container
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Design:
    """Until the author states a design, this holds fairdash's proposal and `is_stated` is False."""

    varied: list[str] = field(default_factory=list)  # The factors that the study set, main first.
    sampled: list[str] = field(default_factory=list)  # Items that stand for others like them.
    is_stated: bool = False
    is_sample_stated: bool = False  # An author may name the items and leave the rest to us.
    unclear: list[str] = field(default_factory=list)  # Columns whose part the file cannot settle.

    def within(self, factors: Container[str]) -> "Design":
        """The part of the design that concerns these factors."""
        return replace(
            self,
            varied=[name for name in self.varied if name in factors],
            sampled=[name for name in self.sampled if name in factors],
            unclear=[name for name in self.unclear if name in factors],
        )
