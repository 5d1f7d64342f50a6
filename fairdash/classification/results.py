"""Many people's quiz results: the study's released files, or downloads from our own quiz."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.classification.checking import VIEWS, Answered, check
from fairdash.classification.elicitation import Elicitation, Step
from fairdash.classification.followers import ANSWERS
from fairdash.classification.notions import NOTIONS, PEOPLE, Floats
from fairdash.classification.questions import Question
from fairdash.classification.short_quiz import ShortQuiz, check_answers
from fairdash.errors import InputError, quoted
from fairdash.origin import Origin
from fairdash.tables.export import stated_origin
from fairdash.tables.table import Table
from fairdash.tables.text import as_number

NONE = "none"
VERSION_COLUMN = "fairdash_quiz"
# A download's version says which quiz it is from: the paper's procedure, or the short quiz.
PAPER_VERSION, SHORT_VERSION = 1, 2
_OWN_ID = re.compile(r"q[0-9a-f]{10}")  # The id that a download gets, unless it is from a room.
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
    # A row a participant. Where the answers themselves are known, `told` has the view that the quiz
    # named, or NONE. The four beliefs are those of the study's method, if its procedure was used.
    people: pd.DataFrame
    scenario: str | None = None

    @property
    def has_beliefs(self) -> bool:
        return set(NOTIONS) <= set(self.people) and bool(self.people[NOTIONS[0]].notna().all())

    def told(self) -> pd.DataFrame:
        """Count the participants by the view that each was told. Every notion has a row."""
        counts = self.people["told"].value_counts().reindex([*VIEWS[:-1], NONE], fill_value=0)
        table = counts.rename_axis("notion").reset_index(name="participants")
        return table.assign(share=table["participants"] / len(self.people))

    def notions(self, threshold: float) -> "pd.Series[str]":
        """Give each participant's matched notion, or `NONE` if no belief is above `threshold`."""
        beliefs = self.people[list(NOTIONS)]
        return beliefs.idxmax(axis=1).where(beliefs.max(axis=1) > threshold, NONE).astype(str)

    def matches(self, threshold: float) -> pd.DataFrame:
        """Count the participants who are matched to each notion."""
        counts = self.notions(threshold).value_counts().reindex([*NOTIONS, NONE], fill_value=0)
        table = counts.rename_axis("notion").reset_index(name="participants")
        return table.assign(share=table["participants"] / len(self.people))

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
    answered = [(step.question, step.answer) for step in steps]
    name = participant or _own_id(scenario, quiz.seed, quiz.answers)
    table = _answer_table(PAPER_VERSION, name, scenario, quiz.seed, answered, explanations)
    return table.join(pd.DataFrame([step.posterior for step in steps]))


def short_quiz_table(
    quiz: ShortQuiz, scenario: str, explanations: Sequence[str], participant: str | None = None
) -> pd.DataFrame:
    """Like `quiz_table`, for the short quiz. An answer of "S" is "about the same"."""
    name = participant or _own_id(scenario, quiz.seed, quiz.answers)
    return _answer_table(SHORT_VERSION, name, scenario, quiz.seed, quiz.answered, explanations)


def _own_id(scenario: str, seed: int, answers: str) -> str:
    return "Q" + hashlib.sha256(f"{scenario} {seed} {answers}".encode()).hexdigest()[:10]


def _answer_table(
    version: int, name: str, scenario: str, seed: int, answered: Answered, reasons: Sequence[str]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            VERSION_COLUMN: version,
            "participant": name,
            "scenario": scenario,
            "seed": seed,
            "question": number,
            **{
                part: "".join("NY"[label] for label in labels)
                for part, labels in vars(question).items()
            },
            "more_discriminatory": answer,
            "explanation": reason,
        }
        for number, ((question, answer), reason) in enumerate(
            zip(answered, reasons, strict=True), 1
        )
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
    quiz = ["version", "seed", "participant"]
    rows = rows.drop_duplicates(["kind", *quiz, "question"])
    sets = []
    for (kind, scenario), part in rows.sort_values("question").groupby(["kind", "scenario"]):
        quizzes = _without_partial_ones([answers for _, answers in part.groupby(quiz)])
        people = pd.DataFrame(map(_person, quizzes))
        origin = Origin("Simulated" if kind == "Simulated" else "Observed", f"quiz, {scenario}")
        sets.append(Results(origin, people, str(scenario)))
    return sets


def _without_partial_ones(quizzes: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Drop each download that another continues. Two people with one link differ in an answer."""
    sides_by_start: dict[tuple[int, str], set[str]] = {}
    described = []
    for quiz in quizzes:
        first = quiz.iloc[0]
        sides = "".join(answer for _, answer in quiz["answer"])
        others = sides_by_start.setdefault((first["version"], first["seed"]), set())
        is_a_download = bool(_OWN_ID.fullmatch(first["participant"]))
        if is_a_download:
            others.add(sides)
        described.append((quiz, sides, others if is_a_download else set()))
    return [
        quiz
        for quiz, sides, others in described
        if not any(other != sides and other.startswith(sides) for other in others)
    ]


def _person(quiz: pd.DataFrame) -> dict[str, object]:
    last = quiz.iloc[-1]
    weigh = check if last["version"] == PAPER_VERSION else check_answers
    return {
        **{notion: last.get(notion, np.nan) for notion in NOTIONS},
        "explanation": " | ".join(text for text in quiz["explanation"] if text),
        "told": weigh(list(quiz["answer"])).clear or NONE,
    }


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
    if versions not in ({str(PAPER_VERSION)}, {str(SHORT_VERSION)}):
        raise InputError(
            f"“{table.name}” is in quiz format {quoted(sorted(versions))}, and this fairdash reads "
            f"format {PAPER_VERSION} or {SHORT_VERSION}, one to a file. Upgrade fairdash."
        )
    version = int(versions.pop())
    rows = pd.DataFrame(index=range(len(table)))
    if version == PAPER_VERSION:
        rows = _beliefs(table, _numbers(table, NOTIONS), NOTIONS)
    return rows.assign(
        version=version,
        kind=stated_origin(table).kind,
        answer=pd.Series(_answers(table, "AB" if version == PAPER_VERSION else ANSWERS)),
        question=_numbers(table, ["question"])[:, 0],
        **{
            name: _cells(table, name) for name in ("participant", "seed", "scenario", "explanation")
        },
    )


def _answers(table: Table, possible: Iterable[str]) -> Answered:
    answers = []
    columns = (_cells(table, name) for name in ("truth", "a", "b", "more_discriminatory"))
    for row, *parts, side in zip(table.rows, *columns, strict=True):
        if side.upper() not in tuple(possible) or not all(map(_LABELS.fullmatch, parts)):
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
