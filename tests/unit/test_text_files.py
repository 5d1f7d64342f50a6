"""Encodings, separators and quotation marks, and the labels of statistics files."""

import pandas as pd
import pytest

from fairdash import read_ratings
from fairdash.importing.files.decoding import accented_words
from fairdash.importing.files.loading import Hints, load_table, parse_table
from fairdash.tables.table import stacked
from tests.exports import as_csv, as_labelled
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "design"
WESTERN = [
    *("£30,000+", "Is a £50 fine fair?", "30.000 €", "Don’t know", "It seemed “fair”", "18–24"),
    *("Sí", "años", "España", "compañía", "¿Qué tal? Größe", "männlich", "weiß nicht"),
    *("Tout à fait d'accord", "Très juste", "Não", "É justo", "Né giusto né ingiusto", "één"),
    *("Lån", "Kjønn", "Täysin samaa mieltä", "Þór"),
]


def survey(heading, cell, people):
    rows = [[n, cell if n == people // 2 else "No", n % 5 + 1] for n in range(people)]
    return [["id", heading, "rating"], *rows]


@pytest.mark.parametrize(
    ("name", "column", "written"),
    [("pounds-cp1252.csv", 1, "£30,000+"), ("si-cp1252.csv", 1, "Sí")],
)
def test_western_cases_read_as_written(name, column, written):
    table = load_table(CASES / name)
    assert table.cells(column) == list(pd.read_csv(CASES / name, encoding="cp1252").iloc[:, column])
    assert (table.legacy_encoding, accented_words(table)[0][0]) == ("cp1252", written[0])
    assert written in table.values(column)


@pytest.mark.parametrize("people", [12, 300])
@pytest.mark.parametrize("text", WESTERN)
def test_one_western_phrase_in_a_file_of_digits(text, people):
    in_a_cell = parse_table("a.csv", as_csv(survey("group", text, people), ",", "cp1252"))
    as_a_heading = parse_table("a.csv", as_csv(survey(text, "Yes", people), ";", "cp1252"))
    assert (in_a_cell.cells(1)[people // 2], as_a_heading.names[1]) == (text, text)


def test_a_western_accent_after_the_first_megabyte():
    rows = [["id", "topic", "rating"], *[[1, "Bail", 2]] * 120_000, [2, "Crédit", 3]]
    assert parse_table("a.csv", as_csv(rows, encoding="cp1252")).cells(1)[-1] == "Crédit"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_utf_needs_no_checking(encoding):
    table = parse_table("a.csv", as_csv(survey("Größe", "1500€", 12), ",", encoding))
    assert (table.names, table.cells(1)[6]) == (["id", "Größe", "rating"], "1500€")
    assert (table.legacy_encoding, table.notes) == (None, [])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Wyłączenie błędów"),
        ("cp1251", "Справедливость решения"),
        ("cp1253", "Πολύ δίκαιο"),
        ("cp1255", "הוגן מאוד"),
        ("cp1256", "عادل جدا"),
        ("cp932", "とても公平だと思う"),
        ("gbk", "非常公平的决定"),
        ("cp949", "매우 공정하다"),
        ("mac_roman", "Très juste"),
    ],
)
def test_other_code_pages_are_flagged_and_read_once_stated(encoding, text):
    content = as_csv(survey("group", text, 12), ",", encoding)
    guessed = parse_table("a.csv", content)
    assert guessed.legacy_encoding and accented_words(guessed)
    assert "set the encoding" in guessed.notes[0]
    stated = parse_table("a.csv", content, Hints(encoding=encoding))
    assert (stated.cells(1)[6], stated.legacy_encoding, stated.notes) == (text, encoding, [])


def test_accented_words_are_few_and_distinct():
    rows = [["id", "Größe des Kredits"], [1, "très très juste"], [2, "à é î õ ü"], [3, "plain"]]
    table = parse_table("a.csv", as_csv(rows, ",", "cp1252"))
    assert accented_words(table) == ["Größe", "très", "à", "é", "î"]
    plain = parse_table("b.csv", b"id,rating\n1,2\n")
    assert (accented_words(plain), plain.legacy_encoding) == ([], None)
    assert stacked([plain, table]).legacy_encoding == "cp1252"


def test_quotes_and_backslashes_read_as_pandas_reads_them():
    path = CASES / "quotes-and-backslashes.csv"
    expected, table = pd.read_csv(path, dtype=str, keep_default_na=False), load_table(path)
    assert table.names == list(expected)
    for at, name in enumerate(expected):
        if name == "log(x) ~ 1":
            assert list(map(float, table.cells(at))) == list(map(float, expected[name]))
        else:
            assert table.cells(at) == list(expected[name])


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "cell", ["Age;Race;Sex;Income", "a|b|c", "x, y, z", 'C:\\a\\"b"', 'said, "no"', "'q'", "\\,"]
)
def test_marks_inside_cells_separate_nothing(separator, cell):
    table = parse_table("a.csv", as_csv([["id", "why"], *([n, cell] for n in range(9))], separator))
    assert (table.names, table.values(1)) == (["id", "why"], [cell])


@pytest.mark.parametrize("kind", ["sav", "dta"])
@pytest.mark.parametrize("inner", [["-", "-", "-"], ["...", "...", "..."], [".", "Neither", "-"]])
def test_points_labelled_with_punctuation_stay_apart(write, tmp_path, kind, inner):
    labels = dict(enumerate(["Very unfair", *inner, "Very fair"], 1))
    frame = pd.DataFrame({"id": range(6), "fair": [1, 2, 3, 4, 5, 2]})
    content = as_labelled(kind, frame, tmp_path, variable_value_labels={"fair": labels})
    assert list(read_ratings(write(content), items=["fair"]).frame["rating"]) == [1, 2, 3, 4, 5, 2]
