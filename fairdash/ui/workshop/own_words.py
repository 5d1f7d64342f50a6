"""The parts of the new-room form that put the quiz and the vote in the presenter's own words."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.auditing.decision import Decision
from fairdash.escaping import for_markdown
from fairdash.rooms.programme import LONGEST_OWN_QUESTION, OwnQuestion
from fairdash.rooms.typed import labels_in
from fairdash.ui.models.held import Sent
from fairdash.ui.widgets import story_words
from fairdash.ui.workshop import draft
from fairdash.wording.audit import model_in_words
from fairdash.wording.numbers import listed
from fairdash.wording.stories import LONGEST_STORY, LONGEST_WORDS, Story

_BLANK = Story("", "", "", "", "", "", "", yes_helps=False)
_LONGEST_OPTIONS = 500


def story_form(start: Story | None, with_groups: bool) -> Story:
    """Let the presenter write her story. `start` has any words that came with her models."""
    given = start or _BLANK
    prefix = f"story about {given.people}"  # Words that were typed for other models do not apply.
    text = draft.text(
        st.text_area,
        "The story: what is to be decided, and what is at stake",
        f"{prefix} text",
        given.text,
        LONGEST_STORY,
    )

    def box(label: str, name: str, example: str) -> str:
        default = getattr(given, name)
        return draft.text(
            st.text_input,
            label,
            f"{prefix} {name}",
            default,
            LONGEST_WORDS,
            placeholder=example,
            width=260,
        )

    with st.expander("The words for people and outcomes", expanded=start is None):
        fields: dict[str, Any] = dict(story_words.phrases(box))
        fields["yes_helps"] = draft.choice(
            st.radio,
            story_words.HELPS_LABEL,
            f"{prefix} helps",
            list(story_words.HELPS),
            given.yes_helps,
            format_func=story_words.HELPS.get,
            horizontal=True,
        )
    story = replace(given, text=text.strip(), **fields)
    return _with_groups(story, prefix) if with_groups else story


def _with_groups(story: Story, prefix: str) -> Story:
    """The quiz draws ten made-up people, who are divided in two ways."""
    labels = ("One group", "Another", "Each is split into", "And")
    defaults = (*story.first_split, *story.second_split)
    with st.container(horizontal=True):
        names = [
            draft.text(
                st.text_input, label, f"{prefix} {label}", default, LONGEST_WORDS, width=150
            ).strip()
            for label, default in zip(labels, defaults, strict=True)
        ]
    story = replace(story, first_split=(names[0], names[1]), second_split=(names[2], names[3]))
    st.caption(for_markdown(f"The quiz shows ten made-up people: {listed(story.groups)}."))
    return story


def decision_form(sent: Sent) -> Decision:
    audit = sent.audit
    models = draft.choices(
        "The models to vote among",
        f"models {list(audit.counts)}",
        list(audit.counts),
        list(audit.counts),
        format_func=lambda model: model_in_words(model, audit.thresholds[model]),
    )
    st.caption(
        "Voters see counts of people, under neutral names and in random order. Groups that are too "
        "small to judge are not shown."
    )
    return Decision.among(audit, models)


def own_question_form() -> OwnQuestion:
    text = draft.text(
        st.text_input,
        "The question",
        "own question",
        "Which group do you speak for?",
        LONGEST_OWN_QUESTION,
    )
    options = draft.text(
        st.text_input,
        "Its answers, with semicolons between them",
        "own answers",
        "",
        _LONGEST_OPTIONS,
        placeholder="Borrowers; Staff; Neither",
    )
    return OwnQuestion(" ".join(text.split()), tuple(labels_in(options)))
