"""Reads continuous answers, such as sliders, amounts and ready-made scores, in their own units."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from fairdash.errors import InputError, quoted
from fairdash.importing.scales.codes import means_no_answer, spellings
from fairdash.ratings import vocabulary
from fairdash.tables.table import Codebook
from fairdash.tables.text import BLANKS, as_number, as_text, is_plain_number

_WITH_UNIT = re.compile(r"([+\-−]?)[$€£¥]? ?([+\-−]?[\d.,]+) ?[%$€£¥]?")
_WITH_WORDS = re.compile(r"(?!#)\D*?([+\-−]?\d+(?:[.,]\d+)?)\D*")  # "#DIV/0!" is not zero.
_GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[+\-−]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_RANGE = re.compile(r"(?:[(\[]|from |scale of )(-?\d+)%? ?(?:-|–|to) ?(\d+)\b", re.IGNORECASE)
_ANCHOR = re.compile(r"(-?\d+) ?= ?([^\W\d_][^,;=()\d]*?)(?= and | to |\s*(?:[,;)]|\.?$|-?\d))")
_CURRENCY = re.compile("[$€£¥]")
_WIDEST_ORDINAL = 20  # Whole numbers that span more than this are a slider or an amount.


@dataclass(frozen=True)
class Amounts:
    """The number that each answer stands for. An answer that is absent means no answer."""

    numbers: dict[str, float]
    ends: tuple[float, float] | None
    labels: list[str]  # The labels of the two ends, if those are known.
    cautions: list[str]


def number_in(answer: str) -> float | None:
    """Give the number in "0,5", "£12", "45%" or "Certain 100%", or None without just one."""
    digits = _without_unit(answer)
    if (number := as_number(digits)) is not None:
        return number
    if _GROUPED.fullmatch(digits):
        return as_number(digits.replace(",", ""))
    if _GROUPED_BY_POINTS.fullmatch(digits):
        return as_number(digits.replace(".", ""))
    match = _WITH_WORDS.fullmatch(answer[:300])
    return as_number(match[1]) if match else None


def _without_unit(answer: str) -> str:
    match = _WITH_UNIT.fullmatch(answer)
    return match[1] + match[2] if match else answer


def _has_words(answer: str) -> bool:
    return as_number(answer) is None and not _WITH_UNIT.fullmatch(answer)


def look_continuous(
    answers: Collection[str], missing: Sequence[object] | None, book: Codebook
) -> bool:
    """Whether these are the answers of a slider or an amount, and not the points of a scale.

    One stray 3.5 or 55 among whole numbers from 1 to 5 does not make them continuous.
    """
    given = _real_answers(answers, missing, book)
    parsed = [book.codes.get(answer, number_in(answer)) for answer in given]
    numbers = {number for number in parsed if number is not None}
    worded = sum(map(_has_words, given))
    if not numbers or worded > max(3, len(given) / 10):
        return False
    if all(map(_CURRENCY.search, given)):
        return True
    numbers -= _codes_for_no_answer(numbers)
    if sum(number % 1 != 0 for number in numbers) >= max(3, len(numbers) / 5):
        return True
    return _are_spread_out(numbers)


def _are_spread_out(numbers: set[float]) -> bool:
    """Whether whole numbers cover a wide range. Runs such as 1 to 5 and 25 to 29 are recodes."""
    runs = sum(number - 1 not in numbers for number in numbers)
    if runs <= 3 and 2 * runs <= len(numbers) <= 11 * runs:
        return False
    large = sum(abs(number) > 11 for number in numbers)
    is_in_steps = len(numbers) >= 4 and all(number % 5 == 0 for number in numbers)
    is_wide = max(numbers) - min(numbers) > _WIDEST_ORDINAL
    return is_wide and (is_in_steps or large >= max(5, len(numbers) / 2))


def read_amounts(
    answers: Collection[str],
    scale: Sequence[object] | None,
    missing: Sequence[object] | None,
    book: Codebook,
    heading: str,
) -> Amounts:
    """Read each distinct answer as a number. `scale` is the two ends, if the author gave them."""
    numbers = _numbers(_real_answers(answers, missing, book), book)
    labels = [] if scale is None else [as_text(label) for label in scale]
    ends = _stated_ends(labels) if scale is not None else _ends_in_heading(heading, numbers)
    distinct = set(numbers.values())
    outside = _codes_outside(distinct, ends) if ends else _codes_for_no_answer(distinct)
    cautions = []
    if outside and not ends:
        cautions.append(
            f"{quoted(map(as_text, sorted(outside)))} was taken for a code that means no answer. "
            "If it is a real answer, set the ends of the scale."
        )
    numbers = {answer: number for answer, number in numbers.items() if number not in outside}
    worded = {number: answer for answer, number in numbers.items() if _has_words(answer)}
    worded = _anchors_in(heading) | worded
    if numbers and not ends:
        ends = _ends_of_answers(min(numbers.values()), max(numbers.values()), worded)
    if ends and not any(map(_has_words, labels)):
        labels = [worded.get(end, as_text(end)) for end in ends]
    return Amounts(numbers, ends, labels, cautions)


def _codes_outside(numbers: set[float], ends: tuple[float, float]) -> set[float]:
    """Find the codes for no answer beyond the ends, and refuse any other number there."""
    outside = {number for number in numbers if not ends[0] - 1e-9 <= number <= ends[1] + 1e-9}
    if wrong := sorted(number for number in outside if not _is_a_code(number)):
        raise InputError(
            f"The scale runs from {ends[0]:g} to {ends[1]:g}, but there are answers of "
            f"{quoted(map(as_text, wrong), 4)}. Change its ends, or list those as missing."
        )
    return outside


def _real_answers(
    answers: Collection[str], missing: Sequence[object] | None, book: Codebook
) -> list[str]:
    """Leave out blanks, refusals such as "Don't know", and whatever is listed as missing."""
    listed = {as_text(value).casefold() for value in missing or ()}
    return [
        answer
        for answer in answers
        if answer.casefold() not in BLANKS
        and answer not in book.missing
        and not (listed and listed & spellings(answer, book))
        and not (_has_words(answer) and vocabulary.is_no_answer(answer))
    ]


def _numbers(answers: list[str], book: Codebook) -> dict[str, float]:
    parsed = {answer: book.codes.get(answer, number_in(answer)) for answer in answers}
    if words := sorted(answer for answer, number in parsed.items() if number is None):
        raise InputError(
            f"A slider or an amount must hold numbers, but it has {quoted(words, 4)}. Recode "
            "those as numbers, or list them as missing."
        )
    numbers = {answer: number for answer, number in parsed.items() if number is not None}
    digits = {answer: _without_unit(answer) for answer in answers if not _has_words(answer)}
    in_thousands = _with_commas_for_thousands(digits) + _with_points_for_thousands(digits)
    return numbers | {answer: round(numbers[answer] * 1000) for answer in in_thousands}


def _with_commas_for_thousands(digits: Mapping[str, str]) -> list[str]:
    """List the answers such as "1,500" whose comma marks thousands, judging by the others."""
    unclear = [
        answer
        for answer, text in digits.items()
        if as_number(text) is not None and not is_plain_number(text)
    ]
    others = [text for answer, text in digits.items() if answer not in unclear]
    if not unclear or any("," in text and not _GROUPED.fullmatch(text) for text in others):
        return []  # Any commas are decimal commas.
    is_money = all(map(_CURRENCY.search, unclear))  # Money does not have three decimals.
    if not is_money and not any("." in text or "," in text for text in others):
        raise InputError(
            f"The comma in {quoted(sorted(unclear), 3)} may mark thousands or decimals. Save the "
            "file without separators for thousands, or recode those answers."
        )
    return unclear


def _with_points_for_thousands(digits: Mapping[str, str]) -> list[str]:
    """List the answers such as "1.500 €" whose point marks thousands, judging by the others."""
    with_points = {answer: text for answer, text in digits.items() if "." in text}
    unclear = [answer for answer, text in with_points.items() if as_number(text) is not None]
    if not unclear or not all(map(_GROUPED_BY_POINTS.fullmatch, with_points.values())):
        return []  # Any points are decimal points.
    if len(unclear) < len(with_points) or all(map(_CURRENCY.search, unclear)):
        return unclear
    whole = [float(text) for text in digits.values() if text.isascii() and text.isdigit()]
    if whole and median(whole) >= 100 > median(abs(as_number(digits[a]) or 0) for a in unclear):
        raise InputError(
            f"The point in {quoted(sorted(unclear), 3)} may mark thousands or decimals. Save the "
            "file without separators for thousands, or recode those answers."
        )
    return []


def _is_a_code(number: float) -> bool:
    return number % 1 == 0 and (number == -1 or means_no_answer(abs(number)) or -9 <= number <= -7)


def _codes_for_no_answer(numbers: set[float]) -> set[float]:
    """Find codes such as 999 and -99 that lie far from the real answers."""
    real = [number for number in numbers if not _is_a_code(number)]
    if not real:
        return set()
    farthest = max(map(abs, real))
    is_slider = 11 < farthest <= 100  # On a slider, 88 and 99 are answers.
    limit = 100 if is_slider else 2 * farthest
    if is_slider and min(real) < 0:  # It may run from -50 to 50.
        limit = min(limit, 1.5 * farthest)
    has_no_negatives = min(real) >= 0 and (farthest > 11 or farthest <= 1)
    return {
        number
        for number in numbers.difference(real)
        if abs(number) > limit or (number < 0 and has_no_negatives)
    }


def _stated_ends(labels: list[str]) -> tuple[float, float]:
    low, high = (number_in(label) for label in (labels[0], labels[-1])) if labels else (None, None)
    if low is None or high is None or low >= high:
        raise InputError(
            "The scale of a slider or an amount is its lowest and highest numbers, such as 0 and "
            f"100, and not {quoted(labels) or 'nothing'}."
        )
    return low, high


def range_in(heading: str) -> tuple[float, float] | None:
    """Find the range that a question states, as in "How much do you trust it? (0-100)"."""
    if len(anchors := _anchors_in(heading)) > 1:
        return min(anchors), max(anchors)
    match = _RANGE.search(heading)
    if not match or float(match[1]) >= float(match[2]):
        return None
    return float(match[1]), float(match[2])


def _anchors_in(heading: str) -> dict[float, str]:
    """Find the labels that a question gives to numbers, as in "(0 = fair, 100 = unfair)"."""
    found = _ANCHOR.findall(heading[-500:])
    return {float(number): f"{number} = {words.strip()}" for number, words in found}


def _ends_in_heading(heading: str, numbers: Mapping[str, float]) -> tuple[float, float] | None:
    """Trust a heading's range only if the answers fit it. It may be an applicant's age."""
    ends = range_in(heading)
    if ends and all(ends[0] <= n <= ends[1] or _is_a_code(n) for n in numbers.values()):
        return ends
    return None


def _ends_of_answers(
    lowest: float, highest: float, worded: Collection[float]
) -> tuple[float, float] | None:
    """Give the ends if both have words, or if the answers plainly fill 0 to 1 or 0 to 100."""
    if lowest < highest and lowest in worded and highest in worded:
        return lowest, highest
    for top in (1.0, 100.0):
        if 0 <= lowest <= 0.1 * top and 0.9 * top <= highest <= top:
            return 0.0, top
    return None
