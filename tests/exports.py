"""One small made-up survey, as each platform and file format would hand it over."""

import csv
import io

import pandas as pd
import pyreadstat
from pandas.testing import assert_frame_equal

from fairdash import read_ratings
from fairdash.importing.building.held_columns import held
from fairdash.importing.building.tidying import build_ratings
from fairdash.importing.combining import combine_tables
from fairdash.importing.files.loading import load_table
from fairdash.importing.proposal import plan_import
from fairdash.importing.reading import hints
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.saving import settings_to_save
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "importing"
LABELS = ["Very unfair", "Unfair", "Neutral", "Fair", "Very fair"]
ANSWERS = [[5, 1], [2, 3], [4, 4], [1, 2], [3, 5], [4, 2]]


def reading_of(source, **edits):
    edits = ImportSettings(**edits)
    return plan_import(combine_tables([load_table(source, hints(edits))], edits), edits)


def proposed(source, **edits):
    """As the Data page reads it, doubts and all."""
    return build_ratings(reading_of(source, **edits))


def assert_saved_settings_repeat(source, write, **edits):
    imported = build_ratings(reading := reading_of(source, **edits))
    saved, first = settings_to_save(reading, imported).to_json(), held(imported.ratings)
    again = read_ratings(source, settings=write(saved, "settings.json"))
    assert_frame_equal(again.frame, first.frame)
    assert (again.scale, again.traits, again.measures) == (
        first.scale,
        first.traits,
        first.measures,
    )
    assert (again.design.varied, again.design.sampled) == (
        first.design.varied,
        first.design.sampled,
    )
    assert again.design.is_stated


def words(row):
    return [LABELS[code - 1] for code in row]


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
    return content.getvalue()


def as_labelled(kind, frame, folder, **options):
    write = pyreadstat.write_sav if kind == "sav" else pyreadstat.write_dta
    write(frame, str(folder / f"made.{kind}"), **options)
    return (folder / f"made.{kind}").read_bytes()


def qualtrics(answers=ANSWERS, coded=False):
    names = (
        "StartDate Status IPAddress Finished ResponseId RecipientEmail Q1_1 Q1_2 check why".split()
    )
    texts = [
        "Start Date",
        "Response Type",
        "IP Address",
        "Finished",
        "Response ID",
        "Recipient Email",
    ]
    texts += ["How fair,\nall told? - Bail", "How fair,\nall told? - Loans", "Pick blue", "Why?"]
    return [names, texts, [f'{{"ImportId":"{name}"}}' for name in names]] + [
        [
            "2024-03-01 10:00:00",
            "Survey Preview" if at == 1 else "IP Address",
            f"192.0.2.{at}",
            str(at != 2),
            f"R_{at}abcdefghijk",
            f"person{at}@example.com",
            *(row if coded else words(row)),
            "red" if at == 3 else "blue",
            f"Reason {at}, write to me@example.com" if at % 2 == 0 else "",
        ]
        for at, row in enumerate(answers)
    ]


def _plain(header, start, answers=words):
    return header + [[*start(at), *answers(row)] for at, row in enumerate(ANSWERS)]


def _broken(rows):
    return "\n".join("\t".join(map(str, row)) for row in rows).encode()


_WITHOUT_IMPORT_IDS = qualtrics()[:2] + qualtrics()[3:]
# The content, and the positions of the two rating columns.
PLATFORMS = {
    "qualtrics": (as_csv(qualtrics()), [6, 7]),
    "qualtrics codes": (as_csv(qualtrics(coded=True)), [6, 7]),
    "qualtrics utf-16 tsv": (as_csv(qualtrics(), "\t", "utf-16"), [6, 7]),
    "qualtrics, two header rows": (as_csv(_WITHOUT_IMPORT_IDS), [6, 7]),
    "qualtrics, one header row": (as_csv(qualtrics()[:1] + qualtrics()[3:]), [6, 7]),
    "qualtrics workbook": (as_workbook(Notes=[["Read me"]], Data=_WITHOUT_IMPORT_IDS), [6, 7]),
    "qualtrics, broken header": (_broken(qualtrics()), [6, 7]),
    "qualtrics, broken older header": (_broken(_WITHOUT_IMPORT_IDS), [6, 7]),
    "qualtrics, pasted twice": (
        as_csv(qualtrics()[:5] + qualtrics()[:3] + qualtrics()[5:]),
        [6, 7],
    ),
    "qualtrics with a title": (as_csv([["My study"], [], *qualtrics()]), [6, 7]),
    "google forms": (
        as_csv(
            _plain(
                [["Timestamp", "Fair? [Bail]", "Fair? [Loans]"]],
                lambda at: [f"2024/03/0{at + 1} 9:00"],
            )
        ),
        [1, 2],
    ),
    "microsoft forms": (
        as_workbook(
            Sheet1=_plain([["ID", "Email", "Bail", "Loans"]], lambda at: [at + 1, "anonymous"])
        ),
        [2, 3],
    ),
    "surveymonkey": (
        as_csv(
            _plain(
                [["Respondent ID", "How fair?", ""], ["", "Bail", "Loans"]],
                lambda at: [11400000000 + at],
            )
        ),
        [1, 2],
    ),
    "limesurvey": (
        as_csv(
            _plain(
                [["id", "submitdate", "G1[SQ001]", "G1[SQ002]"]],
                lambda at: [at, "2024-03-01"],
                lambda row: [f"A{code}" for code in row],
            ),
            ";",
        ),
        [2, 3],
    ),
    "redcap": (
        as_csv(
            _plain(
                [["record_id", "survey_complete", "pets___1", "bail", "loans"]],
                lambda at: [at + 1, at % 3, at % 2],
            )
        ),
        [3, 4],
    ),
    "mturk, whose rows are shorter than its header": (
        as_csv(
            _plain(
                [
                    [
                        "HITId",
                        "MaxAssignments",
                        "WorkerId",
                        "Answer.q1",
                        "Answer.q2",
                        "Approve",
                        "Reject",
                    ]
                ],
                lambda at: ["3XYZ", 6, f"A{at}BCDEFGHIJKLM"],
                list,
            )
        ),
        [3, 4],
    ),
    "sosci": (
        as_csv(
            _plain(
                [
                    ["CASE", "QUESTNNR", "LASTPAGE", "TIME001", "FA01_01", "FA01_02"],
                    [
                        "Interview number",
                        "Questionnaire",
                        "Last page",
                        "Time",
                        "Fair: Bail",
                        "Fair: Loans",
                    ],
                ],
                lambda at: [100 + at, "base", 1 + at % 4, 2 + at],
                list,
            ),
            "\t",
            "utf-16",
        ),
        [4, 5],
    ),
    "nothing but answers": (as_csv(_plain([["Bail", "Loans"]], lambda at: [])), [0, 1]),
    "with a row of totals": (
        as_csv([*_plain([["id", "a", "b"]], lambda at: [at], list), ["Mean", 3, 3]]),
        [1, 2],
    ),
}
