"""One HTML file that needs no server and no network. The template escapes all text."""

import platform
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fairdash.analyses.analysis import Result
from fairdash.analyses.registry import citations_for
from fairdash.analyses.scripts import version_of
from fairdash.analyses.standard import AnalysisOptions, overview, run_or_explain, standard_tests
from fairdash.charts.chart import SCRIPTS, Chart
from fairdash.findings.appendix import Paragraph
from fairdash.findings.evidence import GetEvidence, evidence_sharing_fits
from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import Study
from fairdash.locations import plotly_script
from fairdash.ratings.table import Ratings
from fairdash.stats.strata import strata
from fairdash.wording.columns import column_heading
from fairdash.wording.numbers import column_text, listed
from fairdash.wording.prose import as_html, with_lead
from fairdash.wording.sizes import sample_size

_HERE = Path(__file__).parent
_PACKAGES = ("fairdash", "numpy", "scipy", "pandas", "pingouin", "plotly")


def study_report(study: Study, get_evidence: GetEvidence | None = None) -> str:
    """A report of a study's findings, as its first page shows them to readers."""
    get_evidence = get_evidence or evidence_sharing_fits()
    study = readers_copy(study)
    all_evidence = [get_evidence(finding, study.ratings) for finding in study.findings]
    findings = [
        (evidence.with_computed_text(finding), evidence)
        for finding, evidence in zip(study.findings, all_evidence, strict=True)
    ]
    ratings = None if study.has_published_findings else study.ratings
    return _render(study, findings=findings, ratings=ratings)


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
    citation = "\n\n".join(citations_for(ratings))
    study = Study(ratings, title=title, citation=citation, findings=[])
    return _render(study, ratings=ratings, results=results, opened=opened)


def _render(study: Study, **values: Any) -> str:
    templates = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["chart"] = lambda value: isinstance(value, Chart)
    templates.tests["paragraph"] = lambda value: isinstance(value, Paragraph)
    templates.filters |= {
        "cells": _cells,
        "heading": column_heading,
        "prose": as_html,
        "listed": listed,
    }
    templates.globals |= {"with_lead": with_lead, "sample_size": sample_size}
    return templates.get_template("report.html.jinja").render(
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (plotly_script(), *SCRIPTS, _HERE / "report.js")
        ],
        today=date.today(),
        versions=[f"Python {platform.python_version()}", *map(version_of, _PACKAGES)],
        study=study,
        **{"findings": [], "results": {}, "ratings": None, **values},
    )


def _cells(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(column_text(table[name]) for name in table), strict=True))
