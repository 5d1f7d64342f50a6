"""A study as its readers go through it, and the few words that its author gives."""

import html
import json
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairdash import InputError, Study, read_ratings, read_study
from fairdash.analyses.linear import LinearModel
from fairdash.analyses.model import Model
from fairdash.cli import main
from fairdash.findings import few_words
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.story import story_of
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.findings.waves import with_wave
from fairdash.report import story_html, views
from fairdash.report.page import view_report
from fairdash.report.study_page import study_report
from fairdash.storage.saved_study import Content
from fairdash.studies.two_papers.rankings.analyses.heatmap import PaperHeatmap
from fairdash.studies.two_papers.rankings.sample import ranking_sample
from fairdash.ui.session.study_parts import packed_words, study_from
from tests.every_kind import every_kind
from tests.made_up import ROOT, survey

STORED = ROOT / "tests" / "stored" / "study-2-words.fairdash"


def hiring(seed=0, people=60, tone=0.0):
    """Everybody rates all eight cases. The method matters most, and the tone only if asked."""
    rng = np.random.default_rng(seed)
    cases = product(range(people), ["warm", "cold"], ["minor", "major"], ["PROC_A", "PROC_B"])
    rows = pd.DataFrame(cases, columns=["participant", "tone", "stakes", "method"])
    latent = (
        2.5 * (rows["method"] == "PROC_B")
        + 1.0 * (rows["stakes"] == "minor")
        + tone * (rows["tone"] == "warm")
        + rng.normal(-1.5, 1, people)[rows["participant"]]
        + rng.logistic(size=len(rows))
    )
    return rows.assign(rating=np.digitize(latent, [-2, -1, 1, 2]) + 1)


def share_by(rows, factor):
    return (rows["rating"] >= 4).groupby(rows[factor]).mean()


def told(study):
    return story_of(study, evidence_sharing_fits())


def claims(study):
    return [entry.finding.claim for entry in told(study).entries]


def with_a_wave(study, rows, how):
    before, after = evidence_sharing_fits(), evidence_sharing_fits()

    def get_evidence(finding, ratings):  # Each set of ratings is then fitted only once.
        return (before if ratings is study.ratings else after)(finding, ratings)

    return with_wave(study, Study(read_ratings(rows), findings=[]), how, get_evidence)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "export_final_v3.csv"
    hiring().to_csv(file, index=False)
    ratings = read_ratings(file).with_meanings({"": "found it fair"})
    return Study(ratings, title="Fair hiring", authors=["Ng"], people="adults in Ohio")


@pytest.fixture(scope="module")
def story(study):
    return told(study)


def test_the_largest_effect_is_first_and_who_took_part_is_last(story):
    gaps = {name: np.ptp(share_by(hiring(), name)) for name in ("method", "stakes")}
    assert gaps["method"] > gaps["stakes"]
    method, stakes, pool, people = story.entries
    assert (method.finding.term, stakes.finding.term) == (("method",), ("stakes",))
    assert [entry.is_main for entry in story.entries] == [True, True, False, False]
    assert len(pool.finding.pooled) == 5 and not pool.evidence.effect.is_clear
    assert people.finding.claim == "The ratings come from 60 participants"
    assert story.who == "60 participants: adults in Ohio."
    shares = share_by(hiring(), "method")
    assert method.finding.claim == (
        f"Method mattered: people found it fair {shares['PROC_B']:.0%} of the time with “PROC_B”, "
        f"against {shares['PROC_A']:.0%} with “PROC_A”"
    )
    assert re.findall('<a href="#(.*?)"', story_html.summary(story)) == [
        f"finding-{number}" for number in (1, 2, 3, 4)
    ]


def test_the_pool_gives_the_widest_of_its_members_bounds(story):
    pool = story.entries[2]
    table = pool.evidence.exhibits[""].table
    bounds = table["gap"].str.extract(r"up to (\d+) points")[0].astype(int)
    assert len(bounds) == 5 and "no clear effect of tone or the factors" in pool.finding.claim
    assert f"up to {bounds.max()} percentage points is still possible" in pool.finding.claim
    assert bounds[table["compared"] == "Tone"].item() > 100 * np.ptp(share_by(hiring(), "tone"))


def test_the_bound_of_one_pair_is_the_far_end_of_its_paired_t_interval():
    rng = np.random.default_rng(1)
    answers = 50 + rng.normal(0, 10, (40, 1)) + rng.normal(0, 8, (40, 2))
    rows = pd.DataFrame(product(range(40), ["warm", "cold"]), columns=["participant", "tone"])
    ratings = read_ratings(rows.assign(rating=answers.ravel()), kind="continuous")
    far_end = np.abs(stats.ttest_rel(*answers.T).confidence_interval()).max()
    claim = claims(Study(ratings))[0]
    assert claim.startswith("Tone made no clear difference")
    assert re.search(r"up to ([\d.]+)", claim)[1] == f"{far_end:.1f}"


def test_a_bound_that_does_not_fit_in_the_claim_is_said_beside_it():
    entry = told(read_study(STORED.with_name("study-2-measures.fairdash"))).entries[4]
    assert "did not clearly differ" in entry.finding.claim
    assert f"p to {entry.evidence.effect.size_in_words}" in entry.finding.how_sure


def test_a_limit_of_the_whole_study_is_said_once(story):
    assert "480 ratings from 60 participants" in story.limits[0]
    assert not any("480 ratings" in entry.finding.limits for entry in story.entries)
    conjoint = told(Study(replace(every_kind(opens_on="profile"), measure="", siblings={})))
    limits = [*conjoint.limits, *(entry.finding.limits for entry in conjoint.entries)]
    assert " ".join(limits).count("an average over this study") == 1


def test_the_source_line_cites_the_study_and_never_its_file(study, story):
    for entry in story.entries:
        evidence = entry.evidence
        for chart in (*evidence.exhibits.values(), *evidence.detailed_exhibits.values()):
            assert chart.about["source"].startswith("Observed: Ng, “Fair hiring”")
    assert "export_final" not in study_report(study)


def test_no_computed_headline_stands_under_a_rewritten_claim(study):
    rewritten = [finding.with_text("claim", "In our words") for finding in study.findings[:3]]
    for entry in told(replace(study, findings=rewritten)).entries:
        assert [chart.title for chart in entry.evidence.exhibits.values()] == ["In our words"]


@pytest.mark.parametrize(
    ("scale", "question", "proposed"),
    [
        (["Very unfair", "Unfair", "Neither", "Fair", "Very fair"], "", "found it fair"),
        (
            ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"],
            "Is it fair?",
            "agreed",
        ),
        (list("12345"), "How acceptable is this? Be accurate.", "found it acceptable"),
        (list("12345"), "How unfair is this?", "found it unfair"),
        (list("12345"), "Is this not fair?", ""),
        (list("12345"), "Is this fair and accurate?", ""),
        (list("12345"), "", ""),
    ],
)
def test_words_are_proposed_from_the_scale_or_the_question(scale, question, proposed):
    rows = survey().assign(rating=lambda rows: np.take(scale, rows["rating"] - 1))
    assert few_words.proposed_meaning(read_ratings(rows, scale=scale), question) == proposed


def test_a_code_is_proposed_with_its_words_apart():
    codes = ["high_stakes", "JobPlans", "PROC_NOSENS", "McDonald", "iPhone", "As it is"]
    assert list(map(few_words.readable, codes)) == [
        "high stakes",
        "Job plans",
        "PROC NOSENS",
        "McDonald",
        "iPhone",
        "As it is",
    ]


def test_names_reach_every_finding_and_every_member_of_a_pool(study):
    levels = {"method": {"PROC_A": "PROC_B", "PROC_B": "the lottery"}}
    renamed = few_words.with_names(study, {"tone": "manner"}, levels)
    method, _, pool, _ = claims(renamed)
    before = claims(study)
    assert method == before[0].replace("“PROC_B”", "the lottery").replace("PROC_A", "PROC_B")
    assert pool == before[2].replace("tone", "manner")
    with pytest.raises(InputError, match="swap their names"):
        few_words.with_names(study, {}, {"tone": {"warm": "cold", "cold": "warm"}})


def test_words_and_pools_come_back_from_a_file_and_from_the_database(study):
    content = study_to_bytes(study)
    for found in (study_from_bytes(content), study_from(Content(1, content, packed_words(study)))):
        assert (found.people, found.ratings.meaning) == ("adults in Ohio", "found it fair")
        assert [each.question for each in found.findings] == [f.question for f in study.findings]
        assert claims(found) == [finding.claim for finding in study.findings]


def test_the_stored_study_with_words_opens_whole():
    found = read_study(STORED)
    assert (found.people, found.ratings.meaning) == ("adults in Ohio", "found it fair")
    assert [len(finding.pooled) for finding in found.findings] == [0, 0, 5, 0]
    shares = share_by(found.ratings.frame, "method")
    method, stakes, pool, _ = claims(found)
    assert f"found it fair {shares['the lottery']:.0%} of the time with the lottery" in method
    assert stakes == "Small decisions seem fairer" and "no clear effect of tone" in pool


@pytest.mark.parametrize("how", ["replace", "new people"])
def test_a_wave_keeps_the_words_and_takes_a_new_effect_out_of_the_pool(study, how):
    later = hiring(seed=2, tone=2)
    after = with_a_wave(study, later, how)
    shares = share_by(later if how == "replace" else pd.concat([hiring(), later]), "tone")
    (tone,) = [finding for finding in after.findings if finding.term == ("tone",)]
    assert f"found it fair {shares['warm']:.0%} of the time with “warm”" in tone.claim
    assert "changed this verdict" in tone.flag and after.people == "adults in Ohio"
    (pool,) = [finding for finding in after.findings if finding.pooled]
    assert ("tone",) not in [member.term for member in pool.pooled]


def test_words_for_one_scale_are_not_kept_for_another(study):
    later = hiring(seed=2).assign(rating=lambda rows: rows["rating"] + rows.index % 3)
    assert with_a_wave(replace(study, findings=[]), later, "replace").ratings.meaning == ""


def test_each_in_turn_goes_on_where_one_level_lacks_the_control():
    rows = survey().query("not (condition == 'human' and item == 'a')")
    result = Model(factors=["item"], by="condition", of="item", control="a").run(read_ratings(rows))
    lacking, whole = result.parts["condition human"], result.parts["condition machine"]
    assert not lacking.chart and "no level “a”" in lacking.warnings[0]
    alone = Model(factors=["item"], of="item", control="a", where={"condition": ["machine"]})
    assert whole.chart and whole.headline == alone.run(read_ratings(rows)).headline
    with pytest.raises(InputError):
        Model(factors=["item"], by="condition", of="item", control="z").run(read_ratings(rows))


def test_equivalence_names_its_pair():
    rows = pd.DataFrame(product(range(60), ["bail", "loans", "rent"]), columns=["participant", "x"])
    noise = np.random.default_rng(0).normal(size=len(rows))
    rows = rows.assign(rating=20 + noise + 5 * (rows["x"] == "rent")).rename(columns={"x": "topic"})
    ratings = read_ratings(rows, kind="continuous")
    for topics, said in (
        (["bail", "loans", "rent"], "1 of 3 pairs is clearly within .*: “bail” and “loans”\\."),
        (["bail", "rent"], "between “bail” and “rent” .* is not shown to be smaller"),
    ):
        result = LinearModel(factors=["topic"], bound=1, where={"topic": topics}).run(ratings)
        assert re.match(f"Equivalence: .*{said}", result.reason)


@pytest.mark.parametrize("is_printed_only", [True, False])
def test_a_views_report_has_the_origin_of_the_numbers_that_it_shows(is_printed_only):
    result = PaperHeatmap(columns="scenario", rows="condition", printed=is_printed_only).run(
        ranking_sample()
    )
    page = view_report("Heatmap", result, None, None, "").partition("<body>")[2]
    page = page.partition("<h2>Sources and versions")[0]
    assert ("simulated" in page.lower()) == (not is_printed_only)
    assert (result.origin.kind == "Published") == is_printed_only


def test_comments_are_whole_and_their_question_is_said_once():
    long = "It weighs <b>one</b> thing only. " * 40 + "That is my last word."
    table = pd.DataFrame({"rating": [5, 1], "question": "Why so?", "comment": [long, "Unfair"]})
    page = story_html.comments(story_html.in_reading_order(table))
    assert page.count("Why so?") == 1 and "<b>one" not in page
    quotes = re.findall('class="comment">(.*?)<small>(.*?)</small>', html.unescape(page))
    assert quotes == [("Unfair", "rating: 1"), (long, "rating: 5")]


@pytest.mark.parametrize("shows_comments", [False, True])
def test_the_file_holds_only_the_readers_copy(shows_comments):
    rows = survey()
    comments = rows[["participant", "rating", "education"]].assign(comment="A private reason")
    study = Study(read_ratings(rows), comments=comments, readers_see_comments=shows_comments)
    page = study_report(study)
    assert ("A private reason" in page) == shows_comments
    assert not re.search(r"Doctorate|No degree|\bid1\d\b", page)
    assert not re.search("gender|education", re.search('id="index">(.*?)</script>', page)[1])
    assert page == study_report(readers_copy(study))


def test_a_file_says_what_it_left_out_past_its_limit(study, monkeypatch):
    planned = len(list(views.planned_views(study.ratings)))
    monkeypatch.setattr(views, "MOST_VIEWS", 3)
    page = study_report(study)
    assert len(json.loads(re.search('id="index">(.*?)</script>', page)[1])) == 3
    assert f"leaves out {planned - 3} more" in page


def test_the_command_takes_the_few_words(write, tmp_path):
    file = write(survey().to_csv(index=False))
    words = ["--people=adults in Ohio", "--meaning=found it fair", "--title=Loans"]
    assert main(["report", str(file), *words, f"--output={tmp_path}/r.html"]) == 0
    page = (tmp_path / "r.html").read_text()
    assert "60 participants: adults in Ohio." in page and 'data-page="preferences"' in page
    assert f"found it fair {share_by(survey(), 'condition')['machine']:.0%} of the time" in page
