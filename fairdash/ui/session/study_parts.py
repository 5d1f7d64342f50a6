"""Splits a study into the parts that are stored separately, and compares two studies.

A study is stored as its whole file, which is slow to pack, and its words, which are quick. An edit
of the words alone therefore does not pack the ratings again.
"""

from dataclasses import fields, replace
from typing import Any

from fairdash.findings.study import Study
from fairdash.findings.study_file.reading import study_from_bytes
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.storage.saved_study import Content, SavedStudy

WORDS = (
    "title",
    "authors",
    "summary",
    "citation",
    "question",
    "people",
    "scenarios",
    "findings",
    "record",
    "is_draft",
    "is_outline",
)
PERMISSIONS = ("readers_download", "readers_see_comments")  # The database has columns for these.
_TABLES = ("ratings", "comments")  # They are never changed in place, and are slow to compare.


def changed_fields(before: Study, after: Study) -> list[str]:
    """The names of the fields in which two studies differ."""
    return [field.name for field in fields(Study) if _differ(before, after, field.name)]


def field_values(study: Study | SavedStudy, names: tuple[str, ...] | list[str]) -> dict[str, Any]:
    return {name: getattr(study, name) for name in names}


def needs_a_new_file(before: Study, after: Study) -> bool:
    """Whether the change goes beyond the words and the readers' permissions."""
    return not set(changed_fields(before, after)) <= {*WORDS, *PERMISSIONS}


def packed_words(study: Study) -> bytes:
    return study_to_bytes(Study(**field_values(study, WORDS)))


def study_from(content: Content) -> Study:
    """The stored file's study, with the words that were saved since it was packed."""
    study = study_from_bytes(content.file)
    if content.words is None:
        return study
    return replace(study, **field_values(study_from_bytes(content.words, study.ratings), WORDS))


def size_of(study: Study) -> int:
    """Roughly the bytes that a study takes in memory."""
    size = sum(len(scenario.text) for scenario in study.scenarios)
    if study.ratings:
        measures = study.ratings.siblings.values() or [study.ratings]
        size += sum(int(ratings.frame.memory_usage().sum()) for ratings in measures)
        size += sum(8 * ratings.composite.answers.size for ratings in measures if ratings.composite)
    if study.comments is not None:
        size += int(study.comments.memory_usage().sum())
    return size


def _differ(before: Study, after: Study, name: str) -> bool:
    old, new = getattr(before, name), getattr(after, name)
    if old is new:
        return False
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return list(old) != list(new)
    return name in _TABLES or bool(old != new)
