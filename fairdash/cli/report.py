"""`fairdash report`: one self-contained HTML file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from fairdash.cli.file_options import add_file_options, comma_list, file_options
from fairdash.errors import InputError
from fairdash.ratings.reading import read_ratings


def run(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="fairdash report",
        description="Write a report on a ratings file, or with no file, on the published findings.",
    )
    parser.add_argument("file", nargs="*", metavar="FILE", help="a ratings file, or several")
    parser.add_argument("--output", type=Path, default="report.html", help="default: report.html")
    parser.add_argument("--factors", type=comma_list, metavar="A,B", help="default: proposed")
    parser.add_argument("--by", metavar="FACTOR", help="a model for each of its levels")
    add_file_options(parser)
    options = parser.parse_args(arguments)
    from fairdash.report.contents import findings_report, ratings_report  # loads plotly

    if options.file:
        ratings = read_ratings(options.file, **file_options(options))
        if options.output.exists() and any(map(options.output.samefile, options.file)):
            raise InputError("The report would overwrite the ratings. Choose another --output.")
        page = ratings_report(ratings, options.factors, options.by)
    else:
        page = findings_report()
    try:
        options.output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write “{options.output}”: {error.strerror}. Check the path."
        ) from error
    print(f"Wrote {options.output}")
