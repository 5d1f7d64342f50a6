"""The ordinal model's result as a finding: a claim, how sure it is, and its limits."""

from collections.abc import Sequence

import numpy as np

from fairdash.analyses.analysis import Telling
from fairdash.analyses.model import sentences
from fairdash.analyses.model.comparison import Comparison
from fairdash.analyses.model.headline import Clause, headline
from fairdash.stats.families import Means
from fairdash.wording.numbers import counted, listed, p_value

_NEAR = 2  # a p within this factor of alpha could easily fall on its other side


def told(comparison: Comparison, term: Sequence[str]) -> Telling:
    """Of one term, given its factors; or else of the pairs that were compared."""
    fit, claims = comparison.fit, sentences.term_claims(comparison.fit)
    lets = sentences.allowances(fit.outcome.model.random)
    model = f"The model lets {lets}." * bool(lets)
    if tuple(term) not in claims:
        compared = {f for family in comparison.families for f in (*family.of, *family.within)}
        own = [t for t in claims if set(t) & compared or t[0] in fit.covariates]
        every = dict(zip(claims, sentences.term_sentences(fit), strict=True))
        tested = [means for means in comparison.means if means.compared.any()]
        verdicts = [*(claims[t][0] for t in own), *(_pairs(comparison, m) for m in tested)]
        how_sure = " ".join([*(every[t] for t in own), model])
        return Telling(
            headline(comparison),
            how_sure.strip(),
            _limits(comparison),
            ". ".join(verdicts),
            _above(comparison),
        )

    claim, test = claims[tuple(term)]
    p, means = test["p"], comparison.means[0]
    if np.isnan(p):
        return Telling(claim, "There is no test to go by.", _limits(comparison), claim)
    is_clear, is_near = p < fit.alpha, fit.alpha / _NEAR < p < fit.alpha * _NEAR
    if len(term) == len(means.p) == 1 and Clause(comparison, means).finds_a_difference:
        claim = _pairs(comparison, means)
    verdict = claim
    mixed = [t for t in claims if set(term) < set(t) and claims[t][1]["p"] < fit.alpha]
    others = dict.fromkeys(f"“{f}”" for t in mixed for f in t if f not in term)
    claim += ", on average" * bool(others)
    how_sure = (
        f"{'Clear, but only just' if is_near else 'Clear'}: chance alone would seldom give a "
        f"pattern this strong ({p_value(p)})."
        if is_clear
        else f"{'Not clear, though close' if is_near else 'Not clear'}: chance alone could give a "
        f"pattern like this ({p_value(p)}). That does not show that there is no effect."
    )
    limits = [
        f"The effect changes with {listed(list(others))}, which an average hides." * bool(others),
        _limits(comparison),
        f"This is one of {len(claims)} tests of one model, which are not adjusted for each other."
        * (len(claims) > 1 and is_clear),
    ]
    return Telling(
        claim,
        f"{how_sure} {model}".strip(),
        " ".join(filter(None, limits)),
        verdict,
        _above(comparison) if is_clear else frozenset(),
    )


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
    return (
        f"People were not assigned their {listed(traits)}, so a difference may have another cause."
        if traits
        else ""
    )
