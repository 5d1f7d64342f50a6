"""Gathers a question that was exported as a column for each possible answer."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from fairdash.importing import platforms
from fairdash.tables.table import Codebook, Table, distinct, repeated
from fairdash.tables.text import as_number, categorical

_TICKED, _UNTICKED = "true", "false"


def gather_one_hot(table: Table) -> Table:
    """Turn each question that has a column for each answer into a single column.

    The question's first column gets its name and its answers, and the others become empty, so no
    column changes position. `Table.gathered` maps each old name to the column that has the answers.
    """
    parts = [_item_and_answer(table, position) for position in range(len(table.names))]
    names, columns, codebooks = list(table.names), list(table.columns), dict(table.codebooks)
    moved = {}
    for item, run in groupby(range(len(parts)), lambda position: parts[position][0]):
        positions = list(run)
        if not item or len(positions) < 2:
            continue
        ticks = [
            [v for v in table.values(position) if v.casefold() != _UNTICKED]
            for position in positions
        ]
        if max(map(len, ticks)) != 1:
            continue
        chosen = np.column_stack(
            [table.columns[position].isin(v) for position, v in zip(positions, ticks, strict=True)]
        )
        labels = [parts[position][1] for position in positions]
        answers = _answers(labels, ["".join(tick) for tick in ticks])
        if not answers or chosen.sum(axis=1).max() > 1:  # Several ticks in a row mean tick boxes.
            continue
        for position in positions:
            columns[position] = repeated("", len(table))
            moved[table.names[position]] = positions[0]
        codes = np.where(chosen.any(axis=1), chosen.argmax(axis=1), len(positions))
        columns[positions[0]] = categorical(codes, [*answers, ""])
        names[positions[0]] = distinct([*names, item])[-1]
        if all(map(str.isdecimal, answers)):  # A point that nobody chose is still on the scale.
            codebooks[positions[0]] = Codebook({answer: float(answer) for answer in answers})
    return replace(table, names=names, columns=columns, codebooks=codebooks, gathered=moved)


def _item_and_answer(table: Table, position: int) -> tuple[str, str]:
    """Read from a heading which question and which answer a column is for, or give two blanks."""
    name, question = table.names[position], table.descriptions.get(position, "")
    if len(table.columns[position].categories) > 8:
        return "", ""
    if match := platforms.pattern("answer_column").fullmatch(name[-1000:]):
        item, answer = (part for part in match.groups() if part is not None)
        return item, answer
    # A question may span its answers' columns, which are then named after them.
    spans = question and name != question and table.descriptions.get(0) != question
    is_code = re.fullmatch(r"\w*\d", name) and not name.isdecimal()
    if spans and not is_code:
        return question, name.removeprefix(f"{question} [").removesuffix("]")
    return "", ""


def _answers(labels: list[str], ticks: list[str]) -> list[str] | None:
    """Give the answer that a tick in each column stands for, or None if the cells are no ticks."""
    used = [(label, tick) for label, tick in zip(labels, ticks, strict=True) if tick]
    if all(tick.casefold() in (_TICKED, label.casefold()) for label, tick in used):
        answers = _answers_from_labels(labels)
    elif _are_codes([tick for _, tick in used]):
        answers = [
            label if not tick or tick == label else f"{tick} - {label}"
            for label, tick in zip(labels, ticks, strict=True)
        ]
    else:
        return None
    return answers if len(set(answers)) == len(answers) else None


def _answers_from_labels(labels: list[str]) -> list[str]:
    """Use the labels' numbers if all have one, as in "option_3", and else their words."""
    numbers = [re.fullmatch(r"\D*[_ ](\d+)|(\d+)", label) for label in labels]
    if all(numbers):
        return [match[1] or match[2] for match in numbers if match]
    return [label.replace("_", " ") for label in labels]


def _are_codes(ticks: list[str]) -> bool:
    """Whether each column is ticked with a number of its own."""
    are_numbers = all(as_number(tick) is not None for tick in ticks)
    return are_numbers and len(ticks) > 1 and len(set(ticks)) == len(ticks)
