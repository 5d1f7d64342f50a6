"""What a study that comes with fairdash says about itself, and the list of those studies.

Each is a folder in `fairdash/studies/`, which registers it here when fairdash is imported. That is
how general code can offer the bundled studies without importing any of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.registry import add_bundled_kinds
from fairdash.findings.study import Study
from fairdash.ratings.table import Ratings


@dataclass(frozen=True, eq=False)
class BundledStudy:
    key: str  # The value of `data` in a link to it. It can never change.
    name: str  # What the menu calls it.
    load: Callable[[], Study]  # This is called once, when the study is first opened.
    # Whether a visitor's first change gives her a copy of her own. Otherwise it is read-only, and
    # the findings that she adds go into a separate study of notes.
    is_editable: bool = False
    is_default: bool = False  # Whether fairdash opens on it.
    analyses: Sequence[type[Analysis]] = ()  # Kinds of its own, for the ratings that they apply to.
    # Ratings that those kinds recognise by their origin. A saved file cannot claim that origin
    # for any other ratings.
    reserved_ratings: Callable[[], Ratings] | None = None
    notes_title: str = ""  # The title of a visitor's notes, if not "Notes on" and its name.

    @cached_property
    def study(self) -> Study:
        return self.load()


_studies: dict[str, BundledStudy] = {}


def register(bundled: BundledStudy) -> None:
    """Add a study, and its own kinds of analysis, to those that fairdash offers."""
    if bundled.key in _studies:
        raise ValueError(f"Two bundled studies have the key {bundled.key!r}. Change one.")
    _studies[bundled.key] = bundled
    add_bundled_kinds(bundled.analyses)


def bundled_studies() -> dict[str, BundledStudy]:
    """Every bundled study by its key, with the default study first."""
    return dict(sorted(_studies.items(), key=lambda item: not item[1].is_default))


def default_study() -> BundledStudy:
    return next(bundled for bundled in _studies.values() if bundled.is_default)
