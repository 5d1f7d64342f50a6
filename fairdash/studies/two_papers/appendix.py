"""The background on both papers that ends their report."""

from fairdash.charts.chart import Listing
from fairdash.findings.appendix import Paragraph, Section, Table
from fairdash.studies.two_papers import published
from fairdash.studies.two_papers.notions.charts import accuracy_gap
from fairdash.studies.two_papers.notions.wording import CAVEATS, hypotheses
from fairdash.studies.two_papers.rankings.charts.findings import demographics
from fairdash.studies.two_papers.rankings.wording import THEMES, WHAT_THEY_SAW

_METHODS = (
    "For each condition, the authors fitted a cumulative link mixed model, tested its terms by "
    "likelihood ratios, and compared cells with Tukey's adjustment."
)


def appendix() -> list[Section]:
    return [_ranking_study(), _notion_study()]


def _ranking_study() -> Section:
    themes = [
        Paragraph(text, lead=f"A theme of their comments: {theme.lower()}.")
        for theme, text in THEMES.items()
    ]
    return Section(
        "The 2024 study",
        [
            Paragraph(WHAT_THEY_SAW),
            *themes,
            demographics(),
            Paragraph(_METHODS, lead="Methods."),
            _printed_table("Term tests", "terms"),
            _printed_table("Similar against dissimilar grades", "wilcoxon"),
            Table("Misprints", Listing("", *published.misprints())),
        ],
    )


def _printed_table(label: str, file: str) -> Table:
    return Table(label, Listing("", published.as_printed(file), published.ranking_origin(label)))


def _notion_study() -> Section:
    verdicts = [Paragraph(why, lead=f"{claim}.") for claim, why in hypotheses().items()]
    return Section("The 2019 study", [*verdicts, accuracy_gap(), *map(Paragraph, CAVEATS)])
