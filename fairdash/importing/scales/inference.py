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
Parsed = Mapping[str, tuple[float | None, str]]  # Each answer's code and words, where it has them.


@dataclass(frozen=True)
class Scale:
    """A rating scale's labels from low to high, and the point that each answer stands for."""

    labels: list[str]
    points: dict[str, int]  # Each answer's point, from 1 to K. Answers off the scale are absent.
    notes: list[str]
    cautions: Sequence[str] = ()  # The notes that the author should act on.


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
    stated_missing = {as_text(value).casefold() for value in missing or ()}
    parsed = _parse(given, codebook, stated_missing)
    no_answer = {
        answer
        for answer, (_, label) in parsed.items()
        if answer.casefold() in BLANKS
        or answer in codebook.missing
        or vocabulary.is_no_answer(label)
    }
    if scale is not None:
        used = {answer: parsed[answer] for answer in given if answer in parsed}
        return _given_scale(used, [as_text(label) for label in scale], stated_missing, no_answer)
    no_answer |= _labelled_below_the_scale(parsed, no_answer)
    no_answer -= _about_the_subject(parsed, no_answer - codebook.missing)
    no_answer -= _undecided_in_the_middle(parsed, no_answer) - codebook.missing
    on_scale = {answer: both for answer, both in parsed.items() if answer not in no_answer}
    if not set(on_scale) & set(given):
        raise InputError("There are no ratings: every answer is blank or off the scale.")
    return _inferred_scale(on_scale, codebook)


def _parse(answers: list[str], codebook: Codebook, stated_missing: set[str]) -> Parsed:
    """Split the answers and the codebook's labels, except those that are listed as missing."""
    parsed = {answer: code_and_label(answer) for answer in answers}
    parsed |= {label: (code, code_and_label(label)[1]) for label, code in codebook.codes.items()}
    return {
        answer: both
        for answer, both in parsed.items()
        if not stated_missing & _spellings(answer, both)
    }


def _undecided_in_the_middle(parsed: Parsed, no_answer: set[str]) -> set[str]:
    """Find an answer such as "3 - Not sure" between 2 and 4, which is the middle of the scale."""
    codes = [code for a, (code, _) in parsed.items() if a not in no_answer and code is not None]
    if not codes:
        return set()
    middle = (min(codes) + max(codes)) / 2
    if middle in codes:
        return set()
    return {
        a for a in no_answer if parsed[a][0] == middle and vocabulary.is_undecided(parsed[a][1])
    }


def _inferred_scale(parsed: Parsed, codebook: Codebook) -> Scale:
    """Order the answers by their words if they have no real codes, and else by their codes."""
    codes = {answer: code for answer, (code, _) in parsed.items() if code is not None}
    words = [answer for answer in parsed if answer not in codes]
    if words and all(map(means_no_answer, codes.values())):
        return _worded_scale(words)
    labels = {answer: label for answer, (_, label) in parsed.items()}
    return _coded_scale(codes | _codes_of_ends(words, codes), labels, bool(codebook.shared))


def _about_the_subject(parsed: Parsed, no_answer: set[str]) -> set[str]:
    """Find answers that only look like refusals. Beside "Very sure", "Not sure" is a point."""
    labels = [label for answer, (_, label) in parsed.items() if label and answer not in no_answer]
    subject = vocabulary.subject_of(labels) if labels and no_answer else ""
    return {
        answer for answer in no_answer if subject in vocabulary.plain(parsed[answer][1]).split()
    }


def _labelled_below_the_scale(parsed: Parsed, no_answer: set[str]) -> set[str]:
    """Find negative codes whose labels do not fit the scale, such as "-7 Routing error"."""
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
    answers: Parsed, labels: list[str], stated_missing: set[str], no_answer: set[str]
) -> Scale:
    """Place each answer on the author's scale: by its text, its code or a corrected spelling."""
    _require_valid_labels(labels, stated_missing)
    exact = {label.casefold(): point for point, label in enumerate(labels, 1)}
    loose = {
        spelling: point
        for point, label in enumerate(labels, 1)
        for spelling in _spellings(label, code_and_label(label))
    }
    respelled = _points_by_respelling(list(answers), labels)
    points, notes = {}, []
    for answer, parsed in answers.items():
        matches = {loose[key] for key in _spellings(answer, parsed) if key in loose}
        if answer.casefold() in exact:
            points[answer] = exact[answer.casefold()]
        elif len(matches) == 1:
            points[answer] = matches.pop()
        elif answer in respelled:
            points[answer] = respelled[answer]
            notes.append(f"{quoted([answer])} was read as {quoted([labels[points[answer] - 1]])}.")
    unknown = [answer for answer in answers if answer not in points and answer not in no_answer]
    if unknown:
        raise UnclearScale(f"The scale {quoted(labels)} has no {quoted(unknown)}.")
    return Scale(labels, points, notes)


def _require_valid_labels(labels: list[str], stated_missing: set[str]) -> None:
    keys = [label.casefold() for label in labels]
    if not 2 <= len(labels) <= MAX_POINTS or len(set(keys)) < len(keys) or "" in keys:
        raise InputError(f"A scale is 2 to {MAX_POINTS} different labels, not {quoted(labels)}.")
    if both := stated_missing.intersection(keys):
        raise InputError(f"{quoted(sorted(both))} is both on the scale and missing. Choose one.")


def _points_by_respelling(answers: list[str], labels: list[str]) -> dict[str, int]:
    """Match answers to a scale of words, forgiving typing errors and the order of the words."""
    texts = vocabulary.respelled([*labels, *answers])
    words = {original: frozenset(text.split()) for original, text in texts.items()}
    points = {
        words[label]: point
        for point, label in enumerate(labels, 1)
        if code_and_label(label)[0] is None
    }
    if len(points) < len(labels):  # Some labels have codes, or differ only in their spelling.
        return {}
    return {answer: points[words[answer]] for answer in answers if words[answer] in points}


def _worded_scale(answers: list[str]) -> Scale:
    """Order answers by the strength of their words, and add any points that nobody chose."""
    strength = vocabulary.strengths(answers)
    if strength is None:
        raise UnclearScale(
            f"The order of {quoted(answers, 12)} cannot be told from the words. If they have no "
            "order, set the kind of answer to choice."
        )
    misspellings = vocabulary.misspelt(answers)
    best_first = sorted(
        answers, key=lambda answer: (answer in misspellings, answer.isupper(), answer)
    )
    label_of = {strength[answer]: answer for answer in reversed(best_first)}
    unused = _unused_levels(label_of, vocabulary.subject_of(answers))
    levels = sorted(label_of | unused)
    if len(levels) < 2:
        raise UnclearScale(f"Every answer is {quoted(answers)}, so the scale is unknown.")
    labels = [(label_of | unused)[level] for level in levels]
    notes = [f"The scale was put in order by its words: {quoted(labels, 12)}."]
    notes += [
        f"{quoted([answer])} was taken for a misspelling of “{text}”."
        for answer, text in misspellings.items()
    ]
    if unused:
        notes.append(
            f"Nobody chose {quoted(unused.values())}, which such scales usually have, so it was "
            "added. If yours did not, set the scale."
        )
    return Scale(labels, {answer: levels.index(strength[answer]) + 1 for answer in answers}, notes)


def _unused_levels(label_of: Mapping[float, str], subject: str) -> dict[float, str]:
    """Give the labels, by strength, that the scale probably had although nobody chose them."""
    for template in _USUAL_SCALES:
        labels = [label.format(subject) for label in template]
        plain = vocabulary.respelled([*labels, *label_of.values()])
        scale_words = {frozenset(plain[label].split()) for label in labels}
        answer_words = {frozenset(plain[answer].split()) for answer in label_of.values()}
        if len(label_of) > 2 and answer_words <= scale_words:
            strength = vocabulary.strengths(labels) or {}
            return {value: label for label, value in strength.items() if value not in label_of}
    return _mirrored_levels(label_of, subject)


def _mirrored_levels(label_of: Mapping[float, str], subject: str) -> dict[float, str]:
    """Complete a two-sided scale: "Very fair" beside "Unfair" implies "Very unfair"."""
    opposite = next((low for low, high in vocabulary.OPPOSITES.items() if high == subject), None)
    if not opposite or " " in subject or not _is_lopsided(label_of, subject):
        return {}
    unused = {}
    for value, label in label_of.items():
        if -value not in label_of:
            text = vocabulary.respelled([label])[label]
            mirrored = (
                text.replace(subject, opposite) if value > 0 else text.replace(opposite, subject)
            )
            # In Spanish, the preposition changes too: "de acuerdo", but "en desacuerdo".
            mirrored = mirrored.replace("de desac", "en desac").replace("en acuerdo", "de acuerdo")
            unused[-value] = mirrored.capitalize()
    return unused


def _is_lopsided(label_of: Mapping[float, str], subject: str) -> bool:
    """Whether the scale has two sides, and one has all the other's degrees and more."""
    if any(re.match(r"(not?|nada|poco) ", label, re.IGNORECASE) for label in label_of.values()):
        return False  # A scale with "Not fair" has no "unfair" side.
    above = {value for value in label_of if value > 0}
    below = {-value for value in label_of if value < 0}
    is_two_sided = bool(below) or 0 in label_of or subject == "agree"
    return is_two_sided and (above < below or below < above)


def _codes_of_ends(words: list[str], codes: Mapping[str, float]) -> dict[str, float]:
    """Number the worded points of a scale such as "Not at all fair", 2, 3, 4, "Very fair"."""
    if not words:
        return {}
    strength = vocabulary.strengths(words) or {}
    inner = set(codes.values())
    levels = sorted(set(strength.values()))
    size = len(levels) + len(inner)
    free = [code for code in range(1, size + 1) if code not in inner]
    fits = len(levels) >= 2 and len(free) == len(levels) and (free[0], free[-1]) == (1, size)
    if not fits or (0 in levels and 2 * free[levels.index(0)] != size + 1):  # 0 is the middle
        raise UnclearScale(f"The place of {quoted(words)} among the numbers cannot be told.")
    return {word: free[levels.index(strength[word])] for word in words}


def _coded_scale(numbers: Mapping[str, float], words: Mapping[str, str], grouped: bool) -> Scale:
    """Order answers by their codes, unless their words clearly run in another order.

    `grouped` says that the file's codebook gives one label to several codes.
    """
    codes = _whole_codes(numbers)
    named = {code: answer for answer, code in sorted(codes.items(), reverse=True) if words[answer]}
    if not grouped:
        _require_one_meaning_each(codes, words)
    strength = _strength_of_labels({code: words[answer] for code, answer in named.items()})
    used = sorted(set(codes.values()))
    # If every code has a label that is understood, then even a code such as 99 is on the scale.
    if set(strength) != set(used):
        used = codes_on_scale(used)
    lowest = min(used[0], 1)
    order = list(range(lowest, max(used[-1], lowest + 1) + 1))
    note = f"The scale was taken to run from {order[0]} to {order[-1]}, low to high."

    cautions = []
    if named and not strength:
        cautions.append(
            "The scale's words were not understood, so check that the high end is the right one."
        )
    if reordered := _order_by_words(order, used, strength, named):
        order = reordered
        note = (
            "The codes do not rise with the words, so the words set the order, from "
            f"{quoted([named.get(order[0], order[0])])} to "
            f"{quoted([named.get(order[-1], order[-1])])}."
        )
    elif gaps := [code for code in range(used[0], used[-1]) if code not in used]:
        cautions.append(
            f"There is a gap in the codes: nobody chose {quoted(gaps)}. It stays on the scale. "
            "If the codes are not in order, or one after the gap means no answer, set the scale."
        )
    points = {answer: order.index(code) + 1 for answer, code in codes.items() if code in used}
    labels = [named.get(code, str(code)) for code in order]
    return Scale(labels, points, [note, *cautions], cautions)


def _whole_codes(numbers: Mapping[str, float]) -> dict[str, int]:
    if fractions := [answer for answer, number in numbers.items() if number % 1]:
        raise UnclearScale(f"Ratings are whole numbers, but {quoted(fractions)} is not.")
    return {answer: int(number) for answer, number in numbers.items()}


def _order_by_words(
    order: list[int], used: list[int], strength: Mapping[int, float], named: Mapping[int, str]
) -> list[int] | None:
    """Put the codes in the order of their words. None means that their own `order` is right."""
    by_words = {code: strength[code] for code in used if code in strength}
    steps = [after - before for before, after in pairwise(by_words.values())]
    if not steps or (min(steps) >= 0 and len(order) <= MAX_POINTS):
        return None
    if len(by_words) == len(used):
        # Codes whose words are equally strong follow the direction of the whole scale.
        in_direction = used[::-1] if max(steps) <= 0 else used
        return sorted(in_direction, key=by_words.__getitem__)
    if max(steps) < 0:
        return order[::-1]
    raise UnclearScale(f"The words of {quoted(named.values())} do not follow their codes.")


def _require_one_meaning_each(codes: Mapping[str, int], words: Mapping[str, str]) -> None:
    """Refuse a code that has two labels, and a label that has two codes."""
    plain = vocabulary.respelled([words[answer] for answer in codes if words[answer]])
    pairs = {(code, plain[words[answer]]) for answer, code in codes.items() if words[answer]}
    if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)):
        raise UnclearScale(
            f"The codes of {quoted(answer for answer in codes if words[answer])} do not mean the "
            "same throughout. If the columns have different scales, read them one set at a time."
        )


def _strength_of_labels(labels: Mapping[int, str]) -> dict[int, float]:
    """Give the strength of every code's words, or else of the two ends, or else of none."""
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
