"""From a table of names, scores and groups to a Ranking."""

import re

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.ranking.candidates import Ranking
from fairdash.tables.table import Table, distinct
from fairdash.tables.text import as_levels, as_number

MAX_CANDIDATES = 100_000
MAX_GROUPS = 20
_THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def read_ranking(table: Table, most: int = MAX_CANDIDATES) -> tuple[Ranking, list[str]]:
    """The rows are the ranking, top first, unless there is a rank column. Also returns notes."""
    if not 2 <= len(table) <= most:
        raise InputError(f"A ranking here has 2 to {most:,} rows, and this has {len(table):,}.")
    notes = list(table.notes)
    scores = _numbers(table, _column(table, "score", "grade", "points", "mark"), "score")
    group_at = _column(table, "group", "category", "team")
    _require_filled(table, group_at, "group")
    groups, merged = as_levels(table.columns[group_at])
    if len(groups.categories) > MAX_GROUPS:
        raise InputError(
            f"There are {len(groups.categories):,} groups, and the limit is {MAX_GROUPS}. Merge "
            "some, or check that this is the group column."
        )
    if merged:
        notes.append(f"The group {quoted(merged)} joined a spelling in another letter case.")

    named = table.named(["name", "candidate", "student", "id"])
    given = table.cells(named[0]) if named else [""] * len(table)
    filled = [name or f"Row {row}" for name, row in zip(given, table.rows, strict=True)]
    names = distinct(filled)
    if blank := given.count(""):
        notes.append(f"Candidates with no name go by their row: {blank:,}.")
    if repeated := len(filled) - len(set(filled)):
        notes.append(f"Repeated names were numbered and count as different people: {repeated:,}.")
    if len(set(scores)) < len(scores):
        notes.append("Some scores are tied. A tied pair is never out of score order.")

    ranking = Ranking(tuple(names), tuple(scores), tuple(np.asarray(groups)))
    if ranked := table.named(["rank", "position", "place"]):
        ranks = _numbers(table, ranked[0], "rank")
        ties = " Tied ranks keep the order of their rows." * (len(set(ranks)) < len(ranks))
        notes.append(f"The order is that of the rank column, lowest number first.{ties}")
        ranking = ranking.reordered(np.argsort(ranks, kind="stable").tolist())
    return ranking, notes


def _column(table: Table, *names: str) -> int:
    found = table.named(names)
    if len(found) != 1:
        raise InputError(
            f"A ranking needs one column named “{names[0]}”. The columns are "
            f"{quoted(table.names)}; name them name, score and group."
        )
    return found[0]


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
