"""The templates of every report. They escape all text."""

import json
import platform
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fairdash.analyses.scripts import version_of
from fairdash.charts.chart import SCRIPTS, Chart
from fairdash.findings.appendix import Paragraph
from fairdash.locations import plotly_script
from fairdash.wording.columns import column_heading
from fairdash.wording.numbers import column_text, listed
from fairdash.wording.prose import as_html, with_lead
from fairdash.wording.sizes import sample_size

FOLDER = Path(__file__).parent
_PACKAGES = ("fairdash", "numpy", "scipy", "pandas", "pingouin", "plotly")


def whole_page(template: str, *scripts: str, **values: Any) -> str:
    """Render a page, with plotly.js, the scripts that draw charts, and these scripts in it."""
    files = [plotly_script(), *SCRIPTS, *(FOLDER / name for name in ("report.js", *scripts))]
    page = _environment().get_template(template)
    return page.render(
        scripts=[path.read_text(encoding="utf-8") for path in files],
        today=date.today(),
        versions=[f"Python {platform.python_version()}", *map(version_of, _PACKAGES)],
        **values,
    )


def macro(template: str, name: str, *arguments: object) -> str:
    """The HTML that one of a template's macros gives."""
    return str(getattr(_environment().get_template(template).module, name)(*arguments))


def chart_data(chart: Chart) -> dict[str, Any]:
    """All that the page's script needs to draw a chart, and to save it as a picture."""
    return {**chart.about, "kind": chart.origin.kind, "figure": json.loads(chart.figure_json)}


def json_script(value: object, name: str = "") -> Markup:
    """A value as an inert <script> element. No text in it can end that element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c")
    id_attribute = f' id="{name}"' if name else ""
    return Markup(f'<script type="application/json"{id_attribute}>{text}</script>')


@cache
def _environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["chart"] = lambda value: isinstance(value, Chart)
    templates.tests["paragraph"] = lambda value: isinstance(value, Paragraph)
    templates.filters |= {
        "as_json": lambda chart: json_script(chart_data(chart)),
        "cells": _cells,
        "heading": column_heading,
        "prose": as_html,
        "listed": listed,
    }
    templates.globals |= {"with_lead": with_lead, "sample_size": sample_size}
    return templates


def _cells(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(column_text(table[name]) for name in table), strict=True))
