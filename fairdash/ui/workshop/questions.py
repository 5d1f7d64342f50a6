"""The part of the new-room form that builds the questionnaire, from one of four sources."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.study import LONGEST, Study
from fairdash.origin import Origin
from fairdash.ratings.table import Ratings
from fairdash.rooms import from_study
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import (
    MOST_CHARACTERS,
    MOST_EACH,
    MOST_POINTS,
    Case,
    Questionnaire,
)
from fairdash.rooms.ranking_table import FAIRNESS_QUESTION, SCHOLARSHIPS
from fairdash.rooms.typed import CONDITION, typed_cases
from fairdash.ui.playground import sending
from fairdash.ui.session import open_study
from fairdash.ui.widgets import controls, menu, show
from fairdash.ui.workshop import answers, draft, two_papers
from fairdash.wording.numbers import spanning

_SOURCES = {
    "study": "The open study",
    "typed": "Type or paste",
    "playground": "Playground rankings",
    "paper": "The 2024 paper",
}
_MOST_WITHOUT_SAMPLE = 16  # With more cases than this, the form proposes a sample.
_DEFAULT_SAMPLE = 8
_MOST_PREVIEWED = 50
_EXAMPLE = (
    "[Loans | a clerk] A clerk refuses Sam a loan because of where he lives.\n"
    "[Loans | a program] A program refuses Sam a loan because of where he lives.\n"
    "[Shifts] A program gives the night shifts to whoever complains least."
)
_QUESTIONS = Origin("Computed", "from the questions that the presenter chose")


def questionnaire_form(paced: bool) -> Questionnaire:
    """Draw the controls and return what they describe. Raises `InputError` if it is incomplete."""
    sources = dict(_SOURCES)
    default = "study"
    if open_study.opened().is_read_only:
        del sources["study"]
        default = "paper"
    source = controls.segments("What to rate", "ask", sources, default, show_label=False)
    if source == "paper":
        return two_papers.questionnaire_form(paced)
    form = {"study": _study_form, "typed": _typed_form, "playground": _playground_form}[source]
    questionnaire = form()
    if not paced:
        questionnaire = _choose_sample(questionnaire)
    Programme(questionnaire, paced=paced).require_valid()
    _describe_conditions(questionnaire, paced)
    return questionnaire


def _study_form() -> Questionnaire:
    study, study_id = _choose_measure()
    if study.ratings and (reason := from_study.why_not_asked(study.ratings)):
        raise InputError(reason)
    study, factors, between = _choose_factors(study, study_id)
    ratings = study.ratings
    original_cases = from_study.cases_of(study, factors)
    note = st.empty()
    cases = _edit_cases(original_cases, f"cases {study_id} {factors}")
    with_texts = {factor for scenario in study.texts for factor in scenario.levels}
    lacks_texts = not set(factors) <= with_texts
    unedited = set(cases) & set(original_cases)
    if lacks_texts and unedited:
        note.info(
            f"In {len(unedited):,} of {len(cases):,}, people would read a name where the study has "
            "no text. Write it in this table, or for good under Study."
        )
    measure = ratings.measure if ratings else ""
    question = _question_box(study.question, f"question {study_id}", measure)
    asked = Questionnaire(question, (), tuple(factors), cases, tuple(between))
    if not ratings or len(ratings.scale) > MOST_POINTS:
        if ratings:
            st.info(
                f"The study's scale has {len(ratings.scale)} points, and a phone takes "
                f"{MOST_POINTS}. So the room gets its own, and the study is not shown beside it."
            )
        return answers.choose(asked)

    caveats = []
    if study.question and study.question != question:
        caveats.append("The room's question is worded differently.")
    if lacks_texts or len(unedited) < len(cases):
        caveats.append("The room's texts may differ from the study's.")
    if ratings.kind == "continuous" and not ratings.ends:
        caveats.append("The study's answers may have had other limits than the room's slider.")
    asked = answers.as_in_study(asked, ratings, study_id)
    st.caption("The texts and the study's totals are stored with the room, for the projector.")
    baseline = from_study.baseline_of(ratings, factors, cases, caveats) if cases else None
    return replace(asked, baseline=baseline)


def _choose_measure() -> tuple[Study, str]:
    """The open study with the chosen measure's ratings, and an id for the two together.

    The id goes into the names of the controls, so each study and measure has a draft of its own.
    """
    study = open_study.opened().study
    ratings = open_study.active_ratings() if study.ratings else None
    study_id = f"{open_study.active_key()} {study.title}"
    if not study.ratings or not ratings or len(ratings.measures) < 2:
        return replace(study, ratings=ratings), study_id
    measure = draft.choice(
        st.selectbox,
        "Which of the study's measures",
        f"measure {study_id}",
        list(ratings.measures),
        _first_to_ask(ratings, study.ratings.measure),
    )
    # The study's question is that of its main measure.
    question = study.question if measure == study.ratings.measure else ""
    chosen = replace(study, ratings=ratings.measuring(measure), question=question)
    return chosen, f"{study_id} {measure}"


def _first_to_ask(ratings: Ratings, main: str) -> str:
    """The study's main measure, or else the first one that a room can ask."""
    for measure in (main, *ratings.measures):
        if not from_study.why_not_asked(ratings.siblings[measure]):
            return measure
    return main


def _choose_factors(study: Study, study_id: str) -> tuple[Study, list[str], list[str]]:
    """The study to ask, the factors that its cases differ by, and those that make conditions."""
    offered, factors = from_study.factor_choices(study)
    if not offered and study.ratings and study.ratings.options:
        study, factor = from_study.as_one_scenario(study)
        return study, [factor], []
    if not offered:
        raise InputError(f"“{study.title}” has no scenarios to ask about. Type or paste some.")
    with st.container(horizontal=True):
        if len(offered) > 1:
            factors = draft.choices(
                "Scenarios differ by", f"factors {study_id}", offered, factors, width=330
            )
        between = draft.choices(
            "Conditions",
            f"between {study_id} {factors}",
            factors,
            from_study.between_in(study, factors),
            placeholder="None",
            help="Each person sees one level of these, and people are assigned to them in turn.",
            width=260,
        )
    if not factors:
        raise InputError("Choose what the scenarios differ by.")
    return study, factors, between


def _edit_cases(cases: Sequence[Case], name: str) -> tuple[Case, ...]:
    """Let the presenter rewrite each case, or leave it out."""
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
    edits = zip(cases, table["Ask"], table["What people read"], strict=True)
    return tuple(replace(case, text=text) for case, is_asked, text in edits if is_asked)


def _typed_form() -> Questionnaire:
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
    question = _question_box(FAIRNESS_QUESTION, "typed question")
    asked = answers.choose(Questionnaire(question, (), (), ()))
    factors, cases = typed_cases(text)
    if cases:
        with preview:
            _preview(factors, cases)
    between = (CONDITION,) if CONDITION in factors else ()
    return replace(asked, factors=factors, cases=cases, between=between)


def _preview(factors: Sequence[str], cases: Sequence[Case]) -> None:
    shown = cases[:_MOST_PREVIEWED]
    columns = {
        factor.capitalize(): [case.levels[index] for case in shown]
        for index, factor in enumerate(factors)
    }
    columns["What people read"] = [case.text for case in shown]
    with st.container(height=260 if len(cases) > 5 else "content", border=False):
        show.small_table(columns, "As it is read", _QUESTIONS, prose_column="What people read")
        if len(cases) > len(shown):
            st.caption(f"And {len(cases) - len(shown):,} more.")


def _playground_form() -> Questionnaire:
    cases = sending.sent_rankings_view()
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
    cases = [replace(case, text=text, awards=case.awards if has_awards else ()) for case in cases]
    question = _question_box(FAIRNESS_QUESTION, "typed question")
    return answers.choose(Questionnaire(question, (), ("ranking",), tuple(cases)))


def _question_box(default: str, name: str, measure: str = "") -> str:
    """The box for the question. If a study gives none, it starts empty: none is made up."""
    about = f", about {measure}" if measure else ""
    hint = f"As the study asked it{about}. For example: {FAIRNESS_QUESTION}"
    longest = LONGEST["question"]
    return draft.text(
        st.text_area, "The question", name, default, longest, height="content", placeholder=hint
    )


def _choose_sample(questionnaire: Questionnaire) -> Questionnaire:
    """Let the presenter say how many of the cases each participant rates."""
    longest = max(questionnaire.lengths, default=0)
    if longest <= 2:
        return questionnaire
    size = draft.number(
        f"Each person rates, of {longest:,}",
        f"each of {longest}",
        1,
        min(longest, MOST_EACH),
        longest if longest <= _MOST_WITHOUT_SAMPLE else _DEFAULT_SAMPLE,
        help="A sample is dealt in balance, so that each is rated about equally often.",
        width=200,
    )
    return replace(questionnaire, sample_size=size) if size < longest else questionnaire


def _describe_conditions(questionnaire: Questionnaire, paced: bool) -> None:
    if len(questionnaire.conditions) > 1:
        st.caption(
            f"People are assigned to {len(questionnaire.conditions)} conditions in turn, and rate "
            f"{spanning(questionnaire.lengths)} each."
        )
    if not paced:
        return
    unlike = [" with ".join(names) for names in questionnaire.pairings if len(set(names)) > 1]
    if unlike:
        pairs = "; ".join(unlike)
        note = f"These have different names, and are asked at the same time: {pairs}."
        st.caption(for_markdown(note))
