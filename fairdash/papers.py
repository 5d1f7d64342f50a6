"""The two papers as a `Study`: five findings, each from a published table."""

from collections.abc import Callable
from functools import cache

from fairdash.analyses.analysis import Telling
from fairdash.charts.chart import Chart
from fairdash.studies import published
from fairdash.studies.analyses.heatmap import PaperHeatmap
from fairdash.studies.charts import findings as charts
from fairdash.studies.charts.notions import published_matches
from fairdash.studies.charts.trade_off import predictors
from fairdash.studies.sample import ranking_sample
from fairdash.studies.wording import findings as words
from fairdash.studies.wording.notions import headline
from fairdash.study.finding import Finding, Link, Published
from fairdash.study.study import Study

TITLE = "What do people call a fair ranking?"
_MATCH_UPS = {"scenario": "NDKL Fair 2", "split": "6 v 2", "advantage": "black", "tab": "matchups"}


papers_sample = cache(ranking_sample)


@cache
def papers() -> Study:
    """Its ratings are the simulated sample, which no finding rests on."""
    score_order = PaperHeatmap(printed=True, mark="score-order").link()
    race = PaperHeatmap(printed=True, mark="race", where={"condition": ["7", "11"]}).link()
    findings = [
        _finding(
            "score-order",
            words.score_order(),
            charts.score_order,
            Link("Preferences", "See score order among the printed shares", score_order),
            cache(predictors),
        ),
        _finding(
            "metrics",
            words.metrics(),
            charts.metric_tallies,
            Link("Playground", "See some of these match-ups", _MATCH_UPS),
        ),
        _finding(
            "race",
            words.race(),
            charts.race,
            Link("Preferences", "See these four cells in the heatmap", race),
        ),
        _finding(
            "grades",
            words.grades(),
            charts.grades,
            Link("Comparisons", "See how the test works, on simulated data", {"view": "grades"}),
        ),
        _finding(
            "notions", headline(), published_matches, Link("Notions", "More on this study", {})
        ),
    ]
    sources = [
        (published.NOTION_CITATION, published.NOTION_DOI),
        (published.RANKING_CITATION, published.RANKING_DOI),
    ]
    return Study(
        papers_sample(),
        title=TITLE,
        summary=words.INTRODUCTION,
        citation="\n\n".join(f"{citation} {doi}" for citation, doi in sources),
        findings=findings,
        is_draft=False,
        readers_download=True,
    )


def _finding(
    key: str,
    told: Telling,
    draw: Callable[[], Chart],
    link: Link,
    ours: Callable[[], Chart] | None = None,
) -> Finding:
    evidence = Published(cache(draw), link, told.verdict, ours)
    return Finding(evidence, told.claim, told.how_sure, told.limits, key=key)
