"""The tidy table that every analysis starts from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash.errors import InputError, quoted
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite, Reliability
from fairdash.ratings.design import Design
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.text import as_number, as_text

Kind = Literal["ordinal", "continuous", "choice"]
CHOICE_SCALE = ["Not chosen", "Chosen"]
LONGEST_MEANING = 60
_MOST_WORDS_OF_MEANING = 8
_KEPT = "Only these were kept: "


@dataclass(frozen=True, eq=False)
class Ratings:
    """A study's ratings, with a row for each rating.

    The columns of `frame` are `participant`, `rating`, the factors, and then any covariates.
    Participants and factors are categorical text. Every category is in use, and they are in display
    order. Where a factor was left blank, it is missing.

    What `rating` and `scale` hold depends on the `kind` of answer:

    - "ordinal": a point of the scale, from 1 to K. `scale` has the K labels.
    - "continuous": the number as it was given, or a composite's score. If the lowest and highest
      possible answers are known, they are `ends`, and `scale` has their two labels. Otherwise
      `scale` is empty.
    - "choice": 1 if the option or profile in this row was chosen, and 0 if not. `scale` is
      `CHOICE_SCALE`. A choice among named options has a row for each option, and `options` is the
      factor that names them. In a conjoint, each row is a profile, and `options` is "".

    `meaning` holds the author's everyday words. For ordinal ratings, they say what somebody above
    the middle of the scale did: "found it fair". For continuous ones they name the number: "trust".
    For a conjoint they name the profiles: "applicants".
    """

    frame: pd.DataFrame
    scale: list[str]
    notes: list[str]
    origin: Origin
    kept: Mapping[str, list[str]] = field(default_factory=dict)  # The filters that were applied.
    traits: frozenset[str] = frozenset()  # The factors that are about the person.
    measure: str = ""
    siblings: Mapping[str, "Ratings"] = field(default_factory=dict)  # Every measure, this one too.
    design: Design = field(default_factory=Design)
    former_names: FormerNames = field(default_factory=FormerNames)
    unticked: frozenset[str] = frozenset()  # A study holds these only if its design names them.
    keeps_ids: bool = False  # Otherwise they are replaced when a study is saved.
    released: Sequence[str] = ()  # The columns outside the design that readers get too.
    is_for_readers: bool = False
    totals: pd.DataFrame | None = None  # In the readers' copy, the counts of who took part.
    kind: Kind = "ordinal"
    ends: tuple[float, float] | None = None
    options: str = ""
    composite: Composite | None = None  # The items, if each rating is the mean of several.
    meaning: str = ""

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        answers = f"{len(self.scale)} points" if self.kind == "ordinal" else self.kind
        return (
            f"<Ratings: {len(self):,} from {self.participants:,} participants, "
            f"{answers}, factors {self.factors}, {self.origin}>"
        )

    @property
    def factors(self) -> list[str]:
        return list(self._coded)[1:]

    @property
    def participants(self) -> int:
        return len(self._coded["participant"].categories)

    @property
    def offset(self) -> int:
        """What turns a rating back into the scale's own number: -1 if it runs from 0 to 10."""
        return offset_of(self.scale) if self.kind == "ordinal" else 0

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """Each rating in its measure's own numbers, whatever its kind."""
        return np.asarray(self.frame["rating"].to_numpy(dtype=float) + self.offset)

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest possible `values`. They are infinite if they are not known."""
        if self.kind == "ordinal":
            return 1 + self.offset, len(self.scale) + self.offset
        if self.kind == "choice":
            return 0, 1
        return self.ends or (-np.inf, np.inf)

    @property
    def reliability(self) -> Reliability:
        """Cronbach's alpha and the items' statistics, for a scale of several items."""
        if not self.composite:
            raise InputError(
                "These ratings are not a scale of several items. Name its items in `composites`."
            )
        return self.composite.reliability

    @cached_property
    def covariates(self) -> list[str]:
        return [
            str(name)
            for name, kind in self.frame.dtypes.items()
            if kind.kind == "f" and name != "rating"
        ]

    @property
    def measures(self) -> list[str]:
        """Everything that was rated, where the file has more than one."""
        return list(self.siblings)

    def measuring(self, measure: str) -> "Ratings":
        """The same study's ratings of another measure, on its own scale."""
        if measure not in self.siblings:
            choices = f"Choose from {quoted(self.measures, 20)}." if self.siblings else ""
            raise InputError(f"The ratings have no measure {quoted([measure])}. {choices}".strip())
        sibling = self.siblings[measure]
        # Measures can have different factors: only a choice has its options, for one.
        filters = {name: levels for name, levels in self.kept.items() if name in sibling.factors}
        return sibling.where(**filters)

    def each_measure(self) -> dict[str, "Ratings"]:
        """Give each measure's ratings by name, except those that a filter has left empty."""
        by_name = {}
        for name in self.measures:
            with suppress(InputError):
                by_name[name] = self if name == self.measure else self.measuring(name)
        return by_name or {self.measure: self}

    def for_each_measure(self, change: Callable[["Ratings"], "Ratings"]) -> "Ratings":
        """Apply a change to these ratings and to those of every other measure."""
        siblings: dict[str, Ratings] = {}
        for name, ratings in self.siblings.items():
            siblings[name] = replace(change(ratings), siblings=siblings)
        if self.siblings.get(self.measure) is self:
            return siblings[self.measure]
        return replace(change(self), siblings=siblings)

    def with_meanings(self, meanings: Mapping[str, str]) -> "Ratings":
        """Give measures, by name, their everyday words. Any other measure keeps its own."""
        tidy = {name: " ".join(words.split()).rstrip(".") for name, words in meanings.items()}
        for words in tidy.values():
            if len(words) > LONGEST_MEANING or len(words.split()) > _MOST_WORDS_OF_MEANING:
                raise InputError(
                    f"{quoted([words])} is too long for a headline. Use at most "
                    f"{_MOST_WORDS_OF_MEANING} words and {LONGEST_MEANING} characters."
                )
        if all(
            each.meaning == tidy.get(name, each.meaning)
            for name, each in self.each_measure().items()
        ):
            return self
        return self.for_each_measure(
            lambda each: replace(each, meaning=tidy.get(each.measure, each.meaning))
        )

    def levels(self, factor: str) -> list[str]:
        """The values that a factor takes here, in display order."""
        self.require([factor])
        return list(self._levels[factor])

    def codes(self, column: str) -> NDArray[np.intp]:
        """Each rating's participant, or level of a factor, as a number from 0; −1 if blank."""
        return np.asarray(self._coded[column].codes, dtype=np.intp)

    def numbers(self, column: str) -> NDArray[np.float64]:
        """A covariate, or a factor whose levels are all numbers; NaN if blank."""
        if column in self.covariates:
            return self.frame[column].to_numpy(dtype=float)
        if column not in self.numeric:
            choices = f"Choose from {quoted(self.numeric, 20)}." if self.numeric else ""
            raise InputError(
                f"The ratings have no column of numbers {quoted([column])}. {choices}".strip()
            )
        values = np.array([*map(as_number, self._levels[column]), np.nan], dtype=float)
        return values[self.codes(column)]

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that `numbers` can give."""
        return self.covariates + [
            factor
            for factor, levels in self._levels.items()
            if levels and all(as_number(level) is not None for level in levels)
        ]

    def where(self, /, **levels: object) -> "Ratings":
        """The ratings at the given level, or any of a list of levels, of each factor."""
        self.require(levels)
        keep = np.ones(len(self), dtype=bool)
        kept = dict(self.kept)
        for factor, wanted in levels.items():
            if isinstance(wanted, str) or not isinstance(wanted, Iterable):
                wanted = [wanted]
            names = [as_text(value) for value in wanted]
            known = self.levels(factor)
            if unknown := [name for name in names if name not in known]:
                raise InputError(
                    f"{quoted([factor])} has no level {quoted(unknown)}. "
                    f"Choose from {quoted(known, 20)}."
                )
            kept[factor] = names
            keep &= np.append(np.isin(known, names), False)[self._coded[factor].codes]
        if not keep.any():
            raise InputError("No rating matches all of these filters at once. Remove one.")
        if keep.all():
            return self
        description = " and ".join(
            f"{factor} “{'” or “'.join(names)}”" for factor, names in kept.items()
        )
        notes = [note for note in self.notes if not note.startswith(_KEPT)] + [
            f"{_KEPT}{description}."
        ]
        origin = self.origin.about(filter=description)
        return replace(self._rows(keep), notes=notes, origin=origin, kept=kept)

    def in_order(self, /, **levels: Sequence[str]) -> "Ratings":
        """`where`, with each factor's levels put in the order given."""
        filtered = self.where(**levels)
        frame = filtered.frame.copy(deep=False)
        for factor, order in levels.items():
            names = [
                name
                for name in dict.fromkeys(map(as_text, order))
                if name in filtered.levels(factor)
            ]
            frame[factor] = frame[factor].cat.reorder_categories(names)
        return replace(filtered, frame=frame)

    def complete(self, factors: Sequence[str], covariates: Sequence[str] = ()) -> "Ratings":
        """Keep the ratings that have a value in all these columns. `set_aside` counts the rest."""
        self.require(factors)
        blanks = {f: blank for f in factors if (blank := self._coded[f].codes < 0).any()}
        blanks |= {c: blank for c in covariates if (blank := np.isnan(self.numbers(c))).any()}
        if not blanks:
            return self
        blank = np.logical_or.reduce(list(blanks.values()))
        names = " or ".join(f"“{name}”" for name in blanks)
        if blank.all():
            raise InputError(f"Every rating here has a blank {names}. Choose another factor.")
        noun = "ratings" if blank.sum() > 1 else "rating"
        return self.without(blank, f"{blank.sum():,} {noun} with a blank {names}")

    def without(self, rows: NDArray[np.bool_], which: str) -> "Ratings":
        """Set aside the marked rows. `which` describes them, for the `set_aside` sentence."""
        parts = [self.origin.scope.get("set_aside"), which]
        description = ", and ".join(part for part in parts if part)
        return replace(self._rows(~rows), origin=self.origin.about(set_aside=description))

    @property
    def set_aside(self) -> list[str]:
        """A sentence, if any ratings were left out."""
        description = self.origin.scope.get("set_aside")
        return [f"Set aside for this analysis: {description}."] if description else []

    def require(self, factors: Iterable[str]) -> None:
        """Refuse names that are not factors, or that are given twice."""
        names = list(factors)
        if unknown := [name for name in names if name not in self.factors]:
            choices = f"Choose from {quoted(self.factors, 20)}." if self.factors else ""
            raise InputError(f"The ratings have no factor {quoted(unknown)}. {choices}".strip())
        if len(set(names)) < len(names):
            raise InputError(f"A factor is named twice in {quoted(names)}. Name each once.")

    @cached_property
    def _coded(self) -> dict[str, pd.Categorical]:
        """Cache the categorical columns, which pages look up hundreds of times for each click."""
        numbers = ["rating", *self.covariates]
        return {str(n): pd.Categorical(self.frame[n]) for n in self.frame if n not in numbers}

    @cached_property
    def _levels(self) -> dict[str, list[str]]:
        return {factor: self._coded[factor].categories.tolist() for factor in self.factors}

    def _rows(self, keep: NDArray[np.bool_]) -> "Ratings":
        """Keep only the marked rows, and drop the levels that are then unused."""
        columns: dict[str, object] = {}
        for name, column in self._coded.items():
            codes = column.codes[keep]
            used = np.bincount(codes[codes >= 0], minlength=len(column.categories)) > 0
            kind = column.dtype if used.all() else pd.CategoricalDtype(column.categories[used])
            columns[name] = pd.Categorical.from_codes(
                np.append(used.cumsum() - 1, -1)[codes], dtype=kind, validate=False
            )
            columns.setdefault("rating", self.frame["rating"].to_numpy()[keep])
        columns |= {name: self.frame[name].to_numpy()[keep] for name in self.covariates}
        return replace(self, frame=pd.DataFrame(columns))


def offset_of(scale: Sequence[str]) -> int:
    """Give the number to add to a rating from 1 to K to get the scale's own number."""
    first = code_and_label(scale[0])[0]
    numbered = first is not None and all(
        code_and_label(label)[0] == first + step for step, label in enumerate(scale)
    )
    return int(first) - 1 if numbered and first is not None else 0
