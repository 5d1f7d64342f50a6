"""Responses that a researcher may want to leave out."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.ratings.codes import code_and_label
from fairdash.tables.table import Table
from fairdash.tables.text import as_number, as_text

Mask = NDArray[np.bool_]
_YES, _NO = {"true", "1", "yes", "wahr", "verdadero"}, {"false", "0", "no", "falsch", "falso"}


def previews(table: Table) -> Mask:
    """Qualtrics marks previews, tests and spam by word or by code."""
    marks = {"survey preview", "survey test", "spam", "preview", "test"}
    if table.named(["Finished", "DistributionChannel", "ResponseId"]):
        marks |= {"1", "2", "8", "9", "17"}
    return _where(table, ["Status", "ResponseType"], marks.__contains__) | _where(
        table, ["DistributionChannel"], {"preview", "test"}.__contains__
    )


def unfinished(table: Table) -> Mask:
    if table.named(["Finished"]):
        return _where(table, ["Finished"], _NO.__contains__)
    return _where(table, ["Progress"], lambda text: (as_number(text) or 0) < 100) | _where(
        table, ["submitdate", "Date submitted"], lambda text: text in ("", "n")
    )


def failed_attention(table: Table, checks: Mapping[str, object]) -> Mask:
    """A check that was left blank is failed."""
    failed = np.zeros(len(table), dtype=bool)
    for name, right in checks.items():
        at, wanted = table.position(name, "attention check"), as_text(right).casefold()
        accepted = _YES if wanted == "true" else {wanted}
        passing = [
            value
            for value in table.values(at)
            if accepted & {value.casefold(), as_text(code_and_label(value)[0])}
        ]
        if not passing:
            raise InputError(
                f"Nobody answered {quoted([right])} to the check {quoted([name])}. Its answers "
                f"are {quoted(table.values(at))}."
            )
        failed |= ~table.columns[at].isin(passing)
    return failed


def _where(table: Table, names: list[str], test: Callable[[str], bool]) -> Mask:
    if not (found := table.named(names)):
        return np.zeros(len(table), dtype=bool)
    column = table.columns[found[0]]
    return column.isin([value for value in column.categories if test(value.casefold())])


FINDERS = {"previews": previews, "unfinished": unfinished}
REASONS = {"previews": "Previews, tests and spam", "unfinished": "Unfinished responses"}
