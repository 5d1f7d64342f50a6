"""The papers' printed figures, from the files under `data/`."""

from functools import cache

import pandas as pd

from fairdash.locations import DATA
from fairdash.origin import Origin

RANKING_PAPER = "Alkhathlan et al. 2024"


def ranking_table(name: str) -> pd.DataFrame:
    """One of the files in `data/ranking/`. Conditions are text, as they are in Ratings."""
    return _read("ranking", name).copy(deep=False)


def ranking_origin(where: str) -> Origin:
    return Origin("Published", f"{RANKING_PAPER}, {where}")


@cache
def _read(study: str, name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / study / f"{name}.csv", dtype={"condition": str, "table": str})
