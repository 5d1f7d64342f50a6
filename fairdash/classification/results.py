"""Many people's quiz results: the study's released files, or downloads from our own quiz."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.classification.checking import Answered, check
from fairdash.classification.elicitation import Elicitation, Step
from fairdash.classification.notions import NOTIONS, PEOPLE, Floats
from fairdash.classification.questions import Question
from fairdash.errors import InputError, quoted
from fairdash.origin import Origin
from fairdash.tables.export import stated_origin
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

NONE = "none"
VERSION_COLUMN = "fairdash_quiz"
VERSION = 1
_LABELS = re.compile(f"[YN]{{{PEOPLE}}}", re.IGNORECASE)
_TUPLE_ORDER = ("EP", "FDP", "FNP", "DP")
_RANDOM_RUN_COLUMNS = (
    "Equal Demographic Parity",
    "Equal Accuracy",
    "Equal False Discovery",
    "Equal False Negative",
)


@dataclass(frozen=True, eq=False)
class Results:
    """The final beliefs of a set of people who took the quiz."""

    origin: Origin
    # A row a participant: the four beliefs, their explanations and, where the answers themselves
    # are known, the view that the check finds clear, or NONE.
    people: pd.DataFrame
    scenario: str | None = None

    def notions(self, threshold: float) -> "pd.Series[str]":
        """Give each participant's matched notion, or `NONE` if no belief is above `threshold`."""
        beliefs = self.people[list(NOTIONS)]
        return beliefs.idxmax(axis=1).where(beliefs.max(axis=1) > threshold, NONE).astype(str)

    def matches(self, threshold: float) -> pd.DataFrame:
        """Count the participants who are matched to each notion."""
        counts = self.notions(threshold).value_counts().reindex([*NOTIONS, NONE], fill_value=0)
        table = counts.rename_axis("notion").reset_index(name="participants")
        return table.assign(share=table["participants"] / len(self.people))

    def doubted(self, threshold: float) -> int:
        """How many were matched to a notion that the check does not bear out."""
        notions = self.notions(threshold)
        return int(((notions != NONE) & (notions != self.people.get("checked", notions))).sum())

    def histogram(self) -> pd.DataFrame:
        """Count the participants by their final belief in each notion, in tenths."""
        rows = [
            (notion, tenth / 10, count)
            for notion in NOTIONS
            for tenth, count in enumerate(np.histogram(self.people[notion], 10, (0, 1))[0])
        ]
        return pd.DataFrame(rows, columns=["notion", "low", "participants"])


def quiz_table(
    quiz: Elicitation,
    scenario: str,
    explanations: Sequence[str],
    participant: str | None = None,
    further: Answered = (),
) -> pd.DataFrame:
    """Make the table that a quiz is downloaded as, with a row for each answer.

    Labels are written as Y and N, because a spreadsheet would drop a leading zero.

    The beliefs are the study's, so `further` answers leave them as they were.
    """
    steps = [*quiz.history, *(Step(*answer, quiz.posterior) for answer in further)]
    digest = hashlib.sha256(f"{scenario} {quiz.seed} {quiz.answers}".encode()).hexdigest()
    return pd.DataFrame(
        {
            VERSION_COLUMN: VERSION,
            "participant": participant or f"Q{digest[:10]}",
            "scenario": scenario,
            "seed": quiz.seed,
            "question": number,
            **{
                part: "".join("NY"[label] for label in labels)
                for part, labels in vars(step.question).items()
            },
            "more_discriminatory": step.answer,
            "explanation": explanation,
            **step.posterior,
        }
        for number, (step, explanation) in enumerate(zip(steps, explanations, strict=True), 1)
    )


def read_results(tables: Iterable[Table]) -> list[Results]:
    """Read a set of results from each of the study's files, and pool quiz downloads by scenario."""
    sets = []
    answers = []
    for table in tables:
        if table.named([VERSION_COLUMN]):
            answers.append(_quiz_answers(table))
        elif table.named(["Probability Tuple"]):
            sets.append(_released(table))
        elif table.named(_RANDOM_RUN_COLUMNS):
            people = _beliefs(table, _numbers(table, _RANDOM_RUN_COLUMNS), NOTIONS)
            sets.append(Results(Origin("Simulated", table.name), people.assign(explanation="")))
        else:
            raise InputError(
                f"“{table.name}” is neither a download from the quiz nor one of the study's "
                f"files, which have a “Probability Tuple”. Its columns are {quoted(table.names)}."
            )
    if answers:
        sets += _pooled(pd.concat(answers))
    return sets


def _pooled(rows: pd.DataFrame) -> list[Results]:
    """Make a set for each scenario from downloaded answers. A quiz given twice counts once."""
    rows = rows.assign(**{name: rows[name].str.casefold() for name in ("participant", "scenario")})
    rows = rows.drop_duplicates(["kind", "participant", "seed", "question"])
    sets = []
    for (kind, scenario), part in rows.sort_values("question").groupby(["kind", "scenario"]):
        quizzes = part.groupby(["participant", "seed"])
        people = quizzes[list(NOTIONS)].last()
        people["explanation"] = quizzes["explanation"].agg(_joined)
        people["checked"] = quizzes["answer"].agg(_clear_view)
        origin = Origin("Simulated" if kind == "Simulated" else "Observed", f"quiz, {scenario}")
        sets.append(Results(origin, people.reset_index(drop=True), str(scenario)))
    return sets


def _joined(explanations: Iterable[str]) -> str:
    return " | ".join(text for text in explanations if text)


def _clear_view(answers: Iterable[tuple[Question, str]]) -> str:
    return check(list(answers)).clear or NONE


def _released(table: Table) -> Results:
    """Read one of the study's files. Ids repeat in them, yet each row is a participant."""
    tuples = []
    for row, text in zip(table.rows, _cells(table, "Probability Tuple"), strict=True):
        tuples.append([as_number(part.strip()) for part in text.strip("()[] ").split(",")])
        if len(tuples[-1]) != len(NOTIONS) or None in tuples[-1]:
            raise InputError(
                f"In “{table.name}”, row {row} should have four probabilities in brackets, not "
                f"{quoted([text])}. Use the file as it was released."
            )
    people = _beliefs(table, np.array(tuples, dtype=float), _TUPLE_ORDER)
    explained = [
        position for position, name in enumerate(table.names) if name.casefold().startswith("expla")
    ]
    people["explanation"] = table.cells(explained[0]) if explained else ""
    return Results(Origin("Observed", table.name), people)


def _quiz_answers(table: Table) -> pd.DataFrame:
    versions = set(_cells(table, VERSION_COLUMN))
    if versions != {str(VERSION)}:
        raise InputError(
            f"“{table.name}” is in quiz format {quoted(sorted(versions))}, and this fairdash reads "
            f"format {VERSION}. Upgrade fairdash."
        )
    return _beliefs(table, _numbers(table, NOTIONS), NOTIONS).assign(
        kind=stated_origin(table).kind,
        answer=pd.Series(_answers(table)),
        question=_numbers(table, ["question"])[:, 0],
        **{
            name: _cells(table, name) for name in ("participant", "seed", "scenario", "explanation")
        },
    )


def _answers(table: Table) -> Answered:
    answers = []
    columns = (_cells(table, name) for name in ("truth", "a", "b", "more_discriminatory"))
    for row, *parts, side in zip(table.rows, *columns, strict=True):
        if side.upper() not in ("A", "B") or not all(map(_LABELS.fullmatch, parts)):
            raise InputError(
                f"In “{table.name}”, row {row} lacks its question or its answer. Download it again."
            )
        labels = (tuple(int(letter == "Y") for letter in part.upper()) for part in parts)
        answers.append((Question(*labels), side.upper()))
    return answers


def _cells(table: Table, name: str) -> list[str]:
    return table.cells(table.position(name, f"results in “{table.name}”"))


def _numbers(table: Table, names: Iterable[str]) -> Floats:
    numbers = np.array([[as_number(text) for text in _cells(table, n)] for n in names], float).T
    bad = table.rows[np.isnan(numbers).any(axis=1)]
    if bad.size:
        raise InputError(f"In “{table.name}”, row {bad[0]} lacks a number. Download it again.")
    return numbers


def _beliefs(table: Table, values: Floats, order: Sequence[str]) -> pd.DataFrame:
    """Check that each row is a set of probabilities, and put the notions in their usual order."""
    valid = ((values >= 0) & (values <= 1)).all(axis=1) & (np.abs(values.sum(axis=1) - 1) < 0.021)
    if not valid.all():
        raise InputError(
            f"In “{table.name}”, the four probabilities of row {table.rows[~valid][0]} should lie "
            "from 0 to 1 and add up to 1. Use the file as it was made."
        )
    return pd.DataFrame(values, columns=list(order))[list(NOTIONS)]
