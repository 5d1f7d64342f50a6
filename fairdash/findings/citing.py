"""Makes a source line cite the study, and not the file that its ratings were read from."""

import re
from dataclasses import replace

from fairdash.origin import Origin

_FILE = re.compile(r"[^“”]*\.[A-Za-z]\w{1,7}\b[^“”]*|DataFrame( and later waves)?")
_RATED_FOR = ", rated for "


def cited(origin: Origin, source: str) -> Origin:
    """The origin under the name `source`, if it is named after a file. A room keeps its name."""
    name, rated_for, measure = origin.name.partition(_RATED_FOR)
    if origin.kind == "Published" or not _FILE.fullmatch(name):
        return origin
    return replace(origin, name=source + rated_for + measure)
