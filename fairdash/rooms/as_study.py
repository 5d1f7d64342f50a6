"""Turns a room's ratings into a study, with the texts and labels that participants saw."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fairdash.errors import InputError
from fairdash.findings.drafting import outline
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario, scenarios_in
from fairdash.findings.study import Study
from fairdash.importing.roles.privacy import CONTACT
from fairdash.rooms.questionnaire import Case
from fairdash.rooms.ranking_table import table_of
from fairdash.rooms.results import RoomResults
from fairdash.wording.prose import as_typed

FIRST = "first answers"
AGAIN = "answers when asked again"
_PACED_NOTE = (
    "The presenter paced the room, so everybody had the same order, and may have seen and "
    "discussed the results of earlier questions."
)


def as_study(results: RoomResults, title: str) -> Study:
    """A study of the ratings so far. Each round is a separate measure, so nothing pools them."""
    questionnaire = results.programme.questionnaire
    rounds = {_round_name(number): part for number, part in results.by_round().items()}
    measures = {}
    for name, part in rounds.items():
        if ratings := part.ratings():
            # The presenter wrote the options, so even one that few chose can be named to readers.
            measures[name] = replace(ratings, released=[ratings.options] if ratings.options else ())
    if not questionnaire or not measures:
        raise InputError("Nobody has rated anything yet, so there is no study to make.")

    notes = [_PACED_NOTE] if results.programme.paced else []
    was_asked_again = list(measures) != [FIRST]
    if was_asked_again:
        for name, ratings in measures.items():
            measures[name] = replace(ratings, notes=notes, measure=name, siblings=measures)
        ratings = next(iter(measures.values()))
    else:
        ratings = replace(measures[FIRST], notes=notes)
    scenarios = [
        Scenario(dict(zip(questionnaire.factors, case.levels, strict=True)), _text(case))
        for case in questionnaire.cases
    ]
    return Study(
        ratings,
        title=title,
        summary=_PACED_NOTE if results.programme.paced else "",
        question=questionnaire.question,
        scenarios=scenarios_in(ratings, scenarios),
        findings=outline(ratings),
        is_outline=True,
        comments=_comments({name: rounds[name] for name in measures}, was_asked_again),
    )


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
