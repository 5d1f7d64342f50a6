"""The general engine against brute force, and what it does with hard data."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit

import fairdash
from benchmarks.studies import rankings, vignettes
from fairdash import progress
from fairdash.analyses.model import SUPPORTED, Model
from fairdash.stats.models import simplifying
from fairdash.stats.models.design_terms import specified
from fairdash.stats.models.random_terms import RandomTerm, parse_terms
from fairdash.stats.ordinal import laplace, optimizer
from fairdash.stats.ordinal.likelihood import Problem
from tests.made_up import REFERENCE, study

SLOPE, ITEMS = "1 + decider | participant", "1 | vignette"
TERMS = [
    "1 | participant",
    "1 + side + x | participant",
    "1 | participant:side",
    "0 + scale(x) | item",
    "0 + side | item",
]


def read(frame, **options):
    return fairdash.read_ratings(frame, scale=range(1, 7), **options)


def fit(frame, random, factors=("decider",), **options):
    return fairdash.fit_ordinal(read(frame), factors, random=random, **options)


def small_problem(seed, terms):
    rng = np.random.default_rng(seed)
    people, items = rng.permutation([3, 6])
    frame = pd.DataFrame(
        {
            "participant": np.arange(48) % people,
            "item": np.append(np.arange(items), rng.integers(0, items, 48 - items)),
            "side": np.append(["l", "r"], rng.choice(["l", "r"], 46)),
            "x": rng.normal(50, 9, 48),
            "rating": np.append([1, 2, 3, 4], rng.integers(1, 5, 44)),
        }
    )
    ratings = read(frame, factors=["item", "side"], covariates=["x"])
    model = specified(ratings, ["side"], ["x"], terms)
    problem = Problem(ratings, model, ratings.codes("side"), np.arange(48))
    at = rng.normal(0, 0.8, problem.mixed().size)
    at[:3] = np.cumsum(rng.uniform(0.4, 1.5, 3)) - 2
    return problem, at


def plain_laplace(problem, at):
    """One dense matrix, and a general optimiser for the mode."""
    columns, rest = [], at[6:]
    for effects in problem.effects:
        own, rest = rest[: effects.parameters], rest[effects.parameters :]
        for row in effects.root(own).T @ effects.values:
            columns.append(np.eye(effects.groups)[effects.group] * row[:, None])
    z = np.hstack(columns)
    cuts = np.array([-np.inf, *at[:3], np.inf])
    fixed = at[3:5][problem.cell] + at[5] * problem.covariates[0]

    def chances(u):
        return [expit(cuts[problem.level + side] - fixed - z @ u) for side in (1, 0)]

    def cost(u):
        upper, lower = chances(u)
        return u @ u / 2 - np.log(upper - lower).sum(), u - z.T @ (upper + lower - 1)

    best = minimize(cost, np.zeros(z.shape[1]), jac=True, options={"gtol": 1e-9})
    weight = sum(p * (1 - p) for p in chances(best.x))
    return -best.fun - np.linalg.slogdet(np.eye(z.shape[1]) + (z.T * weight) @ z)[1] / 2


@given(st.integers(0, 10_000), st.lists(st.sampled_from(TERMS), min_size=1, unique=True))
def test_the_likelihood_and_its_gradient(seed, terms):
    problem, at = small_problem(seed, terms)
    likelihood = problem.mixed()

    def height(parameters):
        return likelihood.log_likelihood(likelihood.mode(parameters, within=1e-11))

    assert height(at) == pytest.approx(plain_laplace(problem, at), abs=1e-5)
    slopes = [(height(at + step) - height(at - step)) / 2e-5 for step in 1e-5 * np.eye(len(at))]
    assert_allclose(likelihood.gradient(likelihood.mode(at, within=1e-11)), slopes, atol=1e-5)


@given(st.integers(0, 10_000))
def test_the_two_engines_agree(seed):
    """A column that repeats the participant sends the same model through the general engine."""
    frame = study(seed, sd=1.5).assign(who=lambda f: "p" + f["participant"].astype(str))
    ratings = read(frame, factors=["item", "who"])
    plain, general = (
        fairdash.fit_ordinal(ratings, "item", random=r) for r in ("1 | participant", "1 | who")
    )
    assert general.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-5)
    assert_allclose(general.deviance()["chisq"], plain.deviance()["chisq"], atol=1e-4)
    columns = ["estimate", "se"]
    assert_allclose(general.coefficients()[columns], plain.coefficients()[columns], atol=1e-3)


def test_batches_of_people_change_nothing(monkeypatch):
    ratings = read(study(people=50).sample(frac=0.8, random_state=0))
    whole = fairdash.fit_ordinal(ratings, "item").coefficients()
    monkeypatch.setattr(laplace, "_BATCH", 7)
    pd.testing.assert_frame_equal(fairdash.fit_ordinal(ratings, "item").coefficients(), whole)


@pytest.mark.parametrize(("times", "plus"), [(1e6, 0), (1e-4, 0), (1, 2e3)])
def test_a_covariates_unit_changes_no_test(times, plus):
    frame = pd.read_csv(REFERENCE / "mixed" / "everything.csv")
    first, second = (
        fairdash.fit_ordinal(
            read(own, covariates=["distance"]), "decider", covariates="distance", random="design"
        )
        for own in (frame, frame.assign(distance=frame["distance"] * times + plus))
    )
    assert_allclose(second.deviance()["chisq"], first.deviance()["chisq"], atol=1e-3)
    slopes = [each.coefficients()["estimate"].iloc[-1] for each in (first, second)]
    assert slopes[1] * times == pytest.approx(slopes[0], rel=1e-3)


def test_a_variance_at_zero_is_named_and_left_out():
    frame = vignettes(0, response_sd=1.3)
    # Within a decider, each vignette gets the very same answers.
    frame = frame.groupby("decider").head(8)
    frame = pd.concat(
        frame.assign(
            participant=turn, rating=frame.groupby("decider")["rating"].transform(np.roll, turn)
        )
        for turn in range(8)
    )
    found = fit(frame, ITEMS)
    assert (found.random, found.random_effects()["sd"].tolist()) == ([], [0])
    assert "that variance is zero" in " ".join(found.warnings)
    assert found.log_likelihood == pytest.approx(fit(frame, []).log_likelihood, abs=1e-6)


def test_a_perfect_correlation_splits_the_slope():
    frame = pd.read_csv(REFERENCE / "mixed" / "items.csv")
    found = fit(frame, [SLOPE, ITEMS])
    assert "a correlation came out as ±1" in found.warnings[0]
    simpler = fit(frame, ["1 | participant", "1 | participant:decider", ITEMS])
    assert found.random == simpler.random
    assert_allclose(found.deviance()["chisq"], simpler.deviance()["chisq"])


@pytest.mark.parametrize(
    ("frame", "random", "verdict", "left"),
    [
        (vignettes(0, each=1), ["1 | participant", ITEMS], "2 levels of “vignette” are too few", 1),
        (vignettes(0, each=1), [SLOPE], "Too little is repeated", 1),
        (vignettes(0, each=3, item_sd=2), ["1 | participant", ITEMS], "With only 6 vignettes", 2),
        (vignettes(0, item_sd=2), ["1 + decider | vignette"], "Too little is repeated", 1),
    ],
)
def test_too_few_items_or_repeats(frame, random, verdict, left):
    found = fit(frame, random)
    assert verdict in " ".join(found.warnings)
    assert len(found.random) == left


def test_no_convergence_ends_in_the_plain_model_and_says_so(monkeypatch):
    monkeypatch.setattr(optimizer, "MAX_STEPS", 1)
    frame = vignettes(0, response_sd=1.3, item_sd=1)
    found = fit(frame, [SLOPE, ITEMS])
    assert found.random == ["1 | participant"]
    assert all("did not converge" in warning for warning in found.warnings)
    assert "“1 | vignette” is left out. P-values may be too small" in found.warnings[-1]
    assert found.log_likelihood == fit(frame, None).log_likelihood


@pytest.mark.parametrize("seed", range(12))
def test_one_large_variance_among_several_at_zero_still_converges(seed):
    rng = np.random.default_rng(seed)
    frame = vignettes(seed, 12, 6).assign(
        vignette=lambda f: f["vignette"] % 6, x=rng.normal(size=144)
    )
    latent = rng.normal(0, 3.5, 12)[frame["participant"]] + 3 + rng.logistic(size=144)
    frame["rating"] = np.searchsorted([-2, -1, 0, 1, 2], latent) + 1
    ratings = read(frame, covariates=["x"])
    found = fairdash.fit_ordinal(ratings, "decider", covariates="x", random="design")
    assert "converge" not in " ".join(found.warnings)
    assert found.deviance()["p"].notna().all()


def test_past_a_limit_terms_are_refused_but_the_design_gives_way(monkeypatch):
    frame = vignettes(0, response_sd=1.3, item_sd=1)
    monkeypatch.setattr(simplifying, "MAX_BORDER", 10)
    with pytest.raises(fairdash.InputError, match="too large: 18 of its random effects"):
        fit(frame, [SLOPE, ITEMS])
    smaller = fit(frame, "design")
    assert "The design's model is too large" in smaller.warnings[0]
    assert smaller.random == [SLOPE]


def test_too_many_correlations_are_refused():
    with pytest.raises(fairdash.InputError, match="105 variances and correlations"):
        fit(rankings(0), "1 + scenario * advantage | participant", ["scenario", "advantage"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"random": "participant"}, "not a random term"),
        ({"random": "1 + decider || participant"}, "not a random term"),
        ({"random": "0 | participant"}, "not a random term"),
        ({"random": "1 | nobody"}, "no factor “nobody”"),
        ({"random": "1 + vignette | participant"}, "not among the model's factors"),
        ({"random": "0 + scale(decider) | participant"}, "takes one covariate"),
        ({"covariates": ["decider"]}, "named twice"),
        ({"covariates": ["nothing"]}, "no column of numbers “nothing”"),
        ({"covariates": ["same"]}, "is constant"),
        ({"covariates": ["code"]}, "follows from the model's other columns"),
    ],
)
def test_bad_models(options, cause):
    frame = vignettes(0).assign(same=2.5, code=lambda f: 1.5 * (f["decider"] == "human"))
    with pytest.raises(fairdash.InputError, match=cause):
        fairdash.fit_ordinal(read(frame, covariates=["same", "code"]), ["decider"], **options)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("(1|a) + (b|c)", ["1 | a", "1 + b | c"]),
        ("1|a/b; 0+x|a", ["1 | a", "1 | a:b", "0 + x | a"]),
        ("a*b | who rated", ["1 + a + b + a:b | `who rated`"]),
        ("0 + scale(`age (years)`) | `a|b`", ["0 + scale(`age (years)`) | `a|b`"]),
    ],
)
def test_spellings(text, terms):
    assert list(map(str, parse_terms([text]))) == terms
    assert parse_terms(terms) == parse_terms([text])


@given(st.text("01ab`|+*:/();, \\", max_size=16))
def test_any_text_is_terms_that_read_back_or_is_refused(text):
    try:
        terms = parse_terms([text])
    except fairdash.InputError:
        return
    assert parse_terms(map(str, terms)) == terms


@given(st.text(min_size=1).filter(lambda name: name != "x"))
def test_any_name_can_be_spelled(name):
    term = RandomTerm((name,), ((name, "x"),))
    assert parse_terms([f"({term}) + ({term})"]) == (term,)


def test_a_split_that_fits_clearly_worse_is_not_folded_away():
    rng = np.random.default_rng(0)
    frame = vignettes(0, 60).drop(columns="vignette")
    latent = rng.normal(size=60)[frame["participant"]] * np.where(
        frame["decider"] == "human", 3, 0.7
    )
    frame["rating"] = np.searchsorted([-2, -1, 0, 1, 2], latent + rng.logistic(size=960)) + 1
    (warning,) = Model(factors=["decider"], model="design").run(read(frame)).warnings
    assert "±1" in warning
    assert "fits clearly worse" in warning


def test_a_watcher_follows_a_fit_and_can_stop_it():
    stages = []

    def watch(stage):
        stages.append(stage)
        if "standard error" in stage:
            raise KeyboardInterrupt

    with progress.watched(watch), pytest.raises(KeyboardInterrupt):
        fit(vignettes(0, item_sd=1), ITEMS)
    assert list(dict.fromkeys(stages))[:2] == [
        "Fitting the model: step 1",
        "Fitting the model: step 2",
    ]
    assert sum("standard error" in stage for stage in stages) == 1


ROWS = st.tuples(
    st.integers(0, 5),
    st.sampled_from("abc"),
    st.sampled_from("xy"),
    st.integers(0, 5),
    st.integers(0, 3),
    st.integers(1, 4),
)


@settings(max_examples=25)
@given(st.lists(ROWS, min_size=8, max_size=60), st.booleans())
def test_any_small_table_gives_sane_numbers_or_a_reason(rows, adjusted):
    frame = pd.DataFrame(rows, columns=["participant", "topic", "side", "vignette", "x", "rating"])
    ratings = read(frame, factors=["topic", "side", "vignette"], covariates=["x"])
    model = Model(
        factors=["topic", "side"],
        covariates=["x"] * adjusted,
        model="design",
        of=SUPPORTED,
        bound=9,
    )
    try:
        result = model.run(ratings)
    except fairdash.InputError as error:
        assert "covariate “x”" in str(error)
        return
    assert result.details or result.warnings
    shown = [result.headline, *result.sentences]
    for detail in result.details.values():
        table = detail.content.table
        shown.append(getattr(detail.content, "title", ""))
        assert "p" not in table or table["p"].dropna().between(0, 1).all()
    assert "nan" not in " ".join(shown)
    assert result.chart is None or result.chart.figure_json
