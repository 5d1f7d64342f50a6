"""Every long calculation reports its progress, so that a listener that raises can end it."""

import numpy as np
import pytest

import fairdash
from benchmarks.studies import ages, vignettes
from fairdash import progress
from fairdash.classification.simulation import simulate
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metric_table import metrics_at
from fairdash.ranking.orderings import every_ordering
from fairdash.ranking.proposal import search
from fairdash.stats.ordinal.fit_checks import answer_counts, proportional_odds
from fairdash.stats.ordinal.linearity import linearity_p
from fairdash.stats.ordinal.share_residuals import Residuals
from fairdash.stats.population import Population, Target
from fairdash.stats.power import simulated_p
from fairdash.stats.tukey import tukey_p
from tests.made_up import study


class Stopped(Exception):
    pass


def assert_stops(calculate, wanted):
    """Raise at the first report that holds `wanted`, and check that no report follows it."""
    reports = []

    def listen(text):
        reports.append(text)
        if wanted in text:
            raise Stopped

    with progress.watched(listen), pytest.raises(Stopped):
        calculate()
    assert sum(wanted in text for text in reports) == 1
    return reports


def ranking(size, groups):
    """Each group lies wholly above the next."""
    names = tuple(map(str, range(size)))
    scores = tuple(map(float, range(size, 0, -1)))
    return Ranking(names, scores, tuple(str(place * groups // size) for place in range(size)))


@pytest.mark.parametrize("random", ["1 | participant", "1 | participant; 1 | vignette"])
def test_each_engine_reports_within_a_step(random):
    ratings = fairdash.read_ratings(vignettes(0, item_sd=1))
    reports = assert_stops(
        lambda: fairdash.fit_ordinal(ratings, ["decider"], random=random), "step 3"
    )
    assert reports.count("Fitting the model: step 2") > 1


def test_the_term_tests_and_the_checks_of_a_model():
    fit = fairdash.fit_ordinal(fairdash.read_ratings(ages(0)), ["condition"], covariates=["age"])
    outcome, problem = fit.outcome, fit.outcome.problem
    assert_stops(fit.deviance, "Testing term 2 of 2")
    assert_stops(lambda: answer_counts(problem, outcome.parameters), "Checking the fit: 0 of")
    assert_stops(lambda: proportional_odds(outcome, problem), "Checking proportional odds")
    assert_stops(lambda: linearity_p(outcome, problem, "age"), "Checking the straight line")
    assert_stops(lambda: Residuals(problem, outcome.parameters, 4), "Checking the shares")


def test_tukeys_p_for_thousands_of_pairs():
    assert_stops(lambda: tukey_p(np.ones(19_900), 200), "Comparing the pairs: 500 of 19,900")


def test_wilcoxon_tests():
    ratings = fairdash.read_ratings(study())
    assert_stops(
        lambda: fairdash.compare_levels(ratings, "item"), "Running the Wilcoxon tests: pair 2 of 6"
    )


@pytest.mark.parametrize(
    ("size", "groups", "metric", "detail"),
    [
        (40, 2, "ndkl", "row 2 of 20"),
        (8, 2, "exposure", "measuring order 2"),
        (120, 3, "ndkl", "try 2 of"),
        (120, 3, "ndkl", "placing candidate 51 of 120"),
        (120, 3, "four_fifths", "a ratio of"),
    ],
)
def test_each_search_for_a_fairer_ranking(size, groups, metric, detail):
    assert_stops(
        lambda: search(ranking(size, groups), metrics_at(size // 4)[metric]),
        f"Looking for a fairer ranking: {detail}",
    )


def test_listing_every_ordering():
    assert_stops(lambda: every_ordering(ranking(8, 2), metrics_at()), "every ordering: order 2")


def test_the_quiz_simulation_stops_in_its_first_batch():
    assert_stops(lambda: simulate(3000), "Simulating: 0% done")


def test_the_quiz_simulation_counts_up_to_all_of_its_work():
    shares = []
    simulate(2, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_simulated_study_keeps_the_stage_that_counts_the_studies():
    population = Population.stated(2, True, 4, 6, 1, item_sd=1)
    reports = []
    with progress.watched(reports.append), progress.stage("12 of 200"):
        simulated_p(population, Target(term=(0,)), 20, 0)
    assert {text.split(":")[0] for text in reports} == {"12 of 200"}
