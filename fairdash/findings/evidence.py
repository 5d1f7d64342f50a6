"""Computes the evidence for a finding: its sentences, its charts and a link to its view.

The readers' copy of the ratings is used wherever it has what the finding needs, so the author
checks the same numbers that readers will see.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fairdash.analyses.analysis import Analysis, Conclusion, Picks, Result
from fairdash.analyses.participants import Participants
from fairdash.analyses.scale_items import ScaleItems
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.findings.finding import LONGEST, Finding, Link, OurEstimate, Published
from fairdash.findings.measures import is_mixed, measure_named
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.replay import replayed
from fairdash.ratings.table import Ratings
from fairdash.wording.sizes import sample_size

_UNANSWERED = "This finding cannot be worked out from these ratings"
_NOT_RELEASED = (
    "Readers and reports do not get this finding, as it uses something that is not in their copy. "
    "You can release a breakdown on the Study page."
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What supports a finding, apart from its author's own words.

    It holds no fitted model, so it is small enough to cache.
    """

    conclusion: Conclusion
    # The charts or tables, by heading. A single one has the heading "".
    exhibits: Mapping[str, Chart | Listing] = field(default_factory=dict)
    link: Link | None = None  # Where a visitor can explore further.
    picks: Picks | None = None
    warnings: Sequence[str] = ()
    methods: Sequence[str] = ()  # The methods paragraph, followed by the tests' sentences.
    strength: str = ""  # Our judgment of the evidence, which only a published finding has.
    our_estimate: OurEstimate | None = None
    is_unreliable: bool = False  # Whether it rests on the score of items that do not agree.

    @property
    def sure(self) -> str:
        """The bold words that open the finding's `how_sure` paragraph."""
        return f"How sure? {self.strength} evidence." if self.strength else "How sure?"

    def with_computed_text(self, finding: Finding) -> Finding:
        """The finding with computed text in each part that its author has not rewritten."""
        parts: dict[str, Any] = {
            part: getattr(self.conclusion, part)
            for part in LONGEST
            if part not in finding.rewritten
        }
        return replace(finding, **parts)


GetEvidence = Callable[[Finding, Ratings | None], Evidence]
Run = Callable[[Analysis, Ratings], Result]


def evidence_sharing_fits() -> GetEvidence:
    """A version of `evidence_for` that lets consecutive findings share one fitted model.

    A fit stays cached only while something refers to it, so each result is held until the next one
    has been computed.
    """
    last: list[Result] = []

    def run(analysis: Analysis, ratings: Ratings) -> Result:
        last[:] = [analysis.run(ratings)]
        return last[0]

    return lambda finding, ratings: evidence_for(finding, ratings, run)


def evidence_for(finding: Finding, ratings: Ratings | None, run: Run = Analysis.run) -> Evidence:
    """Compute a finding's evidence. If its analysis is refused, the evidence says why."""
    source = finding.evidence
    if isinstance(source, Published):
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
            return _evidence_from_analysis(
                finding, source, measure_named(copy, finding.measure), run
            )
        evidence = _evidence_from_analysis(
            finding, source, measure_named(ratings, finding.measure), run
        )
        return replace(evidence, warnings=[_NOT_RELEASED, *evidence.warnings])
    except InputError as error:
        return Evidence(Conclusion(_UNANSWERED, str(error), "", _UNANSWERED))


def is_released(finding: Finding, copy: Ratings) -> bool:
    """Whether the readers' copy has all that a finding needs."""
    try:
        if isinstance(finding.evidence, Analysis):
            replayed(finding.evidence, measure_named(copy, finding.measure))
    except InputError:
        return False
    return True


def _evidence_from_analysis(
    finding: Finding, stored: Analysis, ratings: Ratings, run: Run
) -> Evidence:
    analysis = replayed(stored, ratings)
    result = run(analysis, ratings)
    conclusion = _conclusion_of(result, finding.term)
    exhibits = _charts_of(result)
    if len(finding.term) > 1 and result.chart:
        # The chart's own title is about pairs of levels, but this finding is about an interaction.
        exhibits[""] = replace(result.chart, title=conclusion.claim)
    picks = result.picks
    if finding.detail:
        conclusion, content = _in_detail(result, conclusion, *finding.detail)
        exhibits = {"": content}
        picks = None
    if not isinstance(analysis, Participants):
        conclusion, exhibits = _naming_the_measure(conclusion, exhibits, ratings)
    warnings = list(result.warnings)
    for name, part in result.parts.items():
        warnings += [f"{name}: {warning}" for warning in part.warnings]
    return Evidence(
        conclusion=replace(conclusion, limits=_limits(result.ratings, conclusion.limits)),
        exhibits=exhibits,
        link=_link_to_view(finding, analysis, result, ratings),
        picks=picks,
        warnings=warnings,
        methods=[result.methods, *result.sentences] if result.methods else [],
        is_unreliable=_rests_on_an_unreliable_score(analysis, ratings),
    )


def _naming_the_measure(
    conclusion: Conclusion, exhibits: dict[str, Chart | Listing], ratings: Ratings
) -> tuple[Conclusion, dict[str, Chart | Listing]]:
    """Start a claim with its measure's name, in a study whose draft is about several measures.

    Otherwise "A is rated above B" would read the same for fairness and for trust.
    """
    name = ratings.measure
    if not is_mixed(ratings) or name.casefold() in conclusion.claim.casefold():
        return conclusion, exhibits
    claim = f"{name[:1].upper()}{name[1:]}: {conclusion.claim}"
    main = exhibits.get("")
    if isinstance(main, Chart) and main.title == conclusion.claim:
        exhibits = {**exhibits, "": replace(main, title=claim)}
    return replace(conclusion, claim=claim), exhibits


def _rests_on_an_unreliable_score(analysis: Analysis, ratings: Ratings) -> bool:
    if not ratings.composite or isinstance(analysis, Participants | ScaleItems):
        return False
    return not ratings.reliability.hangs_together


def _charts_of(result: Result) -> dict[str, Chart | Listing]:
    parts = result.parts or {"": result}
    return {name: part.chart for name, part in parts.items() if part.chart}


def _link_to_view(finding: Finding, analysis: Analysis, result: Result, ratings: Ratings) -> Link:
    shown = dict(finding.shown)
    if not result.picks or shown.get("cell") not in result.picks.keys:
        shown.pop("cell", None)
    settings = analysis.link() | {key: [value] for key, value in shown.items()}
    if ratings.measure:
        settings["rated"] = [ratings.measure]
    if ratings.is_for_readers:
        settings["as"] = ["reader"]  # The author's own ratings could give other numbers.
    return Link(analysis.page, "Explore this view", settings)


def _conclusion_of(result: Result, term: tuple[str, ...]) -> Conclusion:
    """The result's own conclusion, or else one made from its parts or its sentences."""
    if result.conclude:
        return result.conclude(term)
    if result.parts:
        conclusions = {name: _conclusion_of(part, term) for name, part in result.parts.items()}
        how_sure = " ".join(f"{name}: {part.headline}." for name, part in result.parts.items())
        verdict = ". ".join(
            f"{name}: {conclusion.verdict}" for name, conclusion in conclusions.items()
        )
        limits = "The models are not tested against each other."
        above = {
            (f"{name}: {a}", b)
            for name, conclusion in conclusions.items()
            for a, b in conclusion.above
        }
        return Conclusion(result.headline, how_sure, limits, verdict, frozenset(above))
    how_sure = " ".join(result.sentences) or "There is no test to go by."
    return Conclusion(result.headline, how_sure, "", result.headline)


def _in_detail(
    result: Result, whole: Conclusion, key: str, which: str
) -> tuple[Conclusion, Chart | Listing]:
    """The conclusion and the exhibit for a finding about one of the result's details."""
    detail = result.details.get(key)
    if detail and which:
        detail = detail.choices.get(which)
    if not detail:
        raise InputError("The analysis no longer has this chart or table.")
    content = detail.content
    if isinstance(content, Chart):
        claim = content.title
    else:
        claim = content.verdict.removesuffix(".") or detail.label
    # A title that only names its chart makes no claim, so the whole result's claim is used.
    claim = whole.claim if claim.startswith(detail.label) else claim
    return replace(whole, claim=claim), content


def _limits(ratings: Ratings, analysis_limits: str) -> str:
    """The analysis's own limits, with those that every finding has."""
    basis = f"This finding rests on {sample_size(ratings)}"
    if filter_text := ratings.origin.scope.get("filter"):
        basis += f", limited to {filter_text}"
    if ratings.origin.kind == "Simulated":
        caution = "Simulated ratings are no evidence about real people."
        sentences = [caution, analysis_limits, f"{basis}."]
    else:
        sentences = [analysis_limits, f"{basis}, and may not hold for other people or other cases."]
    return " ".join(sentence for sentence in sentences if sentence)
