"""Two algorithms' group rates, as a table."""

import math
from collections.abc import Iterable, Mapping

import pandas as pd

from fairdash.origin import COMPUTED
from fairdash.ui.widgets import show
from fairdash.wording.numbers import percent


def rates_table(table: pd.DataFrame, groups: Iterable[str], names: Mapping[str, str]) -> None:
    """Draw a row for each notion, and a column for each group.

    `table` is from `side_by_side`, and `names` gives each notion's row its heading.
    """
    by_notion = table.groupby("notion", sort=False)
    columns = {"Share": [names[str(notion)] for notion, _ in by_notion]}
    for group in groups:
        columns[group] = [_both_rates(rows[group]) for _, rows in by_notion]
    show.small_table(columns, "Each group's rates under A and B", COMPUTED)


def _both_rates(rates: Iterable[float]) -> str:
    lines = []
    for algorithm, rate in zip("AB", rates, strict=True):
        text = "undefined" if math.isnan(rate) else percent(rate)
        lines.append(f"{algorithm}:\u00a0{text}")
    return "\n".join(lines)
