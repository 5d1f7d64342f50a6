"""What a new study starts with: a title, findings to go through, and its scenarios' texts."""

import re
from collections import Counter
from contextlib import suppress
from itertools import combinations
from os.path import commonprefix
from pathlib import PurePath

import numpy as np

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

_SHORTEST_QUESTION, _SHORTEST_SCENARIO = 4, 8  # words; a heading with fewer is only a name


def title_for(ratings: Ratings | None) -> str:
    name = ratings.origin.name.partition(", rated for ")[0] if ratings else ""
    words = re.sub(r"[\s_-]+", " ", re.sub(r"\.\w{2,8}$", "", PurePath(name).name)).strip()[:100]
    return words[:1].upper() + words[1:] or "A new study"


def outline(ratings: Ratings) -> list[Finding]:
    """Who took part, the heatmap, and each term of the design's model, before any is worked out."""
    model_kind = model_for(ratings)
    found = [_finding(Participants(), ratings)]
    try:
        found.append(_finding(overview(ratings, None)[0], ratings))
        factors = model_kind.usual(ratings)[0]
    except InputError:  # there is nothing to compare
        return found
    for size in (1, 2, 3):
        for term in combinations(factors, size):
            model = model_kind(
                factors=factors,
                by=None,
                model="design",
                of=EVERY_CELL if size == 3 else term[0],
                within=term[1] if size == 2 else None,
            )
            found.append(_finding(model, ratings, term))
    return found


def _finding(analysis: Analysis, ratings: Ratings, term: tuple[str, ...] = ()) -> Finding:
    """With every default spelt out, as on a page, so that a new wave cannot move one."""
    with suppress(InputError):  # the finding will say so itself
        analysis = replayed(analysis, ratings)
    return Finding(analysis, measure=ratings.measure, term=term)


def wording_in(imported: Imported) -> tuple[str, list[Scenario]]:
    """The question and the scenarios, as far as the export's headings spell them out."""
    ratings, columns = imported.ratings, imported.roles.columns
    ats, first = np.unique(imported.ats, return_index=True)
    headings = [columns[at].heading for at in ats]
    commonest, count = Counter(headings).most_common(1)[0]
    stem = commonest if 2 * count > len(headings) else _shared_question(headings)
    question = stem * (len(stem.split()) >= _SHORTEST_QUESTION)
    if count > 1 or len(headings) == 1:
        return as_typed(question)[:LONGEST_TEXT], []
    column = np.searchsorted(ats, imported.ats)
    naming = [
        factor
        for factor in ratings.factors
        if factor not in ratings.traits
        and (ratings.codes(factor) == ratings.codes(factor)[first][column]).all()
        and ratings.codes(factor).min() >= 0
        and ratings.levels(factor)[1:]
    ]
    names = [tuple(ratings.frame[f].iloc[row] for f in naming) for row in first]
    if len(set(names)) < len(names):
        return as_typed(question)[:LONGEST_TEXT], []
    return as_typed(question)[:LONGEST_TEXT], [
        Scenario(dict(zip(naming, name, strict=True)), as_typed(heading)[:LONGEST_TEXT])
        for name, heading in zip(names, headings, strict=True)
        if len(heading.removeprefix(question).split()) >= _SHORTEST_SCENARIO and heading not in name
    ]


def _shared_question(headings: list[str]) -> str:
    """A grid's headings each start with it."""
    start = commonprefix(headings)  # noqa: RUF071
    return start[: start.rfind("?") + 1]
