"""New ratings or a new design for a study, and what they do to its findings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from fairdash.findings.arranging import arranged
from fairdash.findings.drafting import outline
from fairdash.findings.evidence import Evidence, GetEvidence
from fairdash.findings.finding import MOST_FINDINGS, Finding
from fairdash.findings.joining import joined
from fairdash.findings.renaming import as_named_in
from fairdash.findings.scenarios import matched_to
from fairdash.findings.study import Study
from fairdash.importing.design.design_proposal import with_design
from fairdash.ratings.design import Design
from fairdash.ratings.table import Ratings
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
        alike = {
            name: each for name, each in old.each_measure().items() if _is_alike(each, ratings)
        }
        ratings = ratings.with_meanings({name: each.meaning for name, each in alike.items()})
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
        return replace(changed, findings=outline(ratings), is_draft=True, is_outline=True)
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
    if study.is_outline and list(study.findings) == outline(study.ratings):
        return replace(changed, findings=outline(ratings))
    if study.is_draft and _is_as_drafted(study, get_evidence):
        return replace(changed, findings=arranged(outline(ratings), ratings, get_evidence))
    return _with_findings_reworked(study, changed, get_evidence, "The design")


def _is_alike(old: Ratings, new: Ratings) -> bool:
    """Whether new ratings have this measure on the same scale, so that its words still hold."""
    other = new.each_measure().get(old.measure)
    return other is not None and (other.kind, other.scale) == (old.kind, old.scale)


def _is_as_drafted(study: Study, get_evidence: GetEvidence) -> bool:
    assert study.ratings
    if any(finding.rewritten for finding in study.findings):
        return False
    draft = arranged(outline(study.ratings), study.ratings, get_evidence)
    return [each.question for each in study.findings] == [each.question for each in draft]


def _with_findings_reworked(
    study: Study, changed: Study, get_evidence: GetEvidence, cause: str
) -> Study:
    def before_and_after(finding: Finding) -> tuple[Evidence, Evidence]:
        return get_evidence(finding, study.ratings), get_evidence(finding, changed.ratings)

    def has_changed_sides(member: Finding) -> bool:
        was, now = (each.effect and each.effect.is_clear for each in before_and_after(member))
        return was != now

    findings: list[Finding] = []
    for finding in study.findings:
        # An effect that has become clear, or is clear no longer, leaves its pool.
        leaving = list(filter(has_changed_sides, finding.pooled))
        staying = [member for member in finding.pooled if member not in leaving]
        if not leaving or len(study.findings) + len(finding.pooled) > MOST_FINDINGS:
            findings.append(finding)
        elif finding.rewritten:  # The author's words stay, and are flagged.
            findings += [*leaving, finding]
        else:
            findings += [*leaving, Finding.pooling(staying)] if staying else leaving
    reworked = [_reworked(finding, *before_and_after(finding), cause) for finding in findings]
    return replace(changed, findings=reworked)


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
