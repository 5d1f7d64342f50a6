"""What each analysis opens on."""

import numpy as np
import pytest

import fairdash
from fairdash.analyses.form import Form
from fairdash.analyses.model import Model
from fairdash.analyses.registry import heatmap_for, model_for
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.studies import ranking_sample
from tests.made_up import study


def with_traits(**more):
    frame = study(people=60)
    person = frame["participant"]
    traits = {
        "Age": 20 + person % 25,
        "gender": np.take(["man", "woman"], person % 2),
        "What is your level of education?": np.take(list("abcde"), person % 5),
        "Q7": np.where(person == 3, "rare", "usual"),
    }
    return fairdash.read_ratings(frame.assign(**traits, **more))


@pytest.mark.parametrize(
    ("more", "factors"),
    [
        ({}, ["item"]),
        ({"judge": lambda f: np.take(["human", "robot"], f["participant"] % 2)}, ["item", "judge"]),
        ({"side": lambda f: (f.index + f["participant"]) % 2}, ["item", "side"]),
        ({"domain": lambda f: f["item"] > "b"}, ["item"]),
        ({"reason": lambda f: np.where(f["rating"] < 3, f.index % 5, None)}, ["item"]),
    ],
    ids=["alone", "between", "within", "nested", "follow-up"],
)
def test_the_designs_factors_on_everybody(more, factors):
    ratings = with_traits(**more)
    model = model_for(ratings).ask(Form(ratings))
    assert (list(model.factors), model.by) == (factors, None)
    assert model.run(ratings).ratings.participants == 60
    assert set(heatmap_for(ratings).ask(Form(ratings)).layout.factors) == set(factors)


def test_the_sample_opens_as_the_paper_did():
    model = model_for(ranking_sample()).ask(Form(ranking_sample()))
    assert (list(model.factors), model.by, model.level) == (
        ["scenario", "advantage"],
        "condition",
        "1",
    )


def test_a_headline_on_few_people_says_so():
    for analysis in (Model(factors=["Q7"]), Heatmap(columns="Q7")):
        assert analysis.run(with_traits()).headline.endswith("(only 1 person in a cell)")


def test_a_factor_with_too_many_levels_is_named():
    frame = study(people=60).assign(vignette=lambda f: [f"v{at % 201}" for at in f.index])
    said = "“vignette” has 201 levels, and at most 200"
    assert said in " ".join(fairdash.read_ratings(frame).notes)
    with pytest.raises(fairdash.InputError, match=said):
        Model.ask(Form(fairdash.read_ratings(frame.drop(columns="item"))))
