"""The Wilcoxon tests' results in plain sentences. Each faces the way that its row does."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from fairdash.analyses.analysis import Conclusion, with_caveat
from fairdash.analyses.scripts import methods
from fairdash.ratings.defaults import pooling_note
from fairdash.stats.rank_tests.pairwise import LevelComparison
from fairdash.stats.rank_tests.wilcoxon import smallest_rank_sum_p, smallest_signed_rank_p
from fairdash.wording.glossary import LETTER_CAVEATS
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, fixed, listed, p_value

Pair = Mapping[Hashable, Any]  # a row of the tests

HOW = (
    "exact below 50 values without ties or zeros, and otherwise with a continuity correction; "
    "values that differ only by round-off count as tied"
)


def headline(result: LevelComparison) -> str:
    pairs = result.pairs
    tested = pairs.dropna(subset="p_holm")
    if len(pairs) == 1:
        pair = pairs.to_dict("records")[0]
        a, b = brief([pair["a"], pair["b"]]).values()
        said = _verdict(pair, a, b, result.alpha)
    else:
        clear = int((tested["p_holm"] < result.alpha).sum())
        said = (
            f"{clear} of {counted(len(pairs), 'pair')} of “{result.factor}” "
            f"differ{'s' * (clear == 1)} clearly"
        ) + f"; {len(pairs) - len(tested)} cannot be tested" * (len(tested) < len(pairs))
        least = len(tested) * min(map(_smallest_p, tested.to_dict("records")), default=0)
        if not clear and least >= result.alpha:
            said += f", but so few people cannot give an adjusted p under {min(least, 1):.3g}"
    if tested.empty:
        return said
    return with_caveat(said, int(tested[["n_a", "n_b"]].to_numpy().min()), "a tested group")


def pair_sentences(result: LevelComparison) -> list[str]:
    adjusted = "Holm-adjusted " if result.pairs["p"].count() > 1 else ""
    sentences = []
    for pair in result.pairs.to_dict("records"):
        sentence = _verdict(pair, pair["a"], pair["b"], result.alpha)
        if not np.isnan(pair["p"]):
            paired, n, equal = "signed" in pair["method"], pair["n_a"], pair["equal"]
            size = f"{n:,} pairs" if paired else f"{n:,} and {pair['n_b']:,}"
            sentence += (
                f" ({pair['method']}: {'V' if paired else 'W'} = {pair['statistic']:,.12g}, "
                f"n = {size}, "
                f"{adjusted}{p_value(pair['p_holm'])}, effect size {fixed(pair['effect'])})"
            )
            sentence += (
                f". {equal:,} of the {n:,} pairs {'was' if equal == 1 else 'were'} equal, and "
                f"{n - equal:,} {'was' if n - equal == 1 else 'were'} ranked"
            ) * bool(equal)
        sentences.append(f"{sentence}. {pair['note']}".strip())
    return sentences


def about_the_tests(result: LevelComparison) -> list[str]:
    sentences = []
    if test := result.overall:
        verdict = "The levels differ" if test.p < result.alpha else "No clear difference overall"
        sentences.append(
            f"{verdict} ({test.method} test: χ² = {fixed(test.statistic)}, {test.df} df, "
            f"n = {test.n:,}, {p_value(test.p)})."
        )
    sentences.append(
        f"Each participant counts once: their answers at one level (up to {result.most_answers}) "
        "were averaged."
        if result.most_answers > 1
        else "Each participant counts once, with their single answer at each level."
    )
    methods = " ".join(result.pairs["method"].unique())
    if "signed" in methods:
        sentences.append("Where the same people rated both levels, they are paired by their id.")
    if "sum" in methods:
        sentences.append("Where different people rated the two levels, they are separate groups.")
    return sentences


def conclusion(result: LevelComparison) -> Conclusion:
    pairs, about = result.pairs, about_the_tests(result)
    if len(pairs) == 1:
        pair = pairs.to_dict("records")[0]
        how_sure, verdict = (
            pair_sentences(result)[0],
            _verdict(pair, pair["a"], pair["b"], result.alpha),
        )
    else:
        clear = pairs["effect"][pairs["p_holm"] < result.alpha]
        ranked = result.levels.sort_values("mean")["level"].tolist()
        how_sure = (
            f"{about[0] if result.overall else ''} “{ranked[-1]}” has the highest mean and "
            f"“{ranked[0]}” the lowest. The pairs' p-values are Holm-adjusted."
        )
        verdict = (
            f"Of {counted(len(pairs), 'pair')}, the first is clearly higher in "
            f"{(clear > 0).sum():,} and clearly lower in {(clear < 0).sum():,}"
        )
    limits = " ".join(
        [about[bool(result.overall)], "No other factor is allowed for.", *pooled(result)]
    )
    rows = pairs[pairs["p_holm"] < result.alpha][["a", "b", "effect"]].to_numpy()
    above = frozenset((a, b) if effect > 0 else (b, a) for a, b, effect in rows)
    return Conclusion(headline(result), how_sure.strip(), limits, verdict, above)


def pooled(result: LevelComparison) -> list[str]:
    """A sentence, if people's averages run over something else that the study varied."""
    return pooling_note(result.ratings, [result.factor])


def holm_sentence(result: LevelComparison) -> str:
    return (
        f"P-values are Holm-adjusted over {counted(int(result.pairs['p'].count()), 'pair')} "
        f"of {len(result.levels)} levels, at the {result.alpha:g} level. {LETTER_CAVEATS}"
    )


def methods_paragraph(result: LevelComparison) -> str:
    pairs, used = result.pairs, " ".join(result.pairs["method"])
    tests = [
        name for word, name in (("signed", "signed-rank"), ("sum", "rank-sum")) if word in used
    ]
    left_out = result.ratings.participants - result.people_tested
    equal = f" ({pairs['equal'].iloc[0]} of {pairs['n_a'].iloc[0]})" * (len(pairs) == 1)
    return methods(
        result.ratings,
        f"This leaves out {counted(left_out, 'participant')} whom no test could use."
        * bool(left_out),
        f"Each participant's ratings were averaged within each level of {result.factor}, and "
        f"levels were compared with two-sided Wilcoxon {listed(tests)} tests ({HOW})"
        f"{', adjusted by the method of Holm' * int(pairs['p'].count() > 1)}, at α = "
        f"{result.alpha:g}.",
        f"Pairs with no difference{equal} were not ranked." * bool(pairs["equal"].any()),
        "Each test used the people who rated both of its levels, or else those who rated only "
        "one, whichever were more." * bool(pairs["note"].str.startswith("Left out").any()),
        f"A {result.overall.method} test compared all levels." if result.overall else "",
        "Effect sizes are rank-biserial correlations.",
        *pooled(result),
        size=(result.ratings_tested, result.people_tested),
    )


def _verdict(pair: Pair, a: str, b: str, alpha: float) -> str:
    if np.isnan(pair["p"]):
        return f"“{a}” against “{b}” cannot be tested"
    way = "above" if pair["effect"] > 0 else "below"
    is_too_small = _smallest_p(pair) >= alpha
    if pair["p_holm"] < alpha:
        said = f"“{a}” is rated {way} “{b}”"
        if (pair["mean_a"] - pair["mean_b"]) * pair["effect"] <= 1e-12:
            said += " by rank, though not by its mean"
        # With ties, the normal approximation can give a p that no exact test would.
        return f"{said}, though in an exact test {_floor(pair)}" if is_too_small else said
    if not is_too_small:
        return f"No clear difference between “{a}” and “{b}”"
    if abs(pair["effect"]) < 1:
        return f"No clear verdict on “{a}” against “{b}”: {_floor(pair)}"
    count = pair["n_a"] - pair["equal"]
    if "signed" not in pair["method"]:
        seen = f"everyone who rated “{a}” is {way} everyone who rated “{b}”"
    elif count == 1:
        seen = f"one person rates “{a}” {way} “{b}” and the rest see no difference"
    else:
        who = "both people" if count == 2 else f"all {count} people"
        if pair["equal"]:
            who += " who see a difference"
        seen = f"{who} agree in rating “{a}” {way} “{b}”"
    return f"No clear verdict: {seen}, but {_floor(pair)}"


def _smallest_p(pair: Pair) -> float:
    if "signed" in pair["method"]:
        return smallest_signed_rank_p(pair["n_a"] - pair["equal"])
    return smallest_rank_sum_p(pair["n_a"], pair["n_b"])


def _floor(pair: Pair) -> str:
    """Such as "5 pairs cannot give a p under 0.0625"."""
    if "signed" in pair["method"]:
        size = counted(pair["n_a"] - pair["equal"], "unequal pair" if pair["equal"] else "pair")
    else:
        size = f"groups of {pair['n_a']:,} and {pair['n_b']:,}"
    return f"{size} cannot give a p under {_smallest_p(pair):.3g}"
