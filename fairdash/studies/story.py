"""The five findings in order, as the first page, the presentation and the report tell them."""

from collections.abc import Callable

from fairdash.charts.chart import Chart
from fairdash.studies.charts import findings as charts
from fairdash.studies.charts.notions import published_matches
from fairdash.studies.wording import findings as words
from fairdash.studies.wording.notions import headline

STORY: dict[str, tuple[Callable[[], words.Finding], Callable[[], Chart]]] = {
    "score-order": (words.score_order, charts.score_order),
    "metrics": (words.metrics, charts.metric_tallies),
    "race": (words.race, charts.race),
    "grades": (words.grades, charts.grades),
    "notions": (headline, published_matches),
}
