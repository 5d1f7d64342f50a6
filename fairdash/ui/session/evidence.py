"""The evidence for the open study's findings, each worked out once for all its visitors."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import streamlit as st

from fairdash.analyses.analysis import Analysis, Result
from fairdash.findings.evidence import Evidence, GetEvidence, evidence_for, evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.ratings.table import Ratings
from fairdash.server import cache, jobs
from fairdash.ui.session import open_study, results

T = TypeVar("T")


def findings() -> Iterator[tuple[Finding, Evidence]]:
    """Each finding with its sentences filled in. One that takes long raises `results.Pending`."""
    opened = open_study.opened()
    keys = [_key(opened.identity, finding) for finding in opened.study.findings]
    # The tab holds these too, because fitting one large model can empty the whole cache.
    earlier = st.session_state.get("evidence", {})
    held = st.session_state["evidence"] = {key: earlier[key] for key in keys if key in earlier}
    for key, finding in zip(keys, opened.study.findings, strict=True):
        if key not in held:
            held[key] = _evidence_of(finding)
        yield held[key].with_computed_text(finding), held[key]


def _evidence_of(finding: Finding) -> Evidence:
    opened = open_study.opened()
    key = _key(opened.identity, finding)
    ratings = opened.study.ratings
    compute = partial(_cached_evidence, opened.identity, finding, ratings)
    if not isinstance(finding.evidence, Analysis):
        return compute()
    is_heavy = results.is_heavy(ratings, finding.evidence.is_heavy)
    return cache.get(key) or results.wait_for(key, compute, is_heavy=is_heavy)


def after_a_click(make: Callable[[GetEvidence], T], doing: str) -> T:
    """Make something from the findings' evidence while the page waits, saying what it is doing."""
    return results.wait_after_a_click(_job_starter(make)(), doing)


def for_a_download(make: Callable[[GetEvidence], T]) -> Callable[[], T]:
    """A function for a download button, which calls it later and outside any run of the page."""
    start = _job_starter(make)
    return lambda: start().result()


def _job_starter(make: Callable[[GetEvidence], T]) -> Callable[[], jobs.Ticket[T]]:
    """Read the session now, and return a function that starts the job without it."""
    opened = open_study.opened()
    uncached = evidence_sharing_fits()

    def get_evidence(finding: Finding, ratings: Ratings | None) -> Evidence:
        if ratings is not opened.study.ratings:  # They are a new wave's, or the readers' copy.
            return uncached(finding, ratings)
        return _cached_evidence(opened.identity, finding, ratings)

    is_heavy = results.is_heavy(opened.study.ratings)
    return lambda: jobs.start(partial(make, get_evidence), is_heavy=is_heavy)


def _key(owner: str, finding: Finding) -> cache.Key:
    return cache.Key(owner, (finding.question, finding.shown.get("cell")))


def _cached_evidence(owner: str, finding: Finding, ratings: Ratings | None) -> Evidence:
    if not isinstance(finding.evidence, Analysis):
        return evidence_for(finding, ratings)  # A published chart is quick to draw.

    def run(analysis: Analysis, part: Ratings) -> Result:
        key = results.key_for(owner, part, repr(analysis))
        return cache.get_or_compute(key, partial(analysis.run, part), results.size_of_a_fit(part))

    def size(evidence: Evidence) -> int:
        # A chart whose cells can be picked holds on to the ratings.
        return 2**18 + (20 * len(ratings) if ratings and evidence.picks else 0)

    compute = partial(evidence_for, finding, ratings, run)
    return cache.get_or_compute(_key(owner, finding), compute, size)
