"""The names that factors and levels have had. A link or a finding may go by any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class FormerNames:
    """Maps each earlier name of a factor or a level to its current name."""

    factors: Mapping[str, str] = field(default_factory=dict)
    # The levels are grouped under their factor's current name.
    levels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def with_factor(self, old: str, new: str) -> "FormerNames":
        levels = {
            new if factor == old else factor: level_names
            for factor, level_names in self.levels.items()
        }
        return FormerNames(_with_name(self.factors, old, new), levels)

    def with_level(self, factor: str, old: str, new: str) -> "FormerNames":
        level_names = _with_name(self.levels.get(factor, {}), old, new)
        return FormerNames(self.factors, {**self.levels, factor: level_names})

    def within(self, levels: Mapping[str, list[str]]) -> "FormerNames":
        """Keep only the former names of these factors and levels."""
        return FormerNames(
            {old: now for old, now in self.factors.items() if now in levels},
            {
                factor: {old: now for old, now in level_names.items() if now in levels[factor]}
                for factor, level_names in self.levels.items()
                if factor in levels
            },
        )


def _with_name(names: Mapping[str, str], old: str, new: str) -> dict[str, str]:
    """Record a renaming. A name that is in use again stops standing for what it named before."""
    followed = {former: new if now == old else now for former, now in names.items()} | {old: new}
    return {former: now for former, now in followed.items() if former != new}
