"""What the audience sees: one question a screen. A token in the address says who they are."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from fairdash.classification.elicitation import Elicitation
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.storage.faults import Unavailable
from fairdash.storage.keys import new_secret
from fairdash.studies.estimates import scenario_in
from fairdash.studies.wording.notions import STORIES
from fairdash.ui.notions.stakes import ballot
from fairdash.ui.quiz.asking import choice_buttons
from fairdash.ui.quiz.result import verdict
from fairdash.ui.shell import address, failures
from fairdash.ui.shell.components.people import people
from fairdash.ui.workshop import access
from fairdash.wording.numbers import dollars
from fairdash.workshop.programme import ANSWERS, QUIZ, RANKING
from fairdash.workshop.store import MAX_COMMENT, Person

_KEPT = (
    "Only your answers are kept: no name, account or address. The presenter can see and download "
    "them. The room sees totals, and any comments that the presenter picks."
)


def audience_view() -> None:
    failures.show_failure()
    token = "".join(address.get("me"))
    try:
        person = access.store().person(token) if token else None
        if person:
            _ask(person, token)
        else:
            _welcome()
    except Unavailable as error:
        st.error(for_markdown(error))
        st.button("Try again", type="primary", width="stretch")


def _welcome() -> None:
    store, room, problem = access.store(), None, None
    if code := "".join(address.get("room")):
        try:
            room = access.room_with_code(code, "".join(address.get("pass")))
        except Unavailable:
            raise
        except InputError as error:
            problem = error
    if room is None:
        st.title("Join a room", anchor=False)
        if problem:
            st.warning(for_markdown(problem))
        with st.form("code", border=False):
            st.text_input(
                "The code on the screen", key="typed_code", max_chars=12, autocomplete="off"
            )
            st.form_submit_button(
                "Join",
                type="primary",
                width="stretch",
                on_click=lambda: address.change("room", [st.session_state["typed_code"]]),
            )
        return
    st.title(for_markdown(room.title), anchor=False)
    if not room.is_open:
        _closed()
        return
    token = st.session_state.setdefault(f"token:{room.code}", new_secret())

    def start() -> None:
        store.join(room.code, token)
        address.change("me", [token])

    st.markdown(f"{room.programme.length} quick questions. There are no right answers.")
    st.button(
        "Start",
        key="tap-start",
        type="primary",
        width="stretch",
        on_click=failures.attempt,
        args=(start,),
    )
    st.markdown(f":small[{_KEPT}]")


def _closed() -> None:
    st.info("This room is closed. If the presenter reopens it, you can carry on from here.")
    st.button("Check again", width="stretch")


def _ask(person: Person, token: str) -> None:
    programme, steps, at = person.room.programme, person.steps, len(person.given)
    sides = [
        given for step, given in zip(steps, person.given, strict=False) if step.activity == QUIZ
    ]
    if at == len(steps):
        st.title("Thank you", anchor=False)
        st.markdown(f"All {at} of your answers are saved. Now look at the big screen.")
        if sides:
            verdict(Elicitation(person.seed, sides).posterior, len(sides))
        return
    if not person.room.is_open:
        _closed()
        return

    comment_key = f"comment:{person.room.code}:{at}" if programme.comments else ""

    def answer(value: str) -> None:
        comment = st.session_state.get(comment_key, "") if comment_key else ""
        failures.attempt(lambda: access.store().answer(token, at, value, comment))

    st.progress(at / len(steps), f"Question {at + 1} of {len(steps)}")
    if steps[at].activity == RANKING:
        _ranking(steps[at].item, at, comment_key, answer)
    elif steps[at].activity == QUIZ:
        story = STORIES[programme.story]
        st.markdown(f":small[{story.text}]")
        people(Elicitation(person.seed, sides).question, story, "question")
        choice_buttons(at, answer)
    else:
        ballot(steps[at].item, answer)


def _ranking(item: str, at: int, comment_key: str, answer: Callable[[str], None]) -> None:
    st.markdown(_ranking_text(item))
    if comment_key:
        st.text_input(
            "Why? (optional; write before you tap)",
            key=comment_key,
            max_chars=MAX_COMMENT,
            persist_state="session",
        )
    st.markdown("**How fair is this?** 1 is not fair at all, 6 is completely fair.")
    with st.container(horizontal=True, wrap=False, gap="xxsmall"):
        for value in ANSWERS[RANKING]:
            st.button(
                value,
                key=f"tap-{at}-{value}",
                type="primary",
                width="stretch",
                on_click=answer,
                args=(value,),
            )


@cache
def _ranking_text(item: str) -> str:
    """The scenario's name stays out of it, as it would give the metrics' verdict away."""
    ranking = scenario_in(*item.split("|")).ranking
    awards = linear_awards(len(ranking))
    rows = zip(ranking.names, ranking.groups, ranking.scores, map(dollars, awards), strict=True)
    totals = [
        f"{g.group} ({g.people}) {dollars(g.amount)}" for g in read_out(ranking, awards).awards
    ]
    lines = [
        "A school committee proposes these scholarships.\n",
        "| Student | Group | Grade | Award |\n|---|---|--:|--:|",
        *(f"| {name} | {group} | {score:g} | {award} |" for name, group, score, award in rows),
        f"\nIn all: {', '.join(totals)}.",
    ]
    return "\n".join(lines).replace("$", "\\$")
