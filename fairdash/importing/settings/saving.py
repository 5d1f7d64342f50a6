"""Settings that repeat a reading exactly, on this export or on the next."""

from dataclasses import replace

from fairdash.importing.building.held_columns import not_held
from fairdash.importing.building.tidying import Imported
from fairdash.importing.proposal import Reading
from fairdash.importing.settings.edits import IN_MEASURES, measures_of
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.question_matching import questions_of


def to_save(reading: Reading, imported: Imported) -> ImportSettings:
    """With each scale as it was found, so that a wave in which nobody chose 7 still has a 7."""
    table, roles, settings = reading.table, reading.roles, reading.settings
    measures = {}
    for name, measure in measures_of(table, roles, settings).items():
        answers = imported.answers[name]
        missing = list(dict.fromkeys([*(measure.missing or ()), *answers.off_the_scale]))
        measures[name] = replace(measure, scale=answers.scale.labels, missing=missing or None)
    chosen = {table.position(column, "") for column in settings.roles or {} if table.has(column)}
    known_anyway = ("rating", "participant", "bookkeeping", "personal")
    in_the_file = {new: old for old, new in imported.names.items()}
    design = imported.ratings.design
    # A column that the settings name counts as ticked, so the others must be left out by name.
    unticked = {in_the_file.get(name, name) for name in not_held(imported.ratings)}
    unticked |= {table.names[at] for at in roles.of("comment") if at not in roles.named}
    return replace(
        settings,
        **IN_MEASURES,
        **dict.fromkeys(["split", "comments", "covariates"]),
        participant=False if roles.participant is None else table.names[roles.participant],
        measures=measures,
        item_factors=by_column_name(reading) or None,
        factors=[table.names[at] for at in roles.factors if table.names[at] not in unticked],
        roles={
            column.name: "unused" if column.name in unticked else verdict.role
            for column, verdict in zip(roles.columns, roles.verdicts, strict=True)
            if column.at in chosen
            or not verdict.sure
            or (verdict.role not in known_anyway and column.filled)
        },
        design=[in_the_file[name] for name in design.varied],
        sampled=[in_the_file[name] for name in design.sampled],
        questions=questions_of(roles),
        sheet=table.sheet if table.sheets[1:] else None,
        attention=settings.attention or None,
        reverse=settings.reverse or None,
        bands=settings.bands or None,
        levels={f: of for f, of in (settings.levels or {}).items() if f in imported.names} or None,
        names={f: new for f, new in (settings.names or {}).items() if f in imported.names} or None,
    )


def by_column_name(reading: Reading) -> dict[str, dict[str | int, str]]:
    """The levels of a wide file's rating columns, in the form of the setting `item_factors`."""
    return {
        factor: {reading.table.names[at]: level for at, level in levels.items()}
        for factor, levels in reading.items.items()
    }
