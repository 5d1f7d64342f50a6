"""`read_ratings`: one or more files to Ratings."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

from fairdash.errors import InputError
from fairdash.importing.building.tidying import tidy
from fairdash.importing.cleaning.impossible_numbers import require_settled
from fairdash.importing.cleaning.one_hot import gathered
from fairdash.importing.combining import as_one
from fairdash.importing.files.loading import Hints, Source, load_table, read_file
from fairdash.importing.files.sheets import DOUBTFUL
from fairdash.importing.proposal import worked_out
from fairdash.importing.roles.assignment import find_roles
from fairdash.importing.roles.doubts import require_sure
from fairdash.importing.scales.answers import MAX_RATINGS, require_few_enough
from fairdash.importing.settings.import_settings import Column, ImportSettings
from fairdash.importing.settings.question_matching import require_same_questions
from fairdash.ratings.table import Ratings
from fairdash.ratings.vocabulary import is_answer
from fairdash.tables.table import Table
from fairdash.tables.text import as_text


def read_ratings(
    source: Source | Sequence[Source],
    participant: Column | Literal[False] | None = None,
    rating: Column | None = None,
    items: Iterable[Column] | None = None,
    scale: Iterable[object] | None = None,
    missing: Iterable[object] | None = None,
    *,
    design: Iterable[Column] | None = None,
    sampled: Iterable[Column] | None = None,
    settings: str | os.PathLike[str] | None = None,
    **more: Any,
) -> Ratings:
    """Read a survey export, a tidy table or a DataFrame; or a list of them, one for each condition.

    A long file has a `rating` column, and a wide one has `items`, by name or zero-based position.
    `scale` lists the labels or codes from low to high, and `missing` those that are off it.
    `design` names the factors that the study varied, and `sampled` the items that stand for others
    like them. Without these, the result's `design` is a proposal.
    `settings` is a file saved from the Data page; arguments override it. `docs/your-data.md` lists
    the further keyword arguments. Where it is unsure of a column, it raises an `InputError` that
    says what to add. Whatever was assumed or left out is in the result's `notes`.
    """
    given = dict(
        participant=participant, rating=rating, items=items, scale=scale, missing=missing, **more
    )
    given |= {"design": design, "sampled": sampled}
    given = {name: value for name, value in given.items() if value is not None}
    stored = vars(ImportSettings.from_json(read_file(Path(settings)))) if settings else {}
    if given.keys() & {"rating", "items", "measures", "split"}:
        stored |= dict.fromkeys(["item_factors", "design", "sampled"])
    if given.keys() & {"factors", "design"}:
        stored |= dict.fromkeys(["design", "sampled"])
    if given.keys() & {"rating", "items", "measures"}:
        stored |= dict.fromkeys(["rating", "items", "measures", "measure"])
    if given.keys() & {
        "participant",
        "rating",
        "items",
        "measures",
        "factors",
        "covariates",
        "comments",
    }:
        stored["roles"] = None
    chosen = ImportSettings.of(stored | given)
    sources = source if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    if not sources:
        raise InputError("The list of files is empty. Give at least one.")
    table = as_one([load_table(one, hints(chosen)) for one in sources], chosen)
    if settings and not given.keys() & {"rating", "items", "measures", "split", "item_factors"}:
        require_same_questions(table, ImportSettings.of(stored))
    reading = worked_out(table, chosen)
    require_sure(reading.roles, chosen)
    require_settled(reading.table, reading.blanked, chosen)
    return tidy(reading).ratings


def hints(settings: ImportSettings) -> Hints:
    named = {as_text(v).casefold() for v in (*(settings.scale or ()), *(settings.missing or ()))}

    def worth(table: Table, share: float) -> int:
        roles = find_roles(gathered(table), settings)
        lead = next(iter(roles.measures.values()), [])
        sure = settings.names_the_ratings or any(roles.verdicts[at].sure for at in lead)
        given = [roles.columns[at] for at in lead]
        # A codebook lists each answer once.
        is_list = (
            len(given) == 1 and given[0].once == given[0].filled > 2 and roles.participant is None
        )
        count = 0 if is_list else round(sum(column.filled for column in given) / share)
        return count if sure else min(count, DOUBTFUL)

    def require_few(estimate: int) -> None:
        if estimate > 1.2 * MAX_RATINGS and not settings.rows:  # well past any error in it
            require_few_enough(round(estimate, 2 - len(str(estimate))), "about ")

    return Hints(
        settings.sheet,
        settings.encoding,
        lambda cell: cell.casefold() in named or is_answer(cell),
        worth,
        require_few,
    )
