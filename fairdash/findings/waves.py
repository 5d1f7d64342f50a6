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
from fairdash.ratings.design import Design
from fairdash.wording.numbers import counted

How = Literal["replace", "new people", "same people"]


def with_wave(study: Study, wave: Study, how: How, get_evidence: GetEvidence) -> Study:
    """The study with a new wave of ratings. Any finding whose result changes is flagged.

    `wave` is a study made from the new export. It supplies the ratings, the comments and the import
    settings.
    """
    ratings, comments = wave.ratings, wave.comments
    assert ratings
    if wave.settings:
        study = as_named_in(study, wave.settings)
    old = study.ratings
    if old and how == "replace":
        ratings = ratings.for_each_measure(
            lambda measure: replace(measure, former_names=old.former_names, released=old.released)
        )
    elif old:
        ratings, ids = joined(old, ratings, same_people=how == "same people")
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
    """The study with this design.

    An untouched draft is drafted again. Otherwise, any finding whose result changes is flagged.
    """
    assert study.ratings
    # The author states the design of every measure at once, so none keeps a part of its old one.
    ratings = study.ratings.for_each_measure(lambda measure: replace(measure, design=Design()))
    ratings = with_design(ratings, varied, sampled)
    settings = study.settings
    if settings:
        settings = replace(settings, design=list(varied), sampled=list(sampled))
    changed = replace(study, ratings=ratings, settings=settings)
    if study.is_draft and list(study.findings) == outline(study.ratings):
        return replace(changed, findings=outline(ratings))
    return _with_findings_reworked(study, changed, get_evidence, "The design")


def _with_findings_reworked(
    study: Study, changed: Study, get_evidence: GetEvidence, cause: str
) -> Study:
    findings = []
    for finding in study.findings:
        before = get_evidence(finding, study.ratings)
        after = get_evidence(finding, changed.ratings)
        findings.append(_reworked(finding, before, after, cause))
    return replace(changed, findings=findings)


def _reworked(finding: Finding, before: Evidence, after: Evidence, cause: str) -> Finding:
    """The finding with its new sentences, and a flag if its author should look at it again."""
    was, now = before.conclusion, after.conclusion
    lost = sorted(was.above - now.above)
    flag = finding.flag
    if was.verdict != now.verdict:
        flag = f"{cause} changed this verdict. Before: {was.verdict}. Now: {now.verdict}."
    elif lost:
        reversed_pairs = [(a, b) for a, b in lost if (b, a) in now.above]
        a, b = (reversed_pairs or lost)[0]
        state = "clearly below it" if (b, a) in now.above else "not"
        flag = f"{cause} changed this verdict. “{a}” was clearly above “{b}”, and is now {state}."
        if len(lost) > 1:
            flag += f" {counted(len(lost) - 1, 'other pair')} changed too."
    elif finding.rewritten and not flag and not _look_alike(before, after):
        flag = "The numbers have changed since the author wrote this."
    return replace(after.with_computed_text(finding), flag=flag)


def _look_alike(before: Evidence, after: Evidence) -> bool:
    def tables(evidence: Evidence) -> list[str]:
        return [exhibit.table.to_csv() for exhibit in evidence.exhibits.values()]

    return before.conclusion == after.conclusion and tables(before) == tables(after)
