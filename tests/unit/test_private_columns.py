"""A saved study holds the design and what its author ticked, and nobody's name."""

import io
import zipfile

import pandas as pd
import pytest

from fairdash import InputError, Study, read_ratings
from fairdash.findings.joining import joined
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from tests.made_up import ROOT, survey

CASES = ROOT / "tests" / "cases" / "privacy"
PRIVATE = {
    "redcap-names.csv": ["name_first", "name_last", "telephone_1", "dob"],
    "mturk-names.csv": ["WorkerId", "Answer.name", "Answer.zipcode", "Answer.city"],
    "qualtrics-address.csv": ["IPAddress", "ResponseId", "Q7", "Q8", "Q9"],
    "staff.csv": ["participant"],
    "free-text.csv": ["Q7_TEXT", "participant"],
}


def private_values(name):
    table = pd.read_csv(CASES / name, dtype=str, skiprows=[1, 2] if "qualtrics" in name else [])
    return {value for value in table[PRIVATE[name]].stack().dropna() if len(value) > 3}


def text_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("name", PRIVATE)
def test_nothing_private_is_saved(name):
    saved, values = text_of(study_to_bytes(Study(read_ratings(CASES / name)))), private_values(name)
    assert len(values) >= 4 and not [value for value in values if value in saved]


def test_free_text_is_no_factor_unless_it_is_named():
    assert read_ratings(CASES / "free-text.csv").factors == ["scenario"]
    assert "Q7_TEXT" in read_ratings(CASES / "free-text.csv", roles={"Q7_TEXT": "factor"}).factors


def test_a_study_holds_another_column_only_if_it_is_asked_for():
    table = survey().assign(shift=["day"] * 150 + ["night"] * 30)
    assert "shift" in read_ratings(table).factors
    held = Study(read_ratings(table), findings=[]).ratings
    assert held.factors == ["item", "condition", "education", "gender"]
    assert (
        "shift"
        in Study(read_ratings(table, roles={"shift": "factor"}), findings=[]).ratings.factors
    )


@pytest.mark.parametrize("keep_ids", [None, True])
def test_ids_are_saved_only_to_match_a_later_wave(keep_ids):
    comments = pd.DataFrame({"participant": ["id7"], "rating": [2.0], "comment": ["Hm"]})
    ratings = read_ratings(survey(), keep_ids=keep_ids)
    saved = study_from_bytes(study_to_bytes(Study(ratings, findings=[], comments=comments)))
    own = saved.ratings.frame[
        saved.ratings.frame["participant"] == saved.comments["participant"][0]
    ]
    assert own["rating"].tolist() == survey().query("participant == 'id7'")["rating"].tolist()
    later = read_ratings(survey(1))
    if keep_ids:
        assert joined(saved.ratings, later, same_people=True)[0].participants == 60
    else:
        assert "id7" not in text_of(study_to_bytes(saved))
        with pytest.raises(InputError, match="only if you ticked"):
            joined(saved.ratings, later, same_people=True)
