"""One HTML file that needs no server and no network. The template escapes all text."""

import platform
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fairdash.analyses.analysis import Result
from fairdash.analyses.scripts import version_of
from fairdash.catalogue import Asked, attempt, overview, standard_tests
from fairdash.charts.chart import SCRIPTS, Chart, Listing
from fairdash.locations import plotly_script
from fairdash.ratings.table import Ratings
from fairdash.stats.strata import strata
from fairdash.studies import published
from fairdash.studies.charts.findings import demographics
from fairdash.studies.charts.notions import accuracy_gap
from fairdash.studies.story import STORY
from fairdash.studies.wording import findings, notions
from fairdash.wording.numbers import column_text, sample_size

_HERE = Path(__file__).parent
_PACKAGES = ("fairdash", "numpy", "scipy", "pandas", "pingouin", "plotly")


def findings_report() -> str:
    printed = {"Term tests": "terms", "Similar against dissimilar grades": "wilcoxon"}
    papers = {
        "story": [(words(), chart()) for words, chart in STORY.values()],
        "rankings": findings,
        "notions": notions,
        "demographics": demographics(),
        "accuracy_gap": accuracy_gap(),
        "tables": {
            name: Listing("", published.as_printed(file), published.ranking_origin(name))
            for name, file in printed.items()
        }
        | {"Misprints": Listing("", *published.misprints())},
    }
    return _render(title="How people judge algorithmic fairness", papers=papers, cites_papers=True)


def ratings_report(ratings: Ratings, asked: Asked | None = None) -> str:
    asked = asked or Asked.as_on_the_page(ratings)
    factors, (tests, by) = asked.factors, standard_tests(ratings, asked)
    parts = strata(ratings, by)
    shown = list(dict.fromkeys([*factors, *filter(None, [by])])) if factors else None
    results = {
        analysis.heading: attempt(analysis, ratings) for analysis in overview(ratings, shown)
    }
    for level, part in parts.items():
        for analysis in tests:
            results[analysis.heading + f": {by} {level}" * bool(by)] = attempt(analysis, part)
    return results_report(ratings.complete([by]) if by else ratings, results)


def results_report(
    ratings: Ratings, results: Mapping[str, Result], opened: str | None = None
) -> str:
    """`results` are by their headings. Tables are folded away, but for the detail `opened`."""
    cites = set(published.CELL) <= set(ratings.factors)  # a view may then quote the 2024 paper
    size = sample_size(len(ratings), ratings.participants)
    return _render(
        title=f"Ratings: {ratings.origin.name}",
        ratings=ratings,
        size=size,
        results=results,
        opened=opened,
        cites_papers=cites,
    )


def _render(**values: Any) -> str:
    templates = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["chart"] = lambda value: isinstance(value, Chart)
    templates.filters["cells"] = _cells
    return templates.get_template("report.html.jinja").render(
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (plotly_script(), *SCRIPTS, _HERE / "report.js")
        ],
        today=date.today(),
        versions=[f"Python {platform.python_version()}", *map(version_of, _PACKAGES)],
        published=published,
        **values,
    )


def _cells(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(column_text(table[name]) for name in table), strict=True))
