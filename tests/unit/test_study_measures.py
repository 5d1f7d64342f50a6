"""Every kind of measure in a study: its file, its draft, later waves, new names and reports."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError, Study, read_ratings, read_study
from fairdash.analyses.registry import model_for
from fairdash.cli import main
from fairdash.findings.drafting import outline
from fairdash.findings.evidence import evidence_for, evidence_sharing_fits
from fairdash.findings.joining import joined
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.renaming import with_factor_renamed, with_level_renamed
from fairdash.findings.scenarios import Scenario, matched_to
from fairdash.findings.study_file import sizes
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.findings.waves import with_stated_design, with_wave
from fairdash.ratings.composite import Composite
from fairdash.ratings.design import Design
from fairdash.report.bundle import data_bundle
from fairdash.report.study_page import study_report
from fairdash.storage.saved_study import Content
from fairdash.ui.session.study_parts import packed_words, study_from
from tests.every_kind import ATTRIBUTES, ITEMS, TYPED, alone, every_kind
from tests.made_up import ROOT
from tests.unit.test_study_file import assert_same_ratings, edited, parts, places

RATINGS = every_kind()
STUDY = Study(RATINGS, findings=outline(RATINGS))
STORED = ROOT / "tests" / "stored" / "study-2-measures.fairdash"


def with_ids(ratings):
    return ratings.for_each_measure(lambda measure: replace(measure, keeps_ids=True))


def drafted(ratings):
    return [(f.measure, f.evidence.view, *f.term) for f in outline(ratings)]


@pytest.mark.parametrize("opens_on", ["fairness", "choice"])
def test_every_kind_comes_back_exactly(opens_on):
    ratings = with_ids(RATINGS.measuring(opens_on))
    study = Study(ratings, findings=outline(ratings))
    found = study_from_bytes(study_to_bytes(study))
    assert found.ratings.measure == opens_on and found.findings == study.findings
    for name, wanted in ratings.each_measure().items():
        measure = found.ratings.measuring(name)
        assert_same_ratings(measure, wanted)
        for field in ("kind", "ends", "options", "design"):
            assert getattr(measure, field) == getattr(wanted, field), (name, field)
    composite = found.ratings.measuring("fairness").composite
    wanted = RATINGS.composite.answers.reset_index(drop=True)
    pd.testing.assert_frame_equal(composite.answers, wanted, check_exact=True)
    assert composite.reversed == {"It is biased"}
    assert study_to_bytes(found) == study_to_bytes(study)


def test_the_databases_copy_gives_each_finding_its_own_measures_model():
    found = study_from(Content(1, study_to_bytes(STUDY), packed_words(STUDY)))
    assert found.findings == STUDY.findings
    assert len({type(f.evidence) for f in found.findings if f.evidence.view == "model"}) == 2


@settings(max_examples=10)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=40, max_size=40))
def test_any_amount_comes_back_to_the_last_bit(amounts):
    pay = alone(RATINGS.measuring("pay"))
    pay = replace(pay, frame=pay.frame.assign(rating=amounts))
    found = study_from_bytes(study_to_bytes(Study(pay, findings=[]))).ratings
    assert found.frame["rating"].tolist() == amounts


def test_a_scale_of_amounts_comes_back_without_ends():
    ratings = replace(alone(RATINGS), ends=None, scale=[])
    found = study_from_bytes(study_to_bytes(Study(ratings, findings=[]))).ratings
    assert (found.ends, found.reliability.alpha) == (None, RATINGS.reliability.alpha)


def test_other_programs_read_every_table_and_find_no_id():
    files = parts(study_to_bytes(STUDY))
    assert not any(b"name0-" in content for content in files.values())
    about = json.loads(files["datapackage.json"])
    assert about["fairdash"]["version"] == 2  # The release that reads version 1 refuses it.
    tables = {}
    for resource in about["resources"]:
        table = tables[resource["name"]] = pd.read_csv(io.BytesIO(files[resource["path"]]))
        assert list(table) == [field["name"] for field in resource["schema"]["fields"]]
    assert list(tables["items"]) == ITEMS
    np.testing.assert_allclose(tables["items"].mean(axis=1), tables["ratings"]["rating"])


def measure_in(about, name):
    return next(one for one in about["fairdash"]["measures"] if one["name"] == name)


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("trust", {"kind": "ranking"}, "kind"),
        ("trust", {"kind": "ordinal"}, "does not start with participants and their ratings"),
        ("trust", {"ends": [{"value": 0, "label": "0"}]}, "ends"),
        ("trust", {"ends": [{"value": n, "label": "x"} for n in (0, 10)]}, "match their scale"),
        ("trust", {"options": "model"}, "mixes two kinds"),
        ("trust", {"design": {"varied": ["option"], "sampled": []}}, "design does not match"),
        ("trust", {"composite": {"resource": "items"}}, "no table “items”"),
        ("choice", {"composite": {"resource": "items"}}, "mixes two kinds"),
        ("fairness", {"composite": {"resource": "scenarios"}}, "two or more items"),
        ("fairness", {"composite": {"resource": "items", "reversed": ["x"]}}, "no item “x”"),
        ("choice", {"options": "rating"}, "does not name an option"),
        ("choice", {"kind": None, "options": None}, "match their scale"),
        (ITEMS[0], {"kind": "choice"}, "match their scale"),
    ],
)
def test_damage_to_a_measure_is_named(name, change, said):
    content = edited(STUDY, lambda about: measure_in(about, name).update(change))
    with pytest.raises(InputError, match=said):
        study_from_bytes(content)


@settings(max_examples=10)
@given(st.data())
def test_any_damage_to_the_measures_gives_a_study_or_a_refusal(data):
    def change(about):
        about = about["fairdash"]["measures"]
        *path, last = data.draw(st.sampled_from(list(places(about))))
        for key in path:
            about = about[key]
        about[last] = data.draw(st.sampled_from([None, -1, "", "choice", "items", [], {}, ["x"]]))

    try:
        found = study_from_bytes(edited(STUDY, change))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert found.ratings.frame["rating"].equals(RATINGS.frame["rating"])


def test_a_composites_answers_are_held_to_their_scale_and_size(monkeypatch):
    off_scale = replace(alone(RATINGS), composite=Composite(RATINGS.composite.answers + 7))
    with pytest.raises(InputError, match=r"items\.csv do not match their scale"):
        study_from_bytes(study_to_bytes(Study(off_scale, findings=[])))
    content = study_to_bytes(STUDY)
    monkeypatch.setattr(sizes, "MOST_ITEMS", 2)
    with pytest.raises(InputError, match="more than 2 items in one scale"):
        study_from_bytes(content)


def test_the_stored_study_of_every_kind_opens_whole():
    found = read_study(STORED)
    measures = found.ratings.each_measure()
    kinds = ["continuous", *["ordinal"] * 3, "continuous", "continuous", "choice", "choice"]
    assert [measure.kind for measure in measures.values()] == kinds
    tables = parts(STORED.read_bytes())
    items = pd.read_csv(io.BytesIO(tables["items.csv"]))
    covariances = items.cov().to_numpy()
    alpha = 1.5 * (1 - np.trace(covariances) / covariances.sum())
    assert found.ratings.reliability.alpha == pytest.approx(alpha)
    assert found.ratings.composite.reversed == {"It is biased"}
    assert measures["trust"].scale == ["Not at all 0", "=Fully 100"]
    assert (measures["trust"].ends, measures["pay"].ends) == ((0, 100), None)
    assert measures["choice"].levels("option") == ["B", "A", TYPED]
    assert measures["choice"].design.varied == ["option", "condition"]
    assert measures["profile"].design.varied == ATTRIBUTES
    findings = found.with_computed_text(evidence_sharing_fits()).findings
    assert len(findings) == 10
    assert not any("cannot be worked out" in finding.claim for finding in findings)


def test_a_mixed_study_drafts_its_first_measure_and_the_main_effects_of_the_others():
    assert drafted(RATINGS) == [
        ("fairness", "model", "model"),
        ("fairness", "model", "condition"),
        ("fairness", "model", "model", "condition"),
        ("trust", "model", "model"),
        ("trust", "model", "condition"),
        ("pay", "model", "condition"),
        ("choice", "model", "option"),
        ("choice", "model", "condition"),
        *(("profile", "model", attribute) for attribute in ATTRIBUTES),
        ("fairness", "items"),
        ("fairness", "participants"),
    ]
    get_evidence = evidence_sharing_fits()
    for finding in STUDY.findings[3:-2]:
        assert type(finding.evidence) is model_for(RATINGS.measuring(finding.measure))
        evidence = get_evidence(finding, RATINGS)
        assert evidence.link.settings["rated"] == [finding.measure]
        assert finding.measure in evidence.conclusion.claim.casefold()


def test_a_choice_is_drafted_without_interactions():
    assert drafted(alone(RATINGS.measuring("choice"))) == [
        ("", "model", "option"),
        ("", "model", "condition"),
        ("", "participants"),
    ]


@pytest.mark.parametrize("kind", ["choice", "ordinal", "continuous"])
def test_many_factors_get_findings_of_main_effects_only(kind):
    ratings = alone(RATINGS.measuring("profile"))
    if kind != "choice":
        frame = ratings.frame.assign(rating=ratings.frame["rating"] + 1)
        ratings = replace(ratings, frame=frame, kind=kind, scale=["1", "2"], ends=(1, 2))
    clear, pool, _ = Study(ratings).findings
    assert list(clear.evidence.factors) == ATTRIBUTES and clear.claim.startswith("Audit mattered")
    assert sorted(member.term for member in pool.pooled) == [("appeal",), ("data",), ("maker",)]


def test_every_finding_on_a_scale_says_if_its_items_do_not_hang_together():
    ratings = alone(every_kind(noise=9))
    assert ratings.reliability.alpha < 0.5
    get_evidence = evidence_sharing_fits()
    for finding in outline(ratings):
        assert "do not hang together" in " ".join(get_evidence(finding, ratings).warnings)


def test_a_wave_stacks_each_kind_and_may_have_other_options():
    later = every_kind(seed=1, people=30, typed=["C"] * 6)
    both, _ = joined(RATINGS, later, same_people=False)
    np.testing.assert_allclose(both.composite.scores(), both.values)
    assert (both.ends, both.composite.reversed) == ((1, 7), {"It is biased"})
    choice = both.measuring("choice")
    assert choice.levels("option") == ["B", "A", TYPED, "C"]
    shares = choice.frame.groupby("option")["rating"].mean()
    assert shares["C"] == pytest.approx(6 / 70) and shares.sum() == pytest.approx(1)
    assert not choice.frame.isna().any().any()
    assert choice.design == Design(["option", "condition"], is_stated=True)
    assert both.measuring("profile").design.varied == ATTRIBUTES


def test_an_export_that_repeats_the_first_choices_is_not_joined():
    first = alone(RATINGS.measuring("choice"))
    both, _ = joined(first, alone(every_kind(1, opens_on="choice", typed=["C"])), False)
    with pytest.raises(InputError, match="count them twice"):
        joined(both, first, same_people=False)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"composite": None}, "has scores of several items, and the new wave has continuous"),
        ({"ends": (0, 7), "scale": ["0", "7"]}, "scale is “1”, “7”, and the new ratings' is “0”"),
        ({"composite": Composite(RATINGS.composite.answers)}, "include or reverse “It is biased”"),
    ],
)
def test_a_wave_of_another_kind_is_refused(change, said):
    with pytest.raises(InputError, match=said):
        joined(alone(RATINGS), replace(alone(every_kind(seed=1)), **change), same_people=False)


def test_findings_follow_ratings_that_are_replaced_by_another_kind():
    item = alone(RATINGS.measuring(ITEMS[1]))
    study = Study(item, findings=outline(item)[:1])
    wave = Study(alone(RATINGS.measuring("trust")), findings=[])
    changed = with_wave(study, wave, "replace", evidence_sharing_fits())
    assert "linear mixed" in evidence_for(changed.findings[0], changed.ratings).methods[0]


def test_a_choices_options_can_be_renamed_from_any_measure():
    study = with_level_renamed(with_factor_renamed(STUDY, "option", "pick"), "pick", "A", "Merit")
    choice = study_from_bytes(study_to_bytes(study)).ratings.measuring("choice")
    assert (choice.options, choice.design.varied) == ("pick", ["pick", "condition"])
    assert choice.levels("pick")[:2] == ["B", "Merit"]
    (finding,) = [finding for finding in study.findings if finding.term == ("pick",)]
    assert "Merit" in evidence_for(finding, study.ratings).conclusion.claim
    with pytest.raises(InputError, match="is taken"):
        with_factor_renamed(STUDY, "model", "option")
    scenarios = matched_to(study.ratings, [Scenario({"scenario": "merit"}, "Text")])
    assert scenarios[0].levels == {"model": "Merit"}


@pytest.mark.parametrize("opens_on", ["fairness", "choice"])
def test_a_new_design_reaches_every_measure_and_keeps_the_options(opens_on):
    study = Study(RATINGS.measuring(opens_on), findings=[])
    ratings = with_stated_design(study, ["model", "audit"], [], evidence_for).ratings
    varied = [ratings.measuring(name).design.varied for name in ("trust", "choice", "profile")]
    assert varied == [["model"], ["option"], ["audit"]]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("fairness", "mean of 3 items, after reversing “It is biased”"),
        ("trust", "from “Not at all 0” to “=Fully 100”"),
        ("choice", "a row for each option of each choice: 40 choices from 40 participants"),
        ("profile", "1 if the profile was chosen"),
    ],
)
def test_a_download_says_what_its_rows_are(name, said):
    assert said in parts(data_bundle(RATINGS.measuring(name)))["README.txt"].decode()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "Cronbach&#x27;s alpha is"),
        (["--measure=fairness"], "Cronbach&#x27;s alpha is"),
        (["--measure=choice", "--factors=option,condition"], "Other options"),
        (["--measure=profile"], "audit"),
    ],
)
def test_the_report_of_every_kind(flags, said, tmp_path):
    assert main(["report", str(STORED), *flags, f"--output={tmp_path}/r.html"]) == 0
    page = (tmp_path / "r.html").read_text()
    assert said in page and "Quist" not in page
    assert "cannot be worked out" not in page and "cannot be analysed" not in page


def test_the_loans_survey_goes_from_its_export_to_a_readers_report(tmp_path):
    ratings = read_ratings(ROOT / "tests" / "cases" / "measures" / "loans.csv")
    Study(ratings).save(tmp_path / "loans.fairdash")
    copy = readers_copy(read_study(tmp_path / "loans.fairdash"))
    for name, factor, wanted in (
        ("fairness", "model", {"Merit": 5.290, "Parity": 4.018, "EqOpp": 4.735}),
        ("trust", "model", {"Merit": 67.80, "Parity": 49.08, "EqOpp": 58.66}),
        ("choice", "option", {"Model A": 153 / 200, "Model B": 47 / 200}),
    ):
        means = copy.ratings.measuring(name).frame.groupby(factor)["rating"].mean()
        assert means.to_dict() == pytest.approx(wanted, rel=2e-4)
    assert [(finding.measure, *finding.term) for finding in copy.findings[:3]] == [
        ("fairness", "model"),
        ("trust", "model"),
        ("choice", "option"),
    ]
    page = study_report(copy)
    assert "67.8 out of 100 for “Merit”, against 49.1 for “Parity”" in page
    assert "76.5% of the choices" in page
