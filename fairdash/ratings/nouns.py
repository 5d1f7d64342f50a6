"""What a sentence calls the levels of a column."""

import re


def plural(column: str) -> str:
    """ "vignettes" for `vignette_id`. A name that may not be a plain noun is quoted."""
    name = re.sub(r"[ _.]id$|(?<=[a-z])I[dD]$", "", column).lower()
    if name == "stimulus":
        return "stimuli"
    regular = re.fullmatch(r"[a-z]{3,}(?<![sxyzh])", name)
    return f"{name}s" if regular else f"levels of “{column}”"
