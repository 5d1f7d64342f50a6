"""The ordinal model, opening as the 2024 paper fitted it wherever the ratings have its design."""

from fairdash.analyses.model import EVERY_CELL, Model
from fairdash.analyses.model.sentences import lacking
from fairdash.ratings.table import Ratings
from fairdash.stats.models.fit import MixedFit
from fairdash.stats.models.reasons import facts
from fairdash.studies.two_papers.published import CELL, RANKING_REFERENCE
from fairdash.studies.two_papers.rankings.recognition import has_study_scenarios
from fairdash.studies.two_papers.rankings.sample import SAMPLE_ORIGIN


class PaperModel(Model):
    """The ordinal model with the 2024 paper's defaults.

    Any ratings with the paper's design open on its factors, one condition at a time. Only the
    bundled sample also opens on the paper's random effects, and on its comparison of every cell.
    """

    citation = RANKING_REFERENCE

    @classmethod
    def applies(cls, ratings: Ratings) -> bool:
        is_like_the_papers = ratings.origin == SAMPLE_ORIGIN or _varied_what_the_paper_did(ratings)
        return is_like_the_papers and super().applies(ratings)

    @classmethod
    def default_factors(cls, ratings: Ratings) -> tuple[list[str], str | None]:
        if _varied_what_the_paper_did(ratings):
            candidates = ("scenario", "advantage")
            factors = [factor for factor in candidates if len(ratings.levels(factor)) > 1]
            by = "condition" if len(ratings.levels("condition")) > 1 else None
            return factors, by
        return super().default_factors(ratings)

    @classmethod
    def models(cls, ratings: Ratings) -> dict[str, str]:
        models = super().models(ratings)
        if ratings.origin != SAMPLE_ORIGIN:
            return models
        return {
            "plain": "As in the paper",
            "design": models["design"],
            "own": models["own"],
        }

    @classmethod
    def default_family(cls, ratings: Ratings, model: str) -> str:
        as_printed = ratings.origin == SAMPLE_ORIGIN and model == "plain"
        return EVERY_CELL if as_printed else super().default_family(ratings, model)

    def explain(self, fit: MixedFit) -> tuple[str, list[str]]:
        reason, warnings = super().explain(fit)
        if fit.ratings.origin != SAMPLE_ORIGIN or self.model != "plain":
            return reason, warnings
        reason = "This is the paper's model, which only lets some people rate higher than others."
        if overlooked := facts(fit.sampling):
            reason += (
                f" But {'; and '.join(overlooked)}, so its p-values can be too small: the model "
                "from the design allows for that."
            )
        return reason, [warning for warning in warnings if warning not in lacking(fit)]


def _varied_what_the_paper_did(ratings: Ratings) -> bool:
    varied = ratings.design.varied if ratings.design.is_stated else ratings.factors
    return set(CELL) <= set(varied) and has_study_scenarios(ratings)
