"""How much a saved study may hold, checked before it is parsed.

A few kilobytes of a zip file can unpack to millions of entries, and a parser spends far more on
each entry than the few bytes that spell it.
"""

import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from fairdash.errors import InputError, quoted
from fairdash.findings.finding import MOST_FINDINGS
from fairdash.findings.scenarios import MOST_SCENARIOS
from fairdash.findings.study import MOST_AUTHORS
from fairdash.findings.study_file.descriptor import NAME, Package
from fairdash.importing.scales.answers import require_few_enough
from fairdash.tables import limits

MOST_MEASURES = 500
MOST_NOTES = 1_000
MOST_ITEMS = 200  # In one composite. The work of its reliability grows with the cube of this.
MOST_COLUMNS = 20_000  # This counts all the tables together.
MOST_SCENARIO_FACTORS = 100
MOST_SCENARIO_MEGABYTES = 50
# The descriptor may list every participant's id, so it has room for far more categories than for
# anything else.
MOST_CATEGORIES = 2_100_000
MOST_OTHER_ENTRIES = 250_000
DEEPEST = 32
_CHUNK = 2**20


def count_entries(content: bytes) -> int:
    """The number of values in a JSON text. Refuses one that would be costly to parse."""
    content = content.replace(b"\\\\", b"").replace(b'\\"', b"")  # Every quote left is a real one.
    entries = containers = keys = depth = 0
    in_text = False
    for start in range(0, len(content), _CHUNK):
        chunk = np.frombuffer(content[start : start + _CHUNK], np.uint8)
        is_text = np.logical_xor.accumulate(chunk == ord('"')) ^ in_text
        in_text = bool(is_text[-1])
        marks = chunk[~is_text]
        opens = (marks == ord("[")) | (marks == ord("{"))
        closes = (marks == ord("]")) | (marks == ord("}"))
        depths = depth + np.cumsum(np.where(opens[opens | closes], 1, -1))
        if depths.max(initial=0) > DEEPEST:
            raise _too_large(f"{NAME} is nested more than {DEEPEST} levels deep")
        depth += int(opens.sum()) - int(closes.sum())
        containers += int(opens.sum())
        keys += int((marks == ord(":")).sum())
        entries += int((marks == ord(",")).sum())
        if max(containers, keys) > MOST_OTHER_ENTRIES:
            raise _too_many(MOST_OTHER_ENTRIES, f"entries in {NAME}")
        if entries > MOST_CATEGORIES:
            raise _too_many(MOST_CATEGORIES, f"entries in {NAME}")
    return entries


def require_short_lists(stored: Mapping[str, Any], entries: int) -> None:
    """Checks a parsed descriptor, which has not been validated and so may have any shape."""
    section = stored["fairdash"]
    resources = _list(stored, "resources")
    measures = _list(section, "measures")
    schemas = [resource.get("schema") for resource in resources if isinstance(resource, dict)]
    columns = [column for schema in schemas for column in _list(schema, "fields")]
    categories = sum(len(_list(column, "categories")) for column in columns)
    notes = max((len(_list(measure, "notes")) for measure in measures), default=0)
    for count, most, what in (
        (len(_list(stored, "contributors")), MOST_AUTHORS, "authors"),
        (len(_list(section, "findings")), MOST_FINDINGS, "findings"),
        (len(measures), MOST_MEASURES, "measures"),
        (len(resources), 2 * MOST_MEASURES, "tables"),
        (len(columns), MOST_COLUMNS, "columns in its tables"),
        (notes, MOST_NOTES, "notes on one measure"),
        (entries - categories, MOST_OTHER_ENTRIES, f"entries in {NAME}"),
    ):
        if count > most:
            raise _too_many(most, what)


def require_small_tables(package: Package, archive: zipfile.ZipFile) -> None:
    """Checks the size that each table claims. `csv_files.read` holds a table to its claim."""
    rated = {measure.resource for measure in package.fairdash.measures}
    items = {m.composite.resource for m in package.fairdash.measures if m.composite}
    for resource in package.resources:
        columns = resource.columns.fields
        if resource.name == "scenarios":
            if resource.rows > MOST_SCENARIOS:
                raise _too_many(MOST_SCENARIOS, "scenarios")
            if len(columns) > MOST_SCENARIO_FACTORS + 1:
                raise _too_many(MOST_SCENARIO_FACTORS, "factors that name its scenarios")
            parts = [part for part in archive.infolist() if part.filename.endswith(resource.path)]
            if any(part.file_size > MOST_SCENARIO_MEGABYTES * 2**20 for part in parts):
                raise _too_many(MOST_SCENARIO_MEGABYTES, "MB of scenarios")
        limits.require_shape(resource.rows, len(columns))
        if resource.name in items and len(columns) > MOST_ITEMS:
            raise _too_many(MOST_ITEMS, "items in one scale")
        if resource.name in rated or resource.name in items:
            require_few_enough(resource.rows)
        for column in columns:
            # A filter can leave categories with no rows, and so can the points of a scale.
            if len(column.categories or ()) > resource.rows + MOST_OTHER_ENTRIES:
                raise _too_large(f"{quoted([column.name])} has far more categories than rows")


def _list(parent: object, key: str) -> list[Any]:
    """The list under a key, or an empty list if the JSON has anything else there."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, list) else []


def _too_many(most: int, what: str) -> InputError:
    return _too_large(f"it has more than {most:,} {what}")


def _too_large(why: str) -> InputError:
    return InputError(f"The study is too large: {why}.")
