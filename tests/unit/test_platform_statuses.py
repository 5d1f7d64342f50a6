"""Which responses Prolific, Mechanical Turk, SoSci Survey and REDCap mark as not to be used."""

import numpy as np
import pandas as pd
import pytest

from fairdash import read_ratings
from fairdash.importing.cleaning.exclusions import REASONS, marked
from fairdash.importing.files.loading import load_table
from tests.exports import as_csv, proposed
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "design"
STATUSES = ["APPROVED", "RETURNED", "AWAITING REVIEW", "TIMED-OUT", "REJECTED", "SCREENED OUT"]


def rows_marked(columns, kind, answers=()):
    return np.flatnonzero(marked(load_table(pd.DataFrame(columns)), kind, answers)).tolist()


def test_returned_submissions_are_left_out_and_counted():
    imported = proposed(CASES / "prolific-merged.csv")
    assert (imported.ratings.participants, len(imported.ratings)) == (19, 57)
    assert imported.account[REASONS["returned"]] == 15
    assert not {"Status", "Started at", "Total approvals"} & set(imported.ratings.factors)


def test_what_prolific_withholds_is_blank():
    table = load_table(CASES / "prolific-merged.csv")
    cells = {cell for at in range(len(table.names)) for cell in table.values(at)}
    assert not cells & {"CONSENT_REVOKED", "DATA_EXPIRED"}
    assert all(map(str.isdecimal, table.values(table.names.index("Age"))))


@pytest.mark.parametrize(
    "name",
    ["Status", "status", "Status.y", "Status_y", "Status.1", "Status (2)", "prolific_status"],
)
@pytest.mark.parametrize("beside", ["Total approvals", "PROLIFIC_PID"])
def test_prolifics_status_in_another_platforms_export(name, beside):
    columns = {"ResponseId": range(6), beside: range(6), name: STATUSES}
    assert rows_marked(columns, "returned") == [1, 3, 4, 5]


def test_qualtrics_and_prolific_each_keep_their_status(write):
    rows = [["ResponseId", "Status", "fair_bail", "fair_loans", "Submission id", "Status"]]
    rows += [[f"R_{n}", "IP Address", 1 + n % 5, 5, n, one] for n, one in enumerate(STATUSES)]
    rows += [["R_9", "Survey Preview", 3, 3, "", ""]]
    account = proposed(write(as_csv(rows))).account
    assert [account[why] for why in (REASONS["previews"], REASONS["returned"], "Kept")] == [1, 4, 2]


def test_rejections_alone_count_only_beside_prolifics_columns():
    decisions = {"Status": ["APPROVED", "REJECTED"]}
    assert rows_marked({"PROLIFIC_PID": ["a", "b"], **decisions}, "returned") == []
    demographics = {"Submission id": [0, 1], "Participant id": ["a", "b"], **decisions}
    assert rows_marked(demographics, "returned") == [1]


def test_rejected_assignments():
    columns = {"HITId": [1, 2, 3], "AssignmentStatus": ["Submitted", "Rejected", "Approved"]}
    assert rows_marked(columns, "returned") == [1]


def test_sosci_finished_is_t_or_f():
    assert read_ratings(CASES / "sosci-finished.csv", exclude=["unfinished"]).participants == 18


@pytest.mark.parametrize(
    "cells", [["T", "F"], [1, 0], [True, False], ["ausgefüllt", "abgebrochen"]]
)
def test_sosci_spellings_of_finished(cells):
    assert rows_marked({"QUESTNNR": ["base"] * 2, "FINISHED": cells}, "unfinished") == [1]


def test_redcap_form_without_ratings_does_not_count():
    path = CASES / "redcap-other-form.csv"
    assert read_ratings(path, exclude=["unfinished"]).participants == 24
    assert not any("nfinished" in note for note in read_ratings(path).notes)


def test_redcap_ratings_over_two_forms_need_both():
    columns = {
        "record_id": [1, 2, 3],
        "consent_complete": [0, 2, 2],
        "fair_bail": [1, 2, 3],
        "first_complete": [2, 2, 0],
        "fair_loans": [4, None, 5],
        "second_complete": [2, 0, 2],
    }
    assert rows_marked(columns, "unfinished", [2, 4]) == [1, 2]


def test_redcap_form_for_each_condition():
    columns = {
        "record_id": [1, 2, 3, 4],
        "fair_person": [1, None, 3, None],
        "person_complete": [2, 0, 0, 0],
        "fair_program": [None, 4, None, None],
        "program_complete": [0, 2, 0, 0],
    }
    assert rows_marked(columns, "unfinished", [1, 3]) == [2, 3]
