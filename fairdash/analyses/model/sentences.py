"""The ordinal model's results in plain sentences."""

import numpy as np

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.scripts import methods
from fairdash.ratings.design import determines, varying_factors
from fairdash.stats.ordinal import OrdinalFit
from fairdash.wording.glossary import LETTER_CAVEATS
from fairdash.wording.labels import brief, cell_name, cell_names
from fairdash.wording.numbers import counted, fixed, listed, p_value


def brief_names(fit: OrdinalFit) -> list[str]:
    short = {factor: brief(fit.ratings.levels(factor)) for factor in fit.factors}
    cells = fit.cells().to_dict("records")
    return [cell_name({factor: short[factor][cell[factor]] for factor in short}) for cell in cells]


def headline(fit: OrdinalFit) -> str:
    contrasts = fit.contrasts().dropna(subset="p")
    if contrasts.empty:
        return "The model cannot compare these cells"
    clear = int((contrasts["p"] < fit.alpha).sum())
    tally = f"{clear:,} of {counted(len(contrasts), 'pair')} differ{'s' * (clear == 1)} clearly"
    estimates = fit.cells()["estimate"][fit.people > 0].round(4)
    if not clear:
        said = f"No pair of the {fit.cells_compared} cells differs clearly"
    elif estimates.isna().any():
        said = f"Among the cells that can be compared, {tally}"
    else:
        names = brief_names(fit)
        ends = (estimates.index[estimates == end] for end in (estimates.max(), estimates.min()))
        top, bottom = (
            f"“{names[end[0]]}”" + f" (with {counted(len(end) - 1, 'other')})" * (len(end) > 1)
            for end in ends
        )
        said = f"{top} is rated highest and {bottom} lowest; {tally}"
    return with_caveat(said, int(fit.people[list(fit.fitted)].min()))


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
        for outer in (f for f in fit.factors if f not in factors and fit.ratings.levels(f)[1:]):
            if len(factors) == 1 and determines(fit.ratings, factors[0], outer):
                claim += f", within one level of “{outer}”"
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


def small_print(fit: OrdinalFit) -> str:
    return (
        f"Log-likelihood: {fixed(fit.log_likelihood)}. P-values and the intervals of contrasts "
        f"are Tukey-adjusted over {fit.cells_compared} "
        f"cells, at the {fit.alpha:g} level. {LETTER_CAVEATS}"
    )


def contrast_sentences(fit: OrdinalFit) -> list[str]:
    """Each faces the way that its row does: a against b."""
    table = fit.contrasts()
    firsts, seconds = (cell_names(table, fit.factors, suffix) for suffix in ("_a", "_b"))
    sentences = []
    for a, b, odds, p in zip(firsts, seconds, table["odds_ratio"], table["p"], strict=True):
        if np.isnan(p):
            sentences.append(f"“{a}” and “{b}” cannot be compared.")
        elif p >= fit.alpha:
            sentences.append(f"No clear difference between “{a}” and “{b}” ({p_value(p)}).")
        else:
            times = fixed(odds, max(1, 1 - int(np.floor(np.log10(odds)))))
            sentences.append(
                f"“{a}” is rated {'above' if odds > 1 else 'below'} “{b}”, with {times} times the "
                f"odds of a higher rating ({p_value(p)})."
            )
    return sentences


def methods_paragraph(fit: OrdinalFit) -> str:
    factors = [factor for factor in fit.factors if factor in varying_factors(fit.ratings)]
    effects = (
        f"fixed effects of {listed(factors)}{' and all their interactions' * (len(factors) > 1)}"
    )
    model = f"We fitted a cumulative link model (logit link), with {effects}."
    if fit.participant_sd > 0:
        model = (
            "We fitted a cumulative link mixed model (logit link, Laplace approximation), with "
            f"{effects}, and a random intercept for each participant."
        )
    elif fit.participant_sd == 0:
        model += (
            " The variance between participants was estimated as zero, so the estimates allow for "
            "none; the smaller models in the term tests estimated their own."
        )
    withheld = int((fit.people > 0).sum()) - fit.cells_compared
    return methods(
        fit.ratings,
        model,
        "Terms were assessed with Type II likelihood-ratio tests. Estimated marginal means were "
        f"compared in pairs, with Tukey's adjustment over {fit.cells_compared} cells and "
        f"α = {fit.alpha:g}.",
        f"This leaves out {counted(withheld, 'cell')} with no finite estimate." * bool(withheld),
    )
