"""Builds the table of participants' comments, each beside the rating that it explains."""

import re
from collections.abc import Container

import numpy as np
import pandas as pd

from fairdash.importing.building.tidying import Imported
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.privacy import CONTACT
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import BLANKS

_CODER = re.compile(r"(?:coder|theme|code|coding|rater|annotator) ?\w*")


def comment_table(imported: Imported, only: Container[int] | None = None) -> pd.DataFrame:
    """Make a row for each comment, with its writer, their rating, the text, and coders' themes.

    A comment on a whole row of a wide file stands beside the mean of that row's ratings. A comment
    on a question that its writer did not rate has no rating. `only` limits the table to some
    columns of comments.
    """
    ratings, roles, table = imported.ratings, imported.roles, imported.table
    # A comment on a choice among options stands beside the option that was chosen.
    is_shown = ratings.values == 1 if ratings.options else np.ones(len(ratings), dtype=bool)
    frame = ratings.frame.assign(rating=ratings.frame["rating"] + ratings.offset)[is_shown]
    table_rows, positions = imported.rows[is_shown], imported.positions[is_shown]
    factors = [name for name in ratings.factors if name not in ratings.traits]
    coders = coder_columns(roles)
    taken = ["participant", "rating", *factors]
    question, comment, *themes = distinct([*taken, "question", "comment", *coders])[len(taken) :]
    by_row = frame.groupby(table_rows)
    row_factors = [name for name in factors if by_row[name].nunique().max() == 1]
    parts = []
    for position, explained in explained_columns(imported).items():
        if only is not None and position not in only:
            continue
        is_explained = np.isin(positions, explained)
        part = by_row[["participant", *row_factors]].first()
        part["rating"] = frame["rating"][is_explained].groupby(table_rows[is_explained]).mean()
        for name in factors:
            if name not in row_factors:
                _add_level(part, frame[name][is_explained], table_rows[is_explained])
        rows = part.index.to_list()
        part[question] = roles.columns[position].heading
        part[comment] = [CONTACT.sub("[removed]", text) for text in _texts(table, position, rows)]
        for name, columns in zip(themes, coders.values(), strict=True):
            part[name] = _texts(table, columns[position], rows) if position in columns else ""
        parts.append(part[part[comment] != ""])
    comments = pd.concat(parts, ignore_index=True)
    return comments[[name for name in [*taken, question, comment, *themes] if name in comments]]


def _add_level(part: pd.DataFrame, levels: pd.Series, rows: np.ndarray) -> None:
    """If all the ratings that a comment explains have the same level, the comment has it too."""
    if levels.nunique() == 1:
        part[levels.name] = pd.Series(levels.dropna().iloc[0], part.index, dtype=levels.dtype)
    elif levels.groupby(rows).nunique().max() == 1:
        part[levels.name] = levels.groupby(rows).first()


def _texts(table: Table, position: int, rows: list[int]) -> list[str]:
    return [
        "" if cell.casefold() in BLANKS else cell
        for cell in table.columns[position][rows].astype(str)
    ]


def explained_columns(imported: Imported) -> dict[int, list[int]]:
    """Find the ratings that each comment explains: by its heading, its place, or else all."""
    roles = imported.roles
    main = imported.answers[imported.ratings.measure or next(iter(imported.answers))]
    primary = [roles.columns[position] for position in main.positions]
    positions = [column.position for column in primary]
    comments = [roles.columns[position] for position in roles.of("comment")]
    # Where comments stand among the ratings, each follows the ratings that it explains.
    stand_among = any(positions[0] < column.position < positions[-1] for column in comments)
    explained = {}
    start = -1
    for column in comments:
        before = (
            [position for position in positions if start < position < column.position]
            if stand_among
            else []
        )
        explained[column.position] = _named_in(column, primary) or before or positions
        start = column.position
    return explained


def coder_columns(roles: Roles) -> dict[str, dict[int, int]]:
    """For each coder, the column with their themes for each column of comments."""
    comments = [roles.columns[position] for position in roles.of("comment")]
    by_coder: dict[str, list[ColumnProfile]] = {}
    for column in (roles.columns[position] for position in roles.of("coder")):
        marks = _CODER.findall(column.words[0])
        by_coder.setdefault(marks[-1] if marks else column.name, []).append(column)
    themes = {}
    for coder, columns in by_coder.items():
        if len(columns) == 1:
            themes[columns[0].name] = {
                comment.position: columns[0].position for comment in comments
            }
            continue
        themes[coder] = {}
        for column, comment_in_order in zip(columns, comments, strict=False):
            named = _named_in(column, comments, _CODER.sub("", column.words[0]))
            themes[coder][named[0] if len(named) == 1 else comment_in_order.position] = (
                column.position
            )
    return themes


def _named_in(column: ColumnProfile, others: list[ColumnProfile], text: str = "") -> list[int]:
    """Find the other columns that this column's heading mentions, by the words unique to each."""
    for side in (1, 0):  # The questions first, and then the names.
        word_sets = [set(other.words[side].split()) for other in others]
        unique_words = [word_set - set.intersection(*word_sets) for word_set in word_sets]
        heading_words = set((text or column.words[side]).split())
        is_code = side == 0 and bool(column.question) and "_" not in column.name
        named = [
            (len(words), other.position)
            for other, words in zip(others, unique_words, strict=True)
            if words and words <= heading_words
        ]
        if named and not is_code:
            return [position for size, position in named if size == max(named)[0]]
    return []
