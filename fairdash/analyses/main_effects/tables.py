"""Offers a fit's tables under its chart."""

from collections.abc import Mapping
from functools import partial

from fairdash.analyses.analysis import Detail
from fairdash.charts.chart import Listing
from fairdash.origin import Origin
from fairdash.stats.choices.main_effects import MainEffects
from fairdash.stats.choices.subgroups import Subgroups


def table_details(
    fit: MainEffects | Subgroups, tables: Mapping[str, tuple[str, str, str]], origin: Origin
) -> dict[str, Detail]:
    """A detail for each table that has rows.

    For each table's key in links, `tables` gives its label, its attribute of `fit`, and its note.
    """
    details = {}
    for key, (label, attribute, note) in tables.items():
        table = getattr(fit, attribute)
        if len(table):
            details[key] = Detail(label, partial(Listing, note, table, origin))
    return details
