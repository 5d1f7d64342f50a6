"""A study as one file: what comes back, who else can read it, and what is refused."""

import csv
import hashlib
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError, Study, read_ratings, read_study
from fairdash.cli import main
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.locations import EXAMPLE_EXPORT, EXAMPLE_STUDY
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.studies.example import generator
from fairdash.studies.two_papers.rankings.sample import SAMPLE_ORIGIN, ranking_sample
from fairdash.tables import limits
from tests.made_up import ROOT, survey

STORED = ROOT / "tests" / "stored" / "study-1.fairdash"
SEVERAL = ROOT / "tests" / "cases" / "importing" / "qualtrics-loop-merge.csv"


@pytest.fixture(scope="module")
def study():
    table = survey().assign(age=lambda t: 20.1 + t.index // 3 / 7)
    table.loc[:2, "education"] = None
    drafted = Study(
        read_ratings(table, covariates=["age"], keep_ids=True),
        title="Hiring, “fairly”",
        authors=["Zoë A", "B"],
        summary="One.\n\n*Two*",
        citation="A and B (2026)",
        question="How fair?",
        scenarios=[
            Scenario({"item": "a"}, "=1+1\r\nNA"),
            Scenario({"item": "b", "condition": "human"}, ""),
        ],
        settings=ImportSettings(covariates=["age"]),
        comments=pd.DataFrame({"participant": ["id1"], "rating": [2.5], "comment": ["@me, 'x'"]}),
        readers_download=True,
    )
    first, *rest = drafted.findings
    return replace(drafted, findings=[*rest, replace(first.with_text("limits", "Few"), flag="New")])


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def edited(study, change):
    files = parts(study_to_bytes(study))
    about = json.loads(files["datapackage.json"])
    change(about)
    return zipped(files | {"datapackage.json": json.dumps(about)})


def assert_same_ratings(found, wanted):
    pd.testing.assert_frame_equal(found.frame, wanted.frame, check_exact=True)
    for name in ("scale", "notes", "origin", "traits", "measure", "measures", "covariates", "kept"):
        assert getattr(found, name) == getattr(wanted, name)


def test_everything_comes_back(study, tmp_path):
    study.save(tmp_path / "s.fairdash")
    found = read_study(tmp_path / "s.fairdash")
    assert_same_ratings(found.ratings, study.ratings)
    assert found.comments.astype(object).equals(study.comments.astype(object))
    for name in vars(study).keys() - {"ratings", "comments"}:
        assert getattr(found, name) == getattr(study, name), name
    assert study_to_bytes(found) == study_to_bytes(study)
    assert [path.name for path in tmp_path.iterdir()] == ["s.fairdash"]


def test_every_measure_comes_back_on_its_own_scale():
    ratings = read_ratings(SEVERAL, measure="clarity")
    found = study_from_bytes(study_to_bytes(Study(ratings))).ratings
    assert found.measure == "clarity" and len(found.measures) > 1
    for name in ratings.measures:
        assert_same_ratings(found.measuring(name), ratings.measuring(name))


def test_part_of_the_ratings_stays_labelled_as_a_part():
    ratings = read_ratings(survey(), keep_ids=True).where(condition="human")
    found = study_from_bytes(study_to_bytes(Study(ratings, findings=[]))).ratings
    assert_same_ratings(found, ratings)
    assert found.origin.in_full == ratings.origin.in_full


def test_scenarios_with_no_ratings_yet():
    found = study_from_bytes(
        study_to_bytes(Study(title="Plan", scenarios=[Scenario({"scenario": "1"}, "Text")]))
    )
    assert (found.ratings, found.findings, found.scenarios[0].levels) == (
        None,
        [],
        {"scenario": "1"},
    )


TEXT = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=8
)
AWKWARD = (
    st.sampled_from(["NA", "nan", " ", "'", "'=a", "=a", "1.0", "01", "-1", '"', "\r", "a\nb"])
    | TEXT
)


@given(
    st.lists(AWKWARD, min_size=2, max_size=5, unique=True), AWKWARD, st.floats(allow_infinity=False)
)
def test_any_labels_come_back_and_none_is_a_formula(labels, factor, number):
    levels = pd.Categorical([*labels, None], pd.Index(labels[::-1], dtype="str"))
    people = pd.Categorical([*labels, labels[0]], pd.Index(labels[::-1], dtype="str"))
    frame = pd.DataFrame({"participant": people, "rating": 1, factor + "?": levels, "x": number})
    ratings = Ratings(frame, ["low", "high"], [], Origin("Observed", "made up"), keeps_ids=True)
    content = study_to_bytes(Study(ratings, findings=[]))
    assert_same_ratings(study_from_bytes(content).ratings, ratings)
    for row in csv.reader(io.StringIO(parts(content)["ratings.csv"].decode(), newline="")):
        assert not any(cell.lstrip().startswith(("=", "@")) for cell in row)


def test_pandas_reads_it_from_the_descriptor_alone():
    table = survey()
    table["rating"] -= 3
    files = parts(
        study_to_bytes(Study(read_ratings(table, scale=range(-2, 3), keep_ids=True), findings=[]))
    )
    assert sorted(files) == ["datapackage.json", "ratings.csv", "scenarios.csv"]
    resource = json.loads(files["datapackage.json"])["resources"][0]
    assert resource["hash"] == "sha256:" + hashlib.sha256(files[resource["path"]]).hexdigest()
    found = pd.read_csv(io.BytesIO(files[resource["path"]]))
    assert list(found) == [field["name"] for field in resource["schema"]["fields"]]
    assert found[list(table)].to_dict("list") == table.to_dict("list")


def test_personal_columns_stay_out_even_if_the_settings_kept_them():
    table = survey().assign(contact=lambda t: t["participant"] + "@example.org", city="Oslo")
    table.loc[:8, "city"] = "Bergen"
    ratings = read_ratings(table, factors=["item", "contact", "city"])
    assert {"contact", "city"} <= set(ratings.factors)
    content = study_to_bytes(Study(ratings))
    assert not any(
        word in data for data in parts(content).values() for word in (b"@example", b"Bergen")
    )
    assert "“contact”, “city”" in study_from_bytes(content).ratings.notes[-1]


def test_an_allocation_is_no_location():
    table = survey().assign(allocation=lambda t: np.where(t.index < 24, "lottery", "merit"))
    ratings = read_ratings(table, factors=["item", "allocation"])
    assert study_from_bytes(study_to_bytes(Study(ratings, findings=[]))).ratings.factors == [
        "item",
        "allocation",
    ]


def test_a_simulation_stays_one_in_the_study_and_in_its_csv(write):
    content = study_to_bytes(Study(ranking_sample(), findings=[]))
    assert study_from_bytes(content).ratings.origin == SAMPLE_ORIGIN
    assert read_ratings(write(parts(content)["ratings.csv"])).origin.kind == "Simulated"


def test_other_ratings_cannot_take_the_samples_name_and_its_published_labels():
    sample = ranking_sample()
    other = replace(sample, frame=sample.frame.assign(rating=7 - sample.frame["rating"]))
    assert (
        study_from_bytes(study_to_bytes(Study(other, findings=[]))).ratings.origin != SAMPLE_ORIGIN
    )


def test_a_study_that_was_unpacked_and_zipped_again_opens(study, write, capsys):
    files = {f"My study/{name}": data for name, data in parts(study_to_bytes(study)).items()}
    path = write(zipped(files | {"__MACOSX/My study/._datapackage.json": b"\0"}), "copy.zip")
    assert read_study(path).findings == study.findings
    assert main(["report", str(path), f"--output={path}.html"]) == 0
    assert "<h1>Hiring, “fairly”</h1>" in path.with_suffix(".zip.html").read_text()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda about: about["fairdash"].update(version=3, findings=7), "newer fairdash"),
        (lambda about: about.pop("fairdash"), "not a fairdash study"),
        (lambda about: about.pop("title"), "“title” in datapackage.json"),
        (lambda about: about.update(title="x" * 151), "at most 150"),
        (lambda about: about["resources"][0].update(path="../ratings.csv"), "is missing"),
        (lambda about: about["resources"][0].update(rows=179), "does not match"),
        (lambda about: about["resources"][0].update(rows=10**9), "the limit is"),
        (lambda about: about["resources"][0]["schema"]["fields"][1]["categories"].pop(), "scale"),
        (lambda about: about["fairdash"]["measures"][0].update(origin="Published"), "origin"),
        (
            lambda about: about["fairdash"]["measures"][0].update(origin="Simulated"),
            "do not all say",
        ),
        (lambda about: about["resources"][0]["schema"]["fields"].pop(), "does not match"),
        (
            lambda about: about["resources"][0]["schema"]["fields"][2].update(name="rating"),
            "not match",
        ),
        (lambda about: about["fairdash"]["findings"][0].update(view="eval"), "does not know"),
    ],
)
def test_refusals_name_their_cause(study, change, said):
    with pytest.raises(InputError, match=said):
        study_from_bytes(edited(study, change))


def test_a_changed_cut_off_foreign_or_oversized_file_is_refused(study, monkeypatch):
    content = study_to_bytes(study)
    files = parts(content)
    for bad, said in {
        zipped(
            files | {"ratings.csv": files["ratings.csv"].replace(b",1,", b",2,")}
        ): "was changed",
        content[: len(content) // 2]: "The study is damaged",
        zipped({"ratings.csv": files["ratings.csv"]}): "not a fairdash study",
        files["ratings.csv"]: "not a fairdash study",
        b"": "not a fairdash study",
    }.items():
        with pytest.raises(InputError, match=said):
            study_from_bytes(bad)
    monkeypatch.setattr(limits, "MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match="unpacks to 2 MB"):
        study_from_bytes(zipped(files | {"more": bytes(2**21)}))


def places(value, path=()):
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, item in items:
        yield (*path, key)
        yield from places(item, (*path, key))


@given(st.data())
def test_any_damage_gives_a_study_or_a_refusal(study, data):
    def change(about):
        *path, last = data.draw(st.sampled_from(list(places(about))))
        for key in path:
            about = about[key]
        about[last] = data.draw(
            st.sampled_from([None, -1, 99, "", "item", "number", [], {}, ["x"], True])
        )

    try:
        found = study_from_bytes(edited(study, change))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert found.ratings is None or found.ratings.frame["rating"].equals(
            study.ratings.frame["rating"]
        )


def test_a_failed_save_says_so(study, tmp_path):
    with pytest.raises(InputError, match="Cannot write"):
        study.save(tmp_path / "absent" / "s.fairdash")


def test_the_first_version_opens_whole():
    found = read_study(STORED)
    assert (found.title, found.authors, found.question) == (
        "First version",
        ["Zoë A", "B"],
        "How fair?",
    )
    assert (
        len(found.ratings),
        found.ratings.participants,
        found.ratings.frame["rating"].sum(),
    ) == (180, 60, 573)
    assert (found.ratings.measures, found.ratings.traits) == (
        ["fairness", "trust"],
        {"education", "gender"},
    )
    assert found.ratings.measuring("trust").scale == ["0", "1", "2", "3", "4"]
    views = "participants heatmap model model model wilcoxon difference distribution model"
    assert [finding.evidence.view for finding in found.findings] == views.split()
    assert (found.findings[1].claim, found.findings[1].rewritten) == ("My own words", {"claim"})
    assert found.scenarios == [Scenario({"item": "a"}, "The *first* case.")]
    assert found.comments["comment"].tolist() == ["=Made up, für den Test"]
    assert (found.settings.covariates, found.readers_download, found.is_draft) == (
        ["age"],
        True,
        False,
    )
    for finding in found.with_computed_text(evidence_sharing_fits()).findings:
        assert "cannot be worked out" not in finding.claim


def test_the_example_is_what_its_script_writes():
    assert EXAMPLE_EXPORT.read_text() == generator.export().to_csv(index=False)
    assert parts(EXAMPLE_STUDY.read_bytes()) == parts(study_to_bytes(generator.example()))
    found = read_study(EXAMPLE_STUDY)
    assert (found.ratings.origin.kind, found.ratings.traits, found.comments) == (
        "Simulated",
        set(),
        None,
    )
    shares = found.ratings.frame.assign(fair=lambda t: t["rating"] >= 4)
    best = shares.groupby(["decider", "evidence"])["fair"].mean().unstack().idxmax(axis=1)
    assert set(best) == {"Work sample"}  # as its one rewritten claim says


def test_the_commands_take_a_study(study, tmp_path, capsys):
    study.save(path := tmp_path / "s.fairdash")
    survey().to_csv(tmp_path / "r.csv", index=False)
    found = []
    for file in (path, tmp_path / "r.csv"):
        assert main(["analyze", str(file), "--factors=item,condition", "--json"]) == 0
        found.append(json.loads(capsys.readouterr().out)["contrasts"])
    assert found[0] == found[1]
    for flags, said in (
        ([str(tmp_path / "r.csv")], "Name it alone"),
        (["--scale=1,2"], "already read"),
    ):
        assert main(["analyze", str(path), *flags]) == 2
        assert said in capsys.readouterr().err
