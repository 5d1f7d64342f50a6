"""Participants' comments, beside their ratings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.ratings.columns import CONTACT
from fairdash.ratings.tidying import Imported
from fairdash.tables.table import Table, distinct


def comment_table(table: Table, imported: Imported, coders: Sequence[int] = ()) -> pd.DataFrame:
    """A row a comment: who, their rating (the mean, in a wide file), the text, and any themes."""
    ratings = imported.ratings
    by_row = ratings.frame.assign(rating=ratings.frame["rating"] + ratings.offset).groupby(
        imported.rows
    )
    fixed = [name for name in ratings.factors if by_row[name].nunique().max() == 1]
    context = by_row.agg({"participant": "first", "rating": "mean"} | dict.fromkeys(fixed, "first"))
    question, comment, *themes = distinct(
        [*context.columns, "question", "comment", *(table.names[at] for at in coders)]
    )[len(context.columns) :]
    rows = context.index.to_numpy()
    coded = {
        name: np.asarray(table.columns[at][rows]) for name, at in zip(themes, coders, strict=True)
    }
    parts = []
    for at in imported.roles.comments:
        texts = [CONTACT.sub("[removed]", text) for text in table.columns[at][rows].astype(str)]
        part = context.join(
            pd.DataFrame({question: table.names[at], comment: texts, **coded}, rows)
        )
        parts.append(part[part[comment] != ""])
    return pd.concat(parts, ignore_index=True)
