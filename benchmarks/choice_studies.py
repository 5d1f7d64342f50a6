"""Simulated choices and vignette studies, in which people differ but nothing has an effect."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.table import CHOICE_SCALE, Kind, Ratings
from fairdash.stats.arrays import Floats


def as_ratings(
    frame: pd.DataFrame, varied: Sequence[str], kind: Kind = "choice", options: str = ""
) -> Ratings:
    """Take a tidy table as it is, without the importer. Ordinal ratings run from 1 to 5."""
    columns = ["participant", "rating", *frame.columns.drop(["participant", "rating"])]
    tidy = pd.DataFrame(
        {name: frame[name] if name == "rating" else _as_factor(frame[name]) for name in columns}
    )
    scale = {"choice": CHOICE_SCALE, "ordinal": list("12345"), "continuous": []}[kind]
    design = Design(list(varied), is_stated=True)
    origin = Origin("Simulated", "a made-up study")
    return Ratings(tidy, scale, [], origin, design=design, kind=kind, options=options)


def _as_factor(column: "pd.Series[Any]") -> "pd.Categorical[str]":
    codes, levels = pd.factorize(column, sort=True)
    return pd.Categorical.from_codes(codes, pd.Index([str(level) for level in levels]))


def named_options(choices: pd.DataFrame) -> Ratings:
    """Give each option a row. `choices` has the columns participant and choice, and any others."""
    rows = choices.merge(pd.DataFrame({"option": sorted(set(choices["choice"]))}), how="cross")
    rows["rating"] = (rows.pop("choice") == rows["option"]).astype(int)
    conditions = choices.columns.drop(["participant", "choice"])
    return as_ratings(rows, ["option", *conditions], options="option")


def choices(seed: int, people: int, times: int, options: int, conditions: int = 1) -> Ratings:
    """Each person has one condition, and tastes that they keep from one choice to the next."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), times)
    utility = rng.normal(size=(people, options))[person] + rng.gumbel(size=(len(person), options))
    frame = pd.DataFrame({"participant": person, "choice": utility.argmax(axis=1)})
    if conditions > 1:
        frame["condition"] = person % conditions
    return named_options(frame.assign(choice="Model " + frame["choice"].astype(str)))


def _profiles(
    rng: np.random.Generator, people: int, each: int, levels: Sequence[int]
) -> tuple[pd.DataFrame, Floats]:
    """Random profiles, and how much each one's reader likes it."""
    person = np.repeat(np.arange(people), each)
    columns = {"participant": person}
    liking = rng.logistic(size=len(person))
    for number, size in enumerate(levels, 1):
        level = rng.integers(size, size=len(person))
        columns[f"attribute{number}"] = level
        liking += rng.normal(0, 0.7, (people, size))[person, level]
    return pd.DataFrame(columns), liking


def conjoint(seed: int, people: int, tasks: int, levels: Sequence[int]) -> Ratings:
    """Choices between two profiles. A third of the people are in the `group` "few"."""
    frame, liking = _profiles(np.random.default_rng(seed), people, 2 * tasks, levels)
    attributes = list(frame.columns[1:])
    first_wins = liking[::2] > liking[1::2]
    frame["rating"] = np.column_stack([first_wins, ~first_wins]).ravel().astype(int)
    frame["group"] = np.where(frame["participant"] % 3, "many", "few")
    return as_ratings(frame, attributes)


def vignettes(seed: int, people: int, each: int, kind: Kind = "ordinal") -> Ratings:
    """Five factors, one of which is between people. Most ratings are low."""
    rng = np.random.default_rng(seed)
    frame, liking = _profiles(rng, people, each, [2, 2, 3, 4])
    frame["frame"] = np.where(frame["participant"] % 2, "gain", "loss")
    factors = list(frame.columns[1:])
    liking += rng.normal(0, 1.2, people).repeat(each)
    rating = np.searchsorted([-2, -0.3, 1.5, 3], liking) + 1 if kind == "ordinal" else liking
    return as_ratings(frame.assign(rating=rating), factors, kind)
