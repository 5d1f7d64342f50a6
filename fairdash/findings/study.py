"""`Study` holds ratings, their texts and their findings. The first page and the report show it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

import pandas as pd

from fairdash.errors import InputError
from fairdash.findings.appendix import Section
from fairdash.findings.arranging import arranged
from fairdash.findings.drafting import outline, title_for
from fairdash.findings.evidence import GetEvidence, evidence_sharing_fits
from fairdash.findings.finding import MOST_FINDINGS, Finding, Published
from fairdash.findings.record import Record
from fairdash.findings.scenarios import LONGEST_TEXT, MOST_SCENARIOS, Scenario, unmatched_in
from fairdash.importing.building.held_columns import held
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import listed

# The most characters in each of a study's texts.
LONGEST = {"title": 150, "summary": 5_000, "citation": 1_000, "question": 1_000, "people": 200}
LONGEST_NAME = 200
MOST_AUTHORS = 100


class _Draft(tuple[Finding, ...]):
    """The default for `Study.findings`, which asks for a draft. An empty list asks for none."""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Ratings with their words and their findings. With no `findings` given, it drafts some.

    It holds only the columns that the design names, and those that its author asked for.
    """

    ratings: Ratings | None = None
    _: KW_ONLY
    title: str = ""
    authors: Sequence[str] = ()
    summary: str = ""
    citation: str = ""
    question: str = ""  # The question, in the words that participants saw.
    people: str = ""  # Who answered, such as "adults in the United States".
    scenarios: Sequence[Scenario] = ()
    findings: Sequence[Finding] = _Draft()
    is_draft: bool = True  # This is true until the author has checked the findings.
    # Whether the findings are still an `outline`, as they are until the author has given her words.
    is_outline: bool = False
    settings: ImportSettings | None = None  # How its export was read, for later waves.
    comments: pd.DataFrame | None = None
    record: Record | None = None  # Only a study of a room that chose among models has one.
    readers_download: bool = False  # Whether readers may download the ratings.
    readers_see_comments: bool = False
    # Only a bundled study has these. `opening` gives escaped HTML that comes before the summary.
    opening: Callable[[], str] = str
    appendix: Callable[[], Sequence[Section]] = list

    def __post_init__(self) -> None:
        # The class is frozen, so its fields are tidied through `object.__setattr__`.
        if not isinstance(self.ratings, Ratings | None):
            raise InputError("A study takes ratings from `read_ratings`, or None.")
        authors = [self.authors] if isinstance(self.authors, str) else list(self.authors)
        object.__setattr__(self, "authors", authors)
        self._require_within_limits()
        if self.ratings:
            object.__setattr__(self, "ratings", held(self.ratings))
        findings = list(self.findings)
        if isinstance(self.findings, _Draft) and self.ratings:
            get_evidence = evidence_sharing_fits()
            findings = arranged(outline(self.ratings), self.ratings, get_evidence)
            findings = _worded(findings, self.ratings, get_evidence)
        object.__setattr__(self, "findings", findings)
        object.__setattr__(self, "title", " ".join(self.title.split()) or title_for(self.ratings))

    def _require_within_limits(self) -> None:
        for name, longest in LONGEST.items():
            _require_text(name, getattr(self, name), longest)
        if self.record:
            self.record.require_valid()
        for author in self.authors:
            _require_text("author's name", author, LONGEST_NAME)
        for scenario in self.scenarios:
            _require_text("scenario", scenario.text, LONGEST_TEXT)
        for what, items, most in (
            ("authors", self.authors, MOST_AUTHORS),
            ("scenarios", self.scenarios, MOST_SCENARIOS),
            ("findings", self.findings, MOST_FINDINGS),
        ):
            if len(items) > most:
                raise InputError(f"A study has at most {most:,} {what}. Remove some.")

    def __repr__(self) -> str:
        return f"<Study “{self.title}”: {len(self.findings)} findings, {self.ratings!r}>"

    @property
    def has_published_findings(self) -> bool:
        """Whether its findings are a paper's printed numbers, and do not rest on its ratings."""
        return any(isinstance(finding.evidence, Published) for finding in self.findings)

    @property
    def texts(self) -> list[Scenario]:
        """The scenarios to show: those with a text, and with ratings once there are any."""
        unmatched = unmatched_in(self.ratings, self.scenarios)
        return [
            scenario for scenario in self.scenarios if scenario.text and scenario not in unmatched
        ]

    @property
    def source(self) -> str:
        """How a chart's source line cites the study."""
        who = listed(self.authors) if len(self.authors) < 3 else f"{self.authors[0]} et al."
        return f"{who}, “{self.title}”" if who else f"the study “{self.title}”"

    def drafted(self, get_evidence: GetEvidence) -> "Study":
        """The study with its outline arranged as a draft. Any other study is returned as it is."""
        if not self.is_outline:
            return self
        findings = arranged(self.findings, self.ratings, get_evidence)
        return replace(self, findings=findings, is_outline=False)

    def with_computed_text(self, get_evidence: GetEvidence) -> "Study":
        """A copy in which each finding has its computed sentences."""
        return replace(self, findings=_worded(self.findings, self.ratings, get_evidence))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, which `read_study` opens. A failed save leaves an earlier one whole."""
        # The writer imports this module, so it cannot be imported at the top.
        from fairdash.findings.study_file.writing import study_to_bytes

        content = study_to_bytes(self)
        path = Path(path)
        unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
        try:
            unfinished.write_bytes(content)
            unfinished.replace(path)
        except OSError as error:
            if unfinished.is_file():
                unfinished.unlink()
            raise InputError(f"Cannot write “{path}”: {error.strerror}. Check the path.") from error


def _worded(
    findings: Sequence[Finding], ratings: Ratings | None, get_evidence: GetEvidence
) -> list[Finding]:
    return [get_evidence(finding, ratings).with_computed_text(finding) for finding in findings]


def _require_text(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise InputError(f"A study's {name} must be text of at most {longest:,} characters.")
