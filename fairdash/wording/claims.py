"""Keeps a finding's claim short enough to take in at a glance."""

import re
from functools import partial

from fairdash.wording.labels import shorten_distinctly

MOST_WORDS = 25
_BETWEEN_LEVELS = " · "
_QUOTED = re.compile(r"“([^“”]+)”")
_CLAUSE_START = re.compile(r"(?:;|, (?:but|though|and|once|which|so)\b| \()(?![^“]*”)")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z“])(?![^“]*”)")
_CAVEAT = re.compile(r" \(only [^()]*\)$")


def fits(claim: str) -> bool:
    """Whether a claim is short enough. The dot between two levels of a cell is no word."""
    return len(claim.replace(_BETWEEN_LEVELS, " ").split()) <= MOST_WORDS


def sentences_in(text: str) -> list[str]:
    """Split a computed paragraph into its sentences. A full stop within quotes ends none."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def with_shorter_names(claim: str) -> str:
    """Shorten the quoted names in a claim until it fits, or until each is two words long.

    A cell's name keeps every one of its levels, or it would name a larger group.
    """
    levels = (level for name in _QUOTED.findall(claim) for level in name.split(_BETWEEN_LEVELS))
    names = list(dict.fromkeys(levels))
    shorter = claim
    for words in (12, 9, 7, 5, 4, 3, 2):
        if fits(shorter) or not names:
            break
        short_names = shorten_distinctly(names, partial(_first_words, words))
        shorter = _with_names(claim, dict(zip(names, short_names, strict=True)))
    return shorter


def shortened(claim: str) -> str:
    """A claim of at most `MOST_WORDS` words. Its last clauses go first, but its caveat stays."""
    if fits(claim):
        return claim
    caveat = found[0] if (found := _CAVEAT.search(claim)) else ""
    body = claim.removesuffix(caveat)
    ends = [len(body), *reversed([match.start() for match in _CLAUSE_START.finditer(body)])]
    for end in ends:
        candidate = with_shorter_names(body[:end] + caveat)
        if fits(candidate):
            return candidate
    return _first_words(MOST_WORDS - len(caveat.split()), body) + caveat


def _with_names(claim: str, names: dict[str, str]) -> str:
    def renamed(match: re.Match[str]) -> str:
        levels = [names[level] for level in match[1].split(_BETWEEN_LEVELS)]
        return f"“{_BETWEEN_LEVELS.join(levels)}”"

    return _QUOTED.sub(renamed, claim)


def _first_words(count: int, text: str) -> str:
    words = text.split()
    return text if len(words) <= count else " ".join(words[:count]).rstrip(",;:…") + "…"
