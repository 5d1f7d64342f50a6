"""The answers to one question of a paced room, by version of the question and by round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import Chart, Spec
from fairdash.rooms.charts.comparison import (
    quantity_of,
    question_note,
    range_of_estimates,
    with_baseline,
)
from fairdash.rooms.questionnaire import Levels, Questionnaire
from fairdash.rooms.results import RoomResults

FIRST = "At first"
AGAIN = "Asked again"
ROOM = "This room"


@dataclass(frozen=True)
class Version:
    """What one condition was asked, or all of them if they read the same."""

    name: str
    levels: Levels  # Those of its case, by which the baseline's rows are found.
    rounds: Mapping[str, RoomResults]  # Only the rounds in which somebody answered it.


@dataclass(frozen=True)
class Rounds:
    """A question's answers: those of the `ROOM`, or those at `FIRST` and when asked `AGAIN`."""

    by_name: Mapping[str, RoomResults]

    @property
    def last(self) -> str:
        return list(self.by_name)[-1]

    @property
    def questionnaire(self) -> Questionnaire:
        questionnaire = self.by_name[self.last].programme.questionnaire
        assert questionnaire
        return questionnaire

    @cached_property
    def quantity(self) -> Quantity:
        ratings = self.by_name[self.last].ratings()
        assert ratings
        return quantity_of(ratings)

    @cached_property
    def versions(self) -> list[Version]:
        programme = self.by_name[self.last].programme
        answered = {item for results in self.by_name.values() for item in results.answers["item"]}
        items = [item for item in programme.cases if item in answered]
        items_by_version: dict[str, list[str]] = {}
        for item, name in zip(items, programme.version_names(items), strict=True):
            items_by_version.setdefault(name, []).append(item)
        return [
            Version(name, programme.cases[its_items[0]].levels, self._of_items(its_items))
            for name, its_items in items_by_version.items()
        ]

    @property
    def opening(self) -> str:
        """How a title starts."""
        return "Asked again," if self.last == AGAIN else "In this room,"

    def title(self, table: pd.DataFrame) -> str:
        """A title on the share or the mean. The table has the columns name, who, estimate and n."""
        quantity = self.quantity
        latest = table[table["who"] == self.last]
        if len(self.versions) > 1:
            estimates = range_of_estimates(quantity, latest.assign(participants=latest["n"]))
            return f"{self.opening} the {estimates}"
        shown = dict(zip(table["who"], map(quantity.short, table["estimate"]), strict=True))
        title = f"{self.opening} the {quantity.what} is {shown[self.last]}"
        if FIRST in shown:
            title += f"; at first it was {shown[FIRST]}"
        return with_caveat(title, int(latest["n"].iloc[0]), "this vote")

    def chart(
        self, title: str, key: Sequence[str], spec: Spec, table: pd.DataFrame, has_study: bool
    ) -> Chart:
        """Put the question and any caveat about the study around a figure. `key` explains it."""
        baseline = self.questionnaire.baseline if has_study else None
        sentences = [*question_note(self.quantity, self.questionnaire), *key]
        if baseline and baseline.caveat:
            sentences.append(baseline.caveat)
        origin = with_baseline(self.quantity.origin, baseline)
        return Chart(title, " ".join(sentences), spec, table, origin)

    def _of_items(self, items: Sequence[str]) -> dict[str, RoomResults]:
        rounds = {}
        for name, results in self.by_name.items():
            answers = results.answers[results.answers["item"].isin(items)]
            if len(answers):
                rounds[name] = replace(results, answers=answers)
        return rounds


def height_for(lines: int) -> int:
    """The height of a figure with this many rows, which has to fit on a projector."""
    return 90 + lines * max(24, min(80, 260 // lines))
