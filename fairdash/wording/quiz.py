"""The notion quiz in words: its stories, its questions and its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass

from fairdash.classification.checking import GUESSING, Check, Fit
from fairdash.classification.elicitation import MATCH, matched_notion
from fairdash.classification.notions import GROUPS
from fairdash.classification.questions import Question
from fairdash.classification.readings import INDEX, SINGLING_OUT
from fairdash.wording.notions import NOTION_WORDS
from fairdash.wording.numbers import listed, percent

QUIZ_QUESTION = "Which algorithm is more discriminatory?"
_MOST_NAMED = 3  # A heading names at most this many views.
_WAYS_TO_MEASURE = {
    INDEX: "the study's index",
    "gap": "the widest gap",
    "average gap": "the average gap",
    "spread": "the spread",
    "ratio": "lowest against highest",
    "race": "the gap between races",
    "gender": "the gap between genders",
}


@dataclass(frozen=True)
class Story:
    """What the quiz's algorithms predict, and what is at stake."""

    name: str
    text: str
    happened: str  # The question that the true outcomes answer.
    predicted: str  # The question that the algorithms answer.


STORIES = {
    "crime": Story(
        "Crime",
        "A court uses software to guess which defendants will break the law again, and judges lean "
        "on it for bail and sentences. A wrong “yes” can cost someone their freedom. A wrong “no” "
        "can let a crime happen.",
        "Did they offend again?",
        "Will they offend again?",
    ),
    "cancer": Story(
        "Skin cancer",
        "A clinic uses software to guess which patients will get skin cancer, and doctors plan "
        "care around it. A wrong “yes” can mean harsh treatment for nothing. A wrong “no” can let "
        "a cancer grow unseen.",
        "Did they get skin cancer?",
        "Will they get skin cancer?",
    ),
}


def board(question: Question, story: Story) -> dict[str, object]:
    """One question as `board.js` draws it: what happened, and each algorithm's predictions."""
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


def view_name(view: str) -> str:
    return "not singling out one group" if view == SINGLING_OUT else NOTION_WORDS[view].name.lower()


def read_by(fit: Fit) -> str:
    """How inequality was measured for this fit, such as "the widest gap"."""
    return _WAYS_TO_MEASURE.get(fit.reading.how, "") if fit.reading else ""


def verdict(posterior: Mapping[str, float], checked: Check) -> tuple[str, str]:
    """What a finished quiz tells its taker: a heading, and paragraphs in Markdown."""
    heading, finding = _finding(checked)
    return heading, f"{finding}\n\n{_by_the_study(posterior, checked.clear)}"


def _finding(checked: Check) -> tuple[str, str]:
    alone = "No other view that the quiz knows fits your answers as well."
    if checked.clear == SINGLING_OUT:
        return (
            "You object to singling out one group",
            f"**You blame an algorithm whose flags all fall on one group.** {alone}",
        )
    if checked.clear:
        notion = NOTION_WORDS[checked.clear]
        return (
            f"Your notion: {notion.name.lower()}",
            f"**{notion.meaning}** Researchers call it {notion.term}. {alone}",
        )
    best = checked.fits[0]
    if best.view == GUESSING or 3 * best.disagrees > best.agrees:
        return (
            "No single notion fits your answers",
            "You may weigh several things at once, or hold a view that the quiz lacks.",
        )
    names = [view_name(fit.view) for fit in checked.contenders if fit.view != GUESSING]
    if len(names) == 1:
        return f"Your answers lean towards {names[0]}", "That could still be chance."
    if len(names) > _MOST_NAMED:
        return "No single notion stands out yet", f"Your answers could mean any of {listed(names)}."
    views = f"both {listed(names)}" if len(names) == 2 else listed(names)
    return (
        f"Your answers fit {views}",
        "The questions that you were asked cannot tell these views apart.",
    )


def _by_the_study(posterior: Mapping[str, float], clear: str | None) -> str:
    highest = max(posterior.values())
    nearest = [view_name(key) for key, belief in posterior.items() if belief > highest - 0.005]
    matched = matched_notion(posterior)
    if not matched:
        are = "are" if len(nearest) > 1 else "is"
        return (
            f"The 2019 study's own method finds no match: the nearest {are} {listed(nearest)} at "
            f"{percent(highest)}, and a match takes {MATCH:.0%}."
        )
    if matched == clear:
        return "The 2019 study's own method agrees."
    return (
        f"The 2019 study's own method would count you under {nearest[0]}. But it knows only four "
        "notions, and one way to measure each."
    )
