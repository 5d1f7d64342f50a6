"""Wilcoxon tests between the levels of one factor."""

from dataclasses import asdict
from typing import Any, Literal, Self

from fairdash.analyses.analysis import Analysis, Detail, Result
from fairdash.analyses.form import Form
from fairdash.analyses.scripts import Scripts, scripts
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
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, fixed, spanning


class Wilcoxon(Analysis):
    page = "Comparisons"
    view = "wilcoxon"
    label = "Wilcoxon tests"
    explanation = GLOSSARY["Wilcoxon test"]
    folds_away = is_heavy = True

    factor: str
    pairs: Literal["all", "one"] = "all"
    a: str | None = None
    b: str | None = None
    alpha: float = 0.05

    @classmethod
    def ask(cls, form: Form) -> Self:
        usable, usual = usable_factors(form.ratings), factors_to_test(form.ratings)[0]
        factor = form.one("Compare", "factor", usable, usual, resets=["a", "b"])
        if (
            form.one("Pairs", "pairs", {"all": "All pairs", "one": "One pair"}, buttons=True)
            == "all"
        ):
            return cls(where=form.filters, factor=factor, alpha=form.alpha())
        a, b = form.pair(factor, "against")
        return cls(where=form.filters, factor=factor, pairs="one", a=a, b=b, alpha=form.alpha())

    @property
    def heading(self) -> str:
        return f"{self.label}: {self.factor}"

    def answer(self, ratings: Ratings) -> Result:
        pair = (self.a, self.b) if self.pairs == "one" else None
        tests = compare_levels(ratings, self.factor, pair, self.alpha)
        title, said = sentences.headline(tests), sentences.pair_sentences(tests)
        origin = tests.ratings.origin.about(
            measure=f"Wilcoxon tests of {self.factor}", alpha=self.alpha
        )

        def which_differ() -> Chart:
            names, means = brief(tests.levels["level"].tolist()).values(), tests.levels["mean"]
            drawn = matrix(
                list(names), means, tests.pairs["effect"], tests.pairs["p_holm"], said, self.alpha
            )
            return Chart("Which pairs differ", MATRIX_KEY, drawn, tests.pairs, origin)

        note = (
            "Equal: pairs with no difference, which are not ranked. Effect: "
            f"{GLOSSARY['Effect size']}"
        )
        details = {"pairs": Detail("Which pairs differ", which_differ)} if said[1:] else {}
        details |= {
            "contrasts": Detail(
                "Every test", lambda: Listing(note, tests.pairs.assign(result=said), origin)
            ),
            "cells": Detail("Levels", lambda: Listing(GLOSSARY["Letters"], tests.levels, origin)),
        }
        tested = bool(tests.pairs["p"].count())
        return Result(
            title,
            tests.ratings,
            lambda: _level_plot(tests, title, origin),
            tests.warnings,
            [*([] if said[1:] else said), *sentences.about_the_tests(tests)],
            sentences.holm_sentence(tests) if said[1:] else "",
            details,
            methods=sentences.methods_paragraph(tests) if tested else "",
            scripts=_scripts(tests) if tested else None,
            data=lambda: _data(tests),
            reason=" ".join(sentences.pooled(tests)),
            conclude=lambda _: sentences.conclusion(tests),
        )


def _level_plot(result: LevelComparison, title: str, origin: Origin) -> Chart:
    ratings = result.ratings
    levels = result.levels.sort_values("mean", ascending=False, kind="stable")
    rows = stack(levels, "level", None, {})
    lowest = 1 + ratings.offset
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": rows.places,
        "x": (levels["mean"] - lowest).tolist(),
        "base": lowest,
        "marker": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(row["level"], f"Mean {fixed(row['mean'])}", counted(row["n"], "participant"))
            for row in levels.to_dict("records")
        ],
    }
    labels = levels["mean"].map(fixed) + "  " + levels["letters"]
    span = len(ratings.scale) - 1
    drawn = figure(
        [bars, letters_trace(levels["mean"], rows.places, labels)],
        height=70 + 34 * rows.lines,
        xaxis={
            "title": axis_title("Mean rating"),
            "range": [lowest, lowest + 1.25 * span],
            "tickvals": list(range(lowest, lowest + span + 1, 1 + span // 11)),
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
    if tests.overall:  # by another library than the page's, as a check on it
        python += _OVERALL[tests.overall.method].format(factor=repr(tests.factor))
    r = ["letters.R", "rank_test.R", "wilcoxon/wilcoxon.R"]
    return scripts(tests.ratings, [tests.factor], python, r, alpha=tests.alpha)


def _data(tests: LevelComparison) -> dict[str, Any]:
    return {
        "factor": tests.factor,
        "left_out": pooled_over(tests.ratings, [tests.factor]),
        "overall": asdict(tests.overall) if tests.overall else None,
        "levels": tests.levels.to_dict("records"),
        "pairs": tests.pairs.to_dict("records"),
    }
