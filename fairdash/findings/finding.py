"""One point that a study makes."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from fairdash.analyses.analysis import Analysis
from fairdash.charts.chart import Chart

Part = Literal["claim", "how_sure", "limits"]
# The most characters that an author can type in each part.
LONGEST: dict[Part, int] = {"claim": 300, "how_sure": 3_000, "limits": 3_000}
MOST_FINDINGS = 50
Settings = Mapping[str, str | Sequence[str]]  # The keys and values in a page's address.


@dataclass(frozen=True)
class Link:
    """A labelled link to a page of the dashboard, with the settings to open it on."""

    page: str
    label: str
    settings: Settings


@dataclass(frozen=True)
class Published:
    """The evidence for a finding of a bundled paper: a chart of the numbers that it prints."""

    draw: Callable[[], Chart]
    link: Link | None = None  # Where a visitor can explore further.
    strength: str = ""  # Our judgment of the evidence, such as "Strong".


@dataclass(frozen=True)
class Finding:
    """A claim, with how sure it is, its limits, and the analysis or table behind it.

    The three texts are computed from the analysis, and change with the ratings, unless the author
    has rewritten them.
    """

    evidence: Analysis | Published
    claim: str = ""
    how_sure: str = ""
    limits: str = ""
    rewritten: frozenset[Part] = frozenset()  # The parts that are in the author's own words.
    measure: str = ""  # Which measure it is about, if the study has several.
    term: tuple[str, ...] = ()  # The factors of the model term that it is about, if any.
    shown: Mapping[str, str] = field(default_factory=dict)  # The link keys of its cell or detail.
    flag: str = ""  # A notice of what new ratings changed. It stays until the author clears it.
    # The findings that this one says all at once. Its own `evidence` is then that of the first.
    pooled: tuple["Finding", ...] = ()
    key: str = field(default_factory=lambda: secrets.token_hex(4), compare=False)

    @classmethod
    def pooling(cls, members: Sequence["Finding"]) -> "Finding":
        """One finding for all of these, or the finding itself if there is only one."""
        first = members[0]
        if len(members) == 1:
            return first
        bare = tuple(cls(each.evidence, measure=each.measure, term=each.term) for each in members)
        return cls(first.evidence, measure=first.measure, pooled=bare, key=f"{first.key}-pooled")

    def with_text(self, part: Part, text: str | None) -> "Finding":
        """A copy with the author's text for one part. None goes back to the computed text."""
        if text is None or (part == "claim" and not text.strip()):
            return replace(self, rewritten=self.rewritten - {part})
        change: dict[str, Any] = {part: " ".join(text.split()) if part == "claim" else text.strip()}
        return replace(self, **change, rewritten=self.rewritten | {part})

    @property
    def question(self) -> str:
        """An identifier that is equal for any two findings of the same view."""
        if self.pooled:
            return repr([member.question for member in self.pooled])
        return repr((self.evidence, self.measure, self.term, self.detail))

    @property
    def detail(self) -> tuple[str, str] | None:
        """The key of the detail that it shows and the name of its choice, or None."""
        key = self.shown.get("detail") or self.shown.get("tables")
        return (key, self.shown.get("which", "")) if key else None
