"""A study's tables as CSV, which opens safely in a spreadsheet and comes back exactly."""

import hashlib
import io
import zipfile

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.escaping import for_spreadsheet
from fairdash.study.descriptor import Column, Resource, Schema
from fairdash.tables.limits import require_shape
from fairdash.tables.text import categorical


def written(name: str, table: pd.DataFrame) -> tuple[Resource, bytes]:
    columns, cells = [], {}
    for heading, column in table.items():
        safe = _escaped(str(heading))
        if column.dtype.kind in "if":
            cells[safe] = column
            columns.append(
                Column(name=safe, type="integer" if column.dtype.kind == "i" else "number")
            )
            continue
        coded = pd.Categorical(column)
        levels = [_escaped(str(level)) for level in coded.categories]
        cells[safe] = pd.Series(np.array([*levels, ""], dtype=object)[coded.codes], table.index)
        # Listed only where their order is more than the rows already tell.
        is_listed = isinstance(column.dtype, pd.CategoricalDtype) and (
            heading != "participant" or (np.diff(pd.unique(coded.codes)) < 0).any()
        )
        columns.append(Column(name=safe, type="string", categories=levels if is_listed else None))
    content = (
        pd.DataFrame(cells).to_csv(index=False, lineterminator="\r\n").encode(errors="replace")
    )
    about = {"name": name, "path": f"{name}.csv", "hash": _hash(content), "rows": len(table)}
    return Resource.model_validate({**about, "schema": Schema(fields=columns)}), content


def read(archive: zipfile.ZipFile, folder: str, resource: Resource) -> pd.DataFrame:
    """Text comes back as categories, in their listed order or else as they first appear."""
    fields, name = resource.columns.fields, quoted([resource.path])
    require_shape(resource.rows, len(fields))
    if folder + resource.path not in archive.namelist():
        raise InputError(f"The study is damaged: {name} is missing. Save it again.")
    content = archive.read(folder + resource.path)
    if _hash(content) != resource.hash:
        raise InputError(
            f"The study is damaged: {name} was changed after it was saved. To use changed "
            "ratings, add that CSV to the study as a new wave."
        )
    try:
        table = pd.read_csv(
            io.BytesIO(content),
            header=0,
            names=range(len(fields)),
            index_col=False,
            dtype={at: _TYPES[field.type] for at, field in enumerate(fields)},
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            float_precision="round_trip",
            nrows=resource.rows + 1,
        )
        if len(table) != resource.rows:
            raise ValueError(f"it should have {resource.rows:,} rows")
        columns = {
            _unescaped(field.name): _coded(table[at], field)
            if field.type == "string"
            else table[at]
            for at, field in enumerate(fields)
        }
    except (ValueError, OverflowError) as error:
        raise InputError(f"The study is damaged: {name} does not match its description.") from error
    return pd.DataFrame(columns)


_TYPES = {"string": "str", "integer": "int64", "number": "float64"}


def _coded(column: "pd.Series[str]", field: Column) -> pd.Categorical:
    codes, found = pd.factorize(column)
    levels = pd.Index(list(map(str, field.categories or found)), dtype="str")
    places = levels.get_indexer(found) if levels.is_unique else np.array([-1])
    if (places < 0).any():
        raise ValueError("a value is not among its categories")
    return categorical(np.append(places, -1)[codes], map(_unescaped, levels))


def _escaped(text: str) -> str:
    text = text.replace("\0", "\ufffd")
    return f"'{text}" if text.startswith("'") else for_spreadsheet(text)


def _unescaped(text: str) -> str:
    return text.removeprefix("'")


def _hash(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"
