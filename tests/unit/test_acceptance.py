"""Our estimate of how many people would call a ranking fair."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from fairdash import InputError, studies
from fairdash.studies.two_papers.published import printed_shares
from fairdash.studies.two_papers.rankings import acceptance


def fitted(cells):
    """By a general optimiser, on the counts."""

    def chance(weights, distance):
        return special.expit(weights[0] + weights[1] * np.log1p(distance))

    def surprise(weights):
        fair = (40 * cells["share"]).round()
        return -stats.binom.logpmf(fair, 40, chance(weights, cells["distance"])).sum()

    best = optimize.minimize(surprise, [0, 0]).x
    return lambda distance: chance(best, distance)


def test_the_curve_is_the_likeliest_and_its_range_is_the_beta_binomials():
    cells = printed_shares()
    curve, misses = fitted(cells), []
    for _, out in cells.groupby(["split", "scenario"]):
        guess = fitted(cells.drop(out.index))(out["distance"])
        misses += list(40 * (out["share"] - guess) ** 2 / (guess * (1 - guess)))
    size = 39 / (np.mean(misses) - 1) - 1
    for distance in range(13):
        said = studies.expected_share(distance)
        assert said.share == pytest.approx(curve(distance), abs=1e-5)
        ends = stats.betabinom.ppf([0.025, 0.975], 40, said.share * size, (1 - said.share) * size)
        assert [said.low, said.high] == list(ends / 40)


def test_the_range_holds_the_printed_shares():
    cells = printed_shares()
    said = map(studies.expected_share, cells["distance"])
    inside = [one.low <= share <= one.high for one, share in zip(said, cells["share"], strict=True)]
    assert np.mean(inside) >= 0.95


def test_distance_predicts_rankings_left_out_better_than_the_metrics():
    misses = (100 * acceptance.compared_predictors().set_index("predictor")["mean_miss"]).round()
    compared = ["Pairs out of score order", "NDKL and ARP together", "The same guess for all"]
    assert misses[compared].tolist() == [8, 19, 22]


@pytest.mark.parametrize("distance", [-1, 13, float("nan"), "3", None])
def test_no_estimate_outside_the_study(distance):
    with pytest.raises(InputError, match="0 to 12 pairs"):
        studies.expected_share(distance)
