"""A report of some results, as one HTML file that needs no server and no network."""

from collections.abc import Mapping
from dataclasses import replace

from fairdash.analyses.analysis import Result
from fairdash.analyses.registry import citations_for
from fairdash.analyses.standard import AnalysisOptions, overview, run_or_explain, standard_tests
from fairdash.findings.drafting import title_for
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.ratings.table import Ratings
from fairdash.report.templates import whole_page
from fairdash.stats.strata import strata


def ratings_report(ratings: Ratings, asked: AnalysisOptions | None = None, title: str = "") -> str:
    """A report of the standard analyses of the readers' copy of the ratings."""
    ratings = for_readers(ratings)
    asked = asked or AnalysisOptions()
    tests, by = standard_tests(ratings, asked)
    parts = strata(ratings, by)
    overview_factors = list(dict.fromkeys(asked.factors or ()))
    if overview_factors and by and by not in overview_factors:
        overview_factors.append(by)
    results = {
        analysis.heading: run_or_explain(analysis, ratings)
        for analysis in overview(ratings, overview_factors)
    }
    for level, part in parts.items():
        for analysis in tests:
            heading = f"{analysis.heading}: {by} {level}" if by else analysis.heading
            results[heading] = run_or_explain(analysis, part)
    return results_report(ratings.complete([by]) if by else ratings, results, title=title)


def view_report(
    heading: str, result: Result, cell: str | None, detail: tuple[str, str] | None, title: str
) -> str:
    """A report of one view, as it is on the screen.

    `cell` is the key of the chosen cell. `detail` is the key of the open detail, with the name of
    the choice that it shows.
    """
    key, which = detail or ("", "")
    if key in result.details and which in result.details[key].choices:
        result = replace(
            result, details={**result.details, key: result.details[key].choices[which]}
        )
    shown = {heading: result}
    if result.picks and cell in result.picks.keys:
        shown["The chosen cell"] = result.picks.result(result.picks.keys.index(cell))
    return results_report(result.ratings, shown, key, title)


def results_report(
    ratings: Ratings, results: Mapping[str, Result], opened: str | None = None, title: str = ""
) -> str:
    """A report with a section for each result. `results` is keyed by heading.

    Every table is folded away, except that of the detail whose key is `opened`.
    """
    # A view of a paper's printed numbers shows nothing of the ratings that it was asked of.
    first = next(iter(results.values())).origin
    is_published = first.kind == "Published"
    return whole_page(
        "report.html.jinja",
        title=title or (first.name if is_published else title_for(ratings)),
        ratings=None if is_published else ratings,
        results=results,
        opened=opened,
        citation="\n\n".join(citations_for(ratings)),
    )
