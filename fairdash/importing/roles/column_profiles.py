"""What can be seen of each column by itself: its heading, and the kind of answers under it."""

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

# A scale in "words" that are understood, in small "codes", or on a "slider"; other "numbers";
# "labels" that repeat; and "text" that does not.
Kind = Literal[
    "empty", "words", "codes", "slider", "yes or no", "numbers", "labels", "dates", "text"
]
_MOST_ANSWERS = 16
_SAMPLED = 200
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*")


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str
    question: str  # "" where the file has none apart from the name
    words: tuple[str, str]  # of the name and the question, as `headings` reads them
    counts: dict[str, int]  # the commonest answers, commonest first, without blanks
    distinct: int
    filled: int
    once: int  # answers that only one row gives
    kind: Kind
    subject: str  # what a scale's words are about
    codes: dict[int, int]  # how often each number on the scale was given

    @property
    def heading(self) -> str:
        return self.question or without_formatting(self.name)

    @property
    def is_worded(self) -> bool:
        """Whether its heading is a sentence, and not only a short name."""
        return self.heading.count(" ") >= 3 or "?" in self.heading

    @property
    def agreement(self) -> float:
        """The share who gave the commonest answer."""
        return next(iter(self.counts.values()), 0) / max(self.filled, 1)

    def says(self, cue: str) -> bool:
        return headings.says(cue, *self.words)

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(value)) for value in self.counts) > len(self.counts) / 2


def columns_of(table: Table) -> list[Column]:
    kinds: dict[frozenset[str], tuple[Kind, str]] = {}  # a grid's columns have the same answers
    return [_column(table, at, kinds) for at in range(len(table.names))]


def _column(table: Table, at: int, kinds: dict[frozenset[str], tuple[Kind, str]]) -> Column:
    tally, book = table.tally(at), table.codebooks.get(at)
    top = np.argsort(-tally, kind="stable")[: min(_SAMPLED, np.count_nonzero(tally))]
    counts: dict[str, int] = {}
    blanks = []
    for cell, count in zip(
        table.columns[at].categories.take(top), tally[top].tolist(), strict=True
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
    codes: dict[int, int] = {}
    for answer, count in counts.items() if kind in ("codes", "slider") else ():
        code, label = code_and_label(answer)
        if code is None or vocabulary.is_no_answer(label):
            continue
        if kind == "slider" or not means_no_answer(abs(code)):
            codes[int(code)] = codes.get(int(code), 0) + count
    name, question = table.names[at], without_formatting(table.descriptions.get(at, ""))
    question = "" if name_key(question) == name_key(name) else question
    words = headings.words(without_formatting(name)), headings.words(question)
    once = int((tally == 1).sum()) - blanks.count(1)
    filled = len(table) - sum(blanks)
    return Column(at, name, question, words, counts, distinct, filled, once, kind, subject, codes)


def kind_of(answers: list[str]) -> tuple[Kind, str]:
    """Of distinct answers, with the subject of their words."""
    if not answers:
        return "empty", ""
    if all(map(_DATE.fullmatch, answers)):
        return "dates", ""
    if len(answers) > _MOST_ANSWERS:
        numbers = [as_number(answer) for answer in answers]
        if numbers.count(None) > 0.1 * len(numbers):
            return "text", ""
        return _kind_of_numbers([number for number in numbers if number is not None]), ""
    parsed = [pair for pair in map(code_and_label, answers) if not vocabulary.is_no_answer(pair[1])]
    codes = [code for code, _ in parsed if code is not None]
    words = [label for _, label in parsed if label]
    if words and not vocabulary.strengths(words):
        # With a stray word, it is still a rating column; reading it will ask about the word.
        known = [word for word in words if vocabulary.is_answer(word)]
        words = known if 2 * len(known) > len(words) else words
    subject = vocabulary.subject_of(words) if words and vocabulary.strengths(words) else ""
    if subject in ("yes or no", "yes", "true") or {*map(str.casefold, words)} == {"no"}:
        return "yes or no", ""
    if codes and (len(codes) == len(parsed) or (subject and not all(map(means_no_answer, codes)))):
        return _kind_of_numbers(codes), subject
    return ("words", subject) if subject else ("labels", "")


def _kind_of_numbers(numbers: list[float]) -> Kind:
    if any(number % 1 for number in numbers):
        return "numbers"
    large = [number for number in numbers if abs(number) > 11]
    if len(large) < len(numbers) and (
        all(map(means_no_answer, large)) or len(large) <= min(2, len(numbers) // 4)
    ):
        return "codes"
    return "slider" if all(abs(n) <= 100 or means_no_answer(n) for n in numbers) else "numbers"
