"""Which views of a study go into the file to share, with the most wanted first."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.form import NONE
from fairdash.analyses.measures import measure_of
from fairdash.analyses.model import SUPPORTED, Model
from fairdash.analyses.registry import heatmap_for, model_for
from fairdash.analyses.shares.heatmap import default_layout
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.charts.heatmap import Layout
from fairdash.errors import InputError
from fairdash.findings.measures import every_measure
from fairdash.ratings.defaults import default_factors
from fairdash.ratings.structure import usable_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.summaries import Statistic, default_cut

MOST_MODELLED_MEASURES = 10
_MOST_FILTER_LEVELS = 20
_MOST_LAID_OUT = 4  # Only this many factors are crossed with each other. Any can stand alone.
_ALL = "All together"


@dataclass(frozen=True, eq=False)
class View:
    """An analysis of one measure. `choices` gives its option in each of its page's menus."""

    analysis: Analysis
    ratings: Ratings
    choices: Mapping[str, str]

    @property
    def settings(self) -> dict[str, list[str]]:
        """What its address holds. The keys are those of the dashboard's own links."""
        rated = {"rated": [self.ratings.measure]} if self.ratings.siblings else {}
        link = self.analysis.link()
        return rated | {key: values for key, values in link.items() if values != [NONE]}


def planned_views(ratings: Ratings) -> Iterator[View]:
    """Each measure's first heatmap and its tests, and then heatmaps with ever more changes."""
    measures = [measure for measure in every_measure(ratings) if _has_factors(measure)]
    for position, measure in enumerate(measures):
        yield from _heatmaps(measure, changes=0)
        yield from _comparisons(measure, with_models=position < MOST_MODELLED_MEASURES)
    for changes in (1, 2, 3):
        for measure in measures:
            yield from _heatmaps(measure, changes)


def _has_factors(ratings: Ratings) -> bool:
    with suppress(InputError):
        return bool(usable_factors(ratings))
    return False


def _view(analysis: Analysis, ratings: Ratings, choices: Mapping[str, str]) -> View:
    return View(analysis, ratings, {"Rated for": ratings.measure, **choices})


def _heatmaps(ratings: Ratings, changes: int) -> Iterator[View]:
    """The heatmaps in which this many menus are away from their first option.

    The menus take turns, so that a limit leaves some of each. Another cut changes every cell's
    chart, so it counts as two changes, and is offered only by itself.
    """
    filters, layouts, statistics = _filters(ratings), _layouts(ratings), _statistics(ratings)
    places = product(range(len(filters)), range(len(layouts)), range(len(statistics)))
    names = [list(menu) for menu in (filters, layouts, statistics)]
    for place in sorted(places, key=sum):
        only, layout, shows = (menu[index] for menu, index in zip(names, place, strict=True))
        statistic, cut = statistics[shows]
        count = sum(index > 0 for index in place)
        if (cut and count > 1) or changes != (2 if cut else count):
            continue
        fields: dict[str, Any] = vars(layouts[layout]) | ({"cut": cut} if cut else {})
        heatmap = heatmap_for(ratings)(where=filters[only], measure=statistic, **fields)
        yield _view(heatmap, ratings, {"Cells show": shows, "Layout": layout, "Filter": only})


def _statistics(ratings: Ratings) -> dict[str, tuple[Statistic, int | None]]:
    """Each statistic at the usual cut, and then the share from every other point of the scale."""
    measure = measure_of(ratings)
    options: dict[str, tuple[Statistic, int | None]] = {
        statistic.capitalize(): (statistic, None) for statistic in measure.statistics
    }
    if measure.has_cut:
        for cut, label in enumerate(ratings.scale[:11], 1):
            if cut not in (1, default_cut(ratings)):
                options[f"Share from “{label}” up"] = ("share", cut)
    return options


def _layouts(ratings: Ratings) -> dict[str, Layout]:
    factors = list(dict.fromkeys([*default_factors(ratings), *usable_factors(ratings)]))
    layouts = [default_layout(ratings, default_factors(ratings))]
    layouts += [default_layout(ratings, [factor]) for factor in factors]
    layouts += [Layout(*pair) for pair in permutations(factors[:_MOST_LAID_OUT], 2)]
    if ratings.options:  # A share over all the options would say nothing.
        layouts = [layout for layout in layouts if ratings.options in layout.factors]
    return {_layout_name(layout): layout for layout in layouts}


def _layout_name(layout: Layout) -> str:
    places = (("across", layout.columns), ("down", layout.rows), ("in panels", layout.panels))
    return ", ".join(f"{factor} {place}" for place, factor in places if factor)


def _filters(ratings: Ratings) -> dict[str, dict[str, list[str]]]:
    filters: dict[str, dict[str, list[str]]] = {"No filter": {}}
    for factor in usable_factors(ratings):
        levels = ratings.levels(factor)
        if len(levels) <= _MOST_FILTER_LEVELS:
            filters |= {f"{factor}: {level}": {factor: [level]} for level in levels}
    return filters


def _comparisons(ratings: Ratings, with_models: bool) -> Iterator[View]:
    varied = default_factors(ratings)
    if with_models:
        kind = model_for(ratings)
        for name, model in _models(kind, ratings, varied).items():
            yield _view(model, ratings, {"Test": kind.label, "Compare": name})
    # A rank test of a choice's condition would average over the options, and always find nothing.
    for factor in [ratings.options] if ratings.options else varied:
        yield _view(Wilcoxon(factor=factor), ratings, {"Test": Wilcoxon.label, "Compare": factor})


def _models(kind: type[Model], ratings: Ratings, varied: list[str]) -> dict[str, Model]:
    """The design's model, with letters for each factor in turn. Its views share one fit."""
    factors, by = kind.default_factors(ratings)
    if by:  # A bundled study can model one condition at a time.
        model = kind.default_model(ratings)
        return {
            f"{by} {level}": kind(
                factors=factors,
                by=by,
                level=level,
                model=model,
                of=kind.default_family(ratings, model),
            )
            for level in ratings.levels(by)
        }
    whole = kind(factors=factors, of=SUPPORTED)
    if ratings.kind == "choice" or whole.shows_main_effects:
        return {_ALL: kind(factors=factors)}
    models = {
        factor: kind(factors=factors if factor in factors else [factor], of=factor)
        for factor in varied
    }
    return models | {_ALL: whole} if len(factors) > 1 else models
