"""A quiz's question and its verdict, for the page and for a room's phones."""

from collections.abc import Mapping

from fairdash.classification.elicitation import MATCH, matched_notion
from fairdash.classification.notions import GROUPS
from fairdash.classification.questions import Question
from fairdash.studies.wording.notions import NOTIONS, Story
from fairdash.wording.numbers import counted, percent


def board(question: Question, story: Story) -> dict[str, object]:
    """What `board.js` draws."""
    headings = {
        "truth": ("What happened", story.happened),
        "a": ("Algorithm A", story.predicted),
        "b": ("Algorithm B", story.predicted),
    }
    return {
        "groups": list(GROUPS.items()),
        "rows": [
            {"part": part, "name": name, "ask": ask, "labels": getattr(question, part)}
            for part, (name, ask) in headings.items()
        ],
    }


def verdict(posterior: Mapping[str, float], answers: int) -> tuple[str, str]:
    """A heading, and a paragraph in Markdown."""
    best = max(posterior, key=posterior.__getitem__)
    notion = NOTIONS[best]
    belief = "over 99%" if posterior[best] > 0.99 else percent(posterior[best])
    after = f"After {counted(answers, 'answer')}"
    if matched_notion(posterior):
        return (
            f"Your notion: {notion.name.lower()}",
            f"**{notion.meaning}** Researchers call it {notion.term}. {after}, the quiz is "
            f"{belief} sure that it fits you best of the four that it knows.",
        )
    return (
        "No single notion fits your answers",
        f"{after}, the nearest is {notion.name.lower()} at {belief}, and a match takes "
        f"{MATCH:.0%}. You may weigh several things at once, or hold a view that the quiz lacks.",
    )
