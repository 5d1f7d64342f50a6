"""What somebody needs to repeat an analysis: a methods paragraph, and Python and R scripts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from fairdash.analyses.measures import measure_of
from fairdash.ratings.table import Ratings
from fairdash.wording.sizes import rows_an_answer, sample_size, size_in_words

DATA_FILE = "ratings.csv"


@dataclass(frozen=True)
class Scripts:
    """The source code of two scripts that repeat an analysis.

    Each reads `DATA_FILE`, keeps the ratings that were analysed, and prints the result's tables.
    """

    python: str
    r: str


@cache
def version_of(package: str) -> str:
    """A package's name and installed version, such as "numpy 2.1.0"."""
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:  # This is a checkout that has not been installed.
        return package


def methods(ratings: Ratings, *sentences: str, size: tuple[int, int] | None = None) -> str:
    """A methods paragraph: what was analysed, then `sentences`, then fairdash's version.

    Empty sentences are skipped. If a test used only some of the ratings, `size` gives the numbers
    of ratings and of participants that it used.
    """
    measure = measure_of(ratings)
    if size:
        rows, participants = size
        opening = (
            f"We analysed {size_in_words(ratings, rows // rows_an_answer(ratings), participants)}"
        )
    else:
        opening = f"We analysed {sample_size(ratings)}"
    if ratings.origin.kind == "Simulated":
        opening += " (simulated, not real answers)"
    opening += f" {measure.in_methods}"
    if ratings.kept:
        opening += f", limited to {ratings.origin.scope['filter']}"
    closing = f"The analysis used {version_of('fairdash')}."
    paragraph = [f"{opening}.", *ratings.set_aside, *measure.definition, *sentences, closing]
    return " ".join(sentence for sentence in paragraph if sentence)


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
    """Wrap an analysis's own code in code that reads the ratings and prints the tables.

    Args:
        ratings: The ratings that were analysed. The scripts apply the same filters.
        factors: The factors that the analysis uses. The scripts keep their levels in order.
        python: Code that makes a dict of data frames, `tables`, from the variable `ratings`.
        r: R files to run after `start.R`. A relative path starts from this folder.
        more_factors: Other columns to read as factors, whose order does not matter.
        numbers: Columns to read as covariates.
        r_values: Variables to define at the top of the R script.
    """
    options = [ratings.options] if ratings.options else []
    levels = {factor: ratings.levels(factor) for factor in [*factors, *ratings.kept, *options]}
    numbers = [name for name in numbers if name not in levels]
    more_factors = [name for name in more_factors if name not in levels]
    arguments = "factors=list(levels)"
    if more_factors:
        arguments = f"factors=[*levels, {', '.join(map(repr, more_factors))}]"
    if numbers:
        arguments += f", covariates={numbers!r}"
    level_lines = "".join(f"    {factor!r}: {names!r},\n" for factor, names in levels.items())
    r_assignments = "".join(
        f"{name} <- {_in_r(value)}\n"
        for name, value in {"factor_levels": levels, "factors": factors, **r_values}.items()
    )
    heading = f"# {' '.join(ratings.origin.in_full.split())}\n"
    return Scripts(
        f"""import fairdash

{heading}levels = {{
{level_lines}}}
ratings = fairdash.read_ratings("{DATA_FILE}", {measure_of(ratings).reading_arguments}, {arguments})
ratings = ratings.in_order(**levels)
{python}

for name, table in tables.items():
    print(name, table.to_string(index=False, float_format="{{:.6g}}".format), "", sep="\\n")
""",
        "\n".join([heading + r_assignments, *map(_source, ["start.R", *r])]),
    )


def _in_r(value: object) -> str:
    """A Python value as R source code. JSON's syntax for strings and numbers is valid in R."""
    if value is None:
        return "NULL"
    if isinstance(value, Mapping):
        return f"setNames(list({', '.join(map(_in_r, value.values()))}), {_in_r(list(value))})"
    if isinstance(value, Iterable) and not isinstance(value, str):
        listed = ", ".join(map(_in_r, value))
        return f"c({listed})" if listed else "character()"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return json.dumps(value, ensure_ascii=False)


@cache
def _source(name: str | Path) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
