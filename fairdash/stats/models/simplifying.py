"""The rule that makes a model simpler where the ratings cannot support it, and its verdicts.

A term with correlated effects is first split into independent ones. Any other is left out.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from fairdash.errors import InputError
from fairdash.stats.arrays import Floats, is_constant_within
from fairdash.stats.models.block_matrix import Layout
from fairdash.stats.models.problem import Maximum, MixedProblem
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.random_terms import PARTICIPANT, PEOPLE, RandomTerm
from fairdash.stats.models.spec import ModelSpec

FEWEST_GROUPS = 3  # as in clmm
ZERO_SD = 1e-3
MAX_VARIANCE_PARAMETERS = 30  # variances and correlations
MAX_PRODUCTS = 10_000_000
MAX_BORDER = 1_500
MAX_ENTRIES = 5_000_000
_THINNEST = 0.005  # of a term's narrowest SD to its widest; any less is a correlation of ±1
_CLEARLY_WORSE = 1.92  # half of the 95th percentile of χ² with 1 df

AnyProblem = TypeVar("AnyProblem", bound=MixedProblem)


@dataclass(frozen=True)
class Step:
    """One simplification: the simpler model, and the warning that explains it."""

    model: ModelSpec
    verdict: str
    harmless: bool = False  # the simpler model still allows for all that the ratings show
    log_likelihood: float = np.nan  # of the model before, if it had a peak

    def judged(self, log_likelihood: float) -> "Step":
        """Compare with the next fit, and add a warning if that one is clearly worse.

        A step is judged only once, so the result forgets its log-likelihood.
        """
        lost = self.log_likelihood - log_likelihood
        if np.isnan(lost) or lost <= _CLEARLY_WORSE:
            return replace(self, log_likelihood=np.nan)
        verdict = (
            f"{self.verdict} That fits clearly worse (by {lost:.1f} in log-likelihood): the levels "
            "seem to differ in how far they spread, so take the results as rough."
        )
        return Step(self.model, verdict)


def fit_and_simplify(
    model: ModelSpec, problem_of: Callable[[ModelSpec], AnyProblem]
) -> tuple[AnyProblem, Maximum, list[Step]]:
    """Fit the model, and make it simpler until the fit stands or nothing simpler is left.

    Return the last problem, its maximum, and the steps taken.
    """
    steps: list[Step] = []
    while True:
        problem = problem_of(model)
        step = _before_fitting(problem)
        if step is None:
            maximum = problem.fit()
            steps = [earlier.judged(maximum.log_likelihood) for earlier in steps]
            step = _after_fitting(problem, maximum)
            if step is None:
                return problem, maximum, steps
        steps.append(step)
        model = step.model


def _before_fitting(problem: MixedProblem) -> Step | None:
    """Find a simplification that is plainly needed without a fit, if there is one.

    A model whose terms were asked for by name is refused, not simplified, if it is too large.
    """
    model = problem.model
    optional = [term for term in model.random if term != PEOPLE]
    if optional and (cause := _too_many(problem)):
        return _shrink_or_refuse(model, _most_complex(optional), cause)
    for position, effects in enumerate(problem.effects):
        if step := _unsupported(problem, effects, problem.effects[:position]):
            return step
    if optional and (cause := _too_large(problem)):
        return _shrink_or_refuse(model, _costliest(problem, optional), cause)
    return None


def _costliest(problem: MixedProblem, terms: Sequence[RandomTerm]) -> RandomTerm:
    """Pick the term whose removal leaves the least work."""

    def work_without(term: RandomTerm) -> int:
        rest = [effects for effects in problem.effects if effects.term != term]
        layout = Layout.of(rest, len(problem.rows))
        return layout.work + layout.effects

    # Where crossed items make the model large, people's own terms are not to blame.
    item_terms = [term for term in terms if PARTICIPANT not in term.group]
    if item_terms and problem.layout.border > problem.layout.width:
        terms = item_terms
    return min(terms, key=work_without)


def _after_fitting(problem: MixedProblem, maximum: Maximum) -> Step | None:
    """Find the simplification that a fit calls for. It is None if the fit stands, or if nothing
    simpler is left."""
    model = problem.model
    if not problem.trusts(maximum):
        sds = dict(zip(model.random, problem.largest_sds(maximum.parameters), strict=True))
        optional = [term for term in model.random if term != PEOPLE]
        if not optional:
            return None
        too_large = [term for term in optional if sds[term] > problem.largest_sd]
        term = _most_complex(too_large or optional)
        simpler = _simpler(model, term)
        return Step(
            simpler,
            f"The model did not converge when it let {term.in_words}. "
            f"{_describe_change(model, simpler)}",
        )
    by_term = split_parameters(problem.effects, maximum.parameters)
    for effects, parameters in zip(problem.effects, by_term, strict=True):
        if effects.parameters > 1 and (cause := _degenerate(effects, parameters)):
            simpler = _simpler(model, effects.term)
            verdict = (
                f"Where the model let {effects.term.in_words}, {cause}, which is more than these "
                f"ratings can settle. {_describe_change(model, simpler)}"
            )
            return Step(simpler, verdict, True, maximum.log_likelihood)
    return None


def why_not_converged(problem: MixedProblem, maximum: Maximum) -> str:
    """Word the verdict on a fit that is not trusted, and cannot be made simpler."""
    if max(problem.largest_sds(maximum.parameters), default=0) > problem.largest_sd:
        cause = "each person's answers are almost perfectly predictable"
    else:
        cause = "the ratings do not settle on one best answer"
    return f"The model did not converge: {cause}. Use fewer factors, or the Wilcoxon tests."


def with_exact_zeros(problem: MixedProblem, maximum: Maximum) -> tuple[Maximum, list[str]]:
    """Set each variance that is all but zero to zero, and give a warning for each."""
    parameters = maximum.parameters.copy()
    verdicts = []
    for effects, of_term in zip(
        problem.effects, split_parameters(problem.effects, parameters), strict=True
    ):
        if np.abs(of_term).max() < ZERO_SD:
            of_term[:] = 0
            verdicts.append(_zero_verdict(effects.term, len(problem.effects) == 1))
    return replace(maximum, parameters=parameters), verdicts


def _zero_verdict(term: RandomTerm, alone: bool) -> str:
    """Word the warning for a variance of zero. `alone` says that the model has no other term."""
    if term == PEOPLE and alone:
        return (
            "The participant variance is zero: people differ no more than chance would make "
            "them. The results are those of a model without participant intercepts."
        )
    return (
        f"There is no sign that {term.in_words}: that variance is zero, so the estimates are those "
        f"of a model without “{term}”."
    )


def _unsupported(
    problem: MixedProblem, effects: Effects, earlier: Sequence[Effects]
) -> Step | None:
    """Simplify a term that these ratings cannot estimate, or that repeats an `earlier` one."""
    model = problem.model
    term = effects.term
    ratings = len(problem.rows)
    without = replace(model, random=tuple(other for other in model.random if other != term))
    name = f"“{':'.join(term.group)}”"
    if term == PEOPLE:
        verdict = (
            "Each person has one rating here, so differences between people cannot be told from "
            "noise. The model was fitted without participant intercepts."
        )
        return Step(without, verdict) if effects.groups == ratings else None
    if effects.groups < FEWEST_GROUPS or is_constant_within(problem.cell, effects.group):
        cause = "are too few" if effects.groups < FEWEST_GROUPS else "go with the model's cells"
        return Step(
            without,
            f"The {effects.groups} levels of {name} {cause}, so how much they differ cannot be "
            f"estimated, and “{term}” is left out. The results hold for these levels only.",
        )
    if twin := next((other for other in earlier if _overlap(other, effects)), None):
        # Of two that overlap, the one with more effects says more.
        redundant = min(effects, twin, key=lambda each: each.parameters).term
        remaining = tuple(other for other in model.random if other != redundant)
        verdict = f"“{redundant}” repeats another term in these ratings, so it is left out."
        return Step(replace(model, random=remaining), verdict, harmless=True)
    if effects.groups * len(effects.names) >= ratings or not _slopes_vary(effects):
        simpler = _simpler(model, term)
        verdict = (
            f"Too little is repeated within each level of {name} to tell whether {term.in_words}. "
            + _describe_change(model, simpler, "")
        )
        return Step(simpler, verdict.strip(), harmless=True)
    return None


def _overlap(first: Effects, second: Effects) -> bool:
    """Whether two terms have the same groups in these ratings, and an effect in common."""
    return (
        first.groups == second.groups
        and is_constant_within(first.group, second.group)
        and bool(set(first.names) & set(second.names))
    )


def _slopes_vary(effects: Effects) -> bool:
    """Whether each slope's values vary within some group, and none follows from the others."""
    if not effects.term.slopes:
        return True
    values = effects.values / np.maximum(np.abs(effects.values).max(axis=1, keepdims=True), 1e-300)
    value_of_group = np.zeros((len(values), effects.groups))
    value_of_group[:, effects.group] = values
    varies = (value_of_group[:, effects.group] != values).any(axis=1)
    if effects.term.intercept:
        varies = varies[1:]
    return bool(varies.all() and np.linalg.eigvalsh(values @ values.T)[0] > 1e-9)


def _degenerate(effects: Effects, parameters: Floats) -> str:
    """Say how a term's covariance is singular, or return "" if it is not."""
    root = effects.root(parameters)
    sds = np.linalg.norm(root, axis=1)
    if (sds * np.abs(effects.values).max(axis=1)).min() < ZERO_SD:
        return "a variance came out as zero"
    singular_values = np.linalg.svd(effects.factor(parameters), compute_uv=False)
    if singular_values[-1] < ZERO_SD or singular_values[-1] / singular_values[0] < _THINNEST:
        return "a correlation came out as ±1"
    return ""


def _too_many(problem: MixedProblem) -> str:
    """Say which limit on the number of random parameters is passed, or return ""."""
    parameters = sum(effects.parameters for effects in problem.effects)
    per_rating = sum(len(effects.names) for effects in problem.effects)
    if parameters > MAX_VARIANCE_PARAMETERS:
        return (
            f"it has {parameters:,} variances and correlations, "
            f"and at most {MAX_VARIANCE_PARAMETERS} are fitted"
        )
    if len(problem.rows) * per_rating**2 > MAX_PRODUCTS:
        return (
            f"with {per_rating} random effects behind each rating, it takes at most "
            f"{MAX_PRODUCTS // per_rating**2:,} ratings"
        )
    return ""


def _too_large(problem: MixedProblem) -> str:
    """Say which limit on the size of the random effects' matrix is passed, or return ""."""
    layout = problem.layout
    if layout.width + layout.border > MAX_BORDER:
        return (
            f"{layout.width + layout.border:,} of its random effects are linked to each other, and "
            f"at most {MAX_BORDER:,} may be"
        )
    size = max(layout.entries, layout.effects * problem.fixed_columns // 2)
    if size > MAX_ENTRIES:
        return (
            f"its {layout.effects:,} random effects need a table of {size:,} numbers, and the "
            f"limit is {MAX_ENTRIES:,}"
        )
    return ""


def _shrink_or_refuse(model: ModelSpec, term: RandomTerm, cause: str) -> Step:
    if not model.from_design:
        raise InputError(
            f"This model is too large: {cause}. Use fewer random terms, or filter the ratings."
        )
    simpler = _simpler(model, term)
    return Step(
        simpler, f"The design's model is too large: {cause}. {_describe_change(model, simpler)}"
    )


def _most_complex(terms: Sequence[RandomTerm]) -> RandomTerm:
    """Pick the term with the most columns. Among equals, it is the last."""
    return max(reversed(terms), key=lambda term: len(term.columns))


def _simpler(model: ModelSpec, term: RandomTerm) -> ModelSpec:
    """Replace one term with its independent parts. A term that has no parts is left out."""
    terms = (new for old in model.random for new in (_split(model, old) if old == term else [old]))
    return replace(model, random=tuple(dict.fromkeys(terms)))


def _split(model: ModelSpec, term: RandomTerm) -> Iterator[RandomTerm]:
    """Yield the independent terms that stand in for a term with correlated effects."""
    numeric = [slope for slope in term.slopes if set(slope) & set(model.covariates)]
    is_one_covariate = not term.intercept and len(term.slopes) == 1 and len(numeric) == 1
    if not term.slopes or is_one_covariate:
        return
    if term.intercept or len(numeric) < len(term.slopes):
        yield RandomTerm(term.group)
    for slope in term.slopes:
        if slope not in numeric:
            yield RandomTerm(tuple(dict.fromkeys((*term.group, *slope))))
        elif len(slope) == 1:
            yield RandomTerm(term.group, (slope,), intercept=False, scaled=True)


def _describe_change(
    before: ModelSpec, after: ModelSpec, risk: str = "P-values may be too small."
) -> str:
    gone = next(term for term in before.random if term not in after.random)
    if added := [f"“{term}”" for term in after.random if term not in before.random]:
        return f"So “{gone}” became {' and '.join(added)}, with no correlation."
    return f"So “{gone}” is left out. {risk}"
