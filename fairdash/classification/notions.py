"""Notions of group fairness, each a rate that should be equal across groups."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from fairdash.errors import InputError, quoted

Floats = NDArray[np.float64]
Labels = tuple[int, ...]

NOTIONS = ("DP", "EP", "FDP", "FNP")  # the four that the quiz tells apart
ALL_NOTIONS = (*NOTIONS, "FPP", "FOP")
PEOPLE = 10
GROUPS = {
    "White men": (0, 1, 2),
    "White women": (3, 4),
    "Black men": (5, 6),
    "Black women": (7, 8, 9),
}
GROUPINGS: dict[str, Mapping[str, Sequence[int]]] = {
    "race and gender": GROUPS,
    "race": {"White people": range(5), "Black people": range(5, 10)},
    "gender": {"Men": (0, 1, 2, 5, 6), "Women": (3, 4, 7, 8, 9)},
}


def group_rates(
    notion: str,
    truth: ArrayLike,
    predictions: ArrayLike,
    groups: Mapping[str, Sequence[int]] = GROUPS,
    error_rate: bool = False,
) -> Floats:
    """Give each group's rate under a notion. The inputs' last axis is people, and the result's is
    groups.

    A rate over nobody is NaN. EP compares accuracy, as the published results did, though the
    paper's Table 1 says error rate.
    """
    actual, flagged = np.broadcast_arrays(np.asarray(truth, bool), np.asarray(predictions, bool))
    everyone = np.ones_like(actual)
    counted, among = {
        "DP": (flagged, everyone),
        "EP": (flagged != actual if error_rate else flagged == actual, everyone),
        "FDP": (~actual, flagged),
        "FNP": (~flagged, actual),
        "FPP": (flagged, ~actual),
        "FOP": (actual, ~flagged),
    }[notion]
    members = np.array([np.isin(range(PEOPLE), group) for group in groups.values()], float).T
    with np.errstate(invalid="ignore"):
        return np.asarray(((counted & among) @ members) / (among @ members))


def inequality(rates: Floats) -> Floats:
    """The generalized entropy index with exponent 2, over the last axis.

    An undefined rate counts as the mean of the others, and rates that are all zero are equal.
    """
    defined = ~np.isnan(rates)
    total = np.nansum(rates, axis=-1, keepdims=True)
    relative = rates * defined.sum(axis=-1, keepdims=True) / np.where(total > 0, total, np.nan)
    return np.asarray(np.nansum((relative - 1) ** 2, axis=-1) / (2 * rates.shape[-1]))


def inequalities(truth: ArrayLike, predictions: ArrayLike, error_rate: bool = False) -> Floats:
    """Give the predictions' inequality under each of `NOTIONS`, along a new last axis."""
    rates = [group_rates(notion, truth, predictions, error_rate=error_rate) for notion in NOTIONS]
    return inequality(np.stack(rates, axis=-2))


def chance_of_a(inequality_a: Floats, inequality_b: Floats) -> Floats:
    """The response model: the more unequal algorithm is more often called discriminatory."""
    return expit(inequality_a - inequality_b)


def choice_probabilities(
    truth: Iterable[object], a: Iterable[object], b: Iterable[object], *, error_rate: bool = False
) -> dict[str, float]:
    """For a follower of each notion, the chance that they call A more discriminatory than B."""
    actual = as_labels(truth, "truth")
    both = inequalities(actual, [as_labels(a, "a"), as_labels(b, "b")], error_rate)
    return dict(zip(NOTIONS, chance_of_a(both[0], both[1]).tolist(), strict=True))


def as_labels(values: Iterable[object], role: str) -> Labels:
    """Read ten labels of 0 or 1. `role` names them in the error message."""
    given = list(values) if isinstance(values, Iterable) else [values]
    if len(given) != PEOPLE or any(value not in (0, 1, "0", "1") for value in given):
        raise InputError(f"{role} must be ten labels, each 0 or 1, not {quoted(given, 12)}.")
    return tuple(int(value in (1, "1")) for value in given)
