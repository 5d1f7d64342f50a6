"""`fairdash report`: one self-contained HTML file."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fairdash import hosting
from fairdash.analyses.standard import AnalysisOptions
from fairdash.cli.analysis_options import add_analysis_options, asked, filtered, whole_ratings
from fairdash.cli.file_options import named_study
from fairdash.errors import InputError
from fairdash.escaping import for_terminal
from fairdash.findings.bundled import default_study
from fairdash.findings.drafting import outline
from fairdash.findings.few_words import with_meanings
from fairdash.findings.measures import option_factors
from fairdash.findings.readers_copy.ratings_copy import for_readers, release_of
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.study import LONGEST, Study
from fairdash.ratings.table import Ratings
from fairdash.report.page import ratings_report
from fairdash.report.study_page import study_report


def run(arguments: Sequence[str]) -> None:
    """Run `fairdash report` with the arguments that follow the word "report"."""
    parser = argparse.ArgumentParser(
        prog="fairdash report",
        description="Write a page on a study or on ratings; with no file, on the two papers.",
    )
    parser.add_argument("file", nargs="*", metavar="FILE", help="a study, or ratings files")
    parser.add_argument("--output", type=Path, default="report.html", help="default: report.html")
    parser.add_argument("--title", help="the page's title")
    parser.add_argument("--people", help="who answered, such as 'adults in the United States'")
    parser.add_argument("--meaning", help="the top of the scale in words, such as 'found it fair'")
    add_analysis_options(parser)
    options = parser.parse_args(arguments)
    if options.file:
        if options.output.exists() and any(map(options.output.samefile, options.file)):
            raise InputError("The report would overwrite the ratings. Choose another --output.")
        page = _report_on_files(options)
    elif options.where:
        raise InputError("--where filters a ratings file. Name one, or leave it out.")
    elif options.random or options.covariates:
        raise InputError("--random and --covariates are for a ratings file. Name one.")
    else:
        page = study_report(default_study().study)
    try:
        options.output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write “{options.output}”: {error.strerror}. Check the path."
        ) from error
    print(f"Wrote {options.output}")


def _report_on_files(options: argparse.Namespace) -> str:
    """The file to share; or with flags that ask for an analysis, a report of that analysis."""
    study = named_study(options)
    is_plain = asked(options) == AnalysisOptions() and not options.where
    if study and is_plain and not (options.measure or options.design or options.sampled):
        hidden = len(study.findings) - len(readers_copy(study).findings)
        if hidden:
            print(f"Note: Findings that are left out, as they need what is not released: {hidden}.")
        return study_report(_with_words(study, options))
    ratings = whole_ratings(options, study)
    title = options.title or (study.title if study else hosting.setting("TITLE"))
    title = title[: LONGEST["title"]]
    if is_plain:
        _say_what_readers_lose(ratings)
        drafted = Study(ratings, title=title, findings=outline(ratings), is_outline=True)
        return study_report(_with_words(drafted, options))
    if options.people:
        raise InputError("--people is for a report of findings. Leave out the analysis's flags.")
    if options.meaning:
        ratings = ratings.with_meanings({ratings.measure: options.meaning})
    # Comparing a choice's options must not release the names of those that few people chose.
    named = [name for name in _columns_named(options) if name not in option_factors(ratings)]
    ratings = ratings.for_each_measure(
        lambda measure: replace(measure, released=[*measure.released, *named])
    )
    _say_what_readers_lose(ratings)
    return ratings_report(filtered(for_readers(ratings), options), asked(options), title)


def _with_words(study: Study, options: argparse.Namespace) -> Study:
    study = replace(
        study, title=options.title or study.title, people=options.people or study.people
    )
    if options.meaning and study.ratings:
        study = with_meanings(study, {study.ratings.measure: options.meaning})
    return study


def _say_what_readers_lose(ratings: Ratings) -> None:
    for change in release_of(ratings).changes:
        print(f"Note: {for_terminal(change)}")


def _columns_named(options: argparse.Namespace) -> list[str]:
    """The columns that the flags name. Naming a column releases it to the report's readers."""
    named = [*(options.factors or ()), *(options.covariates or ())]
    # A covariate's slope can differ by a factor, as in "age:decider".
    named += [part.strip() for term in options.covariates or () for part in re.split("[:*]", term)]
    if options.by:
        named.append(options.by)
    return named + [condition.partition("=")[0].strip() for condition in options.where]
