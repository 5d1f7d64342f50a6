"""Computes the evidence for a finding: its sentences, its charts and a link to its view.

The readers' copy of the ratings is used wherever it has what the finding needs, so the author
checks the same numbers that readers will see.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fairdash.analyses.analysis import Analysis, Conclusion, Picks, Result
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.pooling import pooled
from fairdash.analyses.participants import Participants
from fairdash.analyses.scale_items import ScaleItems
from fairdash.charts.chart import Chart, Listing
from fairdash.errors import InputError
from fairdash.findings.finding import LONGEST, Finding, Link, Published
from fairdash.findings.measures import measure_named
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.replay import replayed
from fairdash.ratings.table import Ratings
from fairdash.wording.claims import fits, sentences_in, shortened
from fairdash.wording.numbers import capitalised, uncapitalised
from fairdash.wording.sizes import sample_size

Exhibits = Mapping[str, Chart | Listing]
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
    exhibits: Exhibits = field(default_factory=dict)
    link: Link | None = None  # Where a visitor can explore further.
    picks: Picks | None = None
    warnings: Sequence[str] = ()
    effect: Effect | None = None  # The test in plain words, if the finding is about one.
    test: str = ""  # That test in the analysis's own words, which go behind "Details".
    details: Sequence[str] = ()  # So do these further sentences.
    detailed_exhibits: Exhibits = field(default_factory=dict)  # And these, with their letters.
    methods: Sequence[str] = ()  # A paragraph for each analysis behind it.
    strength: str = ""  # Our judgment of the evidence, which only a published finding has.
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
    """A version of `evidence_for` that lets findings share each measure's fitted model.

    A fit stays cached only while something refers to it, so each measure's last result is held.
    """
    last: dict[tuple[str, bool], Result] = {}

    def run(analysis: Analysis, ratings: Ratings) -> Result:
        result = last[ratings.measure, ratings.is_for_readers] = analysis.run(ratings)
        return result

    return lambda finding, ratings: evidence_for(finding, ratings, run)


def evidence_for(finding: Finding, ratings: Ratings | None, run: Run = Analysis.run) -> Evidence:
    """Compute a finding's evidence. If its analysis is refused, the evidence says why."""
    source = finding.evidence
    if isinstance(source, Published):
        conclusion = Conclusion(finding.claim, finding.how_sure, finding.limits, finding.claim)
        return Evidence(conclusion, {"": source.draw()}, source.link, strength=source.strength)
    if finding.pooled and ratings:
        members = [evidence_for(member, ratings, run) for member in finding.pooled]
        return _pooled_evidence(finding, members, ratings)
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
    if finding.pooled:
        return all(is_released(member, copy) for member in finding.pooled)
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
    evidence = Evidence(
        conclusion,
        _charts_of(result),
        _link_to_view(finding, analysis, result, ratings),
        result.picks,
        warnings=_warnings_of(result),
        details=result.sentences if result.effects or result.parts else (),
        methods=[each.methods for each in (result, *result.parts.values()) if each.methods],
        is_unreliable=_rests_on_an_unreliable_score(analysis, ratings),
    )
    if finding.detail:
        conclusion, content = _in_detail(result, conclusion, *finding.detail)
        evidence = replace(evidence, conclusion=conclusion, exhibits={"": content}, picks=None)
    else:
        evidence = _in_plain_words(evidence, result, finding.term, analysis.keeps_its_headline)
    claim = evidence.conclusion.claim
    if not isinstance(analysis, Participants):
        claim = _naming_the_measure(claim, ratings)
    limits = [evidence.conclusion.limits]
    if filter_text := result.ratings.origin.scope.get("filter"):
        size = sample_size(result.ratings)
        limits.append(f"This finding rests on {size}, limited to {filter_text}.")
    conclusion = replace(
        evidence.conclusion, claim=shortened(claim), limits=" ".join(limits).strip()
    )
    effect = evidence.effect
    if effect and not effect.is_clear and effect.size_in_words not in conclusion.claim:
        bound = f"Up to {effect.size_in_words} is still possible."  # The claim had no room for it.
        conclusion = replace(conclusion, how_sure=f"{conclusion.how_sure} {bound}")
    details = evidence.details if fits(claim) else [f"{claim}.", *evidence.details]
    return replace(evidence, conclusion=conclusion, details=details)


def _in_plain_words(
    evidence: Evidence, result: Result, term: tuple[str, ...], keeps_its_headline: bool
) -> Evidence:
    """Give the evidence a plain claim and a simple chart, and move its own behind "Details"."""
    parts = result.parts or {"": result}
    effects = {name: effect for name, part in parts.items() if (effect := _effect_of(part, term))}
    if not effects:
        return evidence
    technical = evidence.conclusion
    if result.parts:
        clear = sum(effect.is_clear for effect in effects.values())
        claim = f"There was a clear effect in {clear:,} of {len(parts):,} groups, each taken alone"
        how_sure = " ".join(f"{name}: {effect.sureness}." for name, effect in effects.items())
    else:
        claim, how_sure = effects[""].claim, effects[""].how_sure
    # A warning about the model's estimates is beside the point if the numbers are counted ones.
    is_counted = not any(effect.is_modelled for effect in effects.values())
    folded = [text for text in evidence.warnings if is_counted and text in result.model_warnings]
    details = [*evidence.details, result.reason, *folded]
    return replace(
        evidence,
        conclusion=replace(
            technical, claim=technical.claim if keeps_its_headline else claim, how_sure=how_sure
        ),
        exhibits={name: effect.chart for name, effect in effects.items()},
        warnings=[text for text in evidence.warnings if text not in folded],
        effect=effects.get(""),
        test=f"{technical.claim}. {technical.how_sure}",
        details=[text for text in dict.fromkeys(details) if text],
        detailed_exhibits=evidence.exhibits,
    )


def _effect_of(result: Result, term: tuple[str, ...]) -> Effect | None:
    """The most important of the effects that a finding is about, or all if none is clear."""
    effects = result.effects(term) if result.effects else []
    if len(effects) > 1 and not any(effect.is_clear for effect in effects):
        return pooled(effects)
    return max(effects, key=lambda effect: effect.importance, default=None)


def _pooled_evidence(finding: Finding, members: Sequence[Evidence], ratings: Ratings) -> Evidence:
    effects = [member.effect for member in members if member.effect]
    if not effects:
        return members[0]
    measures = [
        _measure_in_words(measure_named(ratings, each.measure))
        for each, member in zip(finding.pooled, members, strict=True)
        if member.effect
    ]
    effect = pooled(effects, measures if len(set(measures)) > 1 else ())
    claim = effect.claim
    if len(set(measures)) == 1 and ratings.siblings:
        claim = with_name if fits(with_name := f"{claim} ({measures[0]})") else claim
    return Evidence(
        _pooled_conclusion(claim, effect.how_sure, [member.conclusion for member in members]),
        {"": effect.chart},
        members[0].link,
        warnings=list(dict.fromkeys(text for member in members for text in member.warnings)),
        effect=effect,
        details=[f"{member.conclusion.claim}. {member.test}".strip() for member in members],
        methods=list(dict.fromkeys(text for member in members for text in member.methods)),
        is_unreliable=any(member.is_unreliable for member in members),
    )


def _pooled_conclusion(claim: str, how_sure: str, members: Sequence[Conclusion]) -> Conclusion:
    limits = [sentence for each in members for sentence in sentences_in(each.limits)]
    return Conclusion(
        claim,
        how_sure,
        " ".join(dict.fromkeys(limits)),
        ". ".join(each.verdict for each in members),
        frozenset().union(*(each.above for each in members)),
    )


def _measure_in_words(ratings: Ratings) -> str:
    """A measure's everyday words if they tell it from the others, and otherwise its name."""
    meanings = [measure.meaning for measure in ratings.siblings.values()]
    is_usable = (
        ratings.meaning and ratings.kind != "choice" and meanings.count(ratings.meaning) == 1
    )
    return ratings.meaning if is_usable else ratings.measure


def _warnings_of(result: Result) -> list[str]:
    warnings = list(result.warnings)
    for name, part in result.parts.items():
        warnings += [f"{name}: {warning}" for warning in part.warnings]
    return warnings


def _naming_the_measure(claim: str, ratings: Ratings) -> str:
    """Start a claim with its measure's name, in a study that has several.

    Otherwise "A is rated above B" would read the same for fairness and for trust.
    """
    meanings = [measure.meaning for measure in ratings.siblings.values()]
    is_said = ratings.measure.casefold() in claim.casefold()
    if ratings.meaning and meanings.count(ratings.meaning) == 1:
        is_said = is_said or ratings.meaning.rpartition(" it ")[2] in claim
    if len(meanings) < 2 or is_said:
        return claim
    if ": " in claim:
        return f"For {ratings.measure}, {uncapitalised(claim)}"
    return f"{capitalised(ratings.measure)}: {claim}"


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
