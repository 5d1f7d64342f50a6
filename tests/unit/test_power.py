import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from benchmarks.continuous_studies import slider_study
from benchmarks.studies import vignettes
from fairdash.charts.power import simulated_power
from fairdash.stats.models.design_terms import specified
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.population import Population, Target
from fairdash.stats.power import linear_sample_size, power_curve, simulated_p
from tests.continuous import continuous
from tests.made_up import BALANCED, study


def power(population, target, participants, runs=400):
    p = [simulated_p(population, target, participants, run) for run in range(runs)]
    return power_curve(pd.DataFrame({participants: p}), 0.05).iloc[0]


@pytest.mark.parametrize(("predictors", "needed"), [(1, 25), (2, 31), (3, 36), (6, 46), (13, 64)])
def test_the_formula_matches_r(predictors, needed):
    """Solved in R from pf(qf(0.95, u, v), u, v, 0.35 * (u + v + 1), lower.tail = FALSE) = 0.8."""
    assert linear_sample_size(0.35, predictors, 0.05, 0.8) == needed


@pytest.mark.slow
def test_simulation_agrees_with_whiteheads_formula():
    """Whitehead 1993, for one rating a person spread evenly over six points.

    The formula gives the mean of z. That mean in 1,800 studies is as precise a check as the share
    of rejections would be in 3,000.
    """
    expected_z = np.log(2) * np.sqrt(150 * (1 - 1 / 36) / 12)
    population = Population.stated(2, False, 1, 6, 0)
    p = np.array([simulated_p(population, Target(term=(0,)), 150, run) for run in range(1800)])
    assert stats.norm.isf(p / 2).mean() == pytest.approx(expected_z, abs=1.96 / np.sqrt(len(p)))
    found = power_curve(pd.DataFrame({150: p}), 0.05).iloc[0]
    assert found["low"] < stats.norm.cdf(expected_z - 1.96) < found["high"]


@pytest.mark.parametrize(
    "target", [Target(term=(1,)), Target(term=(0, 1)), Target(cells=(0, 4), adjusted=False)]
)
@pytest.mark.slow
def test_with_no_effect_it_rejects_one_time_in_twenty(target):
    ratings = fairdash.read_ratings(BALANCED)
    population = Population.fitted(ratings, ModelSpec(("scenario", "advantage")))
    rejected = round(400 * power(population.scaled(target, 0), target, 30)["power"])
    assert stats.binomtest(rejected, 400, 0.05).pvalue > 0.01


def test_a_large_draw_gives_back_the_fitted_model():
    frame = study(people=30)
    ratings = fairdash.read_ratings(frame.assign(arm=frame["participant"] // 15))
    population = Population.fitted(ratings, ModelSpec(("item", "arm")))
    assert population.draw(10, np.random.default_rng(0)).where(arm=0).participants == 5
    first, again = (
        fairdash.fit_ordinal(r, ["item", "arm"])
        for r in (ratings, population.draw(8000, np.random.default_rng(0)))
    )
    np.testing.assert_allclose(
        again.contrasts()["estimate"], first.contrasts()["estimate"], atol=0.15
    )


def with_items(frame, covariates=()):
    ratings = fairdash.read_ratings(frame, covariates=covariates)
    return Population.fitted(ratings, specified(ratings, ["decider"], covariates, "design"))


def test_a_large_draw_gives_back_slopes_items_and_covariates():
    frame = vignettes(0, response_sd=1.2, item_sd=0.8)
    frame["age"] = (
        20.5 + frame["participant"] + 6 * frame.groupby("participant")["rating"].transform("mean")
    )
    ratings = fairdash.read_ratings(frame, covariates=["age"])
    model = {"covariates": ["age"], "random": ["1 + decider | participant", "1 | vignette"]}
    drawn = Population.fitted(ratings, specified(ratings, ["decider"], **model)).draw(
        600, np.random.default_rng(0), items=120
    )
    assert (len(drawn), len(drawn.levels("vignette"))) == (600 * 120, 120)
    first, again = (fairdash.fit_ordinal(r, ["decider"], **model) for r in (ratings, drawn))
    np.testing.assert_allclose(again.random_effects()["sd"], first.random_effects()["sd"], rtol=0.2)
    slope = again.coefficients().iloc[-1]
    assert abs(slope["estimate"] - first.coefficients()["estimate"].iloc[-1]) < 3 * slope["se"]


def test_people_who_rate_a_few_items_spread_over_the_new_ones():
    frame = vignettes(0, 120, item_sd=1)
    population = with_items(frame[(frame["vignette"] - frame["participant"]) % 4 == 0])
    drawn = population.draw(300, np.random.default_rng(0), items=40).frame
    assert set(drawn.groupby(["participant", "decider"])["vignette"].nunique()) == {2}
    assert drawn.groupby("decider")["vignette"].nunique().tolist() == [20, 20]
    few = population.draw(300, np.random.default_rng(0), items=2).frame
    assert not few.duplicated(["participant", "vignette"]).any()


@pytest.mark.parametrize("items", [4, 6, 8, 18])
def test_a_latin_square_stays_balanced_with_other_items(items):
    frame = vignettes(0, each=6, item_sd=1)
    frame["decider"] = np.take(["a", "b"], (frame["participant"] + frame["vignette"]) % 2)
    drawn = with_items(frame).draw(10, np.random.default_rng(0), items).frame
    assert set(drawn.groupby(["participant", "decider"], observed=False).size()) == {items // 2}


@pytest.mark.slow
def test_where_items_differ_more_people_do_little_and_more_items_do_much():
    population = Population.stated(np.exp(0.8), True, 8, 6, 1.0, 0.5, 1.0)

    def share(people, items):
        p = [simulated_p(population, Target((0,)), people, run, items) for run in range(50)]
        return np.mean(np.array(p) < 0.05)

    # Even with the items' means known, this is a t test of 8 against 8, which finds it 1 time in 3.
    assert share(80, 16) < 0.5 < 0.7 < share(20, 80)


def test_a_model_with_an_infinite_cell_cannot_be_simulated():
    frame = study()
    ratings = fairdash.read_ratings(
        frame.assign(rating=frame["rating"].mask(frame["item"] == "a", 5))
    )
    with pytest.raises(fairdash.InputError, match="cannot be simulated"):
        Population.fitted(ratings, ModelSpec(("item",)))


@pytest.mark.parametrize(
    ("runs", "found", "untestable", "verdict"),
    [
        (200, [0, 0, 0], 200, "None of the simulated studies could be tested"),
        (3, [0, 3, 3], 0, "Too early to say: only 3 studies"),
        (200, [0, 10, 20], 150, "Even with 120 participants, 75% of studies could not be tested"),
        (200, [20, 60, 100], 0, "Even 120 participants fall short"),
        (200, [100, 158, 190], 0, "80% power takes between 40 and 120 participants"),
        (200, [180, 190, 200], 0, "40 participants are enough"),
        (200, [60, 120, 156], 0, "120 participants give about 78% power, too near 80% to call"),
    ],
)
def test_the_verdict_is_no_firmer_than_the_simulation(runs, found, untestable, verdict):
    p = {
        size: [0.001] * count + [np.nan] * untestable + [0.5] * (runs - count - untestable)
        for size, count in zip((40, 80, 120), found, strict=True)
    }
    assert simulated_power(power_curve(pd.DataFrame(p), 0.05), 0.8, False, 0.05).title.startswith(
        verdict
    )


@pytest.mark.parametrize(("within", "people", "df"), [(False, 60, 58), (True, 15, 14)])
def test_a_stated_difference_has_the_t_tests_exact_power(within, people, df):
    """With an SD of 1, a person's two answers correlate by a half, so the paired d is d too."""
    shift = 0.6 * np.sqrt(15)
    critical = stats.t.isf(0.025, df)
    exact = stats.nct.sf(critical, df, shift) + stats.nct.cdf(-critical, df, shift)
    population = Population.stated_continuous(0.6, within, answers=1, sd=1.0)
    p = np.array([simulated_p(population, Target((0,)), people, run) for run in range(300)])
    assert stats.binomtest(int((p < 0.05).sum()), len(p), exact).pvalue > 0.01
    mean, variance = stats.nct.stats(df, shift)
    assert stats.t.isf(p / 2, df).mean() == pytest.approx(mean, abs=2.6 * np.sqrt(variance / 300))


def test_a_large_draw_gives_back_a_linear_model():
    ratings = continuous(slider_study(0, 40))
    population = Population.fitted(ratings, specified(ratings, ["decider"]))
    drawn = population.draw(600, np.random.default_rng(0), items=120)
    first, again = (fairdash.fit_linear(r, ["decider"]) for r in (ratings, drawn))
    np.testing.assert_allclose(again.random_effects()["sd"], first.random_effects()["sd"], rtol=0.2)
    gap = again.contrasts().iloc[0]
    assert abs(gap["estimate"] - first.contrasts()["estimate"][0]) < 3 * gap["se"]
    study = population.draw(30, np.random.default_rng([30, 0]))
    expected = fairdash.fit_linear(study, ["decider"]).contrasts()["p"][0]
    assert simulated_p(population, Target(), 30, 0) == pytest.approx(expected)
