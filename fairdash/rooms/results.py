"""A room's answers, in the forms that the rest of fairdash analyses."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairdash.classification.results import Results
from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.table import CHOICE_SCALE, Ratings, offset_of
from fairdash.rooms.programme import MODELS, QUIZ, VOTE, Programme
from fairdash.rooms.questionnaire import SCENARIO, Questionnaire
from fairdash.rooms.quizzes import RoomQuiz, story_key
from fairdash.stats.summaries import wilson
from fairdash.tables.table import distinct
from fairdash.wording.vote import ALGORITHMS


@dataclass(frozen=True, eq=False)
class RoomResults:
    """A room's answers. Where a question was asked again, totals count only the first round."""

    programme: Programme
    answers: pd.DataFrame  # With the columns `store.ANSWER_COLUMNS`.
    origin: Origin

    @cached_property
    def asked_again(self) -> "RoomResults":
        """The last round of each question that had several, as if it were the only round."""
        rounds = self.answers["round"]
        is_last = rounds == rounds.groupby(self.answers["step"]).transform("max")
        return self._as_only_round(is_last & (rounds > 1))

    def by_round(self) -> dict[int, "RoomResults"]:
        """The results of each round, as if it were the only round."""
        rounds = self.answers["round"]
        return {number: self._as_only_round(rounds == number) for number in sorted(set(rounds))}

    def rating_rows(self) -> pd.DataFrame:
        """A table to download, with a row for each answer.

        A rating is the scale's own number, which may start from 0, or else the option chosen.
        """
        questionnaire = self.programme.questionnaire
        assert questionnaire
        rows = self._first_round(questionnaire.activity)
        levels = [self.programme.cases[item].levels for item in rows["item"].tolist()]
        table = pd.DataFrame(levels, rows.index, list(questionnaire.factors))
        table.insert(0, "participant", _participant_names(rows))
        table["rating"] = _as_given(questionnaire, rows["answer"])
        comment_column = distinct([*table, "comment"])[-1]  # A factor may be called "comment".
        table[comment_column] = rows["comment"]
        return table

    def ratings(self) -> Ratings | None:
        """The ratings to analyse, or None if there are none yet."""
        questionnaire = self.programme.questionnaire
        if not questionnaire:
            return None
        rows = self._first_round(questionnaire.activity)
        if rows.empty:
            return None
        names = _participant_names(rows)
        frame = pd.DataFrame(
            {
                "participant": pd.Categorical(names, list(dict.fromkeys(names))),
                "rating": rows["answer"].astype(float if questionnaire.ends else int).to_numpy(),
            }
        )
        case_indices = pd.Index(questionnaire.items).get_indexer(pd.Index(rows["item"]))
        for column in questionnaire.rating_columns:
            levels = [column.by_case[index] for index in case_indices]
            factor = pd.Categorical(levels, list(column.levels))
            frame[column.name] = factor.remove_unused_categories()
        varied = list(questionnaire.design or questionnaire.factors)
        scale = list(questionnaire.scale)
        if options := questionnaire.option_factor:
            frame = row_for_each_option(frame, options, scale)
            varied, scale = [options, *varied], list(CHOICE_SCALE)
        return Ratings(
            frame,
            scale,
            [],
            self.origin,
            design=Design(varied, is_stated=True),
            kind=questionnaire.kind,
            ends=questionnaire.ends,
            options=options,
        )

    def notions(self) -> Results | None:
        """The notions of those who finished the quiz, or None if nobody has."""
        rows = [quiz.result for quiz in self.finished_quizzes.values()]
        return Results(self.origin, pd.DataFrame(rows), story_key(self.programme)) if rows else None

    def quiz_rows(self) -> pd.DataFrame:
        """A table to download, with a row for each answer in each finished quiz."""
        tables = [quiz.table(f"P{number}") for number, quiz in self.finished_quizzes.items()]
        return pd.concat(tables) if tables else pd.DataFrame()

    def given(self, activity: str, item: str = "", round: int = 1) -> dict[int, str]:
        """The answers to one question, by participant number."""
        rows = self.answers[
            (self.answers["activity"] == activity) & (self.answers["round"] == round)
        ]
        rows = rows[rows["item"] == item]
        return dict(zip(rows["number"].tolist(), rows["answer"].tolist(), strict=True))

    def model_votes(self) -> list[dict[int, str]]:
        """Each round of the vote among models that anybody took part in."""
        rounds = self.answers.loc[self.answers["activity"] == MODELS, "round"]
        return [self.given(MODELS, round=number) for number in sorted(set(rounds))]

    def votes(self) -> pd.DataFrame:
        """A row for each algorithm in each setting that has votes."""
        votes = self._first_round(VOTE)
        rows = []
        for setting in self.programme.vote_settings:
            cast = votes["answer"][votes["item"] == setting].tolist()
            if cast:
                rows += [(setting, name, cast.count(name), len(cast)) for name in ALGORITHMS]
        table = pd.DataFrame(rows, columns=["setting", "algorithm", "votes", "voters"])
        share = (table["votes"] / table["voters"]).to_numpy(dtype=float)
        low, high = wilson(share, table["voters"].to_numpy(dtype=float))
        return table.assign(share=share, low=low, high=high)

    def every_answer(self) -> pd.DataFrame:
        """A table to download. It gives scenarios by name, and their ratings by their labels."""
        table = self.answers.drop(columns=["number", "shown"]).assign(step=self.answers["step"] + 1)
        table.insert(0, "participant", _participant_names(self.answers))
        rows = table[table["activity"] == SCENARIO]
        if self.programme.questionnaire and len(rows):
            labels = self.programme.questionnaire.answers
            cases = self.programme.cases
            table.loc[rows.index, "item"] = [cases[item].name for item in rows["item"]]
            table.loc[rows.index, "answer"] = [
                labels.get(answer, answer) for answer in rows["answer"]
            ]
        has_rounds = self.programme.paced or self.programme.decision
        return table if has_rounds else table.drop(columns="round")

    def comments(self) -> pd.DataFrame:
        """The answers that have a comment, with a column `about` that names case and rating."""
        rows = self.answers[self.answers["comment"] != ""]
        about = [self._about(*row) for row in rows[["item", "answer", "round"]].to_numpy()]
        return rows.assign(about=np.array(about, dtype=object))

    def _about(self, item: str, answer: str, round: int) -> str:
        assert self.programme.questionnaire
        rating = _in_words(self.programme.questionnaire, answer)
        when = " when asked again" if round > 1 else ""
        return f"{self.programme.name_of(item)}, {rating}{when}"

    def _as_only_round(self, is_included: "pd.Series[bool]") -> "RoomResults":
        return replace(self, answers=self.answers[is_included].assign(round=1))

    def _first_round(self, activity: str) -> pd.DataFrame:
        return self.answers[(self.answers["activity"] == activity) & (self.answers["round"] == 1)]

    @cached_property
    def finished_quizzes(self) -> dict[int, RoomQuiz]:
        """The quiz of each participant who finished it, by their number."""
        sides_of: dict[tuple[int, int], str] = defaultdict(str)
        for number, seed, side in self._first_round(QUIZ)[["number", "seed", "answer"]].to_numpy():
            sides_of[number, seed] += side
        quizzes = {
            number: RoomQuiz(self.programme, seed, sides)
            for (number, seed), sides in sides_of.items()
        }
        return {number: quiz for number, quiz in quizzes.items() if quiz.is_over}


def _as_given(questionnaire: Questionnaire, answers: "pd.Series[str]") -> "pd.Series[Any]":
    if questionnaire.kind == "choice":
        return answers.map(questionnaire.answers)
    if questionnaire.kind == "continuous":
        return answers.astype(float)
    return answers.astype(int) + offset_of(questionnaire.scale)


def row_for_each_option(frame: pd.DataFrame, factor: str, options: list[str]) -> pd.DataFrame:
    """Repeat each choice for every option, with a rating of 1 for the one that was chosen."""
    rows = frame.loc[frame.index.repeat(len(options))].reset_index(drop=True)
    codes = np.tile(np.arange(len(options)), len(frame))
    rows["rating"] = (rows["rating"] == codes + 1).astype(int)
    rows.insert(2, factor, pd.Series(pd.Categorical.from_codes(codes, pd.Index(options))))
    return rows


def _in_words(questionnaire: Questionnaire, answer: str) -> str:
    """Such as "rated 4 of 6". A point with no number, or an option, is given by its label."""
    if questionnaire.kind == "continuous":
        return f"answered {answer}"
    label = questionnaire.answers[answer]
    if questionnaire.kind == "choice":
        return f"chose “{label}”"
    number, _ = code_and_label(label)
    highest, _ = code_and_label(questionnaire.scale[-1])
    if number is None or highest is None:
        return f"rated “{label}”"
    return f"rated {number:g} of {highest:g}"


def _participant_names(rows: pd.DataFrame) -> list[str]:
    return [f"P{number}" for number in rows["number"].tolist()]
