"""One measure in a study's file: its ratings, their scale, and a composite's answers.

Writing and reading stand side by side here, because they have to agree for each kind of answer.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.findings.study_file import csv_files
from fairdash.findings.study_file.descriptor import (
    Category,
    End,
    Measure,
    Resource,
    StoredComposite,
    damaged,
)
from fairdash.origin import SCOPE, Origin
from fairdash.ratings.composite import Composite
from fairdash.ratings.table import CHOICE_SCALE, Ratings, offset_of
from fairdash.tables.export import ORIGIN_COLUMN
from fairdash.tables.table import distinct

File = tuple[Resource, bytes]
ReadTable = Callable[[str], tuple[pd.DataFrame, Resource]]


def written(ratings: Ratings, number: int) -> tuple[Measure, list[File]]:
    """The description and the files of a study's first, second or later measure."""
    suffix = "" if number == 1 else f"-{number}"
    files = [_ratings_file(f"ratings{suffix}", ratings)]
    measure = _about(ratings, f"ratings{suffix}")
    if composite := ratings.composite:
        # Only the items' columns are written, so whatever labels the rows have stays out.
        files.append(csv_files.written(f"items{suffix}", composite.answers.astype(float)))
        reversed_items = [item for item in composite.items if item in composite.reversed]
        measure.composite = StoredComposite(resource=f"items{suffix}", reversed=reversed_items)
    return measure, files


def _ratings_file(name: str, ratings: Ratings) -> File:
    is_continuous = ratings.kind == "continuous"
    table = ratings.frame.assign(rating=ratings.values.astype(float if is_continuous else "int64"))
    # This column keeps a simulation labelled as one, even if the CSV file is used by itself.
    table[distinct([*table.columns, ORIGIN_COLUMN])[-1]] = ratings.origin.kind
    resource, content = csv_files.written(name, table)
    if not is_continuous:
        scale = next(field for field in resource.columns.fields if field.name == "rating")
        points = enumerate(ratings.scale, int(ratings.bounds[0]))
        scale.categories = [Category(value=value, label=label) for value, label in points]
        scale.categoriesOrdered = True
    return resource, content


def _about(ratings: Ratings, resource: str) -> Measure:
    filters = {
        factor: [level for level in levels if level in ratings.levels(factor)]
        for factor, levels in ratings.kept.items()
        if factor in ratings.factors
    }
    ends = zip(ratings.ends, ratings.scale, strict=True) if ratings.ends else ()
    return Measure(
        name=ratings.measure,
        resource=resource,
        origin="Observed" if ratings.origin.kind == "Observed" else "Simulated",
        source=ratings.origin.name,
        scope=dict(ratings.origin.scope),
        notes=ratings.notes,
        about_the_person=[name for name in ratings.frame.columns if name in ratings.traits],
        kept=filters,
        kind=None if ratings.kind == "ordinal" else ratings.kind,
        ends=[End(value=value, label=label) for value, label in ends] or None,
        options=ratings.options or None,
        meaning=ratings.meaning or None,
    )


def read(measure: Measure, read_table: ReadTable) -> Ratings:
    """Read a measure's tables, and check them against its description."""
    frame, resource = read_table(measure.resource)
    # The last column repeats the origin in every row.
    if frame.empty or set(frame.iloc[:, -1].unique()) != {measure.origin}:
        raise damaged(f"the rows of {resource.path} do not all say “{measure.origin}”")
    _require_parts_of_its_kind(measure, resource)
    frame = _checked_frame(frame.iloc[:, :-1], resource)
    scope = {key: measure.scope[key] for key in SCOPE if key in measure.scope}
    ratings = Ratings(
        frame,
        [],
        measure.notes,
        Origin(measure.origin, measure.source, scope),
        traits=frozenset(measure.about_the_person) & set(frame.columns[2:]),
        measure=measure.name,
        kind=measure.kind or "ordinal",
        options=measure.options or "",
        meaning=measure.meaning or "",
    )
    if ratings.kind == "continuous":
        ratings = _with_ends(ratings, measure, resource)
    else:
        ratings = _with_points(ratings, resource)
    if ratings.options:
        _require_options(ratings, resource)
    if measure.composite:
        ratings = replace(ratings, composite=_composite(measure.composite, ratings, read_table))
    filters = {name: levels for name, levels in measure.kept.items() if name in ratings.factors}
    return replace(ratings, kept=filters)


def _require_parts_of_its_kind(measure: Measure, resource: Resource) -> None:
    fields = resource.columns.fields
    first_two = [(field.name, field.type) for field in fields[:2]]
    rating_type = "number" if measure.kind == "continuous" else "integer"
    if len(fields) < 3 or first_two != [("participant", "string"), ("rating", rating_type)]:
        raise damaged(f"{resource.path} does not start with participants and their ratings")
    has_continuous_parts = measure.ends or measure.composite
    if (has_continuous_parts and measure.kind != "continuous") or (
        measure.options and measure.kind != "choice"
    ):
        raise damaged(f"the description of {resource.path} mixes two kinds of answer")


def _checked_frame(frame: pd.DataFrame, resource: Resource) -> pd.DataFrame:
    covariates = frame.drop(columns="rating").select_dtypes("number")
    if frame["participant"].isna().any() or np.isinf(covariates.to_numpy(float)).any():
        raise damaged(f"{resource.path} has a rating by nobody, or an endless number")
    frame = frame.astype(dict.fromkeys(covariates, float))
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    return frame


def _with_points(ratings: Ratings, resource: Resource) -> Ratings:
    """Give the ratings their labels. Ordinal ones are counted from 1, and not as the file does."""
    categories = resource.columns.fields[1].categories or ()
    points = [point for point in categories if isinstance(point, Category)]
    scale = [point.label for point in points]
    if not 2 <= len(scale) <= 1001 or (ratings.kind == "choice" and scale != CHOICE_SCALE):
        raise _off_the_scale(resource)
    offset = offset_of(scale)
    lowest = 0 if ratings.kind == "choice" else 1 + offset
    values = list(range(lowest, lowest + len(scale)))
    rating = ratings.frame["rating"]
    if [point.value for point in points] != values or not rating.between(lowest, values[-1]).all():
        raise _off_the_scale(resource)
    return replace(ratings, scale=scale, frame=ratings.frame.assign(rating=rating - offset))


def _with_ends(ratings: Ratings, measure: Measure, resource: Resource) -> Ratings:
    if not np.isfinite(ratings.values).all():
        raise damaged(f"{resource.path} has a blank or endless rating")
    if not measure.ends:
        return ratings
    low, high = measure.ends
    if low.value >= high.value or not ratings.frame["rating"].between(low.value, high.value).all():
        raise _off_the_scale(resource)
    return replace(ratings, ends=(low.value, high.value), scale=[low.label, high.label])


def _require_options(ratings: Ratings, resource: Resource) -> None:
    if ratings.options not in ratings.factors or (ratings.codes(ratings.options) < 0).any():
        raise damaged(f"{resource.path} does not name an option in every row")


def _composite(stored: StoredComposite, ratings: Ratings, read_table: ReadTable) -> Composite:
    answers, resource = read_table(stored.resource)
    fields = resource.columns.fields
    if len(fields) < 2 or any(field.type != "number" for field in fields):
        raise damaged(f"{resource.path} does not hold the answers to two or more items")
    low, high = ratings.bounds
    values = answers.to_numpy()
    if (values < low).any() or (values > high).any():
        raise _off_the_scale(resource)
    if unknown := [item for item in stored.reversed if item not in answers]:
        raise damaged(f"{resource.path} has no item {quoted(unknown)} to reverse")
    return Composite(answers, frozenset(stored.reversed))


def _off_the_scale(resource: Resource) -> InputError:
    return damaged(f"the ratings in {resource.path} do not match their scale")
