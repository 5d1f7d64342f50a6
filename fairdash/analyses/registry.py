"""Every kind of analysis. Pages, links, findings and reports know a kind once it is listed here."""

from collections.abc import Iterable
from typing import get_args

from fairdash.analyses.analysis import Analysis, Page
from fairdash.analyses.choices import ChoiceModel
from fairdash.analyses.linear import LinearModel
from fairdash.analyses.model import Model
from fairdash.analyses.participants import Participants
from fairdash.analyses.scale_items import ScaleItems
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.shares.distribution import Distribution
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.tally import Tally
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.ratings.table import Ratings

# The kinds for any study, in the order of their buttons. Kinds that share a `view` share a button,
# and each `applies` to another kind of answer.
GENERAL_KINDS: list[type[Analysis]] = [
    Heatmap,
    Difference,
    Distribution,
    Tally,
    ScaleItems,
    Participants,
    Model,
    LinearModel,
    ChoiceModel,
    Wilcoxon,
]
PAGES: tuple[Page, ...] = get_args(Page)
_bundled_kinds: list[type[Analysis]] = []


def add_bundled_kinds(kinds: Iterable[type[Analysis]]) -> None:
    """Add the kinds that a bundled study brings.

    Such a kind is used only for ratings that it `applies` to. If it has the `view` of a general
    kind, it takes that kind's place for those ratings.
    """
    _bundled_kinds.extend(kinds)


def all_kinds() -> list[type[Analysis]]:
    return [*GENERAL_KINDS, *_bundled_kinds]


def kinds_on(page: Page, ratings: Ratings) -> list[type[Analysis]]:
    """One kind for each view of a page. Those that do not apply to the ratings are included."""
    views = dict.fromkeys(kind.view for kind in all_kinds() if kind.page == page)
    return [kinds_with_view(view, ratings)[0] for view in views]


def kinds_with_view(view: str, ratings: Ratings | None) -> list[type[Analysis]]:
    """The kinds that a link's `view` can mean. The one that best suits the ratings is first."""
    kinds = [kind for kind in all_kinds() if kind.view == view]
    if not ratings or len(kinds) == 1:
        return kinds
    suited = [kind for kind in kinds if kind.applies(ratings)]
    suited.sort(key=lambda kind: kind not in _bundled_kinds)
    return [*suited, *(kind for kind in kinds if kind not in suited)]


def heatmap_for(ratings: Ratings) -> type[Heatmap]:
    """The kind of heatmap to use for these ratings. A bundled study may have its own."""
    kind = kinds_with_view(Heatmap.view, ratings)[0]
    assert issubclass(kind, Heatmap)
    return kind


def model_for(ratings: Ratings) -> type[Model]:
    """The kind of model to use for these ratings. A bundled study may have its own."""
    kind = kinds_with_view(Model.view, ratings)[0]
    assert issubclass(kind, Model)
    return kind


def citations_for(ratings: Ratings) -> list[str]:
    """The papers whose numbers an analysis of these ratings may quote."""
    citing = [kind for kind in all_kinds() if kind.citation and kind.applies(ratings)]
    return list(dict.fromkeys(kind.citation for kind in citing))
