"""What came of fitting a mixed model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fairdash.stats.arrays import Floats
from fairdash.stats.models.estimates import Estimates
from fairdash.stats.models.problem import MixedProblem
from fairdash.stats.models.random_effects import Effects, split_parameters
from fairdash.stats.models.spec import ModelSpec


@dataclass(frozen=True)
class MixedOutcome:
    """A model's estimates. If it could not be fitted, `problem` is None and `warnings` says why."""

    model: ModelSpec  # after any simplifying; a term whose variance is zero is still in it
    estimates: Estimates
    warnings: list[str]
    simplified: list[str] = field(default_factory=list)  # the warnings that put no result in doubt
    log_likelihood: float = np.nan
    problem: MixedProblem | None = None
    # These end with the random terms' parameters, in the units of the estimates.
    parameters: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def fitted(self) -> Sequence[int]:
        """The cells that have a finite mean."""
        return self.problem.cells.tolist() if self.problem else ()

    @property
    def random_terms(self) -> list[tuple[Effects, Floats]]:
        """Each random term, with its parameters."""
        effects = self.problem.effects if self.problem else []
        return list(zip(effects, split_parameters(effects, self.parameters), strict=True))
