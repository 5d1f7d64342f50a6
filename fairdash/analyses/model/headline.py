"""The ordinal model's result in one sentence, with a clause for each family of contrasts."""

import numpy as np

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.model.comparison import Comparison
from fairdash.stats.families import Means
from fairdash.wording.numbers import counted, fixed, listed, percent


def headline(comparison: Comparison) -> str:
    fit = comparison.fit
    tested = [means for means in comparison.means if means.compared.any()]
    if not tested:
        return "The model cannot compare these cells"
    said = "; ".join(_clause(comparison, means, brief=bool(tested[1:])) for means in tested)
    fewest = min(int(fit.people(means)[means.in_a_pair].min()) for means in tested)
    return with_caveat(said[0].upper() + said[1:], fewest)


def finding(comparison: Comparison, means: Means) -> bool | None:
    """Whether the family shows a difference; None where its pairs do but its term test does not.

    With few items, the pairs' Wald tests raise more false alarms than the likelihood ratio does.
    """
    if not (means.p < means.alpha).any():
        return False
    return None if _term_p(comparison, means) >= means.alpha else True


def _clause(comparison: Comparison, means: Means, brief: bool) -> str:
    """A `brief` one shares its sentence with others."""
    family, tested = means.family, ~np.isnan(means.p)
    clear, factor = means.p < means.alpha, " and ".join(f"“{f}”" for f in family.of)
    names = comparison.names(means)
    a, b = (f"“{names[side[tested][0]]}”" for side in (means.a, means.b))
    one_pair = len(means.p) == 1
    count = int(clear.sum())
    tally = f"{count:,} of {counted(tested.sum(), 'pair')} differ{'s' * (count == 1)} clearly"
    within = listed([f"“{f}”" for f in family.within]) if family.within else ""

    if (found := finding(comparison, means)) is None:
        pairs = f"{a} and {b} differ" if one_pair else tally.removesuffix(" clearly")
        return f"the evidence on {factor} is borderline: {pairs}, but its overall test is not clear"
    if not found:
        if (small := _equivalent(comparison, means)) and not brief:
            return f"{f'{a} and {b}' if one_pair else 'All the pairs compared'} are {small}"
        if _term_p(comparison, means) < means.alpha:
            said = f"ratings depend on {factor}, though no single pair differs clearly"
        elif family.control is not None and not one_pair:
            said = f"no level of {factor} differs clearly from {b}"
        elif brief or within:
            said = f"{factor} makes no clear difference" + f" within any {within}" * bool(within)
        elif one_pair:
            said = f"no clear difference between {a} and {b}"
        else:
            cells = "cells" if family.of[1:] else f"levels of {factor}"
            said = f"no pair of the {means.compared[0]} {cells} differs clearly"
        return f"{said} ({small or _still_possible(comparison, means)})"

    higher = means.differences[0] > 0
    if one_pair:
        top, bottom = (means.a[0], means.b[0])[:: 1 if higher[0] else -1]
        said = f"“{names[top]}” is rated above “{names[bottom]}”"
        if comparison.in_shares:
            share = comparison.shares(means)["estimate"]
            rated = comparison.quantity.rated
            said += f": {percent(share[top])} against {percent(share[bottom])} {rated}"
        small = _equivalent(comparison, means)
        return said + f", though they are {small}" * bool(small)
    above, below = (str((clear & side).sum() or "none") for side in (higher, ~higher))
    if within and means.grid.shape[: len(family.of)] == [2]:
        return (
            f"{a} is rated clearly above {b} in {above} of the {tested.sum()} levels of {within}, "
            f"and below it in {below}"
        )
    if family.control is not None:
        return (
            f"against {b}, {above} of {counted(tested.sum(), 'contrast')} of {factor} "
            f"{'is' if above == '1' else 'are'} clearly higher, and {below} lower"
        )
    if within and _interacts(comparison, means):
        tally, brief = f"the effect of {factor} changes with {within}", False
    elif within:
        tally, brief = f"within the levels of {within}, {tally}", False
    return _ends(comparison, means, tally, brief)


def _ends(comparison: Comparison, means: Means, tally: str, brief: bool) -> str:
    values = comparison.shares(means)["estimate"] if comparison.in_shares else means.values[0]
    rated, names = comparison.rated(means), comparison.names(means, means.grid.factors)
    shown = np.round(np.asarray(values)[rated], 4)
    if np.isnan(shown).any():
        return f"among the cells that can be compared, {tally}"

    def named(end: float, word: str, unit: str) -> str:
        first, *others = rated[shown == end]
        also = f" (with {counted(len(others), 'other')})" * bool(others)
        return (
            f"“{names[first]}”{also} {word}"
            + f" ({percent(values[first])}{unit})" * comparison.in_shares
        )

    top = named(shown.max(), "is rated highest", f" {comparison.quantity.rated}")
    return f"{top} and {named(shown.min(), 'lowest', '')}" + f"; {tally}" * (not brief)


def _term_p(comparison: Comparison, means: Means) -> float:
    """Of the factor, where the family is all its pairs; otherwise NaN."""
    fit, family = comparison.fit, means.family
    if family.of[1:] or family.within or (family.control is not None and means.p[1:].size):
        return np.nan
    return float(fit.deviance()["p"].iloc[fit.terms.index(list(family.of))])


def _interacts(comparison: Comparison, means: Means) -> bool:
    fit, family = comparison.fit, means.family
    clear = [set(t) for t, p in zip(fit.terms, fit.deviance()["p"], strict=True) if p < fit.alpha]
    return all(any({*family.of, other} <= term for term in clear) for other in family.within)


def _equivalent(comparison: Comparison, means: Means) -> str:
    if comparison.bound is None or not comparison.has_shares:
        return ""
    p = comparison.gaps(means)["p_equivalent"][~np.isnan(means.p)]
    return f"clearly within {100 * comparison.bound:g} points of each other" * bool(
        (p < means.alpha).all()
    )


def _still_possible(comparison: Comparison, means: Means) -> str:
    if comparison.in_shares:
        reach = comparison.gaps(means)[["low", "high"]].abs().max().max()
        if not np.isnan(reach):
            what = comparison.quantity.what
            return f"the {what} could still differ by up to {points(float(reach))}"
    reach = np.nanmax(np.abs(means.differences[0]) + means.critical * means.differences[1])
    return f"the log odds could still differ by up to {fixed(reach, 1)}"


def points(gap: float) -> str:
    """Of a share."""
    size = fixed(100 * abs(gap), 0 if abs(gap) >= 0.0095 else 1)
    return f"{size} point{'s' * (size != '1')}"
