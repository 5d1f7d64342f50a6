"""Runs the importer on the author's files and edits, and connects controls to those edits."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.analyses.analysis import Result
from fairdash.analyses.standard import overview, run_or_explain
from fairdash.errors import InputError
from fairdash.importing.building.comments import comment_table
from fairdash.importing.building.held_columns import not_held
from fairdash.importing.building.tidying import Imported, build_ratings, named_factors
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.proposal import ImportPlan, plan_import
from fairdash.importing.roles.assignment import Roles, main_measure
from fairdash.importing.settings.edits import measures_of
from fairdash.importing.settings.import_settings import ImportSettings, Measure
from fairdash.importing.settings.saving import settings_to_save
from fairdash.tables.table import Table
from fairdash.ui.data import upload
from fairdash.ui.widgets import controls

Change = Callable[[Any], ImportSettings]


@dataclass(frozen=True, eq=False)
class Draft:
    """How the uploaded files would be read with the author's current edits.

    If they cannot be read yet, `imported` is None and `problem` says why.
    """

    files: tuple[str, ...]
    table: Table
    edits: ImportSettings  # Only what the author has stated.
    plan: ImportPlan
    imported: Imported | None  # Its design is the one that the card shows.
    problem: InputError | None

    @classmethod
    def of(cls, files: tuple[str, ...], table: Table, edits: ImportSettings) -> "Draft":
        """Import the table. The design that the card will show counts as stated."""
        plan = plan_import(table, edits)
        try:
            undesigned = replace(plan.settings, design=None, sampled=None)
            imported = build_ratings(replace(plan, settings=undesigned))
            ratings = with_design(imported.ratings, *_stated(imported, edits))
        except InputError as error:
            return cls(files, table, edits, plan, None, error)
        shown = ratings.design
        stated = replace(imported, ratings=with_design(ratings, shown.varied, shown.sampled))
        return cls(files, table, edits, plan, stated, None)

    @property
    def roles(self) -> Roles:
        return self.plan.roles

    @property
    def settings(self) -> ImportSettings:
        """The edits, with our proposal for the rest."""
        return self.plan.settings

    @property
    def measure(self) -> str:
        """The name of the measure that the study opens on."""
        return main_measure(self.roles.measures, self.settings)

    @cached_property
    def odd_values(self) -> dict[str, list[str]]:
        """What we would leave out of each column of amounts, had the author not recoded it."""
        if not self.edits.recode:
            return self.plan.blanked
        return plan_import(self.table, replace(self.edits, recode=None)).blanked

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return measures_of(self.table, self.roles, self.settings)

    @cached_property
    def saved(self) -> str:
        """The complete settings as JSON, or "" if the files cannot be read yet."""
        return settings_to_save(self.plan, self.imported).to_json() if self.imported else ""

    @cached_property
    def preview(self) -> Result | None:
        """The chart to show beside the card, or None if there is nothing to compare."""
        with suppress(InputError):
            if self.imported:
                return run_or_explain(
                    overview(self.imported.ratings, None)[0], self.imported.ratings
                )
        return None

    @cached_property
    def all_comments(self) -> pd.DataFrame | None:
        return comment_table(self.imported) if self.imported and self.roles.of("comment") else None

    @cached_property
    def comments(self) -> pd.DataFrame | None:
        """The comments that the study will hold, from the columns that the author has ticked."""
        ticked = [position for position in self.roles.of("comment") if position in self.roles.named]
        if not self.imported or not ticked:
            return None
        return comment_table(self.imported, ticked).drop(
            columns=not_held(self.imported.ratings), errors="ignore"
        )

    def with_entry(self, setting: str, key: Any, value: Any) -> ImportSettings:
        """Give the edits with one entry of a setting changed. The value None removes the entry."""
        entries = {**(getattr(upload.current().edits, setting) or {}), key: value}
        return changed_settings(**{setting: {k: v for k, v in entries.items() if v is not None}})


def _stated(imported: Imported, edits: ImportSettings) -> list[list[str] | None]:
    """What was varied and what was sampled, less any factor that a later edit took away."""
    parts = (
        named_factors(imported.table, imported.names, part)
        for part in (edits.design, edits.sampled)
    )
    known = {name for each in imported.ratings.each_measure().values() for name in each.factors}
    return [None if part is None else [name for name in part if name in known] for part in parts]


def changed_settings(**settings: Any) -> ImportSettings:
    """Give the edits with these settings changed.

    It starts from the newest edits and not from a draft's, as two controls can report in one run.
    """
    return replace(upload.current().edits, **settings)


def bound_control(name: str, value: object, change: Change) -> dict[str, Any]:
    """Give the `key` and `on_change` of a control that shows `value`.

    When the author changes the control, `change` turns its new value into the new edits.
    """
    key = controls.widget_key(name, value)
    return {"key": key, "on_change": lambda: upload.edit(change(st.session_state[key]))}
