"""Gives a factor or a level a new name. Findings, texts, links and later waves follow it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from fairdash.analyses.analysis import Analysis
from fairdash.analyses.form import NONE
from fairdash.analyses.renamed_settings import followed
from fairdash.errors import InputError, quoted
from fairdash.findings.finding import Finding
from fairdash.findings.measures import all_columns, all_factors, all_levels
from fairdash.findings.scenarios import Scenario
from fairdash.findings.study import LONGEST_NAME, Study
from fairdash.importing.building.rating_frame import RESERVED_NAMES
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.structure import WAVE
from fairdash.ratings.table import Ratings
from fairdash.tables.text import as_text


def with_factor_renamed(study: Study, old: str, new: str) -> Study:
    """The study with a factor renamed in its ratings, findings, texts, comments and settings."""
    assert study.ratings
    if old not in all_factors(study.ratings):
        study.ratings.require([old])
    new = as_text(new)
    if new == old:
        return study
    if old == WAVE:
        raise InputError(f"“{WAVE}” keeps its name, so that later waves can join it.")
    taken = [
        "participant",
        "rating",
        *all_columns(study.ratings),
        *study.ratings.measures,
        *RESERVED_NAMES,
        WAVE,
    ]
    if study.comments is not None:
        taken += list(study.comments.columns)
    _require_free(new, taken)

    def renamed(name: str) -> str:
        return new if name == old else name

    def change(ratings: Ratings) -> Ratings:
        design = ratings.design
        return replace(
            ratings,
            frame=ratings.frame.rename(columns=renamed),
            notes=[note.replace(f"“{old}”", f"“{new}”") for note in ratings.notes],
            kept={renamed(factor): levels for factor, levels in ratings.kept.items()},
            traits=frozenset(map(renamed, ratings.traits)),
            design=replace(
                design,
                varied=list(map(renamed, design.varied)),
                sampled=list(map(renamed, design.sampled)),
            ),
            options=renamed(ratings.options),
            released=list(map(renamed, ratings.released)),
            former_names=ratings.former_names.with_factor(old, new),
        )

    return _changed(
        study,
        study.ratings.for_each_measure(change),
        FormerNames().with_factor(old, new),
        lambda scenario: {renamed(factor): level for factor, level in scenario.levels.items()},
        comments=None if study.comments is None else study.comments.rename(columns=renamed),
        settings=study.settings and _settings_with_factor_renamed(study.settings, old, new),
    )


def with_level_renamed(study: Study, factor: str, old: str, new: str) -> Study:
    """The study with one level of a factor renamed, wherever the study uses it."""
    assert study.ratings
    new = as_text(new)
    if new == old:
        return study
    levels = all_levels(study.ratings, factor)
    _require_free(new, levels)

    def renamed(level: str) -> str:
        return new if level == old else level

    def change(ratings: Ratings) -> Ratings:
        if factor not in ratings.factors:
            return ratings
        filters = dict(ratings.kept)
        if factor in filters:
            filters[factor] = [renamed(level) for level in filters[factor]]
        column = ratings.frame[factor].cat.rename_categories(renamed)
        return replace(
            ratings,
            frame=ratings.frame.assign(**{factor: column}),
            kept=filters,
            former_names=ratings.former_names.with_level(factor, old, new),
        )

    def levels_of(scenario: Scenario) -> dict[str, str]:
        scenario_levels = dict(scenario.levels)
        if factor in scenario_levels:
            scenario_levels[factor] = renamed(scenario_levels[factor])
        return scenario_levels

    comments = study.comments
    if comments is not None and factor in comments:
        comments = comments.assign(**{factor: comments[factor].astype(object).map(renamed)})
    return _changed(
        study,
        study.ratings.for_each_measure(change),
        FormerNames().with_level(factor, old, new),
        levels_of,
        comments=comments,
        settings=study.settings
        and _settings_with_level_renamed(study.settings, factor, levels, renamed),
    )


def as_named_in(study: Study, settings: ImportSettings) -> Study:
    """Apply the renamings by which `settings` differ from those that the study was read with.

    An author can rename things on the Data page while reading a new wave. The study has to follow,
    or the two waves would not match.
    """
    before = study.settings
    if not before or not study.ratings:
        return study
    old_names = before.names or {}
    new_names = settings.names or {}
    # Both settings are keyed by the factors' names in the file, which never change.
    keys = [*old_names, *new_names, *(before.levels or {}), *(settings.levels or {})]
    for key in dict.fromkeys(keys):
        factor = old_names.get(key, key)
        assert study.ratings
        if factor not in all_factors(study.ratings):
            continue
        study = _with_levels_renamed(
            study, factor, _level_names(before, key), _level_names(settings, key)
        )
        with suppress(InputError):
            study = with_factor_renamed(study, factor, new_names.get(key, key))
    return study


def _level_names(settings: ImportSettings, key: str) -> dict[str, str]:
    """The name that the settings give to each level in the file."""
    names = (settings.levels or {}).get(key, {})
    return {as_text(level): as_text(name or "") for level, name in names.items()}


def _with_levels_renamed(
    study: Study, factor: str, old_names: dict[str, str], new_names: dict[str, str]
) -> Study:
    for level in dict.fromkeys([*old_names, *new_names]):
        old = old_names.get(level, level)
        assert study.ratings
        if old in all_levels(study.ratings, factor):
            # Giving two levels one name merges them. That is no renaming, so it is skipped.
            with suppress(InputError):
                study = with_level_renamed(study, factor, old, new_names.get(level, level))
    return study


def _require_free(name: str, taken: list[str]) -> None:
    if not name or len(name) > LONGEST_NAME:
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
        findings=[_renamed_finding(finding, names, ratings) for finding in study.findings],
        scenarios=[Scenario(levels_of(scenario), scenario.text) for scenario in study.scenarios],
        comments=comments,
        settings=settings,
    )


def _renamed_finding(finding: Finding, names: FormerNames, ratings: Ratings) -> Finding:
    """Rename things in a finding, by updating its link and reading the changes back."""
    analysis = finding.evidence
    if not isinstance(analysis, Analysis):
        return finding
    before = analysis.link() | {key: [value] for key, value in finding.shown.items()}
    after = followed(before, names, ratings.siblings.get(finding.measure, ratings))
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
        pooled=tuple(_renamed_finding(member, names, ratings) for member in finding.pooled),
    )


def _name_in_the_file(settings: ImportSettings, factor: str) -> str:
    return next((key for key, name in (settings.names or {}).items() if name == factor), factor)


def _settings_with_factor_renamed(settings: ImportSettings, old: str, new: str) -> ImportSettings:
    key = _name_in_the_file(settings, old)

    def as_in_the_file(factors: Sequence[str | int] | None) -> list[str | int] | None:
        if factors is None:
            return None
        return [key if name == old else name for name in factors]

    return replace(
        settings,
        names={**(settings.names or {}), key: new},
        design=as_in_the_file(settings.design),
        sampled=as_in_the_file(settings.sampled),
    )


def _settings_with_level_renamed(
    settings: ImportSettings, factor: str, levels: list[str], rename: Callable[[str], str]
) -> ImportSettings:
    key = _name_in_the_file(settings, factor)
    named = dict((settings.levels or {}).get(key, {}))
    named |= {level: level for level in levels if level not in (*named, *named.values())}
    renamed = {level: rename(name) for level, name in named.items()}
    return replace(settings, levels={**(settings.levels or {}), key: renamed})
