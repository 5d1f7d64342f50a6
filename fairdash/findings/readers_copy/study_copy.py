"""The readers' copy of a study. Whatever serves a reader works from this alone."""

from dataclasses import replace

import pandas as pd

from fairdash.findings.citing import cited
from fairdash.findings.evidence import is_released
from fairdash.findings.finding import Finding, Published
from fairdash.findings.measures import all_levels, option_factors, whole_design
from fairdash.findings.readers_copy.ratings_copy import for_readers, is_an_amount
from fairdash.findings.study import Study
from fairdash.memoizing import once_per_object
from fairdash.ratings.table import Ratings


def readers_copy(study: Study) -> Study:
    """The study as readers get it. The copy is made once, and lasts as long as the study."""
    if not study.ratings or study.ratings.is_for_readers:
        return study
    return _copy_of(study)


@once_per_object
def _copy_of(study: Study) -> Study:
    assert study.ratings
    ratings = for_readers(study.ratings)
    if cited(ratings.origin, study.source) != ratings.origin:
        ratings = ratings.for_each_measure(
            lambda measure: replace(measure, origin=cited(measure.origin, study.source))
        )
    comments = study.comments if study.readers_see_comments else None
    copy = replace(
        study,
        ratings=ratings,
        settings=None,
        comments=None if comments is None else comments_for_readers(comments, ratings),
        findings=[
            _without_computed_text(finding)
            for finding in study.findings
            if is_released(finding, ratings)
        ],
    )
    return replace(copy, scenarios=copy.texts)


def comments_for_readers(comments: pd.DataFrame, copy: Ratings) -> pd.DataFrame:
    """The comments without their authors, and with only the levels that readers can see."""
    # The columns are the participant, the rating, any factors, and then the text.
    text_column = list(comments.columns).index("comment") if "comment" in comments else -1
    factors = [name for name in comments.columns[2:text_column] if name != "question"]
    design = whole_design(copy)
    in_design = [*design.varied, *design.sampled, *option_factors(copy)]
    shown = [name for name in factors if name in in_design]
    table = comments.drop(columns=["participant", *(name for name in factors if name not in shown)])
    for name in shown:
        table[name] = table[name].astype(object).where(table[name].isin(all_levels(copy, name)))
    if is_an_amount(copy):  # An exact amount could say who wrote the comment.
        table = table.drop(columns="rating")
    # Shuffle the rows, or one person's comments would be next to each other.
    return table.iloc[pd.util.hash_pandas_object(table, index=False).argsort()]


def _without_computed_text(finding: Finding) -> Finding:
    """Clear the text that was computed from the author's ratings. The copy gives its own."""
    if isinstance(finding.evidence, Published):
        return finding
    return replace(
        finding,
        claim=finding.claim if "claim" in finding.rewritten else "",
        how_sure=finding.how_sure if "how_sure" in finding.rewritten else "",
        limits=finding.limits if "limits" in finding.rewritten else "",
    )
