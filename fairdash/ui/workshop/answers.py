"""The part of the new-room form that says how people answer: points, a slider or a choice."""

import math
from dataclasses import replace

import streamlit as st

from fairdash.analyses.measures import measure_of
from fairdash.escaping import for_markdown
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.table import Ratings
from fairdash.rooms.questionnaire import FEWEST_POINTS, MOST_POINTS, Questionnaire
from fairdash.rooms.slider import Ends, number_text
from fairdash.rooms.typed import typed_options, typed_scale, typed_slider
from fairdash.ui.workshop import draft

_KINDS = {"ordinal": "A scale of points", "continuous": "A slider", "choice": "A choice"}
_DEFAULT_ENDS = "Not fair at all; Completely fair"
_LONGEST = 500  # Characters in a box of labels.
_SEMICOLONS = "Low to high, parted by semicolons: No; Yes."


def choose(asked: Questionnaire) -> Questionnaire:
    """Let the presenter give this questionnaire answers of her own."""
    kind = draft.choice(
        st.radio,
        "People answer with",
        "kind of answer",
        list(_KINDS),
        format_func=_KINDS.__getitem__,
        horizontal=True,
    )
    with st.container(horizontal=True):
        if kind == "choice":
            label = "The options, with semicolons between them"
            hint = "A clerk; A program; No preference"
            words = draft.text(st.text_input, label, "options", "", _LONGEST, placeholder=hint)
            return replace(asked, kind="choice", scale=typed_options(words))
        if kind == "continuous":
            ends = _ends_controls("slider", (0.0, 100.0))
            words = _words_box("Words for the two ends", "slider words")
            return replace(asked, kind="continuous", scale=typed_slider(ends, words), ends=ends)
        points = draft.number("Points", "points", FEWEST_POINTS, MOST_POINTS, 6, width=130)
        words = _words_box("Words for the two ends, or for every point", "scale")
        return replace(asked, scale=typed_scale(points, words))


def as_in_study(asked: Questionnaire, ratings: Ratings, study_id: str) -> Questionnaire:
    """Give this questionnaire the study's answers. The presenter adds whatever the study lacks."""
    if ratings.kind == "choice":
        options = tuple(ratings.levels(ratings.options))
        st.caption(for_markdown(f"The study's options: {'; '.join(options)}."))
        return replace(asked, kind="choice", scale=options)
    if ratings.kind == "continuous":
        return _slider_of_study(asked, ratings, study_id)
    if _has_words(ratings):
        st.caption(for_markdown(f"The study's scale: {'; '.join(ratings.scale)}."))
        return replace(asked, scale=tuple(ratings.scale))
    words = _ask_for_words(ratings.bounds, study_id)
    return replace(asked, scale=typed_scale(len(ratings.scale), words, 1 + ratings.offset))


def _slider_of_study(asked: Questionnaire, ratings: Ratings, study_id: str) -> Questionnaire:
    if ratings.ends:
        ends = (float(ratings.ends[0]), float(ratings.ends[1]))
    else:
        st.caption("The study does not say where its answers end, so set the slider's ends.")
        with st.container(horizontal=True):
            ends = _ends_controls(f"slider {study_id}", _round_ends(measure_of(ratings).span))
    scale = tuple(ratings.scale)
    if _has_words(ratings):
        st.caption(for_markdown(f"The study's slider runs from “{scale[0]}” to “{scale[-1]}”."))
    else:
        scale = typed_slider(ends, _ask_for_words(ends, study_id))
    return replace(asked, kind="continuous", scale=scale, ends=ends)


def _has_words(ratings: Ratings) -> bool:
    """Whether both ends of the study's scale are more than bare numbers."""
    return bool(ratings.scale) and all(code_and_label(ratings.scale[end])[1] for end in (0, -1))


def _round_ends(span: Ends) -> Ends:
    """Round numbers that enclose the span, such as 0 and 100 for answers from 3 to 96."""
    low, high = span
    decimals = -math.floor(math.log10(high - low))
    unit = 10.0**-decimals
    rounded_low, rounded_high = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
    return round(rounded_low, decimals), round(rounded_high, decimals)


def _ends_controls(name: str, default: Ends) -> Ends:
    low = draft.amount("From", f"{name} from", default[0], width=130)
    high = draft.amount("To", f"{name} to", default[1], width=130)
    return low, high


def _words_box(label: str, name: str) -> str:
    return draft.text(st.text_input, label, name, _DEFAULT_ENDS, _LONGEST, help=_SEMICOLONS)


def _ask_for_words(ends: Ends, study_id: str) -> str:
    lowest, highest = map(number_text, ends)
    label = f"The study's scale has no words. What do {lowest} and {highest} mean?"
    name = f"ends {study_id}"
    return draft.text(st.text_input, label, name, "", _LONGEST, placeholder=_DEFAULT_ENDS)
