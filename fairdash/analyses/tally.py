"""A plain count of choices, for people who are not a sample of anybody else, such as a room."""

from typing import Self

import pandas as pd

from fairdash.analyses.analysis import Analysis, Conclusion, Result
from fairdash.analyses.form import Form
from fairdash.charts.chart import Chart
from fairdash.charts.counts import count_bars
from fairdash.charts.palette import BLUE, GREY
from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.stats.near_ties import leaders
from fairdash.wording.claims import MOST_WORDS
from fairdash.wording.numbers import listed, listed_in_quotes
from fairdash.wording.sizes import sample_size

_HOW_SURE = (
    "These are counts of those who answered, and no estimate for anybody else. A lead that tossing "
    "coins could easily give is called a near tie."
)
_MOST_WORDS = MOST_WORDS - 4  # This leaves room for the measure's name.


class Tally(Analysis):
    """Counts how often each named option was chosen."""

    page = "Preferences"
    view = "tally"
    label = "The count"

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return bool(ratings.options)

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(where=form.filters)

    def answer(self, ratings: Ratings) -> Result:
        if not ratings.options:
            raise InputError("Only a choice among named options can be counted in this way.")
        by_option = ratings.frame.groupby(ratings.options)["rating"].sum()
        votes = {str(name): int(count) for name, count in by_option.items()}
        votes = dict(sorted(votes.items(), key=lambda pair: -pair[1]))
        ahead = leaders(votes)
        title = _headline(votes, ahead)
        verdict = f"{listed_in_quotes(ahead)} led" if ahead else title
        return Result(
            headline=title,
            ratings=ratings,
            draw=lambda: _chart(ratings, votes, ahead, title),
            warnings=ratings.set_aside,
            conclude=lambda _: Conclusion(title, _HOW_SURE, "", verdict),
        )


def _headline(votes: dict[str, int], ahead: list[str]) -> str:
    """`votes` has the most chosen option first."""
    total = sum(votes.values())
    if not ahead:
        return "Nobody chose any of these"
    counts = f"with {listed([f'{votes[name]:,}' for name in ahead])} of {total:,}"
    if len(ahead) > 1:
        tie = "tied" if len({votes[name] for name in ahead}) == 1 else "were nearly tied"
        by_name = f"{listed_in_quotes(ahead)} {tie}, {counts}"
        return (
            by_name
            if _is_short(by_name)
            else f"The first {len(ahead)} in the chart {tie}, {counts}"
        )
    lead = f"“{ahead[0]}” led, {counts}"
    for name, count in list(votes.items())[1:2]:
        if _is_short(longer := f"{lead}, against {count:,} for “{name}”"):
            return longer
    return lead


def _is_short(headline: str) -> bool:
    return len(headline.split()) <= _MOST_WORDS


def _chart(ratings: Ratings, votes: dict[str, int], ahead: list[str], title: str) -> Chart:
    table = pd.DataFrame({ratings.options: list(votes), "chosen": list(votes.values())})
    shown = {name: count for name, count in votes.items() if count} or votes
    colours = [BLUE if name in ahead else GREY for name in shown]
    drawn = count_bars(list(shown), list(shown.values()), sum(votes.values()), colours)
    origin = ratings.origin.about(measure="The count")
    return Chart(title, f"{sample_size(ratings)}.", drawn, table, origin)
