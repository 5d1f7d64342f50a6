"""Names a wide file's factors and levels from the words of its questions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.role import GROUPING
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table, distinct

Words = tuple[str, ...]
Answered = NDArray[np.bool_]  # a row for each column, by who answered it
_NUMBERING = re.compile(r"^\W?[A-Z]?\d{1,3}[a-z]?[.):]\s+")
_WHAT_IS_RATED = re.compile(
    r"each of (?:the|these) (?:following )?((?:\w+ )?\w{3,})s\b|(?:following|these) (\w{3,})s\b|"
    r"\b(?:this|each) (?!is|was|one|fair|unfair|would|seem)(\w{4,})"
)
_CODE = re.compile(r"[A-Za-z]{1,4}[\d_.]*\d\w*")
_REPEAT = re.compile(r" \(\d+\)$")  # What tells apart two columns with one heading.
_WITHIN, _BETWEEN = ["scenario", "context", "variant"], ["condition", "version", "group"]
_LONGEST_SHARED_LEVEL = 80


def named_levels(table: Table, columns: Sequence[Column]) -> dict[str, list[str]]:
    """A level of each factor for each column. Together they tell the columns apart."""
    answered = who_answered(table, columns)
    texts = [_REPEAT.sub("", _NUMBERING.sub("", column.heading)) for column in columns]
    split = [headings.question_and_item(text) for text in texts]
    questions, items = ([pair[side] for pair in split] for side in (0, 1))
    if not all(items):
        questions, items = texts, []
    names = [_REPEAT.sub("", column.name) for column in columns]
    are_codes = all(column.question and _CODE.fullmatch(column.name) for column in columns)
    factors: list[list[str]] = []
    for source in filter(None, [items, questions, names]):
        if source is names and are_codes and factors:
            break
        for levels in _parts(source, answered):
            is_boilerplate = (
                len(set(levels)) < len(levels) and max(map(len, levels)) > _LONGEST_SHARED_LEVEL
            )
            is_new = _cells([*factors, levels]) > _cells(factors)
            if is_new and not (is_boilerplate and source is questions):
                factors.append(levels)
    repeats = _repeats(factors, len(columns))
    if repeats:
        factors.append(repeats)
    elif _cells(factors) < len(columns) or not factors:
        factors = [items if len(set(items)) == len(columns) else [c.name for c in columns]]
    factors.sort(key=lambda levels: (_is_between(levels, answered), -len(set(levels))))
    within = [_what_is_rated(questions) or _WITHIN[0], *_WITHIN[1:]]
    between = list(_BETWEEN)
    titles = [
        ((spare := between if _is_between(levels, answered) else within) and spare.pop(0)) or "part"
        for levels in factors
    ]
    return {
        title: [f"{title.capitalize()} {n}" for n in levels] if levels is repeats else levels
        for title, levels in zip(distinct(titles), factors, strict=True)
    }


def is_placeholder(factor: str, level: str) -> bool:
    """Whether a level only has a number or a column's code for a name."""
    return bool(_CODE.fullmatch(level) or re.fullmatch(rf"{re.escape(factor)} \d+", level, re.I))


def who_answered(table: Table, columns: Sequence[Column]) -> Answered:
    return np.array([table.columns[column.at][:5000] != "" for column in columns])


def _repeats(factors: list[list[str]], count: int) -> list[str] | None:
    """Where every question comes the same number of times: which time each column is."""
    seen: Counter[Words] = Counter()
    turns = []
    for cell in zip(*factors, strict=True) if factors else [()] * count:
        seen[cell] += 1
        turns.append(str(seen[cell]))
    return turns if len(set(seen.values())) == 1 and len(seen) < count else None


def factor_names(roles: Roles, taken: Iterable[str], settings: ImportSettings) -> dict[str, str]:
    """A word or two for each factor whose column is called "Q7", or is a whole question.

    A column that the author asked for by its name keeps that name.
    """
    names: dict[str, str] = {}
    asked_for = settings.factors or ()
    used = {*taken, *(column.name for column in roles.columns)}
    for column, verdict in zip(roles.columns, roles.verdicts, strict=True):
        is_coded = bool(column.question) and bool(_CODE.fullmatch(column.name))
        is_long = column.name.count(" ") > 3
        if verdict.role in GROUPING and (is_coded or is_long) and column.name not in asked_for:
            trait = headings.trait_in(" ".join(column.words)) if verdict.role != "factor" else ""
            options = [column.question] * (column.question.count(" ") < 3) + [
                trait,
                column.question,
            ]
            if name := next(
                (text for text in options if 0 < len(text) <= 60 and text not in used), ""
            ):
                used.add(names.setdefault(column.name, name))
    return names


def _cells(factors: list[list[str]]) -> int:
    return len(set(zip(*factors, strict=True))) or 1


def _parts(texts: Sequence[str], answered: Answered) -> list[list[str]]:
    shared = commonprefix(list(texts))  # noqa: RUF071
    if " " in shared and "-" in (last := shared.rpartition(" ")[2]):  # "…the following-Bail"
        texts = [text[len(shared) - len(last.rpartition("-")[2]) :] for text in texts]
    words = [tuple(filter(None, re.split(r"[\s_]+" if " " in t else r"[_.]+", t))) for t in texts]
    if len(set(words)) < 2:
        return []
    found = [
        [" ".join(w).strip("?.:,;") or " ".join(w) for w in part]
        for part in _crossed(words, answered)
    ]
    if len(found) == 1 and all(map(str.isdecimal, found[0])) and " " not in texts[0]:
        return [list(texts)]  # "Q1_2" says more than "2"
    before = words[0][: _shared_words(words)][-1:]
    if max(map(len, found[0])) < 3:
        found[0] = [" ".join([*before, level]) for level in found[0]]
    return found


def _crossed(words: list[Words], answered: Answered) -> list[list[Words]]:
    """ "human bail", "human loans", "robot bail" and "robot loans" are two factors."""
    start, end = _shared_words(words), _shared_words([w[::-1] for w in words])
    if min(map(len, words)) > start + end:
        words = [w[start : len(w) - end] for w in words]
    elif min(map(len, words)) > start:
        words = [w[start:] for w in words]
    for cuts in _cuts(words):
        heads = _one_spelling([w[:cut] for w, cut in zip(words, cuts, strict=True)], answered)
        tails = _one_spelling([w[cut:] for w, cut in zip(words, cuts, strict=True)], answered)
        pairs = set(zip(heads, tails, strict=True))
        uses = [Counter(pair[side] for pair in pairs) for side in (0, 1)]
        is_full = len(pairs) >= 0.75 * len(uses[0]) * len(uses[1])
        if is_full and all(() not in side and min(side.values()) > 1 for side in uses):
            return _crossed(heads, answered) + _crossed(tails, answered)
    return [words]


def _cuts(words: list[Words]) -> Iterator[list[int]]:
    """At a word that every text has, or a few words from either end."""
    for word in words[0][1:]:
        if all(word in w[1:] for w in words):
            yield [w.index(word, 1) for w in words]
    for size in range(1, min(4, *map(len, words))):
        yield [size] * len(words)
        yield [len(w) - size for w in words]


def _one_spelling(parts: list[Words], answered: Answered) -> list[Words]:
    """Headings are typed by hand. One that differs in a block of its own people is a slip."""
    usual = {"".join(part).casefold(): part for part, _ in Counter(parts).most_common()[::-1]}
    parts = [usual["".join(part).casefold()] for part in parts]
    uses = Counter(parts)
    lone = [at for at, part in enumerate(parts) if uses[part] == 1]
    for at in lone if len(lone) <= len(parts) / 10 else ():
        overlap = (answered & answered[at]).any(axis=1)
        block = {part for part, met in zip(parts, overlap, strict=True) if met and uses[part] > 1}
        if len(block) == 1:
            parts[at] = block.pop()
    return parts


def _shared_words(words: list[Words]) -> int:
    return len(commonprefix(words))  # noqa: RUF071


def _is_between(levels: list[str], answered: Answered) -> bool:
    met = [answered[np.array(levels) == level].any(axis=0) for level in set(levels)]
    return len(met) > 1 and bool(np.sum(met, axis=0).max() <= 1)


def _what_is_rated(questions: Sequence[str]) -> str:
    """ "algorithm", from "Do you think this algorithm is fair?" """
    found = [match.groups() for match in _WHAT_IS_RATED.finditer(commonprefix(list(questions)))]  # noqa: RUF071
    best = (groups[rank] for rank in range(3) for groups in found if groups[rank])
    return next(best, "").casefold()
