"""A random term, in R's spelling and in plain words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from fairdash.errors import InputError, quoted
from fairdash.ratings.nouns import plural

PARTICIPANT = "participant"
_QUOTED = r"`(?:[^`\\]|\\.)+`"
_NAME = re.compile(rf"{_QUOTED}|[^`|+*:/(),;]+", re.DOTALL)
_EXAMPLE = "Write it as in R, such as “1 + decider | participant” or “1 | vignette”."


@dataclass(frozen=True)
class RandomTerm:
    """Effects that differ between the levels of `group`, and are correlated with each other."""

    group: tuple[str, ...]
    slopes: tuple[tuple[str, ...], ...] = ()  # each a factor, a covariate, or their product
    intercept: bool = True
    scaled: bool = False  # its one slope is of a covariate measured from its mean, in SDs

    def __str__(self) -> str:
        slopes = [":".join(map(_as_r_name, slope)) for slope in self.slopes]
        effects = [f"scale({slope})" for slope in slopes] if self.scaled else slopes
        group = ":".join(map(_as_r_name, self.group))
        return f"{' + '.join([str(int(self.intercept)), *effects])} | {group}"

    @property
    def moved_by(self) -> list[str]:
        """The columns in its slopes."""
        return list(dict.fromkeys(name for slope in self.slopes for name in slope))

    @property
    def columns(self) -> list[str]:
        return [*self.group, *self.moved_by]

    def renamed(self, names: Mapping[str, str]) -> "RandomTerm":
        slopes = tuple(tuple(names[name] for name in slope) for slope in self.slopes)
        return replace(self, group=tuple(names[name] for name in self.group), slopes=slopes)

    @property
    def in_words(self) -> str:
        """Describe the term, as in "people differ in how high they rate".

        The text can follow "The model lets", or take a capital and be a label.
        """
        unit, *within = sorted(self.group, key=lambda name: name != PARTICIPANT)
        is_people = unit == PARTICIPANT
        who = "people" if is_people else f"the {plural(unit)}"
        columns = [f"“{name}”" for name in (*within, *self.moved_by)]
        if not columns:
            return f"{who} differ in how high they {'rate' if is_people else 'are rated'}"
        subject = " and ".join(columns)
        if len(within) > 1:
            subject += " together"
        verb = "moves" if len(columns) == 1 else "move"
        return f"{who} differ in how {subject} {verb} them"


PEOPLE = RandomTerm((PARTICIPANT,))


def parse_terms(texts: Iterable[str]) -> tuple[RandomTerm, ...]:
    """Read random terms in R's spelling.

    One text may hold several terms, separated by ";" or ",", or in brackets and joined by "+".
    """
    marked = (
        re.sub(rf"({_QUOTED})|\)\s*\+\s*\(", lambda match: match[1] or ");(", text)
        for text in texts
    )
    parts = (part for text in marked for part in _split(text, ";,"))
    return tuple(dict.fromkeys(term for part in parts for term in _parse(part)))


def _parse(text: str) -> list[RandomTerm]:
    """Read one term. As in R, "1 | a/b" stands for two: "1 | a" and "1 | a:b"."""
    is_bracketed = text.startswith("(") and text.endswith(")")
    sides = _split(text[1:-1] if is_bracketed else text, "|")
    if len(sides) != 2:
        raise _not_a_term(text)

    effects = _split(sides[0], "+")
    has_intercept = "0" not in effects
    slopes = [effect for effect in effects if effect not in ("0", "1")]
    scaled = re.fullmatch(r"scale\((.+)\)", slopes[0]) if len(slopes) == 1 else None
    if scaled:
        slopes = [scaled[1]]
    products = [product for slope in slopes for product in _expand(slope, text)]
    if not has_intercept and not products:
        raise _not_a_term(text)
    ordered = tuple(sorted(dict.fromkeys(products), key=len))

    terms = []
    group: tuple[str, ...] = ()
    for part in _split(sides[1], "/"):
        group += _names(part, ":", text)
        terms.append(RandomTerm(group, ordered, has_intercept, bool(scaled)))
    return terms


def _expand(slope: str, term: str) -> list[tuple[str, ...]]:
    """List the products of columns that a slope stands for: "a * b" is a, b and a:b."""
    if len(_split(slope, "*")) == 1:
        return [_names(slope, ":", term)]
    crossed = _names(slope, "*", term)
    if len(crossed) > 3:
        raise _not_a_term(term)
    return [product for size in (1, 2, 3) for product in combinations(crossed, size)]


def _names(product: str, operator: str, term: str) -> tuple[str, ...]:
    """Read the different column names that `operator` joins, and take off their backticks."""
    names = _split(product, operator)
    if not all(_NAME.fullmatch(name) for name in names) or len(set(names)) < len(names):
        raise _not_a_term(term)
    return tuple(
        re.sub(r"\\([`\\])", r"\1", name[1:-1]) if name.startswith("`") else name for name in names
    )


def _not_a_term(text: str) -> InputError:
    return InputError(f"{quoted([text])} is not a random term. {_EXAMPLE}")


def _split(text: str, marks: str) -> list[str]:
    """Split the text at any of these marks, except between backticks."""
    parts = [""]
    for piece in re.findall(rf"{_QUOTED}|.", text, re.DOTALL):
        if piece in marks:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def _as_r_name(name: str) -> str:
    """Put backticks around a name that R could not read without them."""
    escaped = re.sub(r"[`\\]", r"\\\g<0>", name)
    return name if re.fullmatch(r"[^\W\d_][\w.]*", name) else f"`{escaped}`"
