import csv
import io
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from fairdash import InputError, read_ratings
from fairdash.origin import Origin
from fairdash.tables import limits
from fairdash.tables.export import to_csv

CLEAN = "participant,topic,rating\np1,Café,1\np1,Loans,4\np2,Café,2\np2,Loans,3\np3,Café,4\n"
SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "title rows": "My study\n\nExported today,,\n" + CLEAN,
    "empty rows": CLEAN.replace("p2,Café", "\n,,\np2,Café"),
    "repeated header": CLEAN.replace("p2,Café", "participant,topic,rating\np2,Café"),
    "stray spaces": CLEAN.replace(",", " ,\u00a0"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "letter case": CLEAN.replace("p3,Café", "P3,CAFÉ")
    .replace("P3", "p3")
    .replace("rating", "Rating"),
    "4.0": CLEAN.replace("4", "4.0"),
    "decimal commas": CLEAN.replace(",", ";").replace("4", "4,0"),
    "labelled codes": CLEAN.replace(",4", ",4 - Somewhat fair"),
    "row numbers": "".join(f"{at or ''},{row}\n" for at, row in enumerate(CLEAN.split())),
    "missing answers": CLEAN + "p3,Loans,\np4,Loans,NA\np4,Café,-99\np5,Café,99\n",
}


def column(*ratings):
    return pd.DataFrame({"participant": range(len(ratings)), "rating": ratings})


def test_tidy_file(write):
    ratings = read_ratings(write(CLEAN))
    assert ratings.frame.values.tolist()[:2] == [["p1", 1, "Café"], ["p1", 4, "Loans"]]
    assert ratings.scale == ["1", "2", "3", "4"]
    assert str(ratings.origin) == "Observed: ratings.csv"


@pytest.mark.parametrize("form", SAVED_AS)
def test_as_people_save_it(write, form):
    expected = read_ratings(write(CLEAN)).frame
    assert_frame_equal(read_ratings(write(SAVED_AS[form])).frame, expected)


def test_everything_dropped_is_counted(write):
    notes = " ".join(read_ratings(write(SAVED_AS["missing answers"])).notes)
    assert all(what in notes for what in ("no rating", "“NA”", "“-99”", "“99”"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("participant,rating\n", "no rows"),
        ("1,2\n3,4\n", "header row"),
        ("participant,rating\np1,\n", "no ratings"),
        ("participant,rating\np1,1\n,2\n", "Row 3 has a rating but no participant"),
        ("participant,rating\np1,2.5\n", "whole numbers"),
        (CLEAN + "p4,Lo", "cut off"),
        (CLEAN + 'p4,"Loans,3\n', "row 7 is never closed"),
        (CLEAN + "p4,Loans, big,3\n", "“big”|Row 7"),
        (CLEAN + "p4,Loans,3\n" * 200 + "p4,a,b,3\n", "Row 207 has 4 values"),
        (b"%PDF-1.7", "PDF"),
        (b"\x01\x02\x03\x04", "binary"),
        ("<!doctype html>\n<html>", "web page"),
    ],
)
def test_bad_files_name_the_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_ratings(write(content))


def test_missing_file_and_column(tmp_path, write):
    with pytest.raises(InputError, match="Cannot open"):
        read_ratings(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"no column “mark”.*“topic”"):
        read_ratings(write(CLEAN), rating="mark")


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_MEGABYTES", 0), ("MAX_ROWS", 3), ("MAX_COLUMNS", 2), ("MAX_CELLS", 9)],
)
def test_limits(write, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read_ratings(write(CLEAN))


@pytest.mark.parametrize(
    ("answers", "points", "size"),
    [
        ((2, 3, 5), [2, 3, 5], 5),
        ((0, 4, 5, 10), [1, 5, 6, 11], 11),
        ((-2, 0, 2), [1, 3, 5], 5),
        ((1, 2, -1, 999), [1, 2], 2),
        ((0, 10, 20, 50, 99), [1, 11, 21, 51, 100], 100),
    ],
)
def test_numbered_scales(answers, points, size):
    ratings = read_ratings(column(*answers))
    assert (list(ratings.frame["rating"]), len(ratings.scale)) == (points, size)


@pytest.mark.parametrize(
    "answers", [(1, 2, 5, 9), (1, 2, 5, 45), (-1, 0, 1, 2, 3, 4), ("red", "blue"), (1, 2020)]
)
def test_doubtful_scales_are_asked_about(answers):
    with pytest.raises(InputError, match="Set the scale"):
        read_ratings(column(*answers))


def test_given_scale_sets_the_order_and_keeps_unused_levels():
    ratings = read_ratings(column("Top", "low", "?"), scale=["low", "mid", "top"], missing=["?"])
    assert (list(ratings.frame["rating"]), ratings.scale) == ([3, 1], ["low", "mid", "top"])
    with pytest.raises(InputError, match="has no “7”"):
        read_ratings(column(1, 7), scale=[1, 2, 3])


def test_where():
    ratings = read_ratings(column(1, 2, 3).assign(condition=[7.0, 10.0, 7.0]))
    assert ratings.levels("condition") == ["7", "10"]
    assert len(ratings.where(condition=7)) == len(ratings.where(condition="7")) == 2
    assert ratings.where(condition=[10]).participants == 1
    with pytest.raises(InputError, match="no level “8”"):
        ratings.where(condition=8)


def test_a_downloaded_simulation_stays_simulated_and_formulas_stay_text(write):
    table = column(1, 2).assign(topic=["=1+1", "@home"])
    content = to_csv(table, Origin("Simulated", "trial"))
    assert b",'=1+1," in content
    ratings = read_ratings(write(content))
    assert (ratings.origin.kind, ratings.factors) == ("Simulated", ["topic"])
    assert ratings.levels("topic") == ["=1+1", "@home"]


LABELS = st.text('abé,;"\t|\n=<', max_size=6).map(lambda text: f"x{text}x")
ROWS = st.lists(st.tuples(st.integers(1, 9), LABELS, st.integers(1, 5)), min_size=1, max_size=25)


@given(ROWS, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16", "cp1252"]), st.randoms())
def test_any_table_reads_back(tmp_path_factory, rows, separator, encoding, random):
    random.shuffle(rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("participant", "topic", "rating"), *rows])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    expected = [[str(person), rating, " ".join(topic.split())] for person, topic, rating in rows]
    assert read_ratings(path, factors=["topic"]).frame.values.tolist() == expected


@given(st.binary(max_size=60), st.integers(0, len(CLEAN)), st.booleans())
def test_arbitrary_bytes_give_ratings_or_an_input_error(tmp_path_factory, junk, at, cut):
    path = tmp_path_factory.getbasetemp() / "junk.csv"
    path.write_bytes(CLEAN.encode()[:at] + junk + (b"" if cut else CLEAN.encode()[at:]))
    with suppress(InputError):
        ratings = read_ratings(path)
        assert ratings.frame["rating"].between(1, len(ratings.scale)).all()


def test_repeated_answers_are_kept_and_counted(write):
    ratings = read_ratings(write(CLEAN + "p1,Loans,2\np1,Loans,3\n"))
    assert len(ratings) == 7
    assert "to the same thing were kept: 2." in " ".join(ratings.notes)


@pytest.mark.parametrize("slip", ["bail.", "\uff42\uff41\uff49\uff4c"])
def test_levels_that_look_alike_are_pointed_out(write, slip):
    rows = "participant,topic,rating\n1,bail,1\n1,loans,2\n2,{},3\n2,loans,2\n"
    assert "look alike" not in str(read_ratings(write(rows.format("bail"))).notes)
    ratings = read_ratings(write(rows.format(slip)))
    assert slip in ratings.levels("topic")
    assert any(slip in note and "look alike" in note for note in ratings.notes)


def test_a_blank_factor_is_no_level_and_survives_a_download(write):
    ratings = read_ratings(write(CLEAN + "p3,,2\np4,NA,1\n"))
    assert ratings.levels("topic") == ["Café", "Loans", "NA"]
    notes = " ".join(ratings.notes)
    assert "blank “topic” are set aside wherever it is analysed: 1." in notes
    assert "“NA” counts as a level" in notes
    assert [len(ratings.complete(["topic"])), len(ratings.where(topic="NA"))] == [6, 1]
    again = read_ratings(write(to_csv(ratings.frame, ratings.origin.about(filter="x"))))
    assert_frame_equal(again.frame, ratings.frame)
