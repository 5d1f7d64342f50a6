"""A model's result as a finding: a claim, how sure it is, and its limits."""

from collections.abc import Sequence

import numpy as np

from fairdash.analyses.analysis import Conclusion
from fairdash.analyses.model import sentences
from fairdash.analyses.model.comparison import Comparison, higher_first
from fairdash.analyses.model.headline import headline
from fairdash.stats.models.contrast_families import Means
from fairdash.wording.numbers import counted, listed, listed_in_quotes, p_value

_NEAR = 2  # A p-value within this factor of alpha could easily have fallen on its other side.


def conclusion(comparison: Comparison, term: Sequence[str]) -> Conclusion:
    """The conclusion about the term with these factors, or else about the compared pairs."""
    fit = comparison.fit
    claims = sentences.term_claims(fit)
    if tuple(term) not in claims:
        return _of_pairs(comparison)
    claim, test = claims[tuple(term)]
    if np.isnan(test["p_holm"]):
        return Conclusion(claim, "There is no test to go by.", _limits(comparison), claim)
    is_clear = test["p_holm"] < fit.alpha
    how_sure = _how_sure(test, sentences.adjusted_test_count(fit, term), fit.alpha)

    # A factor with two levels has two tests, of its term and of its one pair. They can disagree.
    means = comparison.means[0]
    if tuple(term) == means.family.of and len(means.p) == 1 and not np.isnan(means.p[0]):
        pair_is_clear = means.p[0] < fit.alpha
        if is_clear and pair_is_clear:
            claim = _pairs(comparison, means)
        elif is_clear or (pair_is_clear and test["p"] >= fit.alpha):
            claim = f"The evidence on “{term[0]}” is borderline"
            how_sure = (
                f"Two tests of it fall on either side of the line ({p_value(test['p'])} and "
                f"{p_value(means.p[0])})."
            )

    return Conclusion(
        claim=f"{claim}, on average" if comparison.moderators(term) else claim,
        how_sure=how_sure + _allowance(comparison),
        limits=_limits(comparison),
        verdict=claim,
        above=_above(comparison) if is_clear else frozenset(),
    )


def _how_sure(test: sentences.Test, test_count: int, alpha: float) -> str:
    p = test["p_holm"]
    figures = sentences.p_values_of(test)
    is_near = alpha / _NEAR < p < alpha * _NEAR
    if p < alpha:
        text = (
            f"{'Clear, but only just' if is_near else 'Clear'}: chance alone would seldom give a "
            f"pattern this strong ({figures})."
        )
    else:
        text = (
            f"{'Not clear, though close' if is_near else 'Not clear'}: chance alone could give a "
            f"pattern like this ({figures}). That does not show that there is no effect."
        )
    if test_count > 1:
        text += (
            f" The model tests {test_count} effects, and one of so many can stand out by luck, so "
            "each is held to a stricter standard (Holm's adjustment)."
        )
    return text


def _of_pairs(comparison: Comparison) -> Conclusion:
    """The conclusion about the compared pairs. Of over three terms, it lists only the clear."""
    fit = comparison.fit
    claims = sentences.term_claims(fit)
    compared = {factor for family in comparison.families for factor in (*family.of, *family.within)}
    relevant = [
        claims[term] for term in claims if set(term) & compared or term[-1] in fit.covariates
    ]
    how_sure = [
        sentences.with_p_values(claim, test)
        for claim, test in relevant
        if len(relevant) <= 3 or test["p_holm"] < fit.alpha
    ]
    if rest := len(relevant) - len(how_sure):
        how_sure.append(f"{counted(rest, 'test')} of the model's terms found nothing clear.")
    pairs = [_pairs(comparison, means) for means in comparison.means if means.compared.any()]
    return Conclusion(
        headline(comparison),
        " ".join(how_sure) + _allowance(comparison),
        _limits(comparison),
        ". ".join([*(claim for claim, _ in relevant), *pairs]),
        _above(comparison),
    )


def _allowance(comparison: Comparison) -> str:
    """A sentence, after a space, that names who or what the random effects allow to differ."""
    terms = comparison.fit.outcome.model.random
    if not terms:
        return ""
    subjects = dict.fromkeys(term.in_words.partition(" differ ")[0] for term in terms)
    return f" The test allows for the ways in which {listed(list(subjects))} differ."


def _pairs(comparison: Comparison, means: Means) -> str:
    """Say which of a family's pairs differ, without any estimate or p-value."""
    clear = means.p < means.alpha
    names = comparison.names(means)
    if len(clear) == 1 and clear[0]:
        top, bottom = higher_first(means, 0)
        return f"“{names[top]}” is rated above “{names[bottom]}”"
    higher = int((clear & (means.differences[0] > 0)).sum())
    return (
        f"Of {counted(len(clear), 'pair')} of “{' × '.join(means.family.of)}”, the first is "
        f"clearly higher in {higher:,} and clearly lower in {int(clear.sum()) - higher:,}"
    )


def _above(comparison: Comparison) -> frozenset[tuple[str, str]]:
    """The names of every pair that differs clearly, with the higher first."""
    pairs = set()
    for means in comparison.means:
        names = means.grid.names(np.arange(len(means.grid)))
        for pair in np.flatnonzero(means.p < means.alpha):
            top, bottom = higher_first(means, int(pair))
            pairs.add((names[top], names[bottom]))
    return frozenset(pairs)


def _limits(comparison: Comparison) -> str:
    fit = comparison.fit
    limits = []
    traits = [name for name in (*fit.factors, *fit.covariates) if name in fit.ratings.traits]
    if traits:
        limits.append(
            f"People were not assigned their {listed_in_quotes(traits)}, so a difference may have "
            "another cause."
        )
    limits += sentences.left_out(fit)
    return " ".join(limits)
