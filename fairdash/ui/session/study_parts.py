"""A study is stored as its file, which is slow to pack, and its words, which are quick."""

from dataclasses import fields, replace
from typing import Any

from fairdash.findings.study import Study
from fairdash.findings.study_file.reading import unpacked
from fairdash.findings.study_file.writing import packed
from fairdash.storage.kept import Content, Kept

WORDS = (
    "title",
    "authors",
    "summary",
    "citation",
    "question",
    "scenarios",
    "findings",
    "is_draft",
)
PERMISSIONS = ("readers_download", "readers_see_comments")  # The database has columns for these.
_TABLES = ("ratings", "comments")  # They are never changed in place, and are slow to compare.


def changed_fields(before: Study, after: Study) -> list[str]:
    return [field.name for field in fields(Study) if _differ(before, after, field.name)]


def values(study: Study | Kept, names: tuple[str, ...] | list[str]) -> dict[str, Any]:
    return {name: getattr(study, name) for name in names}


def needs_a_new_file(before: Study, after: Study) -> bool:
    return not set(changed_fields(before, after)) <= {*WORDS, *PERMISSIONS}


def packed_words(study: Study) -> bytes:
    return packed(Study(**values(study, WORDS)))


def study_from(content: Content) -> Study:
    study = unpacked(content.file)
    if content.words is None:
        return study
    return replace(study, **values(unpacked(content.words, study.ratings), WORDS))


def size_of(study: Study) -> int:
    """Roughly the bytes that it takes in memory."""
    measures = (study.ratings.siblings.values() or [study.ratings]) if study.ratings else []
    tables = sum(int(ratings.frame.memory_usage().sum()) for ratings in measures)
    comments = 0 if study.comments is None else int(study.comments.memory_usage().sum())
    return tables + comments + sum(len(scenario.text) for scenario in study.scenarios)


def _differ(before: Study, after: Study, name: str) -> bool:
    old, new = getattr(before, name), getattr(after, name)
    if old is new:
        return False
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return list(old) != list(new)
    return name in _TABLES or bool(old != new)
