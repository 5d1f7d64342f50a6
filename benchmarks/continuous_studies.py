"""Simulated studies with continuous answers, for the linear model."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Scores = NDArray[np.float64]


def _slider(latent: Scores, _: np.random.Generator) -> Scores:
    return np.clip(np.rint(50 + 12 * latent), 0, 100)


def _piled_slider(latent: Scores, _: np.random.Generator) -> Scores:
    """About a third of the answers are 100, and the rest have a long tail to the left."""
    return np.asarray(np.clip(np.rint(110 - 18 * np.exp(-0.8 * latent)), 0, 100))


def _scale_score(latent: Scores, rng: np.random.Generator) -> Scores:
    """The mean of four items, each from 1 to 7."""
    items = 4.5 + 0.9 * latent + rng.normal(0, 0.7, (4, len(latent)))
    return np.asarray(np.clip(np.rint(items), 1, 7).mean(axis=0))


ANSWERS: dict[str, Callable[[Scores, np.random.Generator], Scores]] = {
    "slider": _slider,
    "piled slider": _piled_slider,
    "scale score": _scale_score,
}
LAYOUTS = ("between", "within", "vignettes")


def null_study(seed: int, answer: str, layout: str, people: int = 60) -> pd.DataFrame:
    """Two deciders that are rated alike. People differ as much as the noise does.

    Each person rates one decider once ("between"), both once ("within"), or four vignettes under
    each ("vignettes"). There, the vignettes and people's responses differ with an SD of 0.6.
    """
    rng = np.random.default_rng(seed)
    each = {"between": 1, "within": 2, "vignettes": 8}[layout]
    person, trial = np.divmod(np.arange(people * each), each)
    side = person % 2 if layout == "between" else trial % 2
    frame = pd.DataFrame({"participant": person, "decider": np.take(["algorithm", "human"], side)})
    latent = rng.normal(size=people)[person] + rng.normal(size=len(person))
    if layout == "vignettes":
        latent += rng.normal(0, 0.6, people)[person] * (side - 0.5)
        latent += rng.normal(0, 0.6, each)[trial]
        frame["vignette"] = [f"V{number + 1}" for number in trial]
    return frame.assign(rating=ANSWERS[answer](latent, rng))


def slider_study(seed: int, people: int) -> pd.DataFrame:
    """The design of the reference slider study: 12 vignettes, half of them under each decider.

    Each person meets one of three stakes, and a tenth of the answers are missing.
    """
    rng = np.random.default_rng(seed)
    person, item = np.divmod(np.arange(12 * people), 12)
    side = item // 6
    latent = (
        rng.normal(0, 0.7, people)[person]
        + rng.normal(1.5, 0.7, people)[person] * (side - 0.5)
        + rng.normal(0, 0.4, 12)[item]
        + rng.normal(size=len(item))
    )
    columns = {
        "participant": person,
        "rating": np.round(50 + 11 * latent, 1),
        "decider": np.take(["algorithm", "human"], side),
        "stakes": np.take(["high", "low", "middle"], person % 3),
        "vignette": [f"V{number + 1}" for number in item],
    }
    return pd.DataFrame(columns)[rng.random(len(item)) > 0.1]
