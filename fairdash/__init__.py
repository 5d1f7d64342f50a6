"""How people judge algorithmic fairness. `docs/reference.md` lists what is public."""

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
