"""A study's tables as CSV, which opens safely in a spreadsheet and comes back exactly."""

import hashlib
import io
import zipfile

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.escaping import for_spreadsheet
from fairdash.findings.study_file.csv_shape import has_shape
from fairdash.findings.study_file.descriptor import Column, Resource, Schema
from fairdash.importing.files import archives
from fairdash.tables.text import categorical


def written(name: str, table: pd.DataFrame) -> tuple[Resource, bytes]:
    """A table's description for `datapackage.json`, and the bytes of its CSV file."""
    columns = []
    cells = {}
    for heading, column in table.items():
        escaped_heading = _escaped(str(heading))
        if column.dtype.kind in "if":
            cells[escaped_heading] = column
            columns.append(
                Column(
                    name=escaped_heading, type="integer" if column.dtype.kind == "i" else "number"
                )
            )
            continue
        coded = pd.Categorical(column)
        levels = [_escaped(str(level)) for level in coded.categories]
        cells[escaped_heading] = pd.Series(
            np.array([*levels, ""], dtype=object)[coded.codes], table.index
        )
        # A factor's levels are listed, to keep their order. The many participants' ids are listed
        # only if their order differs from the one in which they first appear.
        is_listed = isinstance(column.dtype, pd.CategoricalDtype) and (
            heading != "participant" or (np.diff(pd.unique(coded.codes)) < 0).any()
        )
        columns.append(
            Column(name=escaped_heading, type="string", categories=levels if is_listed else None)
        )
    content = (
        pd.DataFrame(cells).to_csv(index=False, lineterminator="\r\n").encode(errors="replace")
    )
    about = {"name": name, "path": f"{name}.csv", "hash": _hash(content), "rows": len(table)}
    return Resource.model_validate({**about, "schema": Schema(fields=columns)}), content


def read(archive: zipfile.ZipFile, folder: str, resource: Resource) -> pd.DataFrame:
    """Read a table, after checking it against its hash and its description.

    Text columns come back as categories, in their listed order or else in order of appearance.
    """
    fields = resource.columns.fields
    name = quoted([resource.path])
    if folder + resource.path not in archive.namelist():
        raise InputError(f"The study is damaged: {name} is missing. Save it again.")
    with archive.open(folder + resource.path) as file:
        digest = hashlib.sha256()
        while piece := file.read(2**20):
            digest.update(piece)
    if f"sha256:{digest.hexdigest()}" != resource.hash:
        raise InputError(
            f"The study is damaged: {name} was changed after it was saved. To use changed "
            "ratings, add that CSV to the study as a new wave."
        )
    try:
        with archive.open(folder + resource.path) as file:
            if not fields or not has_shape(file, resource.rows + 1, len(fields)):
                raise ValueError("it has other columns or rows")
        table = pd.read_csv(
            io.BytesIO(archives.read(archive, folder + resource.path)),
            header=None,
            dtype="str",
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            nrows=resource.rows + 2,
        )
        names = table.iloc[0].tolist()
        table = table.iloc[1:].reset_index(drop=True)
        if names != [field.name for field in fields] or len(table) != resource.rows:
            raise ValueError("it has other columns or rows")
        if len(set(map(_unescaped, names))) < len(names):
            raise ValueError("two columns have one name")
        columns = {_unescaped(f.name): _typed(table[index], f) for index, f in enumerate(fields)}
    except (ValueError, OverflowError, TypeError) as error:
        raise InputError(f"The study is damaged: {name} does not match its description.") from error
    return pd.DataFrame(columns)


def _typed(column: "pd.Series[str]", field: Column) -> object:
    if field.type != "string":
        return column.to_numpy(object).astype(np.int64 if field.type == "integer" else float)
    codes, values = pd.factorize(column)
    levels = pd.Index(list(map(str, field.categories or values)), dtype="str")
    if not levels.is_unique:
        raise ValueError("a category is listed twice")
    positions = levels.get_indexer(values)
    if (positions < 0).any():
        raise ValueError("a value is not among its categories")
    return categorical(np.append(positions, -1)[codes], map(_unescaped, levels))


def _escaped(text: str) -> str:
    """Protect text from spreadsheets. A leading apostrophe is doubled, so it can be undone."""
    text = text.replace("\0", "\ufffd")
    return f"'{text}" if text.startswith("'") else for_spreadsheet(text)


def _unescaped(text: str) -> str:
    return text.removeprefix("'")


def _hash(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"
