"""Stacks tables whose categorical columns have different categories."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd


def stacked(tables: Sequence[pd.DataFrame], categorical: Iterable[str]) -> pd.DataFrame:
    """Concatenate the tables, keeping the named columns categorical.

    `pd.concat` turns a column into plain text if its categories differ between the tables, which
    loses their order. Here it gets the first table's categories, followed by any new ones.
    """
    combined = pd.concat(tables, ignore_index=True)
    for name in categorical:
        categories = [
            table[name].astype("category").cat.categories for table in tables if name in table
        ]
        order = pd.Index(pd.unique(np.concatenate(categories)), dtype="str")
        if combined[name].dtype == "category":
            combined[name] = combined[name].cat.set_categories(order)
        else:
            combined[name] = pd.Categorical(combined[name].astype(object), order)
    return combined
