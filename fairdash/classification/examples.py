"""Sets two algorithms side by side under every notion, and examples in which the notions clash."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.classification.notions import ALL_NOTIONS, GROUPS, as_labels, group_rates, inequality
from fairdash.classification.questions import Question


def _example(*labels: str) -> Question:
    return Question(*(as_labels(text, "An example") for text in labels))


EXAMPLES = {
    "perfect": _example("1110010000", "1110010000", "1001010100"),
    "singled-out": _example("1011010100", "1110000000", "0011011001"),
    "errors": _example("1011010100", "1111010100", "1011010000"),
}


def side_by_side(
    question: Question, groups: Mapping[str, Sequence[int]] = GROUPS, error_rate: bool = False
) -> pd.DataFrame:
    """Give a row for each notion and algorithm, with its groups' rates, their inequality, and
    whether the notion blames it."""
    rows = []
    for notion in ALL_NOTIONS:
        rates = group_rates(notion, question.truth, [question.a, question.b], groups, error_rate)
        unequal = inequality(rates)
        for side, algorithm in enumerate("AB"):
            rows.append(
                {
                    "notion": notion,
                    "algorithm": algorithm,
                    **dict(zip(groups, rates[side], strict=True)),
                    "inequality": unequal[side],
                    "blamed": bool(unequal[side] > unequal[1 - side] + 1e-12),
                }
            )
    return pd.DataFrame(rows)
