"""The notion quiz in words: its questions and its verdict."""

from collections.abc import Mapping

from fairdash.classification.checking import GUESSING, Check, Fit
from fairdash.classification.elicitation import MATCH, matched_notion
from fairdash.classification.followers import SAME
from fairdash.classification.notions import GROUPS
from fairdash.classification.questions import Question
from fairdash.classification.readings import INDEX, SINGLING_OUT
from fairdash.classification.results import NONE
from fairdash.wording.notions import NOTION_WORDS
from fairdash.wording.numbers import capitalised, listed, percent
from fairdash.wording.prose import as_typed
from fairdash.wording.stories import Story

QUIZ_QUESTION = "Which algorithm is more discriminatory?"
ANSWER_LABELS = {"A": "Algorithm A", SAME: "About the same", "B": "Algorithm B"}
_MOST_NAMED = 3  # A heading names at most this many views.
_WAYS_TO_MEASURE = {
    INDEX: "the study's index",
    "gap": "the widest gap",
    "average gap": "the average gap",
    "spread": "the spread",
    "ratio": "lowest against highest",
}


def board(question: Question, story: Story) -> dict[str, object]:
    """One question as `board.js` draws it: what happened, and each algorithm's predictions."""
    headings = {
        "truth": ("What happened", f"Yes: they {story.happened}"),
        "a": ("Algorithm A", f"Yes: they {story.given_yes}"),
        "b": ("Algorithm B", f"Yes: they {story.given_yes}"),
    }
    return {
        "groups": list(zip(story.groups, GROUPS.values(), strict=True)),
        "rows": [
            {"part": part, "name": name, "ask": ask, "labels": getattr(question, part)}
            for part, (name, ask) in headings.items()
        ],
    }


def view_name(view: str, story: Story) -> str:
    """A view within a sentence. `NONE` stands for those who were told no one view."""
    if view == NONE:
        return "no clear notion"
    return "not singling out one group" if view == SINGLING_OUT else story.notion_name(view).lower()


def view_meaning(view: str, story: Story) -> str:
    if view == NONE:
        return "the answers fit several notions, or none"
    if view == SINGLING_OUT:
        return f"the {story.people} who {story.given_yes} should not all be from one group"
    return story.meaning(view)


def view_explained(view: str, story: Story) -> str:
    return f"{capitalised(view_name(view, story))}: {view_meaning(view, story)}"


def read_by(fit: Fit, story: Story) -> str:
    """How inequality was measured for this fit, such as "the widest gap"."""
    ways = _WAYS_TO_MEASURE | {
        "race": f"the gap between {listed(story.first_split)}",
        "gender": f"the gap between {listed(story.second_split)}",
    }
    return ways.get(fit.reading.how, "") if fit.reading else ""


def verdict(checked: Check, story: Story) -> tuple[str, str]:
    """What a finished quiz tells its taker: a heading, and paragraphs for `prose.as_html`."""
    if checked.clear:
        meaning = as_typed(view_meaning(checked.clear, story))
        text = f"**You hold that {meaning}.**"
        heading = f"Your notion: {view_name(checked.clear, story)}"
        if checked.clear == SINGLING_OUT:
            heading = "You object to singling out one group"
        else:
            text += f" Researchers call it {NOTION_WORDS[checked.clear].term}."
        return heading, f"{text} No other view that the quiz knows fits your answers as well."
    # Answers to questions that a view calls a tie look like guesses, and are no sign against it.
    views = [fit for fit in checked.fits if fit.view != GUESSING]
    fitting = [fit.view for fit in views if 3 * fit.disagrees <= fit.agrees]
    named = [fit.view for fit in checked.contenders if fit.view in fitting] or fitting
    if not named:
        return (
            "No single notion fits your answers",
            "You may weigh several things at once, or hold a view that the quiz lacks.",
        )
    names = [view_name(view, story) for view in named]
    if len(names) == 1:
        heading, text = f"Your answers lean towards {names[0]}", "That could still be chance."
    elif len(names) > _MOST_NAMED:
        heading, text = "No single notion stands out yet", "Your answers could mean any of these."
    else:
        heading = f"Your answers fit {'both ' if len(names) == 2 else ''}{listed(names)}"
        text = "The questions that you were asked cannot tell these views apart."
    meanings = [f"{as_typed(view_explained(view, story))}." for view in named]
    return heading, "\n\n".join([text, *meanings])


def by_the_study(posterior: Mapping[str, float], story: Story) -> str:
    """What the 2019 study's own method makes of a quiz that followed its procedure."""
    highest = max(posterior.values())
    nearest = [key for key, belief in posterior.items() if belief > highest - 0.005]
    names = listed([view_name(key, story) for key in nearest])
    if matched_notion(posterior):
        return f"The study's method would count these answers under {names}."
    return (
        f"The study's method finds no match. Nearest is {names} at {percent(highest)}, and a "
        f"match takes {MATCH:.0%}."
    )
