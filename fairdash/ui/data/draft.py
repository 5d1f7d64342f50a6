"""How the reader's files would be read as things stand, and controls that change it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.analyses.analysis import Result
from fairdash.catalogue import attempt, overview
from fairdash.errors import InputError
from fairdash.ratings import drafting
from fairdash.ratings.comments import comment_table
from fairdash.ratings.roles import Roles
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.tidying import Imported, tidy
from fairdash.tables.table import Table
from fairdash.ui.data import upload
from fairdash.ui.shell import controls

Change = Callable[[Any], ImportSettings]


@dataclass(frozen=True, eq=False)
class Draft:
    files: tuple[str, ...]
    table: Table
    edits: ImportSettings  # what the reader has said
    roles: Roles
    settings: ImportSettings  # the edits, with all else worked out
    imported: Imported | None
    problem: InputError | None

    @classmethod
    def of(cls, files: tuple[str, ...], table: Table, edits: ImportSettings) -> "Draft":
        roles, settings = drafting.worked_out(table, edits)
        try:
            return cls(files, table, edits, roles, settings, tidy(table, settings), None)
        except InputError as error:
            return cls(files, table, edits, roles, settings, None, error)

    @cached_property
    def saved(self) -> str:
        return drafting.to_save(self.settings, self.imported).to_json() if self.imported else ""

    @cached_property
    def preview(self) -> Result | None:
        """None if there is nothing to compare."""
        with suppress(InputError):
            if self.imported:
                return attempt(overview(self.imported.ratings, None)[0], self.imported.ratings)
        return None

    @cached_property
    def comments(self) -> pd.DataFrame | None:
        return comment_table(self.imported) if self.imported and self.roles.of("comment") else None

    def entry(self, setting: str, key: Any, value: Any) -> ImportSettings:
        """The edits, with one entry of a setting changed, or with None, removed."""
        entries = {**(getattr(upload.current().edits, setting) or {}), key: value}
        return changed(**{setting: {k: v for k, v in entries.items() if v is not None}})


def changed(**settings: Any) -> ImportSettings:
    """From the newest edits, as two controls can report in one run."""
    return replace(upload.current().edits, **settings)


def bound(name: str, value: object, change: Change) -> dict[str, Any]:
    """Arguments for a control that shows `value`, and whose new value `change` turns into edits."""
    key = controls.widget_key(name, value)
    return {"key": key, "on_change": lambda: upload.edit(change(st.session_state[key]))}
