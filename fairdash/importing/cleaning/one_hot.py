"""Gathers a question that was exported as a column for each possible answer."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from fairdash.importing import platforms
from fairdash.tables.table import Codebook, Table, distinct, repeated
from fairdash.tables.text import as_number, categorical

_TICKED, _UNTICKED = "true", "false"


def gathered(table: Table) -> Table:
    """The first column of each such question gets its name and answers. None changes position."""
    parts = [_item_and_answer(table, at) for at in range(len(table.names))]
    names, columns, codebooks = list(table.names), list(table.columns), dict(table.codebooks)
    moved = {}
    for item, run in groupby(range(len(parts)), lambda at: parts[at][0]):
        ats = list(run)
        if not item or len(ats) < 2:
            continue
        ticks = [[v for v in table.values(at) if v.casefold() != _UNTICKED] for at in ats]
        if max(map(len, ticks)) != 1:
            continue
        chosen = np.column_stack(
            [table.columns[at].isin(v) for at, v in zip(ats, ticks, strict=True)]
        )
        labels = [parts[at][1] for at in ats]
        answers = _answers(labels, ["".join(tick) for tick in ticks])
        if not answers or chosen.sum(axis=1).max() > 1:  # several in a row are tick boxes
            continue
        for at in ats:
            columns[at], moved[table.names[at]] = repeated("", len(table)), ats[0]
        codes = np.where(chosen.any(axis=1), chosen.argmax(axis=1), len(ats))
        columns[ats[0]] = categorical(codes, [*answers, ""])
        names[ats[0]] = distinct([*names, item])[-1]
        if all(map(str.isdecimal, answers)):  # a point that nobody chose is still on the scale
            codebooks[ats[0]] = Codebook({answer: float(answer) for answer in answers})
    return replace(table, names=names, columns=columns, codebooks=codebooks, gathered=moved)


def _item_and_answer(table: Table, at: int) -> tuple[str, str]:
    name, question = table.names[at], table.descriptions.get(at, "")
    if len(table.columns[at].categories) > 8:
        return "", ""
    if found := platforms.pattern("answer_column").fullmatch(name[-1000:]):
        item, answer = (part for part in found.groups() if part is not None)
        return item, answer
    # A question may span its answers' columns, which are then named after them.
    spans = question and name != question and table.descriptions.get(0) != question
    is_code = re.fullmatch(r"\w*\d", name) and not name.isdecimal()
    return (
        (question, name.removeprefix(f"{question} [").removesuffix("]"))
        if spans and not is_code
        else ("", "")
    )


def _answers(labels: list[str], ticks: list[str]) -> list[str] | None:
    """What a tick in each column says. None if the cells are answers of their own."""
    used = [(label, tick) for label, tick in zip(labels, ticks, strict=True) if tick]
    if all(tick.casefold() in (_TICKED, label.casefold()) for label, tick in used):
        numbers = [re.fullmatch(r"\D*[_ ](\d+)|(\d+)", label) for label in labels]
        answers = (
            [n[1] or n[2] for n in numbers if n]
            if all(numbers)
            else [label.replace("_", " ") for label in labels]
        )
    elif (
        all(as_number(tick) is not None for _, tick in used)
        and len({t for _, t in used}) == len(used) > 1
    ):
        answers = [
            label if not tick or tick == label else f"{tick} - {label}"
            for label, tick in zip(labels, ticks, strict=True)
        ]
    else:
        return None
    return answers if len(set(answers)) == len(answers) else None
