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
    """Files that overlap are exports of one survey, so the file is then no factor."""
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
    kept = table.only(~repeated)
    return replace(kept, files=None, skipped={**table.skipped, REPEATED: int(repeated.sum())})


def _response_ids(table: Table) -> NDArray[np.intp] | None:
    """A platform's own ids, which never start again as 1, 2 and 3 do; −1 is a blank."""
    for at in table.named(_RESPONSE_IDS):
        if min(map(len, table.values(at)), default=0) >= 8:
            column = table.columns[at]
            return np.where(column == "", -1, column.codes).astype(np.intp)
    return None


def _copied_rows(
    table: Table, files: NDArray[np.intp], participant: int | None
) -> NDArray[np.bool_]:
    """Rows may be alike by chance. It takes equal times, or nearly all that the shared ids gave."""
    named = [at for at in range(len(table.names)) if not is_unnamed(table, at)]
    cells = pd.DataFrame({at: table.columns[at].codes for at in named})
    ids = np.zeros(len(table)) if participant is None else table.columns[participant].codes
    rows = pd.util.hash_pandas_object(cells, index=False).to_numpy()
    has_times = any(
        column.categories[:20].str.contains(r"\d:\d\d:\d\d").sum() > 1 for column in table.columns
    )
    repeated = np.zeros(len(table), dtype=bool)
    for earlier in range(files.max()):
        for later in range(earlier + 1, files.max() + 1):
            is_shared = np.isin(ids, np.intersect1d(ids[files == earlier], ids[files == later]))
            own, theirs = (rows[is_shared & (files == file)] for file in (earlier, later))
            shared = len(np.intersect1d(own, theirs))
            if has_times or shared >= max(_FEWEST_ALIKE, 0.9 * min(len(own), len(theirs))):
                repeated |= (files == earlier) & np.isin(rows, theirs)
    return repeated
