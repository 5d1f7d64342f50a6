"""What a new room rates: the open study's scenarios, typed ones, or rankings."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import LONGEST
from fairdash.ratings.scale_labels import code_and_label
from fairdash.rooms import from_study
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import (
    FEWEST_POINTS,
    MOST_CHARACTERS,
    MOST_EACH,
    MOST_POINTS,
    Case,
    Questionnaire,
)
from fairdash.rooms.rankings import QUESTION, SCHOLARSHIPS
from fairdash.rooms.typed import CONDITION, typed_cases, typed_scale
from fairdash.studies.two_papers.published import printed_shares, ranking_table
from fairdash.ui.playground import sending
from fairdash.ui.session import open_study
from fairdash.ui.widgets import controls, menu, show
from fairdash.ui.workshop import draft
from fairdash.wording.numbers import counted, spanning

_SOURCES = {
    "study": "The open study",
    "typed": "Type or paste",
    "playground": "Playground rankings",
    "paper": "The 2024 paper",
}
_ENDS = "Not fair at all; Completely fair"
_USUAL_SAMPLE, _LONG_LIST, _PREVIEWED = 8, 16, 50
_EXAMPLE = (
    "[Loans | a clerk] A clerk refuses Sam a loan because of where he lives.\n"
    "[Loans | a program] A program refuses Sam a loan because of where he lives.\n"
    "[Shifts] A program gives the night shifts to whoever complains least."
)


def rated_part(paced: bool) -> Programme:
    is_own = not open_study.opened().is_read_only
    sources = {key: name for key, name in _SOURCES.items() if is_own or key != "study"}
    usual = "study" if is_own else "paper"
    source = controls.segments("What to rate", "ask", sources, usual, show_label=False)
    if source == "paper":
        programme = _papers()
    else:
        own = {"study": _of_the_study, "typed": _typed, "playground": _sent}[source]()
        programme = Programme(own=_sampled(own, paced))
    comments = draft.switch(st.checkbox, "Allow a comment on each", "comments")
    return replace(programme, comments=comments)


def _papers() -> Programme:
    names = {
        str(row.condition): f"{row.condition}: {row.split}, {row.grades}, {row.groups}"
        for row in ranking_table("design").itertuples()
    }
    help = "With several, people are assigned to them in turn. A small room is best kept in one."
    chosen = draft.choices(
        "Conditions", "conditions", list(names), ["8"], format_func=names.__getitem__, help=help
    )
    if not chosen:
        raise InputError("Choose a condition for the rankings, or switch them off.")
    printed = int(printed_shares()["condition"].isin(chosen).sum())
    st.caption(
        "Each is a split of the students, their grades and their groups. For your choice, the "
        f"paper prints {counted(printed, 'share')} to compare the room with."
    )
    count = draft.choice(
        st.radio,
        "Rankings each",
        "rankings each",
        [7, 14],
        format_func="{} rankings each".format,
        horizontal=True,
        label_visibility="collapsed",
    )
    return Programme(tuple(chosen), count)


def _of_the_study() -> Questionnaire:
    study = open_study.opened().study
    ratings = open_study.active() if study.ratings else None
    mine, asked = f"{open_study.active_key()} {study.title}", study.question
    if study.ratings and ratings and ratings.measures[1:]:
        measure = draft.choice(
            st.selectbox,
            "Which of the study's measures",
            f"measure {mine}",
            list(ratings.measures),
            study.ratings.measure,
        )
        ratings, mine = ratings.measuring(measure), f"{mine} {measure}"
        asked = asked if measure == study.ratings.measure else ""
    study = replace(study, ratings=ratings, question=asked)
    offered, usual = from_study.factor_choices(study)
    if not offered:
        raise InputError(f"“{study.title}” has no scenarios to ask about. Type or paste some.")
    factors = usual
    with st.container(horizontal=True):
        if len(offered) > 1:
            factors = draft.choices(
                "Scenarios differ by", f"factors {mine}", offered, usual, width=330
            )
        between = draft.choices(
            "Conditions",
            f"between {mine} {factors}",
            factors,
            from_study.between_in(study, factors),
            placeholder="None",
            help="Each person sees one level of these, and people are assigned to them in turn.",
            width=260,
        )
    if not factors:
        raise InputError("Choose what the scenarios differ by.")
    written = from_study.cases_of(study, factors)
    note = st.empty()
    cases = _edited(written, f"cases {mine} {factors}")
    is_bare = not all(any(factor in one.levels for one in study.texts) for factor in factors)
    if is_bare and (bare := set(cases) & set(written)):
        note.info(
            f"In {len(bare):,} of {len(cases):,}, people would read a name where the study has no "
            "text. Write it in this table, or for good under Study."
        )
    question = _question(study.question, f"question {mine}", ratings.measure if ratings else "")
    if not ratings or len(ratings.scale) > MOST_POINTS:
        if ratings:
            st.info(
                f"The study's scale has {len(ratings.scale)} points, and a phone takes "
                f"{MOST_POINTS}. So the room gets its own, and the study is not shown beside it."
            )
        return Questionnaire(question, _scale(), tuple(factors), cases, tuple(between))
    caveats = ["The room's question is worded differently."] * (
        study.question not in ("", question)
    )
    is_rewritten = is_bare or not set(cases) <= set(written)
    caveats += ["The room's texts may differ from the study's."] * is_rewritten
    scale = _studys_scale(ratings.scale, ratings.offset, mine)
    st.caption("The texts and the study's totals are stored with the room, for the projector.")
    baseline = from_study.baseline_of(ratings, factors, cases, caveats) if cases else None
    return Questionnaire(question, scale, tuple(factors), cases, tuple(between), baseline=baseline)


def _edited(cases: Sequence[Case], name: str) -> tuple[Case, ...]:
    rows = [(True, case.name, case.text) for case in cases]
    table = draft.table(
        name,
        pd.DataFrame(rows, columns=["Ask", "Scenario", "What people read"]),
        "Scenario",
        hide_index=True,
        height=min(38 + 72 * len(cases), 330),
        row_height=72,
        column_config={
            "Ask": st.column_config.CheckboxColumn(width=50),
            "Scenario": st.column_config.TextColumn(width=130),
            "What people read": st.column_config.TextColumn(width=400),
        },
        alt="The scenarios to ask about, and their texts",
    )
    rows = table.to_numpy().tolist()
    return tuple(
        replace(case, text=row[2]) for case, row in zip(cases, rows, strict=True) if row[0]
    )


def _studys_scale(labels: Sequence[str], offset: int, mine: str) -> tuple[str, ...]:
    if all(code_and_label(labels[end])[1] for end in (0, -1)):
        st.caption(for_markdown(f"The study's scale: {'; '.join(labels)}."))
        return tuple(labels)
    words = draft.text(
        st.text_input,
        f"The study's scale has no words. What do {1 + offset} and {len(labels) + offset} mean?",
        f"ends {mine}",
        "",
        500,
        placeholder=_ENDS,
    )
    return typed_scale(len(labels), words, 1 + offset)


def _typed() -> Questionnaire:
    text = draft.text(
        st.text_area,
        "Your scenarios: one a line, or with blank lines between them",
        "scenarios",
        "",
        MOST_CHARACTERS,
        placeholder=_EXAMPLE,
        height=150,
    )
    st.caption(
        r"Start each with \[its name\], or \[its name | a condition\], if you like. Each person is "
        r"in one condition. \*\*Bold\*\* works, and so do a spreadsheet's rows: name, condition, "
        "text."
    )
    preview = st.container()
    question, scale = _question(QUESTION, "typed question"), _scale()
    factors, cases = typed_cases(text)
    if cases:
        shown = cases[:_PREVIEWED]
        columns = {f.capitalize(): [c.levels[at] for c in shown] for at, f in enumerate(factors)}
        with preview, st.container(height=260 if len(cases) > 5 else "content", border=False):
            columns["What people read"] = [case.text for case in shown]
            show.small_table(columns, "As it is read", written="What people read")
            if cases[_PREVIEWED:]:
                st.caption(f"And {len(cases) - _PREVIEWED:,} more.")
    between = tuple(factor for factor in factors if factor == CONDITION)
    return Questionnaire(question, scale, factors, cases, between)


def _sent() -> Questionnaire:
    cases = sending.tray_view()
    menu.link("Playground", "Send another from the playground" if cases else "To the playground")
    if not cases:
        raise InputError("In the playground, make a ranking and press “Ask a room”.")
    st.caption("Names, groups and scores are stored with the room. Anybody who joins sees them.")
    has_awards = all(case.awards for case in cases)
    if has_awards:
        label = "Show them as students with scholarships"
        has_awards = draft.switch(st.checkbox, label, "scholarships", True)
    text = draft.text(
        st.text_input,
        "What people read above each",
        f"above the rankings {has_awards}",
        SCHOLARSHIPS if has_awards else "A panel proposes this shortlist, best first.",
        1_000,
    )
    cases = [replace(case, text=text, awards=case.awards * has_awards) for case in cases]
    return Questionnaire(
        _question(QUESTION, "typed question"), _scale(), ("ranking",), tuple(cases)
    )


def _question(usual: str, name: str, measure: str = "") -> str:
    """A study that does not give its question gets none made up for it."""
    hint = f"As the study asked it{f', about {measure}' * bool(measure)}. For example: {QUESTION}"
    longest = LONGEST["question"]
    return draft.text(
        st.text_area, "The question", name, usual, longest, height="content", placeholder=hint
    )


def _scale() -> tuple[str, ...]:
    with st.container(horizontal=True):
        points = draft.number("Points", "points", FEWEST_POINTS, MOST_POINTS, 6, width=130)
        words = draft.text(
            st.text_input,
            "Words for the two ends, or for every point",
            "scale",
            _ENDS,
            500,
            help="Low to high, parted by semicolons: No; Yes.",
        )
    return typed_scale(points, words)


def _sampled(own: Questionnaire, paced: bool) -> Questionnaire:
    longest = max(own.lengths, default=0)
    if longest > 2 and not paced:
        each = draft.number(
            f"Each person rates, of {longest:,}",
            f"each of {longest}",
            1,
            min(longest, MOST_EACH),
            longest if longest <= _LONG_LIST else _USUAL_SAMPLE,
            help="A sample is dealt in balance, so that each is rated about equally often.",
            width=200,
        )
        own = replace(own, each=each * (each < longest))
    Programme(own=own, paced=paced).require_valid()
    if len(own.conditions) > 1:
        st.caption(
            f"People are assigned to {len(own.conditions)} conditions in turn, and rate "
            f"{spanning(own.lengths)} each."
        )
    if paced and (mixed := [" with ".join(one) for one in own.pairings if len(set(one)) > 1]):
        said = f"These have different names, and are asked at the same time: {'; '.join(mixed)}."
        st.caption(for_markdown(said))
    return own
