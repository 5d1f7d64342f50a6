"""`fairdash analyze`: the Comparisons page as text or JSON."""

import argparse
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from fairdash.cli.file_options import add_file_options, comma_list, file_options
from fairdash.errors import InputError
from fairdash.escaping import for_terminal
from fairdash.ratings.reading import read_ratings
from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal import OrdinalFit, fit_ordinal
from fairdash.stats.pairwise import LevelComparison, compare_levels
from fairdash.stats.strata import strata
from fairdash.wording import comparisons as words
from fairdash.wording.numbers import fixed, p_number
from fairdash.wording.preferences import sample_size


@dataclass(frozen=True)
class _Analysis:
    fit: OrdinalFit
    wilcoxon: list[LevelComparison]
    warnings: list[str]


def run(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="fairdash analyze",
        description="Print the ordinal model, its contrasts and letters, and Wilcoxon tests.",
    )
    parser.add_argument("file", nargs="+", metavar="FILE", help="a ratings file, or several")
    parser.add_argument("--factors", type=comma_list, required=True, metavar="A,B", help="1 to 3")
    parser.add_argument("--by", metavar="FACTOR", help="analyse each of its levels in turn")
    parser.add_argument(
        "--where", action="append", default=[], metavar="FACTOR=A,B", help="keep only these levels"
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="default: 0.05")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_file_options(parser)
    options = parser.parse_args(arguments)

    ratings = read_ratings(options.file, **file_options(options))
    for condition in options.where:
        factor, equals, levels = condition.partition("=")
        if not equals:
            raise InputError(f"--where takes FACTOR=LEVEL, such as condition=7, not “{condition}”.")
        ratings = ratings.where(**{factor.strip(): comma_list(levels)})
    parts = strata(ratings, options.by) if options.by else {"": ratings}
    results = {name: _analyse(part, options.factors, options.alpha) for name, part in parts.items()}

    if options.json:
        about = {"origin": str(ratings.origin), "scale": ratings.scale, "notes": ratings.notes}
        each = [{"level": level, **_as_data(result)} for level, result in results.items()]
        body = {"by": options.by, "analyses": each} if options.by else _as_data(results[""])
        print(json.dumps(_without_nan({**about, **body}), indent=1))
        return
    lines = [str(ratings.origin), *(f"Note: {note}" for note in ratings.notes)]
    for level, result in results.items():
        lines += [f"\n# {options.by} {level}"] if options.by else []
        lines += _as_text(result)
    print(for_terminal("\n".join(lines)))


def _analyse(ratings: Ratings, factors: list[str], alpha: float) -> _Analysis:
    fit = fit_ordinal(ratings, factors, alpha=alpha)
    wilcoxon, warnings = [], list(fit.warnings)
    for factor in factors:
        try:
            wilcoxon.append(compare_levels(ratings, factor, alpha=alpha))
        except InputError as error:
            warnings.append(str(error))
    return _Analysis(fit, wilcoxon, warnings)


def _as_data(result: _Analysis) -> dict[str, Any]:
    fit = result.fit
    return {
        "factors": fit.factors,
        "ratings": len(fit.ratings),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "warnings": result.warnings,
        "log_likelihood": fit.log_likelihood,
        "participant_sd": fit.participant_sd,
        "coefficients": fit.coefficients().to_dict("records"),
        "deviance": fit.deviance().to_dict("records"),
        "cells": fit.cells().to_dict("records"),
        "contrasts": fit.contrasts().to_dict("records"),
        "wilcoxon": [
            {
                "factor": test.factor,
                "overall": asdict(test.overall) if test.overall else None,
                "levels": test.levels.to_dict("records"),
                "pairs": test.pairs.to_dict("records"),
            }
            for test in result.wilcoxon
        ],
    }


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(result: _Analysis) -> Iterator[str]:
    fit = result.fit
    yield f"\n## Ordinal model: {sample_size(len(fit.ratings), fit.ratings.participants)}"
    yield from (f"Warning: {warning}" for warning in result.warnings)
    yield f"{words.model_headline(fit)}."
    if fit.cells_compared:
        yield from words.term_sentences(fit)
        yield words.participant_sentence(fit)
        yield f"Log-likelihood: {fixed(fit.log_likelihood)}."
        yield _table("Coefficients", fit.coefficients())
        yield _table("Type II likelihood-ratio tests", fit.deviance())
        yield _table("Cells", fit.cells())
        yield _table("Contrasts, a minus b", fit.contrasts())
        yield words.tukey_sentence(fit)
    for test in result.wilcoxon:
        yield f"\n## Wilcoxon tests: {test.factor}"
        yield from words.wilcoxon_method(test)
        yield _table("Levels", test.levels)
        yield ""
        yield from words.pair_sentences(test)


def _table(heading: str, table: pd.DataFrame) -> str:
    text = table.to_string(
        index=False, na_rep="–", float_format="{:.3f}".format, formatters={"p": p_number}
    )
    return f"\n{heading}\n{text}"
