"""On random data, filters and layouts, a headline says only what the table under it shows."""

import re
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fairdash
from fairdash.analyses.linear import LinearModel
from fairdash.analyses.model import SUPPORTED, Model
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.charts.chart import labelled_axis
from fairdash.studies import ranking_sample
from fairdash.wording.labels import brief

LEVELS = {
    "topic": ["bail", "loans", "jobs", "rent"],
    "judge": ["human", "robot"],
    "arm": ["one", "two", "six"],
}
ORDERS = st.permutations(list(LEVELS))
UNITS = st.sampled_from(["share", "odds"])
MEASURES = st.sampled_from(["share", "mean", "median"])


@st.composite
def studies(draw, kind="ordinal"):
    """Ratings with gaps and blanks, and a filter. Continuous ones come in several units."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    people = rng.choice([6, 15, 45])
    rows = product(range(people), LEVELS["topic"], LEVELS["judge"])
    frame = pd.DataFrame(rows, columns=["participant", "topic", "judge"])
    frame["arm"] = np.take(LEVELS["arm"], frame["participant"] % 3)
    latent = sum(
        frame[f].map(dict(zip(ls, rng.normal(size=4), strict=False))) for f, ls in LEVELS.items()
    )
    latent = rng.choice([0, 1, 2]) * latent + rng.logistic(size=len(frame))
    if kind == "ordinal":
        frame["rating"] = np.digitize(latent, [-2, -1, 1, 2]) + 1
        reading = {"scale": range(1, 6)}
    else:
        frame["rating"] = rng.choice([1e-5, 0.1, 10, 5000]) * (latent + rng.choice([0, 20]))
        reading = {"rating": "rating", "kind": kind}
    frame.loc[rng.random(len(frame)) < 0.03, "topic"] = ""
    ratings = fairdash.read_ratings(
        frame.sample(frac=rng.choice([0.6, 1]), random_state=rng), **reading
    )
    where = {
        factor: list(rng.choice(ratings.levels(factor), rng.integers(1, 4)))
        for factor in LEVELS
        if rng.random() < 0.25
    }
    return ratings, where


def run(analysis, ratings):
    try:
        result = analysis.run(ratings)
    except fairdash.InputError:
        assume(False)
    assume(result.chart)
    assert result.chart.title == result.headline
    assert not re.search("highest|lowest", result.headline)
    said, few = re.fullmatch(
        r"(.*?)(?: \(only (\d) (?:person|people) in [a-z ]+\))?", result.headline
    ).groups()
    return result, said, int(few or 5)


def shown(value, measure):
    number = Decimal(f"{value:.10f}") * (100 if measure == "share" else 1)
    return float(number.quantize(Decimal("1" if measure == "share" else "0.1"), ROUND_HALF_UP))


def check_cells(said, few, cells, factors):
    """`cells` has the factors, `shown` and `participants`."""
    values, number = cells["shown"], r"([\d.]+)%?"

    def named(name):
        return cells[cells[factors].apply(lambda row: set(name.split(" · ")) <= set(row), axis=1)]

    behind = cells
    if found := re.fullmatch(rf"The .* is {number} (?:throughout|for “.*”)", said):
        assert set(values) == {float(found[1])}
    else:
        assert re.fullmatch(r"The .* runs from .* down to .*", said)
        ends = re.findall(rf"{number} for “(.*?)”(?: and (\d+) other)?", said)
        for (value, name, others), end in zip(ends, (values.max(), values.min()), strict=True):
            assert list(named(name)["shown"]) == [float(value)] == [end]
            assert (values == end).sum() == 1 + int(others or 0)
        behind = cells[values.isin([values.max(), values.min()])]
    assert few == min(behind["participants"].min(), 5)


@given(studies(), ORDERS, st.integers(1, 3), MEASURES, st.integers(2, 5))
def test_a_heatmap(study, order, count, measure, cut):
    layout = dict(zip(("columns", "rows", "panels"), order[:count], strict=False))
    result, said, few = run(Heatmap(where=study[1], measure=measure, cut=cut, **layout), study[0])
    cells = result.chart.table.assign(shown=lambda t: [shown(v, measure) for v in t["estimate"]])
    assert [float(label.rstrip("%")) for label in result.chart.points["text"]] == list(
        cells["shown"]
    )
    check_cells(said, few, cells, order[:count])


@given(studies(), ORDERS, st.booleans(), st.integers(2, 5))
def test_all_answers(study, order, panels, cut):
    factors = order[: 1 + panels]
    analysis = Distribution(where=study[1], bars=order[0], by=order[1] if panels else None, cut=cut)
    result, said, few = run(analysis, study[0])
    shares = result.chart.table.query("rating >= @cut").groupby(factors)["share_of_cell"].sum()
    people = result.ratings.frame.groupby(factors)["participant"].nunique()
    cells = pd.DataFrame({"shown": shares.map(lambda v: shown(v, "share")), "participants": people})
    check_cells(said, few, cells.reset_index(), factors)


@given(studies(), ORDERS, MEASURES, st.booleans())
def test_a_difference(study, order, measure, turned):
    a, b = LEVELS[order[0]][:2][:: -1 if turned else 1]
    analysis = Difference(
        where=study[1], across=order[0], a=a, b=b, columns=order[1], rows=order[2], measure=measure
    )
    result, said, few = run(analysis, study[0])
    table = result.chart.table
    gaps = np.array([shown(gap, measure) for gap in table["estimate_a"] - table["estimate_b"]])
    found = re.search(
        rf"(\w+) under “{a}” than under “{b}” in (\d+) of (\d+) cells?, and (\w+) in (\w+)", said
    )
    counts = {found[1]: int(found[2]), found[4]: int(found[5].replace("none", "0"))}
    assert (counts, int(found[3])) == ({"higher": sum(gaps > 0), "lower": sum(gaps < 0)}, len(gaps))
    sides = table[["participants_a", "participants_b"]].to_numpy()
    assert re.search(rf"n = ({sides.min()} to )?{sides.max()} ", result.chart.subtitle)
    assert few == min(*table["participants_a"], *table["participants_b"], 5)


@given(studies(), ORDERS, st.integers(2, 3), st.sampled_from(["plain", "design"]))
def test_the_supported_families(study, order, count, kind):
    model = Model(where=study[1], factors=order[:count], model=kind, of=SUPPORTED)
    result, said, _ = run(model, study[0])
    table, contrasts = result.chart.table, result.details["contrasts"].content.table
    on_the_chart = {shown(value, "share") for value in table["estimate"].dropna()}
    assert set(map(float, re.findall(r"(\d+)%", said))) <= on_the_chart
    for factor in re.findall(r"“(\w+)” makes no clear difference", said):
        assert (contrasts["p"][contrasts["compared"] == factor] >= 0.05).all()
    assert not re.search("is rated|runs from", said) or (contrasts["p"] < 0.05).any()


def top_and_bottom(said):
    """The two cells that a model's headline puts in order, or none."""
    found = re.search(r"runs from [^“]*“(.*?)”[^“]* down to [^“]*“(.*?)”", said)
    found = found or re.search(r"“([^”]*)” is rated above “(.*?)”", said)
    return list(found.groups()) if found else []


@given(studies(), ORDERS, st.integers(1, 2), st.sampled_from([0.1, 0.01]), UNITS)
def test_a_model(study, order, count, alpha, units):
    factors = order[:count]
    model = Model(where=study[1], factors=factors, alpha=alpha, units=units)
    result, said, few = run(model, study[0])
    cells, contrasts = result.chart.table, result.details["contrasts"].content.table
    estimates = cells.set_axis(cells[factors].agg(" · ".join, axis=1))["estimate"].dropna()
    clear = (contrasts["p"] < alpha).sum()
    overall = result.details["terms"].content.table["p"][0] if count == 1 else np.nan
    assert ("could still differ by up to" in said) == (not clear and "poorly" not in said)
    only_the_term_is_clear = len(contrasts) == 1 and not clear and overall < alpha
    assert ("borderline" in said) == bool((clear and overall >= alpha) or only_the_term_is_clear)
    if clear and len(contrasts) > 1:
        assert f"{clear} of {len(contrasts)} pair" in said
    named = top_and_bottom(said)
    assert bool(named) == bool(clear and not re.search("borderline|poorly|Only some", said))
    if named:
        assert list(estimates[named]) == pytest.approx([estimates.max(), estimates.min()], abs=1e-4)
        shares = [shown(value, "share") for value in estimates[named] if units == "share"]
        assert list(map(float, re.findall(r"(\d+)%", said))) == shares
    people = result.ratings.frame.groupby(factors)["participant"].nunique().reset_index()
    assert few == min(*cells.dropna(subset="estimate").merge(people)["participant"], 5)
    for row in contrasts.to_dict("records"):
        way = "No clear" if row["p"] >= alpha else "above" if row["estimate"] > 0 else "below"
        assert way in row["result"]
        assert re.search("“(.*?)”", row["result"])[1] == " · ".join(row[f"{f}_a"] for f in factors)


def is_printed_as(value, text):
    """Whether the text is the value, rounded to as many decimals as the text has."""
    number = Decimal(text.replace(",", "").replace("−", "-"))
    return abs(value - float(number)) <= 0.5001 * 10.0 ** number.as_tuple().exponent


@settings(max_examples=25)
@given(studies("continuous"), ORDERS, st.integers(1, 2), st.sampled_from([0.1, 0.01]))
def test_a_linear_model(study, order, count, alpha):
    factors = order[:count]
    result, said, _ = run(LinearModel(where=study[1], factors=factors, alpha=alpha), study[0])
    cells, contrasts = result.chart.table, result.details["contrasts"].content.table
    estimates = cells.set_axis(cells[factors].agg(" · ".join, axis=1))["estimate"].dropna()
    observed = result.ratings.frame.groupby(factors)["rating"].mean().reset_index().merge(cells)
    assert list(observed["mean_observed"]) == pytest.approx(list(observed["rating"]))
    clear = (contrasts["p"] < alpha).sum()
    number = r"(−?\d[\d,]*(?:\.\d+)?)"
    possible = re.search(rf"could still differ by up to {number}", said)
    assert bool(possible) == (not clear)
    if possible:
        assert is_printed_as(contrasts[["low", "high"]].abs().max().max(), possible[1])
    elif len(contrasts) > 1:
        assert f"{clear} of {len(contrasts)} pair" in said
    named = top_and_bottom(said)
    assert bool(named) == bool(clear and not re.search("borderline|Only some", said))
    if named:
        ends = [estimates.max(), estimates.min()]
        assert list(estimates[named]) == pytest.approx(ends, rel=1e-3)
        printed = re.findall(rf"(?:runs from|down to|:|against) {number}", said)[:2]
        assert [is_printed_as(*pair) for pair in zip(ends, printed, strict=True)] == [True, True]
    for row in contrasts.to_dict("records"):
        found = re.search(rf"is rated (above|below) .* by {number}, or {number} ", row["result"])
        assert bool(found) == (row["p"] < alpha)
        if found:
            assert (found[1] == "above") == (row["estimate"] > 0)
            assert is_printed_as(abs(row["estimate"]), found[2])
            assert is_printed_as(abs(row["d"]), found[3])


@given(studies(), ORDERS, st.booleans(), st.sampled_from([0.1, 0.01]))
def test_wilcoxon_tests(study, order, one, alpha):
    pair = {"pairs": "one", "a": LEVELS[order[0]][1], "b": LEVELS[order[0]][0]} if one else {}
    result, said, few = run(
        Wilcoxon(where=study[1], factor=order[0], alpha=alpha, **pair), study[0]
    )
    tests = result.details["contrasts"].content.table
    assert few == min([*tests.dropna(subset="p")[["n_a", "n_b"]].min(axis=1), 5])
    if len(tests) > 1:
        assert said.startswith(f"{(tests['p_holm'] < alpha).sum()} of {len(tests)} pairs")
    else:
        assert tests["result"][0].startswith(said)
    if found := re.fullmatch(r"“(\w+)” is rated (above|below) “(\w+)”", said):
        means = result.chart.table.set_index("level")["mean"]
        assert (means[found[1]] > means[found[3]]) == (found[2] == "above")
    for row in tests.dropna(subset="p").to_dict("records"):
        ranked = row["n_a"] - row["equal"]
        most = ranked * (ranked + 1) / 2 if "signed" in row["method"] else row["n_a"] * row["n_b"]
        way = "above" if row["statistic"] > most / 2 else "below"
        start = f"“{row['a']}” is rated {way} “{row['b']}”" if row["p_holm"] < alpha else "No clear"
        assert row["result"].startswith(start)
        assert ("size −" in row["result"]) == (row["effect"] <= -0.005)


def test_one_scenario_of_the_sample():
    layout = {"columns": "scenario", "rows": "condition", "panels": "advantage"}
    result = Heatmap(where={"scenario": ["NDKL Fair 2"]}, **layout).run(ranking_sample())
    assert re.findall(r"(\d+)%", result.headline) == ["93", "0"]


PHRASES = [
    "How fair is it for a court to use a computer program that predicts",
    "bail",
    "loans",
    "when setting",
]


@given(
    st.sets(
        st.lists(st.sampled_from(PHRASES), min_size=1, max_size=5).map(" ".join),
        min_size=2,
        max_size=8,
    )
)
def test_long_labels_are_never_shortened_to_the_same_text(labels):
    labels = sorted(labels)
    for short in (
        brief(labels).values(),
        *(labelled_axis(labels, wrap=n)["ticktext"] for n in (16, 30)),
    ):
        assert len(set(short)) == len(labels)


def test_what_tells_two_long_questions_apart_is_kept():
    labels = [f"{PHRASES[0]} {word} {PHRASES[0]}" for word in ("bail", "loans")] + ["Overall"]
    for short in (list(brief(labels).values()), labelled_axis(labels)["ticktext"]):
        assert ["bail" in short[0], "loans" in short[1], short[2]] == [True, True, "Overall"]


def test_a_headline_about_two_levels_starts_with_the_one_that_is_higher():
    frame = pd.DataFrame(product(range(40), "ab", "xy"), columns=["participant", "judge", "topic"])
    gap = np.where(frame["topic"] == "x", 2, 6) * (frame["judge"] == "b")
    frame["rating"] = gap + np.random.default_rng(0).normal(size=len(frame))
    ratings = fairdash.read_ratings(frame, kind="continuous", design=["judge", "topic"])
    model = LinearModel(factors=["judge", "topic"], by=None, of="judge", within="topic")
    assert "“judge b” is rated clearly above “judge a” in 2 of the 2" in model.run(ratings).headline
