"""A room's ratings as a study, with the texts and labels that people saw."""

from dataclasses import replace

import pandas as pd

from fairdash.errors import InputError
from fairdash.ratings.privacy import CONTACT
from fairdash.ratings.table import Ratings
from fairdash.study.drafting import outline
from fairdash.study.scenarios import LONGEST_TEXT, Scenario, scenarios_in
from fairdash.study.study import Study
from fairdash.wording.prose import as_typed
from fairdash.workshop.questionnaire import Case
from fairdash.workshop.rankings import laid_out
from fairdash.workshop.results import RoomResults

FIRST, AGAIN = "first answers", "answers when asked again"
_PACED = (
    "The presenter paced the room, so everybody had the same order, and may have seen and "
    "discussed the results of earlier questions."
)


def as_study(results: RoomResults, title: str) -> Study:
    rated, first = results.programme.rated, results.ratings()
    if not rated or not first:
        raise InputError("Nobody has rated anything yet, so there is no study to make.")
    ratings = replace(first, notes=[_PACED] * results.programme.paced)
    if again := results.asked_again.ratings():
        # As measures of their own, so that no analysis pools them.
        both: dict[str, Ratings] = {}
        for name, one in {FIRST: first, AGAIN: again}.items():
            both[name] = replace(one, notes=[_PACED], measure=name, siblings=both)
        ratings = both[FIRST]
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
        comments=_comments(results),
    )


def _text(case: Case) -> str:
    if not (table := laid_out(case)):
        return case.text
    heading, *rows = (as_typed(", ".join(row)) for row in (table.heading, *table.rows))
    parts = [case.text, "\n".join([f"**{heading}**", *rows]), as_typed(table.totals)]
    return "\n\n".join(filter(None, parts))[:LONGEST_TEXT]


def _comments(results: RoomResults) -> pd.DataFrame | None:
    rows = results.rating_rows()
    if not (again := results.asked_again.rating_rows()).empty:
        rows = pd.concat([rows, again])
        rows.insert(1, "measure", [FIRST] * (len(rows) - len(again)) + [AGAIN] * len(again), True)
    comment = rows.columns[-1]
    rows = rows[rows[comment] != ""].reset_index(drop=True)
    rows[comment] = [CONTACT.sub("[removed]", text) for text in rows[comment]]
    rows.insert(1, "rating", rows.pop("rating"))
    return rows if len(rows) else None
