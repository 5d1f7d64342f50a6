"""The command-line flags for reading a file, which mirror the arguments of `read_ratings`."""

import argparse
import csv
import re
from collections.abc import Sequence
from typing import Any

import fairdash
from fairdash.errors import InputError

_SINGLE = {
    "participant": ("COLUMN", "default: found by name; “none” for one person a row"),
    "rating": ("COLUMN", "the rating column of a long file"),
    "kind": ("KIND", "ordinal, continuous or choice; default: found from the answers"),
    "options": ("COLUMN", "the options of a choice that has a row for each"),
    "measure": ("NAME", "of a file with several; default: fairness, or the first"),
    "ids_within": ("COLUMN", "ids start again in each of its levels"),
    "sheet": ("NAME", "of a workbook, or a file in a zip; default: the one with ratings"),
    "encoding": ("NAME", "such as cp1250; default: detected"),
    "split": ("TEXT", "split the items' names into factors at this"),
    "settings": ("FILE", "import settings saved from the Data page"),
}
_LISTS = {
    "design": "the factors that the study varied",
    "sampled": "items that stand for others like them, such as vignettes; “none” for none",
    "items": "the rating columns of a wide file: names, positions from 0, or ranges such as 8-37",
    "scale": "answers, low to high; or the two ends of a slider",
    "missing": "answers off the scale; write --missing=-1,-2 for negative ones",
    "reverse": "rating columns that run the other way",
    "exclude": "previews, returned, doubled, unfinished, or none; default: all but unfinished",
    "keep": "the only other columns to use as factors",
    "covariates": "columns to keep as numbers; analyze and report put them in the model",
}
_BY_COLUMN = {
    "role": ("COLUMN=ROLE", "settle a doubt, such as Q5=check"),
    "rows": ("COLUMN=A,B", "keep only these rows"),
    "attention": (
        "COLUMN=ANSWER",
        "leave out those who answered a check otherwise; for each condition, COLUMN=A:YES,B:NO",
    ),
    "reverse_where": ("COLUMN=A,B", "the ratings in these rows run the other way"),
    "join": ("COLUMN=COLUMN", "the ids in the ratings and in a second table; default: found"),
    "recode": ("COLUMN=25:1,26:2", "map one column's codes onto the scale"),
    "composite": ("NAME=A,B,C", "a scale that is the mean of these columns; “none” for no scales"),
}


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    for name, (metavar, meaning) in _SINGLE.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=meaning)
    meaning = "an id in several files is one person; default: only a platform's ids are"
    group.add_argument("--same-people", action="store_true", default=None, help=meaning)
    meaning = "a study keeps the ids when it is saved, to match a later wave"
    group.add_argument("--keep-ids", action="store_true", default=None, help=meaning)
    for name, meaning in _LISTS.items():
        group.add_argument(f"--{name}", type=comma_list, metavar="A,B", help=meaning)
    for name, (metavar, meaning) in _BY_COLUMN.items():
        flag = f"--{name.replace('_', '-')}"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=meaning)


def file_options(options: argparse.Namespace) -> dict[str, Any]:
    """Convert the parsed flags to keyword arguments of `read_ratings`."""
    given = {
        name: getattr(options, name) for name in (*_SINGLE, *_LISTS, "same_people", "keep_ids")
    }
    given["factors"] = given.pop("keep")  # `analyze` has its own --factors
    if given["participant"] == "none":
        given["participant"] = False
    for name in ("sampled", "exclude"):
        if given[name] == ["none"]:
            given[name] = []
    for name in ("items", "reverse"):
        if given[name]:
            given[name] = [column for item in given[name] for column in _expanded(item)]
    return given | _options_by_column(options) | {"composites": _composites(options.composite)}


def _composites(flags: Sequence[str]) -> dict[str, list[str | int]] | None:
    if not flags:
        return None
    scales = _pairs([flag for flag in flags if flag != "none"], "=", "composite")
    return {
        name: [column for item in comma_list(items) for column in _expanded(item)]
        for name, items in scales.items()
    }


def _options_by_column(options: argparse.Namespace) -> dict[str, Any]:
    """Parse the flags of the form COLUMN=VALUE, each of which may be given several times."""
    role, rows, attention, reverse_where, join, recode = (
        _pairs(getattr(options, name), "=", name) for name in _BY_COLUMN if name != "composite"
    )
    by_column = {
        "roles": {column: value for names, value in role.items() for column in _expanded(names)},
        "rows": {column: comma_list(values) for column, values in rows.items()},
        "attention": {column: _right_answer(text) for column, text in attention.items()},
        "reverse_where": {column: comma_list(values) for column, values in reverse_where.items()},
        "join": join,
        "recode": {c: _pairs(comma_list(codes), ":", "recode") for c, codes in recode.items()},
    }
    return {name: value or None for name, value in by_column.items()}


def named_study(options: argparse.Namespace) -> "fairdash.Study | None":
    """Open the saved study among the files, if any, with the measure and design asked for."""
    # These are imported here so that the dashboard can start without pandas.
    from fairdash.findings.study_file.reading import as_asked, study_among

    if not (study := study_among(options.file)):
        return None
    given = {name for name, value in file_options(options).items() if value is not None}
    if given - {"measure", "covariates", "design", "sampled"}:
        raise InputError("A study is already read, so the flags for reading a file do not apply.")
    return as_asked(study, file_options(options))


def _right_answer(text: str) -> str | dict[str, str]:
    """Parse one answer for all, or one for each condition, as in "early:Agree,late:Disagree"."""
    parts = comma_list(text)
    is_by_condition = len(parts) > 1 and all(":" in part for part in parts)
    return _pairs(parts, ":", "attention") if is_by_condition else text


def _pairs(texts: Sequence[str], mark: str, flag: str) -> dict[str, str]:
    if bad := [text for text in texts if mark not in text]:
        raise InputError(f"--{flag.replace('_', '-')} takes {_BY_COLUMN[flag][0]}, not “{bad[0]}”.")
    return {key.strip(): value.strip() for key, _, value in (t.partition(mark) for t in texts)}


def _expanded(item: str) -> Sequence[str | int]:
    """Expand a range of positions such as "8-37". Anything else is a single column."""
    span = re.fullmatch(r"(\d{1,4})-(\d{1,4})", item)
    return range(int(span[1]), int(span[2]) + 1) if span else [item]


def comma_list(text: str) -> list[str]:
    """Split as CSV does, so that a value with a comma can be put in quotation marks."""
    return [value.strip() for value in next(csv.reader([text], skipinitialspace=True), [])]
