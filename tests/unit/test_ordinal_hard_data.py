import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import fairdash
from fairdash.analyses.model import sentences as words
from fairdash.stats.ordinal import laplace
from tests.made_up import FROM_R, study


def fit(frame, factors=("item",), points=5):
    return fairdash.fit_ordinal(fairdash.read_ratings(frame, scale=range(1, points + 1)), factors)


def assert_withheld(result, cause):
    assert cause in " ".join(result.warnings)
    assert result.contrasts()["p"].isna().all()
    assert result.deviance()["p"].isna().all()
    assert set(result.cells()["letters"]) == {""}


@pytest.mark.parametrize(("item", "end"), [("a", 1), ("a", 5), ("d", 5)])
def test_cell_at_one_end_is_withheld_and_the_rest_compare(item, end):
    frame = study()
    frame.loc[frame["item"] == item, "rating"] = end
    result, without = fit(frame), fit(frame[frame["item"] != item])
    assert f"“{item}”" in result.warnings[0]
    contrasts = result.contrasts()
    involved = (contrasts["item_a"] == item) | (contrasts["item_b"] == item)
    assert contrasts.loc[involved, ["estimate", "se", "p"]].isna().all(axis=None)
    columns = ["estimate", "se"]
    assert_allclose(contrasts.loc[~involved, columns], without.contrasts()[columns], atol=1e-6)
    assert [bool(x) for x in result.cells()["letters"]] == [x != item for x in "abcd"]
    assert result.deviance()["p"][0] < 0.001


def test_only_the_extreme_cell_uses_the_top_of_the_scale():
    frame = study()
    frame["rating"] = np.where(frame["item"] == "d", 5, frame["rating"].clip(upper=4))
    assert fit(frame).cells()["estimate"].notna().tolist() == [True, True, True, False]


def test_empty_cell_is_named():
    ratings = fairdash.read_ratings(FROM_R / "empty_cell.csv")
    result = fairdash.fit_ordinal(ratings, ["topic", "framing"])
    assert "loans · loss" in result.warnings[0]
    assert result.cells_compared == 5


def test_cells_that_do_not_overlap_compare_only_on_their_own_side():
    frame = study(points=2)
    frame["rating"] = np.random.default_rng(1).integers(1, 3, len(frame))
    frame.loc[frame["item"] > "b", "rating"] += 3
    result = fit(frame)
    assert "do not overlap" in " ".join(result.warnings)
    known = result.contrasts().dropna(subset="p")
    assert known[["item_a", "item_b"]].values.tolist() == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("name", "cause"), [("zero_variance", "variance is zero"), ("one_rating_each", "one rating")]
)
def test_models_without_participant_variance_say_so(name, cause):
    ratings = fairdash.read_ratings(FROM_R / f"{name}.csv")
    assert cause in " ".join(fairdash.fit_ordinal(ratings, ["topic", "framing"]).warnings)


def test_unused_level_changes_nothing():
    frame = study()
    spread = frame.assign(rating=frame["rating"] + (frame["rating"] > 2))
    result = fit(spread, points=6)
    assert "Nobody chose “3”" in result.warnings[0]
    assert_allclose(result.contrasts()["p"], fit(frame).contrasts()["p"])


def test_one_participant():
    assert_withheld(fit(study(people=1, repeats=10)), "only one participant")


def test_one_value_only():
    assert_withheld(fit(study().assign(rating=3)), "one value only")


def test_one_participant_in_each_cell():
    frame = study(repeats=10)
    assert_withheld(fit(frame.assign(participant=frame["item"])), "only one participant")


def test_nobody_changes_their_rating():
    frame = study()
    assert_withheld(fit(frame.assign(rating=frame["participant"] % 5 + 1)), "cannot converge")


def test_perfectly_predictable_people():
    frame = study(people=30, effects=(0, 1))
    frame["rating"] = frame["participant"] % 4 + 1 + (frame["item"] == "b")
    assert_withheld(fit(frame), "did not converge")


def test_running_out_of_steps(monkeypatch):
    monkeypatch.setattr(laplace, "MAX_STEPS", 1)
    assert_withheld(fit(study()), "did not converge")


@pytest.mark.parametrize(
    ("factors", "cause"),
    [([], "one to three"), (["nope"], "no factor “nope”"), (["item", "item"], "twice")],
)
def test_bad_factors(factors, cause):
    with pytest.raises(fairdash.InputError, match=cause):
        fit(study(), factors)


def test_too_many_cells():
    frame = study(people=60)
    with pytest.raises(fairdash.InputError, match="240 cells"):
        fit(frame.assign(other=[f"level {row % 60}" for row in frame.index]), ["item", "other"])


@given(st.integers(0, 10_000))
def test_derivatives_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    level = np.concatenate([np.arange(4), rng.integers(0, 4, 36)])
    likelihood = laplace.Likelihood(level, rng.integers(0, 3, 40), np.arange(40) % 7, 3)
    at = np.concatenate([np.cumsum(rng.uniform(0.4, 1.5, 3)) - 2, rng.normal(size=4)])

    def point(parameters):
        return likelihood.at(parameters)

    gradient, hessian = likelihood.derivatives(point(at))
    for axis, step in enumerate(1e-4 * np.eye(len(at))):
        up, down = point(at + step), point(at - step)
        slope = (up.log_likelihood - down.log_likelihood) / 2e-4
        bend = (likelihood.derivatives(up)[0] - likelihood.derivatives(down)[0]) / 2e-4
        assert slope == pytest.approx(gradient[axis], abs=1e-3)
        assert_allclose(bend, hessian[axis], atol=1e-3)


@given(st.integers(0, 10_000))
def test_reversing_the_scale_and_the_rows_only_flips_the_signs(seed):
    frame = study(seed)
    flipped = frame.assign(rating=6 - frame["rating"]).sample(frac=1, random_state=seed)
    ours, theirs = fit(frame).contrasts(), fit(flipped).contrasts()
    assert_allclose(ours["estimate"], -theirs["estimate"], atol=1e-4)
    assert_allclose(ours["p"], theirs["p"], atol=1e-4)


ROWS = st.tuples(
    st.integers(0, 5), st.sampled_from("abc"), st.sampled_from("xy"), st.integers(1, 4)
)


@given(st.lists(ROWS, min_size=1, max_size=40))
def test_any_small_table_gives_sane_numbers_or_a_reason(rows):
    frame = pd.DataFrame(rows, columns=["participant", "item", "side", "rating"])
    result = fit(frame, ["item", "side"], points=4)
    contrasts = result.contrasts()
    known = contrasts.dropna(subset="p")
    assert known["p"].between(0, 1).all()
    assert (known["se"] > 0).all()
    assert len(known) == len(contrasts) or result.warnings
    assert len(words.term_sentences(result)) == 3
    assert len(result.coefficients()) >= len(result.cells()) - 1
