"""The usual wordings of rating scales in English, Spanish and German, and how strong each is.

A label is read as a subject ("fair", "beneficial", anything) with a direction and a degree, so
scales about new subjects need no new entries.
"""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

PLAIN = 3.5  # The degree of a label with no adverb. `vocabulary.toml` has the adverbs' degrees.
_NOT_AT_ALL = -5.5


def _phrases(by_value: dict[str, list[str]]) -> dict[str, float]:
    return {phrase: float(value) for value, phrases in by_value.items() for phrase in phrases}


_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_DEGREES = _phrases(_WORDS["degrees"])
_WHOLE_LABELS = {name: _phrases(table) for name, table in _WORDS["labels"].items()}
OPPOSITES: dict[str, str] = _WORDS["opposites"]
_UNCLEAR_BESIDE_PLAIN = 3  # "Quite good" may be more or less than "good".
_MIDDLE = re.compile(
    r"neither|medium|moderate|average|(about )?(the )?same|"
    r"neutral|neutro|undecided|indeciso|indiferente|unentschieden|teils teils|teils|"
    r"(neither|ni|weder)\b.*\b(nor|or|ni|noch)\b.*"
)
_NO_ANSWER = re.compile(
    r"""(i )?(do not|dont|cant|cannot) (know|say|tell|judge|remember)\b.*
    (i am |im )?(not sure|unsure)|no (opinion|answer|response)|not (applicable|asked|answered)
    does not apply|unfamiliar( n a)?|(i )?(prefer|rather|would rather) not to.*
    refused|skipped|missing( .*)?|inapplicable|not shown|n a|na|dk|dk na
    no (lo )?se|no sabe.*|no contesta|ns nc|no aplica|no aplicable|prefiero no.*|sin respuesta
    (ich )?weiss (es )?nicht.*|keine (angabe|antwort|meinung)|k a|kann ich nicht.*
    nicht anwendbar""".replace("\n    ", "|")
)
_UNDECIDED = re.compile(
    r"(i am |im )?(not sure|unsure)|no opinion|(i )?(do not|dont) know|no (lo )?se|"
    r"(ich )?weiss (es )?nicht|keine meinung"
)
_NEGATING = ("un", "dis", "in", "im", "ir", "il", "des", "non")
_FILLER = {"i", "de", "en", "estoy", "ich", "es", "ist", "is"}
_PHRASES = [*_DEGREES, *chain(*_WHOLE_LABELS.values()), *chain(*OPPOSITES.items()), "neither same"]
_VOCABULARY = sorted(set(" ".join(_PHRASES).split()))
_ANY_DEGREE = re.compile(rf"\b({'|'.join(sorted(_DEGREES, key=len, reverse=True))})\b")


@dataclass(frozen=True)
class _ParsedLabel:
    """A label's subject, such as "fair", and the degree that its adverb gives it."""

    subject: str  # "" for the middle of any scale
    degree: float


def is_no_answer(label: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(plain(label)))


def is_undecided(label: str) -> bool:
    """No answer on most scales, and the middle of some."""
    return bool(_UNDECIDED.fullmatch(plain(label)))


def is_answer(label: str) -> bool:
    """Whether this looks like a point on some scale, and not like a heading."""
    text = plain(label)
    if is_no_answer(label) or any(text in table for table in _WHOLE_LABELS.values()):
        return True
    parsed_label = _parse(text)
    known = parsed_label.subject in ("", *OPPOSITES, *OPPOSITES.values())
    return bool(text) and (known or (parsed_label.degree != PLAIN and len(text.split()) <= 4))


def respelled(labels: Sequence[str]) -> dict[str, str]:
    """Put each label in plain lower case, and correct typing errors in known or repeated words."""
    words = [word for label in labels for word in plain(label).split()]
    repeated = [word for word in sorted(set(words)) if words.count(word) > 1]

    def corrected(word: str) -> str:
        negated = any(prefix + word in words for prefix in _NEGATING)
        if len(word) < 4 or word in _VOCABULARY or word in repeated or negated:
            return word
        # "unimportant" is near "important", but is not a typing error.
        alike = (
            w for w in _VOCABULARY + repeated if w[0] == word[0] and abs(len(w) - len(word)) < 2
        )
        return next(
            (near for near in alike if len(near) > 3 and _differ_by_one_typo(word, near)), word
        )

    return {label: " ".join(map(corrected, plain(label).split())) for label in labels}


def strengths(labels: Sequence[str]) -> dict[str, float] | None:
    """Give each label a number that puts it in order, or give None if the order is in doubt.

    Two spellings of one label get the same number.
    """
    texts = respelled(labels)
    values = _by_degree(texts)
    for table in _WHOLE_LABELS.values():
        if not values and all(text in table for text in texts.values()):
            values = {label: table[text] for label, text in texts.items()}
    if not values:
        return None
    meanings = {
        (value, frozenset(texts[label].split()) - _FILLER) for label, value in values.items()
    }
    return values if len(meanings) == len(set(values.values())) else None


def misspelt(labels: Sequence[str]) -> dict[str, str]:
    """Give the corrected text of each label that has a typing error."""
    return {label: text for label, text in respelled(labels).items() if text != plain(label)}


def subject_of(labels: Sequence[str]) -> str:
    """Name what a scale is about, such as "fair". Columns on one scale have the same subject."""
    subjects = {_parse(text).subject for text in respelled(labels).values()} - {""}
    positive = {_positive(subject, subjects) for subject in subjects}
    is_a_label = any(" " in s and s in table for s in subjects for table in _WHOLE_LABELS.values())
    if len(positive) == 1 and not is_a_label:
        return positive.pop()
    texts = respelled(labels).values()
    return next(
        (name for name, table in _WHOLE_LABELS.items() if all(t in table for t in texts)), ""
    )


def _by_degree(texts: dict[str, str]) -> dict[str, float] | None:
    """Score labels that share one subject by their adverbs. Its opposite scores negative."""
    parsed = {label: _parse(text) for label, text in texts.items()}
    subjects = {part.subject for part in parsed.values()} - {""}
    positive = {subject: _positive(subject, subjects) for subject in subjects}
    if len(set(positive.values())) != 1:
        return None
    values = {}
    for label, part in parsed.items():
        if not part.subject and part.degree:
            return None
        is_opposite = positive.get(part.subject, "") != part.subject
        if is_opposite and part.degree < 0 and len(subjects) > 1:
            return None  # "Not so unfair" may be above the middle or below it.
        values[label] = -part.degree if is_opposite else part.degree
    degrees = {part.degree for part in parsed.values()}
    if len(texts) == 1 and degrees == {PLAIN} and not is_answer(next(iter(texts))):
        return None
    return None if _is_order_ambiguous(values, degrees, positive) else values


def _is_order_ambiguous(
    values: dict[str, float], degrees: set[float], positive: dict[str, str]
) -> bool:
    """Whether surveys put labels of these degrees in more than one order."""
    if {PLAIN, _UNCLEAR_BESIDE_PLAIN} <= degrees:
        return True
    is_one_sided = len(positive) == 1 and not any(_NOT_AT_ALL < v < 0 for v in values.values())
    if not is_one_sided:
        return False
    # "Not at all, slightly, neutral, very" puts neutral above slightly; others put it below.
    if {0, _NOT_AT_ALL} <= degrees and degrees & {1, 2}:
        return True
    # "Neutral, uncomfortable" may be the low half of a scale, or rise with discomfort.
    is_negative = all(re.match("un(?!der|i)|dis", word) for word in positive.values())
    return is_negative and min(degrees) >= 0 and bool(degrees & {0, PLAIN})


def _positive(subject: str, among: set[str]) -> str:
    """Give the positive form of a subject, such as "fair" for "unfair"."""
    bare = (subject.removeprefix(prefix) for prefix in _NEGATING if subject.startswith(prefix))
    return OPPOSITES.get(subject) or next((word for word in bare if word in among), subject)


def _parse(text: str) -> _ParsedLabel:
    if _MIDDLE.fullmatch(text):
        return _ParsedLabel("", 0)
    text = re.sub(r"^not (.+) at all$", r"not at all \1", text)
    adverb = _ANY_DEGREE.search(text)
    rest = text[: adverb.start()] + text[adverb.end() :] if adverb else text
    subject = " ".join(word for word in rest.split() if word not in _FILLER)
    subject = re.sub(r"^favou?r$", "support", subject)
    return _ParsedLabel(subject, _DEGREES[adverb[0]] if adverb else PLAIN)


def _differ_by_one_typo(a: str, b: str) -> bool:
    """One letter added, dropped or changed, or two neighbours swapped.

    Changing a letter of a short word mostly gives another word: "safe" and "same".
    """
    may_change = len(a) > 5
    start = next(
        (start for start, (x, y) in enumerate(zip(a, b, strict=False)) if x != y),
        min(len(a), len(b)),
    )
    a, b = a[start:], b[start:]
    is_changed = may_change and a[1:] == b[1:]
    is_added_or_dropped = a[1:] == b or a == b[1:]
    is_swapped = a == b[1:2] + b[:1] + b[2:]
    return is_changed or is_added_or_dropped or is_swapped


def plain(label: str, longest: int = 200) -> str:
    """Put a label in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", re.sub("['’`]", "", label[:longest].casefold()))
    return " ".join(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
