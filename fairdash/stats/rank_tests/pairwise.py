"""Wilcoxon tests between the levels of a factor, with each participant counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtrc

from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.stats.holm import holm
from fairdash.stats.letters import compact_letters
from fairdash.stats.models.few_items import items_ignored
from fairdash.stats.ordinal.fit import require_alpha
from fairdash.stats.rank_tests.ranks import friedman, kruskal_wallis
from fairdash.stats.rank_tests.wilcoxon import rank_sum, signed_rank
from fairdash.tables.text import as_text

MAX_LEVELS = 50
_FEWEST_PEOPLE = 2
_FEWEST_FOR_FRIEDMAN = 3


@dataclass(frozen=True)
class OverallTest:
    """Friedman's or Kruskal and Wallis's test of whether any level differs."""

    method: str
    statistic: float
    df: int
    p: float
    n: int


@dataclass(frozen=True)
class LevelComparison:
    factor: str
    alpha: float
    most_answers: int  # the most answers that one person gave at one level
    levels: pd.DataFrame  # level, n, mean, median, letters
    pairs: pd.DataFrame  # a, b, method, n_a, n_b, mean_a, mean_b, statistic, p, p_holm, effect...
    overall: OverallTest | None
    ratings: Ratings  # those at these levels
    ratings_tested: int  # in at least one pair
    people_tested: int

    @property
    def warnings(self) -> list[str]:
        return self.ratings.set_aside + items_ignored(self.ratings, self.factor)


def compare_levels(
    ratings: Ratings, factor: str, pair: Sequence[object] | None = None, alpha: float = 0.05
) -> LevelComparison:
    """Test one pair of levels, or all pairs with Holm's adjustment and letters."""
    require_alpha(alpha)
    ratings = ratings.complete([factor])
    levels = ratings.levels(factor)
    if pair is not None:
        levels = [as_text(level) for level in pair]
        if len(levels) != 2 or levels[0] == levels[1]:
            raise InputError(f"A pair is two different levels, not {quoted(levels)}.")
        ratings = ratings.in_order(**{factor: levels})
    if not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(
            f"Wilcoxon tests compare 2 to {MAX_LEVELS} levels, and {quoted([factor])} has "
            f"{len(levels):,} here. Choose another factor, or change the filters."
        )
    answers = ratings.frame.groupby(["participant", factor])["rating"]
    # A row a participant, so that pairing is by id.
    means = answers.mean().unstack()[levels] + ratings.offset
    tested = {level: np.zeros(len(means), dtype=bool) for level in levels}
    pairs = pd.DataFrame([_test_pair(means, a, b, tested) for a, b in combinations(levels, 2)])
    pairs.insert(list(pairs.columns).index("p") + 1, "p_holm", holm(pairs["p"]))

    # Two levels with the very same answers have no p, but they plainly do not differ.
    p_for_letters = pairs["p_holm"].mask(pairs["p"].isna() & (pairs["effect"] == 0), 1.0)
    p = np.ones((len(levels), len(levels)))
    a, b = np.triu_indices(len(levels), 1)
    p[a, b] = p[b, a] = p_for_letters
    overall = _overall_test(means) if len(levels) > 2 else None
    used = np.column_stack(list(tested.values()))
    counts = answers.size().unstack(fill_value=0)[levels].to_numpy()
    # The levels are described by the people who were tested, so that the two cannot disagree.
    means = means.where(used | ~used.any(axis=0))
    summary = pd.DataFrame(
        {
            "level": levels,
            "n": means.count().to_numpy(),
            "mean": means.mean().to_numpy(),
            "median": means.median().to_numpy(),
            "letters": compact_letters(means.mean().to_numpy(), p, alpha),
        }
    )
    totals = int(counts[used].sum()), int(used.any(axis=1).sum())
    return LevelComparison(
        factor, alpha, int(counts.max()), summary, pairs, overall, ratings, *totals
    )


def _test_pair(
    means: pd.DataFrame, a: str, b: str, tested: dict[str, NDArray[np.bool_]]
) -> dict[str, object]:
    """Also marks, in `tested`, the people whose answers at each level it used."""
    x, y = means[a].to_numpy(), means[b].to_numpy()
    in_x, in_y = ~np.isnan(x), ~np.isnan(y)
    both = in_x & in_y
    # Where only some people met both levels, go with whichever design keeps more of them.
    paired = both.sum() >= max(min((in_x & ~both).sum(), (in_y & ~both).sum()), 1)
    for_x, for_y = (both, both) if paired else (in_x & ~both, in_y & ~both)
    x, y = x[for_x], y[for_y]
    left_out = ((in_x ^ in_y) if paired else both).sum()
    note = f"Left out: {left_out:,} who rated {'only one' if paired else 'both'}." * bool(left_out)
    method, statistic, p, effect, equal = "Not tested", np.nan, np.nan, np.nan, 0
    if min(len(x), len(y)) < _FEWEST_PEOPLE:
        note = f"Fewer than two people rated {'both' if paired else 'one of the two'}."
    else:
        test = signed_rank(x, y) if paired else rank_sum(x, y)
        method, statistic, p, effect = test.method, test.statistic, test.p, test.effect
        equal = test.equal
        tested[a] |= for_x
        tested[b] |= for_y
        if np.isnan(p):
            method, note = "Not tested", "The ratings of the two are identical."
    return {
        "a": a,
        "b": b,
        "method": method,
        "n_a": len(x),
        "n_b": len(y),
        "mean_a": x.mean(),
        "mean_b": y.mean(),
        "statistic": statistic,
        "p": p,
        "effect": effect,
        "higher": a if effect > 0 else b if effect < 0 else "",
        "note": note,
        "equal": equal,
    }


def _overall_test(means: pd.DataFrame) -> OverallTest | None:
    """None where the design is neither within nor between, or the ratings do not vary."""
    table = means.to_numpy()
    rated = ~np.isnan(table)
    if rated.sum(axis=1).max() == 1:
        if not np.ptp(table[rated]):
            return None
        groups = [column[given] for column, given in zip(table.T, rated.T, strict=True)]
        method, statistic, people = "Kruskal-Wallis", kruskal_wallis(groups), int(rated.sum())
    else:
        complete = table[rated.all(axis=1)]
        if len(complete) < _FEWEST_FOR_FRIEDMAN or not np.ptp(complete, axis=1).any():
            return None
        ranks = pd.DataFrame(complete).rank(axis=1).to_numpy()
        method, statistic, people = "Friedman", friedman(ranks), len(complete)
    df = table.shape[1] - 1
    return OverallTest(method, statistic, df, float(chdtrc(df, statistic)), people)
