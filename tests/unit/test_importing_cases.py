"""Small files that are easy to misread, each with its right reading."""

import json
import shlex

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from fairdash import InputError, read_ratings
from fairdash.cli import main
from fairdash.importing.building.comments import comment_table
from tests.exports import CASES, assert_saved_settings_repeat, proposed

EXPECTED = {case["file"]: case for case in json.loads((CASES / "expected.json").read_text())}
ASKS = ["half-known-scale.csv", "no-zero-scale.csv", "no-ratings.csv", "offset-codes.csv"]
READABLE = sorted({path.name for path in CASES.iterdir()} - {"expected.json", *ASKS})


@pytest.mark.parametrize("name", EXPECTED)
def test_the_expected_reading(name):
    case = EXPECTED[name]
    if name in ASKS and "options" not in case:
        with pytest.raises(InputError, match=case.get("or_ask", "No column seems")):
            read_ratings(CASES / name)
        return
    ratings = read_ratings(CASES / name, **case.get("options", {}))
    found = {
        "people": ratings.participants,
        "ratings": len(ratings),
        "points": len(ratings.scale),
        "scale": ratings.scale,
        "scale_starts": [label[0] for label in ratings.scale],
        "counts": np.bincount(ratings.frame["rating"], minlength=len(ratings.scale) + 1)[
            1:
        ].tolist(),
    }
    assert {key: found[key] for key in case if key in found} == {
        key: case[key] for key in case if key in found
    }
    for factor, levels in case.get("levels", {}).items():
        assert sorted(ratings.levels(factor)) == sorted(levels)
    for factor, levels in case.get("not_levels", {}).items():
        told = read_ratings(CASES / name, factors=[factor])
        assert not set(levels) & set(told.levels(factor))


@pytest.mark.parametrize("name", READABLE)
def test_saved_settings_repeat_what_the_page_read(name, write):
    assert_saved_settings_repeat(CASES / name, write)


@pytest.mark.parametrize("name", READABLE)
def test_every_column_is_carried_or_named(name):
    options = EXPECTED.get(name, {}).get("options", {})
    imported = proposed(CASES / name, **options)
    roles, notes = imported.roles, " ".join(imported.ratings.notes)
    carried = {roles.participant, *roles.answers, *roles.factors, *roles.of("covariate")}
    unnamed = [
        c.name for c in roles.columns if c.position not in carried and f"“{c.name}”" not in notes
    ]
    assert unnamed == []


def test_each_comment_stands_beside_the_rating_that_it_explains():
    comments = comment_table(proposed(CASES / "comment-per-item.csv"))
    assert (len(comments), int((comments["rating"] <= 2).sum())) == (60, 23)
    assert list(comments["comment"].str.partition(":")[0]) == list(comments["scenario"])


def test_a_declared_order_is_kept_and_words_suggest_one(write):
    assert read_ratings(CASES / "declared-order.parquet").levels("stakes") == [
        "low",
        "medium",
        "high",
    ]
    path = write("id,stakes,rating\n1,medium,1\n1,high,2\n1,low,3\n")
    assert proposed(path).ratings.levels("stakes") == ["low", "medium", "high"]


def test_the_flags_in_a_question_settle_it(write, capsys):
    rows = "".join(f"{at},{at % 5 + 1},{(at + 2) % 5 + 1},3\n" for at in range(12))
    path = str(write("id,q1,q2,q3\n" + rows))
    assert main(["analyze", path]) == 2
    message = capsys.readouterr().err
    assert "“q3”: Nearly everyone answered “3”" in message
    assert "add --items q1,q2" in message and "--role q3=unused" in message
    for flags in ("--items q1,q2", "--role q3=unused"):
        assert main(["analyze", path, *shlex.split(flags)]) == 0
        assert "24 ratings from 12 participants" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "flags", "said"),
    [
        ("long-mixed-rows.csv", "--rows zone=likert", "6 ratings from 3"),
        ("offset-codes.csv", "--recode fair_b=25:1,26:2,27:3,28:4,29:5", "16 ratings from 8"),
        ("one-column-reversed.csv", "--scale 1,2,3,4,5 --reverse fair_b", "Reversed"),
        ("ids-restart.csv", "--ids-within condition", "80 ratings from 20"),
        (
            "two-blocks.csv",
            "--exclude previews --attention 'Q5=Somewhat unfair'",
            "186 ratings from 62",
        ),
        ("qualtrics-loop-merge.csv", "--measure clarity", "rated for clarity"),
    ],
)
def test_the_flags_for_reading(name, flags, said, capsys):
    assert main(["analyze", str(CASES / name), *shlex.split(flags)]) == 0
    assert said in capsys.readouterr().out


def test_a_log_of_events_keeps_the_rows_that_hold_ratings():
    ratings = read_ratings(CASES / "long-mixed-rows.csv")
    told = read_ratings(CASES / "long-mixed-rows.csv", rows={"zone": "likert"})
    assert_frame_equal(ratings.frame, told.frame)
    assert "rows of another kind" in " ".join(ratings.notes)
