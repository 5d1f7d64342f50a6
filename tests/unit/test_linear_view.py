"""The view `model` for continuous measures, slopes by level, and more than three factors."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from fairdash.analyses.form import Form
from fairdash.analyses.linear import LinearModel
from fairdash.analyses.model import EACH, Model
from fairdash.analyses.registry import model_for
from fairdash.analyses.renamed_settings import followed
from fairdash.findings.replay import replayed
from fairdash.ratings.former_names import FormerNames
from tests.made_up import REFERENCE

SLIDER = REFERENCE / "measures" / "slider.csv"


def continuous(frame, **settings):
    return fairdash.read_ratings(frame, rating="rating", kind="continuous", **settings)


def paired(gap, people=40, noise=5.0):
    """Everybody rates two deciders from 0 to 100, and the second `gap` higher."""
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(product(range(people), ["person", "program"]), columns=["id", "decider"])
    frame["rating"] = 50 + rng.normal(0, 8, people).repeat(2) + rng.normal(0, noise, len(frame))
    frame["rating"] += np.where(frame["decider"] == "program", gap, 0)
    return frame


def sides(frame):
    return [frame["rating"][frame["decider"] == name].to_numpy() for name in ("program", "person")]


def with_slopes(bend=0.0):
    """One answer each. The slope is 1 under "person", and 4 under "program"."""
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(
        product(["person", "program"], range(11), range(8)), columns=["decider", "share", "id"]
    )
    frame["id"] = frame.index
    slope = np.where(frame["decider"] == "program", 4, 1)
    frame["rating"] = 20 + slope * frame["share"] + rng.normal(0, 4, len(frame))
    frame["rating"] += bend * (frame["share"] - 5) ** 2
    return frame


class RecordingForm(Form):
    """Notes the key of each question, and chooses the given factors."""

    def __init__(self, ratings, factors):
        super().__init__(ratings)
        self.factors, self.keys = factors, []

    def one(self, label, key, *arguments, **settings):
        self.keys.append(key)
        return super().one(label, key, *arguments, **settings)

    def several(self, label, key, options, default, most, help=None):
        self.keys.append(key)
        return self.factors[:most] if key == "factors" else list(default)

    def amount(self, label, key, *arguments, **settings):
        self.keys.append(key)
        return 0.0


def test_a_paired_difference_is_worded_in_its_own_units():
    frame = paired(6)
    ratings = continuous(frame, scale=[0, 100])
    result = model_for(ratings).ask(Form(ratings)).run(ratings)
    program, person = sides(frame)
    claim = "“program” is rated above “person”"
    assert result.headline == f"{claim}: {program.mean():.1f} against {person.mean():.1f}"
    t = stats.ttest_rel(program, person).statistic
    assert f"(F = {t**2:.2f}, 1 and 39 df, p < 0.001)" in result.sentences[0]
    sd = np.sqrt((program.var(ddof=1) + person.var(ddof=1)) / 2)
    assert result.sentences[-1].endswith(f"size of {(program - person).mean() / sd:.2f}.")
    assert list(result.chart.table["sd_observed"]) == pytest.approx(
        [person.std(ddof=1), program.std(ddof=1)]
    )
    assert result.conclude(["decider"]).claim == claim
    assert result.conclude([]).above == {("program", "person")}
    assert "linear mixed model (REML)" in result.methods
    assert not result.warnings


def test_with_no_clear_difference_it_says_how_large_one_could_be():
    frame = paired(0)
    ratings = continuous(frame, scale=[0, 100])
    largest = np.abs(stats.ttest_rel(*sides(frame)).confidence_interval()).max()
    headline = LinearModel(factors=["decider"]).run(ratings).headline
    assert headline.endswith(f"(the mean answer could still differ by up to {largest:.1f})")

    result = LinearModel(factors=["decider"], bound=5).run(ratings)
    gaps = np.subtract(*sides(frame))
    p = max(
        stats.ttest_1samp(gaps, 5, alternative="less").pvalue,
        stats.ttest_1samp(gaps, -5, alternative="greater").pvalue,
    )
    assert result.details["contrasts"].content.table["p_equivalent"][0] == pytest.approx(p, 1e-3)
    assert result.headline == "“person” and “program” are clearly within 5 of each other"
    assert "not shown to be" in LinearModel(factors=["decider"], bound=0.5).run(ratings).reason


def test_the_residuals_are_those_of_the_persons_own_level():
    frame = paired(6)
    result = LinearModel(factors=["decider"]).run(continuous(frame))
    assert result.details["fit"].content.title.startswith("No clear sign of a poor fit")
    # In a balanced study, a person's effect is their average, shrunk by a known factor.
    data = result.data()
    shrinkage = 1 / (1 + data["residual_sd"] ** 2 / (2 * data["participant_sd"] ** 2))
    left = frame["rating"] - frame.groupby("decider")["rating"].transform("mean")
    left -= shrinkage * left.groupby(frame["id"]).transform("mean")
    table = result.details["fit"].content.table
    edges = [*table["from"], table["to"].iloc[-1] + 1e-6]
    edges[0] -= 1e-6
    assert list(table["n"]) == list(np.histogram(left, edges)[0])


def test_a_poor_shape_is_said_and_the_rank_tests_are_offered():
    frame = paired(0, people=150, noise=20)
    piled = continuous(frame.assign(rating=(frame["rating"] + 40).clip(0, 100)), scale=[0, 100])
    (warning,) = LinearModel(factors=["decider"]).run(piled).warnings
    assert "pile up" in warning
    assert "Wilcoxon" in warning
    skewed = continuous(frame.assign(rating=np.exp(frame["rating"] / 20)))
    title = LinearModel(factors=["decider"]).run(skewed).details["fit"].content.title
    assert "long tail of high answers" in title


def test_each_in_turn_on_the_reference_slider():
    ratings = continuous(pd.read_csv(SLIDER), design=["decider", "stakes"], sampled=["vignette"])
    result = LinearModel(factors=["decider"], by="stakes", level=EACH).run(ratings)
    assert list(result.parts) == [f"stakes {level}" for level in ratings.levels("stakes")]
    terms = result.details["terms"].content
    assert "Satterthwaite" in terms.note
    assert "Linear model of decider" in terms.origin.in_full
    for level, f in zip(terms.table["stakes"], terms.table["f"], strict=True):
        assert f == fairdash.fit_linear(ratings.where(stakes=level), ["decider"]).terms()["f"][0]
    json.dumps(next(iter(result.parts.values())).data())


def test_a_line_for_each_level_is_in_view():
    frame = with_slopes()
    ratings = continuous(frame, design=["decider"], covariates=["share"], scale=[0, 100])
    model = replayed(LinearModel(factors=["decider"], covariates=["share:decider"]), ratings)
    result = model.run(ratings)
    ends = {
        name: np.polyval(np.polyfit(part["share"], part["rating"], 1), [0, 10])
        for name, part in frame.groupby("decider")
    }
    title = (
        "The effect of “share” changes with “decider”: as it goes from 0 to 10, the mean answer "
        "goes from {:.1f} to {:.1f} for “program” and from {:.1f} to {:.1f} for “person”"
    ).format(*ends["program"], *ends["person"])
    assert result.details["curve.share"].content.title == title
    assert result.reason.startswith(f"{title} (p < 0.001).")
    assert result.headline.endswith("but the effect changes with “share”")
    assert "straight line" not in " ".join(result.warnings)


def test_a_bent_effect_is_not_passed_off_as_a_line():
    ratings = continuous(with_slopes(bend=1), design=["decider"], covariates=["share"])
    result = LinearModel(factors=["decider"], covariates=["share:decider"]).run(ratings)
    assert "A straight line describes “share” poorly" in " ".join(result.warnings)
    assert "straight lines describe it poorly" in result.reason
    assert not result.details["fit"].content.title.startswith("No clear sign")


def test_an_ordinal_curve_for_each_level_follows_that_levels_ratings():
    frame = with_slopes()
    frame["rating"] = np.digitize(frame["rating"], [22, 28, 36]) + 1
    ratings = fairdash.read_ratings(frame, design=["decider"], covariates=["share"])
    result = Model(factors=["decider"], covariates=["share:decider"]).run(ratings)
    curves = result.details["curve.share"].content
    assert result.reason.startswith(curves.title)
    assert curves.title.startswith("The effect of “share” changes with “decider”")
    for level, curve in curves.table.groupby("decider"):
        observed = (frame["rating"][frame["decider"] == level] >= 3).mean()
        assert curve["estimate"][::2].mean() == pytest.approx(observed, abs=0.05)


@pytest.mark.parametrize(
    ("saved", "now"),
    [
        ("share:judge", "share:decider"),
        ("given: %:judge", "share:decider"),
        ("given: %", "share"),
        ("gone:judge", "gone:judge"),
    ],
)
def test_a_slope_by_level_follows_a_renaming(saved, now):
    ratings = continuous(with_slopes(), design=["decider"], covariates=["share"])
    names = FormerNames({"judge": "decider", "given: %": "share"})
    assert followed({"covariates": [saved]}, names, ratings) == {"covariates": [now]}


@pytest.mark.parametrize(
    ("kind", "asked"),
    [("ordinal", ["factors", "by", "cut", "alpha"]), ("continuous", ["factors", "by", "alpha"])],
)
def test_more_than_three_factors_get_their_main_effects(kind, asked):
    rng = np.random.default_rng(5)
    factors = ["audit", "appeal", "owner", "errors"]
    frame = pd.DataFrame({name: rng.choice(["some", "none"], 400) for name in factors})
    frame["id"] = frame.index // 4
    frame["rating"] = rng.integers(1, 5, 400) + (frame["audit"] == "some")
    ratings = fairdash.read_ratings(frame, rating="rating", kind=kind, design=factors)
    form = RecordingForm(ratings, factors)
    result = model_for(ratings).ask(form).run(ratings)
    assert form.keys == asked
    assert "audit" in result.headline
    assert set(result.chart.table["factor"]) == set(factors)


def test_the_linear_model_asks_for_no_units():
    form = RecordingForm(continuous(paired(6)), ["decider"])
    LinearModel.ask(form)
    assert form.keys == ["factors", "by", "model", "control", "alpha", "bound"]
