"""Tables as CSV that is safe to open in a spreadsheet and says where its numbers came from."""

import pandas as pd

from fairdash.escaping import for_spreadsheet
from fairdash.origin import SCOPE, Origin
from fairdash.tables.table import Table

ORIGIN_COLUMN, LABEL_COLUMN = "data_origin", "rating_label"
OWN_COLUMNS = [ORIGIN_COLUMN, *(f"data_{key}" for key in SCOPE)]


def to_csv(table: pd.DataFrame, origin: Origin) -> bytes:
    """Write a table as CSV, with columns that state its origin and with formulas disarmed."""
    about = {f"data_{key}": text for key, text in {"origin": str(origin), **origin.scope}.items()}
    safe = table.assign(**{name: text for name, text in about.items() if name not in table})
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(lambda v: for_spreadsheet(v) if isinstance(v, str) else v)
    safe.columns = [for_spreadsheet(str(name)) for name in safe.columns]
    # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def stated_origin(table: Table) -> Origin:
    """Read a table's origin, so that a simulation stays one when it is downloaded and reloaded."""
    stated = [
        value for position in table.named([ORIGIN_COLUMN]) for value in table.values(position)
    ]
    simulated = any(value.casefold().startswith("simulated") for value in stated)
    return Origin("Simulated" if simulated else "Observed", table.name)
