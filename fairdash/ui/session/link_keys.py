"""The keys that each page's address can hold. Links depend on them, so none may ever go."""

import re

from fairdash.analyses.registry import all_kinds

_RATINGS = "data only.FACTOR"
_MODEL = "factors by level covariates model random"
_BOARD = "order name score group"
_LABELS = "truth a b"
BOARD_KEYS = f"example {_LABELS} error_rate".split()
_STAKES = "setting cancer flu sentencing bail"


def _analysis_keys(page: str) -> str:
    """The keys that the page's analyses add, which are the names of their fields."""
    kinds = [kind for kind in all_kinds() if kind.page == page]
    return " ".join({key for kind in kinds for key in kind.model_fields} - {"where"})


LINK_KEYS = {
    page: keys.split()
    for page, keys in {
        "Findings": "data",
        "Preferences": f"{_RATINGS} rated as view cell {_analysis_keys('Preferences')}",
        "Comparisons": (
            f"{_RATINGS} rated as view detail tables which {_analysis_keys('Comparisons')}"
        ),
        "Playground": f"source scenario split grades advantage awards {_BOARD} tab metric bound "
        f"sort top name_in score_in group_in rank_in {' '.join(BOARD_KEYS)} "
        "predictions cross model notion thresholds groups",
        "Notions": f"view example {_LABELS} error_rate {_STAKES} runs run notion set threshold",
        "Quiz": "scenario explain method seed answers further more done whyN attribute metric",
        "Present": f"data stop part advantage {_BOARD} {_LABELS} {_STAKES}",
        "Workshop": "room ask models screen rehearsal activity question by part",
        "Join": "room pass me",  # The phone's script reads these.
        "Data": "",
        "Study": "data view",
        "Plan": (
            f"{_RATINGS} view alpha power f2 predictors {_MODEL} target a b planned size odds "
            "answer d design answers points sd response_sd item_sd vary items most runs"
        ),
    }.items()
}


def is_known(page: str, key: str) -> bool:
    """Whether a link to this page may hold this key."""
    if key.startswith(("utm_", "fbclid", "gclid")):
        return True  # Mail programs and social sites add these to a link.
    if key.startswith("only."):
        key = "only.FACTOR"
    elif re.fullmatch(r"why\d+", key):
        key = "whyN"
    return key in LINK_KEYS[page]
