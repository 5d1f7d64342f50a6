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
        slopes = [":".join(map(_spelled, slope)) for slope in self.slopes]
        effects = [f"scale({slope})" for slope in slopes] if self.scaled else slopes
        group = ":".join(map(_spelled, self.group))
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
        """It follows "The model lets", and a capital makes it a label."""
        unit, *within = sorted(self.group, key=lambda name: name != PARTICIPANT)
        people = unit == PARTICIPANT
        who = "people" if people else f"the {plural(unit)}"
        if not (movers := [f"“{name}”" for name in (*within, *self.moved_by)]):
            return f"{who} differ in how high they {'rate' if people else 'are rated'}"
        moving = " and ".join(movers) + " together" * (len(within) > 1)
        return f"{who} differ in how {moving} move{'s' * (not movers[1:])} them"


PEOPLE = RandomTerm((PARTICIPANT,))


def parse_terms(texts: Iterable[str]) -> tuple[RandomTerm, ...]:
    """One text may hold several terms, parted by ";" or ",", or in brackets joined by "+"."""
    marked = (
        re.sub(rf"({_QUOTED})|\)\s*\+\s*\(", lambda found: found[1] or ");(", text)
        for text in texts
    )
    parts = (part for text in marked for part in _split(text, ";,"))
    return tuple(dict.fromkeys(term for part in parts for term in _parse(part)))


def _parse(text: str) -> list[RandomTerm]:
    problem = InputError(f"{quoted([text])} is not a random term. {_EXAMPLE}")

    def names(product: str, mark: str = ":") -> tuple[str, ...]:
        found = _split(product, mark)
        if not all(_NAME.fullmatch(name) for name in found) or len(set(found)) < len(found):
            raise problem
        return tuple(re.sub(r"\\([`\\])", r"\1", n[1:-1]) if n[0] == "`" else n for n in found)

    sides = _split(text[1:-1] if text[:1] + text[-1:] == "()" else text, "|")
    if len(sides) != 2:
        raise problem
    effects = _split(sides[0], "+")
    intercept, slopes = "0" not in effects, [e for e in effects if e not in ("0", "1")]
    scaled = len(slopes) == 1 and re.fullmatch(r"scale\((.+)\)", slopes[0])
    products: list[tuple[str, ...]] = []
    for slope in [scaled[1]] if scaled else slopes:
        if len(_split(slope, "*")) == 1:
            products.append(names(slope))
        elif len(crossed := names(slope, "*")) <= 3:
            products += (part for size in (1, 2, 3) for part in combinations(crossed, size))
        else:
            raise problem
    if not intercept and not products:
        raise problem
    ordered = tuple(sorted(dict.fromkeys(products), key=len))
    nesting = [names(part) for part in _split(sides[1], "/")]
    return [
        RandomTerm(sum(nesting[: depth + 1], ()), ordered, intercept, bool(scaled))
        for depth in range(len(nesting))
    ]


def _split(text: str, marks: str) -> list[str]:
    """At any of these marks, but not between backticks."""
    parts = [""]
    for piece in re.findall(rf"{_QUOTED}|.", text, re.DOTALL):
        if piece in marks:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def _spelled(name: str) -> str:
    escaped = re.sub(r"[`\\]", r"\\\g<0>", name)
    return name if re.fullmatch(r"[^\W\d_][\w.]*", name) else f"`{escaped}`"
