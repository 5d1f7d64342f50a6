"""A room's answers in the forms that the rest of fairdash analyses."""

from dataclasses import dataclass, replace
from functools import lru_cache

import pandas as pd

from fairdash.classification.elicitation import Elicitation
from fairdash.classification.notions import NOTIONS
from fairdash.classification.results import Results, quiz_table
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import wilson
from fairdash.studies.published import CELL
from fairdash.studies.sample import as_sample
from fairdash.workshop.programme import ANSWERS, QUIZ, RANKING, VOTE, VOTES, Programme


@dataclass(frozen=True, eq=False)
class RoomResults:
    programme: Programme
    answers: pd.DataFrame
    origin: Origin

    def rating_rows(self) -> pd.DataFrame:
        rows = self._of(RANKING)
        table = pd.DataFrame([item.split("|") for item in rows["item"]], rows.index, CELL)
        table.insert(0, "participant", [f"P{number}" for number in rows["number"]])
        return table.assign(rating=rows["answer"].astype(int), comment=rows["comment"])

    def ratings(self) -> Ratings | None:
        rows = self.rating_rows()
        return replace(as_sample(rows), notes=[], origin=self.origin) if len(rows) else None

    def notions(self) -> Results | None:
        """Of the people who finished the quiz."""
        beliefs = [_beliefs(seed, given) for _, seed, given in self._finished_quizzes()]
        people = pd.DataFrame(beliefs, columns=list(NOTIONS)).assign(explanation="")
        return Results(self.origin, people, self.programme.story) if beliefs else None

    def quiz_rows(self) -> pd.DataFrame:
        tables = [
            quiz_table(
                Elicitation(seed, given), self.programme.story, [""] * len(given), f"P{number}"
            )
            for number, seed, given in self._finished_quizzes()
        ]
        return pd.concat(tables) if tables else pd.DataFrame()

    def votes(self) -> pd.DataFrame:
        """A row for each algorithm in each setting that has votes."""
        votes, rows = self._of(VOTE), []
        for setting in (setting for pair in self.programme.votes for setting in VOTES[pair]):
            cast = votes["answer"][votes["item"] == setting].tolist()
            rows += [(setting, one, cast.count(one), len(cast)) for one in ANSWERS[VOTE] if cast]
        table = pd.DataFrame(rows, columns=["setting", "algorithm", "votes", "voters"])
        share = (table["votes"] / table["voters"]).to_numpy(dtype=float)
        low, high = wilson(share, table["voters"].to_numpy(dtype=float))
        return table.assign(share=share, low=low, high=high)

    def every_answer(self) -> pd.DataFrame:
        table = self.answers.drop(columns=["number", "shown"]).assign(step=self.answers["step"] + 1)
        table.insert(0, "participant", [f"P{number}" for number in self.answers["number"]])
        return table

    def _of(self, activity: str) -> pd.DataFrame:
        return self.answers[self.answers["activity"] == activity]

    def _finished_quizzes(self) -> list[tuple[int, int, str]]:
        given: dict[tuple[int, int], str] = {}
        for number, seed, side in self._of(QUIZ)[["number", "seed", "answer"]].to_numpy():
            given[number, seed] = given.get((number, seed), "") + side
        return [
            (*who, sides) for who, sides in given.items() if len(sides) == self.programme.questions
        ]


@lru_cache(maxsize=2_000)
def _beliefs(seed: int, given: str) -> tuple[float, ...]:
    return tuple(Elicitation(seed, given).posterior.values())
