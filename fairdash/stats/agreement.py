"""How far two coders agree on the theme of each comment."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.errors import InputError

MAX_THEMES = 100


@dataclass(frozen=True)
class Agreement:
    """Two coders' agreement over the `n` comments that both coded."""

    n: int
    share_agreed: float
    kappa: float  # Cohen's; NaN when both coders always gave one and the same theme
    themes: pd.DataFrame  # theme, first_coder, second_coder, both


def agreement(first: Iterable[str], second: Iterable[str]) -> Agreement:
    """Compare two coders' themes, over the comments that both coded. Letter case does not count.

    Cohen's (1960) kappa is (agreed − chance) / (1 − chance). Neither scipy nor pingouin has it.
    """
    pairs = [(a.casefold(), b.casefold()) for a, b in zip(first, second, strict=True) if a and b]
    themes, codes = np.unique(np.array(pairs, dtype=object), return_inverse=True)
    if not 0 < len(themes) <= MAX_THEMES:
        raise InputError(
            f"The two columns share {len(pairs):,} coded comments with {len(themes):,} themes, "
            f"and it takes 1 to {MAX_THEMES} themes. Choose other columns."
        )
    a, b = codes.reshape(-1, 2).T
    by_first = np.bincount(a, minlength=len(themes))
    by_second = np.bincount(b, minlength=len(themes))
    by_both = np.bincount(a[a == b], minlength=len(themes))
    agreed = by_both.sum() / len(pairs)
    by_chance = by_first @ by_second / len(pairs) ** 2
    kappa = (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan
    table = pd.DataFrame(
        {"theme": themes, "first_coder": by_first, "second_coder": by_second, "both": by_both}
    )
    return Agreement(
        len(pairs), float(agreed), float(kappa), table.sort_values("both", ascending=False)
    )
