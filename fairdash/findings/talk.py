"""What a talk shows of a story, in pieces that each fit one slide."""

from collections.abc import Sequence
from dataclasses import replace

from fairdash.charts.chart import Chart, Listing
from fairdash.charts.parts import in_parts
from fairdash.findings.story import Entry, Story

CLOSING_TITLE = "What to take away"
_LINES_A_SLIDE = 7


def slides_of(entry: Entry) -> list[Chart | Listing | None]:
    """What each of a finding's slides shows. A finding with nothing to show still has one."""
    shown: list[Chart | Listing | None] = []
    for name, exhibit in entry.evidence.exhibits.items():
        if isinstance(exhibit, Listing):
            shown.append(exhibit)
        else:
            shown += in_parts(
                replace(exhibit, title=f"{name}: {exhibit.title}") if name else exhibit
            )
    return shown or [None]


def closing_slides(story: Story) -> list[Sequence[str]]:
    """The lines of each of the last slides: every claim, with how sure it is."""
    lines = []
    for entry in story.entries:
        claim = entry.finding.claim
        lines.append(
            f"{claim}{'' if claim.endswith(('.', '?', '!')) else '.'} {entry.note}".strip()
        )
    starts = range(0, len(lines), _LINES_A_SLIDE)
    return [lines[start : start + _LINES_A_SLIDE] for start in starts]


def caveat(story: Story) -> str:
    """What an audience must be told at the start and at the end."""
    draft = "This is a draft, which its author has not checked." if story.study.is_draft else ""
    return f"{story.caution} {draft}".strip()
