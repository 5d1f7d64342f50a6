"""The readers' copy of a study whose measures are of several kinds, and have different factors."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import Study
from fairdash.findings.readers_copy.ratings_copy import for_readers, releasable, release_of
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.scenarios import Scenario
from fairdash.ratings.composite import Composite
from tests.every_kind import TYPED, alone, every_kind
from tests.unit.test_release import fewest_isolated, releasing

RATINGS = every_kind()


def changing(ratings, name, change):
    return ratings.for_each_measure(lambda one: change(one) if one.measure == name else one)


def all_text(ratings):
    measures = ratings.each_measure().values()
    return " ".join(f"{one.frame.to_csv()} {one.notes} {one.former_names}" for one in measures)


@pytest.mark.parametrize("opens_on", ["fairness", "choice", "profile"])
def test_readers_get_each_measure_with_its_own_factors_and_results(opens_on):
    ratings = every_kind(opens_on=opens_on, typed=())
    for name, copy in for_readers(ratings).each_measure().items():
        own = ratings.measuring(name)
        assert (copy.kind, copy.ends, copy.options) == (own.kind, own.ends, own.options)
        assert copy.design.varied == own.design.varied and "gender" not in copy.frame
        assert copy.frame["rating"].dtype == own.frame["rating"].dtype
        theirs, hers = (one.frame.groupby(own.design.varied)["rating"] for one in (copy, own))
        pd.testing.assert_frame_equal(theirs.agg(["mean", "std"]), hers.agg(["mean", "std"]))


@settings(max_examples=6)
@given(st.integers(0, 10_000), st.sampled_from(["fairness", "choice", "pay"]))
def test_no_view_of_any_measure_isolates_fewer_than_five(seed, opens_on):
    rng = np.random.default_rng(seed)
    people = int(rng.integers(12, 70))
    conditions = list(rng.choice(["a", "b", "c"], people, p=[0.5, 0.42, 0.08]))
    typed = rng.choice(["x", "y", "z"], int(rng.integers(0, 11))).tolist()
    ratings = every_kind(seed, people, opens_on, conditions, typed)
    copy = for_readers(releasing(ratings, "gender", "pay"))
    for measure in copy.each_measure().values():
        about_people = {"condition", "gender", "pay", "pay band"} & set(measure.frame)
        assert fewest_isolated(measure, sorted(about_people)) >= 5
    choice = copy.measuring("choice").frame
    choosers = choice[choice["rating"] == 1].groupby("option", observed=False).size()
    assert (choosers.drop("Other options", errors="ignore") >= 5).all()
    assert (choice.groupby("participant")["rating"].sum() == 1).all()
    assert choice.groupby("option").size().nunique() == 1


def test_a_typed_option_is_named_only_to_the_author():
    def described(choice):
        wording = choice.frame["option"].cat.rename_categories(lambda level: f"In full: {level}")
        notes = [f"One option is “{TYPED}”."]
        return replace(choice, frame=choice.frame.assign(wording=wording), notes=notes)

    ratings = changing(every_kind(typed=[TYPED, "Me", "Me"]), "choice", described)
    comments = pd.DataFrame(
        {"participant": ["a"], "rating": [1.0], "option": [TYPED], "comment": ["Hm"]}
    )
    scenarios = [Scenario({"option": TYPED}, "Text")]
    study = Study(
        ratings, findings=[], scenarios=scenarios, comments=comments, readers_see_comments=True
    )
    copy = readers_copy(study)
    assert TYPED in " ".join(release_of(ratings).changes)
    assert "Quist" not in all_text(copy.ratings) + copy.comments.to_csv() + str(copy.scenarios)
    assert "In full: A" in all_text(copy.ratings)
    shares = copy.ratings.measuring("choice").frame.groupby("option")["rating"].mean()
    own = ratings.measuring("choice").frame.groupby("option")["rating"].mean()
    assert shares.to_dict() == {"B": own["B"], "A": own["A"], "Other options": 3 / 40}


def test_an_option_is_rare_by_its_people_and_not_by_its_choices():
    choice = alone(every_kind(opens_on="choice", typed=[TYPED, "Me"]))
    repeated = replace(choice, frame=pd.concat([choice.frame] * 6, ignore_index=True))
    copy = for_readers(repeated)
    assert copy.levels("option") == ["B", "A", "Other options"]
    assert (len(copy), copy.frame["rating"].sum()) == (6 * 40 * 3, 6 * 40)


def test_the_author_can_release_the_names_of_rare_options():
    choice = for_readers(releasing(RATINGS, "option")).measuring("choice")
    assert choice.levels("option") == ["B", "A", TYPED] and not choice.traits


def test_a_choice_that_is_a_factor_of_another_measure_is_not_given_unasked():
    def with_the_choice(measure):
        picked = np.where(measure.codes("participant") == 0, TYPED, "A")
        return replace(measure, frame=measure.frame.assign(choice=pd.Categorical(picked)))

    ratings = changing(RATINGS, "trust", with_the_choice)
    assert "choice" in releasable(ratings)
    for released in ([], ["choice"]):
        assert "Quist" not in all_text(for_readers(releasing(ratings, *released)))


def test_an_amount_does_not_lead_to_a_persons_other_answers():
    copy = for_readers(RATINGS)
    assert "pay" in releasable(RATINGS) and copy.covariates == ["trust"]
    pay = copy.measuring("pay")
    assert pay.covariates == [] and sorted(pay.values) == sorted(RATINGS.measuring("pay").values)
    linked = pay.frame.merge(copy.frame, on="participant")
    true_pairs = set(zip(RATINGS.frame["pay"], RATINGS.frame["trust"], strict=True))
    found_pairs = set(zip(linked["rating_x"], linked["trust"], strict=True))
    assert len(true_pairs & found_pairs) <= 8  # Of 80. Chance alone matches one person or so.
    banded = for_readers(releasing(RATINGS, "pay"))
    assert not set(banded.frame["pay"]) & set(pay.values)


def test_an_amount_does_not_stand_beside_a_comment():
    comments = pd.DataFrame({"participant": ["a"], "rating": [83_250.0], "comment": ["Hm"]})
    pay = RATINGS.measuring("pay")
    study = Study(pay, findings=[], comments=comments, readers_see_comments=True)
    assert list(readers_copy(study).comments) == ["comment"]


def test_a_composite_gives_readers_no_row_and_nothing_of_the_withheld():
    ratings = every_kind(conditions=["rare"] * 2 + ["a", "b"] * 19)
    copy = for_readers(ratings)
    assert copy.participants == 38 and copy.composite.answers.empty
    assert copy.composite.items == ratings.composite.items
    assert copy.composite.reversed == {"It is biased"}
    of_the_rest = Composite(ratings.composite.answers[4:]).reliability
    assert (copy.reliability.alpha, copy.reliability.n) == (of_the_rest.alpha, 76)
    assert copy.reliability.alpha != ratings.reliability.alpha


def test_withheld_ratings_do_not_come_back_as_a_covariate():
    ratings = every_kind(conditions=["small"] * 6 + ["large"] * 34)
    # Only three people of the small condition moved the slider.
    ratings = changing(ratings, "trust", lambda one: one.without(one.codes("participant") < 3, ""))
    copy = for_readers(ratings)
    assert copy.measuring("trust").levels("condition") == ["large"]
    assert copy.where(condition="small").frame["trust"].isna().all()
    assert copy.where(condition="large").frame["trust"].notna().all()


def test_a_condition_that_one_measure_lacks_withholds_nobody():
    def without_it(measure):
        frame = measure.frame.drop(columns="condition")
        return replace(measure, frame=frame, design=measure.design.within(frame))

    copy = for_readers(changing(RATINGS, "choice", without_it).measuring("choice"))
    assert (copy.factors, copy.participants) == (["option"], 40)
    assert copy.measuring("trust").factors == ["condition", "model"]
    assert len(copy.measuring("trust")) == 80
