"""`datapackage.json`: the Data Package standard's keys, and ours under "fairdash"."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from fairdash.errors import InputError
from fairdash.findings.finding import MOST_FINDINGS, Part
from fairdash.findings.record import Record
from fairdash.ratings.table import LONGEST_MEANING, Kind

NAME = "datapackage.json"
SUFFIX = ".fairdash"
VERSION = 2  # When this is raised, add a conversion to `versions.py`.
MOST_MEGABYTES = 50  # The largest descriptor that is read.
_PROFILES = "https://datapackage.org/profiles/2.0"

_Item = TypeVar("_Item")
# Validation stops at the first wrong item, or a long list would make an error of every one.
_List = Annotated[list[_Item], Field(fail_fast=True)]


def damaged(how: str) -> InputError:
    return InputError(f"The study is damaged: {how}. Save it again.")


class _Keys(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Category(_Keys):
    """One point of a rating scale."""

    value: int
    label: str


class Column(_Keys):
    name: str
    type: Literal["string", "integer", "number"]
    categories: _List[str] | _List[Category] | None = None
    categoriesOrdered: bool | None = None


class Schema(_Keys):
    fields: _List[Column]
    missingValues: _List[str] = [""]


class Resource(_Keys):
    """The description of one CSV file in the zip file."""

    profile_of: str = Field(f"{_PROFILES}/dataresource.json", alias="$schema")
    name: str
    path: str
    type: str = "table"
    profile: str = "tabular-data-resource"  # Tools for the standard's version 1 need this.
    format: str = "csv"
    mediatype: str = "text/csv"
    encoding: str = "utf-8"
    hash: str
    rows: int = Field(ge=0)
    columns: Schema = Field(alias="schema")


class StoredDesign(_Keys):
    varied: _List[str] = Field(max_length=100)
    sampled: _List[str] = Field(max_length=100)


class End(_Keys):
    """The lowest or the highest possible answer of a continuous measure."""

    value: FiniteFloat
    label: str


class StoredComposite(_Keys):
    """The items behind a score. Their table holds the answers after any reversing."""

    resource: str
    reversed: _List[str] = []


class Measure(_Keys):
    """The ratings of one measure: which table holds them, and where they came from."""

    name: str
    resource: str
    origin: Literal["Observed", "Simulated"]
    source: str
    scope: dict[str, str] = Field(default={}, fail_fast=True)
    notes: _List[str] = []
    about_the_person: _List[str] = []
    kept: dict[str, _List[str]] = Field(default={}, fail_fast=True)
    kind: Kind | None = None  # A measure without one is ordinal.
    ends: _List[End] | None = Field(default=None, min_length=2, max_length=2)
    options: str | None = None
    meaning: str | None = Field(default=None, max_length=LONGEST_MEANING)
    composite: StoredComposite | None = None
    design: StoredDesign | None = None  # Without one, it has its part of the study's design.


class StoredNames(_Keys):
    """The former names of factors and levels, which old links may still use."""

    factors: dict[str, str] = {}
    levels: dict[str, dict[str, str]] = {}


class StoredView(_Keys):
    """What a finding is about. `view` names the kind of analysis, and `analysis` has its fields."""

    view: str
    analysis: dict[str, Any]
    measure: str = ""
    term: _List[str] = []


class StoredFinding(StoredView):
    claim: str
    how_sure: str
    limits: str
    rewritten: _List[Part] = []
    pooled: _List[StoredView] | None = Field(default=None, max_length=MOST_FINDINGS)
    shown: dict[Literal["cell", "detail", "tables", "which"], str] = Field(
        default={}, fail_fast=True
    )
    flag: str = ""


class FairdashSection(_Keys):
    """Everything about a study that the Data Package standard has no key for."""

    version: int
    citation: str = ""
    question: str = ""
    people: str = ""
    is_draft: bool = True
    is_outline: bool = False
    readers_download: bool = False
    readers_see_comments: bool = False
    measure: str = ""  # The measure that the study opens on.
    measures: _List[Measure] = []
    design: StoredDesign | None = None  # This is None until the author has stated it.
    released: list[str] = []
    former_names: StoredNames = StoredNames()
    findings: _List[StoredFinding] = []
    record: Record | None = None
    import_settings: dict[str, Any] | None = None


class Contributor(_Keys):
    title: str
    roles: _List[str] = ["creator"]


class Package(_Keys):
    """The whole of `datapackage.json`."""

    profile_of: str = Field(f"{_PROFILES}/datapackage.json", alias="$schema")
    name: str
    title: str
    description: str = ""
    contributors: _List[Contributor] | None = None
    resources: _List[Resource]
    fairdash: FairdashSection
