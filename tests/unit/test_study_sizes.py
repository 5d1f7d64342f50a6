"""Small study files that unpack to far more than a study may hold."""

import hashlib
import io
import json
import struct
import tracemalloc
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from fairdash import InputError, Study, read_ratings
from fairdash.findings.scenarios import LONGEST_TEXT, MOST_SCENARIOS, Scenario
from fairdash.findings.study import MOST_AUTHORS
from fairdash.findings.study_file.csv_shape import has_shape
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes

NAME = "datapackage.json"


@pytest.fixture(scope="module")
def ratings():
    rows = [(f"p{p}", s, 1 + (p + len(s)) % 5) for p in range(10) for s in ("loans", "bail")]
    return read_ratings(pd.DataFrame(rows, columns=["participant", "scenario", "rating"]))


@pytest.fixture
def files(ratings):
    with zipfile.ZipFile(io.BytesIO(study_to_bytes(Study(ratings, findings=[])))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def with_value(files, place, text):
    """The study, with this JSON text at a dotted place in its descriptor."""
    package = parent = json.loads(files[NAME])
    *path, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in path:
        parent = parent[key]
    parent[last] = "HERE"
    return zipped(files | {NAME: json.dumps(package).replace('"HERE"', text)})


def with_table(files, name, content, rows):
    package = json.loads(files[NAME])
    resource = next(one for one in package["resources"] if one["name"] == name)
    resource.update(rows=rows, hash=f"sha256:{hashlib.sha256(content).hexdigest()}")
    return zipped(files | {NAME: json.dumps(package), f"{name}.csv": content})


CATEGORIES = "resources.0.schema.fields.2.categories"
LONG_LISTS = [
    ("contributors", "{}", 3_000_000, "250,000 entries"),
    ("contributors", '{"title":"A"}', 101, "100 authors"),
    ("contributors", "0", 2_000_000, "100 authors"),
    ("fairdash.findings", "{}", 200_000, "50 findings"),
    ("fairdash.measures", "{}", 200_000, "500 measures"),
    ("fairdash.measures.0.notes", '"ab"', 2_000_000, "1,000 notes"),
    ("fairdash.measures.0.about_the_person", '"ab"', 2_000_000, "250,000 entries"),
    ("fairdash.import_settings", "[]", 3_000_000, "250,000 entries"),
    ("resources", "{}", 200_000, "1,000 tables"),
    ("resources.0.schema.fields", "{}", 200_000, "20,000 columns"),
    (CATEGORIES, '"ab"', 9_000_000, "2,100,000 entries"),
    (CATEGORIES, '"ab"', 2_000_000, "far more categories than rows"),
    (CATEGORIES, "0", 2_000_000, "categories.* is missing or wrong"),
]


@pytest.mark.parametrize(("place", "item", "count", "cause"), LONG_LISTS)
def test_a_long_list_is_refused(files, place, item, count, cause):
    with pytest.raises(InputError, match=cause):
        study_from_bytes(with_value(files, place, f"[{f'{item},' * (count - 1)}{item}]"))


def test_deep_nesting_is_refused(files):
    with pytest.raises(InputError, match="nested more than 32"):
        study_from_bytes(with_value(files, "fairdash.import_settings", "[" * 40 + "]" * 40))


def test_brackets_and_quotes_in_a_text_are_not_entries(files):
    text = '\\"[{,:' * 300_000 + "\\"
    study = study_from_bytes(with_value(files, "fairdash.measures.0.notes", json.dumps([text])))
    assert study.ratings.notes == [text]


@pytest.mark.parametrize(
    ("start", "repeated", "end", "rows", "cause"),
    [
        (b"", b",", b"\r\n", 0, "does not match"),
        (b"scenario,text\r\na", b",", b"\r\n", 1, "does not match"),
        (b'scenario,te"xt', b",", b'"\r\n', 0, "does not match"),
        (b"scenario,text\r\na,", b"long", b"\r\n", 1, "does not match"),
        (b"scenario,text\r\n", b"a,b\r\n", b"", 5, "does not match"),
        (b"scenario,text\r\n", b"a,b\r\n", b"", 2_000_000, "2,000 scenarios"),
    ],
)
def test_a_huge_table_is_refused_unparsed(files, monkeypatch, start, repeated, end, rows, cause):
    parsed, read_csv = [], pd.read_csv

    def recording(file, **options):
        parsed.append(file.getvalue())
        return read_csv(file, **options)

    monkeypatch.setattr(pd, "read_csv", recording)
    with pytest.raises(InputError, match=cause):
        study_from_bytes(with_table(files, "scenarios", start + repeated * 2_000_000 + end, rows))
    assert set(parsed) <= {files["ratings.csv"]}


def test_quoted_cells_keep_their_shape_across_pieces():
    table = pd.DataFrame({"a": ['one, "two"\r\nthree', "", '"'] * 30_000, "b": "x"})
    content = table.to_csv(index=False, lineterminator="\r\n").encode()
    assert has_shape(io.BytesIO(content), 90_001, 2)
    assert not has_shape(io.BytesIO(content), 90_002, 2)
    assert not has_shape(io.BytesIO(content), 180_002, 1)


def test_a_file_that_understates_its_size_is_not_unpacked():
    content = bytearray(zipped({NAME: b" " * 50_000_000}))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 100)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            study_from_bytes(bytes(content))
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_compression_with_no_bound_is_refused(files):
    with pytest.raises(InputError, match="compressed in an unusual way"):
        study_from_bytes(zipped(files, zipfile.ZIP_BZIP2))


def test_too_many_files_are_refused(files):
    with pytest.raises(InputError, match="more than 10,000 files"):
        study_from_bytes(zipped(files | {str(number): b"" for number in range(10_000)}))


def test_a_study_at_the_limits_opens(ratings):
    scenarios = [
        Scenario({"scenario": f"s{n}"}, "語" * LONGEST_TEXT) for n in range(MOST_SCENARIOS)
    ]
    authors = [f"Author {number}" for number in range(MOST_AUTHORS)]
    study = study_from_bytes(
        study_to_bytes(Study(ratings, authors=authors, scenarios=scenarios, findings=[]))
    )
    assert (study.authors, study.scenarios) == (authors, scenarios)


def test_a_study_that_could_not_be_opened_again_is_not_saved(ratings):
    with pytest.raises(InputError, match="more than 1,000 notes"):
        study_to_bytes(Study(replace(ratings, notes=["A note."] * 1_001), findings=[]))
