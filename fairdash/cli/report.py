"""`fairdash report`: one self-contained HTML file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from fairdash.cli.analysis_options import add_analysis_options, asked, chosen_ratings
from fairdash.errors import InputError
from fairdash.report.page import findings_report, ratings_report


def run(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="fairdash report",
        description="Write a report on a ratings file, or with no file, on the published findings.",
    )
    parser.add_argument("file", nargs="*", metavar="FILE", help="a ratings file, or several")
    parser.add_argument("--output", type=Path, default="report.html", help="default: report.html")
    add_analysis_options(parser)
    options = parser.parse_args(arguments)
    if options.file:
        ratings = chosen_ratings(options)
        if options.output.exists() and any(map(options.output.samefile, options.file)):
            raise InputError("The report would overwrite the ratings. Choose another --output.")
        page = ratings_report(ratings, asked(options))
    elif options.where:
        raise InputError("--where filters a ratings file. Name one, or leave it out.")
    elif options.random or options.covariates:
        raise InputError("--random and --covariates are for a ratings file. Name one.")
    else:
        page = findings_report()
    try:
        options.output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write “{options.output}”: {error.strerror}. Check the path."
        ) from error
    print(f"Wrote {options.output}")
