"""The flags that say what to analyse, which `analyze` and `report` share."""

import argparse

from fairdash.analyses.standard import AnalysisOptions
from fairdash.cli.design_question import require_design
from fairdash.cli.file_options import add_file_options, comma_list, file_options
from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.reading import read_ratings
from fairdash.ratings.table import Ratings


def add_analysis_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--factors",
        type=comma_list,
        metavar="A,B",
        help="those to test; over 3 get only their main effects; default: those that were varied. "
        "Without --design, they state it",
    )
    parser.add_argument("--by", metavar="FACTOR", help="analyse each of its levels in turn")
    parser.add_argument(
        "--where", action="append", default=[], metavar="FACTOR=A,B", help="keep only these levels"
    )
    parser.add_argument("--alpha", type=float, default=0.05, help="default: 0.05")
    parser.add_argument(
        "--random",
        action="append",
        metavar="TERMS",
        help="“design”, or terms as in R: “1 + decider | participant; 1 | vignette”; "
        "default: design",
    )
    add_file_options(parser)


def asked(options: argparse.Namespace) -> AnalysisOptions:
    """The analyses that the flags ask for."""
    covariates = options.covariates or ()
    return AnalysisOptions(options.factors, options.by, options.alpha, covariates, options.random)


def whole_ratings(options: argparse.Namespace, study: Study | None) -> Ratings:
    """The study's ratings or the files', before `--where` is applied.

    If no design was stated, `--factors` states it. Without either, the command stops unless the
    file settles the design by itself.
    """
    if study and not study.ratings:
        raise InputError("This study has no ratings yet. Add some on the Data page.")
    given = file_options(options)
    if not (study or options.design or options.settings):
        given["design"] = options.factors
    if options.covariates:
        factors = [*(options.factors or ()), *(options.design or ())]
        given["covariates"] = list(
            dict.fromkeys(_column_of(t, factors) for t in options.covariates)
        )
    ratings = study.ratings if study and study.ratings else read_ratings(options.file, **given)
    if options.factors and not ratings.design.is_stated:
        return with_design(ratings, options.factors, given["sampled"])
    require_design(ratings)
    return ratings


def _column_of(covariate: str, factors: list[str]) -> str:
    """The column to read for a covariate, which is "age" for a slope such as "age:decider"."""
    for ending in (f"{mark}{factor}" for factor in factors for mark in ":*"):
        if covariate.endswith(ending):
            return covariate.removesuffix(ending)
    return covariate


def filtered(ratings: Ratings, options: argparse.Namespace) -> Ratings:
    """Apply each `--where` flag."""
    for condition in options.where:
        factor, equals, levels = condition.partition("=")
        if not equals:
            raise InputError(f"--where takes FACTOR=LEVEL, such as condition=7, not “{condition}”.")
        ratings = ratings.where(**{factor.strip(): comma_list(levels)})
    return ratings
