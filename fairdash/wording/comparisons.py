"""The model's and the Wilcoxon tests' results in plain sentences."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.stats.ordinal import OrdinalFit
from fairdash.stats.pairwise import LevelComparison
from fairdash.stats.wilcoxon import WilcoxonResult
from fairdash.studies.grades import GradeComparison
from fairdash.wording.numbers import counted, fixed, listed, p_value

Row = Mapping[Hashable, Any]
LETTER_CAVEATS = (
    "A shared letter does not prove that two cells are the same, only that no clear difference "
    "was found. Letters belong to one analysis: they do not compare across conditions."
)


def cell_names(table: pd.DataFrame, factors: Sequence[str], suffix: str = "") -> list[str]:
    columns = [table[factor + suffix].tolist() for factor in factors]
    return [" · ".join(levels) for levels in zip(*columns, strict=True)]


def model_headline(fit: OrdinalFit) -> str:
    contrasts = fit.contrasts().dropna(subset="p")
    if contrasts.empty:
        return "The model cannot compare these cells"
    clear = int((contrasts["p"] < fit.alpha).sum())
    if not clear:
        return f"No pair of the {fit.cells_compared} cells differs clearly"
    tally = f"{clear:,} of {counted(len(contrasts), 'pair')} differ{'s' * (clear == 1)} clearly"
    if fit.cells_compared < len(fit.cells()) or fit.cells()["estimate"].isna().any():
        return f"Among the cells that can be compared, {tally}"
    cells = fit.cells().sort_values("estimate")
    names = cell_names(cells, fit.factors)
    return f"“{names[-1]}” is rated highest and “{names[0]}” lowest; {tally}"


def term_sentences(fit: OrdinalFit) -> list[str]:
    sentences = []
    for factors, row in zip(fit.terms, fit.deviance().to_dict("records"), strict=True):
        names = [f"“{factor}”" for factor in factors]
        if np.isnan(row["p"]):
            subject = f"The interplay of {listed(names)}" if len(names) > 1 else names[0]
            sentences.append(f"{subject} cannot be tested with these ratings.")
            continue
        claim = (
            f"ratings depend on {names[0]}"
            if len(names) == 1
            else f"the effect of {names[0]} changes with {listed(names[1:])}"
        )
        verdict = claim[0].upper() + claim[1:]
        if row["p"] >= fit.alpha:
            verdict = f"There is no clear sign that {claim}"
        sentences.append(
            f"{verdict} (χ² = {fixed(row['chisq'])}, {row['df']} df, {p_value(row['p'])})."
        )
    return sentences


def participant_sentence(fit: OrdinalFit) -> str:
    if np.isnan(fit.participant_sd):
        return "The participant variance cannot be estimated."
    figures = f"variance {fixed(fit.participant_variance)}, SD {fixed(fit.participant_sd)}"
    if not fit.participant_sd:
        return f"Participants do not differ in how high they rate (participant {figures})."
    return f"The model allows for some people rating higher than others (participant {figures})."


def tukey_sentence(fit: OrdinalFit) -> str:
    cells = len(fit.cells())
    withheld = " (withheld ones included, as in R)" if fit.cells_compared < cells else ""
    return (
        f"P-values and the intervals of contrasts are Tukey-adjusted over {cells} cells"
        f"{withheld}, at the {fit.alpha:g} level. {LETTER_CAVEATS}"
    )


def contrast_sentences(fit: OrdinalFit) -> list[str]:
    table = fit.contrasts()
    firsts, seconds = (cell_names(table, fit.factors, suffix) for suffix in ("_a", "_b"))
    sentences = []
    for a, b, estimate, p in zip(firsts, seconds, table["estimate"], table["p"], strict=True):
        if np.isnan(p):
            sentences.append(f"“{a}” and “{b}” cannot be compared.")
        elif p >= fit.alpha:
            sentences.append(f"No clear difference between “{a}” and “{b}” ({p_value(p)}).")
        else:
            higher, lower = (a, b) if estimate > 0 else (b, a)
            sentences.append(
                f"“{higher}” is rated above “{lower}”, with {fixed(np.exp(abs(estimate)), 1)} "
                f"times the odds of a higher rating ({p_value(p)})."
            )
    return sentences


def wilcoxon_headline(result: LevelComparison) -> str:
    pairs = result.pairs.to_dict("records")
    if len(pairs) == 1:
        return _pair_verdict(pairs[0], result.alpha)
    tested = int(result.pairs["p_holm"].count())
    clear = int((result.pairs["p_holm"] < result.alpha).sum())
    untested = f"; {len(pairs) - tested} cannot be tested" if tested < len(pairs) else ""
    return (
        f"{clear} of {counted(len(pairs), 'pair')} of “{result.factor}” "
        f"differ{'s' * (clear == 1)} clearly{untested}"
    )


def pair_sentences(result: LevelComparison) -> list[str]:
    adjusted = "Holm-adjusted " if result.pairs["p"].count() > 1 else ""
    sentences = []
    for pair in result.pairs.to_dict("records"):
        sentence = _pair_verdict(pair, result.alpha)
        if not np.isnan(pair["p"]):
            paired = "signed" in pair["method"]
            n = f"{pair['n_a']:,} pairs" if paired else f"{pair['n_a']:,} and {pair['n_b']:,}"
            sentence += (
                f" ({pair['method']}: {'V' if paired else 'W'} = {pair['statistic']:,.12g}, "
                f"n = {n}, {adjusted}{p_value(pair['p_holm'])}, "
                f"effect size {fixed(pair['effect'])})"
            )
        sentences.append(f"{sentence}. {pair['note']}".strip())
    return sentences


def wilcoxon_method(result: LevelComparison) -> list[str]:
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
    if len(result.pairs) > 1:
        sentences.append(
            f"P-values are Holm-adjusted over {counted(int(result.pairs['p'].count()), 'pair')} "
            f"of {len(result.levels)} levels, at the {result.alpha:g} level. {LETTER_CAVEATS}"
        )
    return sentences


def grade_sentences(result: GradeComparison, printed: Row) -> dict[str, str]:
    def verdict(test: WilcoxonResult, statistic: str) -> str:
        if np.isnan(test.p):
            return "The two are identical, so there is nothing to test."
        direction = "higher" if test.effect > 0 else "lower"
        finding = (
            f"Similar grades are rated {direction}" if test.p < 0.05 else "No clear difference"
        )
        return (
            f"{finding} ({statistic} = {test.statistic:,.12g}, n = {test.n:,}, {p_value(test.p)}, "
            f"effect size {fixed(test.effect)})."
        )

    paper = f"{printed['verdict'].capitalize()}."
    if not np.isnan(printed["v"]):
        paper = f"Significant: V = {printed['v']:g}, p = {printed['p']:g}."
    return {
        "Counting rankings": (
            f"{verdict(result.by_cells, 'V')} This signed-rank test pairs the shares in the chart. "
            "It seems to be the paper's, but the same people are behind every pair."
        ),
        "Counting people": (
            f"{verdict(result.by_people, 'W')} This rank-sum test takes each participant's mean "
            "over the same rankings. It suits the design, as different people saw the two ranges."
        ),
        "In the paper": paper,
    }


def _pair_verdict(pair: Row, alpha: float) -> str:
    a, b = pair["a"], pair["b"]
    if np.isnan(pair["p"]):
        return f"“{a}” against “{b}” cannot be tested"
    if pair["p_holm"] >= alpha:
        return f"No clear difference between “{a}” and “{b}”"
    return f"“{pair['higher']}” is rated above “{b if pair['higher'] == a else a}”"
