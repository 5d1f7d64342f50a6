"""The evidence for the open study's findings, each worked out once for all its visitors."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import streamlit as st

from fairdash.analyses.analysis import Analysis, Result
from fairdash.findings.evidence import Evidence, GetEvidence, evidence_for, evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.findings.story import Story, story_of
from fairdash.findings.study import Study
from fairdash.ratings.table import Ratings
from fairdash.server import cache, jobs
from fairdash.ui.session import open_study, results

T = TypeVar("T")


def story(study: Study) -> Story:
    """The story of the open study, or of its readers' copy. This may raise `results.Pending`."""
    opened = open_study.opened()
    # The tab holds the evidence too, because fitting one large model can empty the whole cache.
    held: dict[cache.Key, Evidence] = st.session_state.setdefault("evidence", {})
    used = set()

    def get_evidence(finding: Finding, _: Ratings | None) -> Evidence:
        key = _key(opened.identity, finding, opened.study.ratings)
        used.add(key)
        if key not in held:
            held[key] = _evidence_of(finding)
        return held[key]

    for key in [key for key in held if key.owner != opened.identity]:
        del held[key]
    whole = story_of(study, get_evidence)
    st.session_state["evidence"] = {key: held[key] for key in used}
    return whole


def _evidence_of(finding: Finding) -> Evidence:
    opened = open_study.opened()
    ratings = opened.study.ratings
    key = _key(opened.identity, finding, ratings)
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


def _key(owner: str, finding: Finding, ratings: Ratings | None) -> cache.Key:
    source = ratings.origin.name if ratings else ""  # For readers, it changes with the title.
    return cache.Key(owner, (finding.question, finding.shown.get("cell"), source))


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
    return cache.get_or_compute(_key(owner, finding, ratings), compute, size)
