"""A table's headings as people read them. Downloads keep the names that programs rely on."""

from typing import Any

import pandas as pd

_NUMERIC_HEADINGS = {
    "alpha_without": "Alpha without it",
    "arp": "ARP",
    "census_percent": "US census, %",
    "chisq": "Chi-square",
    "d": "Standardised effect size",
    "df": "Degrees of freedom",
    "df_residual": "Residual degrees of freedom",
    "distance": "Pairs out of score order",
    "effect": "Effect size",
    "equal": "Equal pairs",
    "f": "F",
    "high": "Interval to",
    "item_rest": "Correlation with the rest",
    "low": "Interval from",
    "mean_miss": "Average miss",
    "mean_observed": "Observed mean",
    "n": "Count",
    "n_expected": "Expected count",
    "ndkl": "NDKL",
    "ndkl_scaled": "Scaled NDKL",
    "odds_ratio_high": "Odds ratio to",
    "odds_ratio_low": "Odds ratio from",
    "p_adjusted": "Adjusted p",
    "p_equivalent": "p for equivalence",
    "p_holm": "Adjusted p (Holm)",
    "participants_percent": "Participants, %",
    "sd": "Standard deviation",
    "sd_observed": "Observed standard deviation",
    "se": "Standard error",
    "share_from_cut": "Share from the cut upwards",
    "share_observed": "Observed share",
    "v": "Wilcoxon V",
}
_SYMBOLS = ("p", "t", "z")


def column_heading(column: "pd.Series[Any]") -> str:
    """The heading to show for a column, such as "Standard error" for `se`.

    Only numeric columns are looked up, because an author's factor may be called "effect" too.
    """
    name = str(column.name)
    side = ""
    if name.endswith(("_a", "_b")):  # The column is about one side of a pair.
        side = f" {name[-1].upper()}"
        name = name[:-2]
    if pd.api.types.is_numeric_dtype(column) and name in _NUMERIC_HEADINGS:
        return _NUMERIC_HEADINGS[name] + side
    words = name.replace("_", " ")
    return (words.capitalize() if name.islower() and name not in _SYMBOLS else words) + side
