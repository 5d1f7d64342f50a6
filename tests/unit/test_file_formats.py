"""Good files in awkward forms, and the choice among sheets."""

import io
import zipfile
from unittest import mock

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from fairdash import InputError, read_ratings
from fairdash.importing import reading
from fairdash.importing.files import workbooks
from fairdash.importing.scales import answers
from fairdash.tables import limits
from tests.exports import as_csv, as_labelled, as_workbook

ROWS = [["id", "topic", "rating"], [1, "bail", 1], [1, "loans", 4], [2, "bail", 2], [2, "loans", 5]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def read(write, content, **options):
    return list(read_ratings(write(content), **options).frame["rating"])


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def edited(content, change):
    book, saved = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    change(book)
    book.save(saved)
    return saved.getvalue()


def test_a_zip_is_read_through_and_several_tables_in_one_are_chosen_among(write):
    mac = {"__MACOSX/._a.csv": b"\0\5", "a.csv": as_csv(ROWS)}
    assert (
        read(write, zipped(**mac))
        == read(write, zipped(**{"a.xlsx": as_workbook(S=ROWS)}))
        == [1, 4, 2, 5]
    )
    both = zipped(
        **{"pilot.csv": as_csv(ROWS[:3]), "main.csv": as_csv(ROWS), "readme.txt": "Hello"}
    )
    with pytest.raises(InputError, match=r"“pilot.csv”, “main.csv” may each hold ratings"):
        read(write, both)
    assert read(write, both, sheet="main.csv") == [1, 4, 2, 5]
    with pytest.raises(InputError, match="holds no table"):
        read(write, zipped(**{"word/document.xml": "<a/>"}))


def test_a_summary_sheet_is_not_preferred_to_doubtful_data(write):
    data = [
        ["id", "age", "bail", "loans"],
        *([n, 20 + n, n % 5 + 1, n * 2 % 5 + 1] for n in range(20)),
    ]
    summary = [["scenario", "fair_1", "fair_2"], ["a", 3, 4], ["b", 5, 2]]
    with pytest.raises(InputError, match="“Data”, “Summary” may each hold"):
        read(write, as_workbook(Data=data, Summary=summary))


def test_a_hidden_sheet_is_read_only_by_name(write):
    def hide(book):
        book["Old"].sheet_state, book.active = "hidden", 1

    content = edited(as_workbook(Old=ROWS, New=ROWS[:3]), hide)
    assert (read(write, content), read(write, content, sheet="Old")) == ([1, 4], [1, 4, 2, 5])


def test_ratings_on_a_sheet_that_was_not_read_are_pointed_out(write):
    notes = read_ratings(write(as_workbook(A=ROWS, B=ROWS))).notes
    assert "There seem to be ratings in “B” too. They were not read." in notes


def test_a_stray_cell_on_another_sheet_does_no_harm(write):
    content = edited(
        as_workbook(Notes=[["x"]], Data=ROWS), lambda book: book["Notes"].cell(10**6, 16000, 1)
    )
    assert read(write, content) == [1, 4, 2, 5]


def ods(rows):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    names = " ".join(f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return zipped(
        mimetype="application/vnd.oasis.opendocument.spreadsheet",
        **{
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {names}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        },
    )


def cells(*texts, first=""):
    return "".join(
        f'<table:table-cell office:value-type="string" {first * (at == 0)}>'
        f"<text:p>{text}</text:p></table:table-cell>"
        for at, text in enumerate(texts)
    )


def test_merged_and_repeated_cells_in_opendocument(write):
    covered, spanned = "<table:covered-table-cell/>", 'table:number-rows-spanned="2"'
    rows = [
        cells(*ROWS[0]),
        cells(*ROWS[1], first=spanned),
        covered + cells(*ROWS[2][1:]),
        cells(*ROWS[3]),
    ]
    assert list(read_ratings(write(ods(rows))).frame["participant"]) == ["1", "1", "2"]
    with pytest.raises(InputError, match="limit"):
        read(write, ods([cells("x", first='table:number-columns-repeated="999999999"')]))


def test_a_workbook_with_too_many_ratings_is_refused_from_its_top(write, monkeypatch):
    path = write(
        as_workbook(S=[["id", "q1", "q2"], *([n, n % 5 + 1, n % 4 + 1] for n in range(2000))])
    )
    monkeypatch.setattr(workbooks, "_PEEK_BYTES", 2**13)
    assert len(read_ratings(path)) == 4000
    for module in (answers, reading):
        monkeypatch.setattr(module, "MAX_RATINGS", 2000)
    spy = mock.patch.object(limits, "require_shape", wraps=limits.require_shape)
    with spy as shapes, pytest.raises(InputError, match=r"about [34],\d00 ratings"):
        read_ratings(path)
    assert max(call.args[0] for call in shapes.call_args_list) < 200


def test_parquet_with_lists_or_delta_encoded_text(write):
    content = io.BytesIO()
    table = pa.Table.from_pandas(FRAME.assign(seen=[["a", "b"], ["a"], [], None]))
    parquet.write_table(
        table, content, use_dictionary=False, column_encoding={"topic": "DELTA_BYTE_ARRAY"}
    )
    ratings = read_ratings(write(content.getvalue()))
    assert (ratings.levels("topic"), ratings.levels("seen")) == (["bail", "loans"], ["a", "a, b"])


def test_spss_with_a_date_outside_the_calendar(write, tmp_path):
    frame = FRAME.assign(born=[1.3e10, 1.3e10, 1e15, 1.3e10])
    assert read(write, as_labelled("sav", frame, tmp_path, variable_format={"born": "DATE11"})) == [
        1,
        4,
        2,
        5,
    ]


def test_an_unlabelled_zero_keeps_its_place_among_labelled_levels(write, tmp_path):
    labels = {"dose": {1: "some", 2: "much"}}
    content = as_labelled(
        "sav", FRAME.assign(dose=[2, 0, 1, 0]), tmp_path, variable_value_labels=labels
    )
    assert read_ratings(write(content)).levels("dose") == ["0", "some", "much"]


def test_line_breaks_in_comments_are_no_rows(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 30)
    rows = [[*ROWS[0], "comment"], *([*row, 'a "b"\n' * 20] for row in ROWS[1:])]
    assert read(write, as_csv(rows)) == [1, 4, 2, 5]


@pytest.mark.parametrize(
    "content",
    [
        "BMI,id,rating\n20,1,1\n21,2,4\n",
        'id, topic, rating\n1, "bail, at once", 1\n2, "loans", 4\n',
        "Fairness, wave 1\nid;topic;rating\n1;a,b;1\n2;c;4\n",
        "id,rating,note\n1,1\n2,4,fine\n",
    ],
)
def test_text_that_misleads_a_guess(write, content):
    assert read(write, content) == [1, 4]


def test_turkish_is_told_from_western_european(write):
    encoding, level = "cp1254", "Bu kararın çok adil olmadığını düşünüyorum"  # noqa: RUF001
    content = as_csv([*ROWS, *([n, level, 2] for n in range(300))], encoding=encoding)
    ratings = read_ratings(write(content))
    assert (level in ratings.levels("topic"), "not UTF-8" in ratings.notes[0]) == (True, True)


@pytest.mark.parametrize(
    "names",
    [
        ["¿Qué tan justo le parece el algoritmo para préstamos?", "¿Y para años de cárcel?"],
        ["Wie gerecht ist die Entscheidung über den Kredit?", "Wie gerecht ist die Größe?"],
        ["How fair is the applicant’s treatment – overall?", "How fair is a £5 fine?"],
    ],
)
def test_western_headings_over_rows_of_digits(write, names):
    rows = [[n, n % 5 + 1, n * 3 % 5 + 1] for n in range(300)]
    content = as_csv([["id", *names], *rows], ";", "cp1252")
    assert read_ratings(write(content), items=[1, 2]).levels("scenario") == names


def test_utf_8_is_known_however_late_its_first_accent_comes(write):
    content = as_csv([*ROWS, *[ROWS[1]] * 40_000, [3, "Crédit", 2]])
    assert "Crédit" in read_ratings(write(content), participant="id").levels("topic")
