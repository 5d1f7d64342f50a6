"""Names a wide file's factors and levels from the words of its questions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.role import GROUPING
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.tables.table import Table, distinct

Words = tuple[str, ...]
Answered = NDArray[np.bool_]  # For each column, which of the table's rows answered it.
_NUMBERING = re.compile(r"^\W?[A-Z]?\d{1,3}[a-z]?[.):]\s+")
_WHAT_IS_RATED = re.compile(
    r"each of (?:the|these) (?:following )?((?:\w+ )?\w{3,})s\b|(?:following|these) (\w{3,})s\b|"
    r"\b(?:this|each) (?!is|was|one|fair|unfair|would|seem)(\w{4,})"
)
_LABELLED = re.compile(r"(?:[\w-]+ ){1,3}([a-z]{4,}): ")
_CODE = re.compile(r"[A-Za-z]{1,4}[\d_.]*\d\w*")
_REPEAT = re.compile(r" \(\d+\)$")  # What tells apart two columns with one heading.
_WITHIN, _BETWEEN = ["scenario", "context", "variant"], ["condition", "version", "group"]
_LONGEST_SHARED_LEVEL = 80


def named_levels(table: Table, columns: Sequence[ColumnProfile]) -> dict[str, list[str]]:
    """Split the columns' headings into factors, and list each factor's level for each column.

    Taken together, the levels tell the columns apart.
    """
    answered = who_answered(table, columns)
    questions, items = _questions_and_items(columns)
    factors = _factors_in_headings(columns, questions, items, answered)
    repeats = _repeats(factors, len(columns))
    if repeats:
        factors.append(repeats)
    elif _count_combinations(factors) < len(columns) or not factors:
        factors = [items if len(set(items)) == len(columns) else [c.name for c in columns]]
    factors.sort(key=lambda levels: (_is_between(levels, answered), -len(set(levels))))
    titles = _titles(factors, questions, answered)
    return {
        title: [f"{title.capitalize()} {n}" for n in levels] if levels is repeats else levels
        for title, levels in zip(titles, factors, strict=True)
    }


def _questions_and_items(columns: Sequence[ColumnProfile]) -> tuple[list[str], list[str]]:
    """Split the headings into questions and a grid's rows. All must have a row, or none does."""
    texts = [_REPEAT.sub("", _NUMBERING.sub("", column.heading)) for column in columns]
    split = [headings.question_and_item(text) for text in texts]
    if not all(item for _, item in split):
        return texts, []
    return [question for question, _ in split], [item for _, item in split]


def _factors_in_headings(
    columns: Sequence[ColumnProfile], questions: list[str], items: list[str], answered: Answered
) -> list[list[str]]:
    """Collect factors from the items, the questions and the names, if each adds something."""
    factors: list[list[str]] = []

    def add_if_new(levels: list[str]) -> None:
        if _count_combinations([*factors, levels]) > _count_combinations(factors):
            factors.append(levels)

    if items:
        for levels in _parts(items, answered):
            add_if_new(levels)
    for levels in _parts(questions, answered):
        is_repeated = len(set(levels)) < len(levels)
        is_boilerplate = is_repeated and max(map(len, levels)) > _LONGEST_SHARED_LEVEL
        if not is_boilerplate:
            add_if_new(levels)
    are_names_codes = all(column.question and _CODE.fullmatch(column.name) for column in columns)
    if not (are_names_codes and factors):
        for levels in _parts([_REPEAT.sub("", column.name) for column in columns], answered):
            add_if_new(levels)
    return factors


def _titles(factors: list[list[str]], questions: list[str], answered: Answered) -> list[str]:
    """Name each factor, according to whether it varies within or between people."""
    within = [_what_is_rated(questions) or _WITHIN[0], *_WITHIN[1:]]
    between = list(_BETWEEN)
    titles = []
    for levels in factors:
        unused = between if _is_between(levels, answered) else within
        titles.append(unused.pop(0) if unused else "part")
    return distinct(titles)


def is_placeholder(factor: str, level: str) -> bool:
    """Whether a level only has a number or a column's code for a name."""
    return bool(_CODE.fullmatch(level) or re.fullmatch(rf"{re.escape(factor)} \d+", level, re.I))


def who_answered(table: Table, columns: Sequence[ColumnProfile]) -> Answered:
    return np.array([table.columns[column.position][:5000] != "" for column in columns])


def _repeats(factors: list[list[str]], count: int) -> list[str] | None:
    """Number the repeats of each question, if every question is repeated equally often."""
    seen: Counter[Words] = Counter()
    turns = []
    for index in range(count):
        cell = tuple(levels[index] for levels in factors)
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
    for column, decision in zip(roles.columns, roles.decisions, strict=True):
        is_coded = bool(column.question) and bool(_CODE.fullmatch(column.name))
        is_long = column.name.count(" ") > 3
        if decision.role in GROUPING and (is_coded or is_long) and column.name not in asked_for:
            trait = headings.trait_in(" ".join(column.words)) if decision.role != "factor" else ""
            options = [trait, column.question]
            if column.question.count(" ") < 3:  # A short question is the best name.
                options.reverse()
            usable = [text for text in options if 0 < len(text) <= 60 and text not in used]
            if usable:
                names[column.name] = usable[0]
                used.add(usable[0])
    return names


def _count_combinations(factors: list[list[str]]) -> int:
    """Count the different combinations of levels."""
    return len(set(zip(*factors, strict=True))) or 1


def _parts(texts: Sequence[str], answered: Answered) -> list[list[str]]:
    """Split the texts into the parts that vary, and give each part's level for each text."""
    prefix = commonprefix(list(texts))  # noqa: RUF071
    last_word = prefix.rpartition(" ")[2]
    if " " in prefix and "-" in last_word:  # Cut at the hyphen in "Rate the following-Bail".
        start = len(prefix) - len(last_word.rpartition("-")[2])
        texts = [text[start:] for text in texts]
    words = [_split_into_words(text) for text in texts]
    if len(set(words)) < 2:
        return []
    parts = [
        [" ".join(level).strip("?.:,;") or " ".join(level) for level in part]
        for part in _crossed(words, answered)
    ]
    if len(parts) == 1 and all(map(str.isdecimal, parts[0])) and " " not in texts[0]:
        return [list(texts)]  # "Q1_2" says more than "2".
    if max(map(len, parts[0])) < 3:  # "Option A" says more than "A".
        word_before = words[0][: _shared_words(words)][-1:]
        parts[0] = [" ".join([*word_before, level]) for level in parts[0]]
    return parts


def _split_into_words(text: str) -> Words:
    separators = r"[\s_]+" if " " in text else r"[_.]+"
    return tuple(word for word in re.split(separators, text) if word)


def _crossed(words: list[Words], answered: Answered) -> list[list[Words]]:
    """Split texts into crossed factors, after dropping the words that all start or end with.

    For example, "human bail", "human loans", "robot bail" and "robot loans" give two factors.
    """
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
    """Suggest where to cut each text in two: at a word that all have, or near either end."""
    for word in words[0][1:]:
        if all(word in w[1:] for w in words):
            yield [w.index(word, 1) for w in words]
    for size in range(1, min(4, *map(len, words))):
        yield [size] * len(words)
        yield [len(w) - size for w in words]


def _one_spelling(parts: list[Words], answered: Answered) -> list[Words]:
    """Correct typing errors in the parts of headings.

    Parts that differ only in spaces or letter case take their commonest spelling. A part that
    occurs only once becomes the part of the other columns that the same people answered, if those
    all agree.
    """
    commonest = {"".join(part).casefold(): part for part, _ in Counter(parts).most_common()[::-1]}
    parts = [commonest["".join(part).casefold()] for part in parts]
    uses = Counter(parts)
    unique = [index for index, part in enumerate(parts) if uses[part] == 1]
    if len(unique) > len(parts) / 10:
        return parts  # They are too many to be errors.
    for index in unique:
        overlap = (answered & answered[index]).any(axis=1)
        block = {part for part, met in zip(parts, overlap, strict=True) if met and uses[part] > 1}
        if len(block) == 1:
            parts[index] = block.pop()
    return parts


def _shared_words(words: list[Words]) -> int:
    return len(commonprefix(words))  # noqa: RUF071


def _is_between(levels: list[str], answered: Answered) -> bool:
    """Whether nobody answered columns of more than one level."""
    met = [answered[np.array(levels) == level].any(axis=0) for level in set(levels)]
    return len(met) > 1 and bool(np.sum(met, axis=0).max() <= 1)


def _what_is_rated(questions: Sequence[str]) -> str:
    """Find the noun that is rated, such as "algorithm" in "Is this algorithm fair?"."""
    matches = [match.groups() for match in _WHAT_IS_RATED.finditer(commonprefix(list(questions)))]  # noqa: RUF071
    best = (groups[rank] for rank in range(3) for groups in matches if groups[rank])
    # "Merit model: how fair is it?" and "Parity model: how fair is it?" are about models.
    labelled = {match[1] if (match := _LABELLED.match(text)) else "" for text in questions}
    return next(best, labelled.pop() if len(labelled) == 1 else "").casefold()
