"""The ordinal model, opening as the 2024 paper fitted it wherever the ratings have its design."""

from fairdash.analyses.model import Model
from fairdash.ratings.table import Ratings
from fairdash.studies.published import CELL
from fairdash.studies.recognition import has_study_scenarios


class PaperModel(Model):
    @classmethod
    def usual(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        if set(CELL) <= set(ratings.factors) and has_study_scenarios(ratings):
            factors = [factor for factor in CELL[1:] if ratings.levels(factor)[1:]]
            return factors, "condition" if ratings.levels("condition")[1:] else None
        return super().usual(ratings)
