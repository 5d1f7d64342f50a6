"""How people judge algorithmic fairness. `docs/reference.md` lists what is public."""

from fairdash import classification, ranking, studies
from fairdash.auditing.reading import audit
from fairdash.auditing.result import Audit
from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.findings.study_file.reading import read_study
from fairdash.importing.reading import read_ratings
from fairdash.ratings.table import Ratings
from fairdash.stats.linear.fit import LinearFit, fit_linear
from fairdash.stats.marginal_means import marginal_means
from fairdash.stats.ordinal.fit import OrdinalFit, fit_ordinal
from fairdash.stats.rank_tests.pairwise import LevelComparison, compare_levels
from fairdash.stats.rank_tests.wilcoxon import WilcoxonResult, rank_sum, signed_rank

__all__ = [
    "Audit",
    "InputError",
    "LevelComparison",
    "LinearFit",
    "OrdinalFit",
    "Ratings",
    "Study",
    "WilcoxonResult",
    "audit",
    "classification",
    "compare_levels",
    "fit_linear",
    "fit_ordinal",
    "marginal_means",
    "rank_sum",
    "ranking",
    "read_ratings",
    "read_study",
    "signed_rank",
    "studies",
]
