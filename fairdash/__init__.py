"""How people judge algorithmic fairness. `docs/reference.md` lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairdash.errors import InputError
    from fairdash.ratings.reading import read_ratings
    from fairdash.ratings.table import Ratings
    from fairdash.stats.ordinal import OrdinalFit, fit_ordinal
    from fairdash.stats.pairwise import LevelComparison, compare_levels
    from fairdash.stats.wilcoxon import WilcoxonResult, rank_sum, signed_rank
    from fairdash.study.reading import read_study
    from fairdash.study.study import Study

__all__ = [
    "InputError",
    "LevelComparison",
    "OrdinalFit",
    "Ratings",
    "Study",
    "WilcoxonResult",
    "compare_levels",
    "fit_ordinal",
    "rank_sum",
    "read_ratings",
    "read_study",
    "signed_rank",
]
_HOMES = {
    "InputError": "errors",
    "LevelComparison": "stats.pairwise",
    "OrdinalFit": "stats.ordinal",
    "Ratings": "ratings.table",
    "Study": "study.study",
    "WilcoxonResult": "stats.wilcoxon",
    "compare_levels": "stats.pairwise",
    "fit_ordinal": "stats.ordinal",
    "rank_sum": "stats.wilcoxon",
    "read_ratings": "ratings.reading",
    "read_study": "study.reading",
    "signed_rank": "stats.wilcoxon",
}


def __dir__() -> list[str]:
    return [*globals(), *__all__]


if not TYPE_CHECKING:  # or a checker would accept any name

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that the server can listen before it has pandas and scipy."""
        if name in ("classification", "ranking", "studies"):
            return import_module(f"fairdash.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'fairdash' has no attribute {name!r}")
        return getattr(import_module(f"fairdash.{_HOMES[name]}"), name)
