"""Wilcoxon tests between the levels of one factor."""

from dataclasses import asdict
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from fairdash.analyses.analysis import Analysis, Detail, Result
from fairdash.analyses.effects.describing import effect_of
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.values import TermTest, counted_sources
from fairdash.analyses.form import Form
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scripts import Scripts, scripts
from fairdash.analyses.shares.quantity import Quantity
from fairdash.analyses.wilcoxon import sentences
from fairdash.charts.chart import Chart, Listing, axis_title, figure, hover
from fairdash.charts.pairs import MATRIX_KEY, letters_trace, matrix
from fairdash.charts.palette import BLUE
from fairdash.charts.rows import stack
from fairdash.origin import Origin
from fairdash.ratings.defaults import factors_to_test, pooled_over
from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.models.sampled_items import sampled_items
from fairdash.stats.rank_tests.pairwise import LevelComparison, compare_levels
from fairdash.stats.summaries import default_cut
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, spanning


class Wilcoxon(Analysis):
    """Compares every pair of a factor's levels, or only the levels `a` and `b`."""

    page = "Comparisons"
    view = "wilcoxon"
    label = "Wilcoxon tests"
    explanation = GLOSSARY["Wilcoxon test"]
    folds_away = True
    is_heavy = True

    factor: str
    pairs: Literal["all", "one"] = "all"
    a: str | None = None
    b: str | None = None
    alpha: float = 0.05

    @classmethod
    def ask(cls, form: Form) -> Self:
        default = factors_to_test(form.ratings)[0]
        usable = usable_factors(form.ratings)
        factor = form.one("Compare", "factor", usable, default, resets=["a", "b"])
        pairs = form.one("Pairs", "pairs", {"all": "All pairs", "one": "One pair"}, buttons=True)
        if pairs == "all":
            return cls(where=form.filters, factor=factor, alpha=form.alpha())
        a, b = form.pair(factor, "against")
        return cls(where=form.filters, factor=factor, pairs="one", a=a, b=b, alpha=form.alpha())

    @property
    def heading(self) -> str:
        return f"{self.label}: {self.factor}"

    def answer(self, ratings: Ratings) -> Result:
        measure_of(ratings).require_shown([self.factor])
        pair = (self.a, self.b) if self.pairs == "one" else None
        tests = compare_levels(ratings, self.factor, pair, self.alpha)
        title = sentences.headline(tests)
        origin = tests.ratings.origin.about(
            measure=f"Wilcoxon tests of {self.factor}", alpha=self.alpha
        )
        pair_sentences = sentences.pair_sentences(tests)
        has_several_pairs = len(pair_sentences) > 1
        test_sentences = sentences.about_the_tests(tests)
        if not has_several_pairs:  # The sentences of several pairs go in a table instead.
            test_sentences = pair_sentences + test_sentences
        any_tested = tests.pairs["p"].notna().any()
        return Result(
            headline=title,
            ratings=tests.ratings,
            draw=lambda: _level_plot(tests, title, origin),
            warnings=tests.warnings,
            sentences=test_sentences,
            small_print=sentences.holm_sentence(tests) if has_several_pairs else "",
            details=_details(tests, pair_sentences, origin),
            methods=sentences.methods_paragraph(tests) if any_tested else "",
            scripts=_scripts(tests) if any_tested else None,
            data=lambda: _json_data(tests),
            conclude=lambda _: sentences.conclusion(tests),
            effects=lambda _: [_effect(tests)],
        )


def _effect(tests: LevelComparison) -> Effect:
    ratings = tests.ratings
    quantity = Quantity(ratings, measure_of(ratings).statistics[0], default_cut(ratings))
    has_intervals = not sampled_items(ratings, [tests.factor])
    sources = partial(counted_sources, quantity, [tests.factor], has_intervals)
    above = sentences.conclusion(tests).above
    return effect_of(TermTest(sources, tests.pairs["p_holm"].min(), tests.alpha, above))


def _details(
    tests: LevelComparison, pair_sentences: list[str], origin: Origin
) -> dict[str, Detail]:
    def which_pairs_differ() -> Chart:
        names = list(brief(tests.levels["level"].tolist()).values())
        effects, p = tests.pairs["effect"], tests.pairs["p_holm"]
        drawn = matrix(names, tests.levels["mean"], effects, p, pair_sentences, tests.alpha)
        return Chart("Which pairs differ", MATRIX_KEY, drawn, tests.pairs, origin)

    def every_test() -> Listing:
        note = (
            "Equal: pairs with no difference, which are not ranked. Effect: "
            f"{GLOSSARY['Effect size']}"
        )
        return Listing(note, tests.pairs.assign(result=pair_sentences), origin)

    details = {}
    if len(tests.pairs) > 1:
        details["pairs"] = Detail("Which pairs differ", which_pairs_differ)
    details["contrasts"] = Detail("Every test", every_test)
    details["cells"] = Detail("Levels", lambda: Listing(GLOSSARY["Letters"], tests.levels, origin))
    return details


def _level_plot(result: LevelComparison, title: str, origin: Origin) -> Chart:
    """A bar for each level's mean rating, with its group letters."""
    ratings = result.ratings
    levels = result.levels.sort_values("mean", ascending=False, kind="stable")
    rows = stack(levels, "level", None, {})
    measure = measure_of(ratings)
    lowest, highest = measure.span
    if not np.isfinite(ratings.bounds).all():  # A bar of an amount starts at zero.
        lowest, highest = min(0, levels["mean"].min()), max(0, levels["mean"].max())
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": rows.positions,
        "x": (levels["mean"] - lowest).tolist(),
        "base": lowest,
        "marker": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(
                row["level"],
                f"Mean {measure.number(row['mean'])}",
                counted(row["n"], "participant"),
            )
            for row in levels.to_dict("records")
        ],
    }
    labels = levels["mean"].map(measure.number) + "  " + levels["letters"]
    what = measure.what("mean", default_cut(ratings))
    drawn = figure(
        [bars, letters_trace(levels["mean"], rows.positions, labels)],
        height=70 + 34 * rows.lines,
        xaxis={
            "title": axis_title(what[0].upper() + what[1:]),
            "range": [lowest, lowest + 1.25 * (highest - lowest)],
            **measure.mean_axis,
            "showgrid": True,
        },
        yaxis=rows.axis,
    )
    subtitle = (
        f"Mean of the participants' own averages, by {result.factor}; n = "
        f"{spanning(levels['n'].tolist())} a level. No letter in common: a clear difference."
    )
    if items := sampled_items(ratings, [result.factor]):
        subtitle += f" It holds for these very {plural(items[0])} only."
    subtitle = " ".join([subtitle, *sentences.pooled(result)])
    return Chart(title, subtitle, drawn, result.levels, origin)


# The pieces of the Python script that repeat the overall test.
_MEANS = """
import pingouin

means = tests.ratings.frame.groupby(["participant", {factor}])["rating"].mean()
"""
_PRINT = 'print("Overall {}", row["{}"], int(row["ddof1"]), row["p_unc"], len(means), "\\n")'
_OVERALL = {
    "Friedman": f"""{_MEANS}means = means.unstack().dropna().reset_index(drop=True)
row = pingouin.friedman(means.set_axis(range(means.shape[1]), axis=1)).iloc[0]
{_PRINT.format("Friedman", "Q")}""",
    "Kruskal-Wallis": f"""{_MEANS}means = means.rename_axis(["participant", "level"]).reset_index()
row = pingouin.kruskal(means, dv="rating", between="level").iloc[0]
{_PRINT.format("Kruskal-Wallis", "H")}""",
}


def _scripts(tests: LevelComparison) -> Scripts:
    python = f"""tests = fairdash.compare_levels(ratings, {tests.factor!r}, alpha={tests.alpha!r})
tables = {{"Every test": tests.pairs, "Levels": tests.levels}}
"""
    if tests.overall:
        python += _OVERALL[tests.overall.method].format(factor=repr(tests.factor))
    r = ["letters.R", "rank_test.R", "wilcoxon/wilcoxon.R"]
    return scripts(tests.ratings, [tests.factor], python, r, alpha=tests.alpha)


def _json_data(tests: LevelComparison) -> dict[str, Any]:
    return {
        "factor": tests.factor,
        "left_out": pooled_over(tests.ratings, [tests.factor]),
        "overall": asdict(tests.overall) if tests.overall else None,
        "levels": tests.levels.to_dict("records"),
        "pairs": tests.pairs.to_dict("records"),
    }
