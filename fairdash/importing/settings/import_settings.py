"""Everything that an author can state about how to read a file, and its saved form in JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BeforeValidator,
    ConfigDict,
    FiniteFloat,
    StrictBool,
    StrictStr,
    ValidationError,
)
from pydantic.dataclasses import dataclass

from fairdash.errors import InputError, quoted
from fairdash.importing.roles.role import Role
from fairdash.ratings.table import Kind

T = TypeVar("T")
VERSION_KEY, VERSION = "fairdash_import", 3
Column = StrictStr | int
# How a measure's columns are read. Those of a composite are the items of one scale.
MeasureKind = Literal["ordinal", "continuous", "choice", "composite"]
Exclusion = Literal["previews", "returned", "doubled", "unfinished"]
# A list, for which a single value may be given.
Several = Annotated[
    Sequence[T],
    BeforeValidator(
        lambda v: list(v) if isinstance(v, Iterable) and not isinstance(v, str) else [v]
    ),
]


_STRICT = ConfigDict(extra="forbid")


@dataclass(frozen=True, config=_STRICT)
class Measure:
    """One thing that was rated, such as trust, with its own scale."""

    items: Several[Column]
    scale: Several[Any] | None = None
    missing: Several[Any] | None = None
    reverse_where: Mapping[Column, Several[Any]] | None = None
    kind: MeasureKind | None = None
    options: Column | None = None


_Measure = Annotated[
    Measure, BeforeValidator(lambda v: v if isinstance(v, Mapping | Measure) else {"items": v})
]


@dataclass(frozen=True, config=_STRICT)
class ImportSettings:
    """The import settings.

    One that is None is proposed. `docs/import-settings.md` explains each.
    """

    participant: Column | StrictBool | None = None  # False for one person a row
    rating: Column | None = None
    items: Several[Column] | None = None
    scale: Several[Any] | None = None
    missing: Several[Any] | None = None
    sheet: Column | None = None
    encoding: StrictStr | None = None
    factors: Several[Column] | None = None
    split: StrictStr | None = None
    item_factors: Mapping[Any, Mapping[Column, Any] | list[Any]] | None = None
    exclude: Several[Exclusion] | None = None
    attention: Mapping[Any, Any] | None = None
    comments: Several[Column] | None = None
    same_people: StrictBool | None = None
    covariates: Several[Column] | None = None
    reverse: Several[Column] | None = None
    recode: Mapping[Column, Mapping[Any, Any]] | None = None
    rows: Mapping[Column, Several[Any]] | None = None
    roles: Mapping[Column, Role] | None = None
    measures: Mapping[StrictStr, _Measure] | None = None
    measure: StrictStr | None = None
    ids_within: Column | None = None
    bands: Mapping[Column, Several[FiniteFloat]] | None = None
    levels: Mapping[StrictStr, Mapping[Any, Any]] | None = None
    names: Mapping[StrictStr, StrictStr] | None = None
    design: Several[Column] | None = None
    sampled: Several[Column] | None = None
    reverse_where: Mapping[Column, Several[Any]] | None = None
    keep_ids: StrictBool | None = None
    join: Mapping[Column, Column] | None = None
    questions: Mapping[StrictStr, StrictStr] | None = None
    kind: Kind | None = None
    composites: Mapping[StrictStr, Several[Column]] | None = None
    options: Column | None = None

    @property
    def names_the_ratings(self) -> bool:
        return bool(self.composites) or any(
            given is not None for given in (self.rating, self.items, self.measures)
        )

    @property
    def in_the_design(self) -> list[Column]:
        return [*(self.design or ()), *(self.sampled or ())]

    def to_json(self) -> str:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        for measure in given.get("measures", {}).values():
            for name in ("kind", "options"):
                if measure[name] is None:
                    del measure[name]
        return json.dumps({VERSION_KEY: VERSION, **given}, indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, content: bytes) -> "ImportSettings":
        """Read saved settings of any version. This is the only place that looks at the version.

        Each version has only added settings, and a setting that a file lacks is None. So the files
        of earlier versions need no other conversion.
        """
        try:
            stored = json.loads(content)
            version = stored.pop(VERSION_KEY)
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
            raise InputError(
                "This is not a file of import settings. Download one from the Data page."
            ) from error
        if version not in range(1, VERSION + 1):
            raise InputError(
                f"These import settings are of version {quoted([version])}, and this fairdash "
                f"reads up to version {VERSION}. Upgrade fairdash."
            )
        return cls.of(stored)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "ImportSettings":
        """Check the values and build the settings, or raise an `InputError` that says why."""
        try:
            settings = cls(**values)
        except ValidationError as error:
            raise InputError(_explanation(error)) from error
        if values.get("participant") is True:
            raise InputError("The setting “participant” cannot be True: give a column, or False.")
        if [settings.rating, settings.items, settings.measures].count(None) < 2:
            raise InputError(
                "Give one rating column, several items, or measures, but only one of these."
            )
        if settings.options is not None and settings.kind not in (None, "choice"):
            raise InputError("The setting “options” is for a choice, so the kind must be “choice”.")
        return settings


def _explanation(error: ValidationError) -> str:
    """Reword pydantic's complaint about the first faulty setting."""
    first = error.errors()[0]
    name = first["loc"][0]
    known = list(vars(ImportSettings()))
    if name not in known:
        return f"There is no setting {quoted([name])}. Choose from {quoted(known, 40)}."
    expected = []
    for problem in error.errors():
        if problem["loc"][0] == name:
            text = problem["msg"].removeprefix("Input should be ")
            lists_choices = "'" in text
            expected.append(text if lists_choices else text.split(",")[0])
    need = ", or ".join(dict.fromkeys(expected))
    need = need.replace("a valid string, or a valid integer", "a name or a position")
    return f"The setting “{name}” cannot be {quoted([first['input']])}: give {need}."
