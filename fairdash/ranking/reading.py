"""From a table of names, scores and groups to a Ranking."""

import re
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ranking.candidates import Ranking
from fairdash.ranking.metrics import kendall_distance
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_levels, as_number

MAX_CANDIDATES = 100_000
MAX_GROUPS = 20
_THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2},\d{3}")
# By role, the likeliest first. A heading is one of them, or holds one as a word.
_HEADINGS = {
    "rank": ("rank", "ranking", "position", "place", "order"),
    "score": ("score", "grade", "points", "mark", "rating", "gpa"),
    "group": ("group", "category", "team", "gender", "sex", "race", "ethnicity"),
    "name": ("name", "candidate", "student", "applicant", "id"),
}


@dataclass(frozen=True)
class Columns:
    """Positions in the table."""

    name: int | None = None
    score: int | None = None
    group: int | None = None
    rank: int | None = None


def guess_columns(table: Table) -> Columns:
    """A column has a role only if it can fill it: a job's "position" is no rank."""
    words = [re.findall(r"[^\W\d_]+", name.casefold()) for name in table.names]
    found: dict[str, int] = {}
    for role, headings in _HEADINGS.items():
        exact = [at for heading in headings for at in table.named([heading])]
        loose = [at for heading in headings for at, own in enumerate(words) if heading in own]
        for at in (*exact, *loose):
            has_digits = any(re.search(r"\d", value) for value in table.values(at))
            if at not in found.values() and (has_digits or role in ("group", "name")):
                found[role] = at
                break
    return Columns(**found)


def require_size(table: Table, most: int = MAX_CANDIDATES) -> None:
    if not 2 <= len(table) <= most:
        raise InputError(f"A ranking here has 2 to {most:,} rows, and this has {len(table):,}.")


def read_ranking(
    table: Table, most: int = MAX_CANDIDATES, columns: Columns | None = None
) -> tuple[Ranking, list[str]]:
    """The rows are the ranking, top first, unless there is a rank column. Also returns notes.

    With no score column, the scores are made from the places.
    """
    require_size(table, most)
    columns, notes = columns or guess_columns(table), list(table.notes)
    if (group_at := columns.group) is None:
        raise InputError(
            f"No column is named “group”. Choose the one with each person's group, from "
            f"{quoted(table.names)}."
        )
    if columns.score is not None and columns.score == columns.rank:
        raise InputError("One column cannot be both the score and the rank. Choose one of them.")
    scored = columns.score is not None
    scores = (
        [0.0] * len(table) if columns.score is None else _numbers(table, columns.score, "score")
    )
    _require_filled(table, group_at, "group")
    groups, merged = as_levels(table.columns[group_at])
    if len(groups.categories) > MAX_GROUPS:
        raise InputError(
            f"There are {len(groups.categories):,} groups, and the limit is {MAX_GROUPS}. Merge "
            "some, or check that this is the group column."
        )
    if merged:
        notes.append(f"The group {quoted(merged)} joined a spelling in another letter case.")

    names = _names(table, columns, notes)
    if scored and len(set(scores)) < len(scores):
        notes.append("Some scores are tied. A tied pair is never out of score order.")

    ranking = Ranking(tuple(names), tuple(scores), tuple(np.asarray(groups)))
    if columns.rank is not None:
        ranks = _numbers(table, columns.rank, "rank")
        ties = " Tied ranks keep the order of their rows." * (len(set(ranks)) < len(ranks))
        by = quoted([table.names[columns.rank]])
        notes.append(f"The order is that of the column {by}, lowest number first.{ties}")
        ranking = ranking.reordered(np.argsort(ranks, kind="stable").tolist())
    else:
        notes.append("The order is that of the rows, top first.")
    if unused := [name for at, name in enumerate(table.names) if at not in astuple(columns)]:
        notes.append(f"Columns not used: {quoted(unused)}.")
    return ranking if scored else ranking.scored_by_place(), notes


def other_columns(table: Table, columns: Columns) -> pd.DataFrame:
    """Those with no role, by the names that `read_ranking` gives."""
    unused = [at for at in range(len(table.names)) if at not in astuple(columns)]
    return pd.DataFrame(
        [table.cells(at) for at in unused],
        [table.names[at] for at in unused],
        _names(table, columns, []),
    ).T


def _names(table: Table, columns: Columns, notes: list[str]) -> list[str]:
    given = [""] * len(table) if columns.name is None else table.cells(columns.name)
    filled = [name or f"Row {row}" for name, row in zip(given, table.rows, strict=True)]
    if blank := given.count(""):
        notes.append(f"Candidates with no name go by their row: {blank:,}.")
    if repeated := len(filled) - len(set(filled)):
        notes.append(f"Repeated names were numbered and count as different people: {repeated:,}.")
    return distinct(filled)


def looks_upside_down(ranking: Ranking) -> bool:
    return kendall_distance(ranking.scores) > 4 * kendall_distance(ranking.scores[::-1])


def _require_filled(table: Table, position: int, role: str) -> None:
    if (blank := table.rows[table.columns[position] == ""]).size:
        others = f", nor do {blank.size - 1:,} more" if blank.size > 1 else ""
        raise InputError(f"Row {blank[0]} has no {role}{others}. Fill it in, or delete the row.")


def _numbers(table: Table, position: int, role: str) -> list[float]:
    _require_filled(table, position, role)
    column, texts = table.columns[position], table.values(position)
    numbers: dict[str, float] = {}
    for text in texts:
        if (number := as_number(_ungrouped(text.removesuffix("%").strip()))) is None:
            row = table.rows[column == text][0]
            raise InputError(f"The {role} in row {row} is {quoted([text])}. Give a plain number.")
        numbers[text] = number
    with_commas = [text for text in texts if "," in text]
    if with_commas and all(map(_THOUSANDS_OR_DECIMAL.fullmatch, with_commas)):
        raise InputError(
            f"The comma in the {role} {quoted(with_commas[:1])} may mark thousands or decimals. "
            "Write it without a comma."
        )
    return [numbers[text] for text in table.cells(position)]


def _ungrouped(text: str) -> str:
    """Drop thousands marks that can be nothing else, as in 1,200.5, 1.200,5 and 1 200."""
    found = re.fullmatch(r"-?\d{1,3}([,. '])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", text)
    certain = found and (found[1] in " '" or found[2] or found[3])
    return text.replace(found[1], "") if found and certain else text
