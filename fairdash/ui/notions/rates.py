"""Two algorithms' group rates, as a table."""

import math
from collections.abc import Iterable, Mapping

import pandas as pd

from fairdash.ui.widgets import show
from fairdash.wording.numbers import percent


def rates_table(table: pd.DataFrame, groups: Iterable[str], names: Mapping[str, str]) -> None:
    """`table` is from `side_by_side`, and `names` gives each notion's row its heading."""
    rows = table.groupby("notion", sort=False)
    cells = {
        group: [
            "\n".join(
                f"{side}:\u00a0{'undefined' if math.isnan(rate) else percent(rate)}"
                for side, rate in zip("AB", pair[group], strict=True)
            )
            for _, pair in rows
        ]
        for group in groups
    }
    headings = [names[str(notion)] for notion, _ in rows]
    show.small_table({"Share": headings, **cells}, "Each group's rates under A and B")
