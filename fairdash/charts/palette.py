"""Colours that colour-blind people can tell apart, on light and dark backgrounds."""

from collections.abc import Sequence
from itertools import cycle

BLUE = "#2b7bba"
RASPBERRY = "#d6457c"
GREEN = "#0f9d76"
GOLD = "#c99700"
VIOLET = "#9467d0"
ORANGE = "#d9640d"
SKY = "#56b4e9"
GREY = "#8b949e"
RED = "#d1342f"
SEQUENTIAL = ["#f4f7e4", "#c6e5c3", "#7cc4bd", "#3b8fb7", "#1f4f8f"]
DIVERGING = ["#a84a08", "#f0ac63", "#e9e9e7", "#7fb2d8", "#1f5a9a"]
SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x", "star", "triangle-down", "cross"]

_SERIES = [BLUE, RASPBERRY, GREEN, GOLD, VIOLET, ORANGE, SKY, GREY]
# A level that is named after a colour gets it. Black and white do not, as they may be races.
_NAMED = {
    "blue": BLUE,
    "green": GREEN,
    "yellow": GOLD,
    "purple": VIOLET,
    "orange": ORANGE,
    "red": RED,
    "pink": RASPBERRY,
    "gold": GOLD,
    "violet": VIOLET,
    "grey": GREY,
    "gray": GREY,
}


def colours(levels: Sequence[str]) -> dict[str, str]:
    """A colour for each level. "Blue team" is blue, and other levels take the unused colours."""
    named: dict[str, str] = {}
    for level in levels:
        mentioned = [_NAMED[word] for word in level.casefold().split() if word in _NAMED]
        if len(mentioned) == 1 and mentioned[0] not in named.values():
            named[level] = mentioned[0]
    unused = [colour for colour in _SERIES if colour not in named.values()]
    free = cycle(unused or _SERIES)
    return {level: named.get(level) or next(free) for level in dict.fromkeys(levels)}


def colour_scale(stops: Sequence[str]) -> list[tuple[float, str]]:
    """Evenly spaced colours, in the form that plotly's `colorscale` takes."""
    return [(index / (len(stops) - 1), colour) for index, colour in enumerate(stops)]


def blend(stops: Sequence[str], position: float) -> str:
    """The colour at a position from 0 to 1 along the stops."""
    scaled = position * (len(stops) - 1)
    index = min(int(scaled), len(stops) - 2)
    weight = scaled - index
    channels = zip(_rgb(stops[index]), _rgb(stops[index + 1]), strict=True)
    return "#" + bytes(round(start + weight * (end - start)) for start, end in channels).hex()


def text_colour_on(fill: str) -> str:
    """Black or white, whichever has more contrast with the fill."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in _rgb(fill))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return "#000" if luminance > 0.2 else "#fff"


def translucent(colour: str) -> str:
    red, green, blue = _rgb(colour)
    return f"rgba({red},{green},{blue},0.18)"


def _rgb(colour: str) -> bytes:
    """The red, green and blue of a colour such as "#2b7bba", each from 0 to 255."""
    return bytes.fromhex(colour.removeprefix("#"))
