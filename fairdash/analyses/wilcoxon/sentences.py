"""The results of Wilcoxon tests in plain sentences. Each compares a with b, as its row does."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from fairdash.analyses.analysis import Conclusion, with_caveat
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scripts import methods
from fairdash.ratings.defaults import pooling_note
from fairdash.stats.rank_tests.pairwise import LevelComparison
from fairdash.stats.rank_tests.wilcoxon import smallest_rank_sum_p, smallest_signed_rank_p
from fairdash.wording.glossary import LETTER_CAVEATS
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, fixed, listed, p_value

Pair = Mapping[Hashable, Any]  # One row of `LevelComparison.pairs`.

# How the p-values are computed, for a methods paragraph.
P_VALUE_METHOD = (
    "exact below 50 values without ties or zeros, and otherwise with a continuity correction; "
    "values that differ only by round-off count as tied"
)


def headline(result: LevelComparison) -> str:
    """The answer in one sentence, with a caveat if it rests on few people."""
    pairs = result.pairs
    tested = pairs.dropna(subset="p_holm")
    if len(pairs) == 1:
        pair = pairs.to_dict("records")[0]
        a, b = brief([pair["a"], pair["b"]]).values()
        text = _verdict(pair, a, b, result)
    else:
        clear = int((tested["p_holm"] < result.alpha).sum())
        verb = "differs" if clear == 1 else "differ"
        text = f"{clear} of {counted(len(pairs), 'pair')} of “{result.factor}” {verb} clearly"
        if len(tested) < len(pairs):
            text += f"; {len(pairs) - len(tested)} cannot be tested"
        # Holm's method multiplies the smallest p-value by the number of tests.
        smallest_p = len(tested) * min(map(_smallest_p, tested.to_dict("records")), default=0)
        if not clear and smallest_p >= result.alpha:
            text += f", but so few people cannot give an adjusted p under {min(smallest_p, 1):.3g}"
    if tested.empty:
        return text
    return with_caveat(text, int(tested[["n_a", "n_b"]].to_numpy().min()), "a tested group")


def pair_sentences(result: LevelComparison) -> list[str]:
    """A sentence for each pair, with its test statistic, p-value and effect size."""
    adjusted = "Holm-adjusted " if result.pairs["p"].count() > 1 else ""
    sentences = []
    for pair in result.pairs.to_dict("records"):
        sentence = _verdict(pair, pair["a"], pair["b"], result)
        if not np.isnan(pair["p"]):
            paired = "signed" in pair["method"]
            n = pair["n_a"]
            equal = pair["equal"]
            size = f"{n:,} pairs" if paired else f"{n:,} and {pair['n_b']:,}"
            sentence += (
                f" ({pair['method']}: {'V' if paired else 'W'} = {pair['statistic']:,.12g}, "
                f"n = {size}, "
                f"{adjusted}{p_value(pair['p_holm'])}, effect size {fixed(pair['effect'])})"
            )
            if equal:
                sentence += (
                    f". {equal:,} of the {n:,} pairs {'was' if equal == 1 else 'were'} equal, and "
                    f"{n - equal:,} {'was' if n - equal == 1 else 'were'} ranked"
                )
        sentences.append(f"{sentence}. {pair['note']}".strip())
    return sentences


def about_the_tests(result: LevelComparison) -> list[str]:
    """The overall test if there is one, and how participants were counted and paired."""
    sentences = [*_overall_test(result), _how_people_count(result)]
    test_names = " ".join(result.pairs["method"].unique())
    if "signed" in test_names:
        sentences.append("Where the same people rated both levels, they are paired by their id.")
    if "sum" in test_names:
        sentences.append("Where different people rated the two levels, they are separate groups.")
    return sentences


def _overall_test(result: LevelComparison) -> list[str]:
    test = result.overall
    if not test:
        return []
    verdict = "The levels differ" if test.p < result.alpha else "No clear difference overall"
    return [
        f"{verdict} ({test.method} test: χ² = {fixed(test.statistic)}, {test.df} df, "
        f"n = {test.n:,}, {p_value(test.p)})."
    ]


def _how_people_count(result: LevelComparison) -> str:
    if result.most_answers > 1:
        return (
            "Each participant counts once: their answers at one level "
            f"(up to {result.most_answers}) were averaged."
        )
    return "Each participant counts once, with their single answer at each level."


def conclusion(result: LevelComparison) -> Conclusion:
    """The tests as a finding."""
    pairs = result.pairs
    clear = pairs[pairs["p_holm"] < result.alpha]
    if len(pairs) == 1:
        pair = pairs.to_dict("records")[0]
        how_sure = pair_sentences(result)[0]
        verdict = _verdict(pair, pair["a"], pair["b"], result)
    else:
        how_sure = " ".join([*_overall_test(result), "The pairs' p-values are Holm-adjusted."])
        verdict = (
            f"Of {counted(len(pairs), 'pair')}, the first is clearly higher in "
            f"{(clear['effect'] > 0).sum():,} and clearly lower in {(clear['effect'] < 0).sum():,}"
        )
    limits = [_how_people_count(result), "No other factor is allowed for.", *pooled(result)]
    rows = clear[["a", "b", "effect"]].to_numpy()
    above = frozenset((a, b) if effect > 0 else (b, a) for a, b, effect in rows)
    return Conclusion(headline(result), how_sure, " ".join(limits), verdict, above)


def pooled(result: LevelComparison) -> list[str]:
    """A sentence, if people's averages run over something else that the study varied."""
    return pooling_note(result.ratings, [result.factor])


def holm_sentence(result: LevelComparison) -> str:
    return (
        f"P-values are Holm-adjusted over {counted(int(result.pairs['p'].count()), 'pair')} "
        f"of {len(result.levels)} levels, at the {result.alpha:g} level. {LETTER_CAVEATS}"
    )


def methods_paragraph(result: LevelComparison) -> str:
    """Describe the tests, as a paper's methods section would."""
    pairs = result.pairs
    sentences = []
    left_out = result.ratings.participants - result.people_tested
    if left_out:
        sentences.append(
            f"This leaves out {counted(left_out, 'participant')} whom no test could use."
        )
    used = " ".join(pairs["method"])
    tests = [
        name for word, name in (("signed", "signed-rank"), ("sum", "rank-sum")) if word in used
    ]
    adjusted = ", adjusted by the method of Holm" if pairs["p"].count() > 1 else ""
    sentences.append(
        f"Each participant's ratings were averaged within each level of {result.factor}, and "
        f"levels were compared with two-sided Wilcoxon {listed(tests)} tests ({P_VALUE_METHOD})"
        f"{adjusted}, at α = {result.alpha:g}."
    )
    if pairs["equal"].any():
        count = f" ({pairs['equal'].iloc[0]} of {pairs['n_a'].iloc[0]})" if len(pairs) == 1 else ""
        sentences.append(f"Pairs with no difference{count} were not ranked.")
    if pairs["note"].str.startswith("Left out").any():
        sentences.append(
            "Each test used the people who rated both of its levels, or else those who rated only "
            "one, whichever were more."
        )
    if result.overall:
        sentences.append(f"A {result.overall.method} test compared all levels.")
    sentences += ["Effect sizes are rank-biserial correlations.", *pooled(result)]
    return methods(result.ratings, *sentences, size=(result.ratings_tested, result.people_tested))


def _verdict(pair: Pair, a: str, b: str, result: LevelComparison) -> str:
    """What one pair's test finds, without its figures. `a` and `b` name its two levels."""
    if np.isnan(pair["p"]):
        return f"“{a}” against “{b}” cannot be tested"
    direction = "above" if pair["effect"] > 0 else "below"
    alpha, measure = result.alpha, measure_of(result.ratings)
    is_too_small = _smallest_p(pair) >= alpha
    if pair["p_holm"] < alpha:
        text = f"“{a}” is {measure.above if direction == 'above' else measure.below} “{b}”"
        if (pair["mean_a"] - pair["mean_b"]) * pair["effect"] <= 1e-12:
            text += " by rank, though not by its mean"
        # With ties, the normal approximation can give a p that no exact test would.
        return f"{text}, though in an exact test {_why_too_few(pair)}" if is_too_small else text
    if not is_too_small:
        return f"No clear difference between “{a}” and “{b}”"
    if abs(pair["effect"]) < 1:
        return f"No clear verdict on “{a}” against “{b}”: {_why_too_few(pair)}"
    count = pair["n_a"] - pair["equal"]
    if "signed" not in pair["method"]:
        observation = f"everyone who rated “{a}” is {direction} everyone who rated “{b}”"
    elif count == 1:
        observation = f"one person rates “{a}” {direction} “{b}” and the rest see no difference"
    else:
        who = "both people" if count == 2 else f"all {count} people"
        if pair["equal"]:
            who += " who see a difference"
        observation = f"{who} agree in rating “{a}” {direction} “{b}”"
    return f"No clear verdict: {observation}, but {_why_too_few(pair)}"


def _smallest_p(pair: Pair) -> float:
    """The smallest p-value that an exact test could give with this many people."""
    if "signed" in pair["method"]:
        return smallest_signed_rank_p(pair["n_a"] - pair["equal"])
    return smallest_rank_sum_p(pair["n_a"], pair["n_b"])


def _why_too_few(pair: Pair) -> str:
    """Words such as "5 pairs cannot give a p under 0.0625"."""
    if "signed" in pair["method"]:
        size = counted(pair["n_a"] - pair["equal"], "unequal pair" if pair["equal"] else "pair")
    else:
        size = f"groups of {pair['n_a']:,} and {pair['n_b']:,}"
    return f"{size} cannot give a p under {_smallest_p(pair):.3g}"
