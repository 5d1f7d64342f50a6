"""Simulated studies of the designs that the ordinal model must get right.

Each function returns a table with one row for each rating. A rating comes from a latent value, in
log odds, to which logistic noise is added. `effect` is the true effect on that scale. An argument
that ends in `_sd` is the standard deviation of a random effect: `item_sd` is how much vignettes
differ, and `response_sd` is how much people differ in their response to the factor.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_THRESHOLDS = np.linspace(-2.4, 2.4, 5)
_CONDITIONS = ["algorithm", "control", "hybrid"]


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
    scenario = np.take(list("abcdefg"), cell % 7)
    advantage = np.take(["x", "y"], cell // 7)
    return _rated(rng, latent, participant=person, scenario=scenario, advantage=advantage)


def crossed(
    seed: int,
    people: int = 60,
    items: int = 4,
    levels: int = 2,
    *,
    within: bool = True,
    item_sd: float = 0.0,
    item_response_sd: float = 0.0,
    effect: float = 0.0,
) -> pd.DataFrame:
    """The same vignettes under every condition. People meet all the conditions, or one each."""
    rng = np.random.default_rng(seed)
    person, level, item = np.indices((people, levels if within else 1, items)).reshape(3, -1)
    if not within:
        level = person % levels
    latent = (
        rng.normal(size=people)[person]
        + rng.normal(0, item_sd, items)[item]
        + rng.normal(0, item_response_sd, (items, levels))[item, level]
        + np.where(level == 0, effect, 0.0)
    )
    condition = np.take(_CONDITIONS, level)
    return _rated(rng, latent, participant=person, condition=condition, vignette=item + 1)


def latin_square(seed: int, people: int = 45, items: int = 12) -> pd.DataFrame:
    """Three lists share out three conditions. People and vignettes differ in their response."""
    rng = np.random.default_rng(seed)
    person, trial = np.divmod(np.arange(people * items), items)
    item = rng.permuted(trial.reshape(people, items), axis=1).ravel()
    level = (item + person) % 3
    latent = (
        rng.normal(size=people)[person]
        + rng.normal(size=items)[item]
        + rng.normal(0, 0.5, (people, 3))[person, level]
        + rng.normal(0, 0.5, (items, 3))[item, level]
    )
    return _rated(
        rng,
        latent,
        participant=person,
        list=np.take(list("ABC"), person % 3),
        trial=trial + 1,
        vignette=[f"V{index + 1}" for index in item],
        condition=np.take(_CONDITIONS, level),
        age=rng.integers(18, 76, people)[person],
    )


def factorial(seed: int, people: int = 40, *, effect: float = 0.0) -> pd.DataFrame:
    """Everyone rates each cell of a 2 × 2 × 3 design once. `effect` is that of the decider."""
    rng = np.random.default_rng(seed)
    person, decider, stakes, topic = np.indices((people, 2, 2, 3)).reshape(4, -1)
    return _rated(
        rng,
        rng.normal(size=people)[person] + effect * (decider - 0.5),
        participant=person,
        decider=np.take(["clerk", "program"], decider),
        stakes=np.take(["low", "high"], stakes),
        topic=np.take(["bail", "loans", "pay"], topic),
    )


def ages(seed: int, people: int = 24, *, bend: float = 0.0) -> pd.DataFrame:
    """Ratings fall with age. `bend` is how far the youngest and oldest lie above that line."""
    rng = np.random.default_rng(seed)
    person, level, _ = np.indices((people, 2, 6)).reshape(3, -1)
    age = rng.integers(18, 76, people)
    scaled_age = (age - 46.5) / 28.5
    latent = (rng.normal(size=people) - scaled_age + bend * (scaled_age**2 - 1 / 3))[person]
    condition = np.take(_CONDITIONS, level)
    return _rated(rng, latent, participant=person, condition=condition, age=age[person])


def yes_no_pairs(
    seed: int,
    people: int = 100,
    *,
    sd: float = 3.0,
    items: int = 0,
    item_sd: float = 0.0,
    effect: float = 0.0,
) -> pd.DataFrame:
    """Everyone says yes or no once to each decider. With `items`, each decider has half of them."""
    rng = np.random.default_rng(seed)
    person, side = np.divmod(np.arange(2 * people), 2)
    latent = rng.normal(0, sd, people)[person] + effect * (side - 0.5)
    frame = pd.DataFrame({"participant": person, "decider": np.take(["algorithm", "human"], side)})
    if items:
        item = 2 * rng.integers(0, items // 2, len(side)) + side
        latent += rng.normal(0, item_sd, items)[item]
        frame["vignette"] = item + 1
    return frame.assign(rating=(latent + rng.logistic(size=len(side)) > 0).astype(int))


def _rated(
    rng: np.random.Generator, latent: NDArray[np.float64], **columns: object
) -> pd.DataFrame:
    """A table of these columns, with a rating from 1 to 6 for each latent value."""
    rating = np.searchsorted(_THRESHOLDS, latent + rng.logistic(size=len(latent))) + 1
    return pd.DataFrame({**columns, "rating": rating})
