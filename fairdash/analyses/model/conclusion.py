"""The ordinal model's result as a finding: a claim, how sure it is, and its limits."""

from collections.abc import Sequence

import numpy as np

from fairdash.analyses.analysis import Conclusion
from fairdash.analyses.model import sentences
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.headline import headline
from fairdash.stats.models.contrast_families import Means
from fairdash.wording.numbers import counted, listed, p_value

_NEAR = 2  # a p within this factor of alpha could easily fall on its other side


def conclusion(comparison: Comparison, term: Sequence[str]) -> Conclusion:
    """Of one term, given its factors; or else of the pairs that were compared."""
    fit, claims = comparison.fit, sentences.term_claims(comparison.fit)
    if tuple(term) not in claims:
        return _of_pairs(comparison)
    claim, test = claims[tuple(term)]
    p, means = test["p_holm"], comparison.means[0]
    if np.isnan(p):
        return Conclusion(claim, "There is no test to go by.", _limits(comparison), claim)
    is_clear = p < fit.alpha
    how_sure = _how_sure(test, sentences.tests_beside(fit, term), fit.alpha)
    if len(term) == len(means.p) == 1 and not np.isnan(means.p[0]):
        pair_is_clear = means.p[0] < fit.alpha
        if is_clear and pair_is_clear:
            claim = _pairs(comparison, means)
        elif is_clear or (pair_is_clear and test["p"] >= fit.alpha):
            claim = f"The evidence on “{term[0]}” is borderline"
            how_sure = (
                f"Two tests of it fall on either side of the line ({p_value(test['p'])} and "
                f"{p_value(means.p[0])})."
            )
    mixed = [t for t in claims if set(term) < set(t) and claims[t][1]["p_holm"] < fit.alpha]
    others = list(dict.fromkeys(f"“{f}”" for t in mixed for f in t if f not in term))
    hidden = f"The effect changes with {listed(others)}, which an average hides. " * bool(others)
    return Conclusion(
        claim + ", on average" * bool(others),
        how_sure + _allowance(comparison),
        (hidden + _limits(comparison)).strip(),
        claim,
        _above(comparison) if is_clear else frozenset(),
    )


def _how_sure(test: sentences.Test, tests: int, alpha: float) -> str:
    p, figures = test["p_holm"], sentences.p_values_of(test)
    is_near = alpha / _NEAR < p < alpha * _NEAR
    if p < alpha:
        said = (
            f"{'Clear, but only just' if is_near else 'Clear'}: chance alone would seldom give a "
            f"pattern this strong ({figures})."
        )
    else:
        said = (
            f"{'Not clear, though close' if is_near else 'Not clear'}: chance alone could give a "
            f"pattern like this ({figures}). That does not show that there is no effect."
        )
    if tests > 1:
        said += (
            f" The model tests {tests} effects, and one of so many can stand out by luck, so each "
            "is held to a stricter standard (Holm's adjustment)."
        )
    return said


def _of_pairs(comparison: Comparison) -> Conclusion:
    fit, claims = comparison.fit, sentences.term_claims(comparison.fit)
    compared = {f for family in comparison.families for f in (*family.of, *family.within)}
    own = [claims[t] for t in claims if set(t) & compared or t[0] in fit.covariates]
    said = [
        f"{claim}." if np.isnan(test["p"]) else f"{claim} ({sentences.p_values_of(test)})."
        for claim, test in own
        if len(own) <= 3 or test["p_holm"] < fit.alpha
    ]
    if rest := len(own) - len(said):
        said.append(f"{counted(rest, 'test')} of the model's terms found nothing clear.")
    pairs = [_pairs(comparison, means) for means in comparison.means if means.compared.any()]
    return Conclusion(
        headline(comparison),
        " ".join(said) + _allowance(comparison),
        _limits(comparison),
        ". ".join([*(claim for claim, _ in own), *pairs]),
        _above(comparison),
    )


def _allowance(comparison: Comparison) -> str:
    terms = comparison.fit.outcome.model.random
    who = dict.fromkeys(term.in_words.partition(" differ ")[0] for term in terms)
    return f" The test allows for the ways in which {listed(list(who))} differ." * bool(who)


def _pairs(comparison: Comparison, means: Means) -> str:
    clear, names = means.p < means.alpha, comparison.names(means)
    if len(clear) == 1 and clear[0]:
        top, bottom = (means.a[0], means.b[0])[:: 1 if means.differences[0][0] > 0 else -1]
        return f"“{names[top]}” is rated above “{names[bottom]}”"
    higher = int((clear & (means.differences[0] > 0)).sum())
    return (
        f"Of {counted(len(clear), 'pair')} of “{' × '.join(means.family.of)}”, the first is "
        f"clearly higher in {higher:,} and clearly lower in {int(clear.sum()) - higher:,}"
    )


def _above(comparison: Comparison) -> frozenset[tuple[str, str]]:
    found = set()
    for means in comparison.means:
        names = means.grid.names(np.arange(len(means.grid)))
        for at in np.flatnonzero(means.p < means.alpha):
            a, b = names[means.a[at]], names[means.b[at]]
            found.add((a, b) if means.differences[0][at] > 0 else (b, a))
    return frozenset(found)


def _limits(comparison: Comparison) -> str:
    fit = comparison.fit
    traits = [f"“{f}”" for f in (*fit.factors, *fit.covariates) if f in fit.ratings.traits]
    said = [
        f"People were not assigned their {listed(traits)}, so a difference may have another cause."
        * bool(traits),
        *sentences.left_out(fit),
        "The shares are the model's estimates, and can differ from the counted ones."
        * comparison.in_shares,
    ]
    return " ".join(filter(None, said))
