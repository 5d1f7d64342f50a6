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
from fairdash.analyses.standard import Asked, attempt, overview, standard_tests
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
from fairdash.wording.numbers import column_text, listed, sample_size
from fairdash.wording.prose import as_html, with_lead

_HERE = Path(__file__).parent
_PACKAGES = ("fairdash", "numpy", "scipy", "pandas", "pingouin", "plotly")


def study_report(study: Study, get_evidence: GetEvidence | None = None) -> str:
    """Its findings, as the first page tells them."""
    get_evidence = get_evidence or evidence_sharing_fits()
    study = readers_copy(study)
    evidence = [get_evidence(finding, study.ratings) for finding in study.findings]
    findings = [
        (found.worded(finding), found)
        for finding, found in zip(study.findings, evidence, strict=True)
    ]
    ratings = None if study.has_published_findings else study.ratings
    return _render(study, findings=findings, ratings=ratings)


def ratings_report(ratings: Ratings, asked: Asked | None = None, title: str = "") -> str:
    """The standard analyses, in full."""
    ratings = for_readers(ratings)
    asked = asked or Asked()
    factors, (tests, by) = asked.factors, standard_tests(ratings, asked)
    whole = ratings.complete([by]) if by else ratings
    parts = strata(ratings, by)
    shown = list(dict.fromkeys([*factors, *filter(None, [by])])) if factors else None
    results = {
        analysis.heading: attempt(analysis, ratings) for analysis in overview(ratings, shown)
    }
    for level, part in parts.items():
        for analysis in tests:
            results[analysis.heading + f": {by} {level}" * bool(by)] = attempt(analysis, part)
    return results_report(whole, results, title=title)


def view_report(
    heading: str, result: Result, cell: str | None, detail: tuple[str, str] | None, title: str
) -> str:
    """One view, with the cell or the detail (its key, and which of its choices) that is on show."""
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
    """`results` are by their headings. Tables are folded away, but for the detail `opened`."""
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
