"""New ratings or a new design for a study, and what they do to its findings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from fairdash.findings.drafting import outline
from fairdash.findings.evidence import Evidence, GetEvidence
from fairdash.findings.finding import Finding
from fairdash.findings.joining import joined
from fairdash.findings.renaming import as_named_in
from fairdash.findings.scenarios import matched_to
from fairdash.findings.study import Study
from fairdash.importing.design.design_proposal import with_design
from fairdash.wording.numbers import counted

How = Literal["replace", "new people", "same people"]


def with_wave(study: Study, wave: Study, how: How, get_evidence: GetEvidence) -> Study:
    """`wave` brings ratings, comments and import settings. Findings that change are flagged."""
    ratings, comments = wave.ratings, wave.comments
    assert ratings
    if wave.settings:
        study = as_named_in(study, wave.settings)
    if (old := study.ratings) and how == "replace":
        ratings = ratings.for_each_measure(
            lambda one: replace(one, former_names=old.former_names, released=old.released)
        )
    if study.ratings and how != "replace":
        ratings, ids = joined(study.ratings, ratings, how == "same people")
        if comments is not None:
            comments = comments.assign(participant=comments["participant"].astype(str).map(ids))
        if study.comments is not None:
            comments = pd.concat([study.comments, comments], ignore_index=True)
    changed = replace(
        study,
        ratings=ratings,
        comments=comments,
        settings=wave.settings,
        question=study.question or wave.question,
        scenarios=matched_to(ratings, study.scenarios) or wave.scenarios,
    )
    if not study.ratings:
        return replace(changed, findings=outline(ratings), is_draft=True)
    return _with_findings_reworked(study, changed, get_evidence, "New ratings")


def with_stated_design(
    study: Study, varied: Sequence[str], sampled: Sequence[str], get_evidence: GetEvidence
) -> Study:
    """An untouched draft is drafted again. Any other findings are flagged if they change."""
    assert study.ratings
    ratings, settings = with_design(study.ratings, varied, sampled), study.settings
    if settings:
        settings = replace(settings, design=list(varied), sampled=list(sampled))
    changed = replace(study, ratings=ratings, settings=settings)
    if study.is_draft and list(study.findings) == outline(study.ratings):
        return replace(changed, findings=outline(ratings))
    return _with_findings_reworked(study, changed, get_evidence, "The design")


def _with_findings_reworked(
    study: Study, changed: Study, get_evidence: GetEvidence, cause: str
) -> Study:
    findings = [
        _reworked(one, get_evidence(one, study.ratings), get_evidence(one, changed.ratings), cause)
        for one in study.findings
    ]
    return replace(changed, findings=findings)


def _reworked(finding: Finding, before: Evidence, after: Evidence, cause: str) -> Finding:
    was, now = before.conclusion, after.conclusion
    flag = finding.flag
    if was.verdict != now.verdict:
        flag = f"{cause} changed this verdict. Before: {was.verdict}. Now: {now.verdict}."
    elif lost := sorted(was.above - now.above):
        a, b = next((pair for pair in lost if pair[::-1] in now.above), lost[0])
        state = "clearly below it" if (b, a) in now.above else "not"
        flag = f"{cause} changed this verdict. “{a}” was clearly above “{b}”, and is now {state}."
        flag += f" {counted(len(lost) - 1, 'other pair')} changed too." * bool(lost[1:])
    elif finding.rewritten and not flag and not _look_alike(before, after):
        flag = "The numbers have changed since the author wrote this."
    return replace(after.worded(finding), flag=flag)


def _look_alike(before: Evidence, after: Evidence) -> bool:
    first, second = (
        [shown.table.to_csv() for shown in e.exhibits.values()] for e in (before, after)
    )
    return before.conclusion == after.conclusion and first == second
