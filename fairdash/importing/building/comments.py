"""Participants' comments, beside the ratings that they explain."""

import re
from collections.abc import Container

import numpy as np
import pandas as pd

from fairdash.importing.building.tidying import Imported
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.privacy import CONTACT
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import BLANKS

_CODER = re.compile(r"(?:coder|theme|code|coding|rater|annotator) ?\w*")


def comment_table(imported: Imported, only: Container[int] | None = None) -> pd.DataFrame:
    """A row a comment: who, their rating, the text, and each coder's theme.

    A comment on a whole row of a wide file stands beside the mean of that row's ratings. One on
    a question that its writer did not rate has no rating. `only` limits it to some columns.
    """
    ratings, roles, table = imported.ratings, imported.roles, imported.table
    frame = ratings.frame.assign(rating=ratings.frame["rating"] + ratings.offset)
    factors = [name for name in ratings.factors if name not in ratings.traits]
    coders = coder_columns(roles)
    taken = ["participant", "rating", *factors]
    question, comment, *themes = distinct([*taken, "question", "comment", *coders])[len(taken) :]
    by_row = frame.groupby(imported.rows)
    of_the_row = [name for name in factors if by_row[name].nunique().max() == 1]
    parts = []
    for at, explained in explained_columns(roles).items():
        if only is not None and at not in only:
            continue
        own = np.isin(imported.ats, explained)
        part = by_row[["participant", *of_the_row]].first()
        part["rating"] = frame["rating"][own].groupby(imported.rows[own]).mean()
        for name in factors:
            if name not in of_the_row:
                _add_level(part, frame[name][own], imported.rows[own])
        rows = part.index.to_list()
        part[question] = roles.columns[at].heading
        part[comment] = [CONTACT.sub("[removed]", text) for text in _texts(table, at, rows)]
        for name, columns in zip(themes, coders.values(), strict=True):
            part[name] = _texts(table, columns[at], rows) if at in columns else ""
        parts.append(part[part[comment] != ""])
    found = pd.concat(parts, ignore_index=True)
    return found[[name for name in [*taken, question, comment, *themes] if name in found]]


def _add_level(part: pd.DataFrame, levels: pd.Series, rows: np.ndarray) -> None:
    """If all the ratings that a comment explains have the same level, the comment has it too."""
    if levels.nunique() == 1:
        part[levels.name] = pd.Series(levels.dropna().iloc[0], part.index, dtype=levels.dtype)
    elif levels.groupby(rows).nunique().max() == 1:
        part[levels.name] = levels.groupby(rows).first()


def _texts(table: Table, at: int, rows: list[int]) -> list[str]:
    return [
        "" if cell.casefold() in BLANKS else cell for cell in table.columns[at][rows].astype(str)
    ]


def explained_columns(roles: Roles) -> dict[int, list[int]]:
    """The rating columns behind each comment: by its heading, by its place, or else all of them."""
    lead = [roles.columns[at] for at in next(iter(roles.measures.values()))]
    ats = [column.at for column in lead]
    comments = [roles.columns[at] for at in roles.of("comment")]
    # Where comments stand among the ratings, each follows its own.
    stand_among = any(ats[0] < column.at < ats[-1] for column in comments)
    found, start = {}, -1
    for column in comments:
        before = [at for at in ats if start < at < column.at] if stand_among else []
        found[column.at] = _named_in(column, lead) or before or ats
        start = column.at
    return found


def coder_columns(roles: Roles) -> dict[str, dict[int, int]]:
    """For each coder, the column with their themes for each column of comments."""
    comments = [roles.columns[at] for at in roles.of("comment")]
    by_coder: dict[str, list[Column]] = {}
    for column in (roles.columns[at] for at in roles.of("coder")):
        marks = _CODER.findall(column.words[0])
        by_coder.setdefault(marks[-1] if marks else column.name, []).append(column)
    found = {}
    for coder, columns in by_coder.items():
        if len(columns) == 1:
            found[columns[0].name] = {comment.at: columns[0].at for comment in comments}
            continue
        found[coder] = {}
        for column, in_turn in zip(columns, comments, strict=False):
            named = _named_in(column, comments, _CODER.sub("", column.words[0]))
            found[coder][named[0] if len(named) == 1 else in_turn.at] = column.at
    return found


def _named_in(column: Column, others: list[Column], text: str = "") -> list[int]:
    """Those of the others whose own words, which they do not all share, are in this heading."""
    for side in (1, 0):  # The questions first, and then the names.
        bags = [set(other.words[side].split()) for other in others]
        own = [bag - set.intersection(*bags) for bag in bags]
        said = set((text or column.words[side]).split())
        is_code = side == 0 and bool(column.question) and "_" not in column.name
        named = [
            (len(words), other.at)
            for other, words in zip(others, own, strict=True)
            if words and words <= said
        ]
        if named and not is_code:
            return [at for size, at in named if size == max(named)[0]]
    return []
