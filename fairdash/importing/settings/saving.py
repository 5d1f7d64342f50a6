"""Turns a finished import into settings that repeat it exactly, on this export or the next."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from fairdash.importing.building.held_columns import not_held
from fairdash.importing.building.tidying import Imported
from fairdash.importing.proposal import ImportPlan
from fairdash.importing.roles.role import Role
from fairdash.importing.settings.edits import IN_MEASURES, measures_of
from fairdash.importing.settings.import_settings import ImportSettings, Measure
from fairdash.importing.settings.question_matching import questions_of


def settings_to_save(plan: ImportPlan, imported: Imported) -> ImportSettings:
    """State in the settings everything that was proposed: the roles, scales, levels and design."""
    table, roles, settings = plan.table, plan.roles, plan.settings
    name_in_file = {new: old for old, new in imported.names.items()}
    designs = [measure.design for measure in imported.ratings.each_measure().values()]
    # A column that the settings name counts as ticked, so the others must be left out by name.
    unticked = {name_in_file.get(name, name) for name in not_held(imported.ratings)}
    unticked |= {
        table.names[position] for position in roles.of("comment") if position not in roles.named
    }
    return replace(
        settings,
        **IN_MEASURES,
        **dict.fromkeys(["split", "comments", "covariates"]),
        participant=False if roles.participant is None else table.names[roles.participant],
        measures=_measures_with_scales(plan, imported),
        item_factors=by_column_name(plan) or None,
        factors=[
            table.names[position]
            for position in roles.factors
            if table.names[position] not in unticked
        ],
        roles=_roles_to_save(plan, unticked),
        design=[name_in_file[name] for name in dict.fromkeys(chain(*(d.varied for d in designs)))],
        sampled=[
            name_in_file[name] for name in dict.fromkeys(chain(*(d.sampled for d in designs)))
        ],
        questions=questions_of(roles),
        sheet=table.sheet if len(table.sheets) > 1 else None,
        attention=settings.attention or None,
        reverse=settings.reverse or None,
        bands=settings.bands or None,
        levels=_for_existing_factors(settings.levels, imported),
        names=_for_existing_factors(settings.names, imported),
    )


def _measures_with_scales(plan: ImportPlan, imported: Imported) -> dict[str, Measure]:
    """Fix each scale as it was found, so that a wave in which nobody chose 7 still has a 7.

    A scale that lists its points is ordinal, so only the other kinds are stated.
    """
    measures = {}
    for name, measure in measures_of(plan.table, plan.roles, plan.settings).items():
        answers = imported.answers[name]
        missing = list(dict.fromkeys([*(measure.missing or ()), *answers.off_the_scale]))
        is_marked_rows = answers.kind == "choice" and not answers.options
        measures[name] = replace(
            measure,
            scale=None if is_marked_rows else answers.scale.labels or None,
            missing=missing or None,
            kind=None if answers.kind == "ordinal" else measure.kind or answers.kind,
        )
    return measures


def _roles_to_save(plan: ImportPlan, unticked: set[str]) -> dict[str | int, Role]:
    """Give the role of each column, except where it would surely be found again without help."""
    table, roles = plan.table, plan.roles
    chosen = {table.position(c, "") for c in plan.settings.roles or {} if table.has(c)}
    known_anyway = ("rating", "participant", "bookkeeping", "personal")
    saved: dict[str | int, Role] = {}
    for column, decision in zip(roles.columns, roles.decisions, strict=True):
        is_obvious = decision.is_sure and (decision.role in known_anyway or not column.filled)
        if column.position in chosen or not is_obvious:
            saved[column.name] = "unused" if column.name in unticked else decision.role
    return saved


def _for_existing_factors(
    by_factor: Mapping[str, Any] | None, imported: Imported
) -> dict[str, Any] | None:
    entries = (by_factor or {}).items()
    return {factor: value for factor, value in entries if factor in imported.names} or None


def by_column_name(plan: ImportPlan) -> dict[str, dict[str | int, str]]:
    """The levels of a wide file's rating columns, in the form of the setting `item_factors`."""
    return {
        factor: {plan.table.names[position]: level for position, level in levels.items()}
        for factor, levels in plan.items.items()
    }
