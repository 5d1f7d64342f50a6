"""The readers' copy of a study. Whatever serves a reader works from this alone."""

from dataclasses import replace

import pandas as pd

from fairdash.findings.evidence import is_released
from fairdash.findings.finding import Finding, Published
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.study import Study
from fairdash.memoizing import once_per_object
from fairdash.ratings.table import Ratings


def readers_copy(study: Study) -> Study:
    """It is made once for each study, and lasts as long as that study does."""
    if not study.ratings or study.ratings.is_for_readers:
        return study
    return _copy_of(study)


@once_per_object
def _copy_of(study: Study) -> Study:
    assert study.ratings
    ratings = for_readers(study.ratings)
    comments = study.comments if study.readers_see_comments else None
    copy = replace(
        study,
        ratings=ratings,
        settings=None,
        comments=None if comments is None else comments_for_readers(comments, ratings),
        findings=[_unworded(one) for one in study.findings if is_released(one, ratings)],
    )
    return replace(copy, scenarios=copy.texts)


def comments_for_readers(comments: pd.DataFrame, copy: Ratings) -> pd.DataFrame:
    """Without who wrote each, and with only those of its levels that readers can see anyway."""
    words = list(comments.columns).index("comment") if "comment" in comments else -1
    beside = [name for name in comments.columns[2:words] if name != "question"]
    shown = [name for name in beside if name in (*copy.design.varied, *copy.design.sampled)]
    table = comments.drop(columns=["participant", *(name for name in beside if name not in shown)])
    for name in shown:
        table[name] = table[name].astype(object).where(table[name].isin(copy.levels(name)))
    # In the order of the rows, one person's comments would stand together.
    return table.iloc[pd.util.hash_pandas_object(table, index=False).argsort()]


def _unworded(finding: Finding) -> Finding:
    """The computed sentences are worked out again from the copy."""
    if isinstance(finding.evidence, Published):
        return finding
    return replace(
        finding,
        claim=finding.claim if "claim" in finding.rewritten else "",
        how_sure=finding.how_sure if "how_sure" in finding.rewritten else "",
        limits=finding.limits if "limits" in finding.rewritten else "",
    )
