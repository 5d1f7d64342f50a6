"""Works a finding out from the readers' copy of the ratings, wherever that has what it needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fairdash.analyses.analysis import Analysis, Conclusion, Picks, Result
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.findings.finding import LONGEST, Finding, Link, OurEstimate, Published
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.replay import replayed
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import sample_size

_UNANSWERED = "This finding cannot be worked out from these ratings"
_NOT_RELEASED = (
    "Readers and reports do not get this finding, as it uses something that is not in their copy. "
    "You can release a breakdown on the Study page."
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What stands behind a finding, whatever its author has written. It holds no fitted model."""

    conclusion: Conclusion
    exhibits: Mapping[str, Chart | Listing] = field(default_factory=dict)  # by name, if several
    link: Link | None = None
    picks: Picks | None = None
    warnings: Sequence[str] = ()
    methods: Sequence[str] = ()  # the paragraph, then the tests' sentences
    strength: str = ""  # a judgment, which only the papers' findings have
    our_estimate: OurEstimate | None = None

    @property
    def sure(self) -> str:
        """The words before `how_sure`."""
        return "How sure?" + f" {self.strength} evidence." * bool(self.strength)

    def worded(self, finding: Finding) -> Finding:
        parts: dict[str, Any] = {
            part: getattr(self.conclusion, part)
            for part in LONGEST
            if part not in finding.rewritten
        }
        return replace(finding, **parts)


GetEvidence = Callable[[Finding, Ratings | None], Evidence]
Run = Callable[[Analysis, Ratings], Result]


def evidence_sharing_fits() -> GetEvidence:
    """Holds each result until the next is there, so that findings of one model share its fit."""
    last: list[Result] = []

    def run(analysis: Analysis, ratings: Ratings) -> Result:
        last[:] = [analysis.run(ratings)]
        return last[0]

    return lambda finding, ratings: evidence_for(finding, ratings, run)


def evidence_for(finding: Finding, ratings: Ratings | None, run: Run = Analysis.run) -> Evidence:
    if isinstance(source := finding.evidence, Published):
        conclusion = Conclusion(finding.claim, finding.how_sure, finding.limits, finding.claim)
        return Evidence(
            conclusion,
            {"": source.draw()},
            source.link,
            strength=source.strength,
            our_estimate=source.our_estimate,
        )
    try:
        if ratings is None:
            raise InputError("The study has no ratings.")
        copy = for_readers(ratings)
        if copy is ratings or is_released(finding, copy):
            return _analysed(finding, source, _measured(finding, copy), run)
        found = _analysed(finding, source, _measured(finding, ratings), run)
        return replace(found, warnings=[_NOT_RELEASED, *found.warnings])
    except InputError as error:
        return Evidence(Conclusion(_UNANSWERED, str(error), "", _UNANSWERED))


def is_released(finding: Finding, copy: Ratings) -> bool:
    """Whether the readers' copy has all that a finding needs."""
    try:
        if isinstance(finding.evidence, Analysis):
            replayed(finding.evidence, _measured(finding, copy))
    except InputError:
        return False
    return True


def _measured(finding: Finding, ratings: Ratings) -> Ratings:
    is_other = finding.measure not in ("", ratings.measure)
    return ratings.measuring(finding.measure) if is_other else ratings


def _analysed(finding: Finding, asked: Analysis, ratings: Ratings, run: Run) -> Evidence:
    analysis = replayed(asked, ratings)
    result = run(analysis, ratings)
    conclusion = _told(result, finding.term)
    charts = {name: part.chart for name, part in (result.parts or {"": result}).items()}
    exhibits: dict[str, Chart | Listing] = {name: c for name, c in charts.items() if c}
    if finding.term[1:] and result.chart:  # its headline counts pairs, which is another question
        exhibits[""] = replace(result.chart, title=conclusion.claim)
    shown = dict(finding.shown)
    if not result.picks or shown.get("cell") not in result.picks.keys:
        shown.pop("cell", None)
    picks = result.picks
    if finding.detail:
        conclusion, exhibits[""] = _in_detail(result, conclusion, *finding.detail)
        exhibits, picks = {"": exhibits[""]}, None
    settings = analysis.link() | {key: [value] for key, value in shown.items()}
    settings |= {"rated": [ratings.measure]} if ratings.measure else {}
    if ratings.is_for_readers:
        settings["as"] = ["reader"]  # The author's own ratings could give other numbers.
    link = Link(analysis.page, "Explore this view", settings)
    conclusion = replace(conclusion, limits=_limits(result.ratings, conclusion.limits))
    parts = result.parts.items()
    warnings = [*result.warnings, *(f"{n}: {said}" for n, part in parts for said in part.warnings)]
    methods = [result.methods, *result.sentences] * bool(result.methods)
    return Evidence(conclusion, exhibits, link, picks, warnings, methods)


def _told(result: Result, term: tuple[str, ...]) -> Conclusion:
    if result.conclude:
        return result.conclude(term)
    if result.parts:
        told = {name: _told(part, term) for name, part in result.parts.items()}
        how_sure = " ".join(f"{name}: {part.headline}." for name, part in result.parts.items())
        verdict = ". ".join(f"{name}: {one.verdict}" for name, one in told.items())
        limits = "The models are not tested against each other."
        above = {(f"{name}: {a}", b) for name, one in told.items() for a, b in one.above}
        return Conclusion(result.headline, how_sure, limits, verdict, frozenset(above))
    how_sure = " ".join(result.sentences) or "There is no test to go by."
    return Conclusion(result.headline, how_sure, "", result.headline)


def _in_detail(
    result: Result, whole: Conclusion, key: str, which: str
) -> tuple[Conclusion, Chart | Listing]:
    detail = result.details.get(key)
    if detail and which:
        detail = detail.choices.get(which)
    if not detail:
        raise InputError("The analysis no longer has this chart or table.")
    if isinstance(content := detail.content, Chart):
        claim = content.title
    else:
        claim = content.verdict.removesuffix(".") or detail.label
    # Some titles only name their chart.
    claim = whole.claim if claim.startswith(detail.label) else claim
    return replace(whole, claim=claim), content


def _limits(ratings: Ratings, own: str) -> str:
    size, kept = sample_size(len(ratings), ratings.participants), ratings.origin.scope.get("filter")
    basis = f"This finding rests on {size}" + f", limited to {kept}" * bool(kept)
    if ratings.origin.kind == "Simulated":
        return f"Simulated ratings are no evidence about real people. {own} {basis}.".replace(
            "  ", " "
        )
    return f"{own} {basis}, and may not hold for other people or other cases.".strip()
