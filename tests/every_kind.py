"""A made-up study with every kind of measure, built without the importer."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.ratings.design import Design
from fairdash.ratings.table import CHOICE_SCALE, Ratings

ITEMS = ["It is fair", "It is just", "It is biased"]
ATTRIBUTES = ["audit", "appeal", "data", "maker"]
TYPED = "Ask Zoë Quist in accounts"


def every_kind(seed=0, people=40, opens_on="fairness", conditions=None, typed=(TYPED,), noise=0.6):
    """A scale with its items, a slider, an amount, a choice among options and a conjoint.

    The first people each choose one of the `typed` options, which nobody else does.
    """
    rng = np.random.default_rng(seed)
    persons = pd.DataFrame(
        {
            "participant": [f"name{seed}-{n}" for n in range(people)],
            "condition": conditions or np.resize(["told", "not told"], people),
            "gender": rng.choice(["woman", "man", "other"], people, p=[0.48, 0.48, 0.04]),
        }
    )
    rated = persons.merge(pd.DataFrame({"model": ["Merit", "Parity"]}), how="cross")
    liking = np.where(rated["model"] == "Merit", 5, 3) + rng.normal(0, 0.8, people).repeat(2)
    answers = liking[:, None] + rng.normal(0, noise, (len(rated), 3))
    answers = pd.DataFrame(answers.round().clip(1, 7), columns=ITEMS)
    answers.iloc[1, 0] = np.nan
    composite = Composite(answers.set_axis(rated["participant"]), frozenset(ITEMS[2:]))
    scores = composite.scores().to_numpy()
    trust = (liking * 12 + rng.normal(0, 9, len(rated))).clip(0, 100)
    pay = rng.lognormal(10, 0.5, people)
    rated = rated.assign(trust=trust, pay=pay.repeat(2))

    by_model = ["model", "condition"]
    points = [str(point) for point in range(1, 8)]
    measures = {
        "fairness": measure_of_rows(
            rated, scores, ["1", "7"], by_model, kind="continuous", ends=(1, 7), composite=composite
        ),
        ITEMS[0]: measure_of_rows(rated, answers[ITEMS[0]], points, by_model),
        ITEMS[1]: measure_of_rows(rated, answers[ITEMS[1]], points, by_model),
        f"{ITEMS[2]} (reversed in fairness)": measure_of_rows(
            rated, 8 - answers[ITEMS[2]], points, by_model
        ),
        "trust": measure_of_rows(
            rated.drop(columns="trust"),
            trust,
            ["Not at all 0", "=Fully 100"],
            by_model,
            kind="continuous",
            ends=(0, 100),
        ),
        "pay": measure_of_rows(
            persons.assign(trust=trust[::2]), pay, [], ["condition"], kind="continuous"
        ),
        "choice": _choice(rng, persons, typed),
        "profile": _conjoint(rng, persons),
    }
    for name, measure in measures.items():
        origin = Origin("Observed", f"made-up.csv, rated for {name}")
        measures[name] = replace(measure, measure=name, siblings=measures, origin=origin)
    return measures[opens_on]


def _choice(rng, persons, typed):
    chosen = [*typed, *rng.choice(["A", "B"], len(persons) - len(typed), p=[0.65, 0.35])]
    options = pd.DataFrame({"option": ["B", "A", *dict.fromkeys(typed)]})
    rows = persons.merge(options, how="cross")
    is_chosen = rows["option"] == np.repeat(chosen, len(options))
    design = ["option", "condition"]
    return measure_of_rows(rows, is_chosen, CHOICE_SCALE, design, kind="choice", options="option")


def _conjoint(rng, persons):
    rows = persons.loc[persons.index.repeat(8)].reset_index(drop=True)
    for attribute in ATTRIBUTES:
        rows[attribute] = rng.choice(["with", "without"], len(rows))
    appeal = (2.0 * (rows["audit"] == "with") + rng.gumbel(size=len(rows))).to_numpy()
    pairs = appeal.reshape(-1, 2)
    is_chosen = (pairs == pairs.max(axis=1, keepdims=True)).ravel()
    return measure_of_rows(rows, is_chosen, CHOICE_SCALE, ATTRIBUTES, kind="choice")


def measure_of_rows(rows, values, scale, varied, **fields):
    frame = rows.copy()
    frame.insert(1, "rating", np.asarray(values, dtype=float))
    frame = frame.dropna(subset="rating").reset_index(drop=True)
    if fields.get("kind") != "continuous":
        frame["rating"] = frame["rating"].astype("int64")
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = pd.Categorical(frame[name], pd.Index(frame[name].unique(), dtype="str"))
    design = Design(varied, is_stated=True)
    origin = Origin("Observed", "made-up.csv")
    return Ratings(frame, scale, [], origin, traits=frozenset(["gender"]), design=design, **fields)


def alone(ratings):
    """One measure as a whole study."""
    frame = ratings.frame.drop(columns=ratings.covariates)
    return replace(ratings, frame=frame, measure="", siblings={})
