"""Works out a study's views beforehand, so that the file's script has only to show them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from fairdash import progress
from fairdash.analyses.analysis import Result
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.standard import run_or_explain
from fairdash.findings.finding import Finding
from fairdash.findings.scenarios import Scenario, scenarios_in
from fairdash.ratings.table import Ratings
from fairdash.report.templates import chart_data, json_script, macro
from fairdash.report.view_plan import MOST_MODELLED_MEASURES, View, planned_views
from fairdash.wording.labels import cell_name
from fairdash.wording.numbers import counted, listed_in_quotes
from fairdash.wording.prose import as_html

MOST_VIEWS = 250
MOST_BYTES = 4_000_000  # With plotly.js and the findings, the file then stays under 10 MB.
_TABLES = ("terms", "contrasts")
_PARTS = "parts.html.jinja"


@dataclass
class Views:
    """The views that fit within the limits. Each view, and each part of one, is a JSON script."""

    scenarios: Sequence[Scenario]
    index: list[dict[str, Any]] = field(default_factory=list)
    scripts: list[Markup] = field(default_factory=list)
    left_out: list[View] = field(default_factory=list)
    unmodelled: list[str] = field(default_factory=list)  # The measures that got no model.
    _kept: list[View] = field(default_factory=list)
    _numbers: dict[Hashable, int] = field(default_factory=dict)  # Of the parts that views share.
    _bytes: int = 0

    @classmethod
    def of(cls, ratings: Ratings | None, scenarios: Sequence[Scenario]) -> "Views":
        views = cls(scenarios)
        for view in planned_views(ratings) if ratings else ():
            if views.left_out or len(views.index) == MOST_VIEWS:
                views.left_out.append(view)
                continue
            with progress.stage(f"Working out view {len(views.index) + 1}"):
                # The last result is still held during this call, so this view can use its fit.
                result = run_or_explain(view.analysis, view.ratings)
            views._add(view, result)
        if ratings:
            others = [name for name in ratings.measures if name != ratings.measure]
            views.unmodelled = others[MOST_MODELLED_MEASURES - 1 :]
        return views

    @property
    def pages(self) -> list[str]:
        return list(dict.fromkeys(entry["page"] for entry in self.index))

    def address_for(self, finding: Finding) -> str:
        """The address of the view that is nearest to a finding's own, or ""."""
        for view, entry in zip(self._kept, self.index, strict=True):
            is_its_measure = finding.measure in ("", view.ratings.measure)
            if not is_its_measure or type(view.analysis) is not type(finding.evidence):
                continue
            compared = view.choices.get("Compare")
            if len(finding.term) != 1 or compared not in view.ratings.factors:
                return str(entry["address"])
            if compared == finding.term[0]:
                return str(entry["address"])
        return ""

    @property
    def statement(self) -> str:
        """Says what the file holds, and what it leaves out."""
        text = f"This file holds {counted(len(self.index), 'view')}, worked out beforehand. "
        if self.left_out:
            text += (
                f"It is limited to {MOST_VIEWS} views or {MOST_BYTES / 1e6:g} MB of them, so it "
                f"leaves out {len(self.left_out):,} more: {self._kinds_left_out()}. "
            )
        if self.unmodelled:
            text += f"It has no group letters for {counted(len(self.unmodelled), 'measure')}. "
        return text + "A filter keeps one level at a time. The dashboard has every other view."

    def _kinds_left_out(self) -> str:
        kinds: Counter[str] = Counter()
        for view in self.left_out:
            if not isinstance(view.analysis, Heatmap):
                kinds["tests"] += 1
            else:
                kinds["heatmaps with a filter" if view.analysis.where else "other heatmaps"] += 1
        text = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        shown = {view.ratings.measure for view in self._kept}
        absent = sorted({view.ratings.measure for view in self.left_out} - shown)
        return f"{text}, with every view of {listed_in_quotes(absent)}" if absent else text

    def _add(self, view: View, result: Result) -> None:
        """Keep the view, unless it would pass the limit on bytes."""
        before = len(self.scripts), self._bytes
        data = {
            "warnings": macro(_PARTS, "warnings", result.warnings),
            "chart": chart_data(result.chart) if result.chart else None,
            "under": macro(_PARTS, "under_a_view", result, _TABLES),
            **self._cells(view, result),
        }
        number = self._store(data)
        if self._bytes > MOST_BYTES:
            del self.scripts[before[0] :]
            self._bytes = before[1]
            self.left_out.append(view)
            return
        page = view.analysis.page.lower()
        address = f"{page}?{urlencode(view.settings, doseq=True)}"
        self.index.append(
            {"page": page, "address": address, "choices": view.choices, "data": number}
        )
        self._kept.append(view)

    def _cells(self, view: View, result: Result) -> dict[str, Any]:
        """The key of each of a heatmap's cells, and the number of the script with its panel."""
        analysis = view.analysis
        if not isinstance(analysis, Heatmap) or not result.picks or not result.chart:
            return {}
        filters = {factor: levels[0] for factor, levels in analysis.where.items()}
        panels = []
        for position, row in enumerate(
            result.chart.table[analysis.layout.factors].to_dict("records")
        ):
            levels = {str(factor): level for factor, level in (filters | row).items()}
            cell = (view.ratings.measure, analysis.cut, frozenset(levels.items()))
            if (cell, analysis.measure) not in self._numbers:
                panel = self._panel(cell, levels, result.picks.result(position))
                self._numbers[cell, analysis.measure] = self._store(panel)
            panels.append(self._numbers[cell, analysis.measure])
        return {"cells": list(result.picks.keys), "panels": panels, "first": result.picks.first}

    def _panel(self, cell: Hashable, levels: dict[str, str], picked: Result) -> dict[str, Any]:
        """A cell's words. Its chart is the same for every statistic, and so is stored once."""
        if cell not in self._numbers:
            chart = next(iter(picked.parts.values())).chart
            self._numbers[cell] = self._store(chart_data(chart) if chart else None)
        scenarios = scenarios_in(picked.ratings, self.scenarios)
        panel: dict[str, Any] = {
            "words": macro(_PARTS, "cell_panel", cell_name(levels), picked.sentences, scenarios),
            "chart": self._numbers[cell],
        }
        if len(scenarios) == 1:
            text = scenarios[0].text
            if text not in self._numbers:
                self._numbers[text] = self._store(f"<p><b>What people read</b></p>{as_html(text)}")
            panel["read"] = self._numbers[text]
        return panel

    def _store(self, value: object) -> int:
        number = len(self.scripts)
        self.scripts.append(json_script(value, f"data-{number}"))
        self._bytes += len(self.scripts[-1].encode())
        return number
