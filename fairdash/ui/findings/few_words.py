"""Asks the author for a few words, before her findings are drafted."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_label
from fairdash.findings import few_words
from fairdash.findings.measures import all_levels
from fairdash.findings.study import LONGEST, LONGEST_NAME, Study
from fairdash.ratings.table import LONGEST_MEANING, Ratings
from fairdash.ui.session import open_study, recovery
from fairdash.ui.widgets import controls, menu, show, text_boxes

Box = Callable[..., dict[str, Any]]
_TYPED = "few words"  # These two are keys of the session's state.
_GIVEN = "few words given"
_MOST_LEVELS = 30
_OPEN_FACTORS = 3
PEOPLE_LABEL = "Who answered?"
PEOPLE_EXAMPLE = "For example: adults in the United States, recruited online"


def ask(study: Study) -> None:
    """Draw the boxes. What is typed stays with the tab until the button gives it to the study."""
    typed: dict[tuple[str, ...], str] = st.session_state.setdefault(_TYPED, {})

    def box(*name: str, proposal: str) -> dict[str, Any]:
        key = (open_study.identity(), *name)

        def save(text: str, _: str) -> None:
            typed[key] = text
            recovery.hold(_TYPED, typed)

        return text_boxes.bound(repr(key), typed.get(key, proposal), save)

    with st.container(width=760):
        st.header("A few words, before the findings are drafted", anchor=False)
        st.markdown(
            "Your words make a finding read like “44% **found the lottery fair**, against 17% for "
            "**the interview**”. Check what is proposed. You can change any of it later."
        )
        texts = _texts(study, box)
        meanings = {
            measure.measure: meaning_box(
                measure,
                box(
                    "meaning",
                    measure.measure,
                    proposal=few_words.proposed_meaning(measure, study.question),
                ),
            )
            for measure in few_words.measures_in(study)
        }
        factors, levels = _names(study, box)
        if controls.last_step("Draft the findings"):
            try:
                worded = few_words.with_meanings(replace(study, **texts), meanings)
                worded = few_words.with_names(worded, factors, levels)
            except InputError as error:
                show.problem(error)
                return
            has_typed = any(key[0] == open_study.identity() for key in typed)
            open_study.edit(worded, is_work=has_typed)
            st.session_state[_GIVEN] = open_study.identity()
            st.rerun()
        if study.ratings and not study.ratings.design.is_stated:
            menu.link("Study", ":orange-badge[State the design]", {"view": "design"})


def are_given() -> bool:
    return st.session_state.get(_GIVEN) == open_study.identity()


def keep_the_draft(drafted: Study) -> None:
    """Save the findings in the order that their results gave them, and draw the page again."""
    del st.session_state[_GIVEN]
    st.session_state.pop(_TYPED, None)
    recovery.hold(_TYPED, None)
    open_study.edit(drafted, is_work=False)
    st.rerun()


def meaning_box(measure: Ratings, arguments: dict[str, Any]) -> str:
    """Draw the box for one measure's everyday words, and return its text."""
    name = f"“{measure.measure}”" if measure.measure else "the question"
    if measure.kind == "ordinal":
        label = f"Somebody who answered {name} with {few_words.top_of_the_scale(measure)}…"
        example = "found it fair"
    elif measure.kind == "continuous":
        label = f"What does the answer to {name} measure? “The average … was”"
        example = "trust"
    else:
        label, example = "What did people choose between?", "applicants"
    text = st.text_input(
        for_label(label),
        placeholder=f"For example: {example}",
        max_chars=LONGEST_MEANING,
        **arguments,
    )
    return text or ""


def _texts(study: Study, box: Box) -> dict[str, Any]:
    labels = {
        "title": ("The study's title, or the question that it answers", None),
        "people": (PEOPLE_LABEL, PEOPLE_EXAMPLE),
        "question": ("What were they asked?", "For example: How fair is this way of choosing?"),
    }
    return {
        name: st.text_input(
            label,
            placeholder=example,
            max_chars=LONGEST[name],
            **box(name, proposal=getattr(study, name)),
        )
        for name, (label, example) in labels.items()
    }


def _names(study: Study, box: Box) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """Draw a section for each factor. Return the factors' new names, and those of their levels."""
    assert study.ratings
    factors: dict[str, str] = {}
    levels: dict[str, dict[str, str]] = {}

    def name_box(label: str, old: str, *key: str) -> str:
        arguments = box(*key, proposal=few_words.readable(old))
        longest = max(LONGEST_NAME, len(old))
        return st.text_input(for_label(label), max_chars=longest, width=340, **arguments) or ""

    for position, factor in enumerate(few_words.factors_in(study)):
        codes = all_levels(study.ratings, factor)
        section = st.expander(
            for_label(f"Readable names for “{factor}”"), expanded=position < _OPEN_FACTORS
        )
        with section:
            factors[factor] = name_box(f"“{factor}” itself", factor, "factor", factor)
            with st.container(horizontal=True, gap="xsmall"):
                levels[factor] = {
                    code: name_box(code, code, "level", factor, code)
                    for code in codes[:_MOST_LEVELS]
                }
            hint = "A name that starts with “the” or “a” needs no quotation marks in a finding."
            if len(codes) > _MOST_LEVELS:
                hint += " The other levels are under Names, on the Study page."
            st.caption(hint)
    return factors, levels
