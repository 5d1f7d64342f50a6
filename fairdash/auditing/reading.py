"""Goes through a table of predictions once, and counts the people in each group."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.auditing.columns import (
    MOST_GROUPS,
    MOST_MODELS,
    Columns,
    answers_in,
    has_two_answers,
    plain_yes,
    scores,
    yeses,
)
from fairdash.auditing.counts import Counts
from fairdash.auditing.result import Audit, Sweep, Sweeps
from fairdash.errors import InputError, quoted
from fairdash.importing.files.frames import from_frame
from fairdash.importing.files.loading import WITH_SCORES, Source, load_table
from fairdash.origin import Origin
from fairdash.stats.arrays import Floats
from fairdash.tables.export import ORIGIN_COLUMN, stated_origin
from fairdash.tables.table import Table
from fairdash.tables.text import BLANKS, as_levels, as_number, as_text, look_alikes

CROSSED_BY = " · "
_MOST_THRESHOLDS = 200
_RARE = 0.5  # Chances that all lie under this need finer steps than hundredths.


def audit(
    source: Source,
    *,
    outcome: str,
    group: str | Sequence[str],
    models: str | Sequence[str],
    threshold: float | Mapping[str, float] | None = None,
    yes: Mapping[str, object] | None = None,
) -> Audit:
    """Measure how each model treats each group, by six notions of fairness.

    Args:
        source: A file or a DataFrame, with a row for each person.
        outcome: The column that says what truly happened.
        group: The column of groups, or two columns to cross.
        models: Up to ten columns, each with a model's scores or its yes-or-no decisions.
        threshold: A score from here up is a yes. Give one number, or one for each model by name.
            It can be left out for scores from 0 to 1, and is then 0.5.
        yes: For a column whose two values are not plainly a yes and a no, the one that is the yes.
    """
    columns = Columns(outcome, _as_list(group), _as_list(models), _as_texts(yes or {}))
    if isinstance(source, pd.DataFrame):
        rows = _rows_of_frame(source, columns)
    else:
        rows = _rows_of(load_table(source, WITH_SCORES), columns, {})
    if isinstance(threshold, Mapping) and (unknown := set(threshold) - set(columns.models)):
        raise InputError(f"There is a threshold for {quoted(sorted(unknown))}, which is no model.")
    counts = {}
    thresholds: dict[str, float | None] = {}
    for name, values in rows.values.items():
        asked = threshold.get(name) if isinstance(threshold, Mapping) else threshold
        cut = None if name in rows.decisions else _threshold(name, values, asked)
        counts[name] = rows.counts(values >= (0.5 if cut is None else cut), 2)
        thresholds[name] = cut
    return Audit(rows.groups, counts, thresholds, rows.origin, rows.notes)


def sweeps_of(table: Table, columns: Columns) -> Sweeps:
    """Count each model's decisions at up to about 200 thresholds."""
    rows = _rows_of(table, columns, {})
    models = {}
    for name, values in rows.values.items():
        if name in rows.decisions:
            models[name] = Sweep(None, rows.counts(values >= 0.5, 2)[None])
            continue
        cuts = _thresholds_to_offer(values)
        reached = rows.counts(np.searchsorted(cuts, values, side="right"), len(cuts) + 1)
        noes = reached.cumsum(axis=-1)[..., :-1]
        counts = np.stack([noes, reached.sum(axis=-1, keepdims=True) - noes], axis=-1)
        middle = 0.5 if _are_chances(values) and values.max() > _RARE else np.median(values)
        start = min(int(np.searchsorted(cuts, middle)), len(cuts) - 1)
        models[name] = Sweep(cuts, np.moveaxis(counts, 2, 0), start)
    return Sweeps(rows.groups, models, rows.origin, rows.notes)


@dataclass(frozen=True, eq=False)
class _Rows:
    """The rows that have every value."""

    groups: list[str]
    kind: NDArray[np.intp]  # Twice the group's position, plus 1 if the outcome is a yes.
    values: dict[str, Floats]  # By model.
    decisions: set[str]  # The models that give decisions, and not scores.
    origin: Origin
    notes: list[str]

    def counts(self, bins: NDArray[np.intp] | NDArray[np.bool_], size: int) -> Counts:
        """How many people are in each of `size` bins, by group and outcome."""
        total = np.bincount(self.kind * size + bins, minlength=2 * len(self.groups) * size)
        return total.reshape(len(self.groups), 2, size)


def _rows_of_frame(frame: pd.DataFrame, columns: Columns) -> _Rows:
    """A column of numbers is used as it is, since turning a million scores into text is slow."""
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    headings = from_frame("DataFrame", frame.iloc[:1].reset_index(drop=True))
    numbers = {}
    as_text_too = [headings.position(name, "group") for name in columns.groups]
    as_text_too += [headings.position(columns.outcome or "", "outcome")]
    for name in columns.models:
        position = headings.position(name, "model")
        column = frame.iloc[:, position]
        if column.dtype.kind in "iuf" and name not in columns.yes:
            numbers[name] = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            as_text_too.append(position)
    kept = sorted({*as_text_too, *headings.named([ORIGIN_COLUMN])})
    table = from_frame("DataFrame", frame.iloc[:, kept].reset_index(drop=True))
    return _rows_of(replace(table, names=[headings.names[each] for each in kept]), columns, numbers)


def _rows_of(table: Table, columns: Columns, numbers: Mapping[str, Floats]) -> _Rows:
    _require_usable(columns)
    assert columns.outcome
    notes = list(table.notes)
    outcome_at = table.position(columns.outcome, "outcome")
    outcome = yeses(table, outcome_at, columns.yes.get(columns.outcome))
    codes, groups = _groups(table, columns.groups, notes)
    values, decisions = {}, set()
    for name in columns.models:
        values[name] = numbers[name] if name in numbers else _model_values(table, name, columns)
        if np.isinf(values[name]).any():
            raise InputError(f"{quoted([name])} has an endless score. Give finite numbers.")
        if not ((values[name] != 0) & (values[name] != 1) & ~np.isnan(values[name])).any():
            decisions.add(name)
    blanks = {columns.outcome: np.isnan(outcome), " or ".join(columns.groups): codes < 0}
    blanks |= {name: np.isnan(each) for name, each in values.items()}
    if with_blanks := [name for name, is_blank in blanks.items() if is_blank.any()]:
        is_whole = ~np.logical_or.reduce([blanks[name] for name in with_blanks])
        if not is_whole.any():
            raise InputError(f"Every row has a blank in {quoted(with_blanks)}. Check the columns.")
        notes.append(
            f"Rows left out for every model, as they have a blank in {quoted(with_blanks)}: "
            f"{int((~is_whole).sum()):,}."
        )
        outcome, codes = outcome[is_whole], codes[is_whole]
        values = {name: each[is_whole] for name, each in values.items()}
    is_used = np.bincount(codes, minlength=len(groups)) > 0
    groups = [name for name, used in zip(groups, is_used, strict=True) if used]
    _require_groups(groups, columns.groups)
    kind = 2 * (is_used.cumsum() - 1)[codes] + (outcome == 1)
    return _Rows(groups, kind, values, decisions, stated_origin(table), notes)


def _model_values(table: Table, name: str, columns: Columns) -> Floats:
    position = table.position(name, "model")
    if name in columns.yes or needs_no_threshold(table, position):
        return yeses(table, position, columns.yes.get(name))
    return scores(table, position)


def needs_no_threshold(table: Table, position: int) -> bool:
    """Whether a column holds decisions. Two numbers such as 0.2 and 0.7 are scores."""
    if not has_two_answers(table, position):
        return False
    answers = answers_in(table, position)
    return plain_yes(answers) is not None or any(as_number(text) is None for text in answers)


def _groups(
    table: Table, names: Sequence[str], notes: list[str]
) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's position among the groups, or -1 for a blank, and the groups' names."""
    codes = np.zeros(len(table), dtype=np.intp)
    is_blank = np.zeros(len(table), dtype=bool)
    groups = [""]
    for name in names:
        position = table.position(name, "group")
        if position in table.numbers:
            raise InputError(
                f"{quoted([name])} has thousands of numbers. Choose a column of groups."
            )
        levels, merged = as_levels(table.columns[position])
        if merged:
            notes.append(f"The group {quoted(merged)} joined a spelling in another letter case.")
        labels = levels.categories.tolist()
        _require_few(labels, [name])
        if alike := look_alikes(labels):
            raise InputError(
                f"In {quoted([name])}, the groups {quoted(alike)} look alike. If they are one "
                "group, spell it one way. If not, give them names that differ more."
            )
        is_blank |= np.array([*(label.casefold() in BLANKS for label in labels), True])[
            levels.codes
        ]
        codes = codes * len(labels) + levels.codes
        groups = [
            f"{one}{CROSSED_BY}{other}" if one else other for one in groups for other in labels
        ]
    return np.where(is_blank, -1, codes), groups


def _require_usable(columns: Columns) -> None:
    if not columns.outcome:
        raise InputError("Choose the column that says what truly happened.")
    if not 1 <= len(columns.groups) <= 2:
        raise InputError("Choose one column of groups, or two to cross.")
    if not 1 <= len(columns.models) <= MOST_MODELS:
        raise InputError(f"Choose from 1 to {MOST_MODELS} models, not {len(columns.models):,}.")
    named = [columns.outcome, *columns.groups, *columns.models]
    if twice := [name for name in dict.fromkeys(named) if named.count(name) > 1]:
        raise InputError(f"{quoted(twice)} is chosen twice. A column can have only one role.")
    if unknown := [name for name in columns.yes if name not in (columns.outcome, *columns.models)]:
        raise InputError(f"There is a yes for {quoted(unknown)}, which is no outcome or model.")


def _require_few(groups: Sequence[str], names: Sequence[str]) -> None:
    if len(groups) > MOST_GROUPS:
        raise InputError(
            f"{quoted(names)} gives {len(groups):,} groups, and the limit is {MOST_GROUPS}. Merge "
            "some, or check that this is the group column."
        )


def _require_groups(groups: Sequence[str], names: Sequence[str]) -> None:
    _require_few(groups, names)
    if len(groups) < 2:
        raise InputError(f"{quoted(names)} has only one group, so there is nobody to compare.")


def _threshold(name: str, values: Floats, asked: object) -> float:
    if asked is None and _are_chances(values):
        return 0.5
    if asked is None:
        raise InputError(
            f"The scores in {quoted([name])} run from {values.min():g} to {values.max():g}. Say "
            "from which score the answer is a yes, with `threshold`."
        )
    if not isinstance(asked, int | float | np.number) or not math.isfinite(asked):
        raise InputError(f"A threshold is a number, not {quoted([asked])}.")
    return float(asked)


def _are_chances(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def _thresholds_to_offer(values: Floats) -> Floats:
    """Hundredths for chances, every score if there are few, and otherwise round numbers."""
    if _are_chances(values) and values.max() > _RARE:
        return np.arange(101) / 100
    distinct = np.unique(values)
    if len(distinct) <= _MOST_THRESHOLDS:
        return distinct
    lowest, highest = float(values.min()), float(values.max())
    narrowest = (highest - lowest) / _MOST_THRESHOLDS
    digits = -math.floor(math.log10(narrowest))
    step = next(size for size in (1, 2, 5, 10) if size * 10.0**-digits >= narrowest) * 10.0**-digits
    steps = range(math.floor(lowest / step), math.ceil(highest / step) + 1)
    return np.array([round(count * step, digits) for count in steps])


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _as_texts(values: Mapping[str, object]) -> dict[str, str]:
    return {name: as_text(value) for name, value in values.items()}
