"""`fairdash analyze`: the Comparisons page as text or JSON."""

import argparse
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from fairdash.analyses.analysis import Result
from fairdash.analyses.standard import attempt, standard_tests
from fairdash.charts.chart import Listing
from fairdash.cli.analysis_options import add_analysis_options, asked, filtered, whole_ratings
from fairdash.cli.file_options import named_study
from fairdash.escaping import for_terminal
from fairdash.stats.strata import strata
from fairdash.wording.design import design_sentence
from fairdash.wording.numbers import column_text, sample_size


def run(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="fairdash analyze",
        description="Print the ordinal model, its contrasts and letters, and Wilcoxon tests.",
    )
    parser.add_argument("file", nargs="+", metavar="FILE", help="a study, or ratings files")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_analysis_options(parser)
    options = parser.parse_args(arguments)

    ratings = filtered(whole_ratings(options, named_study(options)), options)
    (model, *tests), by = standard_tests(ratings, asked(options))
    results = {
        level: [model.run(part), *(attempt(test, part) for test in tests)]
        for level, part in strata(ratings, by).items()
    }
    notes = ratings.notes + (ratings.complete([by]).set_aside if by else [])
    if options.json:
        about: dict[str, Any] = {
            "origin": str(ratings.origin),
            "scale": ratings.scale,
            "notes": notes,
        }
        design = ratings.design
        about["design"] = {
            "varied": design.varied,
            "sampled": design.sampled,
            "is_stated": design.is_stated,
        }
        each = [{"level": level, **_as_data(*found)} for level, found in results.items()]
        body = {"by": by, "analyses": each} if by else _as_data(*results[""])
        print(json.dumps(_without_nan({**about, **body}), indent=1))
        return
    lines = [str(ratings.origin), f"{design_sentence(ratings)}."]
    lines += [f"Note: {note}" for note in notes]
    for level, found in results.items():
        lines += [f"\n# {by} {level}"] if by else []
        for analysis, result in zip([model, *tests], found, strict=True):
            lines += _as_text(analysis.heading, result)
    print(for_terminal("\n".join(lines)))


def _as_data(model: Result, *tests: Result) -> dict[str, Any]:
    def told(result: Result) -> dict[str, Any]:
        words = {"headline": result.headline, "methods": result.methods}
        return {**words, "warnings": list(result.warnings), **result.data()}

    data = {**told(model), "wilcoxon": [told(test) for test in tests if test.details]}
    data["warnings"] += [why for test in tests if not test.details for why in test.warnings]
    return data


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(heading: str, result: Result) -> Iterator[str]:
    yield f"\n## {heading}: {sample_size(len(result.ratings), result.ratings.participants)}"
    yield from (f"Warning: {warning}" for warning in result.warnings)
    yield from (
        f"{result.headline}.",
        *filter(None, [result.reason, *result.sentences, result.small_print]),
    )
    for detail in result.details.values():
        if not isinstance(detail.content, Listing):
            # A chart's title is its verdict, unless it only names the chart.
            verdict = not detail.content.title.startswith(detail.label)
            yield from [f"{detail.content.title}."] * verdict
        else:
            table = detail.content.table
            # A column of sentences is too wide to align.
            said = list(table["result"]) if table.columns[-1] == "result" else []
            words = [f"\n{detail.label}.", detail.content.verdict, detail.content.note]
            yield " ".join(filter(None, words))
            yield table.iloc[:, : -1 if said else None].apply(column_text).to_string(index=False)
            yield from (line for line in said if line not in result.sentences)
    yield from [f"\nMethods: {result.methods}"] * bool(result.methods)
