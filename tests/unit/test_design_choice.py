"""The random terms that a design calls for, and what the plain model and Wilcoxon tests say."""

import json

import numpy as np
import pandas as pd
import pytest

import fairdash
from benchmarks.studies import rankings, vignettes
from fairdash.analyses.form import Form
from fairdash.analyses.model import Model
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.cli import main
from fairdash.findings.drafting import outline
from fairdash.stats.models.design_terms import specified
from fairdash.stats.models.few_items import false_alarms
from fairdash.studies import ranking_sample
from fairdash.studies.two_papers.rankings.analyses.model import PaperModel
from tests.made_up import REFERENCE, study

PEOPLE, SLOPE = "1 | participant", "1 + decider | participant"
NESTED = vignettes(0)
CROSSED = NESTED.assign(vignette=NESTED["vignette"] % 8)
TOPICS = np.take(
    ["bail", "care", "jobs", "loans", "pay", "rent", "tax", "visas"], CROSSED["vignette"]
)
NOISE = np.random.default_rng(0).integers(1, 8, len(NESTED))


def read(frame, varied=("decider",)):
    """Every column is a factor, and those that were not varied are stated as sampled."""
    columns = list(frame.columns.drop(["participant", "rating"]))
    sampled = [name for name in columns if name not in varied]
    return fairdash.read_ratings(frame, factors=columns, design=varied, sampled=sampled)


DESIGNS = {
    "items nested in the factor": (NESTED, [SLOPE, "1 | vignette"]),
    "whatever they are called": (NESTED.rename(columns={"vignette": "q"}), [SLOPE, "1 | q"]),
    "items crossed with it": (CROSSED, [SLOPE, "1 + decider | vignette"]),
    "between people": (
        CROSSED[(CROSSED["decider"] == "human") == (CROSSED["participant"] % 2 == 0)],
        [PEOPLE, "1 + decider | vignette"],
    ),
    "one item a person": (
        NESTED[NESTED["vignette"] == NESTED["participant"] % 16],
        [PEOPLE, "1 | vignette"],
    ),
    "items in groups": (
        NESTED.assign(story=NESTED["vignette"] // 2),
        [SLOPE, "1 | vignette", "1 | story"],
    ),
    "items that are topics under a decider": (
        NESTED.assign(topic=TOPICS),
        [SLOPE, "1 | vignette", "1 | topic"],
    ),
    "topics that are rated twice": (
        pd.concat([NESTED.assign(vignette=TOPICS).rename(columns={"vignette": "topic"})] * 2),
        [SLOPE, "1 + decider | topic"],
    ),
    "one topic a person": (
        NESTED.assign(topic=TOPICS)[NESTED["vignette"] % 8 == NESTED["participant"] % 8].drop(
            columns="vignette"
        ),
        [PEOPLE, "1 + decider | topic"],
    ),
    "items with many blanks": (
        NESTED.assign(vignette=NESTED["vignette"].astype(str).mask(NOISE < 3, "")),
        [SLOPE, "1 | vignette"],
    ),
    "no items": (NESTED.drop(columns="vignette"), [SLOPE]),
    "nothing repeated": (vignettes(0, each=1).drop(columns="vignette"), [PEOPLE]),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_the_terms_of_a_design(name):
    frame, terms = DESIGNS[name]
    fit = fairdash.fit_ordinal(read(frame), ["decider"])
    assert list(map(str, fit.asked.random)) == terms
    assert fit.deviance()["p"].notna().all()
    warnings = Model(factors=["decider"], model="plain").run(read(frame)).warnings
    assert ("The design also calls for" in " ".join(warnings)) == (terms != [PEOPLE])
    has_items = any("participant" not in term for term in terms)
    assert bool(fairdash.compare_levels(read(frame), "decider").warnings) == has_items


def test_a_column_that_is_not_stated_as_sampled_gets_no_term():
    ratings = fairdash.read_ratings(NESTED, design=["decider"], sampled=[])
    assert list(map(str, specified(ratings, ["decider"]).random)) == [SLOPE]


@pytest.mark.parametrize("name", ["slopes", "levels"])
def test_it_chooses_the_reference_models(name):
    r = json.loads((REFERENCE / "mixed" / f"{name}.json").read_text())
    ratings = fairdash.read_ratings(REFERENCE / "mixed" / f"{name}.csv")
    assert fairdash.fit_ordinal(ratings, r["factors"], random="design").random == r["random"]


def test_repeats_of_every_cell_give_the_interaction_a_term():
    ratings = fairdash.read_ratings(pd.concat([rankings(0), rankings(1)]))
    terms = specified(ratings, ["scenario", "advantage"], (), "design").random
    assert str(terms[-1]) == "1 | participant:scenario:advantage"


def test_a_page_opens_a_users_study_on_its_factor_and_says_why():
    analysis = PaperModel.ask(Form(ratings := read(vignettes(0, response_sd=1, item_sd=1))))
    assert (analysis.factors, analysis.model) == (["decider"], "design")
    result = analysis.run(ratings)
    assert result.reason.startswith(
        "Each person rated 8 vignettes under each “decider”, so the model lets people differ in "
        "how “decider” moves them. The 16 vignettes are a sample"
    )
    assert "(1 + decider | participant) + (1 | vignette)" in result.methods
    assert not result.warnings


def test_a_control_arm_with_no_vignette_stays():
    control = NESTED[NESTED["vignette"] == 0].assign(decider="control", vignette="")
    fit = fairdash.fit_ordinal(read(pd.concat([NESTED, control])), "decider", random="design")
    assert fit.cells()["n"].tolist() == [320, 40, 320]
    assert fit.contrasts()["p"].notna().all()


def test_a_varied_factor_that_is_left_out_is_named_and_is_no_sample():
    frame = NESTED.assign(topic=TOPICS).drop(columns="vignette")
    ratings, said = read(frame, ["decider", "topic"]), "The study also varied “topic”"
    for analysis in (Model(factors=["decider"]), Wilcoxon(factor="decider")):
        result = analysis.run(ratings)
        texts = [result.methods, result.chart.subtitle, result.conclude(()).limits]
        assert all(said in text for text in texts)
        assert result.data()["left_out"] == ["topic"]
    assert specified(ratings, ["decider"]).groups == []
    assert said in Model(factors=["decider"]).run(ratings).reason
    assert "also varied" not in Model(factors=["decider", "topic"]).run(ratings).reason


def test_the_wilcoxon_view_says_once_that_it_pools_another_factor():
    ratings = read(NESTED.assign(topic=TOPICS).drop(columns="vignette"), ["decider", "topic"])
    result = Wilcoxon(factor="decider").run(ratings)
    on_the_page = [*result.warnings, result.chart.subtitle, result.reason, *result.sentences]
    assert " ".join(on_the_page).count("The study also varied “topic”") == 1


def test_how_people_differ_is_offered_only_for_pairs_that_somebody_rated():
    """Everybody rates "jobs", and either "bail" or "rent", which are the furthest apart."""
    rng = np.random.default_rng(0)
    rows = []
    for person in range(60):
        for topic in ["jobs", "rent"] if person % 2 else ["bail", "jobs"]:
            effect = 2 * rng.normal() + {"bail": -1, "jobs": 0, "rent": 1}[topic]
            answers = np.digitize(effect + rng.logistic(size=4), [-2, -1, 1, 2]) + 1
            rows += [(person, topic, answer) for answer in answers]
    frame = pd.DataFrame(rows, columns=["participant", "topic", "rating"])
    ratings = fairdash.read_ratings(frame, design=["topic"], sampled=[])
    detail = Model(factors=["topic"]).run(ratings).details["people"]
    people = {name: len(choice.content.table) for name, choice in detail.choices.items()}
    assert people == {"topic: rent against jobs": 30, "topic: jobs against bail": 30}


def test_a_factor_that_is_taken_a_level_at_a_time_is_not_left_out():
    ratings = read(NESTED.assign(topic=TOPICS).drop(columns="vignette"), ["decider", "topic"])
    assert (
        "also varied"
        not in Model(factors=["decider"], by="topic", level="bail").run(ratings).reason
    )


def test_numbered_conditions_of_a_factorial_are_no_sample():
    assert specified(ranking_sample(), ["scenario", "split"], (), "design").groups == []


def test_a_grids_items_are_still_what_is_compared():
    frame = study(effects=range(6)).assign(arm=lambda f: np.take(["x", "y"], f["participant"] % 2))
    assert PaperModel.ask(Form(fairdash.read_ratings(frame))).factors == ["item", "arm"]


def test_only_the_bundled_sample_opens_on_the_papers_model():
    result = (analysis := PaperModel.ask(Form(ranking_sample()))).run(ranking_sample())
    assert (analysis.model, result.warnings) == ("plain", [])
    assert "the paper's model" in result.reason
    assert "of 91 pairs" in result.headline
    assert PaperModel.ask(Form(fairdash.read_ratings(ranking_sample().frame))).model == "design"


def test_a_stated_design_outranks_the_papers_factors():
    ratings = fairdash.read_ratings(ranking_sample().frame, design=["advantage"], sampled=[])
    assert PaperModel.default_factors(ratings) == (["advantage"], None)
    assert [finding.term for finding in outline(ratings) if finding.term] == [("advantage",)]


def test_ones_own_terms_are_told_what_they_lack():
    def warned(*random):
        analysis = PaperModel(factors=["decider"], model="own", random=random)
        return " ".join(analysis.run(read(NESTED)).warnings)

    assert "letting the vignettes differ" in warned(SLOPE)
    assert (
        "may be too sure"
        in PaperModel(factors=["decider"], model="plain").run(read(NESTED)).chart.subtitle
    )
    assert not warned(PEOPLE, "1 | participant:decider", "1 | vignette")


def test_the_false_alarm_rate_of_few_items_is_that_of_a_simulation():
    averages = np.random.default_rng(0).normal(size=(200_000, 2, 4))
    ratio = 8 * np.log(averages.var(axis=(1, 2)) / averages.var(axis=2).mean(axis=1))
    assert false_alarms(8, 2) == pytest.approx((ratio > 3.8415).mean(), abs=0.003)


def test_the_commands_take_covariates_and_terms(capsys, tmp_path):
    file = REFERENCE / "mixed" / "everything.csv"
    r = json.loads(file.with_suffix(".json").read_text())
    flags = [str(file), "--covariates", "age,distance", "--random", "; ".join(r["random"])]
    flags += (design := ["--design", "decider", "--sampled", "vignette"])
    assert main(["analyze", *flags, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["random"], found["covariates"]) == (r["random"], r["covariates"])
    assert found["log_likelihood"] == pytest.approx(r["log_likelihood"], abs=0.01)
    assert "12 vignettes are a sample" in found["wilcoxon"][0]["warnings"][0]
    assert main(["report", *flags, "--output", str(page := tmp_path / "report.html")]) == 0
    assert "falls with “distance”" in page.read_text()
    assert (
        main(["report", str(file), *design, "--random", "1 | nobody", "--output", str(page)]) == 2
    )
