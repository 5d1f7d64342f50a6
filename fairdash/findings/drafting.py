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
from fairdash.analyses.standard import overview
from fairdash.errors import InputError
from fairdash.findings.finding import Finding
from fairdash.findings.replay import replayed
from fairdash.findings.scenarios import LONGEST_TEXT, Scenario
from fairdash.importing.building.tidying import Imported
from fairdash.ratings.table import Ratings
from fairdash.wording.prose import as_typed

# These are numbers of words. A shorter heading is only a column's name.
_SHORTEST_QUESTION = 4
_SHORTEST_SCENARIO = 8


def title_for(ratings: Ratings | None) -> str:
    """A title made from the name of the ratings' file, so "pilot_2.csv" gives "Pilot 2"."""
    source = ratings.origin.name.partition(", rated for ")[0] if ratings else ""
    stem = re.sub(r"\.\w{2,8}$", "", PurePath(source).name)
    words = re.sub(r"[\s_-]+", " ", stem).strip()[:100]
    return words[0].upper() + words[1:] if words else "A new study"


def outline(ratings: Ratings) -> list[Finding]:
    """The findings of a draft: who took part, the heatmap, and each term of the design's model.

    Nothing is computed here, so the findings have no text yet.
    """
    model_kind = model_for(ratings)
    findings = [_finding(Participants(), ratings)]
    try:
        findings.append(_finding(overview(ratings, None)[0], ratings))
        factors = model_kind.default_factors(ratings)[0]
    except InputError:  # The ratings have no factor to compare.
        return findings
    for size in (1, 2, 3):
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
