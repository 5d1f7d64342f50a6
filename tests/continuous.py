"""Continuous ratings for the linear model's tests, built without the importer."""

import pandas as pd

from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.table import Ratings


def continuous(frame, ends=None):
    """Every column but `rating` and `x` is a factor, with its levels sorted as R sorts them."""
    numbers = [name for name in ("rating", "x") if name in frame]
    factors = list(frame.columns.drop(["participant", *numbers]))
    columns = {
        name: frame[name].to_numpy(float)
        if name in numbers
        else pd.Categorical(frame[name].astype(str))
        for name in ["participant", "rating", *factors, *numbers[1:]]
    }
    sampled = [name for name in factors if name in ("vignette", "item")]
    design = Design([name for name in factors if name not in sampled], sampled, is_stated=True)
    scale = [str(end) for end in ends or ()]
    origin = Origin("Simulated", "a test")
    return Ratings(
        pd.DataFrame(columns), scale, [], origin, design=design, kind="continuous", ends=ends
    )
