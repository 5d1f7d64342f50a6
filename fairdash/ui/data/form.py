"""The controls that propose how to read an upload, and let the reader correct it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings import columns, exclusions, proposal
from fairdash.ratings.roles import find_roles, participant_column, rating_column
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.decoding import CODE_PAGES
from fairdash.tables.table import Table
from fairdash.tables.text import natural_key
from fairdash.ui.data.files import Upload

_LONG, _WIDE = "A row a rating", "A row a person"
_MOST_OPTIONS = 200


class ImportForm:
    """Saved settings, or else proposals, are the defaults. Columns are kept by name."""

    def __init__(self, upload: Upload) -> None:
        self._upload, self._saved = upload, upload.saved
        self._scope: object = upload.id

    def source(self) -> tuple[Table, ImportSettings]:
        sheet, encoding = self._saved.sheet, self._saved.encoding
        sheet = st.session_state.get(self._keep("sheet")["key"]) or sheet
        encoding = st.session_state.get(self._keep("encoding")["key"]) or encoding
        try:
            table = self._upload.table(sheet, encoding)
        except InputError:
            for name in ("sheet", "encoding"):  # so that the next run can offer them again
                st.session_state.pop(self._keep(name)["key"], None)
            raise
        if len(table.sheets) > 1:
            st.selectbox(
                "Sheet",
                table.sheets,
                None,
                placeholder=str(sheet or "The first with a table"),
                **self._keep("sheet"),
            )
        if encoding or any("UTF-8" in note for note in table.notes):
            st.selectbox(
                "Encoding", CODE_PAGES, None, placeholder="Detected", **self._keep("encoding")
            )
        self._scope = (self._upload.id, sheet, encoding)
        return table, ImportSettings(sheet=sheet, encoding=encoding)

    def ratings(self, table: Table, settings: ImportSettings) -> ImportSettings:
        person = participant_column(table, self._saved)
        rating = None if self._saved.items else rating_column(table, self._saved)
        shape = st.segmented_control(
            "The file has",
            [_WIDE, _LONG],
            default=_WIDE if rating is None else _LONG,
            required=True,
            **self._keep("shape"),
        )
        participant = st.selectbox(
            "Participant",
            table.names,
            person,
            placeholder="None: each row is one person",
            **self._keep("participant"),
        )
        if shape == _LONG:
            rating_name = st.selectbox("Rating", table.names, rating, **self._keep("rating"))
            if rating_name is None:
                raise InputError("Choose the column that holds the ratings.")
            if participant is None and not st.checkbox(
                "Each row is a different person",
                self._saved.participant is False,
                **self._keep("alone"),
            ):
                raise InputError("Choose the participant's column, or confirm that there is none.")
            return replace(settings, participant=participant or False, rating=rating_name)

        blocks = [
            [table.names[at] for at in b.positions] for b in proposal.rating_blocks(table, person)
        ]
        if self._saved.items:
            blocks = [self._names(table, self._saved.items)]
        chosen = 0
        if len(blocks) > 1:
            labels = [f"{len(block)} × {block[0][:60]}" for block in blocks]
            label = "Sets of columns that look like ratings"
            chosen = st.selectbox(
                label,
                range(len(blocks)),
                format_func=lambda at: f"{at + 1}. {labels[at]}",
                **self._keep("block"),
            )
        items = st.multiselect(
            "Rating columns",
            table.names,
            blocks[chosen] if blocks else [],
            wrap=len(blocks[chosen] if blocks else []) <= 12,
            **self._keep("items", chosen),
        )
        if not items:
            raise InputError("Choose the columns that hold the ratings.")
        return replace(settings, participant=participant or False, items=items)

    def scale(self, table: Table, settings: ImportSettings) -> ImportSettings:
        names = settings.items or [settings.rating or ""]
        answers = {
            value for name in names for value in table.values(table.position(name, "ratings"))
        }
        chosen = {}
        for setting, label, hint in (
            ("scale", "Scale, low to high", "Detected. To change it, pick each answer in order"),
            ("missing", "Off the scale", "Detected, such as “Don't know”"),
        ):
            saved = [str(value) for value in getattr(self._saved, setting) or ()]
            options = sorted(answers.union(saved), key=natural_key)[:_MOST_OPTIONS]
            keep = self._keep(setting, tuple(names))
            chosen[setting] = st.multiselect(
                label, options, saved, placeholder=hint, accept_new_options=True, wrap=True, **keep
            )
        return replace(settings, scale=chosen["scale"] or None, missing=chosen["missing"] or None)

    def factors(self, table: Table, settings: ImportSettings) -> ImportSettings:
        used = [settings.participant, settings.rating, *(settings.items or ())]
        rest = [name for name in table.names if name not in used]
        roles = find_roles(table, settings)
        proposed, comments = roles.factors, roles.comments
        if settings.items:
            proposed = [
                at
                for at, name in enumerate(table.names)
                if name in rest and columns.is_condition(table, at)
            ]
            settings = replace(
                settings, item_factors=self._item_factors(table, [str(i) for i in settings.items])
            )
        picked = {}
        for setting, label, default in (
            ("factors", "Other columns to use as factors", proposed),
            ("comments", "Comments", comments),
        ):
            saved = getattr(self._saved, setting)
            names = [
                n for n in self._names(table, default if saved is None else saved) if n in rest
            ]
            picked[setting] = st.multiselect(
                label, rest, names, placeholder="None", **self._keep(setting, tuple(used))
            )
        same = None
        if table.files is not None and settings.participant:
            label = "An id in several files is the same person"
            same = st.checkbox(label, bool(self._saved.same_people), **self._keep("same"))
        return replace(
            settings, factors=picked["factors"], comments=picked["comments"], same_people=same
        )

    def exclusions(self, table: Table, settings: ImportSettings) -> ImportSettings:
        default = ["previews"] if self._saved.exclude is None else self._saved.exclude
        exclude: list[Any] = []
        for kind, find in exclusions.FINDERS.items():
            label = f"{exclusions.REASONS[kind]} ({find(table).sum():,})"
            exclude += [kind] * st.checkbox(label, kind in default, **self._keep(kind))
        saved = {
            self._names(table, [n])[0]: str(v) for n, v in (self._saved.attention or {}).items()
        }
        label = "Those who failed these attention checks"
        attention = {}
        for name in st.multiselect(
            label, table.names, list(saved), placeholder="None", **self._keep("checks")
        ):
            answers = list(
                dict.fromkeys(
                    [*filter(None, [saved.get(name)]), *table.values(table.names.index(name))]
                )
            )
            label = f"The right answer to {for_markdown(name[:80])}"
            right = st.selectbox(
                label,
                answers[:_MOST_OPTIONS],
                0 if name in saved else None,
                **self._keep("right", name),
            )
            if right is not None:
                attention[name] = right
                st.caption(f"Failed: {exclusions.failed_attention(table, {name: right}).sum():,}")
        return replace(settings, exclude=exclude, attention=attention or None)

    def _item_factors(self, table: Table, items: list[str]) -> dict[str, list[str]]:
        saved = self._saved.item_factors or {}
        start = {
            name: list(map(str, levels))
            for name, levels in saved.items()
            if len(levels) == len(items)
        }
        described = proposal.described_names(table, [table.names.index(item) for item in items])
        start = start or ({"scenario": described} if described != items else {})
        separator = self._saved.split or ("" if start else proposal.likely_separator(items))
        separator = st.text_input(
            "Split the column names at",
            separator,
            placeholder="Such as _, or a space",
            **self._keep("split", tuple(items)),
        )
        start = start or {"scenario": items}
        if separator:
            try:
                start = proposal.split_names(items, separator)
            except InputError as error:
                st.caption(for_markdown(error))
        scope = (tuple(items), separator)
        typed = st.text_input(
            "Name the factors",
            ", ".join(start),
            help="Add a name, after a comma, for another column to fill in below.",
            **self._keep("names", scope),
        )
        names = list(dict.fromkeys(filter(None, map(str.strip, typed.split(","))))) or list(start)
        # The editor forgets its edits when the reader leaves the page, so they are kept beside it.
        key = self._keep("levels", scope)["key"]
        levels = st.session_state.setdefault(f"{key} kept", list(start.values()))
        levels += [[""] * len(items)] * (len(names) - len(levels))
        editor = f"{key} {names}"
        if editor not in st.session_state:
            shown = pd.DataFrame(
                dict(zip(names, levels, strict=False)), index=pd.Index(items, name="column ")
            )
            st.session_state[f"{key} shown"] = shown
        edited = st.data_editor(
            st.session_state[f"{key} shown"],
            key=editor,
            column_config={"_index": st.column_config.Column(width=170)},
            height=min(36 + 35 * len(items), 280),
            alt="Each column's levels",
        ).fillna("")
        levels[: len(names)] = [edited[name].tolist() for name in names]
        return dict(zip(names, levels, strict=False))

    @staticmethod
    def _names(table: Table, given: Sequence[str | int]) -> list[str]:
        return [table.names[table.position(column, "saved settings")] for column in given]

    def _keep(self, name: str, depends_on: object = None) -> dict[str, Any]:
        return {"key": f"{name} {hash((self._scope, depends_on))}", "persist_state": "session"}
