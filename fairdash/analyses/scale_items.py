"""How well the items of a scale agree with each other."""

import math
from typing import Self

from fairdash.analyses.analysis import Analysis, Conclusion, Result
from fairdash.analyses.form import Form
from fairdash.analyses.scripts import methods
from fairdash.charts.basic import bars
from fairdash.charts.chart import Chart
from fairdash.charts.palette import BLUE, ORANGE
from fairdash.origin import Origin
from fairdash.ratings.composite import LOWEST_ACCEPTABLE_ALPHA, Reliability
from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import fixed

_WEAK_CORRELATION = 0.3
_LIMITS = "Alpha shows that the items agree. It does not show that they measure what was intended."


class ScaleItems(Analysis):
    """Cronbach's alpha, and each item's correlation with the rest."""

    page = "Preferences"
    view = "items"
    label = "The scale's items"
    takes_filters = False

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        return ratings.composite is not None

    @classmethod
    def ask(cls, form: Form) -> Self:
        return cls()

    def answer(self, ratings: Ratings) -> Result:
        reliability = ratings.reliability
        verb = "hang together" if reliability.hangs_together else "do not hang together"
        verdict = f"The {len(reliability.items)} items of “{ratings.measure}” {verb}"
        if math.isnan(reliability.alpha):
            title = f"Cronbach's alpha cannot be computed for “{ratings.measure}”"
            how_sure = "There are too few answers, or they do not vary."
        else:
            title = f"{verdict}: Cronbach's alpha is {fixed(reliability.alpha)}"
            how_sure = (
                f"Its 95% interval is {fixed(reliability.low)} to {fixed(reliability.high)}, from "
                f"all {reliability.n:,} scores."
            )
        return Result(
            headline=title,
            ratings=ratings,
            draw=lambda: _chart(ratings, reliability, title, how_sure),
            sentences=[how_sure, *_weak_items(reliability)],
            small_print=_LIMITS,
            methods=methods(ratings),
            conclude=lambda _: _conclusion(ratings, f"{title}. {how_sure}", verdict),
        )


def _conclusion(ratings: Ratings, figures: str, verdict: str) -> Conclusion:
    reliability = ratings.reliability
    agreed = "agreed well enough" if reliability.hangs_together else "did not agree well enough"
    claim = (
        f"Answers to the {len(reliability.items)} questions on “{ratings.measure}” "
        f"{agreed} to be averaged into one score"
    )
    needed = f"That measure of agreement should reach {LOWEST_ACCEPTABLE_ALPHA}."
    return Conclusion(claim, f"{figures} {needed}", _LIMITS, verdict)


def _weak_items(reliability: Reliability) -> list[str]:
    sentences = []
    for item, correlation in zip(
        reliability.items["item"], reliability.items["item_rest"], strict=True
    ):
        if correlation < -_WEAK_CORRELATION:
            sentences.append(f"“{item}” runs against the others. Check whether it is reversed.")
        elif correlation < _WEAK_CORRELATION:
            sentences.append(f"“{item}” has little in common with the others.")
    return sentences


def _chart(ratings: Ratings, reliability: Reliability, title: str, how_sure: str) -> Chart:
    items = reliability.items
    shown = items.assign(
        item=items["item"].mask(items["reversed"], "Reversed: " + items["item"]),
        length=items["item_rest"].clip(lower=0).fillna(0),
    )
    labels = [
        fixed(correlation) if math.isnan(alpha) else f"{fixed(correlation)} (alpha {fixed(alpha)})"
        for correlation, alpha in zip(items["item_rest"], items["alpha_without"], strict=True)
    ]
    colours = [BLUE if value >= _WEAK_CORRELATION else ORANGE for value in items["item_rest"]]
    subtitle = f"Each item's correlation with the rest, and alpha without that item. {how_sure}"
    # The items' answers are those of the whole study, whatever filter the ratings have.
    origin = Origin(ratings.origin.kind, ratings.origin.name).about(measure="The scale's items")
    return Chart(
        title, subtitle, bars(shown, "item", "length", colours, labels=labels), items, origin
    )
