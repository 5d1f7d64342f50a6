"""Small made-up studies, and where the fixtures are."""

from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
FROM_R = ROOT / "tests" / "r" / "expected"
CASES = ROOT / "tests" / "cases" / "analysis"
BALANCED = REFERENCE / "ratings" / "balanced.csv"


def study(seed=0, people=20, effects=(-1, 0, 0.3, 1), sd=1.0, repeats=1, points=5):
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), len(effects) * repeats)
    item = np.tile(np.arange(len(effects)), people * repeats)
    latent = np.take(effects, item) + rng.normal(0, sd, people)[person]
    rating = np.searchsorted(np.linspace(-2, 2, points - 1), latent + rng.logistic(size=len(item)))
    items = np.take(list("abcdefghij"), item)
    return pd.DataFrame({"participant": person, "item": items, "rating": rating + 1})


def survey(seed=0, people=60, effect=1.5, first=0):
    """Two conditions and three items. One person has a doctorate, and three have no degree."""
    rng = np.random.default_rng(seed)
    table = study(seed, people, effects=(-1, 0, 1))
    person = table["participant"].to_numpy()
    shift = np.rint(effect * (person % 2 - 0.5) + rng.normal(0, 0.4, len(table))).astype(int)
    degrees = [
        "Doctorate",
        *["No degree"] * 3,
        *np.resize(["Bachelor", "Bachelor", "Master"], people - 4),
    ]
    return table.assign(
        participant=[f"id{n + first}" for n in person],
        rating=np.clip(table["rating"] + shift, 1, 5),
        condition=np.take(["human", "machine"], person % 2),
        education=np.take(degrees, person),
        gender=np.where(np.isin(person, [4, 5, 6, 7, 8, 10]), "woman", "man"),
    )
