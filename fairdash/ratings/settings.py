"""Everything that the user can say about reading a file, and the small file that keeps it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from numbers import Integral
from typing import Any, Literal

from fairdash.errors import InputError, quoted

Column = str | int
VERSION_KEY, VERSION = "fairdash_import", 1
EXCLUSIONS = ("previews", "unfinished")


@dataclass(frozen=True)
class ImportSettings:
    """None means "work it out". `docs/your-data.md` explains each."""

    participant: Column | Literal[False] | None = None
    rating: Column | None = None
    items: Sequence[Column] | None = None
    scale: Sequence[object] | None = None
    missing: Sequence[object] | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    factors: Sequence[Column] | None = None
    split: str | None = None
    item_factors: Mapping[str, Sequence[object]] | None = None
    exclude: Sequence[str] | None = None
    attention: Mapping[str, object] | None = None
    comments: Sequence[Column] | None = None
    same_people: bool | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not _fits(name, value):
                raise InputError(
                    f"The setting “{name}” cannot be {quoted([value])}: {_NEEDS[name]}."
                )
        if self.rating is not None and self.items is not None:
            raise InputError("Give either one rating column or several items, not both.")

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
        known = [setting.name for setting in fields(cls)]
        if unknown := [name for name in values if name not in known]:
            raise InputError(
                f"There is no setting {quoted(unknown)}. Choose from {quoted(known, 20)}."
            )
        listed = {name for name, need in _NEEDS.items() if need.startswith("give a list")}
        given: dict[str, Any] = {n: v for n, v in values.items() if v is not None}
        given |= {name: _as_list(given[name]) for name in listed & set(given)}
        return cls(**given)


_COLUMN, _COLUMNS = "give a name or a position", "give a list of names or positions"
_NEEDS = {
    "participant": _COLUMN,
    "rating": _COLUMN,
    "sheet": _COLUMN,
    "items": _COLUMNS,
    "factors": _COLUMNS,
    "comments": _COLUMNS,
    "scale": "give a list of answers",
    "missing": "give a list of answers",
    "exclude": f"give a list from {quoted(EXCLUSIONS)}",
    "encoding": "give text",
    "split": "give text",
    "item_factors": "give each factor a list of levels",
    "attention": "give each column its right answer",
    "same_people": "give true or false",
}


def _as_list(value: object) -> list[object]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return list(value) if several and isinstance(value, Iterable) else [value]


def _fits(name: str, value: Any) -> bool:
    need = _NEEDS[name]
    if need in (_COLUMN, _COLUMNS):
        return all(
            isinstance(one, str | Integral) for one in (value if need == _COLUMNS else [value])
        )
    if name == "exclude":
        return all(one in EXCLUSIONS for one in value)
    if name == "item_factors":
        return isinstance(value, Mapping) and all(
            isinstance(v, list | tuple) for v in value.values()
        )
    kinds: dict[str, type] = {
        "attention": Mapping,
        "same_people": bool,
        "encoding": str,
        "split": str,
    }
    return isinstance(value, kinds.get(name, object))
