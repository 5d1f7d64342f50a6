"""A room's ratings as a study, with the texts and labels that people saw."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fairdash.errors import InputError
from fairdash.findings.drafting import outline
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario, scenarios_in
from fairdash.findings.study import Study
from fairdash.importing.roles.privacy import CONTACT
from fairdash.rooms.questionnaire import Case
from fairdash.rooms.rankings import laid_out
from fairdash.rooms.results import RoomResults
from fairdash.wording.prose import as_typed

FIRST, AGAIN = "first answers", "answers when asked again"
_PACED = (
    "The presenter paced the room, so everybody had the same order, and may have seen and "
    "discussed the results of earlier questions."
)


def as_study(results: RoomResults, title: str) -> Study:
    rounds = {
        {1: FIRST, 2: AGAIN}.get(at, f"answers in round {at}"): one
        for at, one in results.by_round().items()
    }
    notes = [_PACED] * results.programme.paced
    measures = {name: found for name, one in rounds.items() if (found := one.ratings())}
    if not (rated := results.programme.rated) or not measures:
        raise InputError("Nobody has rated anything yet, so there is no study to make.")
    if is_repeated := list(measures) != [FIRST]:  # so that no analysis pools the rounds
        for name, found in measures.items():
            measures[name] = replace(found, notes=notes, measure=name, siblings=measures)
        ratings = next(iter(measures.values()))
    else:
        ratings = replace(measures[FIRST], notes=notes)
    scenarios = [
        Scenario(dict(zip(rated.factors, case.levels, strict=True)), _text(case))
        for case in rated.cases
    ]
    return Study(
        ratings,
        title=title,
        summary=_PACED * results.programme.paced,
        question=rated.question,
        scenarios=scenarios_in(ratings, scenarios),
        findings=outline(ratings),
        comments=_comments({name: rounds[name] for name in measures}, is_repeated),
    )


def _text(case: Case) -> str:
    if not (table := laid_out(case)):
        return case.text
    heading, *rows = (as_typed(", ".join(row)) for row in (table.heading, *table.rows))
    parts = [case.text, "\n".join([f"**{heading}**", *rows]), as_typed(table.totals)]
    return "\n\n".join(filter(None, parts))[:LONGEST_TEXT]


def _comments(rounds: Mapping[str, RoomResults], is_repeated: bool) -> pd.DataFrame | None:
    rows = pd.concat({name: one.rating_rows() for name, one in rounds.items()})
    if is_repeated:
        rows.insert(1, "measure", rows.index.get_level_values(0), True)
    comment = rows.columns[-1]
    rows = rows[rows[comment] != ""].reset_index(drop=True)
    rows[comment] = [CONTACT.sub("[removed]", text) for text in rows[comment]]
    rows.insert(1, "rating", rows.pop("rating"))
    return rows if len(rows) else None
