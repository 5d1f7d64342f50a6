"""Says how many answers some ratings hold, and from how many people."""

from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import counted


def sample_size(ratings: Ratings) -> str:
    """Words such as "600 ratings from 200 participants"."""
    return size_in_words(ratings, len(ratings) // rows_an_answer(ratings), ratings.participants)


def size_in_words(ratings: Ratings, answers: int, participants: int) -> str:
    """Like `sample_size`, for a part of the ratings that has these counts."""
    return f"{counted(answers, answer_noun(ratings))} from {counted(participants, 'participant')}"


def answer_noun(ratings: Ratings) -> str:
    """What one answer is called: a rating, a score, an answer, a choice or a profile."""
    if ratings.kind == "choice":
        return "choice" if ratings.options else "profile"
    if ratings.kind == "continuous":
        return "score" if ratings.composite else "answer"
    return "rating"


def rows_an_answer(ratings: Ratings) -> int:
    """A choice among named options has a row for each option. Any other answer has one row."""
    return len(ratings.levels(ratings.options)) if ratings.options else 1
