"""What a new study starts with: a title, findings to go through, and its scenarios' texts."""

import re
from collections import Counter
from contextlib import suppress
from itertools import combinations
from os.path import commonprefix
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.model import EVERY_CELL
from fairdash.analyses.participants import Participants
from fairdash.analyses.registry import model_for
from fairdash.analyses.scale_items import ScaleItems
from fairdash.errors import InputError
from fairdash.findings.finding import MOST_FINDINGS, Finding
from fairdash.findings.measures import every_measure, is_mixed
from fairdash.findings.replay import replayed
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario
from fairdash.importing.building.tidying import Imported
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.models.spec import MAX_FACTORS
from fairdash.wording.prose import as_typed

# These are numbers of words. A shorter heading is only a column's name.
_SHORTEST_QUESTION = 4
_SHORTEST_SCENARIO = 8
_MOST_FURTHER_MEASURES = 4


def title_for(ratings: Ratings | None) -> str:
    """A title made from the name of the ratings' file, so "pilot_2.csv" gives "Pilot 2"."""
    source = ratings.origin.name.partition(", rated for ")[0] if ratings else ""
    stem = re.sub(r"\.\w{2,8}$", "", PurePath(source).name)
    words = re.sub(r"[\s_-]+", " ", stem).strip()[:100]
    return words[0].upper() + words[1:] if words else "A new study"


def outline(ratings: Ratings) -> list[Finding]:
    """A finding for each term of the design's model, then for any scale, and for who took part.

    The terms are those of the measure that the study opens on, and then of a few others. Nothing is
    computed here, so the findings have no text yet. `arranging.arranged` makes a draft of them.
    """
    measures = [ratings, *_further_measures(ratings)]
    findings = []
    for measure in measures:
        with suppress(InputError):  # The ratings have no factor to compare.
            findings += _terms(measure, with_interactions=measure is ratings)
    for measure in measures:
        findings += _reliability(measure)
    return [*findings[: MOST_FINDINGS - 1], _finding(Participants(), ratings)]


def _terms(ratings: Ratings, with_interactions: bool) -> list[Finding]:
    """Each term of the model. A choice, and a study of many factors, have only main effects."""
    model_kind = model_for(ratings)
    if ratings.kind == "choice" or len(default_factors(ratings)) > MAX_FACTORS:
        factors = model_kind.default_factors(ratings)[0]
        whole = _finding(model_kind(factors=factors, by=None, model="design"), ratings)
        return [Finding(whole.evidence, measure=whole.measure, term=(name,)) for name in factors]
    factors = model_kind.default_factors(ratings)[0]
    findings = []
    for size in (1, 2, 3) if with_interactions else (1,):
        for term in combinations(factors, size):
            model = model_kind(
                factors=factors,
                by=None,
                model="design",
                of=EVERY_CELL if size == 3 else term[0],
                within=term[1] if size == 2 else None,
            )
            findings.append(_finding(model, ratings, term))
    return findings


def _reliability(ratings: Ratings) -> list[Finding]:
    return [_finding(ScaleItems(), ratings)] if ratings.composite else []


def _further_measures(ratings: Ratings) -> list[Ratings]:
    """The first few other measures, without the single items of a scale.

    A survey of Likert items alone often has dozens, and none stands out, so it gets none.
    """
    if not is_mixed(ratings):
        return []
    measures = every_measure(ratings)
    items = [item for measure in measures if measure.composite for item in measure.composite.items]
    others = [
        measure
        for measure in measures[1:]
        if measure.kind != "ordinal" or measure.measure.partition(" (reversed in ")[0] not in items
    ]
    others.sort(key=lambda measure: measure.kind == "ordinal")
    return others[:_MOST_FURTHER_MEASURES]


def _finding(analysis: Analysis, ratings: Ratings, term: tuple[str, ...] = ()) -> Finding:
    """A finding that states every parameter, so that a new wave cannot change a default."""
    with suppress(InputError):  # The finding will show the error when it is computed.
        analysis = replayed(analysis, ratings)
    return Finding(analysis, measure=ratings.measure, term=term)


def wording_in(imported: Imported) -> tuple[str, list[Scenario]]:
    """The question and the scenarios' texts, if the export's column headings spell them out."""
    # For each rating, `imported.positions` holds the export column that it came from.
    positions, first_rows, column_of_row = np.unique(
        imported.positions, return_index=True, return_inverse=True
    )
    headings = [imported.roles.columns[position].heading for position in positions]
    commonest, count = Counter(headings).most_common(1)[0]
    question = commonest if count > len(headings) / 2 else _shared_question(headings)
    if len(question.split()) < _SHORTEST_QUESTION:
        question = ""

    scenarios = []
    if count == 1 and len(headings) > 1:
        levels_by_column = _levels_by_column(imported.ratings, first_rows, column_of_row)
        if len({tuple(levels.values()) for levels in levels_by_column}) == len(headings):
            for levels, heading in zip(levels_by_column, headings, strict=True):
                is_long = len(heading.removeprefix(question).split()) >= _SHORTEST_SCENARIO
                if is_long and heading not in levels.values():
                    scenarios.append(Scenario(levels, as_typed(heading)[:LONGEST_TEXT]))
    return as_typed(question)[:LONGEST_TEXT], scenarios


def _levels_by_column(
    ratings: Ratings, first_rows: NDArray[np.intp], column_of_row: NDArray[np.intp]
) -> list[dict[str, str]]:
    """For each column of the export, its level of every factor that is constant in each column."""
    factors = []
    for factor in ratings.factors:
        if factor in ratings.traits or len(ratings.levels(factor)) < 2:
            continue
        codes = ratings.codes(factor)
        has_no_blanks = codes.min() >= 0
        if has_no_blanks and (codes == codes[first_rows][column_of_row]).all():
            factors.append(factor)
    return [{factor: ratings.frame[factor].iloc[row] for factor in factors} for row in first_rows]


def _shared_question(headings: list[str]) -> str:
    """The question that all the headings start with, as those of a survey's grid do."""
    start = commonprefix(headings)  # noqa: RUF071
    return start[: start.rfind("?") + 1]
