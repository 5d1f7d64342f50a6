"""The names that factors and levels have had. A link or a finding may go by any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class FormerNames:
    factors: Mapping[str, str] = field(default_factory=dict)  # Each with its name now.
    levels: Mapping[str, Mapping[str, str]] = field(
        default_factory=dict
    )  # By factor, as named now.

    def with_factor(self, old: str, new: str) -> "FormerNames":
        levels = {new if factor == old else factor: own for factor, own in self.levels.items()}
        return FormerNames(_with_name(self.factors, old, new), levels)

    def with_level(self, factor: str, old: str, new: str) -> "FormerNames":
        own = _with_name(self.levels.get(factor, {}), old, new)
        return FormerNames(self.factors, {**self.levels, factor: own})

    def within(self, levels: Mapping[str, list[str]]) -> "FormerNames":
        """Those of these factors and their levels."""
        return FormerNames(
            {old: now for old, now in self.factors.items() if now in levels},
            {
                factor: {old: now for old, now in own.items() if now in levels[factor]}
                for factor, own in self.levels.items()
                if factor in levels
            },
        )


def _with_name(names: Mapping[str, str], old: str, new: str) -> dict[str, str]:
    """A name that is in use again no longer stands for what had it before."""
    followed = {former: new if now == old else now for former, now in names.items()} | {old: new}
    return {former: now for former, now in followed.items() if former != new}
