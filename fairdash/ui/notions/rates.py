"""Two algorithms' group rates, as a table."""

import math
from collections.abc import Iterable, Mapping

import pandas as pd
import streamlit as st

from fairdash.wording.numbers import percent


def rates_table(table: pd.DataFrame, groups: Iterable[str], names: Mapping[str, str]) -> None:
    """`table` is from `side_by_side`, and `names` gives each notion's row its heading."""
    rows = table.groupby("notion", sort=False)
    cells = {
        group: [
            "  \n".join(
                f"{side}:\u00a0{'*undefined*' if math.isnan(rate) else percent(rate)}"
                for side, rate in zip("AB", pair[group], strict=True)
            )
            for _, pair in rows
        ]
        for group in groups
    }
    shown = pd.DataFrame({"Share": [names[str(notion)] for notion, _ in rows], **cells})
    st.table(shown, hide_index=True, border="horizontal", alt="Each group's rates under A and B")
