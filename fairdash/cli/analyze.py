"""`fairdash analyze`: the Comparisons page as text or JSON."""

import argparse
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from fairdash.analyses.analysis import Result
from fairdash.analyses.standard import run_or_explain, standard_tests
from fairdash.charts.chart import Listing
from fairdash.cli.analysis_options import add_analysis_options, asked, filtered, whole_ratings
from fairdash.cli.file_options import named_study
from fairdash.escaping import for_terminal
from fairdash.ratings.table import Ratings
from fairdash.stats.strata import strata
from fairdash.wording.design import design_sentence
from fairdash.wording.numbers import column_text
from fairdash.wording.sizes import sample_size

# For each level of `--by`, the model's result and then the Wilcoxon tests' results. Without that
# flag, the only key is "".
ByLevel = dict[str, list[Result]]


def run(arguments: Sequence[str]) -> None:
    """Run `fairdash analyze` with the arguments that follow the word "analyze"."""
    parser = argparse.ArgumentParser(
        prog="fairdash analyze",
        description="Print the model, its contrasts and letters, and Wilcoxon tests.",
    )
    parser.add_argument("file", nargs="+", metavar="FILE", help="a study, or ratings files")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_analysis_options(parser)
    options = parser.parse_args(arguments)

    ratings = filtered(whole_ratings(options, named_study(options)), options)
    (model, *tests), by = standard_tests(ratings, asked(options))
    results = {
        level: [model.run(part), *(run_or_explain(test, part) for test in tests)]
        for level, part in strata(ratings, by).items()
    }
    notes = ratings.notes + (ratings.complete([by]).set_aside if by else [])
    if options.json:
        print(_json_output(ratings, notes, by, results))
    else:
        headings = [analysis.heading for analysis in (model, *tests)]
        print(for_terminal(_text_output(ratings, notes, by, headings, results)))


def _json_output(ratings: Ratings, notes: list[str], by: str | None, results: ByLevel) -> str:
    design = ratings.design
    output: dict[str, Any] = {
        "origin": str(ratings.origin),
        "kind": ratings.kind,
        "scale": ratings.scale,
        "notes": notes,
        "design": {
            "varied": design.varied,
            "sampled": design.sampled,
            "is_stated": design.is_stated,
        },
    }
    if by:
        output["by"] = by
        output["analyses"] = [
            {"level": level, **_as_data(*level_results)} for level, level_results in results.items()
        ]
    else:
        output |= _as_data(*results[""])
    return json.dumps(_without_nan(output), indent=1)


def _text_output(
    ratings: Ratings, notes: list[str], by: str | None, headings: list[str], results: ByLevel
) -> str:
    lines = [str(ratings.origin), f"{design_sentence(ratings)}."]
    lines += [f"Note: {note}" for note in notes]
    for level, level_results in results.items():
        if by:
            lines.append(f"\n# {by} {level}")
        for heading, result in zip(headings, level_results, strict=True):
            lines += _as_text(heading, result)
    return "\n".join(lines)


def _as_data(model: Result, *tests: Result) -> dict[str, Any]:
    data = _result_data(model)
    data["wilcoxon"] = []
    for test in tests:
        if test.details:
            data["wilcoxon"].append(_result_data(test))
        else:  # The test was refused, and its warnings say why.
            data["warnings"] += test.warnings
    return data


def _result_data(result: Result) -> dict[str, Any]:
    return {
        "headline": result.headline,
        "methods": result.methods,
        "warnings": list(result.warnings),
        **result.data(),
    }


def _without_nan(value: Any) -> Any:
    """Replace NaN and infinity with None throughout, because JSON has neither."""
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(heading: str, result: Result) -> Iterator[str]:
    yield f"\n## {heading}: {sample_size(result.ratings)}"
    for warning in result.warnings:
        yield f"Warning: {warning}"
    yield f"{result.headline}."
    for line in (result.reason, *result.sentences, result.small_print):
        if line:
            yield line
    for detail in result.details.values():
        content = detail.content
        if isinstance(content, Listing):
            yield from _listing_as_text(detail.label, content, already_printed=result.sentences)
        elif not content.title.startswith(detail.label):
            # A chart's title is worth printing if it gives a verdict, and not only a name.
            yield f"{content.title}."
    if result.methods:
        yield f"\nMethods: {result.methods}"


def _listing_as_text(label: str, listing: Listing, already_printed: Sequence[str]) -> Iterator[str]:
    yield " ".join(text for text in (f"\n{label}.", listing.verdict, listing.note) if text)
    table = listing.table
    sentences: list[str] = []
    if table.columns[-1] == "result":  # Its sentences are too wide to align, so they go below.
        sentences = list(table["result"])
        table = table.iloc[:, :-1]
    yield table.apply(column_text).to_string(index=False)
    yield from (sentence for sentence in sentences if sentence not in already_printed)
