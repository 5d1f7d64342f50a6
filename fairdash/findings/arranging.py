"""Turns an outline into a draft: the most important result first, and the minor ones pooled."""

from collections.abc import Sequence

from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.participants import Participants
from fairdash.findings.evidence import GetEvidence
from fairdash.findings.finding import Finding
from fairdash.ratings.table import Ratings

_MOST_OF_THE_MAIN_MEASURE = 4


def arranged(
    outline: Sequence[Finding], ratings: Ratings | None, get_evidence: GetEvidence
) -> list[Finding]:
    """Order an outline's findings, and pool those that need no heading of their own.

    The main measure's clear effects come first, by size, and then the largest of each other
    measure. One finding holds any other clear effects, and one all that was not clear. Whatever is
    not about a term follows, with who took part last.
    """
    effects: list[tuple[Finding, Effect]] = []
    others = []
    for finding in outline:
        effect = get_evidence(finding, ratings).effect if finding.term else None
        if effect and not finding.rewritten:
            effects.append((finding, effect))
        else:
            others.append(finding)
    measures = list(dict.fromkeys(finding.measure for finding, _ in effects))
    effects.sort(key=lambda pair: pair[1].importance, reverse=True)
    effects.sort(key=lambda pair: measures.index(pair[0].measure))

    leading: list[Finding] = []
    minor = []
    unclear = []
    for finding, effect in effects:
        room = _MOST_OF_THE_MAIN_MEASURE if finding.measure == measures[0] else 1
        if not effect.is_clear:
            unclear.append(finding)
        elif sum(other.measure == finding.measure for other in leading) < room:
            leading.append(finding)
        else:
            minor.append(finding)
    others.sort(key=lambda finding: isinstance(finding.evidence, Participants))
    return [*leading, *(Finding.pooling(group) for group in (minor, unclear) if group), *others]
