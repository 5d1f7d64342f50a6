"""Reads a table's columns as yeses, scores and groups, and proposes which column is which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.ranking.columns import heading_words
from fairdash.stats.arrays import Floats
from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS, as_number, as_text, is_plain_number

MOST_MODELS = 10
MOST_GROUPS = 100
_YES_AND_NO = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "-1"))
# Words in a heading that suggest each role.
_OUTCOME = re.compile(
    r"outcome|label|actual|target|truth|true|recid\w*|repaid|default\w*|reoffend\w*"
)
_MODEL = re.compile(r"scores?|pred\w*|prob\w*|risk|decision|model|hat")
_GROUP = ("group", "race", "ethnicity", "sex", "gender", "age", "region", "area")
_MOST_PROPOSED_GROUPS = 12


@dataclass(frozen=True)
class Columns:
    """Which columns to audit, by name. `yes` has the value that means yes, where it is unclear."""

    outcome: str | None = None
    groups: Sequence[str] = ()
    models: Sequence[str] = ()
    yes: Mapping[str, str] = field(default_factory=dict)


def answers_in(table: Table, position: int) -> list[str]:
    """A column's distinct values, without blanks. Capitals make no difference."""
    values = {value.casefold(): value for value in table.values(position)}
    return [value for key, value in values.items() if key not in BLANKS]


def has_two_answers(table: Table, position: int) -> bool:
    # Counting the categories first spares a column of a million scores.
    is_short = len(table.columns[position].categories) < 20 and position not in table.numbers
    return is_short and len(answers_in(table, position)) <= 2


def plain_yes(answers: Sequence[str]) -> str | None:
    """The yes of a pair such as 1 and 0, if the answers leave no doubt which it is."""
    given = {answer.casefold() for answer in answers}
    return next((yes for yes, no in _YES_AND_NO if given <= {yes, no}), None)


def yeses(table: Table, position: int, yes: object = None) -> Floats:
    """1 for a yes, 0 for a no, and NaN for a blank."""
    name = quoted([table.names[position]])
    if not has_two_answers(table, position):
        raise InputError(
            f"{name} must hold just a yes and a no, but it has {quoted(table.values(position), 5)}."
        )
    answers = answers_in(table, position)
    wanted = plain_yes(answers) if yes is None else as_text(yes).casefold()
    if wanted is None:
        raise InputError(f"{name} holds {quoted(answers)}. Say which is the yes, with `yes`.")
    if yes is not None and wanted not in map(str.casefold, answers):
        raise InputError(f"{name} has no value {quoted([yes])}. Choose from {quoted(answers)}.")
    column = table.columns[position]
    texts = [text.casefold() for text in column.categories]
    codes = [np.nan if text in BLANKS else float(text == wanted) for text in texts]
    return np.asarray(np.array(codes)[column.codes])


def scores(table: Table, position: int) -> Floats:
    """Each row's number, or NaN for a blank."""
    column = table.columns[position]
    texts = column.categories
    is_filled = (table.tally(position) > 0) & (texts != "")  # The heading is an unused category.
    try:
        numbers = texts.where(is_filled).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    except ValueError:  # Some are not plain numbers, so each is looked at by itself.
        numbers = _written_numbers(table, position)
    values: Floats = numbers[column.codes]
    if position in table.numbers:
        return np.where(np.isnan(table.numbers[position]), values, table.numbers[position])
    return values


def _written_numbers(table: Table, position: int) -> Floats:
    column = table.columns[position]
    name = quoted([table.names[position]])
    used = table.tally(position) > 0
    numbers = np.full(len(used), np.nan)
    with_commas = []
    for code, text in zip(np.flatnonzero(used), column.categories[used].tolist(), strict=True):
        if (number := as_number(text)) is not None:
            numbers[code] = number
            with_commas += [text] if "," in text else []
        elif text.casefold() not in BLANKS:
            row = table.rows[np.argmax(column.codes == code)]
            raise InputError(
                f"{name} must hold scores, or just a yes and a no. Row {row} has {quoted([text])}."
            )
    if with_commas and not any(map(is_plain_number, with_commas)):
        raise InputError(
            f"In {name}, the comma in {quoted(with_commas[:1])} could mark decimals or thousands. "
            "Save the scores without it."
        )
    return numbers


def proposed_columns(table: Table) -> Columns:
    """The columns that their headings and values suggest. The author must confirm them."""
    filled = [position for position in range(len(table.names)) if table.tally(position).any()]
    outcomes = [position for position in filled if _could_be_the_outcome(table, position)]
    models = [position for position in filled if _could_be_a_model(table, position)]
    groups = [
        position
        for word in _GROUP
        for position in filled
        if word in heading_words(table.names[position])
        and position not in (*outcomes, *models)
        and len(table.columns[position].categories) <= _MOST_PROPOSED_GROUPS
    ]
    return Columns(
        table.names[outcomes[0]] if outcomes else None,
        [table.names[position] for position in groups[:1]],
        [table.names[position] for position in models[:MOST_MODELS]],
    )


def _is_headed(table: Table, position: int, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, heading_words(table.names[position])))


def _could_be_the_outcome(table: Table, position: int) -> bool:
    is_named = _is_headed(table, position, _OUTCOME) or table.names[position].casefold() == "y"
    return is_named and not _is_headed(table, position, _MODEL) and has_two_answers(table, position)


def _could_be_a_model(table: Table, position: int) -> bool:
    if not _is_headed(table, position, _MODEL):
        return False
    return has_two_answers(table, position) or _holds_numbers(table, position)


def looks_like_predictions(table: Table) -> bool:
    """Whether a table seems to have a true outcome and a model's scores, and not to be a survey."""
    columns = proposed_columns(table)
    is_named_briefly = all(
        len(name.split()) <= 3 for name in (columns.outcome or "", *columns.models)
    )
    return bool(columns.outcome and columns.models and is_named_briefly)


def _holds_numbers(table: Table, position: int) -> bool:
    first_rows = pd.unique(np.asarray(table.columns[position][:200]))
    filled = [text for text in first_rows if text.casefold() not in BLANKS]
    return bool(filled) and all(as_number(text) is not None for text in filled)
