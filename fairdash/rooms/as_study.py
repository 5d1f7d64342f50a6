"""Turns a room's answers into a study, with the texts and labels that participants saw."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from fairdash.analyses.participants import Participants
from fairdash.analyses.tally import Tally
from fairdash.errors import InputError
from fairdash.findings.drafting import outline
from fairdash.findings.finding import Finding
from fairdash.findings.measures import every_measure
from fairdash.findings.record import NOT_A_SAMPLE
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario, scenarios_in
from fairdash.findings.study import Study
from fairdash.importing.roles.privacy import CONTACT
from fairdash.ratings.table import Ratings
from fairdash.rooms.choices_as_measures import choice_measures, with_own_question
from fairdash.rooms.questionnaire import Case
from fairdash.rooms.ranking_table import table_of
from fairdash.rooms.recording import record_of
from fairdash.rooms.results import RoomResults
from fairdash.wording.prose import as_typed

FIRST = "first answers"
AGAIN = "answers when asked again"
_PACED_NOTE = (
    "The presenter paced the room, so everybody had the same order, and may have seen and "
    "discussed the results of earlier questions."
)


def as_study(results: RoomResults, title: str) -> Study:
    """A study of the answers so far. Each round, the quiz and each vote is a separate measure."""
    programme = results.programme
    rounds = {_round_name(number): part for number, part in results.by_round().items()}
    rated = {name: ratings for name, part in rounds.items() if (ratings := _ratings_of(part))}
    counted = choice_measures(results)
    if not rated and not counted:
        raise InputError("Nobody has answered anything yet, so there is no study to make.")
    was_asked_again = bool(rated) and list(rated) != [FIRST]
    comments = _comments({name: rounds[name] for name in rated}, was_asked_again) if rated else None
    if rated and not was_asked_again:
        rated = {"ratings" if counted else "": rated[FIRST]}

    ratings = _as_one(rated | counted, results)
    record = record_of(results)
    summary = [_PACED_NOTE] if programme.paced else []
    study = Study(
        ratings,
        title=title,
        summary=" ".join(summary if record else [*summary, NOT_A_SAMPLE]),
        findings=_findings(ratings, counted, with_participants=not record),
        is_outline=bool(rated),
        comments=comments,
        record=record,
    )
    questionnaire = programme.questionnaire
    if not questionnaire or not rated:
        return study
    scenarios = [
        Scenario(dict(zip(questionnaire.factors, case.levels, strict=True)), _text(case))
        for case in questionnaire.cases
    ]
    return replace(
        study, question=questionnaire.question, scenarios=scenarios_in(ratings, scenarios)
    )


def _findings(ratings: Ratings, counted: Collection[str], with_participants: bool) -> list[Finding]:
    """The ratings' tests, and a plain count of each choice. A record says who took part itself."""
    findings = [each for each in outline(ratings) if each.term and each.measure not in counted]
    findings += [Finding(Tally(), measure=name) for name in counted]
    if with_participants:
        fullest = max(every_measure(ratings), key=lambda measure: measure.participants)
        findings.append(Finding(Participants(), measure=fullest.measure))
    return findings


def _ratings_of(part: RoomResults) -> Ratings | None:
    ratings = part.ratings()
    if not ratings:
        return None
    # The presenter wrote the options, so even one that few chose can be named to readers.
    return replace(ratings, released=[ratings.options] if ratings.options else ())


def _as_one(by_name: Mapping[str, Ratings], results: RoomResults) -> Ratings:
    """The first of these measures, with the rest as its siblings."""
    notes = [_PACED_NOTE] if results.programme.paced else []
    released = list(dict.fromkeys(name for each in by_name.values() for name in each.released))
    measures: dict[str, Ratings] = {}
    for name, ratings in by_name.items():
        measures[name] = replace(
            with_own_question(ratings, results),
            notes=notes,
            measure=name,
            released=released,
            siblings=measures if name else {},
        )
    return next(iter(measures.values()))


def _round_name(number: int) -> str:
    return {1: FIRST, 2: AGAIN}.get(number, f"answers in round {number}")


def _text(case: Case) -> str:
    """The case's text, followed by its ranking written out in lines."""
    table = table_of(case)
    if not table:
        return case.text
    heading, *rows = (as_typed(", ".join(row)) for row in (table.heading, *table.rows))
    paragraphs = [case.text, "\n".join([f"**{heading}**", *rows]), as_typed(table.totals)]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)[:LONGEST_TEXT]


def _comments(rounds: Mapping[str, RoomResults], was_asked_again: bool) -> pd.DataFrame | None:
    """The study's table of comments, with any contact details taken out."""
    rows = pd.concat({name: part.rating_rows() for name, part in rounds.items()})
    if was_asked_again:
        rows.insert(1, "measure", rows.index.get_level_values(0), allow_duplicates=True)
    comment = rows.columns[-1]
    rows = rows[rows[comment] != ""].reset_index(drop=True)
    rows[comment] = [CONTACT.sub("[removed]", text) for text in rows[comment]]
    rows.insert(1, "rating", rows.pop("rating"))
    return rows if len(rows) else None
