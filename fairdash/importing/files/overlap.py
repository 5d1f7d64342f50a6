"""A later export of a survey holds the earlier responses too. Each must count once."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.importing.files.headers import is_unnamed
from fairdash.tables.table import Table

REPEATED = "Responses that are also in a later file"
_RESPONSE_IDS = ["response_id", "respondent_id", "submission_id"]
_FEWEST_ALIKE = 5


def without_overlap(table: Table, participant: int | None) -> Table:
    """Drop the responses that a later file repeats.

    Files that overlap are exports of one survey, so the file then stops being a factor.
    """
    if table.files is None:
        return table
    files = np.asarray(table.files.codes, dtype=np.intp)
    ids = _response_ids(table)
    if ids is not None:
        repeated = (ids >= 0) & (files < pd.Series(files).groupby(ids).transform("max").to_numpy())
    else:
        repeated = _copied_rows(table, files, participant)
    if not repeated.any():
        return table
    remaining = table.only(~repeated)
    return replace(remaining, files=None, skipped={**table.skipped, REPEATED: int(repeated.sum())})


def _response_ids(table: Table) -> NDArray[np.intp] | None:
    """Number the rows by the platform's response id, if there is one. A blank id gets -1.

    Short ids such as 1, 2 and 3 do not count, because they may start again in each file.
    """
    for position in table.named(_RESPONSE_IDS):
        if min(map(len, table.values(position)), default=0) >= 8:
            column = table.columns[position]
            return np.where(column == "", -1, column.codes).astype(np.intp)
    return None


def _copied_rows(
    table: Table, files: NDArray[np.intp], participant: int | None
) -> NDArray[np.bool_]:
    """Mark the rows that a later file repeats cell for cell.

    Two rows may be equal by chance. They count as copies only if the table records times, or if
    nearly all the rows of the ids that both files have are equal.
    """
    named = [position for position in range(len(table.names)) if not is_unnamed(table, position)]
    cells = pd.DataFrame({position: table.columns[position].codes for position in named})
    ids = np.zeros(len(table)) if participant is None else table.columns[participant].codes
    rows = pd.util.hash_pandas_object(cells, index=False).to_numpy()
    has_times = any(
        column.categories[:20].str.contains(r"\d:\d\d:\d\d").sum() > 1 for column in table.columns
    )
    repeated = np.zeros(len(table), dtype=bool)
    for earlier in range(files.max()):
        for later in range(earlier + 1, files.max() + 1):
            is_shared = np.isin(ids, np.intersect1d(ids[files == earlier], ids[files == later]))
            earlier_rows, later_rows = (
                rows[is_shared & (files == file)] for file in (earlier, later)
            )
            shared = len(np.intersect1d(earlier_rows, later_rows))
            if has_times or shared >= max(
                _FEWEST_ALIKE, 0.9 * min(len(earlier_rows), len(later_rows))
            ):
                repeated |= (files == earlier) & np.isin(rows, later_rows)
    return repeated
