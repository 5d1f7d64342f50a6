"""The rule that makes a model simpler where the ratings cannot support it, and its verdicts.

A term with correlated effects is first split into independent ones. Any other is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdash.errors import InputError
from fairdash.stats.models.block_matrix import Layout
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.models.spec import ModelSpec
from fairdash.stats.ordinal.cell_checks import fixed_by
from fairdash.stats.ordinal.laplace import Floats, Maximum
from fairdash.stats.ordinal.likelihood import LARGEST_SD, Problem

FEWEST_GROUPS = 3  # as in clmm
ZERO_SD = 1e-3
MAX_SPREADS = 30  # variances and correlations
MAX_PRODUCTS = 10_000_000
MAX_BORDER = 1_500
MAX_ENTRIES = 5_000_000
_THINNEST = 0.005  # of a term's narrowest SD to its widest; any less is a correlation of ±1
_CLEARLY_WORSE = 1.92  # half of the 95th percentile of χ² with 1 df


@dataclass(frozen=True)
class Step:
    model: ModelSpec
    verdict: str
    harmless: bool = False  # the simpler model still allows for all that the ratings show
    log_likelihood: float = np.nan  # of the model before, if it had a peak

    def judged(self, log_likelihood: float) -> "Step":
        """By the next fit alone."""
        if not (lost := self.log_likelihood - log_likelihood) > _CLEARLY_WORSE:
            return replace(self, log_likelihood=np.nan)
        verdict = (
            f"{self.verdict} That fits clearly worse (by {lost:.1f} in log-likelihood): the levels "
            "seem to differ in how far they spread, so take the results as rough."
        )
        return Step(self.model, verdict)


def before_fitting(problem: Problem) -> Step | None:
    """What can be seen without a fit. A model that was asked for is refused if it is too large."""
    model = problem.model
    others = [term for term in model.random if term != PEOPLE]
    if others and (cause := _too_many(problem)):
        return _smaller(model, _most_complex(others), cause)
    for at, effects in enumerate(problem.effects):
        if step := _unsupported(problem, effects, problem.effects[:at]):
            return step
    if others and (cause := _too_large(problem)):

        def work_without(term: RandomTerm) -> int:
            rest = [effects for effects in problem.effects if effects.term != term]
            layout = Layout.of(rest, len(problem.rows))
            return layout.work + layout.effects

        # Where crossed items make it large, people's own terms are not to blame.
        spare = [term for term in others if PARTICIPANT not in term.group]
        crossed = spare if problem.layout.border > problem.layout.width else []
        return _smaller(model, min(crossed or others, key=work_without), cause)
    return None


def after_fitting(problem: Problem, maximum: Maximum) -> Step | None:
    """None if the fit stands, or if nothing simpler is left."""
    model = problem.model
    if not problem.trusts(maximum):
        sds = dict(zip(model.random, problem.largest_sds(maximum.parameters), strict=True))
        others = [term for term in model.random if term != PEOPLE]
        if not others:
            return None
        term = _most_complex([term for term in others if sds[term] > LARGEST_SD] or others)
        simpler = _simpler(model, term)
        return Step(
            simpler,
            f"The model did not converge when it let {term.in_words}. {_done(model, simpler)}",
        )
    own = split_parameters(problem.effects, maximum.parameters)
    for effects, parameters in zip(problem.effects, own, strict=True):
        if effects.parameters > 1 and (cause := _degenerate(effects, parameters)):
            simpler = _simpler(model, effects.term)
            verdict = (
                f"Where the model let {effects.term.in_words}, {cause}, which is more than these "
                f"ratings can settle. {_done(model, simpler)}"
            )
            return Step(simpler, verdict, True, maximum.log_likelihood)
    return None


def zero_verdict(term: RandomTerm, alone: bool) -> str:
    if term == PEOPLE and alone:
        return (
            "The participant variance is zero: people differ no more than chance would make "
            "them. The results are those of a model without participant intercepts."
        )
    return (
        f"There is no sign that {term.in_words}: that variance is zero, so the estimates are those "
        f"of a model without “{term}”."
    )


def _unsupported(problem: Problem, effects: Effects, earlier: Sequence[Effects]) -> Step | None:
    model, term, ratings = problem.model, effects.term, len(problem.rows)
    without = replace(model, random=tuple(other for other in model.random if other != term))
    name = f"“{':'.join(term.group)}”"
    if term == PEOPLE:
        verdict = (
            "Each person has one rating here, so differences between people cannot be told from "
            "noise. The model was fitted without participant intercepts."
        )
        return Step(without, verdict) if effects.groups == ratings else None
    if effects.groups < FEWEST_GROUPS or fixed_by(problem.cell, effects.group):
        cause = "are too few" if effects.groups < FEWEST_GROUPS else "go with the model's cells"
        return Step(
            without,
            f"The {effects.groups} levels of {name} {cause}, so how much they differ cannot be "
            f"estimated, and “{term}” is left out. The results hold for these levels only.",
        )
    same = (e for e in earlier if e.groups == effects.groups and fixed_by(e.group, effects.group))
    if twin := next((e for e in same if set(e.names) & set(effects.names)), None):
        # Of two that overlap, the one with more effects says more.
        spare = min(effects, twin, key=lambda each: each.parameters).term
        kept = tuple(other for other in model.random if other != spare)
        verdict = f"“{spare}” repeats another term in these ratings, so it is left out."
        return Step(replace(model, random=kept), verdict, harmless=True)
    if effects.groups * len(effects.names) >= ratings or not _slopes_vary(effects):
        simpler = _simpler(model, term)
        verdict = (
            f"Too little is repeated within each level of {name} to tell whether {term.in_words}. "
            + _done(model, simpler, "")
        )
        return Step(simpler, verdict.strip(), harmless=True)
    return None


def _slopes_vary(effects: Effects) -> bool:
    if not effects.term.slopes:
        return True
    values = effects.values / np.maximum(np.abs(effects.values).max(axis=1, keepdims=True), 1e-300)
    one_each = np.zeros((len(values), effects.groups))
    one_each[:, effects.group] = values
    varies = (one_each[:, effects.group] != values).any(axis=1)[effects.term.intercept :]
    return bool(varies.all() and np.linalg.eigvalsh(values @ values.T)[0] > 1e-9)


def _degenerate(effects: Effects, parameters: Floats) -> str:
    root = effects.root(parameters)
    sds = np.linalg.norm(root, axis=1)
    if (sds * np.abs(effects.values).max(axis=1)).min() < ZERO_SD:
        return "a variance came out as zero"
    whitened = np.linalg.svd(effects.factor(parameters), compute_uv=False)
    if whitened[-1] < ZERO_SD or whitened[-1] / whitened[0] < _THINNEST:
        return "a correlation came out as ±1"
    return ""


def _too_many(problem: Problem) -> str:
    spreads = sum(effects.parameters for effects in problem.effects)
    each = sum(len(effects.names) for effects in problem.effects)
    if spreads > MAX_SPREADS:
        return (
            f"it has {spreads:,} variances and correlations, and at most {MAX_SPREADS} are fitted"
        )
    if len(problem.rows) * each**2 > MAX_PRODUCTS:
        return (
            f"with {each} random effects behind each rating, it takes at most "
            f"{MAX_PRODUCTS // each**2:,} ratings"
        )
    return ""


def _too_large(problem: Problem) -> str:
    layout = problem.layout
    if layout.width + layout.border > MAX_BORDER:
        return (
            f"{layout.width + layout.border:,} of its random effects are linked to each other, and "
            f"at most {MAX_BORDER:,} may be"
        )
    size = max(
        layout.entries, layout.effects * (len(problem.cells) + len(problem.used_levels)) // 2
    )
    if size > MAX_ENTRIES:
        return (
            f"its {layout.effects:,} random effects need a table of {size:,} numbers, and the "
            f"limit is {MAX_ENTRIES:,}"
        )
    return ""


def _smaller(model: ModelSpec, term: RandomTerm, cause: str) -> Step:
    if not model.from_design:
        raise InputError(
            f"This model is too large: {cause}. Use fewer random terms, or filter the ratings."
        )
    simpler = _simpler(model, term)
    return Step(simpler, f"The design's model is too large: {cause}. {_done(model, simpler)}")


def _most_complex(terms: Sequence[RandomTerm]) -> RandomTerm:
    """Of equals, the last."""
    return max(reversed(terms), key=lambda term: len(term.columns))


def _simpler(model: ModelSpec, term: RandomTerm) -> ModelSpec:
    terms = (new for old in model.random for new in (_split(model, old) if old == term else [old]))
    return replace(model, random=tuple(dict.fromkeys(terms)))


def _split(model: ModelSpec, term: RandomTerm) -> Iterator[RandomTerm]:
    numeric = [slope for slope in term.slopes if set(slope) & set(model.covariates)]
    if not term.slopes or (not term.intercept and len(term.slopes) == len(numeric) == 1):
        return
    if term.intercept or len(numeric) < len(term.slopes):
        yield RandomTerm(term.group)
    for slope in term.slopes:
        if slope not in numeric:
            yield RandomTerm(tuple(dict.fromkeys((*term.group, *slope))))
        elif len(slope) == 1:
            yield RandomTerm(term.group, (slope,), intercept=False, scaled=True)


def _done(before: ModelSpec, after: ModelSpec, risk: str = "P-values may be too small.") -> str:
    gone = next(term for term in before.random if term not in after.random)
    if added := [f"“{term}”" for term in after.random if term not in before.random]:
        return f"So “{gone}” became {' and '.join(added)}, with no correlation."
    return f"So “{gone}” is left out. {risk}"
