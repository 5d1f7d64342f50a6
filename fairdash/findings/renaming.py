"""Gives a factor or a level a new name. Findings, texts, links and later waves follow it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.following import followed
from fairdash.analyses.form import NONE
from fairdash.errors import InputError, quoted
from fairdash.findings.finding import Finding
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study import LONGEST_NAME, Study
from fairdash.importing.building.rating_frame import RESERVED_NAMES
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.structure import WAVE
from fairdash.ratings.table import Ratings
from fairdash.tables.text import as_text


def with_factor_renamed(study: Study, old: str, new: str) -> Study:
    assert study.ratings
    study.ratings.require([old])
    if (new := as_text(new)) == old:
        return study
    if old == WAVE:
        raise InputError(f"“{WAVE}” keeps its name, so that later waves can join it.")
    taken = [*map(str, study.ratings.frame.columns), *study.ratings.measures, *RESERVED_NAMES, WAVE]
    _require_free(new, taken + list(() if study.comments is None else study.comments.columns))

    def swapped(name: str) -> str:
        return new if name == old else name

    def change(one: Ratings) -> Ratings:
        design = one.design
        return replace(
            one,
            frame=one.frame.rename(columns=swapped),
            notes=[note.replace(f"“{old}”", f"“{new}”") for note in one.notes],
            kept={swapped(factor): levels for factor, levels in one.kept.items()},
            traits=frozenset(map(swapped, one.traits)),
            design=replace(
                design,
                varied=list(map(swapped, design.varied)),
                sampled=list(map(swapped, design.sampled)),
            ),
            released=list(map(swapped, one.released)),
            former_names=one.former_names.with_factor(old, new),
        )

    return _changed(
        study,
        study.ratings.for_each_measure(change),
        FormerNames().with_factor(old, new),
        lambda scenario: {swapped(factor): level for factor, level in scenario.levels.items()},
        comments=None if study.comments is None else study.comments.rename(columns=swapped),
        settings=study.settings and _factor_in(study.settings, old, new),
    )


def with_level_renamed(study: Study, factor: str, old: str, new: str) -> Study:
    assert study.ratings
    if (new := as_text(new)) == old:
        return study
    measures = [one for one in study.ratings.each_measure().values() if factor in one.factors]
    levels = list(dict.fromkeys(level for one in measures for level in one.levels(factor)))
    _require_free(new, levels)

    def swapped(level: str) -> str:
        return new if level == old else level

    def change(one: Ratings) -> Ratings:
        if factor not in one.factors:
            return one
        return replace(
            one,
            frame=one.frame.assign(**{factor: one.frame[factor].cat.rename_categories(swapped)}),
            kept={
                f: list(map(swapped, own)) if f == factor else own for f, own in one.kept.items()
            },
            former_names=one.former_names.with_level(factor, old, new),
        )

    comments = study.comments
    if comments is not None and factor in comments:
        comments = comments.assign(**{factor: comments[factor].astype(object).map(swapped)})
    return _changed(
        study,
        study.ratings.for_each_measure(change),
        FormerNames().with_level(factor, old, new),
        lambda one: {f: swapped(own) if f == factor else own for f, own in one.levels.items()},
        comments=comments,
        settings=study.settings and _level_in(study.settings, factor, levels, swapped),
    )


def as_named_in(study: Study, settings: ImportSettings) -> Study:
    """With whatever was renamed on the Data page since the study's ratings were read."""
    before = study.settings
    if not before or not study.ratings:
        return study
    for key in dict.fromkeys(
        [
            *(before.names or {}),
            *(settings.names or {}),
            *(before.levels or {}),
            *(settings.levels or {}),
        ]
    ):
        old, new = ((one.names or {}).get(key, key) for one in (before, settings))
        assert study.ratings
        if old not in study.ratings.factors:
            continue
        were, are = (
            {as_text(k): as_text(v or "") for k, v in (one.levels or {}).get(key, {}).items()}
            for one in (before, settings)
        )
        for level in dict.fromkeys([*were, *are]):
            if were.get(level, level) in study.ratings.levels(old):
                with suppress(InputError):  # Levels that were merged are another study's.
                    study = with_level_renamed(
                        study, old, were.get(level, level), are.get(level, level)
                    )
        with suppress(InputError):
            study = with_factor_renamed(study, old, new)
    return study


def _require_free(name: str, taken: list[str]) -> None:
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name needs between 1 and {LONGEST_NAME} characters.")
    if name in (*taken, NONE):
        raise InputError(f"The name {quoted([name])} is taken. Choose another.")


def _changed(
    study: Study,
    ratings: Ratings,
    names: FormerNames,
    levels_of: Callable[[Scenario], dict[str, str]],
    comments: pd.DataFrame | None,
    settings: ImportSettings | None,
) -> Study:
    return replace(
        study,
        ratings=ratings,
        findings=[_following(finding, names, ratings) for finding in study.findings],
        scenarios=[Scenario(levels_of(one), one.text) for one in study.scenarios],
        comments=comments,
        settings=settings,
    )


def _following(finding: Finding, names: FormerNames, ratings: Ratings) -> Finding:
    if not isinstance(analysis := finding.evidence, Analysis):
        return finding
    before = analysis.link() | {key: [value] for key, value in finding.shown.items()}
    after = followed(before, names, ratings)
    changes: dict[str, object] = {
        key: after[key][0] if isinstance(getattr(analysis, key), str) else after[key]
        for key in analysis.model_fields_set - {"where"}
        if after[key] != before[key]
    }
    if analysis.where:
        filters = (key for key in after if key.startswith("only."))
        changes["where"] = {key.removeprefix("only."): after[key] for key in filters}
    return replace(
        finding,
        evidence=analysis.model_copy(update=changes),
        term=tuple(names.factors.get(name, name) for name in finding.term),
        shown={key: after[key][0] for key in finding.shown},
    )


def _name_in_the_file(settings: ImportSettings, factor: str) -> str:
    return next((key for key, name in (settings.names or {}).items() if name == factor), factor)


def _factor_in(settings: ImportSettings, old: str, new: str) -> ImportSettings:
    key = _name_in_the_file(settings, old)
    design, sampled = (
        part and [key if name == old else name for name in part]
        for part in (settings.design, settings.sampled)
    )
    return replace(
        settings, names={**(settings.names or {}), key: new}, design=design, sampled=sampled
    )


def _level_in(
    settings: ImportSettings, factor: str, levels: list[str], swapped: Callable[[str], str]
) -> ImportSettings:
    key = _name_in_the_file(settings, factor)
    named = dict((settings.levels or {}).get(key, {}))
    named |= {level: level for level in levels if level not in (*named, *named.values())}
    renamed = {level: swapped(name) for level, name in named.items()}
    return replace(settings, levels={**(settings.levels or {}), key: renamed})
