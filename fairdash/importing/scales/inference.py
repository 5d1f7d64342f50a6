"""Works out a rating scale from the answers given, and asks where it cannot be sure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairdash.errors import InputError, quoted
from fairdash.importing.scales.codes import (
    MAX_POINTS,
    UnclearScale,
    codes_on_scale,
    means_no_answer,
)
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.table import Codebook
from fairdash.tables.text import BLANKS, as_text

_USUAL_SCALES = [
    ["Never", "Rarely", "Sometimes", "Often", "Always"],
    ["Not at all {}", "Slightly {}", "Moderately {}", "Very {}", "Extremely {}"],
]
_NO_CODEBOOK = Codebook()


@dataclass(frozen=True)
class Scale:
    labels: list[str]
    points: dict[str, int]  # each answer's place from 1 to K; answers off the scale are absent
    notes: list[str]
    cautions: Sequence[str] = ()  # those of the notes that the reader should act on


def find_scale(
    answers: Iterable[str],
    scale: Sequence[object] | None = None,
    missing: Sequence[object] | None = None,
    codebook: Codebook = _NO_CODEBOOK,
) -> Scale:
    """Place each distinct answer: by the given scale, or else by its wording and its code."""
    given = sorted(answers)
    if len(given) > 4 * MAX_POINTS:
        raise InputError(
            f"There are {len(given):,} different answers, such as {quoted(given, 3)}, so these "
            "are not ratings. Choose other columns."
        )
    parsed = {answer: code_and_label(answer) for answer in given}
    parsed |= {label: (code, code_and_label(label)[1]) for label, code in codebook.codes.items()}
    off = {as_text(value).casefold() for value in missing or ()}
    parsed = {answer: both for answer, both in parsed.items() if not off & _spellings(answer, both)}
    no_answer = {
        answer
        for answer, (_, label) in parsed.items()
        if answer.casefold() in BLANKS
        or answer in codebook.missing
        or vocabulary.is_no_answer(label)
    }
    if scale is not None:
        used = {answer: parsed[answer] for answer in given if answer in parsed}
        return _given_scale(used, [as_text(label) for label in scale], off, no_answer)
    no_answer |= _labelled_below_the_scale(parsed, no_answer)
    no_answer -= _about_the_subject(parsed, no_answer - codebook.missing)
    # "3 - Not sure" between 2 and 4 is the middle of the scale.
    others = sorted(c for a, (c, _) in parsed.items() if a not in no_answer and c is not None)
    if others and (middle := (others[0] + others[-1]) / 2) not in others:
        undecided = (
            a for a in no_answer - codebook.missing if vocabulary.is_undecided(parsed[a][1])
        )
        no_answer -= {a for a in undecided if parsed[a][0] == middle}
    parsed = {answer: both for answer, both in parsed.items() if answer not in no_answer}
    if not set(parsed) & set(given):
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    codes = {answer: code for answer, (code, _) in parsed.items() if code is not None}
    words = [answer for answer in parsed if answer not in codes]
    if words and all(map(means_no_answer, codes.values())):
        return _worded_scale(words)
    labels = {answer: label for answer, (_, label) in parsed.items()}
    return _coded_scale(codes | _codes_of_ends(words, codes), labels, bool(codebook.shared))


def _about_the_subject(
    parsed: Mapping[str, tuple[float | None, str]], no_answer: set[str]
) -> set[str]:
    """Beside "Sure" and "Very sure", "Not sure" is the lowest point and no refusal to answer."""
    labels = [label for answer, (_, label) in parsed.items() if label and answer not in no_answer]
    subject = vocabulary.subject_of(labels) if labels and no_answer else ""
    return {
        answer for answer in no_answer if subject in vocabulary.plain(parsed[answer][1]).split()
    }


def _labelled_below_the_scale(
    parsed: Mapping[str, tuple[float | None, str]], no_answer: set[str]
) -> set[str]:
    """Negative codes that are no part of what the positive ones spell, as "-7 Routing error"."""
    coded = {
        a: (c, label) for a, (c, label) in parsed.items() if c and label and a not in no_answer
    }
    above = [label for code, label in coded.values() if code > 0]
    if len(above) < 4 or not vocabulary.strengths(above):
        return set()
    return {
        answer
        for answer, (code, label) in coded.items()
        if code < 0 and not vocabulary.strengths([*above, label])
    }


def _given_scale(
    answers: Mapping[str, tuple[float | None, str]],
    labels: list[str],
    off: set[str],
    no_answer: set[str],
) -> Scale:
    keys = [label.casefold() for label in labels]
    if not 2 <= len(labels) <= MAX_POINTS or len(set(keys)) < len(keys) or "" in keys:
        raise InputError(f"A scale is 2 to {MAX_POINTS} different labels, not {quoted(labels)}.")
    if both := off.intersection(keys):
        raise InputError(f"{quoted(sorted(both))} is both on the scale and missing. Choose one.")
    exact = {key: point for point, key in enumerate(keys, 1)}
    loose = {
        key: at
        for at, label in enumerate(labels, 1)
        for key in _spellings(label, code_and_label(label))
    }
    spelt = vocabulary.respelled([*labels, *answers])
    plain = {text: frozenset(words.split()) for text, words in spelt.items()}
    respelled = {
        plain[label]: at for at, label in enumerate(labels, 1) if code_and_label(label)[0] is None
    }
    points, notes = {}, []
    for answer, parsed in answers.items():
        places = {loose[key] for key in _spellings(answer, parsed) if key in loose}
        if answer.casefold() in exact or len(places) == 1:
            points[answer] = exact.get(answer.casefold()) or places.pop()
        elif plain[answer] in respelled and len(respelled) == len(labels):
            points[answer] = respelled[plain[answer]]
            notes.append(f"{quoted([answer])} was read as {quoted([labels[points[answer] - 1]])}.")
    if unknown := [
        answer for answer in answers if answer not in points and answer not in no_answer
    ]:
        raise UnclearScale(f"The scale {quoted(labels)} has no {quoted(unknown)}.")
    return Scale(labels, points, notes)


def _worded_scale(answers: list[str]) -> Scale:
    strength = vocabulary.strengths(answers)
    if strength is None:
        raise UnclearScale(f"The order of {quoted(answers, 12)} cannot be told from the words.")
    slips = vocabulary.misspelt(answers)
    best_first = sorted(answers, key=lambda answer: (answer in slips, answer.isupper(), answer))
    label_of = {strength[answer]: answer for answer in reversed(best_first)}
    unused = _unused_levels(label_of, vocabulary.subject_of(answers))
    levels = sorted(label_of | unused)
    if len(levels) < 2:
        raise UnclearScale(f"Every answer is {quoted(answers)}, so the scale is unknown.")
    labels = [(label_of | unused)[level] for level in levels]
    notes = [f"The scale was put in order by its words: {quoted(labels, 12)}."]
    notes += [
        f"{quoted([slip])} was taken for a misspelling of “{text}”." for slip, text in slips.items()
    ]
    if unused:
        notes.append(
            f"Nobody chose {quoted(unused.values())}, which such scales usually have, so it was "
            "added. If yours did not, set the scale."
        )
    return Scale(labels, {answer: levels.index(strength[answer]) + 1 for answer in answers}, notes)


def _unused_levels(label_of: Mapping[float, str], subject: str) -> dict[float, str]:
    """What completes a usual scale, or mirrors the fuller side of a two-sided one."""
    for usual in _USUAL_SCALES:
        labels = [label.format(subject) for label in usual]
        strength = vocabulary.strengths(labels) or {}
        plain = vocabulary.respelled([*labels, *label_of.values()])
        words = {frozenset(plain[label].split()) for label in labels}
        if len(label_of) > 2 and all(
            frozenset(plain[a].split()) in words for a in label_of.values()
        ):
            return {value: label for label, value in strength.items() if value not in label_of}
    opposite = next((low for low, high in vocabulary.OPPOSITES.items() if high == subject), None)
    above, below = ({abs(v) for v in label_of if sign * v > 0} for sign in (1, -1))
    negated = any(
        re.match(r"(not?|nada|poco) ", label, re.IGNORECASE) for label in label_of.values()
    )
    two_sided = bool(below) or 0 in label_of or subject == "agree"
    if (
        not opposite
        or " " in subject
        or negated
        or not two_sided
        or not (above < below or below < above)
    ):
        return {}
    unused = {}
    for value, label in label_of.items():
        if -value not in label_of:
            text = vocabulary.respelled([label])[label]
            mirrored = (
                text.replace(subject, opposite) if value > 0 else text.replace(opposite, subject)
            )
            mirrored = mirrored.replace("de desac", "en desac").replace("en acuerdo", "de acuerdo")
            unused[-value] = mirrored.capitalize()
    return unused


def _codes_of_ends(words: list[str], codes: Mapping[str, float]) -> dict[str, float]:
    """For scales such as "Not at all fair", 2, 3, 4, "Very fair"."""
    if not words:
        return {}
    strength, inner = vocabulary.strengths(words) or {}, set(codes.values())
    levels = sorted(set(strength.values()))
    size = len(levels) + len(inner)
    free = [code for code in range(1, size + 1) if code not in inner]
    fits = len(levels) >= 2 and len(free) == len(levels) and (free[0], free[-1]) == (1, size)
    if not fits or (0 in levels and 2 * free[levels.index(0)] != size + 1):  # 0 is the middle
        raise UnclearScale(f"The place of {quoted(words)} among the numbers cannot be told.")
    return {word: free[levels.index(strength[word])] for word in words}


def _coded_scale(numbers: Mapping[str, float], words: Mapping[str, str], grouped: bool) -> Scale:
    if fractions := [answer for answer, number in numbers.items() if number % 1]:
        raise UnclearScale(f"Ratings are whole numbers, but {quoted(fractions)} is not.")
    codes = {answer: int(number) for answer, number in numbers.items()}
    named = {code: answer for answer, code in sorted(codes.items(), reverse=True) if words[answer]}
    if not grouped:
        _require_one_meaning_each(codes, words)
    strength = _strength_of_labels({code: words[answer] for code, answer in named.items()})
    all_named = set(named) == set(codes.values())
    # A label vouches for its code, however odd.
    used = (
        sorted(named)
        if all_named and len(strength) == len(named)
        else codes_on_scale(sorted(set(codes.values())))
    )
    lowest = min(used[0], 1)
    order = list(range(lowest, max(used[-1], lowest + 1) + 1))
    notes = [f"The scale was taken to run from {order[0]} to {order[-1]}, low to high."]

    cautions = []
    if named and not strength:
        cautions.append(
            "The scale's words were not understood, so check that the high end is the right one."
        )
    by_words = {code: strength[code] for code in used if code in strength}
    steps = [b - a for a, b in pairwise(by_words.values())]
    if steps and (min(steps) < 0 or len(order) > MAX_POINTS):
        if len(by_words) == len(used):
            order = sorted(used[:: -1 if max(steps) <= 0 else 1], key=by_words.__getitem__)
        elif max(steps) < 0:
            order.reverse()
        else:
            raise UnclearScale(f"The words of {quoted(named.values())} do not follow their codes.")
        notes = [
            "The codes do not rise with the words, so the words set the order, from "
            f"{quoted([named.get(order[0], order[0])])} to "
            f"{quoted([named.get(order[-1], order[-1])])}."
        ]
    elif gaps := [code for code in range(used[0], used[-1]) if code not in used]:
        cautions.append(
            f"There is a gap in the codes: nobody chose {quoted(gaps)}. It stays on the scale. "
            "If the codes are not in order, or one after the gap means no answer, set the scale."
        )
    points = {answer: order.index(code) + 1 for answer, code in codes.items() if code in used}
    return Scale([named.get(code, str(code)) for code in order], points, notes + cautions, cautions)


def _require_one_meaning_each(codes: Mapping[str, int], words: Mapping[str, str]) -> None:
    plain = vocabulary.respelled([words[answer] for answer in codes if words[answer]])
    pairs = {(code, plain[words[answer]]) for answer, code in codes.items() if words[answer]}
    if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)):
        raise UnclearScale(
            f"The codes of {quoted(answer for answer in codes if words[answer])} do not mean the "
            "same throughout. If the columns have different scales, read them one set at a time."
        )


def _strength_of_labels(labels: Mapping[int, str]) -> dict[int, float]:
    """For every code if the words allow, and otherwise for the two ends or none."""
    codes = sorted(labels)
    if whole := vocabulary.strengths([labels[code] for code in codes]):
        return {code: whole[labels[code]] for code in codes}
    for odd in codes[-1:] + codes[:1]:
        rest = [labels[code] for code in codes if code != odd]
        if len(rest) > 2 and vocabulary.strengths(rest):
            raise UnclearScale(f"{quoted([labels[odd]])} may be an end of the scale, or no answer.")
    ends = vocabulary.strengths([labels[code] for code in codes[:1] + codes[-1:]]) or {}
    return {code: ends[labels[code]] for code in codes if labels[code] in ends}


def _spellings(answer: str, parsed: tuple[float | None, str]) -> set[str]:
    code, label = parsed
    return {answer.casefold(), label.casefold(), "" if code is None else as_text(code)} - {""}
