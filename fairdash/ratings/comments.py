"""Participants' comments, beside the ratings that they explain."""

import numpy as np
import pandas as pd

from fairdash.ratings.columns import Column
from fairdash.ratings.privacy import CONTACT
from fairdash.ratings.roles import Roles
from fairdash.ratings.sets import twins
from fairdash.ratings.tidying import Imported
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import BLANKS


def comment_table(imported: Imported) -> pd.DataFrame:
    """A row a comment: who, their rating, the text, and any coders' themes.

    A comment on a whole row of a wide file stands beside the mean of that row's ratings.
    """
    ratings, roles, table = imported.ratings, imported.roles, imported.table
    frame = ratings.frame.assign(rating=ratings.frame["rating"] + ratings.offset)
    factors = [name for name in ratings.factors if name not in ratings.traits]
    coders = roles.of("coder")
    taken = ["participant", "rating", *factors]
    question, comment, *themes = distinct(
        [*taken, "question", "comment", *(table.names[at] for at in coders)]
    )[len(taken) :]
    parts = []
    for at, explained in explained_columns(roles).items():
        own = np.isin(imported.ats, explained)
        by_row = frame[own].groupby(imported.rows[own])
        fixed = [name for name in factors if by_row[name].nunique().max() == 1]
        part = by_row.agg(
            {"participant": "first", "rating": "mean"} | dict.fromkeys(fixed, "first")
        )
        rows = part.index.to_list()
        part[question] = roles.columns[at].heading
        part[comment] = [CONTACT.sub("[removed]", text) for text in texts(table, at, rows)]
        for name, coder in zip(themes, coders, strict=True):
            part[name] = texts(table, coder, rows)
        parts.append(part[part[comment] != ""])
    found = pd.concat(parts, ignore_index=True)
    return found[[name for name in [*taken, question, comment, *themes] if name in found]]


def texts(table: Table, at: int, rows: list[int]) -> list[str]:
    return [
        "" if cell.casefold() in BLANKS else cell for cell in table.columns[at][rows].astype(str)
    ]


def explained_columns(roles: Roles) -> dict[int, list[int]]:
    """The rating columns behind each comment: by its heading, by its place, or else all of them."""
    lead = [roles.columns[at] for at in next(iter(roles.measures.values()))]
    comments: list[Column] = [roles.columns[at] for at in roles.of("comment")]
    found = {
        c.at: [twin.at] for pairs in twins(lead, comments).values() for c, twin in pairs.items()
    }
    ats = [column.at for column in lead]
    # Where comments stand among the ratings, each follows its own.
    among = [column.at for column in comments if ats[0] < column.at < ats[-1]]
    start = -1
    for column in comments:
        before = [at for at in ats if start < at < column.at] if among else []
        named = [c.at for c in lead if column.words[0].startswith(f"{c.words[0]} ")][-1:]
        found.setdefault(column.at, named or before or ats)
        start = column.at
    return dict(sorted(found.items()))
