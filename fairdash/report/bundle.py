"""Ratings as a zip file, with a README that says what they are."""

import io
import zipfile

from fairdash.analyses.analysis import Result
from fairdash.analyses.measures import measure_of
from fairdash.analyses.scripts import DATA_FILE, version_of
from fairdash.importing.building.tidying import tidy_table
from fairdash.ratings.table import Ratings
from fairdash.tables.export import to_csv
from fairdash.wording.sizes import answer_noun, sample_size


def data_bundle(ratings: Ratings, result: Result | None = None) -> bytes:
    """A zip file of the ratings and a README, with the result's scripts if it has any."""
    files = {DATA_FILE: to_csv(tidy_table(ratings), ratings.origin)}
    lines = [
        f"{ratings.origin.in_full}. Made with {version_of('fairdash')}.",
        "",
        *_about_the_rows(ratings),
        f"The factors: {'; '.join(ratings.factors) or 'none'}.",
    ]
    if ratings.covariates:
        lines.append(f"The covariates: {'; '.join(ratings.covariates)}.")
    lines += [
        "Text that a spreadsheet would run as a formula starts with an added apostrophe.",
        "",
        *(f"- {note}" for note in ratings.notes),
    ]
    if result and result.scripts:
        lines += ["", "analysis.py and analysis.R each repeat this analysis:", result.methods]
        files |= {
            "analysis.py": result.scripts.python.encode(),
            "analysis.R": result.scripts.r.encode(),
        }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"README.txt": "\n".join([*lines, ""]).encode(), **files}.items():
            archive.writestr(name, data)
    return content.getvalue()


def _about_the_rows(ratings: Ratings) -> list[str]:
    """Say what a row is, and what its rating means."""
    measure = measure_of(ratings)
    row = (
        "for each option of each choice" if ratings.options else f"for each {answer_noun(ratings)}"
    )
    lines = [f"{DATA_FILE} has a row {row}: {sample_size(ratings)}."]
    if ratings.kind == "ordinal":
        lines.append(f"The scale, low to high: {'; '.join(ratings.scale)}.")
    elif ratings.kind == "continuous":
        lines.append(f"The column “rating” holds numbers, {measure.possible_answers}.")
    else:
        chosen = f"the row's “{ratings.options}”" if ratings.options else "the profile"
        lines.append(f"The column “rating” is 1 if {chosen} was chosen, and 0 if not.")
    if ratings.composite:
        lines.append(f"The items: {'; '.join(ratings.composite.items)}.")
    reading = f"fairdash.read_ratings reads it again with: {measure.reading_arguments}"
    return [*lines, *measure.definition, *measure.warnings, reading]
