"""A study as a reader goes through it: a summary, the findings, and then what holds for all.

The first page, the talk and the file to share are all drawn from one `Story`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fairdash.analyses.effects.effect import Effect
from fairdash.charts.chart import Chart, Listing
from fairdash.findings.citing import cited
from fairdash.findings.evidence import Evidence, Exhibits, GetEvidence
from fairdash.findings.finding import Finding, Published
from fairdash.findings.measures import every_measure
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.study import Study
from fairdash.origin import Origin
from fairdash.wording.claims import sentences_in
from fairdash.wording.numbers import counted
from fairdash.wording.sizes import sample_size

_MAIN_RESULTS = 3
_SIMULATED = "These answers are simulated, so none of this is about real people."


@dataclass(frozen=True, eq=False)
class Entry:
    """A finding as it is shown. What holds for the whole study has been taken out of it."""

    number: int
    finding: Finding
    evidence: Evidence
    is_main: bool = False  # Whether the summary gives it as one of the main results.

    @property
    def anchor(self) -> str:
        """Its name in an address. Only a published finding has a key that can be read."""
        is_published = isinstance(self.finding.evidence, Published)
        return self.finding.key if is_published else f"finding-{self.number}"

    @property
    def note(self) -> str:
        """Words that follow its claim in a list: how sure it is, and any reason to doubt it."""
        effect = self.evidence.effect
        notes = []
        if self.evidence.strength:
            notes.append(f"{self.evidence.strength} evidence.")
        elif effect and effect.is_clear and "how_sure" not in self.finding.rewritten:
            notes.append(_sureness(effect, with_size=self.is_main))
        if self.evidence.is_unreliable:
            notes.append("But this scale's items do not hang together.")
        elif self.evidence.warnings:
            notes.append("It comes with a warning.")
        if self.finding.flag:
            notes.append("Changed by new ratings.")
        return " ".join(notes)


@dataclass(frozen=True, eq=False)
class Story:
    study: Study
    entries: Sequence[Entry]
    who: str = ""  # A sentence on who answered.
    caution: str = ""  # What a reader must know before any result, such as that it is simulated.
    limits: Sequence[str] = ()  # The limits of the whole study.
    methods: Sequence[str] = ()


def story_of(study: Study, get_evidence: GetEvidence) -> Story:
    study = study.drafted(get_evidence)
    all_evidence = [get_evidence(finding, study.ratings) for finding in study.findings]
    findings = list(map(Evidence.with_computed_text, all_evidence, study.findings))
    shared = _shared_limits(findings, all_evidence)
    entries = _entries(study, findings, all_evidence, shared)
    methods = list(dict.fromkeys(text for evidence in all_evidence for text in evidence.methods))
    if not study.ratings or study.has_published_findings:
        return Story(study, entries, limits=shared, methods=methods)
    ratings = for_readers(study.ratings)
    largest = max(every_measure(ratings), key=lambda measure: measure.participants)
    is_simulated = ratings.origin.kind == "Simulated"
    who = counted(largest.participants, "simulated participant" if is_simulated else "participant")
    described = study.people.strip().rstrip(".")
    if is_simulated:
        basis = "Simulated ratings are no evidence about real people."
    else:
        basis = (
            f"These findings rest on {sample_size(largest)}, and may not hold for other people or "
            "other cases."
        )
    return Story(
        study,
        entries,
        who=f"{who}: {described}." if described else f"{who}.",
        caution=_SIMULATED if is_simulated else "",
        limits=[basis, *shared],
        methods=methods,
    )


def _entries(
    study: Study,
    findings: Sequence[Finding],
    all_evidence: Sequence[Evidence],
    shared_limits: Sequence[str],
) -> list[Entry]:
    said: set[str] = set()
    entries: list[Entry] = []
    for number, (finding, evidence) in enumerate(zip(findings, all_evidence, strict=True), 1):
        if "limits" not in finding.rewritten and shared_limits:
            own = [text for text in sentences_in(finding.limits) if text not in shared_limits]
            finding = replace(finding, limits=" ".join(own))
        # A warning is in view where it first applies, and behind "Details" after that.
        repeated = [text for text in evidence.warnings if text in said]
        shown = replace(
            evidence,
            exhibits=_under_the_claim(evidence.exhibits, finding, study),
            detailed_exhibits=_citing(evidence.detailed_exhibits, study),
            warnings=[text for text in evidence.warnings if text not in said],
            details=[text for text in (evidence.test, *evidence.details, *repeated) if text],
        )
        said.update(evidence.warnings)
        is_a_result = bool(evidence.strength or (evidence.effect and evidence.effect.is_clear))
        has_room = sum(entry.is_main for entry in entries) < _MAIN_RESULTS
        entries.append(Entry(number, finding, shown, is_a_result and has_room))
    return entries


def _sureness(effect: Effect, with_size: bool) -> str:
    sentences = [f"{effect.sureness}."]
    if with_size and effect.likely:
        sentences.append(f"The true gap is probably {effect.likely}.")
    if with_size and effect.has_rivals:
        sentences.append("The higher one is not clearly ahead of all the rest.")
    return " ".join(sentences)


def _shared_limits(findings: Sequence[Finding], all_evidence: Sequence[Evidence]) -> list[str]:
    """The computed sentences that limit every tested finding, if there are several of those."""
    tested = [
        evidence.conclusion.limits
        for finding, evidence in zip(findings, all_evidence, strict=True)
        if evidence.effect and not isinstance(finding.evidence, Published)
    ]
    counts = Counter(text for limits in tested for text in dict.fromkeys(sentences_in(limits)))
    return [text for text, count in counts.items() if count == len(tested) > 1]


def _under_the_claim(exhibits: Exhibits, finding: Finding, study: Study) -> Exhibits:
    """Give a finding's one exhibit the claim as its title, so that no other headline is there."""
    exhibits = _citing(exhibits, study)
    main = exhibits.get("")
    if isinstance(main, Listing):
        return {"": replace(main, verdict="")}
    if not isinstance(main, Chart):
        return exhibits
    subtitle = main.subtitle
    if isinstance(finding.evidence, Published) and main.title != finding.claim:
        subtitle = f"{main.title}. {subtitle}"  # It gives the figures that the claim leaves out.
    return {"": replace(main, title=finding.claim, subtitle=subtitle)}


def _citing(exhibits: Exhibits, study: Study) -> Exhibits:
    def origin_of(exhibit: Chart | Listing) -> Origin:
        return cited(exhibit.origin, study.source)

    return {name: replace(each, origin=origin_of(each)) for name, each in exhibits.items()}
