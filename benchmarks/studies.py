"""Made-up studies of the designs that the model must get right."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_CUTS = np.linspace(-2.4, 2.4, 5)


def vignettes(
    seed: int,
    people: int = 40,
    each: int = 8,
    *,
    response_sd: float = 0.0,
    item_sd: float = 0.0,
    effect: float = 0.0,
) -> pd.DataFrame:
    """Everyone rates `each` vignettes under each of two deciders."""
    rng = np.random.default_rng(seed)
    person, item = np.divmod(np.arange(people * 2 * each), 2 * each)
    side = item // each
    latent = (
        rng.normal(size=people)[person]
        + rng.normal(effect, response_sd, people)[person] * (side - 0.5)
        + rng.normal(0, item_sd, 2 * each)[item]
    )
    decider = np.take(["algorithm", "human"], side)
    return _rated(rng, latent, participant=person, decider=decider, vignette=item)


def rankings(
    seed: int, people: int = 40, *, response_sd: float = 0.0, effect_sd: float = 0.0
) -> pd.DataFrame:
    """One condition of the 2024 paper. `response_sd` is how much people differ by scenario."""
    rng = np.random.default_rng(seed)
    person, cell = np.divmod(np.arange(people * 14), 14)
    latent = (
        rng.normal(0, effect_sd, 14)[cell]
        + rng.normal(size=people)[person]
        + rng.normal(0, response_sd, (people, 7))[person, cell % 7]
    )
    scenario, advantage = np.take(list("abcdefg"), cell % 7), np.take(["x", "y"], cell // 7)
    return _rated(rng, latent, participant=person, scenario=scenario, advantage=advantage)


def _rated(
    rng: np.random.Generator, latent: NDArray[np.float64], **columns: object
) -> pd.DataFrame:
    rating = np.searchsorted(_CUTS, latent + rng.logistic(size=len(latent))) + 1
    return pd.DataFrame({**columns, "rating": rating})
