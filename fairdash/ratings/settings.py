"""Everything that the user can say about reading a file, and the small file that keeps it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, StrictBool, StrictStr, ValidationError
from pydantic.dataclasses import dataclass

from fairdash.errors import InputError, quoted

T = TypeVar("T")
VERSION_KEY, VERSION = "fairdash_import", 1
Column = StrictStr | int
Several = Annotated[
    Sequence[T],
    BeforeValidator(
        lambda v: list(v) if isinstance(v, Iterable) and not isinstance(v, str) else [v]
    ),
]


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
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
    item_factors: Mapping[Any, list[Any]] | None = None
    exclude: Several[Literal["previews", "unfinished"]] | None = None
    attention: Mapping[Any, Any] | None = None
    comments: Several[Column] | None = None
    same_people: StrictBool | None = None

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
        if version != VERSION:
            raise InputError(
                f"These import settings are of version {quoted([version])}, and this fairdash "
                f"reads version {VERSION}. Upgrade fairdash."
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
            need = ", or ".join(dict.fromkeys(reason.split(",")[0] for reason in reasons))
            need = need.replace("a valid string, or a valid integer", "a name or a position")
            raise InputError(
                f"The setting “{name}” cannot be {quoted([first['input']])}: give {need}."
                if name in known
                else f"There is no setting {quoted([name])}. Choose from {quoted(known, 20)}."
            ) from error
        if settings.rating is not None and settings.items is not None:
            raise InputError("Give either one rating column or several items, not both.")
        return settings
