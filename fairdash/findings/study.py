"""`Study`: what the first page, Present and the report tell."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

import pandas as pd

from fairdash.errors import InputError
from fairdash.findings.appendix import Section
from fairdash.findings.drafting import outline, title_for
from fairdash.findings.evidence import GetEvidence, evidence_sharing_fits
from fairdash.findings.finding import Finding, Published
from fairdash.findings.scenarios import LONGEST_TEXT, MOST_SCENARIOS, Scenario, unmatched_in
from fairdash.importing.building.held_columns import held
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.table import Ratings

LONGEST = {"title": 150, "summary": 5_000, "citation": 1_000, "question": 1_000}
MOST_FINDINGS, MOST_AUTHORS, LONGEST_NAME = 50, 100, 200


class _Draft(tuple[Finding, ...]):
    """Stands for findings that were not given."""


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
    question: str = ""  # as participants were asked it
    scenarios: Sequence[Scenario] = ()
    findings: Sequence[Finding] = _Draft()
    is_draft: bool = True  # until the author has been through the findings
    settings: ImportSettings | None = None
    comments: pd.DataFrame | None = None
    readers_download: bool = False
    readers_see_comments: bool = False
    appendix: Callable[[], Sequence[Section]] = list  # Only a bundled study has one.

    def __post_init__(self) -> None:
        if not isinstance(self.ratings, Ratings | None):
            raise InputError("A study takes ratings from `read_ratings`, or None.")
        authors = [self.authors] if isinstance(self.authors, str) else list(self.authors)
        for name, longest in LONGEST.items():
            _require_text(name, getattr(self, name), longest)
        for author in authors:
            _require_text("author's name", author, LONGEST_NAME)
        for scenario in self.scenarios:
            _require_text("scenario", scenario.text, LONGEST_TEXT)
        for what, items, most in (
            ("authors", authors, MOST_AUTHORS),
            ("scenarios", self.scenarios, MOST_SCENARIOS),
            ("findings", self.findings, MOST_FINDINGS),
        ):
            if len(items) > most:
                raise InputError(f"A study has at most {most:,} {what}. Remove some.")
        if self.ratings:
            object.__setattr__(self, "ratings", held(self.ratings))
        findings = list(self.findings)
        if isinstance(self.findings, _Draft) and self.ratings:
            findings = _worded(outline(self.ratings), self.ratings, evidence_sharing_fits())
        title = " ".join(self.title.split()) or title_for(self.ratings)
        for name, value in {"title": title, "authors": authors, "findings": findings}.items():
            object.__setattr__(self, name, value)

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
        return [s for s in self.scenarios if s.text and s not in unmatched]

    def worded(self, get_evidence: GetEvidence) -> "Study":
        """With each finding's computed sentences filled in."""
        return replace(self, findings=_worded(self.findings, self.ratings, get_evidence))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, which `read_study` opens. A failed save leaves an earlier one whole."""
        from fairdash.findings.study_file.writing import packed  # it needs this class

        content, path = packed(self), Path(path)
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
    return [get_evidence(finding, ratings).worded(finding) for finding in findings]


def _require_text(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise InputError(f"A study's {name} must be text of at most {longest:,} characters.")
