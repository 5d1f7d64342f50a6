"""A room's quiz and votes as measures of a study. Each is one choice among named options."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fairdash.classification.checking import VIEWS
from fairdash.classification.results import NONE
from fairdash.ratings.design import Design
from fairdash.ratings.table import CHOICE_SCALE, Ratings
from fairdash.rooms.programme import ABOUT, VOTE
from fairdash.rooms.results import RoomResults, row_for_each_option
from fairdash.tables.table import distinct
from fairdash.wording.numbers import capitalised
from fairdash.wording.quiz import view_meaning, view_name
from fairdash.wording.vote import ALGORITHMS, SETTINGS


def choice_measures(results: RoomResults) -> dict[str, Ratings]:
    """The measures that anybody answered, by name, with the last vote among models first."""
    programme = results.programme
    measures = {}
    if programme.decision:
        names = {each.name: each.in_full for each in programme.decision.candidates}
        rounds = results.model_votes()
        for number, votes in reversed(list(enumerate(rounds, 1))):
            measures[_vote_name(number, len(rounds))] = _choice(results, "model", names, votes)
    if quizzes := results.finished_quizzes:
        story = programme.words
        labels = {
            view: f"{capitalised(view_name(view, story))} ({view_meaning(view, story)})"
            for view in (*VIEWS[:-1], NONE)
        }
        told = {number: quiz.check.clear or NONE for number, quiz in quizzes.items()}
        measures["the quiz"] = _choice(results, "notion", labels, told)
    for setting in programme.vote_settings:
        for number in sorted(set(results.answers["round"])):
            if votes := results.given(VOTE, setting, number):
                name = f"vote on {SETTINGS[setting].name.lower()}"
                name += f", round {number}" if number > 1 else ""
                measures[name] = _choice(results, "algorithm", ALGORITHMS, votes)
    return measures


def with_own_question(ratings: Ratings, results: RoomResults) -> Ratings:
    """Add the answers to the presenter's own question, as something about the person."""
    about = results.programme.about
    if not about:
        return ratings
    name = distinct([*ratings.frame.columns, about.text])[-1]
    answers = {f"P{number}": answer for number, answer in results.given(ABOUT).items()}
    given = ratings.frame["participant"].astype(str).map(answers)
    column = pd.Categorical(given, list(about.options)).remove_unused_categories()
    return replace(ratings, frame=ratings.frame.assign(**{name: column}), traits=frozenset([name]))


def _vote_name(number: int, rounds: int) -> str:
    if rounds == 1:
        return "vote"
    if number == 1:
        return "vote before discussion"
    return "vote after discussion" if number == rounds else f"vote in round {number}"


def _choice(
    results: RoomResults, factor: str, labels: Mapping[str, str], chosen: Mapping[int, str]
) -> Ratings:
    people = [f"P{number}" for number in chosen]
    keys = list(labels)
    frame = pd.DataFrame(
        {
            "participant": pd.Categorical(people, people),
            "rating": [keys.index(answer) + 1 for answer in chosen.values()],
        }
    )
    return Ratings(
        row_for_each_option(frame, factor, list(labels.values())),
        list(CHOICE_SCALE),
        [],
        results.origin,
        design=Design([factor], is_stated=True),
        released=[factor],  # Nobody typed these options, so even a rare one can be named.
        kind="choice",
        options=factor,
    )
