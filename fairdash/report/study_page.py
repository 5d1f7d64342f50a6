"""A study as one HTML file that can be explored, with no server and no network."""

from fairdash.findings import talk
from fairdash.findings.evidence import GetEvidence, evidence_sharing_fits
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.story import story_of
from fairdash.findings.study import Study
from fairdash.report import story_html
from fairdash.report.templates import json_script, whole_page
from fairdash.report.views import Views

_MOST_COMMENTS = 1_000


def study_report(study: Study, get_evidence: GetEvidence | None = None) -> str:
    """The findings, the talk, the heatmaps and the tests, all from the readers' copy."""
    study = readers_copy(study)
    story = story_of(study, get_evidence or evidence_sharing_fits())
    views = Views.of(study.ratings, study.texts)
    comments, more_comments = "", 0
    if study.comments is not None and len(study.comments):
        # The readers' copy is shuffled, so those that are kept favour no rating or question.
        comments = story_html.comments(story_html.in_reading_order(study.comments[:_MOST_COMMENTS]))
        more_comments = max(len(study.comments) - _MOST_COMMENTS, 0)
    return whole_page(
        "study.html.jinja",
        "study.js",
        title=study.title,
        study=study,
        story=story,
        ratings=None if study.has_published_findings else study.ratings,
        record=story_html.record(study),
        summary=story_html.summary(story),
        introduction=story_html.introduction(story),
        comments=comments,
        more_comments=more_comments,
        talk=talk,
        views=views,
        index=json_script(views.index, "index"),
    )
