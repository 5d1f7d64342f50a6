"""Holds the author's files and edits, for their own browser tab and across page changes."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from cachetools import LRUCache

from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.importing.combining import is_lookup_table
from fairdash.importing.files.loading import parse_table
from fairdash.importing.files.sheets import UnclearSheet
from fairdash.importing.reading import hints
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.question_matching import asked_in
from fairdash.tables.limits import require_file_size
from fairdash.tables.table import Table, distinct
from fairdash.ui.session import open_study, recovery, working_copies

NO_EDITS = ImportSettings()


@dataclass(frozen=True)
class InheritedEdits:
    """Edits that a later file may take over."""

    edits: ImportSettings = NO_EDITS
    settings_of: str = ""
    columns: frozenset[str] = frozenset()  # If there are any, that file must have most of them.


@dataclass(frozen=True)
class File:
    """An uploaded file. All the files that are in use have the same edits."""

    name: str
    content: bytes
    edits: ImportSettings = NO_EDITS
    settings_of: str = ""  # The name of the file or study that the edits were taken over from.
    is_used: bool = True
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    _parsed: LRUCache[tuple[object, object], Table] = field(default_factory=lambda: LRUCache(1))

    @property
    def table(self) -> Table:
        """The parsed file. It is parsed again only if the sheet or the encoding changes."""
        key = (self.edits.sheet, self.edits.encoding)
        if key not in self._parsed:
            self._parsed[key] = parse_table(self.name, self.content, hints(self.edits))
        return self._parsed[key]

    @property
    def columns(self) -> frozenset[str]:
        """The file's questions. Names would not do, as all of one platform's surveys share them."""
        return frozenset(text for table in self._parsed.values() for text in asked_in(table))

    def is_lookup_table_for(self, main: "File") -> bool:
        """Whether this file is a lookup table for the main one, such as a key of conditions."""
        tables = [*main._parsed.values(), *self._parsed.values()]
        return len(tables) == 2 and is_lookup_table(tables[0], tables[1], NO_EDITS)


@dataclass(frozen=True)
class Upload:
    """All that the Data page holds for one browser tab."""

    files: tuple[File, ...] = ()
    accepted: tuple[tuple[str, ...], str] = ((), "")  # The file ids and settings last accepted.
    waiting: InheritedEdits | None = None  # Edits that wait for a file to apply to.
    replaced: InheritedEdits | None = (
        None  # The author's edits, before a settings file replaced them.
    )
    replaced_by: ImportSettings | None = None  # The settings in that file.

    @property
    def used(self) -> list[File]:
        return [file for file in self.files if file.is_used]

    @property
    def edits(self) -> ImportSettings:
        return self.used[0].edits if self.used else NO_EDITS


def current() -> Upload:
    upload: Upload = st.session_state.get("upload", Upload())
    return upload


def add(named: Sequence[tuple[str, bytes]]) -> list[str]:
    """Add data files and settings files.

    Each that is refused changes nothing, and gives a message.
    """
    upload, refused = current(), []
    new: list[File] = []
    saved = upload.waiting if upload.waiting and not upload.waiting.columns else None
    for name, content in sorted(named, key=lambda file: not _is_settings(file[0])):
        try:
            if _is_settings(name):
                saved = InheritedEdits(ImportSettings.from_json(content), name)
                continue
            require_file_size(len(content) + sum(len(f.content) for f in (*upload.files, *new)))
            name = distinct([*(file.name for file in (*upload.files, *new)), name])[-1]
            file = File(name, content, saved.edits if saved else NO_EDITS)
            with suppress(UnclearSheet):  # The page will ask which sheet to read.
                _ = file.table  # Parse it now, so that an unreadable file is refused.
            new.append(file)
        except InputError as error:
            refused.append(f"{name} was not added. {error}")
    if new:
        _store(replace(_with_files(upload, new, saved), replaced=None))
    elif saved and upload.used:
        _apply_settings_file(upload, saved)
    elif saved:
        _store(replace(upload, waiting=saved))
    return refused


def _apply_settings_file(upload: Upload, saved: InheritedEdits) -> None:
    """Replace the edits with those of a settings file, and remember the author's for an undo."""
    edit(saved.edits, saved.settings_of)
    if upload.edits in (NO_EDITS, saved.edits):
        return
    if upload.replaced and upload.edits == upload.replaced_by:
        replaced = upload.replaced  # After a second wrong file, the author still wants their own.
    else:
        replaced = InheritedEdits(upload.edits, upload.used[0].settings_of)
    _store(replace(current(), replaced=replaced, replaced_by=saved.edits))


def edit(edits: ImportSettings, settings_of: str | None = None) -> None:
    """Replace the edits of every file that is in use."""
    change: dict[str, Any] = {} if settings_of is None else {"settings_of": settings_of}
    files = (replace(f, edits=edits, **change) if f.is_used else f for f in current().files)
    _store(replace(current(), files=tuple(files)))


def restore_replaced() -> None:
    """Bring back the edits that a settings file replaced."""
    if earlier := current().replaced:
        edit(earlier.edits, earlier.settings_of)
        _store(replace(current(), replaced=None))


def set_used(id: str, is_used: bool) -> None:
    """Tick or untick a file. One that is ticked takes the edits of those already in use."""
    upload = current()
    files = (replace(file, is_used=is_used) if file.id == id else file for file in upload.files)
    _store(replace(upload, files=tuple(files)))
    if is_used and upload.used:
        edit(upload.edits)


def remove(id: str) -> None:
    """Remove a file, and any study that was made from it unless its author has worked on that."""
    upload = current()
    removed = next((file for file in upload.files if file.id == id), None)
    if not removed:
        return
    files = [file for file in upload.files if file is not removed]
    if files and not any(file.is_used for file in files):
        files = _with_fallback_in_use(files, upload.accepted[0])
    earlier = _edits_to_pass_on(upload, removed)
    if id in upload.accepted[0]:
        upload = replace(upload, accepted=((), ""))
    for copy in working_copies.everything():
        if id in copy.current.source[0] and copy.is_untouched():
            open_study.delete(copy)
    waiting = earlier if earlier.columns and earlier.edits != NO_EDITS else upload.waiting
    st.session_state.pop("reading", None)
    _store(replace(upload, files=tuple(files), waiting=waiting, replaced=None))


def _with_fallback_in_use(files: list[File], accepted_ids: tuple[str, ...]) -> list[File]:
    """Go back to the files that were last accepted, or else to the newest file."""
    ids = [file.id for file in files if file.id in accepted_ids] or [files[-1].id]
    return [replace(file, is_used=file.id in ids) for file in files]


def expect(study: Study) -> None:
    """Prepare to read the next file as a new wave of this study, with the study's settings."""
    files = tuple(replace(file, is_used=False) for file in current().files)
    waiting = InheritedEdits(study.settings, f"“{study.title}”") if study.settings else None
    _store(replace(current(), files=files, waiting=waiting))


def accept(settings: str) -> None:
    """Record that the files in use were accepted with these settings."""
    _store(replace(current(), accepted=(tuple(file.id for file in current().used), settings)))


def _is_settings(name: str) -> bool:
    return name.casefold().endswith(".json")


def _edits_to_pass_on(upload: Upload, file: File) -> InheritedEdits:
    """Give the edits that a file passes on. An accepted file passes on its complete settings."""
    if file.id in upload.accepted[0]:
        return InheritedEdits(
            ImportSettings.from_json(upload.accepted[1].encode()), file.name, file.columns
        )
    return InheritedEdits(file.edits, file.settings_of, file.columns)


def _with_files(upload: Upload, new: list[File], saved: InheritedEdits | None) -> Upload:
    """Add files to the upload.

    They join the files of the same survey that have not been accepted yet. Otherwise they are read
    alone.
    """

    def is_alike(columns: frozenset[str]) -> bool:
        return 3 * len(columns & new[0].columns) >= 2 * len(columns | new[0].columns) > 0

    def joins(file: File) -> bool:
        is_settled = file.id in upload.accepted[0] or new[0].name.startswith(file.name)
        return file.is_used and is_alike(file.columns) and not is_settled and not saved

    if upload.used and not saved and all(file.is_lookup_table_for(upload.used[0]) for file in new):
        main = upload.used[0]
        keys = (replace(file, edits=main.edits, settings_of=main.settings_of) for file in new)
        return replace(upload, files=(*upload.files, *keys))
    earlier = [
        *(_edits_to_pass_on(upload, f) for f in (*upload.used, *upload.files)),
        upload.waiting,
    ]
    start = saved or next((e for e in earlier if e and is_alike(e.columns)), InheritedEdits())
    files = [replace(file, is_used=joins(file)) for file in upload.files] + new
    taken_over = (
        replace(file, edits=start.edits, settings_of=start.settings_of) if file.is_used else file
        for file in files
    )
    return replace(upload, files=tuple(taken_over), waiting=None)


def _store(upload: Upload) -> None:
    st.session_state["upload"] = upload
    size = 2 * sum(len(file.content) for file in upload.files)  # Parsing roughly doubles the size.
    recovery.hold("upload", upload if upload.files else None, size)
