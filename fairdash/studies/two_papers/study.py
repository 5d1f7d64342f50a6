"""The two papers as a `Study`: five findings, each from a published table."""

from collections.abc import Callable
from functools import cache

from fairdash.analyses.analysis import Conclusion
from fairdash.charts.chart import Chart
from fairdash.findings.finding import Finding, Link, Published
from fairdash.findings.study import Study
from fairdash.studies.two_papers import published
from fairdash.studies.two_papers.appendix import appendix
from fairdash.studies.two_papers.notions.charts import published_matches
from fairdash.studies.two_papers.notions.wording import headline
from fairdash.studies.two_papers.opening import opening
from fairdash.studies.two_papers.rankings import wording as words
from fairdash.studies.two_papers.rankings.analyses.heatmap import PaperHeatmap
from fairdash.studies.two_papers.rankings.charts import findings as charts
from fairdash.studies.two_papers.rankings.sample import ranking_sample

TITLE = "What do people call a fair ranking?"
_MATCH_UPS = {"scenario": "NDKL Fair 2", "split": "6 v 2", "advantage": "black", "tab": "matchups"}


papers_sample = cache(ranking_sample)


def papers() -> Study:
    """The two papers as one study. Its ratings are the simulated sample, which no finding uses."""
    score_order = PaperHeatmap(printed=True, mark="score-order").link()
    race = PaperHeatmap(printed=True, mark="race", where={"condition": ["7", "11"]}).link()
    findings = [
        _finding(
            "score-order",
            words.score_order(),
            charts.score_order,
            Link("Preferences", "See score order among the printed shares", score_order),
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
        opening=opening,
        appendix=appendix,
    )


def _finding(
    key: str,
    conclusion: Conclusion,
    draw: Callable[[], Chart],
    link: Link,
) -> Finding:
    """A published finding. The conclusion's `verdict` is our judgment of its strength."""
    evidence = Published(cache(draw), link, conclusion.verdict)
    return Finding(evidence, conclusion.claim, conclusion.how_sure, conclusion.limits, key=key)
