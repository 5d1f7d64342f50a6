"""A factor or a level gets a new name, and all that named it follows."""

from dataclasses import replace

import pytest

from fairdash import InputError, Study, read_ratings, read_study
from fairdash.analyses.renamed_settings import followed
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.findings.renaming import with_factor_renamed, with_level_renamed
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.findings.waves import with_wave
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.studies.two_papers.rankings.analyses.model import PaperModel
from tests.made_up import ROOT, survey


@pytest.fixture(scope="module")
def stored():
    """It has a finding of every kind."""
    study = read_study(ROOT / "tests" / "stored" / "study-1.fairdash")
    own = PaperModel(
        factors=["condition"],
        model="own",
        random=["1 | participant", "1 | item"],
        where={"item": ["a", "b", "c"]},
    )
    heatmap = replace(study.findings[1], shown={"cell": "human|a"})
    return replace(study, findings=[*study.findings, Finding(own), heatmap])


def renamed(study):
    study = with_factor_renamed(with_factor_renamed(study, "item", "a case"), "condition", "who")
    return with_level_renamed(
        with_level_renamed(study, "a case", "a", "Bail"), "who", "human", "a judge"
    )


def numbers(study):
    working = evidence_sharing_fits()
    found = [working(finding, study.ratings) for finding in study.findings]
    assert all(evidence.exhibits for evidence in found)
    tables = [shown.table for evidence in found for shown in evidence.exhibits.values()]
    return [
        value
        for table in tables
        for value in sorted(table.select_dtypes("number").stack().dropna())
    ]


def test_every_finding_gives_the_same_numbers(stored):
    after = study_from_bytes(study_to_bytes(renamed(stored)))
    assert numbers(after) == pytest.approx(numbers(stored), abs=1e-4)
    assert after.findings[-1].shown == {"cell": "Bail|a judge"}
    assert [one.flag for one in after.findings] == [one.flag for one in stored.findings]


def test_texts_and_other_measures_follow(stored):
    after = renamed(stored)
    assert [(one.levels, one.text) for one in after.texts] == [
        ({"a case": "Bail"}, "The *first* case.")
    ]
    assert after.ratings.measuring("trust").levels("a case") == ["Bail", "b", "c"]
    assert after.ratings.design.varied == ["a case", "who"]


def test_a_link_may_go_by_any_former_name(stored):
    ratings = study_from_bytes(
        study_to_bytes(with_level_renamed(renamed(stored), "a case", "Bail", "Court"))
    ).ratings
    link = {"rows": ["item"], "only.item": ["a", "Bail", "b"], "cell": ["human|a"], "a": ["human"]}
    assert followed(link, ratings.former_names, ratings) == {
        "rows": ["a case"],
        "only.a case": ["Court", "Court", "b"],
        "cell": ["Court|a judge"],
        "a": ["a judge"],
    }


@pytest.mark.parametrize("name", ["condition", "rating", "trust", " ", "x" * 201])
def test_a_name_that_is_taken_or_empty_is_refused(stored, name):
    with pytest.raises(InputError, match="name"):
        with_factor_renamed(stored, "item", name)


def test_the_next_wave_is_read_with_the_new_names():
    study = renamed(
        Study(
            read_ratings(survey()),
            settings=ImportSettings(design=["item", "condition"]),
            findings=[],
        )
    )
    later = read_ratings(survey(1), **vars(study.settings))
    assert (later.design.varied, later.levels("a case")) == (["a case", "who"], ["Bail", "b", "c"])


def test_names_that_were_changed_on_the_data_page_flag_nothing():
    study = Study(read_ratings(survey()), settings=ImportSettings())
    settings = ImportSettings(names={"item": "case"}, levels={"item": {"a": "Bail", "b": "b"}})
    again = Study(read_ratings(survey(), **vars(settings)), settings=settings, findings=[])
    after = with_wave(study, again, "replace", evidence_sharing_fits())
    assert not any(finding.flag for finding in after.findings)
    assert numbers(after) == pytest.approx(numbers(study), abs=1e-4)
