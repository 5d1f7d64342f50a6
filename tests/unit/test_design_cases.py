"""Files whose design or layout is easy to misread, each with its right reading."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash import InputError, read_ratings
from fairdash.cli import main
from fairdash.importing.building.comments import comment_table
from fairdash.stats.agreement import agreement
from tests.exports import assert_saved_settings_repeat, proposed
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "design"
EXPECTED = {case["file"]: case for case in json.loads((CASES / "expected.json").read_text())}
NEED_A_SCALE = ["items-per-stimulus.csv", "trial-number.csv"]
HOLD_NO_RATINGS = ["expected.json", "flip-by-version-key.csv", "table-of-counts.csv"]
READABLE = sorted({path.name for path in CASES.iterdir()} - {*NEED_A_SCALE, *HOLD_NO_RATINGS})


def counts(ratings, factor):
    people = ratings.frame.groupby(factor)["participant"].nunique()
    return people.to_dict()


def shares_from(ratings, point, factor):
    return (ratings.frame["rating"] >= point).groupby(ratings.frame[factor]).mean().tolist()


@pytest.mark.parametrize("name", EXPECTED)
def test_the_command_tests_the_design_or_asks(name, capsys):
    case = EXPECTED[name]
    command = ["analyze", str(CASES / name), *case.get("args", []), "--json"]
    if main(command) != 0:
        message = capsys.readouterr().err
        assert case["or_ask"] in message
        if case.get("refuse"):
            return
        if "--items" in message:
            command += ["--items", "1-18", "--design", "condition"]
        else:
            flags = next(line for line in message.splitlines() if line.startswith("  --design"))
            command += shlex.split(flags)
        assert main(command) == 0
    assert not case.get("refuse")
    found = json.loads(capsys.readouterr().out)
    used = {*found["factors"], *found["covariates"]}
    assert used >= set(case.get("uses", [])) and not used & set(case.get("never", []))
    assert (found["participants"], found["ratings"]) == (case["people"], case["ratings"])


@pytest.mark.parametrize("name", READABLE)
def test_saved_settings_repeat_the_reading_and_state_its_design(name, write):
    assert_saved_settings_repeat(CASES / name, write)


def test_a_check_has_an_answer_for_each_condition(capsys):
    file, right = CASES / "check-by-arm.csv", {"early": "Agree", "late": "Disagree"}
    ratings = read_ratings(file, attention={"attention_check": right})
    assert counts(ratings, "condition") == {"early": 26, "late": 25}
    assert main(["analyze", str(file), "--attention", "attention_check=Agree"]) == 2
    flags = shlex.split(capsys.readouterr().err.partition("as in ")[2].strip().rstrip("."))
    assert main(["analyze", str(file), *flags, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["participants"] == 51


def test_a_check_by_block_needs_no_column_for_the_condition():
    block = np.arange(40) % 2
    frame = pd.DataFrame({"id": range(40), "check": np.take(["a person", "a program"], block)})
    for side, decider in enumerate(["person", "program"]):
        for step, topic in enumerate(["bail", "loans"]):
            frame[f"fair_{decider}_{topic}"] = np.where(
                block == side, (frame["id"] + step) % 5 + 1, None
            )
    frame.loc[0, "check"] = "a program"
    with pytest.raises(InputError, match="check=person:a person,program:a program"):
        read_ratings(frame, attention={"check": "a person"})
    ratings = read_ratings(
        frame, attention={"check": {"person": "a person", "program": "a program"}}
    )
    assert counts(ratings, "condition") == {"person": 19, "program": 20}


def test_an_exclusion_that_empties_an_arm_is_refused():
    frame = pd.read_csv(CASES / "check-by-arm.csv")
    frame["Finished"] = frame["condition"] == "early"
    with pytest.raises(InputError, match="nobody whose “condition” is “late”"):
        read_ratings(frame, exclude=["unfinished"])


@pytest.mark.parametrize("order", [1, -1], ids=["key last", "key first"])
def test_a_key_is_joined_and_some_versions_are_turned_round(order):
    files = [CASES / "flip-by-version.csv", CASES / "flip-by-version-key.csv"][::order]
    ratings = read_ratings(files, reverse_where={"frame": "loses help"})
    means = ratings.frame.groupby("applicant")["rating"].mean()
    assert means.round(3).to_dict() == {"old": 3.608, "young": 2.433}
    assert "240 of 240 rows found a match" in " ".join(ratings.notes)
    assert ratings.design.varied == ["applicant", "frame"]


def test_demographics_are_joined_by_ids_under_another_name():
    folder = CASES.parent / "measures"
    people = pd.read_csv(folder / "loans-prolific.csv").sample(frac=1, random_state=0)[10:]
    survey = pd.read_csv(folder / "loans.csv", skiprows=[1, 2])[["PROLIFIC_PID"]].dropna()
    survey = survey.assign(fair_a=survey.index % 5 + 1, fair_b=survey.index % 3 + 2)
    ratings = read_ratings([survey, people])
    merged = survey.merge(people, "left", left_on="PROLIFIC_PID", right_on="Participant id")
    assert ratings.frame["Sex"][::2].astype(object).fillna("").tolist() == [
        *merged["Sex"].fillna("")
    ]
    assert f"{merged['Sex'].count()} of {len(survey)} rows found a match" in " ".join(ratings.notes)
    assert "Sex" in ratings.traits


def test_a_second_table_with_no_shared_ids_is_asked_about():
    ratings, key = (pd.read_csv(CASES / f"flip-by-version{end}.csv") for end in ("", "-key"))
    key = key.rename(columns={"version": "form"})
    with pytest.raises(InputError, match="--join"):
        read_ratings([ratings, key])
    assert "frame" in read_ratings([ratings, key], join={"version": "form"}).factors
    with pytest.raises(InputError, match="several different rows for “1”"):
        read_ratings([ratings, key.assign(form=[1, 1, 3, 4])], join={"version": "form"})


def test_repeated_titles_are_scenarios_with_two_measures():
    imported = proposed(CASES / "forms-repeated-titles.csv")
    trust = imported.ratings.measuring("trust")
    assert imported.ratings.measures == ["fairness", "trust"]
    assert shares_from(trust, 4, "decision") == [0.8, 0.35, 0.15]
    comments = comment_table(imported)
    topics = comments["comment"].str.extract(r"\((\w+) ")[0]
    assert len(comments) == 120
    assert (
        pd.crosstab(topics, comments["decision"]).to_numpy().tolist() == (40 * np.eye(3)).tolist()
    )


def test_a_grid_of_statements_for_each_scenario_holds_measures():
    ratings = read_ratings(CASES / "grid-per-scenario.csv")
    assert ratings.measures == ["fairness", "trust", "clarity"]
    raw = pd.read_csv(CASES / "grid-per-scenario.csv", skiprows=[1, 2])
    for row, name in enumerate(ratings.measures, 1):
        one = ratings.measuring(name)
        assert (one.factors, one.levels("scenario")) == (["scenario"], ["bail", "hiring", "loans"])
        labels = np.take(one.scale, one.where(scenario="hiring").frame["rating"] - 1)
        assert labels.tolist() == raw[f"Q2_{row}"].tolist()


@pytest.mark.parametrize(
    ("name", "measures"),
    [
        ("blocks-with-two-measures.csv", ["fairness", "trust"]),
        ("blocks-of-single-questions.csv", []),
    ],
)
def test_blocks_are_conditions_for_every_measure(name, measures):
    ratings = read_ratings(CASES / name)
    assert ratings.measures == measures
    assert [len(ratings.levels(factor)) for factor in ratings.design.varied] == [3, 2]
    arms = ratings.frame.groupby("participant")["condition"].first()
    for other in map(ratings.measuring, measures):
        assert other.frame.groupby("participant")["condition"].first().equals(arms)
        assert len(other) == len(ratings)


def test_a_comment_on_one_item_stands_beside_its_rating():
    imported = proposed(CASES / "comment-on-one-item.csv")
    comments = comment_table(imported)
    hiring = imported.ratings.where(scenario="hiring").frame.set_index("participant")["rating"]
    assert set(comments["scenario"]) == {"hiring"}
    assert comments["rating"].tolist() == hiring[comments["participant"]].tolist()


def test_two_coders_over_three_scenarios_give_one_kappa():
    imported = proposed(CASES / "coders-per-scenario.csv")
    assert imported.ratings.factors == ["scenario"]
    raw = pd.read_csv(CASES / "coders-per-scenario.csv", skiprows=[1, 2])
    first, second = (raw.filter(like=f"coder{n}").to_numpy().ravel() for n in (1, 2))
    chance = sum((first == theme).mean() * (second == theme).mean() for theme in set(first))
    kappa = ((first == second).mean() - chance) / (1 - chance)
    comments = comment_table(imported)
    found = agreement(list(comments["coder 1"]), list(comments["coder 2"]))
    assert (found.n, found.kappa) == (120, pytest.approx(kappa))


def test_impossible_ages_are_asked_about_and_never_count_by_default():
    file = CASES / "impossible-ages.csv"
    with pytest.raises(InputError, match=r"“-99”, “1987”.*--recode age=-99:,1987:"):
        read_ratings(file, covariates=["age"])
    answered = read_ratings(file, covariates=["age"], recode={"age": {-99: None, 1987: None}})
    for ratings in (answered, read_ratings(file)):
        assert ratings.complete([], ["age"]).participants == 69
    fit = fairdash.fit_ordinal(answered, ["explanation"], covariates=["age"])
    assert fit.deviance().set_index("term").loc["age", "p"] == pytest.approx(0.001, abs=0.0005)
    kept = read_ratings(file, covariates=["age"], recode={"age": {-99: None, 1987: 1987}})
    assert np.nanmax(kept.numbers("age")) == 1987


def test_an_age_that_was_not_given_leaves_age_a_number():
    for options in ({}, {"covariates": ["age"]}):
        ratings = read_ratings(CASES / "age-not-given.csv", **options)
        assert ratings.complete([], ["age"]).participants == 59
        assert "“Prefer not to say”, which counts as no answer: 12." in " ".join(ratings.notes)


@pytest.mark.parametrize(
    "table",
    [
        "scenario,rating,n\n" + "".join(f"{s},{r},{7 * r}\n" for s in "ab" for r in range(1, 6)),
        "Question,1,2,3,4,5\nBail,3,14,22,9,2\nLoans,1,4,19,20,6\nHiring,8,17,15,7,3\n",
        "Item,1 - Very unfair,2 - Unfair,3 - Fair,4 - Very fair\nBail,1,2,3,4\nPay,4,3,2,1\n",
        "Item,Unfair,Neutral,Fair\nBail,20%,30%,50%\nPay,10%,15%,75%\n",
    ],
    ids=["a row for each answer", "numbered points", "coded labels", "percentages"],
)
def test_other_tables_of_counts_are_refused(table, write):
    with pytest.raises(InputError, match="table of counts"):
        read_ratings(write(table))


def test_a_judge_with_two_values_is_not_taken_for_the_participant():
    frame = pd.read_csv(CASES / "factor-taken-for-id.csv")
    assert read_ratings(frame).participants == 30
    with pytest.raises(InputError, match="only 2 values in 120 rows"):
        read_ratings(frame.drop(columns="id"))
    assert read_ratings(frame.drop(columns="id"), participant="judge").participants == 2


def test_ids_that_repeat_in_a_file_of_people_are_asked_about():
    rows = np.arange(30)
    frame = pd.DataFrame({"id": rows % 6, "fair_bail": rows % 5 + 1, "fair_pay": rows % 4 + 1})
    for table in (frame, frame.assign(gender=np.take(["woman", "man"], rows % 5 % 2))):
        with pytest.raises(InputError, match="6 ids in 30 rows"):
            read_ratings(table)
        assert read_ratings(table, participant=False).participants == 30
    assert read_ratings(frame.assign(wave=rows // 6)).participants == 6


def test_ids_are_joined_with_or_without_leading_zeros(write):
    key = write("version,frame\n001,a\n002,b\n003,a\n004,b\n", "key.csv")
    ratings = read_ratings([CASES / "flip-by-version.csv", key])
    assert "240 of 240 rows found a match" in " ".join(ratings.notes)


def test_measures_of_different_things_are_not_paired_by_their_order():
    rows = np.arange(20)
    headings = ["How fair? [Bail]", "How fair? [Pay]", "How clear? [Pay]", "How clear? [Rent]"]
    frame = pd.DataFrame({name: (rows + step) % 5 + 1 for step, name in enumerate(headings)})
    ratings = read_ratings(frame, measures={"fairness": headings[:2], "clarity": headings[2:]})
    assert ratings.measuring("clarity").levels("scenario") == ["Pay", "Rent"]
