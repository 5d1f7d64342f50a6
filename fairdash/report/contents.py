"""What goes into a report: the published findings, or the analysis of some ratings."""

import platform
from collections.abc import Sequence
from datetime import date

import pandas as pd

from fairdash.charts import comparisons
from fairdash.charts.distribution import diverging_bars
from fairdash.charts.heatmap import Layout, heatmap, heatmap_cells
from fairdash.errors import InputError
from fairdash.ratings.design import default_layout, default_model, usable_factors
from fairdash.ratings.table import Ratings
from fairdash.report.document import Document
from fairdash.report.reproduce import model_recipe, version_of, wilcoxon_recipe
from fairdash.stats.ordinal import fit_ordinal
from fairdash.stats.pairwise import compare_levels
from fairdash.stats.strata import strata
from fairdash.stats.summaries import default_cut
from fairdash.studies import published
from fairdash.studies.charts import findings, notions
from fairdash.studies.story import STORY
from fairdash.studies.wording.findings import INTRODUCTION, THEMES, WHAT_THEY_SAW
from fairdash.studies.wording.notions import CAVEATS, hypotheses
from fairdash.wording import comparisons as words
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.preferences import Quantity, sample_size

_PACKAGES = ("fairdash", "numpy", "scipy", "pandas", "pingouin", "plotly")
_ORIGINS = (
    "Each chart and table is labelled. Published: printed in a paper, at the place named. "
    "Simulated: made up by a computer, and no finding. Observed: people's answers in the data "
    "named."
)


def findings_report() -> str:
    report = Document("How people judge algorithmic fairness")
    report.paragraph(INTRODUCTION)
    for words_of, chart_of in STORY.values():
        finding = words_of()
        report.heading(finding.answer)
        report.chart(chart_of())
        report.paragraph(finding.support, f"How sure? {finding.strength} evidence.")
        report.paragraph(finding.limits, "Limits.")
    report.heading("The 2024 study")
    report.paragraph(WHAT_THEY_SAW)
    for theme, text in THEMES.items():
        report.paragraph(text, f"A theme of their comments: {theme.lower()}.")
    report.chart(findings.demographics())
    report.paragraph(
        "For each condition, the authors fitted a cumulative link mixed model, tested its terms by "
        "likelihood ratios, and compared cells with Tukey's adjustment.",
        "Methods.",
    )
    for caption, name in (
        ("Term tests", "terms"),
        ("Similar against dissimilar grades", "wilcoxon"),
        ("Misprints", "misprints"),
    ):
        report.table(caption, published.ranking_table(name), published.ranking_origin(caption))
    report.heading("The 2019 study")
    for claim, why in hypotheses().items():
        report.paragraph(why, f"{claim}.")
    report.chart(notions.accuracy_gap())
    report.sentences(CAVEATS)
    return _finished(report)


def ratings_report(
    ratings: Ratings,
    factors: Sequence[str] | None = None,
    by: str | None = None,
    alpha: float = 0.05,
) -> str:
    """Without `factors`, the model is the one that the Comparisons page opens on."""
    usable = usable_factors(ratings)
    if factors:
        ratings.require([*factors, *([by] if by else [])])
    else:
        factors, default_by = default_model(ratings)
        by = by or default_by
    report = Document(f"Ratings: {ratings.origin.name}")
    report.paragraph(
        f"{sample_size(len(ratings), ratings.participants)}.", f"{ratings.origin.kind}."
    )
    report.sentences(ratings.notes)

    report.heading("What people preferred")
    share = Quantity(ratings, "share", default_cut(ratings))
    layout = Layout.default(ratings, usable)
    report.chart(heatmap(heatmap_cells(share, layout), layout, share))
    report.chart(diverging_bars(share, default_layout(ratings, usable)[0], None))
    report.paragraph(
        f"{GLOSSARY['Interval']} They allow for repeated answers from one person.", "Intervals."
    )

    for level, part in (strata(ratings, by) if by else {"": ratings}).items():
        report.heading(f"Group letters: {by} {level}" if by else "Group letters")
        try:
            _model(report, part, factors, alpha)
        except InputError as error:
            report.paragraph(str(error))
    for factor in factors:
        report.heading(f"Wilcoxon tests: {factor}" + f", over every {by}" * bool(by))
        try:
            result = compare_levels(ratings, factor, alpha=alpha)
        except InputError as error:
            report.paragraph(str(error))
            continue
        report.chart(comparisons.level_plot(result, ratings))
        if len(result.pairs) == 1:
            report.sentences([*words.pair_sentences(result), *words.wilcoxon_method(result)])
        else:
            report.sentences(words.wilcoxon_method(result))
            report.table("Every test", _brief(result.pairs), ratings.origin)
        report.recipe(wilcoxon_recipe(result, ratings))
    return _finished(report)


def _model(report: Document, ratings: Ratings, factors: Sequence[str], alpha: float) -> None:
    fit = fit_ordinal(ratings, factors, alpha=alpha)
    report.sentences(fit.warnings)
    if fit.cells_compared:
        report.chart(comparisons.interaction_plot(fit))
        report.sentences(
            [*words.term_sentences(fit), words.participant_sentence(fit), words.tukey_sentence(fit)]
        )
        if len(fit.cells()) <= comparisons.MAX_MATRIX_CELLS:
            report.chart(comparisons.contrast_matrix(fit))
        report.recipe(model_recipe(fit))


def _brief(pairs: pd.DataFrame) -> pd.DataFrame:
    """Narrow enough to print."""
    test = pairs["method"].str.replace(r"^Wilcoxon | test.*", "", regex=True)
    columns = ["a", "b", "test", "n_a", "n_b", "statistic", "p_holm", "effect", "higher"]
    return pairs.assign(test=test)[columns + ["note"] * any(pairs["note"])]


def _finished(report: Document) -> str:
    report.heading("Sources and versions")
    report.paragraph(_ORIGINS)
    report.sentences(
        [
            f"{published.RANKING_CITATION} {published.RANKING_DOI}",
            f"{published.NOTION_CITATION} {published.NOTION_DOI}",
        ]
    )
    versions = ", ".join(map(version_of, _PACKAGES))
    report.paragraph(f"Made on {date.today()} with Python {platform.python_version()}, {versions}.")
    return report.html()
