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
