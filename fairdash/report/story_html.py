"""A story's summary and comments as HTML, for the dashboard and for the file to share."""

import pandas as pd

from fairdash.findings.record import NOT_A_SAMPLE
from fairdash.findings.story import Story
from fairdash.findings.study import Study
from fairdash.report.templates import FOLDER, macro

STYLES = (FOLDER / "story.css").read_text(encoding="utf-8")
_TEMPLATE = "story.html.jinja"


def introduction(story: Story) -> str:
    """The study's authors, its own summary, its question, and who answered."""
    return macro(_TEMPLATE, "introduction", story)


def summary(story: Story, says_draft: bool = True) -> str:
    """The introduction, followed by every claim with the main results first."""
    return macro(_TEMPLATE, "summary", story, says_draft)


def record(study: Study) -> str:
    """The one-page record of a room's decision, or "" if the study has none."""
    return macro("record.html.jinja", "record", study.record, NOT_A_SAMPLE) if study.record else ""


def in_reading_order(table: pd.DataFrame) -> pd.DataFrame:
    """Comments question by question, and from the lowest rating to the highest."""
    return table.sort_values(
        [name for name in ("question", "rating") if name in table], kind="stable"
    )


def comments(table: pd.DataFrame) -> str:
    """Each comment in full, under its question, with its writer's rating and any themes."""
    text_column = "comment" if "comment" in table else table.columns[-1]
    groups: dict[str, list[tuple[str, str]]] = {}
    for row in table.to_dict("records"):
        question, text = str(row.pop("question", "")), str(row.pop(text_column))
        about = [
            f"{name}: {round(value, 2):,.10g}" if isinstance(value, float) else f"{name}: {value}"
            for name, value in row.items()
            if pd.notna(value) and value != ""
        ]
        groups.setdefault(question, []).append((text, " · ".join(about)))
    return macro(_TEMPLATE, "comments", groups)
