"""The flags that mirror `read_ratings`."""

import argparse
import csv
import re
from collections.abc import Sequence
from typing import Any

_SINGLE = {
    "participant": ("COLUMN", "default: found by name; “none” for one person a row"),
    "rating": ("COLUMN", "the rating column of a long file"),
    "sheet": ("NAME", "of a workbook; default: the first with a table"),
    "encoding": ("NAME", "such as cp1250; default: detected"),
    "split": ("TEXT", "split the items' names into factors at this"),
    "settings": ("FILE", "import settings saved from the Data page"),
}
_LISTS = {
    "items": "the rating columns of a wide file: names, positions from 0, or ranges such as 8-37",
    "scale": "answers, low to high",
    "missing": "answers off the scale; write --missing=-1,-2 for negative ones",
    "exclude": "previews, unfinished",
    "keep": "other columns to use as factors",
}


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    for name, (metavar, meaning) in _SINGLE.items():
        group.add_argument(f"--{name}", metavar=metavar, help=meaning)
    for name, meaning in _LISTS.items():
        group.add_argument(f"--{name}", type=comma_list, metavar="A,B", help=meaning)


def file_options(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in (*_SINGLE, *_LISTS)}
    given["factors"] = given.pop("keep")  # `analyze` has its own --factors
    if given["participant"] == "none":
        given["participant"] = False
    if given["items"]:
        given["items"] = [column for item in given["items"] for column in _expanded(item)]
    return given


def _expanded(item: str) -> Sequence[str | int]:
    span = re.fullmatch(r"(\d{1,4})-(\d{1,4})", item)
    return range(int(span[1]), int(span[2]) + 1) if span else [item]


def comma_list(text: str) -> list[str]:
    """Split as CSV does, so that a value with a comma can be put in quotation marks."""
    return [value.strip() for value in next(csv.reader([text], skipinitialspace=True), [])]
