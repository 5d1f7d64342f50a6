"""Drafted findings, the author's words, and new waves."""

import html
import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError, Study, fit_ordinal, read_ratings
from fairdash.analyses import model
from fairdash.analyses.form import Form
from fairdash.analyses.registry import all_kinds
from fairdash.findings.evidence import evidence_for, evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.findings.scenarios import Scenario, scenarios_in
from fairdash.findings.story import story_of
from fairdash.findings.waves import with_wave
from fairdash.origin import Origin
from fairdash.report.study_page import study_report
from fairdash.studies.two_papers.rankings.analyses.model import PaperModel
from fairdash.studies.two_papers.rankings.sample import ranking_sample
from fairdash.wording.numbers import p_value
from fairdash.wording.prose import as_html
from tests.every_kind import alone, every_kind
from tests.made_up import FROM_R, survey


def wave(study, table, how):
    return with_wave(study, Study(read_ratings(table), findings=[]), how, evidence_sharing_fits())


@pytest.fixture(scope="module")
def study():
    return Study(read_ratings(survey()))


def test_the_draft_has_each_term_clear_or_not_and_then_who_took_part(study):
    assert study.is_draft
    assert [f.evidence.view for f in study.findings] == [*["model"] * 3, "participants"]
    tests = [evidence_for(finding, study.ratings).test for finding in study.findings[:3]]
    assert [test.partition(". ")[0] for test in tests] == [
        "Ratings depend on “item”",
        "“machine” is rated above “human”",
        "There is no clear sign that the effect of “item” changes with “condition”",
    ]
    shares = (survey()["rating"] >= 4).groupby(survey()["condition"]).mean()
    assert study.findings[1].claim == (
        f"Condition mattered: in {shares['machine']:.0%} of answers people rated it 4 or more out "
        f"of 5 with “machine”, against {shares['human']:.0%} with “human”"
    )


def test_each_drafted_term_has_the_models_own_p_from_one_fit(monkeypatch):
    ratings, fits = read_ratings(FROM_R / "three_factors.csv"), []
    monkeypatch.setattr(
        model, "fit_ordinal", lambda *a, **k: fits.append(1) or fit_ordinal(*a, **k)
    )
    terms = [each for one in Study(ratings).findings[:-1] for each in one.pooled or [one]]
    tests = fit_ordinal(ratings, terms[0].evidence.factors, random="design").deviance()
    assert (len(terms), len(fits)) == (7, 1)
    get_evidence = evidence_sharing_fits()
    for finding in terms:
        evidence = get_evidence(finding, ratings)
        alone, p = tests.set_index("term").loc[":".join(finding.term), ["p", "p_holm"]]
        assert p_value(alone) in evidence.test
        assert p_value(p) in evidence.test
        assert evidence.effect.is_clear == (p < 0.05) == ("no clear sign" not in evidence.test)
        assert evidence.conclusion.how_sure.startswith("Not clear") == (p >= 0.05)


def test_an_effect_that_reverses_is_told_as_an_average():
    table = survey(people=120, effect=2)
    table["rating"] = table["rating"].where(table["item"] != "b", 6 - table["rating"])
    (finding,) = [f for f in Study(read_ratings(table)).findings if f.term == ("condition",)]
    assert re.search("with “machine”, against .* with “human”, on average$", finding.claim)
    assert "The gap changes with item" in finding.how_sure


def test_two_tests_of_one_pair_that_disagree_are_told_as_borderline():
    ratings = read_ratings(survey(4, people=20, effect=0.9))
    fit = fit_ordinal(ratings, ["condition"])
    between = (fit.deviance()["p"].item() + fit.contrasts()["p"].item()) / 2
    result = PaperModel(factors=["condition"], alpha=between).run(ratings)
    assert result.conclude(["condition"]).claim == "The evidence on “condition” is borderline"
    assert "is borderline" in result.headline


def test_a_difference_by_a_trait_is_not_told_as_a_cause(study):
    found = evidence_for(Finding(PaperModel(factors=["gender"])), study.ratings)
    assert "not assigned their “gender”" in found.conclusion.limits


def test_ratings_with_nothing_to_compare_still_make_a_study():
    found = Study(read_ratings(survey()[["participant", "rating"]]))
    assert [finding.claim for finding in found.findings] == [
        "The ratings come from 60 participants"
    ]


@pytest.mark.parametrize("kind", all_kinds(), ids=lambda k: k.view)
def test_any_view_makes_a_finding_that_is_never_taken_for_real(kind):
    others = (
        replace(alone(every_kind(opens_on=name, typed=())), origin=Origin("Simulated", "made up"))
        for name in ("fairness", "choice")
    )
    sample = ranking_sample()
    if not kind.applies(sample):
        sample = next(ratings for ratings in others if kind.applies(ratings))
    analysis = kind.ask(Form(sample))
    found = evidence_for(Finding(analysis), sample)
    assert (found.detailed_exhibits or found.exhibits)[""].title == analysis.run(sample).headline
    reworded = ("difference", "items")  # Their claims are plainer than their headlines.
    if found.effect:
        assert found.conclusion.claim == found.exhibits[""].title == found.effect.claim
    else:
        assert (found.conclusion.claim == found.exhibits[""].title) == (kind.view not in reworded)
    assert found.conclusion.how_sure and found.exhibits[""].origin.kind == "Simulated"
    story = story_of(Study(sample, findings=[Finding(analysis)]), lambda *_: found)
    assert "simulated" in story.caution and story.limits[0].startswith("Simulated")
    assert found.link.settings == analysis.link() | {"as": ["reader"]}


def test_a_wave_flags_a_changed_verdict_and_leaves_the_authors_words(study):
    findings = list(study.findings)
    findings[2] = findings[2].with_text("how_sure", "Very")
    findings[1] = findings[1].with_text("claim", "Machines win")
    after = wave(replace(study, findings=findings), survey(1, 80, effect=-1.5), "replace").findings
    assert after[1].claim == "Machines win"
    assert "Before: “machine” is rated above “human”. Now: “human” is rated above" in after[1].flag
    assert after[2].flag.startswith("The numbers have changed") and after[2].how_sure == "Very"
    assert (after[3].flag, after[3].claim) == ("", "The ratings come from 80 participants")
    assert after[1].flag in html.unescape(study_report(replace(study, findings=after)))


def test_levels_that_change_places_are_flagged_though_the_term_stays_clear(study):
    after = wave(study, survey().replace({"item": {"a": "c", "c": "a"}}), "replace").findings[0]
    assert after.how_sure.startswith("Very sure")
    assert re.findall("“(.)”", study.findings[0].claim) == ["c", "a"]
    assert re.findall("“(.)”", after.claim) == ["a", "c"]
    assert "was clearly above “a”, and is now clearly below it" in after.flag


def test_the_same_ratings_again_flag_nothing(study):
    rewritten = replace(study, findings=[f.with_text("limits", "Few") for f in study.findings])
    assert [finding.flag for finding in wave(rewritten, survey(), "replace").findings] == [""] * 4


def test_a_finding_whose_factor_is_gone_says_so(study):
    after = wave(study, survey(1).drop(columns="condition"), "replace").findings
    assert "cannot be worked out" in after[1].claim and "“condition”" in after[1].how_sure
    assert after[1].flag


@pytest.mark.parametrize(("how", "people"), [("new people", 100), ("same people", 60)])
def test_joined_waves_fit_as_one_file_of_both_would(study, how, people):
    first, second = survey(), survey(1, 40)
    joined = wave(study, second, how).ratings
    if how == "new people":
        second["participant"] += "x"
    whole = read_ratings(pd.concat([first, second]))
    assert (len(joined), joined.participants, joined.levels("wave")) == (300, people, ["1", "2"])
    assert fit_ordinal(joined, ["item"]).log_likelihood == pytest.approx(
        fit_ordinal(whole, ["item"]).log_likelihood, abs=1e-8
    )
    third = wave(replace(study, ratings=joined), survey(2, 20), "new people").ratings
    assert (third.levels("wave"), third.participants) == (["1", "2", "3"], people + 20)


@pytest.mark.parametrize(
    ("table", "how", "said"),
    [
        (pd.concat([survey(), survey(1, first=100)]), "new people", "count them twice"),
        (survey(1).assign(rating=lambda t: t["rating"] + t.index % 3), "new people", "scale"),
        (survey(1).drop(columns="condition"), "new people", "lack “condition”"),
        (survey(1).assign(data_origin="Simulated"), "new people", "Simulated and observed"),
        (survey(1, first=100), "same people", "cannot be matched"),
    ],
)
def test_a_wave_that_cannot_be_joined_is_refused(study, table, how, said):
    with pytest.raises(InputError, match=said):
        wave(study, table, how)


def test_scenarios_written_first_find_their_ratings():
    texts = [Scenario({"scenario": "A"}, "First"), Scenario({"scenario": "z"}, "Never shown")]
    study = wave(Study(scenarios=texts), survey(), "replace")
    assert len(study.findings) == 4 and len(study.scenarios) == 2
    assert scenarios_in(study.ratings.where(item="a"), study.scenarios) == [
        Scenario({"item": "a"}, "First")
    ]
    assert scenarios_in(study.ratings.where(item="b"), study.scenarios) == []


def test_an_authors_text_has_paragraphs_emphasis_and_links():
    found = as_html("*a* **b**\n\n[c](https://x.org/?a=1&b=2), https://doi.org/10.1/a_b_c.")
    assert found.startswith("<p><em>a</em> <strong>b</strong></p>\n<p><a ")
    assert re.findall('rel="noopener noreferrer" href="(.*?)"', found) == [
        "https://x.org/?a=1&amp;b=2",
        "https://doi.org/10.1/a_b_c",
    ]


PIECES = [
    "<img src=x>",
    "<script>",
    "![a](https://x.org/a)",
    "[a](javascript:x)",
    "[a](data:x)",
    "[a](/b)",
]
PIECES += [
    "*",
    "**",
    "[",
    "](",
    ")",
    "https://x.org/",
    '"',
    "\n\n",
    "# ",
    "`",
    "&lt;",
    "<",
    ">",
    " ",
    "\\",
]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_and_nothing_else(text):
    link = (
        r'<a target="_blank" rel="noopener noreferrer" href="https://[^"<>]*"( title="[^"<>]*")?>'
    )
    assert "<" not in re.sub(rf"</?(p|em|strong|br)>|</a>|{link}", "", as_html(text))


def test_the_report_tells_the_study_and_keeps_labels_plain():
    table = survey().replace({"machine": "*<b>m</b>*"})
    study = Study(read_ratings(table), title="<i>T</i>", summary="*S*", authors=["A", "B"])
    page = study_report(study).partition("</main>")[0]
    assert "<h1>&lt;i&gt;T&lt;/i&gt; <span" in page and '<p class="byline">A and B</p>' in page
    assert "<b>m" not in page and "2024 study" not in page
    assert re.findall("<em>(.*?)</em>", page) == ["S", "S"]  # On the first page, and in the talk.
    headings = re.findall(r'<h2 id="finding-\d">\d\. (.*)</h2>', html.unescape(page))
    assert headings == [finding.claim for finding in study.findings]
    assert "is a draft" in page
    assert "is a draft" not in study_report(replace(study, is_draft=False))
