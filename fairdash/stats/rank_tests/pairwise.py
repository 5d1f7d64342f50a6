"""Wilcoxon tests between the levels of a factor, with each participant counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash import progress
from fairdash.errors import InputError, quoted
from fairdash.ratings.table import Ratings
from fairdash.stats.alpha import require_alpha
from fairdash.stats.arrays import Floats, Indices
from fairdash.stats.holm import holm
from fairdash.stats.letters import compact_letters
from fairdash.stats.models.few_items import items_ignored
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
    """The result of `compare_levels`: a table of the levels, and one of their pairs."""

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
    # There is a row for each participant, so that the tests pair the values by id.
    means = answers.mean().unstack()[levels] + ratings.offset
    counts = answers.size().unstack(fill_value=0)[levels].to_numpy()
    with progress.stage("Running the Wilcoxon tests"):
        pairs, used = _test_all_pairs(means)
        overall = _overall_test(means) if len(levels) > 2 else None
        # The levels are described by the people who were tested, so that the two cannot disagree.
        summary = _describe_levels(means.where(used | ~used.any(axis=0)), pairs, alpha)
    return LevelComparison(
        factor,
        alpha,
        most_answers=int(counts.max()),
        levels=summary,
        pairs=pairs,
        overall=overall,
        ratings=ratings,
        ratings_tested=int(counts[used].sum()),
        people_tested=int(used.any(axis=1).sum()),
    )


def _test_all_pairs(means: pd.DataFrame) -> tuple[pd.DataFrame, NDArray[np.bool_]]:
    """Return a row for each pair of levels, and a mask of the `means` that some test used."""
    tested = {level: np.zeros(len(means), dtype=bool) for level in means.columns}
    level_pairs = list(combinations(means.columns, 2))
    rows = []
    for number, (a, b) in enumerate(level_pairs, 1):
        progress.report(f"pair {number:,} of {len(level_pairs):,}")
        rows.append(_test_pair(means, a, b, tested))
    pairs = pd.DataFrame(rows)
    pairs.insert(list(pairs.columns).index("p") + 1, "p_holm", holm(pairs["p"]))
    return pairs, np.column_stack(list(tested.values()))


def _describe_levels(means: pd.DataFrame, pairs: pd.DataFrame, alpha: float) -> pd.DataFrame:
    levels = list(means.columns)
    # Two levels with the very same answers have no p, but they plainly do not differ.
    p_for_letters = pairs["p_holm"].mask(pairs["p"].isna() & (pairs["effect"] == 0), 1.0)
    p = np.ones((len(levels), len(levels)))
    a, b = np.triu_indices(len(levels), 1)
    p[a, b] = p[b, a] = p_for_letters
    return pd.DataFrame(
        {
            "level": levels,
            "n": means.count().to_numpy(),
            "mean": means.mean().to_numpy(),
            "median": means.median().to_numpy(),
            "letters": compact_letters(means.mean().to_numpy(), p, alpha),
        }
    )


def _test_pair(
    means: pd.DataFrame, a: str, b: str, tested: dict[str, NDArray[np.bool_]]
) -> dict[str, object]:
    """Return one row of the table of pairs, and mark in `tested` the people whom the test used."""
    x, y = means[a].to_numpy(), means[b].to_numpy()
    rated_a, rated_b = ~np.isnan(x), ~np.isnan(y)
    both = rated_a & rated_b
    only_a, only_b = rated_a & ~both, rated_b & ~both
    # Where only some people met both levels, go with whichever design keeps more of them.
    is_paired = both.sum() >= max(min(only_a.sum(), only_b.sum()), 1)
    if is_paired:
        used_a = used_b = both
        left_out = only_a.sum() + only_b.sum()
    else:
        used_a, used_b = only_a, only_b
        left_out = both.sum()
    x, y = x[used_a], y[used_b]

    row: dict[str, object] = {
        "a": a,
        "b": b,
        "method": "Not tested",
        "n_a": len(x),
        "n_b": len(y),
        "mean_a": x.mean(),
        "mean_b": y.mean(),
        "statistic": np.nan,
        "p": np.nan,
        "effect": np.nan,
        "higher": "",
        "note": "",
        "equal": 0,
    }
    if min(len(x), len(y)) < _FEWEST_PEOPLE:
        row["note"] = f"Fewer than two people rated {'both' if is_paired else 'one of the two'}."
        return row

    test = signed_rank(x, y) if is_paired else rank_sum(x, y)
    tested[a] |= used_a
    tested[b] |= used_b
    row.update(statistic=test.statistic, p=test.p, effect=test.effect, equal=test.equal)
    if np.isnan(test.p):
        row["note"] = "The ratings of the two are identical."
        return row
    row["method"] = test.method
    if test.effect:
        row["higher"] = a if test.effect > 0 else b
    if left_out:
        row["note"] = f"Left out: {left_out:,} who rated {'only one' if is_paired else 'both'}."
    return row


def _overall_test(means: pd.DataFrame) -> OverallTest | None:
    """Test whether any level differs, between people or within them, as the design requires."""
    table = means.to_numpy()
    rated = ~np.isnan(table)
    if rated.sum(axis=1).max() == 1:
        return _kruskal_wallis(table[rated], level=rated.nonzero()[1])
    return _friedman(table[rated.all(axis=1)])


def _kruskal_wallis(values: Floats, level: Indices) -> OverallTest | None:
    """Each person has one value, at one level. There is no test if the values do not vary."""
    import pingouin

    if not np.ptp(values):
        return None
    frame = pd.DataFrame({"rating": values, "level": level})
    test = pingouin.kruskal(frame, dv="rating", between="level").iloc[0]
    return OverallTest(
        "Kruskal-Wallis", float(test["H"]), int(test["ddof1"]), float(test["p_unc"]), len(values)
    )


def _friedman(table: Floats) -> OverallTest | None:
    """`table` has a row for each person who rated every level. There is no test if it has too few
    rows, or if nobody's ratings vary.

    pingouin gives the same value as scipy, but takes 40 times as long for 50,000 people.
    """
    from scipy import stats

    people, levels = table.shape
    if people < _FEWEST_FOR_FRIEDMAN or not np.ptp(table, axis=1).any():
        return None
    test = stats.friedmanchisquare(*table.T)
    return OverallTest("Friedman", float(test.statistic), levels - 1, float(test.pvalue), people)
