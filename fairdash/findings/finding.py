"""One point that a study makes."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from fairdash.analyses.analysis import Analysis
from fairdash.charts.chart import Chart

Part = Literal["claim", "how_sure", "limits"]
LONGEST: dict[Part, int] = {"claim": 300, "how_sure": 3_000, "limits": 3_000}  # as an author types
Settings = Mapping[str, str | Sequence[str]]  # of a page's address


@dataclass(frozen=True)
class Link:
    page: str
    label: str
    settings: Settings


@dataclass(frozen=True)
class OurEstimate:
    """A chart that fairdash worked out from a paper's numbers, and what it is for."""

    draw: Callable[[], Chart]
    purpose: str
    link: Link


@dataclass(frozen=True)
class Published:
    """The evidence for a finding of a bundled paper: a chart of the numbers that it prints."""

    draw: Callable[[], Chart]
    link: Link | None = None  # Where a visitor can explore further.
    strength: str = ""  # Our judgment of the evidence, such as "Strong".
    our_estimate: OurEstimate | None = None


@dataclass(frozen=True)
class Finding:
    """It keeps its analysis. Whatever the author has not rewritten follows the result."""

    evidence: Analysis | Published
    claim: str = ""
    how_sure: str = ""
    limits: str = ""
    rewritten: frozenset[Part] = frozenset()
    measure: str = ""  # of a study with several
    term: tuple[str, ...] = ()  # the factors of the model's term that it is about
    shown: Mapping[str, str] = field(default_factory=dict)  # the cell or detail, by its link keys
    flag: str = ""  # what new ratings changed, until the author has seen to it
    key: str = field(default_factory=lambda: secrets.token_hex(4), compare=False)

    def saying(self, part: Part, text: str | None) -> "Finding":
        """With the author's words for a part; or given None, the computed ones again."""
        if text is None or (part == "claim" and not text.strip()):
            return replace(self, rewritten=self.rewritten - {part})
        change: dict[str, Any] = {part: " ".join(text.split()) if part == "claim" else text.strip()}
        return replace(self, **change, rewritten=self.rewritten | {part})

    @property
    def question(self) -> str:
        """The same for two findings of the same view."""
        return repr((self.evidence, self.measure, self.term, self.detail))

    @property
    def detail(self) -> tuple[str, str] | None:
        """Its key, and which of its choices."""
        key = self.shown.get("detail") or self.shown.get("tables")
        return (key, self.shown.get("which", "")) if key else None
