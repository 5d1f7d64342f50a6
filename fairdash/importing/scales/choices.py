"""Reads a choice: one answer among named options, or a mark on each row that was chosen."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import choice_tasks
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.scales.codes import spellings
from fairdash.importing.scales.inference import Scale
from fairdash.importing.settings.import_settings import Measure
from fairdash.ratings import vocabulary
from fairdash.ratings.table import CHOICE_SCALE
from fairdash.tables.export import LABEL_COLUMN
from fairdash.tables.table import Codebook, Table
from fairdash.tables.text import BLANKS, as_text, natural_key

MOST_OPTIONS = 30


def read_choice(
    table: Table,
    roles: Roles,
    positions: Sequence[int],
    answers: Collection[str],
    measure: Measure,
    book: Codebook,
) -> tuple[Scale, bool]:
    """Place each answer among the options, or on `CHOICE_SCALE`. The flag marks named options."""
    listed = {as_text(value).casefold() for value in measure.missing or ()}
    stated = [as_text(label) for label in measure.scale or ()]
    given = [
        answer
        for answer in answers
        if answer in stated
        or not (
            answer.casefold() in BLANKS
            or answer in book.missing
            or vocabulary.is_no_answer(answer)
            or listed & spellings(answer, book)
        )
    ]
    has_marks = choice_tasks.is_chosen_or_not(given)
    if measure.options is not None and not has_marks:
        raise InputError(
            f"With a row for each option, “{table.names[positions[0]]}” must be 1 for the chosen "
            f"row and 0 for the others, but it has {quoted(sorted(given), 6)}."
        )
    has_repeats = roles.participant is not None and (
        roles.columns[roles.participant].distinct < roles.columns[roles.participant].filled
    )
    if has_marks and len(positions) == 1 and (has_repeats or measure.options is not None):
        _require_one_chosen(table, roles, positions[0], measure)
        points = {answer: 2 if answer.casefold() in choice_tasks.CHOSEN else 1 for answer in given}
        return Scale(list(CHOICE_SCALE), points, []), False
    return _named_options(table.names[positions[0]], given, stated, book), True


def _named_options(column: str, given: list[str], stated: list[str], book: Codebook) -> Scale:
    """List the stated options, and then any others. Letter case makes no difference."""
    in_order = sorted(given, key=lambda answer: (book.codes.get(answer, 0), natural_key(answer)))
    options: dict[str, str] = {}
    for option in [*stated, *in_order]:
        options.setdefault(option.casefold(), option)
    if not 2 <= len(options) <= MOST_OPTIONS:
        raise InputError(
            f"A choice has 2 to {MOST_OPTIONS} options, but “{column}” has {len(options):,}: "
            f"{quoted(options.values(), 4)}. Choose another column or another kind of answer, or "
            "list the options as its scale."
        )
    keys = list(options)
    points = {answer: keys.index(answer.casefold()) + 1 for answer in given}
    labels = list(options.values())
    return Scale(labels, points, [f"The options were {quoted(labels, 12)}."])


def _require_one_chosen(table: Table, roles: Roles, position: int, measure: Measure) -> None:
    """Refuse marks that are separate yes-or-no answers, and not one choice among several rows."""
    if LABEL_COLUMN in table.names:
        return  # fairdash wrote this table, and a filter may have taken some of a task's rows.
    ids = roles.participant
    if ids is None:
        raise InputError("A choice among rows needs ids. Say which column holds the participant.")
    if measure.options is not None:
        options = table.columns[table.position(measure.options, "options")]
        filled = table.filled(position)
        shown = pd.crosstab(table.columns[ids].codes[filled], options.codes[filled]).to_numpy()
        if np.any(shown != shown[:, :1]):
            raise InputError(
                f"Some people lack a row for one of the options in {quoted([measure.options])}. If "
                "the options differed between tasks, leave out `options`, to read it as a conjoint."
            )
    has_tasks = choice_tasks.task_of_each_row(table, ids, position, may_decline=True) is not None
    if not has_tasks and not choice_tasks.has_even_shares(table, ids, position):
        raise InputError(
            f"“{table.names[position]}” is not a choice among rows, because the rows do not form "
            "tasks with one chosen in each. If each row is its own yes or no, read it as ordinal. "
            "If its values stand for two options, recode them as the options' names."
        )
