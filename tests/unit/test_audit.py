"""A team's own models: rates against fairlearn's and a count by hand, and files as they come."""

import json
import os
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import fairdash
from fairdash.auditing.columns import Columns, looks_like_predictions, proposed_columns
from fairdash.auditing.example import lending_example
from fairdash.auditing.reading import sweeps_of
from fairdash.charts.audit import accuracy_against_gap, rates_by_group
from fairdash.importing.files.loading import load_table
from fairdash.origin import Origin
from fairdash.tables.export import to_csv
from fairdash.wording.audit import base_rates, in_people
from fairdash.wording.stories import LENDING_STORY, STORIES
from tests.made_up import BALANCED, ROOT

THREE_MODELS = ROOT / "tests" / "cases" / "shortlists" / "three-models.csv"
MODELS = ["score_current", "score_reweighted", "score_parity"]


def by_hand(rows, is_yes, notion):
    """The values whose mean is the notion's rate."""
    truth = rows["truth"] == 1
    return {
        "DP": is_yes,
        "EP": is_yes == truth,
        "FDP": ~truth[is_yes],
        "FNP": ~is_yes[truth],
        "FPP": is_yes[~truth],
        "FOP": truth[~is_yes],
    }[notion]


def made_up(seed, people=300, groups="abc"):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "group": rng.choice(list(groups), people, p=rng.dirichlet([1] * len(groups))),
            "sex": rng.choice(["men", "women"], people),
            "truth": (rng.random(people) < rng.random()).astype(int),
            "score": rng.random(people).round(1),
        }
    )


def audit(source, **changes):
    return fairdash.audit(
        source, **{"outcome": "truth", "group": "group", "models": "score"} | changes
    )


@given(st.integers(0, 10**6), st.sampled_from([0, 0.3, 0.5, 1, 2]), st.booleans())
def test_every_rate_and_gap_is_that_of_a_count_by_hand(seed, threshold, is_crossed):
    frame = made_up(seed)
    names = frame["group"] + " · " + frame["sex"] if is_crossed else frame["group"]
    if names.nunique() < 2:
        return
    result = audit(frame, threshold=threshold, group=["group", "sex"] if is_crossed else "group")
    assert set(result.rates["group"]) == set(names)
    for row in result.rates.to_dict("records"):
        rows = frame[names == row["group"]]
        values = by_hand(rows, rows["score"] >= threshold, row["notion"])
        assert (row["n"], row["too_small"]) == (len(values), len(rows) < 50 or len(values) < 20)
        expected = [np.nan] * 3
        if len(values):
            expected = [
                values.mean(),
                *proportion_confint(values.sum(), len(values), method="wilson"),
            ]
        assert [row["estimate"], row["low"], row["high"]] == pytest.approx(expected, nan_ok=True)
    for gap in result.gaps.to_dict("records"):
        judged = result.rates.query("notion == @gap['notion'] and not too_small").set_index("group")
        if len(judged) < 2:
            assert np.isnan(gap["estimate"])
            continue
        high, low = judged.loc[gap["group_high"]], judged.loc[gap["group_low"]]
        assert gap["estimate"] == pytest.approx(judged["estimate"].max() - judged["estimate"].min())
        counts = [
            value for side in (high, low) for value in (side["estimate"] * side["n"], side["n"])
        ]
        alpha = 0.05 / (len(judged) * (len(judged) - 1) / 2)
        interval = confint_proportions_2indep(*counts, method="newcomb", alpha=alpha)
        assert [gap["low"], gap["high"]] == pytest.approx(interval, abs=1e-9)
    right = ((frame["score"] >= threshold) == frame["truth"]).mean()
    assert result.accuracy["estimate"].tolist() == pytest.approx([right])


@pytest.fixture(scope="module")
def compas():
    folder = Path(os.environ.get("FAIRDASH_PUBLIC_DATA", "")) / "predictions"
    if not folder.is_dir():
        pytest.skip("FAIRDASH_PUBLIC_DATA names no folder of public data")
    models = ["decile_score", "v_decile_score"]
    columns = {"outcome": "two_year_recid", "group": "race", "models": models}
    expected = json.loads((folder / "compas.json").read_text(encoding="utf-8"))["rates"]
    return fairdash.audit(folder / "compas.csv", **columns, threshold=5), pd.DataFrame(expected)


def test_it_matches_fairlearn_and_propublica(compas):
    result, expected = compas
    keys = ["model", "group", "notion"]
    ours = result.rates.set_index(keys)["estimate"].sort_index()
    pd.testing.assert_series_equal(
        ours, expected.set_index(keys)["estimate"].sort_index(), atol=1e-6
    )
    cells = product(["FPP", "FNP"], ["African-American", "Caucasian"])
    printed = [round(100 * ours["decile_score", group, notion], 2) for notion, group in cells]
    assert printed == [44.85, 23.45, 27.99, 47.72]


def test_the_groups_of_18_and_32_are_marked_and_drive_no_headline(compas):
    result, _ = compas
    small = {"Asian", "Native American"}
    assert set(result.rates.loc[result.rates["too_small"], "group"]) == small
    assert not small & {*result.gaps["group_high"], *result.gaps["group_low"]}
    chart = rates_by_group(result, "decile_score", "FPP", STORIES["crime"])
    assert chart.title.startswith("Of 100 African-American defendants who did not offend again, 45")
    assert sum("too few" in text for text in chart.figure["layout"]["yaxis"]["ticktext"]) == 2


def two_groups(rates_of_truth=(0.5, 0.5)):
    """Everybody in group A gets a yes, and every second person in group B."""
    place = np.tile(np.arange(200), 2)
    truth = place < np.repeat(rates_of_truth, 200) * 200
    score = np.where(np.arange(400) < 200, 1, place % 2)
    return pd.DataFrame({"group": np.repeat(["Hill", "Dale"], 200), "truth": truth, "score": score})


def test_a_share_of_nobody_is_undefined_and_not_zero():
    result = audit(two_groups())
    chart = rates_by_group(result, "score", "FOP", LENDING_STORY)
    assert chart.table.set_index("group")["estimate"].isna().to_dict() == {
        "Dale": False,
        "Hill": True,
    }
    assert "undefined" in json.dumps(chart.figure)
    assert chart.title == "Fewer than two groups are large enough to judge by this notion"


def test_a_sentence_starts_with_the_group_that_is_worse_off():
    result = audit(two_groups())
    helped, harmed = (
        in_people(result.counts["score"], result.groups, "DP", story)
        for story in (LENDING_STORY, STORIES["crime"])
    )
    assert helped == "Of 100 Dale applicants, 50 were approved; of 100 Hill applicants, 100"
    assert harmed == "Of 100 Hill defendants, 100 were flagged; of 100 Dale defendants, 50"


def test_the_notions_are_said_to_conflict_only_if_base_rates_differ():
    equal, unequal = audit(two_groups()), audit(two_groups((0.7, 0.4)))
    assert base_rates(equal.counts["score"], equal.groups, LENDING_STORY) == ""
    said = base_rates(unequal.counts["score"], unequal.groups, LENDING_STORY)
    assert said.startswith("Of 100 Hill applicants, 70 repaid; of 100 Dale applicants, 40.")


@pytest.mark.parametrize("unit", [1, 0.01, 10, 850])
def test_every_threshold_on_offer_gives_the_counts_of_reading_the_rows_again(unit):
    frame = made_up(1, 2_000)
    frame["score"] = (np.random.default_rng(0).random(2_000) * unit).round(0 if unit == 10 else 4)
    sweeps = sweeps_of(load_table(frame), Columns("truth", ["group"], ["score"]))
    thresholds = sweeps.models["score"].thresholds
    assert 10 < len(thresholds) < 210
    for position in range(0, len(thresholds), 7):
        again = audit(frame, threshold=thresholds[position])
        assert (sweeps.at({"score": position}).counts["score"] == again.counts["score"]).all()


def test_the_trade_off_names_the_models_that_its_marks_show():
    sweeps = sweeps_of(load_table(THREE_MODELS), Columns("repaid", ["group"], MODELS))
    chart = accuracy_against_gap(sweeps, sweeps.at({}), "DP", LENDING_STORY)
    frame = pd.read_csv(THREE_MODELS)
    is_yes = frame[MODELS] >= 0.5
    shares = is_yes.groupby(frame["group"]).mean()
    gaps, right = shares.max() - shares.min(), is_yes.eq(frame["repaid"] == 1, axis=0).mean()
    marks = {trace["name"]: trace for trace in chart.figure["data"] if "name" in trace}
    assert [marks[name]["x"][0] / 100 for name in MODELS] == pytest.approx(list(gaps))
    assert [marks[name]["y"][0] for name in MODELS] == pytest.approx(list(right))
    accurate, fairest = chart.title.split(". ")
    assert (right.idxmax() in accurate, gaps.idxmin() in fairest) == (True, True)


SAVED_AS = {
    "semicolons and decimal commas": lambda f, path: f.to_csv(
        path, sep=";", decimal=",", index=False
    ),
    "UTF-16 with tabs": lambda f, path: f.to_csv(path, sep="\t", encoding="utf-16", index=False),
    "words for the outcome": lambda f, path: f.assign(
        truth=f["truth"].map({1: "Yes", 0: "no"})
    ).to_csv(path, index=False),
    "decimals in the outcome": lambda f, path: f.astype({"truth": float}).to_csv(path),
    "a workbook": lambda f, path: f.to_excel(path, index=False, engine="openpyxl"),
    "Parquet": lambda f, path: f.astype({"truth": bool}).to_parquet(path),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_rates(how, tmp_path):
    frame = made_up(2)
    path = tmp_path / ("saved.xlsx" if how == "a workbook" else "saved")
    SAVED_AS[how](frame, path)
    pd.testing.assert_frame_equal(audit(path).rates, audit(frame).rates)


def test_a_long_file_under_a_title_gives_the_rates_of_its_data_frame(tmp_path):
    frame = made_up(3, 30_000).assign(score=np.random.default_rng(0).random(30_000))
    frame.loc[[5, 20_000], "score"] = np.nan
    path = tmp_path / "long.csv"
    path.write_text(f"Our predictions\n\n{frame.to_csv(index=False)}", encoding="utf-8")
    result = audit(path)
    pd.testing.assert_frame_equal(result.rates, audit(frame.dropna()).rates)
    assert result.notes == ["Rows left out for every model, as they have a blank in “score”: 2."]


def test_decisions_in_words_need_their_yes_and_no_threshold():
    frame = made_up(4).assign(said=lambda f: np.where(f["score"] >= 0.5, "approve", "refuse"))
    with pytest.raises(fairdash.InputError, match="Say which is the yes"):
        audit(frame, models=["said"])
    result = audit(frame, models=["score", "said"], yes={"said": "approve"})
    assert (result.counts["score"] == result.counts["said"]).all()
    assert result.thresholds == {"score": 0.5, "said": None}


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda f: f.assign(score=10 * f["score"]), {}, "run from 0 to 10.*`threshold`"),
        (lambda f: f.assign(truth=f.index % 3), {}, "just a yes and a no"),
        (lambda f: f.assign(truth=f["truth"] + 1), {}, "Say which is the yes"),
        (lambda f: f.assign(score=["high", *f["score"][1:]]), {}, "Row 1 has “high”"),
        (lambda f: f.assign(score=np.inf), {}, "endless"),
        (lambda f: f.assign(group="all"), {}, "only one group"),
        (lambda f: f.assign(group=["Other", "Other.", "Town"] * 100), {}, "look alike"),
        (lambda f: f.assign(group=f.index), {}, "300 groups, and the limit is 100"),
        (lambda f: f.assign(score=np.nan), {}, "Every row has a blank in “score”"),
        (lambda f: f, {"group": "race"}, "no column “race” for the group"),
        (lambda f: f, {"models": ["truth"]}, "chosen twice"),
        (lambda f: f, {"threshold": {"other": 1}}, "no model"),
        (lambda f: f, {"threshold": float("nan")}, "is a number"),
        (lambda f: f[:0], {}, "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, arguments, message):
    with pytest.raises(fairdash.InputError, match=message):
        audit(change(made_up(5)), **arguments)


def test_eleven_models_are_refused():
    frame = made_up(6).assign(**{f"m{number}": 0.5 for number in range(11)})
    with pytest.raises(fairdash.InputError, match="1 to 10 models"):
        audit(frame, models=[f"m{number}" for number in range(11)])


def test_the_downloaded_example_is_still_simulated(tmp_path):
    path = tmp_path / "example.csv"
    path.write_bytes(to_csv(lending_example(), Origin("Simulated", "an example")))
    for source in (path, pd.read_csv(path)):
        result = fairdash.audit(source, outcome="repaid", group="area", models="Current")
        assert result.origin.kind == "Simulated"


def test_predictions_are_told_from_a_survey():
    table = load_table(THREE_MODELS)
    assert proposed_columns(table) == Columns("repaid", ["group"], MODELS)
    assert (looks_like_predictions(table), looks_like_predictions(load_table(BALANCED))) == (
        True,
        False,
    )
