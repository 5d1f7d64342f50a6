"""Who took part: how many people gave each answer about themselves, or were in each condition."""

from typing import Self

import pandas as pd

from fairdash.analyses.analysis import Analysis, Conclusion, Result
from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart
from fairdash.charts.palette import BLUE
from fairdash.ratings.structure import determines, varies, varying_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.participants import who_took_part
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, percent, spanning
from fairdash.wording.sizes import rows_an_answer

_MOST_ROWS = 14  # This limits the chart only. Its table has every row.


class Participants(Analysis):
    """Counts the participants by their answers about themselves, or else by condition."""

    page = "Preferences"
    view = "participants"
    label = "Who took part"

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls(where=form.filters)

    def answer(self, ratings: Ratings) -> Result:
        table = who_took_part(ratings)
        has_traits = not table.empty
        if not has_traits:
            conditions = _conditions(ratings)
            if conditions:
                table = who_took_part(ratings, conditions)
        rows = ratings.frame.groupby("participant").size()
        per_person = spanning((rows // rows_an_answer(ratings)).tolist())
        noun = "simulated participant" if ratings.origin.kind == "Simulated" else "participant"
        title = f"The ratings come from {counted(ratings.participants, noun)}"
        if ratings.kind == "choice" and not ratings.options:
            each = f"chose among {per_person} profiles in all"
        else:
            possible = measure_of(ratings).possible_answers
            times = "once" if per_person == "1" else f"{per_person} times"
            each = f"answered {times}, {possible}"
        how_sure = f"These are counts, not estimates. Each participant {each}."
        limits = "" if has_traits else "The answers say nothing more of who took part."
        return Result(
            headline=title,
            ratings=ratings,
            draw=None if table.empty else lambda: _chart(ratings, table, title),
            warnings=ratings.set_aside,
            reason=limits,
            conclude=lambda _: Conclusion(title, how_sure, limits, "A count of the participants"),
        )


def _conditions(ratings: Ratings) -> list[str]:
    """The between-participant factors, without any that an earlier one determines."""
    between = [f for f in varying_factors(ratings) if varies(ratings, f) == "between"]
    return [
        factor
        for index, factor in enumerate(between)
        if not any(determines(ratings, earlier, factor) for earlier in between[:index])
    ]


def _chart(ratings: Ratings, table: pd.DataFrame, title: str) -> Chart:
    """Bars for as many whole questions as fit in `_MOST_ROWS` rows, and for at least one."""
    rows_so_far = table.groupby("about", sort=False).size().cumsum()
    fitting = rows_so_far.index[: max(int((rows_so_far <= _MOST_ROWS).sum()), 1)]
    shown = table[table["about"].isin(fitting)]
    shown = shown.assign(about=shown["about"].map(brief(fitting.tolist())))
    labels = [
        f"{n:,} ({percent(share)})"
        for n, share in zip(shown["people"], shown["share"], strict=True)
    ]
    drawn = bars(shown, "answer", "share", [BLUE] * len(shown), labels=labels, panels="about")
    subtitle = "Each person counts once."
    if table is ratings.totals:
        subtitle += " Answers that fewer than five people gave are not shown."
    if more := len(rows_so_far) - len(fitting):
        subtitle += f" The table has {counted(more, 'more question')}."
    return Chart(title, subtitle, drawn, table, ratings.origin.about(measure="Who took part"))
