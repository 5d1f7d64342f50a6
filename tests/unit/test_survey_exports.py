import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError, read_ratings
from fairdash.cli import main
from fairdash.importing.building.comments import comment_table
from fairdash.importing.building.tidying import build_ratings, tidy_table
from fairdash.importing.files.loading import parse_table
from fairdash.importing.proposal import plan_import
from fairdash.importing.reading import hints
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.stats.agreement import agreement
from fairdash.tables.export import to_csv
from tests.exports import (
    ANSWERS,
    LABELS,
    PLATFORMS,
    as_csv,
    as_labelled,
    as_workbook,
    qualtrics,
    words,
)
from tests.made_up import ROOT

QUALTRICS = PLATFORMS["qualtrics"][0]


def answers(ratings):
    return ratings.frame["rating"].to_numpy().reshape(-1, 2).tolist()


def imported(content, **given):
    table = parse_table("export.csv", content, hints(ImportSettings()))
    return table, build_ratings(plan_import(table, ImportSettings(**given)))


@pytest.mark.parametrize("told", [True, False], ids=["told", "proposed"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_platform_gives_the_same_answers(write, platform, told):
    content, items = PLATFORMS[platform]
    ratings = read_ratings(write(content), items=items if told else None, exclude=[])
    assert answers(ratings) == ANSWERS
    assert (ratings.participants, len(ratings.design.varied)) == (6, 1)
    assert not told or ratings.design.varied == ["scenario"]


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_value_labels_and_declared_missing_values(write, tmp_path, kind):
    labels = {1: "left", 2: "centre", 3: "right", 4: "far out", 8: "Not sure"}
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "view": [3.0, 1, 8, 7 if kind == "sav" else np.nan]})
    options = {"missing_ranges": {"view": [7]}} if kind == "sav" else {}
    content = as_labelled(kind, frame, tmp_path, variable_value_labels={"view": labels}, **options)
    ratings = read_ratings(write(content), items=["view"])
    assert (ratings.scale, list(ratings.frame["rating"])) == (list(labels.values())[:4], [3, 1])
    with pytest.raises(InputError, match="damaged or cut off"):
        read_ratings(write(content[: len(content) // 2]))


def test_choosing_a_sheet(write):
    path = write(as_workbook(One=[["id", "rating"], [1, 1]], Two=[["id", "rating"], [1, 2]]))
    assert [read_ratings(path, sheet=s).frame["rating"].item() for s in (None, "two", 1)] == [
        1,
        2,
        2,
    ]
    with pytest.raises(InputError, match="no sheet “Three”"):
        read_ratings(path, sheet="Three")


def test_every_row_is_accounted_for():
    rows = [
        *qualtrics(),
        [],
        ["2024-03-02", "IP Address", "", "True", "R_zzzzzzzzzzz", "", "", "N/A", "blue"],
    ]
    exclude = {"exclude": ["previews", "unfinished"], "attention": {"check": "Blue"}}
    account = imported(as_csv(rows), items=[6, 7], **exclude)[1].account
    assert account == {
        "Header rows": 3,
        "Empty rows": 1,
        "Previews, tests and spam": 1,
        "Unfinished responses": 1,
        "Failed an attention check": 1,
        "No rating on the scale": 1,
        "Kept": 3,
    }
    assert sum(account.values()) == len(rows)


def test_nothing_personal_comes_through():
    result = imported(QUALTRICS, items=[6, 7])[1]
    shown = str([to_csv(tidy_table(result.ratings), result.ratings.origin), result.ratings.notes])
    shown += comment_table(result).to_csv()
    assert not any(secret in shown for secret in ("R_", "192.0.2", "example.com"))
    assert result.ratings.levels("scenario") == ["Q1_1", "Q1_2"]
    assert list(comment_table(result)["rating"]) == [3, 4, 4]
    long = pd.DataFrame(
        {"email": ["a@example.com"] * 2, "name": "Al", "city": ["X", "Y"], "rating": 1}
    )
    assert read_ratings(long, participant="email").frame.values.tolist() == [
        ["P1", 1, "X"],
        ["P1", 1, "Y"],
    ]


def test_splitting_names_and_other_columns_as_factors():
    frame = pd.DataFrame({"age": ["old"], "fair_a_1": 1, "fair_a_2": 2, "fair_b_1": 3})
    ratings = read_ratings(frame, items=[1, 2, 3], split="_", factors=["age"])
    assert ratings.frame.values.tolist()[2] == ["P1", 3, "b", "1", "old"]
    assert ratings.factors == ["part 1", "part 2", "age"]


def test_one_file_for_each_condition(write):
    files = [write(f"id,q1,q2\n1,{n},2\n2,3,4\n", f"{name}.csv") for n, name in enumerate("ab", 1)]
    ratings = read_ratings(files)
    assert (ratings.participants, ratings.levels("file")) == (4, ["a", "b"])
    assert "more than one file" in " ".join(ratings.notes)
    assert read_ratings(files, same_people=True).participants == 2


def test_a_long_file_with_no_participant_is_asked_about():
    frame = pd.DataFrame({"who": list("abcde") * 2, "mark": [1, 2] * 5})
    with pytest.raises(InputError, match="holds the participant"):
        read_ratings(frame, rating="mark")
    assert read_ratings(frame, participant=False, rating="mark").participants == 10


def test_the_tidy_download_reads_back(write):
    ratings = read_ratings(write(QUALTRICS))
    again = read_ratings(write(to_csv(tidy_table(ratings), ratings.origin)))
    assert (again.frame.values.tolist(), again.scale) == (ratings.frame.values.tolist(), LABELS)


def test_saved_settings_of_version_1_still_read_a_rearranged_export(write, capsys):
    saved = ROOT / "tests" / "stored" / "import-settings-1.json"
    path = write(as_csv([row[::-1] for row in qualtrics()]))
    ratings = read_ratings(path, settings=saved)
    assert (answers(ratings), ratings.levels("topic")) == (
        [[5, 1], [3, 5], [4, 2]],
        ["bail", "loans"],
    )
    again = ImportSettings.from_json(saved.read_bytes()).to_json()
    assert json.loads(again) == json.loads(saved.read_text()) | {"fairdash_import": 3}
    assert main(["analyze", str(path), "--settings", str(saved), "--factors", "topic"]) == 0
    assert "6 ratings from 3 participants" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "not a file of import settings"),
        ('{"fairdash_import": 4}', "Upgrade"),
        ('{"fairdash_import": 1, "colour": 1}', "no setting “colour”"),
        ('{"fairdash_import": 1, "items": [[1]]}', "“items” cannot be"),
    ],
)
def test_bad_settings(content, cause):
    with pytest.raises(InputError, match=cause):
        ImportSettings.from_json(content.encode())


def test_kappa_of_a_worked_example():
    """20 and 15 agreements with 5 and 10 disagreements: (0.7 - 0.5) / (1 - 0.5)."""
    result = agreement("y" * 25 + "n" * 25, ["Y"] * 20 + ["n"] * 5 + ["y"] * 10 + ["n"] * 15)
    assert (result.share_agreed, result.kappa) == pytest.approx((0.7, 0.4))
    assert result.themes.values.tolist() == [["y", 25, 30, 20], ["n", 25, 20, 15]]


def far_off_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content)
    return content.getvalue()


def zip_bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", b" " * 2**20 * 401)
    return content.getvalue()


TOO_LARGE = {
    "far-off cell": far_off_cell,
    "zip bomb": zip_bomb,
    "megabytes": lambda: b"a,b\n" * 27_000_000,
    "rows": lambda: b"id,rating\n" + b"1,1\n" * 3_000_000,
    "columns": lambda: b"a," * 3_000_000,
    "cells": lambda: b"a," * 4000 + b"\n1" * 1_000_000,
    "ratings": lambda: b"a,b,c\n" + b"1,2,3\n" * 700_000,
    "parquet rows": lambda: pd.DataFrame({"rating": np.ones(5_000_000, "int8")}).to_parquet(),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
@pytest.mark.parametrize("kind", TOO_LARGE)
def test_too_large_is_refused_under_a_cap_on_memory_and_time(write, kind):
    capped = 'ulimit -d 1500000 -t 20; exec "$0" -m fairdash analyze "$1" --factors x'
    done = subprocess.run(
        ["bash", "-c", capped, sys.executable, write(TOO_LARGE[kind]())],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "limit" in done.stderr) == (2, True), done.stderr


FORMS = {
    "csv": as_csv,
    "utf-16": lambda rows: as_csv(rows, "\t", "utf-16"),
    "workbook": lambda rows: as_workbook(Sheet=rows),
    "parquet": lambda rows: pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(),
}
TABLES = st.lists(st.lists(st.integers(1, 5), min_size=3, max_size=3), min_size=1, max_size=8)


@given(TABLES, st.sampled_from(list(FORMS)), st.booleans(), st.booleans(), st.randoms())
def test_any_table_in_any_form_with_its_rows_shuffled(table, form, wide, worded, random):
    spell = words if worded else list
    rows = [[f"p{at}", *spell(row)] for at, row in enumerate(table)]
    header = ["participant", "a", "b", "c"] if wide else ["participant", "scenario", "rating"]
    rows = (
        rows
        if wide
        else [[r[0], name, x] for r in rows for name, x in zip("abc", r[1:], strict=True)]
    )
    random.shuffle(rows)
    given = {"scale": spell(range(1, 6)), "items": list("abc") if wide else None}
    frame = imported(FORMS[form]([header, *rows]), **given)[1].ratings.frame
    assert (
        frame.pivot(index="participant", columns="scenario", values="rating").values.tolist()
        == table
    )


SOUND = [QUALTRICS, *(FORMS[form]([["id", "rating"], [1, 2]]) for form in FORMS)]


@settings(max_examples=300)
@given(st.sampled_from(range(len(SOUND))), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_gives_ratings_or_an_input_error(which, where, junk, cut):
    content = SOUND[which]
    at = int(where * len(content))
    with suppress(InputError):
        assert len(
            imported(content[:at] + junk + (b"" if cut else content[at + len(junk) :]))[1].ratings
        )


def test_a_column_for_each_possible_answer(write):
    header = [
        ["Respondent ID", "How fair?", *[""] * 4],
        ["", *(f"Bail - {label}" for label in LABELS)],
    ]
    rows = [[n, *(label * (at == n % 5) for at, label in enumerate(LABELS))] for n in range(10)]
    ratings = read_ratings(write(as_csv(header + rows)))
    assert (list(ratings.frame["rating"]), ratings.levels("scenario")) == (
        [1, 2, 3, 4, 5] * 2,
        ["Bail"],
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,Agree,Disagree\n2,Agree,Disagree\n3,Disagree,Agree\n", "header row"),
        ("id,a,b\n1.14E+11,1,2\n1.14E+11,2,3\n", "rounded the ids"),
        ("a,b\nFair,Fair\nUnfair,Unfair\nVery fair,Very fair\nFair,banana\n", "banana"),
    ],
)
def test_what_would_be_misread_is_refused(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_ratings(write(content))


def test_items_labelled_in_opposite_directions_are_refused(write, tmp_path):
    labels = {"a": {1: "Very fair", 3: "Very unfair"}, "b": {1: "Very unfair", 3: "Very fair"}}
    frame = pd.DataFrame({"a": [1.0, 2, 3], "b": [1.0, 2, 3]})
    content = as_labelled("sav", frame, tmp_path, variable_value_labels=labels)
    with pytest.raises(InputError, match="not on one scale"):
        read_ratings(write(content), items=["a", "b"])
