"""What a sentence calls the levels of a column."""

import re

_IRREGULAR = {"stimulus": "stimuli", "advice": "kinds of advice", "feedback": "kinds of feedback"}


def plural(column: str) -> str:
    """Give "vignettes" for `vignette_id`. A name that may not be a plain noun is quoted."""
    name = re.sub(r"[ _.]id$|(?<=[a-z])I[dD]$", "", column).lower()
    if name in _IRREGULAR:
        return _IRREGULAR[name]
    regular = re.fullmatch(r"[a-z]{3,}(?<![sxyzh])", name)
    return f"{name}s" if regular else f"levels of “{column}”"
