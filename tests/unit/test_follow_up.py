"""Shares, equivalence, checks of fit and people's own effects, against simulation."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import fairdash
from benchmarks.studies import rankings, vignettes
from fairdash.analyses.model import SUPPORTED, Model
from fairdash.stats.ordinal.fit_checks import answer_counts, proportional_odds
from fairdash.stats.ordinal.person_effects import estimate_person_effects
from tests.made_up import FROM_R, REFERENCE, study

MIXED = REFERENCE / "mixed"


def read(frame):
    return fairdash.read_ratings(frame, scale=range(1, 7))


def read_each(frames):
    """Read studies that differ only in their ratings. Importing is slow, so it is done once."""
    first = read(frames[0])
    assert list(first.frame["rating"]) == list(frames[0]["rating"])  # The rows keep their order.
    return [replace(first, frame=first.frame.assign(rating=each["rating"])) for each in frames]


def factorial(interaction):
    rng = np.random.default_rng(1)
    person, cell = np.divmod(np.arange(60 * 15), 15)
    a, b = np.divmod(cell, 5)
    latent = 0.5 * a + 0.3 * b + interaction * (a == 0) * (2 - b) - 1 + rng.normal(size=60)[person]
    rating = np.searchsorted([-2, -1, 0, 1, 2], latent + rng.logistic(size=len(cell))) + 1
    levels = {"judge": np.take(list("xyz"), a), "topic": np.take(list("abcde"), b)}
    return read(pd.DataFrame({"participant": person, **levels, "rating": rating}))


@pytest.mark.parametrize(
    ("interaction", "counts"), [(0, {"topic": 10, "judge": 3}), (0.6, {"topic": 30})]
)
def test_the_family_is_the_one_that_the_term_tests_support(interaction, counts):
    result = Model(factors=["topic", "judge"], model="design", of=SUPPORTED).run(
        factorial(interaction)
    )
    assert result.details["contrasts"].content.table["compared"].value_counts().to_dict() == counts
    assert ("changes with “judge”" in result.headline) == bool(interaction)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"of": "nope"}, "no factor “nope”"),
        ({"of": "topic", "within": "topic"}, "within its own"),
        ({"control": "a"}, "Say which"),
        ({"of": "topic", "control": "z"}, "no level “z”"),
    ],
)
def test_bad_families(options, cause):
    with pytest.raises(fairdash.InputError, match=cause):
        fairdash.fit_ordinal(factorial(0), ["topic", "judge"]).contrasts(**options)


def test_shares_are_those_of_people_drawn_from_the_printed_model():
    ratings = fairdash.read_ratings(MIXED / "everything.csv", covariates=["age", "distance"])
    random = ["1 + decider | participant", "1 | vignette"]
    fit = fairdash.fit_ordinal(ratings, "decider", covariates=ratings.covariates, random=random)
    b = fit.coefficients().set_index("term")["estimate"]
    level, slope, item = fit.random_effects()["sd"]
    both = fit.random_effects()["correlation"][1] * level * slope
    rng, count = np.random.default_rng(0), 1_000_000
    own = rng.multivariate_normal([0, 0], [[level**2, both], [both, slope**2]], count)
    numbers = ratings.frame[["age", "distance"]].to_numpy()[rng.integers(0, 720, count)]
    latent = (
        numbers @ b[["age", "distance"]] + rng.normal(0, item, count) + rng.logistic(size=count)
    )
    sides = [latent + own[:, 0], latent + own.sum(axis=1) + b["deciderhuman"]]
    for cut in (2, 4, 6):
        drawn = [(side > b[f"{cut - 1}|{cut}"]).mean() for side in sides]
        assert_allclose(fit.shares(cut=cut)["estimate"], drawn, atol=0.002)
        counted = (ratings.frame["rating"] >= cut).groupby(ratings.frame["decider"]).mean()
        assert_allclose(fit.shares(cut=cut)["share_observed"], counted)


@pytest.mark.slow
def test_intervals_cover_the_truth_and_equivalence_keeps_its_level():
    def draw(seed, people=40):
        return vignettes(seed, people, 6, response_sd=1.2, effect=0.7)

    everyone = draw(0, 100_000)
    true = (everyone["rating"] >= 4).groupby(everyone["decider"]).mean().to_numpy()
    found = []
    for ratings in read_each([draw(seed) for seed in range(1, 301)]):
        fit = fairdash.fit_ordinal(ratings, "decider", random="1 + decider | participant")
        share = fit.shares().iloc[1]
        gap = fit.differences(bound=true[1] - true[0]).iloc[0]
        covered = (
            share["low"] < true[1] < share["high"],
            gap["low"] < -np.diff(true)[0] < gap["high"],
        )
        found.append([*covered, gap["p_equivalent"] >= 0.05])
    for right in np.sum(found, axis=0):
        assert stats.binomtest(right, 300, 0.95).pvalue > 0.01


def test_no_clear_difference_is_not_called_the_same():
    def headline(people, bound):
        ratings = read(vignettes(2, people, 4, response_sd=0.7))
        return Model(factors=["decider"], model="design", bound=bound).run(ratings)

    small = headline(20, 5)
    gap = small.details["gaps"].content.table.iloc[0]
    reach = round(100 * max(-gap["low"], gap["high"]))
    assert small.headline.endswith(f"could still differ by up to {reach} points)")
    assert "is not shown to be smaller than 5 percentage points" in small.reason
    assert headline(900, 5).headline.endswith(
        "are clearly within 5 percentage points of each other"
    )


def test_a_share_is_withheld_where_the_model_cannot_place_its_cell():
    frame = study(points=2)
    frame["rating"] = np.random.default_rng(1).integers(1, 3, len(frame)) + 3 * (
        frame["item"] > "b"
    )
    assert fairdash.fit_ordinal(read(frame), "item").shares()["estimate"].isna().all()


def test_a_cut_that_nobody_reached_falls_back_to_log_odds():
    result = Model(factors=["item"], cut=6).run(read(study()))
    assert "results are in log odds" in result.warnings[-1]
    assert "%" not in result.headline


def test_both_checks_find_a_topic_that_divides_people():
    details = Model(factors=["topic"]).run(fairdash.read_ratings(FROM_R / "divisive.csv")).details
    assert "doubtful: “topic” changes how the answers spread" in details["odds"].content.verdict
    frame = study(people=150, points=6)
    frame.loc[frame["item"] == "b", "rating"] = np.resize([1, 6], 150)
    chart = Model(factors=["item"]).run(read(frame)).details["fit"].content
    assert re.match(
        r"The model misses in \d of 4 cells: 50% of the answers for “item b”", chart.title
    )
    assert_allclose(chart.table.groupby("item")["n_expected"].sum(), 150)


@pytest.mark.slow
def test_both_checks_seldom_blame_a_true_model():
    alarms = []
    for ratings in read_each([rankings(seed, effect_sd=1) for seed in range(200)]):
        outcome = fairdash.fit_ordinal(
            ratings, ["scenario", "advantage"], random="1 | participant"
        ).outcome
        p = proportional_odds(outcome, outcome.problem)["p"].min() * 2
        alarms.append(
            [p < 0.05, answer_counts(outcome.problem, outcome.parameters)[2].min() < 0.05]
        )
    for count in np.sum(alarms, axis=0):
        assert stats.binomtest(count, 200, 0.05, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize("random", ["1 + decider | participant", "1 | participant/decider"])
def test_the_share_who_lean_each_way_is_that_of_the_people_drawn(random):
    frame = vignettes(3, 1500, 10, response_sd=1.0, effect=0.6)
    fit = fairdash.fit_ordinal(read(frame), "decider", random=random)
    found = estimate_person_effects(
        fit.outcome, fit.outcome.problem, fit.grid, np.array([-1.0, 1.0]), 0.05
    )
    assert found.low < stats.norm.cdf(0.6) < found.high
    assert found.high - found.low < 0.08
    assert found.sd == pytest.approx(1, abs=0.1)
    means = frame.pivot_table("rating", "participant", "decider")
    people = fit.ratings.frame["participant"].cat.categories.astype(int)
    assert np.corrcoef(found.own, (means["human"] - means["algorithm"])[people])[0, 1] > 0.97


def test_the_chart_of_people_faces_the_way_that_its_title_does():
    ratings = read(vignettes(3, response_sd=1.0, effect=-1))
    chart = Model(factors=["decider"], model="design").run(ratings).details["people"].content
    assert int(re.match(r"About (\d+)% of people lean toward “algorithm”", chart.title)[1]) > 70
    assert (chart.table["estimate"] > 0).mean() > 0.7


def test_a_covariates_curve_follows_the_counted_shares():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"participant": np.arange(20_000) // 4, "x": rng.integers(0, 21, 20_000)})
    latent = 0.2 * (frame["x"] - 10) + rng.normal(0, 1.5, 5000)[frame["participant"]]
    frame["side"] = np.resize(["l", "r"], len(frame))
    frame["rating"] = np.searchsorted([-2, -1, 0, 1, 2], latent + rng.logistic(size=len(frame))) + 1
    ratings = fairdash.read_ratings(frame, covariates=["x"])
    curve = Model(factors=["side"], covariates=["x"]).run(ratings).details["curve.x"].content
    assert_allclose(
        curve.table["estimate"], (frame["rating"] >= 4).groupby(frame["x"]).mean(), atol=0.045
    )
    assert "rises with “x”" in curve.title


def two_sides(latent, noise=1.0, **columns):
    """`latent` has a row a person: four ratings of one side, then four of the other."""
    person, turn = np.divmod(np.arange(latent.size), 8)
    drawn = latent.ravel() + noise * np.random.default_rng(1).logistic(size=latent.size)
    side = np.take(["left", "right"], turn // 4)
    rating = np.searchsorted([-2, -1, 0, 1, 2], drawn) + 1
    frame = pd.DataFrame({"participant": person, "side": side, **columns, "rating": rating})
    return fairdash.read_ratings(frame, scale=range(1, 7), covariates=list(columns))


RIGHT = np.arange(8) >= 4


def test_equivalence_is_not_claimed_against_the_counted_shares():
    ratings = two_sides(
        np.tile(np.where(RIGHT, -0.6, -0.3), (200, 1)), np.resize(np.where(RIGHT, 0.4, 5), 1600)
    )
    result = Model(factors=["side"], model="design", bound=15).run(ratings)
    assert np.ptp(result.chart.table["share_observed"]) > 0.15
    assert result.headline.endswith("though the model fits these ratings poorly")
    assert "go by the counted shares" in result.warnings[-1]
    assert "points" not in result.headline + result.details["contrasts"].content.table["result"][0]


def test_a_control_is_named_with_the_levels_on_either_side():
    ratings = read(study(people=60, effects=(-2, 0, 0, 2)))
    headline = Model(factors=["item"], control="b").run(ratings).headline
    assert headline.split(", and ") == [
        "“item d” is rated clearly above “item b”",
        "“item a” is rated clearly below it",
    ]


def test_an_average_over_a_crossover_says_so():
    result = Model(factors=["topic", "judge"], of="judge", bound=50).run(factorial(0.6))
    assert result.headline.startswith("On average")
    assert result.headline.endswith("but the effect changes with “topic”")


def test_a_bent_curve_is_not_called_a_trend():
    x = np.random.default_rng(0).uniform(0, 10, 1600)
    ratings = two_sides((0.2 * (x - 5.5) ** 2 - 2).reshape(-1, 8), x=x)
    result = Model(factors=["side"], covariates=["x"]).run(ratings)
    assert result.details["curve.x"].content.title.startswith(
        "A straight line describes “x” poorly"
    )
    assert "A straight line" in result.warnings[-1]


def test_shares_that_differ_only_by_spread_are_told():
    own = stats.norm.ppf((np.arange(600) + 0.5) / 600)[:, None]
    level = np.random.default_rng(0).normal(0, 0.7, (600, 1))
    ratings = two_sides(level + 3 * own * RIGHT - 1.2)
    headline = Model(factors=["side"], model="design").run(ratings).headline
    assert headline.endswith("so the share rated 4 or higher does differ")


def test_two_camps_are_not_given_the_bell_curves_share():
    own = np.where(np.arange(200) < 50, 5, -1.2)[:, None]
    level = np.random.default_rng(0).normal(0, 0.7, (200, 1))
    result = Model(factors=["side"], model="design").run(two_sides(level + own * (RIGHT - 0.5)))
    assert "do not follow the model's bell curve" in result.details["people"].content.title


@pytest.mark.slow
def test_a_true_model_is_seldom_said_to_miss_a_share_or_the_bell_curve():
    said = []
    frames = [vignettes(seed, 100, response_sd=1.2, item_sd=1, effect=0.5) for seed in range(100)]
    for ratings in read_each(frames):
        result = Model(factors=["decider"], model="design").run(ratings)
        said += [*result.warnings, result.details["people"].content.title]
    assert sum("poorly" in text or "bell curve" in text for text in said) <= 5
