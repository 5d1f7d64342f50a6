"""A room's answers in the forms that the rest of fairdash analyses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.classification.checking import check_of
from fairdash.classification.elicitation import quiz_after
from fairdash.classification.results import NONE, Results, quiz_table
from fairdash.origin import Origin
from fairdash.ratings.design import Design
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.table import Ratings, offset_of
from fairdash.rooms.programme import QUIZ, RANKING, SCENARIO, VOTE, VOTES, Programme
from fairdash.stats.summaries import wilson
from fairdash.studies.two_papers.notions.wording import ALGORITHMS
from fairdash.studies.two_papers.rankings.sample import as_sample
from fairdash.tables.table import distinct


@dataclass(frozen=True, eq=False)
class RoomResults:
    """Where a question was asked again, the totals are of the first answers."""

    programme: Programme
    answers: pd.DataFrame
    origin: Origin

    @cached_property
    def asked_again(self) -> "RoomResults":
        """The last round of each question that had several, as if it were the only one."""
        rounds = self.answers["round"]
        is_last = rounds == rounds.groupby(self.answers["step"]).transform("max")
        return replace(self, answers=self.answers[is_last & (rounds > 1)].assign(round=1))

    def by_round(self) -> dict[int, "RoomResults"]:
        """Each as if it were the only one."""
        rounds = sorted(set(self.answers["round"].tolist()))
        tables = (self.answers[self.answers["round"] == at].assign(round=1) for at in rounds)
        return {at: replace(self, answers=one) for at, one in zip(rounds, tables, strict=True)}

    def rating_rows(self) -> pd.DataFrame:
        """Each rating is the scale's own number, which may start from 0."""
        rows, rated = self._of(RANKING, SCENARIO), self.programme.rated
        assert rated
        levels = [self.programme.cases[item].levels for item in rows["item"].tolist()]
        table = pd.DataFrame(levels, rows.index, list(rated.factors))
        table.insert(0, "participant", _names(rows))
        table["rating"] = rows["answer"].astype(int) + offset_of(rated.scale)
        table[distinct([*table, "comment"])[-1]] = rows["comment"]
        return table

    def ratings(self) -> Ratings | None:
        if not self.programme.rated or (rows := self.rating_rows()).empty:
            return None
        if not (own := self.programme.own):
            return replace(as_sample(rows), notes=[], origin=self.origin)
        people = pd.Categorical(rows["participant"], rows["participant"].unique())
        rating = rows["rating"].to_numpy() - offset_of(own.scale)
        frame = pd.DataFrame({"participant": people, "rating": rating})
        for at, factor in enumerate(own.factors):
            order = list(dict.fromkeys(case.levels[at] for case in own.cases))
            frame[factor] = pd.Categorical(rows[factor], order).remove_unused_categories()
        design = Design(list(own.factors), is_stated=True)
        return Ratings(frame, list(own.scale), [], self.origin, design=design)

    def notions(self) -> Results | None:
        """Of the people who finished the quiz."""
        rows = [
            {**quiz_after(seed, given).posterior, "checked": check_of(seed, given).clear or NONE}
            for _, seed, given in self._finished_quizzes()
        ]
        people = pd.DataFrame(rows).assign(explanation="")
        return Results(self.origin, people, self.programme.story) if rows else None

    def quiz_rows(self) -> pd.DataFrame:
        story = self.programme.story
        tables = [
            quiz_table(quiz_after(seed, given), story, [""] * len(given), f"P{number}")
            for number, seed, given in self._finished_quizzes()
        ]
        return pd.concat(tables) if tables else pd.DataFrame()

    def votes(self) -> pd.DataFrame:
        """A row for each algorithm in each setting that has votes."""
        votes, rows = self._of(VOTE), []
        for setting in (setting for pair in self.programme.votes for setting in VOTES[pair]):
            cast = votes["answer"][votes["item"] == setting].tolist()
            rows += [(setting, one, cast.count(one), len(cast)) for one in ALGORITHMS if cast]
        table = pd.DataFrame(rows, columns=["setting", "algorithm", "votes", "voters"])
        share = (table["votes"] / table["voters"]).to_numpy(dtype=float)
        low, high = wilson(share, table["voters"].to_numpy(dtype=float))
        return table.assign(share=share, low=low, high=high)

    def every_answer(self) -> pd.DataFrame:
        """A room's own scenarios are given by name, and its ratings as people saw them."""
        table = self.answers.drop(columns=["number", "shown"]).assign(step=self.answers["step"] + 1)
        table.insert(0, "participant", _names(self.answers))
        if own := self.programme.own:
            rows = table[table["activity"] == SCENARIO]
            table.loc[rows.index, "item"] = [self.programme.cases[i].name for i in rows["item"]]
            table.loc[rows.index, "answer"] = [own.scale[int(one) - 1] for one in rows["answer"]]
        return table if self.programme.paced else table.drop(columns="round")

    def comments(self) -> pd.DataFrame:
        """Their rows of `answers`, and what each is `about`."""
        rows, rated = self.answers[self.answers["comment"] != ""], self.programme.rated
        about = [
            f"{self.programme.name_of(item)}, rated {_point(rated.scale, int(answer))}"
            + " when asked again" * (round > 1)
            for item, answer, round in rows[["item", "answer", "round"]].to_numpy()
            if rated
        ]
        return rows.assign(about=np.array(about, dtype=object))

    def _of(self, *activities: str) -> pd.DataFrame:
        return self.answers[
            self.answers["activity"].isin(activities) & (self.answers["round"] == 1)
        ]

    def _finished_quizzes(self) -> list[tuple[int, int, str]]:
        given: dict[tuple[int, int], str] = {}
        for number, seed, side in self._of(QUIZ)[["number", "seed", "answer"]].to_numpy():
            given[number, seed] = given.get((number, seed), "") + side
        return [
            (*who, sides) for who, sides in given.items() if len(sides) == self.programme.questions
        ]


def _point(scale: Sequence[str], rating: int) -> str:
    """ "4 of 6", or its words if it has no number."""
    code, top = (code_and_label(scale[at])[0] for at in (rating - 1, -1))
    return f"“{scale[rating - 1]}”" if code is None or top is None else f"{code:g} of {top:g}"


def _names(rows: pd.DataFrame) -> list[str]:
    return [f"P{number}" for number in rows["number"].tolist()]
