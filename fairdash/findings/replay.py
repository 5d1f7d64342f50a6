"""Checks a stored analysis against ratings, by answering its form from its own link.

A page that opens the link answers the same form in the same way. So a finding and the view that it
links to cannot differ.
"""

from collections.abc import Mapping, Sequence

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.form import NONE, Form, Options, default_option
from fairdash.analyses.registry import kinds_with_view
from fairdash.errors import InputError, quoted
from fairdash.ratings.structure import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.tables.text import as_number


def replayed(analysis: Analysis, ratings: Ratings) -> Analysis:
    """The analysis with every parameter stated, as a page would ask it of these ratings.

    Raises `InputError` if it has a setting that these ratings do not offer.
    """
    form = _LinkForm(ratings, analysis.link())
    for factor, levels in analysis.where.items():
        form.require("its filter", [factor], usable_factors(ratings))
        form.require(f"its filter on “{factor}”", levels, ratings.levels(factor))
        form.filters[factor] = list(levels)
    # New ratings can be of another kind of answer, for which the same view has another model.
    kinds = [type(analysis), *kinds_with_view(analysis.view, ratings)]
    return next((kind for kind in kinds if kind.applies(ratings)), kinds[0]).ask(form)


class _LinkForm(Form):
    """A form that takes its answers from a link, and refuses any that is not an option."""

    def __init__(self, ratings: Ratings, link: Mapping[str, Sequence[str]]) -> None:
        super().__init__(ratings)
        self._link = link

    def require(self, label: str, values: Sequence[str], options: Options) -> None:
        if absent := [value for value in values if value not in options]:
            raise InputError(f"These ratings do not offer {quoted(absent)} for {label}.")

    def _last_value(self, key: str) -> str | None:
        values = self._link.get(key)
        return values[-1] if values and values[-1] else None

    def one(
        self, label: str, key: str, options: Options, default: str | None = None, **_: object
    ) -> str:
        value = self._last_value(key)
        if value is None:
            return default_option(options, default)
        self.require(f"“{label}”", [value], options)
        return value

    def several(
        self,
        label: str,
        key: str,
        options: Options,
        default: Sequence[str],
        most: int,
        help: str | None = None,
        menu: str = "",
    ) -> list[str]:
        values = [value for value in self._link.get(key, default) if value != NONE]
        self.require(f"“{label}”", values, options)
        return values

    def chosen(self, key: str) -> Sequence[str]:
        return self._link.get(key, [])

    def ticks(
        self, label: str, key: str, options: Mapping[str, str], default: Sequence[str]
    ) -> list[str]:
        return self.several(label, key, list(options), default, len(options))

    def amount(self, label: str, key: str, highest: int, **_: object) -> float:
        number = as_number(self._last_value(key) or "0") or 0.0
        return min(max(number, 0.0), highest)

    def switch(self, label: str, key: str) -> bool:
        return self._last_value(key) == "true"
