"""Everything that the user can say about reading a file, and the small file that keeps it."""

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

T = TypeVar("T")
VERSION_KEY, VERSION = "fairdash_import", 3
Column = StrictStr | int
Exclusion = Literal["previews", "returned", "doubled", "unfinished"]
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


_Measure = Annotated[
    Measure, BeforeValidator(lambda v: v if isinstance(v, Mapping | Measure) else {"items": v})
]


@dataclass(frozen=True, config=_STRICT)
class ImportSettings:
    """None means "work it out". `docs/your-data.md` explains each."""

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

    @property
    def names_the_ratings(self) -> bool:
        return self.rating is not None or self.items is not None or self.measures is not None

    @property
    def in_the_design(self) -> list[Column]:
        return [*(self.design or ()), *(self.sampled or ())]

    def to_json(self) -> str:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return json.dumps({VERSION_KEY: VERSION, **given}, indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, content: bytes) -> "ImportSettings":
        try:
            stored = json.loads(content)
            version = stored.pop(VERSION_KEY)
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
            raise InputError(
                "This is not a file of import settings. Download one from the Data page."
            ) from error
        if version not in range(1, VERSION + 1):  # Each version only added settings.
            raise InputError(
                f"These import settings are of version {quoted([version])}, and this fairdash "
                f"reads up to version {VERSION}. Upgrade fairdash."
            )
        return cls.of(stored)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "ImportSettings":
        try:
            settings = cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name, known = first["loc"][0], list(vars(cls()))
            reasons = (
                e["msg"].removeprefix("Input should be ")
                for e in error.errors()
                if e["loc"][0] == name
            )
            need = ", or ".join(
                dict.fromkeys(
                    reason if "'" in reason else reason.split(",")[0] for reason in reasons
                )
            )
            need = need.replace("a valid string, or a valid integer", "a name or a position")
            raise InputError(
                f"The setting “{name}” cannot be {quoted([first['input']])}: give {need}."
                if name in known
                else f"There is no setting {quoted([name])}. Choose from {quoted(known, 40)}."
            ) from error
        if values.get("participant") is True:
            raise InputError("The setting “participant” cannot be True: give a column, or False.")
        if [settings.rating, settings.items, settings.measures].count(None) < 2:
            raise InputError(
                "Give one rating column, several items, or measures, but only one of these."
            )
        return settings
