"""The flags that mirror `read_ratings`."""

import argparse
import csv
from typing import Any


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    group.add_argument("--participant", metavar="COLUMN", help="default: found by name")
    group.add_argument("--rating", metavar="COLUMN", help="default: found by name")
    group.add_argument("--scale", type=comma_list, metavar="A,B,C", help="answers, low to high")
    group.add_argument("--missing", type=comma_list, metavar="A,B", help="answers off the scale")


def file_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("participant", "rating", "scale", "missing")}


def comma_list(text: str) -> list[str]:
    """Split as CSV does, so that a value with a comma can be put in quotation marks."""
    return [value.strip() for value in next(csv.reader([text], skipinitialspace=True), [])]
