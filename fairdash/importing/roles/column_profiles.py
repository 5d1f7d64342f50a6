"""Summarises each column: its heading, its commonest answers, and what kind of answers they are."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fairdash.importing.roles import headings
from fairdash.importing.scales.codes import means_no_answer
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS, as_number, name_key, without_formatting

# The kinds of answer that a column can hold:
# - "words": the words of a rating scale that `ratings.vocabulary` understands
# - "codes": small whole numbers, up to about 11
# - "slider": whole numbers up to 100
# - "numbers": any other numbers
# - "labels": a few different texts, which are on no known scale
# - "text": many different texts
Kind = Literal[
    "empty", "words", "codes", "slider", "yes or no", "numbers", "labels", "dates", "text"
]
_MOST_ANSWERS = 16
_SAMPLED = 200
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*")


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """The summary of one column, from which its role is decided."""

    position: int
    name: str
    question: str  # The question's text, or "" if the file gives only the name.
    words: tuple[str, str]  # The name and the question, each as `headings.words` gives it.
    counts: dict[str, int]  # The commonest answers, commonest first, without blanks.
    distinct: int  # How many different answers there are.
    filled: int  # How many rows have an answer.
    single_answers: int  # How many answers occur in only one row.
    kind: Kind
    subject: str  # What a worded scale is about, such as "fair" or "agree".
    codes: dict[int, int]  # How often each number on the scale was given.

    @property
    def heading(self) -> str:
        return self.question or without_formatting(self.name)

    @property
    def is_worded(self) -> bool:
        """Whether its heading is a sentence, and not only a short name."""
        return self.heading.count(" ") >= 3 or "?" in self.heading

    @property
    def commonest_share(self) -> float:
        """The share who gave the commonest answer."""
        return next(iter(self.counts.values()), 0) / max(self.filled, 1)

    def has_cue(self, cue: str) -> bool:
        """Whether the name or the question has one of the words that `headings.toml` lists for a
        cue.
        """
        return headings.has_cue(cue, *self.words)

    def mostly_matches(self, pattern: re.Pattern[str]) -> bool:
        """Whether the pattern matches more than half of the different answers."""
        return sum(bool(pattern.fullmatch(value)) for value in self.counts) > len(self.counts) / 2


def profile_columns(table: Table) -> list[ColumnProfile]:
    """Summarise every column of a table."""
    kinds: dict[frozenset[str], tuple[Kind, str]] = {}  # A grid's columns share their answers.
    return [_column(table, position, kinds) for position in range(len(table.names))]


def _column(
    table: Table, position: int, kinds: dict[frozenset[str], tuple[Kind, str]]
) -> ColumnProfile:
    tally, book = table.tally(position), table.codebooks.get(position)
    top = np.argsort(-tally, kind="stable")[: min(_SAMPLED, np.count_nonzero(tally))]
    counts: dict[str, int] = {}
    blanks = []
    for cell, count in zip(
        table.columns[position].categories.take(top), tally[top].tolist(), strict=True
    ):
        if cell.casefold() in BLANKS or (book and cell in book.missing):
            blanks.append(count)
        else:
            answer = without_formatting(cell)
            counts[answer] = counts.get(answer, 0) + count
    distinct = int(np.count_nonzero(tally)) - len(blanks)
    if (answers := frozenset(counts)) not in kinds:
        kinds[answers] = kind_of(list(counts))
    kind, subject = kinds[answers]
    codes = _code_counts(counts, kind) if kind in ("codes", "slider") else {}
    name, question = table.names[position], without_formatting(table.descriptions.get(position, ""))
    question = "" if name_key(question) == name_key(name) else question
    words = headings.words(without_formatting(name)), headings.words(question)
    single_answers = int((tally == 1).sum()) - blanks.count(1)
    filled = len(table) - sum(blanks)
    return ColumnProfile(
        position,
        name,
        question,
        words,
        counts,
        distinct,
        filled,
        single_answers,
        kind,
        subject,
        codes,
    )


def _code_counts(counts: dict[str, int], kind: Kind) -> dict[int, int]:
    """Count each number on the scale, leaving out the codes that stand for no answer."""
    codes: dict[int, int] = {}
    for answer, count in counts.items():
        code, label = code_and_label(answer)
        if code is None or vocabulary.is_no_answer(label):
            continue
        if kind == "slider" or not means_no_answer(abs(code)):
            codes[int(code)] = codes.get(int(code), 0) + count
    return codes


def kind_of(answers: list[str]) -> tuple[Kind, str]:
    """Classify a column by its distinct answers, and give the subject of a worded scale."""
    if not answers:
        return "empty", ""
    if all(map(_DATE.fullmatch, answers)):
        return "dates", ""
    if len(answers) <= _MOST_ANSWERS:
        return _kind_of_few_answers(answers)
    numbers = [as_number(answer) for answer in answers]
    if numbers.count(None) > 0.1 * len(numbers):
        return "text", ""
    return _kind_of_numbers([number for number in numbers if number is not None]), ""


def _kind_of_few_answers(answers: list[str]) -> tuple[Kind, str]:
    parsed = [pair for pair in map(code_and_label, answers) if not vocabulary.is_no_answer(pair[1])]
    codes = [code for code, _ in parsed if code is not None]
    words = _without_odd_words([label for _, label in parsed if label])
    subject = vocabulary.subject_of(words) if words and vocabulary.strengths(words) else ""
    if subject in ("yes or no", "yes", "true") or {*map(str.casefold, words)} == {"no"}:
        return "yes or no", ""
    if codes and (len(codes) == len(parsed) or (subject and not all(map(means_no_answer, codes)))):
        return _kind_of_numbers(codes), subject
    return ("words", subject) if subject else ("labels", "")


def _without_odd_words(words: list[str]) -> list[str]:
    """Overlook a few unknown words in a rating column. The author is asked about them later."""
    if not words or vocabulary.strengths(words):
        return words
    known = [word for word in words if vocabulary.is_answer(word)]
    return known if 2 * len(known) > len(words) else words


def _kind_of_numbers(numbers: list[float]) -> Kind:
    if any(number % 1 for number in numbers):
        return "numbers"
    large = [number for number in numbers if abs(number) > 11]
    if len(large) < len(numbers) and (
        all(map(means_no_answer, large)) or len(large) <= min(2, len(numbers) // 4)
    ):
        return "codes"
    return "slider" if all(abs(n) <= 100 or means_no_answer(n) for n in numbers) else "numbers"
