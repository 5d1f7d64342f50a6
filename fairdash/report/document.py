"""Builds one HTML file that needs no server and no network. All text is escaped here."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from plotly.offline import get_plotlyjs

from fairdash.charts.chart import SCRIPTS, Chart
from fairdash.origin import Origin
from fairdash.report.reproduce import Recipe
from fairdash.wording.numbers import is_p_column, p_number

_MOST_ROWS = 500
# Nothing but what is in the file may load.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


class Document:
    def __init__(self, title: str) -> None:
        self._title = title
        self._parts = [f"<h1>{escape(title)}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def paragraph(self, text: str, lead: str = "") -> None:
        self._parts.append(f"<p>{f'<b>{escape(lead)}</b> ' if lead else ''}{escape(text)}</p>")

    def sentences(self, lines: Iterable[str]) -> None:
        if items := "".join(f"<li>{escape(line)}</li>" for line in lines):
            self._parts.append(f"<ul>{items}</ul>")

    def chart(self, chart: Chart) -> None:
        self._parts.append(
            f'<figure data-figure="{escape(chart.figure_json)}" '
            f'data-about="{escape(json.dumps(chart.about))}">'
            f"<h3>{escape(chart.title)} {_badge(chart.origin)}</h3><p>{escape(chart.subtitle)}</p>"
            f'<div class="plot" role="img" aria-label="{escape(chart.title)}"></div>'
            f"<figcaption>{escape(str(chart.origin))} <button>PNG</button> "
            "<button>SVG</button></figcaption></figure><details><summary>The "
            f"numbers</summary>{_table(chart.table)}</details>"
        )

    def table(self, caption: str, table: pd.DataFrame, origin: Origin) -> None:
        self._parts.append(f"<h3>{escape(caption)} {_badge(origin)}</h3>{_table(table)}")

    def recipe(self, recipe: Recipe) -> None:
        self.paragraph(recipe.methods, "Methods.")
        for language, code in (("Python", recipe.python), ("R", recipe.r)):
            summary = f"<summary>Repeat it in {language}, from the tidy table</summary>"
            self._parts.append(f"<details>{summary}<pre>{escape(code)}</pre></details>")

    def html(self) -> str:
        style, script = (
            _asset(Path(__file__).with_name(f"report.{kind}")) for kind in ("css", "js")
        )
        scripts = (get_plotlyjs(), "".join(map(_asset, SCRIPTS)) + script)
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            f'<link rel="icon" href="data:,"><title>{escape(self._title)}</title>'
            f"<style>{style}</style></head><body><main>{''.join(self._parts)}</main>"
            f"{''.join(f'<script>{source}</script>' for source in scripts)}</body></html>\n"
        )


def _badge(origin: Origin) -> str:
    return f'<span class="origin {origin.kind}">{origin.kind}</span>'


def _table(table: pd.DataFrame) -> str:
    p_columns: Any = {
        name: p_number for name in table.select_dtypes("float").columns if is_p_column(name)
    }
    with pd.option_context("display.max_colwidth", None):
        shown = table[:_MOST_ROWS].to_html(
            index=False,
            border=0,
            na_rep="–",
            float_format=_number,
            formatters=p_columns,
        )
    rest = (
        f"<p>The first {_MOST_ROWS} of {len(table):,} rows.</p>" if len(table) > _MOST_ROWS else ""
    )
    return f'<div class="table" tabindex="0">{shown}</div>{rest}'


def _number(value: float) -> str:
    return f"{value:.0f}" if value > 1 and value % 1 == 0 else f"{value:.3f}"


def _asset(path: Path) -> str:
    return path.read_text(encoding="utf-8")
