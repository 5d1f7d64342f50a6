"""Colours that colour-blind readers can tell apart, on light and dark backgrounds."""

from collections.abc import Sequence
from itertools import cycle

BLUE, RASPBERRY, GREEN, GOLD, VIOLET = "#2b7bba", "#d6457c", "#0f9d76", "#c99700", "#9467d0"
ORANGE, SKY, GREY, RED = "#d9640d", "#56b4e9", "#8b949e", "#d1342f"
SEQUENTIAL = ["#f4f7e4", "#c6e5c3", "#7cc4bd", "#3b8fb7", "#1f4f8f"]
DIVERGING = ["#a84a08", "#f0ac63", "#e9e9e7", "#7fb2d8", "#1f5a9a"]
SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x", "star", "triangle-down", "cross"]

_SERIES = [BLUE, RASPBERRY, GREEN, GOLD, VIOLET, ORANGE, SKY, GREY]
# A level that is named after a colour gets it. Black and white do not, as they may be races.
_NAMED = {"blue": BLUE, "green": GREEN, "yellow": GOLD, "purple": VIOLET, "orange": ORANGE}
_NAMED |= {
    "red": RED,
    "pink": RASPBERRY,
    "gold": GOLD,
    "violet": VIOLET,
    "grey": GREY,
    "gray": GREY,
}


def colours(levels: Sequence[str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for level in levels:
        found = [_NAMED[word] for word in level.casefold().split() if word in _NAMED]
        if len(found) == 1 and found[0] not in named.values():
            named[level] = found[0]
    free = cycle([colour for colour in _SERIES if colour not in named.values()] or _SERIES)
    return {level: named.get(level) or next(free) for level in dict.fromkeys(levels)}


def colour_scale(stops: Sequence[str]) -> list[tuple[float, str]]:
    return [(at / (len(stops) - 1), colour) for at, colour in enumerate(stops)]


def blend(stops: Sequence[str], position: float) -> str:
    """The colour at a position from 0 to 1 along the stops."""
    at = min(int(position * (len(stops) - 1)), len(stops) - 2)
    weight = position * (len(stops) - 1) - at
    ends = zip(bytes.fromhex(stops[at][1:]), bytes.fromhex(stops[at + 1][1:]), strict=True)
    return "#" + bytes(round(a + weight * (b - a)) for a, b in ends).hex()


def ink_on(fill: str) -> str:
    """Black or white, whichever has more contrast with the fill."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(fill[1:]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else "#fff"


def translucent(colour: str) -> str:
    return "rgba({},{},{},0.18)".format(*bytes.fromhex(colour[1:]))
