"""Stops a command that would have to guess the design, and gives our proposal as flags."""

import csv
import io
from collections.abc import Sequence
from shlex import quote

from fairdash.errors import InputError, quoted
from fairdash.ratings.structure import varying_factors
from fairdash.ratings.table import Ratings
from fairdash.wording.design import design_sentence

# How the importer's notes begin when they bear on the design: which columns held the ratings,
# whether people were in several conditions, and whether several files share their people. Notes
# are plain text, so a test checks that the importer still begins them in these ways.
DESIGN_NOTE_OPENINGS = ("The ratings were taken from", "The same ", "Some ids appear")


def require_design(ratings: Ratings) -> None:
    """Raise `InputError` unless the design was stated, or the file leaves no choice about it."""
    design = ratings.design
    has_no_choice = not design.unclear and bool(design.varied)
    if design.is_stated or has_no_choice or not varying_factors(ratings):
        return
    lines = ["The file does not settle what this study varied, and the tests depend on it."]
    lines += [note for note in ratings.notes if note.startswith(DESIGN_NOTE_OPENINGS)]
    if design.varied:
        lines.append(f"Our proposal: {design_sentence(ratings)}. If that is right, add:")
        lines.append(f"  --design {_flag(design.varied)} --sampled {_flag(design.sampled)}")
    else:
        lines.append("No column looks like something that was varied. Name one with --design.")
    others = [
        factor
        for factor in varying_factors(ratings)
        if factor not in (*design.varied, *design.sampled)
    ]
    if others:
        others.sort(key=lambda name: name not in design.unclear)  # The unclear ones come first.
        lines.append(f"The other columns that you could name are {quoted(others, 20)}.")
    lines.append(
        "--design lists what you set and want to compare. --sampled lists items that stand for "
        "others like them, such as vignettes. If the count of people is wrong, add --participant."
    )
    raise InputError("\n".join(lines))


def _flag(names: Sequence[str]) -> str:
    """The list as `comma_list` reads it, quoted for a shell."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(names)
    return quote(text.getvalue() or "none")
