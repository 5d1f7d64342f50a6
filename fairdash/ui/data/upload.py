"""The reader's files and edits. They are held for their own tab, and outlast a page change."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.ratings.reading import hints
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.limits import require_file_size
from fairdash.tables.loading import parse_table
from fairdash.tables.sheets import UnclearSheet
from fairdash.tables.table import Table
from fairdash.ui.shell import datasets, recovery

NO_EDITS = ImportSettings()


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    edits: ImportSettings = NO_EDITS
    is_used: bool = True
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    _parsed: dict[tuple[object, object], Table] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        if (how := (self.edits.sheet, self.edits.encoding)) not in self._parsed:
            table = parse_table(self.name, self.content, hints(self.edits))
            self._parsed.clear()
            self._parsed[how] = table
        return self._parsed[how]

    @property
    def columns(self) -> frozenset[str]:
        return frozenset(name for table in self._parsed.values() for name in table.names)


@dataclass(frozen=True)
class Upload:
    files: tuple[File, ...] = ()
    accepted: tuple[tuple[str, ...], str] = ((), "")  # the files and settings of the active ratings
    # Edits that wait for their export: with its columns, or with none if they came as a file.
    waiting: tuple[frozenset[str], ImportSettings] | None = None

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
    """Gives a message for each file that is refused. Those change nothing."""
    upload, refused = current(), []
    new: list[File] = []
    saved = upload.waiting[1] if upload.waiting and not upload.waiting[0] else None
    for name, content in sorted(named, key=lambda file: not _is_settings(file[0])):
        try:
            if _is_settings(name):
                saved = ImportSettings.from_json(content)
                continue
            require_file_size(len(content) + sum(len(f.content) for f in (*upload.files, *new)))
            file = File(name, content, saved or NO_EDITS)
            with suppress(UnclearSheet):  # the page asks
                _ = file.table
            new.append(file)
        except InputError as error:
            refused.append(f"{name} was not added. {error}")
    if new:
        _store(_with_files(upload, new, saved))
    elif saved and upload.used:
        edit(saved)
    elif saved:
        _store(replace(upload, waiting=(frozenset(), saved)))
    return refused


def edit(edits: ImportSettings) -> None:
    files = (replace(file, edits=edits) if file.is_used else file for file in current().files)
    _store(replace(current(), files=tuple(files)))


def set_used(id: str, is_used: bool) -> None:
    upload = current()
    files = (replace(file, is_used=is_used) if file.id == id else file for file in upload.files)
    _store(replace(upload, files=tuple(files)))
    if is_used and upload.used:
        edit(upload.edits)


def remove(id: str) -> None:
    """Ratings that were made from the file go with it."""
    upload = current()
    gone = next((file for file in upload.files if file.id == id), None)
    if not gone:
        return
    files = [file for file in upload.files if file is not gone]
    if not any(file.is_used for file in files):
        back = [file.id for file in files if file.id in upload.accepted[0]] or [
            f.id for f in files[-1:]
        ]
        files = [replace(file, is_used=file.id in back) for file in files]
    if id in upload.accepted[0]:
        upload = replace(upload, accepted=((), ""))
        datasets.forget(datasets.UPLOAD)
    waiting = (
        (gone.columns, gone.edits) if gone.columns and gone.edits != NO_EDITS else upload.waiting
    )
    st.session_state.pop("reading", None)
    _store(replace(upload, files=tuple(files), waiting=waiting))


def accept(settings: str) -> None:
    _store(replace(current(), accepted=(tuple(file.id for file in current().used), settings)))


def _is_settings(name: str) -> bool:
    return name.casefold().endswith(".json")


def _with_files(upload: Upload, new: list[File], saved: ImportSettings | None) -> Upload:
    """Files join those of the same survey that are still being prepared, and else stand alone."""

    def is_alike(columns: frozenset[str]) -> bool:
        return 3 * len(columns & new[0].columns) >= 2 * len(columns | new[0].columns) > 0

    earlier = [(f.columns, f.edits) for f in (*upload.used, *upload.files)] + [
        upload.waiting or (frozenset(), NO_EDITS)
    ]
    edits = saved or next((edits for columns, edits in earlier if is_alike(columns)), NO_EDITS)
    files = [
        replace(file, edits=edits)
        if file.is_used
        and is_alike(file.columns)
        and file.id not in upload.accepted[0]
        and not saved
        and file.name != new[0].name
        else replace(file, is_used=False)
        for file in upload.files
    ]
    files += [replace(file, edits=edits) for file in new]
    return replace(upload, files=tuple(files), waiting=None)


def _store(upload: Upload) -> None:
    st.session_state["upload"] = upload
    size = 2 * sum(len(file.content) for file in upload.files)  # roughly, with the parsed tables
    recovery.hold("upload", upload if upload.files else None, size)
