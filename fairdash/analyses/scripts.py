"""What lets a reader repeat an analysis: its methods paragraph's frame, and Python and R code."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from fairdash.ratings.table import Ratings
from fairdash.wording.numbers import sample_size

DATA_FILE = "ratings.csv"


@dataclass(frozen=True)
class Scripts:
    """Both read DATA_FILE, keep the ratings that were analysed, and print the result's tables."""

    python: str
    r: str


@cache
def version_of(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:  # a checkout that is run without installing it
        return package


def methods(ratings: Ratings, *sentences: str, size: tuple[int, int] | None = None) -> str:
    """`size` counts the ratings and the people, where a test used only some."""
    simulated = " (simulated, not real answers)" * (ratings.origin.kind == "Simulated")
    subset = f", limited to {ratings.origin.scope['filter']}" if ratings.kept else ""
    measure = f" of {ratings.measure}" * bool(ratings.measure)
    opening = (
        f"We analysed {sample_size(*size or (len(ratings), ratings.participants))}{simulated} on a "
        f"{len(ratings.scale)}-point scale{measure}{subset}."
    )
    closing = f"The analysis used {version_of('fairdash')}."
    return " ".join(filter(None, [opening, *ratings.set_aside, *sentences, closing]))


def scripts(
    ratings: Ratings,
    factors: Sequence[str],
    python: str,
    r: Sequence[str | Path],
    *,
    more_factors: Sequence[str] = (),
    numbers: Sequence[str] = (),
    **r_values: object,
) -> Scripts:
    """`python` turns `ratings` into `tables`. `r` names files, which follow start.R."""
    levels = {factor: ratings.levels(factor) for factor in [*factors, *ratings.kept]}
    numbers = [name for name in numbers if name not in levels]
    more_factors = [name for name in more_factors if name not in levels]
    read = f"[*levels, {repr(more_factors)[1:]}" if more_factors else "list(levels)"
    also = f", covariates={numbers!r}" * bool(numbers)
    lowest = 1 + ratings.offset
    listed = "".join(f"    {factor!r}: {names!r},\n" for factor, names in levels.items())
    values = "".join(
        f"{name} <- {_in_r(value)}\n"
        for name, value in {"kept": levels, "factors": factors, **r_values}.items()
    )
    heading = f"# {' '.join(ratings.origin.in_full.split())}\n"
    return Scripts(
        f"""import fairdash

{heading}levels = {{
{listed}}}
scale = range({lowest}, {lowest + len(ratings.scale)})
ratings = fairdash.read_ratings("{DATA_FILE}", scale=scale, factors={read}{also})
ratings = ratings.in_order(**levels)
{python}

for name, table in tables.items():
    print(name, table.to_string(index=False, float_format="{{:.6g}}".format), "", sep="\\n")
""",
        "\n".join([heading + values, *map(_source, ["start.R", *r])]),
    )


def _in_r(value: object) -> str:
    """JSON's strings and numbers are R's too."""
    if value is None:
        return "NULL"
    if isinstance(value, Mapping):
        return f"setNames(list({', '.join(map(_in_r, value.values()))}), {_in_r(list(value))})"
    if isinstance(value, Iterable) and not isinstance(value, str):
        listed = ", ".join(map(_in_r, value))
        return f"c({listed})" if listed else "character()"
    return str(value).upper() if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)


@cache
def _source(name: str | Path) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
