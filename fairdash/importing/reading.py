"""`read_ratings`, which turns one or more files into `Ratings`.

The importer takes these steps, in this order. The Data page takes the same ones (`ui/data/draft`).

1. Load each file as a `Table` of text (`files.loading`). The other modules in `files` handle the
   formats and encodings, pick a sheet, and find the header.
2. Combine the tables into one (`combining`). Responses are stacked, lookup tables are joined by
   id, and a question with a column for each answer becomes one column (`cleaning.one_hot`).
3. If there are saved settings, check that the file still asks the questions that they were saved
   for (`settings.question_matching`).
4. Make an `ImportPlan`, which adds a proposal for everything that the author's `ImportSettings`
   leave open (`proposal`):
   - select rows and recode answers (`cleaning.preparing`);
   - give each column a role, such as participant, rating or factor (`roles.assignment`), with the
     help of what is known about each survey platform (`platforms`);
   - recognise scales of several items, sliders and choices (`roles.proposed_kinds`);
   - in a wide file, read each rating column's factor levels from its heading (`design.items`).
5. Stop and ask if a role is doubtful (`roles.doubts`), or if a covariate has an impossible number
   (`cleaning.impossible_numbers`). The Data page asks on its card instead.
6. Build the ratings (`building.tidying`):
   - leave out previews, failed attention checks and the like (`cleaning.exclusions`);
   - find each measure's scale, and place the answers on it (`scales.answers`);
   - take the mean of each scale's items (`building.composites`);
   - make a row for each rating, with its participant and factors (`building.rating_frame`);
   - apply the design that the author stated, or propose one (`design.design_proposal`).

The Data page can then save the plan as settings that repeat the import (`settings.saving`).

Throughout, a `position` is a column's index in the table. A long file has a row for each rating,
and a wide file has a column for each rated item. A grid is a survey question with several rows,
which is exported as several columns.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from fairdash.errors import InputError
from fairdash.importing.building.tidying import build_ratings
from fairdash.importing.cleaning.impossible_numbers import require_settled
from fairdash.importing.cleaning.one_hot import gather_one_hot
from fairdash.importing.combining import combine_tables
from fairdash.importing.files.loading import Hints, Source, load_table, read_file
from fairdash.importing.files.sheets import DOUBTFUL
from fairdash.importing.proposal import plan_import
from fairdash.importing.roles.assignment import find_roles
from fairdash.importing.roles.doubts import require_sure
from fairdash.importing.scales.answers import MAX_RATINGS, require_few_enough
from fairdash.importing.settings.import_settings import Column, ImportSettings, Measure
from fairdash.importing.settings.question_matching import require_same_questions
from fairdash.ratings.table import Kind, Ratings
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
    kind: Kind | None = None,
    composites: Mapping[str, Iterable[Column]] | None = None,
    reverse: Iterable[Column] | None = None,
    options: Column | None = None,
    design: Iterable[Column] | None = None,
    sampled: Iterable[Column] | None = None,
    settings: str | os.PathLike[str] | None = None,
    **more: Any,
) -> Ratings:
    """Read a survey export, a tidy table or a DataFrame; or a list of them, one for each condition.

    A long file has a `rating` column, and a wide one has `items`, by name or zero-based position.
    `scale` lists the labels or codes from low to high, and `missing` those that are off it.
    `kind` is "ordinal", "continuous" or "choice", and a continuous `scale` is its two ends.
    `composites` gives the columns of each scale of several items, and `reverse` those that run the
    other way. `options` is the column of options, if a choice has a row for each.
    `design` names the factors that the study varied, and `sampled` the items that stand for others
    like them. Without these, the result's `design` is a proposal.
    `settings` is a file saved from the Data page; arguments override it. `docs/import-settings.md`
    lists the further keyword arguments.

    Where it is unsure of a column, it raises an `InputError` that says what to add.
    Whatever was assumed or left out is in the result's `notes`.
    """
    arguments = dict(
        participant=participant, rating=rating, items=items, scale=scale, missing=missing, **more
    )
    arguments |= {"kind": kind, "composites": composites, "reverse": reverse, "options": options}
    arguments |= {"design": design, "sampled": sampled}
    given = {name: value for name, value in arguments.items() if value is not None}
    stored = vars(ImportSettings.from_json(read_file(Path(settings)))) if settings else {}
    stored = _without_overridden(stored, set(given))
    chosen = ImportSettings.of(stored | given)
    sources = source if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    if not sources:
        raise InputError("The list of files is empty. Give at least one.")
    table = combine_tables([load_table(file, hints(chosen)) for file in sources], chosen)
    if settings and not given.keys() & {"rating", "items", "measures", "split", "item_factors"}:
        require_same_questions(table, ImportSettings.of(stored))
    plan = plan_import(table, chosen)
    require_sure(plan.roles, chosen)
    if plan.question and not chosen.names_the_ratings:
        raise InputError(plan.question)
    require_settled(plan.table, plan.blanked, chosen)
    return build_ratings(plan).ratings


def _without_overridden(stored: dict[str, Any], given: set[str]) -> dict[str, Any]:
    """Clear the saved settings that no longer apply once the `given` arguments override others."""
    rating_columns = {"rating", "items", "measures"}
    cleared = []
    if given & {*rating_columns, "split"}:
        cleared += ["item_factors", "design", "sampled"]
    if given & {"factors", "design"}:
        cleared += ["design", "sampled"]
    if given & rating_columns:
        cleared += [*rating_columns, "measure"]
    if given & {*rating_columns, "participant", "factors", "covariates", "comments"}:
        cleared.append("roles")
    if "kind" in given and stored.get("measures") and not given & rating_columns:
        stored = stored | {"measures": _without_main_scale(stored["measures"], stored["measure"])}
    return stored | dict.fromkeys(cleared)


def _without_main_scale(measures: Mapping[str, Measure], main: str | None) -> dict[str, Measure]:
    """Forget the main measure's saved scale, which was for another kind of answer."""
    main = main if main in measures else next(iter(measures))
    return {
        name: replace(measure, scale=None) if name == main else measure
        for name, measure in measures.items()
    }


def hints(settings: ImportSettings) -> Hints:
    """Give the file loader what it needs to know about ratings to find a header and a sheet."""
    stated_answers = {
        as_text(answer).casefold()
        for answer in (*(settings.scale or ()), *(settings.missing or ()))
    }

    def count_ratings(table: Table, share: float) -> int:
        roles = find_roles(gather_one_hot(table), settings)
        primary = next(iter(roles.measures.values()), [])
        columns = [roles.columns[position] for position in primary]
        lists_each_answer_once = all(c.filled > 2 and c.single_answers == c.filled for c in columns)
        if len(columns) == 1 and lists_each_answer_once and roles.participant is None:
            return 0  # The sheet is a codebook.
        count = round(sum(column.filled for column in columns) / share)
        is_sure = settings.names_the_ratings or any(
            roles.decisions[position].is_sure for position in primary
        )
        return count if is_sure else min(count, DOUBTFUL)

    def require_few(estimate: int) -> None:
        # The margin of a fifth allows for any error in the estimate.
        if estimate > 1.2 * MAX_RATINGS and not settings.rows:
            to_two_digits = round(estimate, 2 - len(str(estimate)))
            require_few_enough(to_two_digits, "about ")

    return Hints(
        settings.sheet,
        settings.encoding,
        lambda cell: cell.casefold() in stated_answers or is_answer(cell),
        count_ratings,
        require_few,
    )
