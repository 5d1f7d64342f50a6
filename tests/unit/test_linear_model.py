"""The linear model against the textbook's formulas, and on ratings that cannot support it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import fairdash
from benchmarks.continuous_studies import null_study, slider_study
from fairdash import progress
from fairdash.stats.linear import optimizer
from fairdash.stats.linear.estimation import LinearProblem
from fairdash.stats.models.design_terms import specified
from tests.continuous import continuous
from tests.made_up import study


def fit_of(frame, factors=("decider",), ends=None, **options):
    return fairdash.fit_linear(continuous(frame, ends), factors, **options)


def sides(frame):
    return [rows["rating"].to_numpy() for _, rows in frame.groupby("decider")]


def test_one_rating_each_is_students_t_test_with_cohens_d():
    frame = null_study(0, "slider", "between")
    first, second = sides(frame)
    test = stats.ttest_ind(first, second)
    d = (first.mean() - second.mean()) / np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    contrast = fit_of(frame).contrasts().iloc[0]
    expected = [test.statistic, test.df, test.pvalue, *test.confidence_interval(), d]
    assert list(contrast[["t", "df", "p", "low", "high", "d"]]) == pytest.approx(expected)


def test_a_pair_each_is_the_paired_t_test_and_d_is_over_the_total_sd():
    frame = null_study(0, "slider", "within")
    first, second = sides(frame)
    test = stats.ttest_rel(first, second)
    d = (first.mean() - second.mean()) / np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    fit = fit_of(frame)
    found = fit.contrasts().iloc[0][["t", "df", "p", "d"]]
    assert list(found) == pytest.approx([test.statistic, test.df, test.pvalue, d], rel=1e-4)
    assert fit.total_sd == pytest.approx(np.linalg.norm(fit.random_effects()["sd"]))


@pytest.mark.parametrize(("unit", "offset"), [(0.01, 0), (1e-9, 0), (1e6, 0), (1, 1e9), (-1, 100)])
def test_units_and_offsets_change_nothing(unit, offset):
    frame = slider_study(0, 24)
    plain = fit_of(frame, ["decider", "stakes"])
    moved = fit_of(frame.assign(rating=offset + unit * frame["rating"]), ["decider", "stakes"])
    pd.testing.assert_frame_equal(moved.terms(), plain.terms(), rtol=1e-4)
    assert_allclose(moved.contrasts()["estimate"] / unit, plain.contrasts()["estimate"], atol=1e-4)
    assert_allclose(moved.contrasts()["d"].abs(), plain.contrasts()["d"].abs(), atol=1e-5)
    assert moved.residual_sd == pytest.approx(abs(unit) * plain.residual_sd, rel=1e-5)
    if unit > 0:
        assert list(moved.cells()["letters"]) == list(plain.cells()["letters"])


def textbook_reml(problem, parameters):
    """The restricted log-likelihood from the answers' whole covariance matrix."""
    answers = problem.least_squares[1] / problem.unit
    covariance = np.eye(len(answers))
    ends = np.cumsum([effects.parameters for effects in problem.effects])
    for effects, of_term in zip(problem.effects, np.split(parameters, ends[:-1]), strict=True):
        loadings = effects.root(of_term).T @ effects.values
        covariance += loadings.T @ loadings * (effects.group[:, None] == effects.group)
    fixed = np.hstack([np.eye(len(problem.cells))[problem.cell], problem.covariates.T])
    weights = np.linalg.inv(covariance)
    information = fixed.T @ weights @ fixed
    residuals = answers - fixed @ np.linalg.solve(information, fixed.T @ weights @ answers)
    df = len(answers) - fixed.shape[1]
    noise = df * (1 + np.log(2 * np.pi * (residuals @ weights @ residuals) / df))
    return -0.5 * (np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1] + noise)


@pytest.mark.parametrize(
    "random",
    [
        "1 + decider | participant; 1 | vignette",
        "1 | participant; 1 | participant:decider; 1 + x | vignette",
        "1 + decider + x | participant",
    ],
)
def test_the_likelihood_and_its_gradient_are_the_textbooks(random):
    rng = np.random.default_rng(0)
    frame = slider_study(0, 7)
    ratings = continuous(frame.assign(x=rng.normal(size=len(frame))))
    model = specified(ratings, ["decider"], ["x:decider"], random)
    problem = LinearProblem(ratings, model, ratings.codes("decider"), np.arange(len(ratings)))
    at = rng.normal(size=len(problem.likelihood.starting_values()))
    solution = problem.likelihood.at(at)
    assert solution.log_likelihood == pytest.approx(textbook_reml(problem, at))
    differences = [
        (textbook_reml(problem, at + nudge) - textbook_reml(problem, at - nudge)) / 2e-5
        for nudge in 1e-5 * np.eye(len(at))
    ]
    assert_allclose(solution.gradient, differences, atol=1e-5)


@pytest.mark.parametrize("start", [0.0, 11.0])
def test_a_search_comes_back_from_a_variance_of_zero_or_an_overshoot(monkeypatch, start):
    fit = fit_of(null_study(0, "slider", "within"))
    likelihood = fit.outcome.problem.likelihood
    monkeypatch.setattr(likelihood, "starting_values", lambda: np.array([start]))
    relative_sd = abs(optimizer.maximise(likelihood).parameters[0])
    assert relative_sd == pytest.approx(fit.participant_sd / fit.residual_sd, rel=1e-4)


def test_a_correlation_of_one_is_split_as_in_the_ordinal_model():
    frame = slider_study(0, 30)
    own = frame.groupby(["participant", "decider"])["rating"].transform("mean")
    lean = np.random.default_rng(0).normal(0, 10, 30)[frame["participant"]]
    frame["rating"] += lean * np.where(frame["decider"] == "human", 2, 1) - own
    fit = fit_of(frame, random="1 + decider | participant")
    assert fit.random == ["1 | participant", "1 | participant:decider"]
    assert "a correlation came out as ±1" in fit.warnings[0]


def test_a_nested_factor_leaves_its_parent_untested_and_is_averaged_over_what_exists():
    frame = slider_study(0, 20).rename(columns={"vignette": "case"})
    fit = fit_of(frame, ["decider", "case"], random="1 | participant")
    assert list(fit.terms()["df"]) == [0, 10, 0]
    assert "“case” is nested in “decider”" in fit.warnings[0]
    by_case = fit.cells().groupby("decider")["estimate"].mean()
    assert_allclose(fit.cells(of="decider")["estimate"], by_case)


def test_ordinal_ratings_are_taken_in_the_scales_own_numbers():
    frame = study().assign(rating=lambda rows: rows["rating"] - 3)
    fit = fairdash.fit_linear(fairdash.read_ratings(frame), ["item"])
    assert_allclose(fit.cells()["estimate"], frame.groupby("item")["rating"].mean(), atol=1e-9)


def test_each_model_names_the_function_for_a_kind_that_it_cannot_take():
    ratings = continuous(null_study(0, "slider", "within"))
    with pytest.raises(fairdash.InputError, match="fit_linear"):
        fairdash.fit_ordinal(ratings, ["decider"])
    for fit in (fairdash.fit_ordinal, fairdash.fit_linear):
        with pytest.raises(fairdash.InputError, match="marginal_means"):
            fit(replace(ratings, kind="choice"), ["decider"])


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        (lambda person, side: 0 * person + 0.25, "one value only, “0.25”"),
        (lambda person, side: 0.1 * person, "Nobody ever changed"),
        (lambda person, side: 0.1 + 0.7 * side, "no noise"),
        (lambda person, side: 0.1 * person + 0.7 * side, "perfectly predictable"),
    ],
)
def test_answers_with_no_noise_get_a_reason_and_no_numbers(answers, reason):
    frame = null_study(0, "slider", "within")
    fit = fit_of(frame.assign(rating=answers(frame["participant"], frame["decider"] == "human")))
    assert reason in fit.warnings[-1]
    for table in (fit.terms(), fit.contrasts(), fit.coefficients()):
        assert table["p"].isna().all()
    assert fit.cells()["estimate"].isna().all()
    assert fit.random_effects().empty


@pytest.mark.parametrize("seed", range(25))
def test_any_small_ragged_study_gets_numbers_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    frame = slider_study(seed, rng.integers(2, 8)).sample(rng.integers(4, 18), random_state=seed)
    fit = fit_of(frame.round(-1 * (seed % 2)), ["decider", "stakes"])
    contrasts = fit.contrasts().dropna(subset="estimate")
    assert fit.fitted or fit.warnings
    assert contrasts["p"].between(0, 1).all()
    assert (contrasts["low"] < contrasts["high"]).all()
    assert fit.terms().query("df > 0")["p"].between(0, 1).all()


def test_a_fit_can_be_stopped():
    def stop(_step):
        raise TimeoutError

    with progress.watched(stop), pytest.raises(TimeoutError):
        fit_of(slider_study(0, 20))


def test_a_pile_at_an_end_gets_one_line():
    frame = null_study(0, "piled slider", "within")
    (warning,) = fit_of(frame, ends=(0, 100)).shape_warnings
    assert f"{np.mean(frame['rating'] == 100):.0%} are at the top (100)" in warning
    assert "Wilcoxon" in warning
    assert fit_of(frame).shape_warnings == [warning]
    assert not fit_of(frame, ends=(0, 200)).shape_warnings


def test_an_uneven_spread_gets_one_line():
    frame = null_study(0, "slider", "within")
    frame.loc[frame["decider"] == "human", "rating"] /= 3
    wide, narrow = (answers.std(ddof=1) for answers in sides(frame))
    (warning,) = fit_of(frame).shape_warnings
    assert f"{wide:.3g} in “algorithm” but {narrow:.3g} in “human”" in warning


@pytest.mark.parametrize("answer", ["slider", "scale score"])
def test_bell_shaped_answers_rarely_get_a_line(answer):
    fits = (fit_of(null_study(seed, answer, "between", people=16)) for seed in range(40))
    assert sum(bool(fit.shape_warnings) for fit in fits) <= 2
