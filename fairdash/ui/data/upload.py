"""The reader's files and edits. They are held for their own tab, and outlast a page change."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.importing.combining import is_a_key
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
class Earlier:
    """Edits that a later file may take over."""

    edits: ImportSettings = NO_EDITS
    settings_of: str = ""
    columns: frozenset[str] = frozenset()  # that file must have most of these, if there are any


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    edits: ImportSettings = NO_EDITS
    settings_of: str = ""  # the file that the edits began as, or were accepted for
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
        """What the file asks. Two surveys from one platform share its codes and its bookkeeping."""
        return frozenset(text for table in self._parsed.values() for text in asked_in(table))

    def is_a_key_to(self, main: "File") -> bool:
        tables = [*main._parsed.values(), *self._parsed.values()]
        return len(tables) == 2 and is_a_key(tables[0], tables[1], NO_EDITS)


@dataclass(frozen=True)
class Upload:
    files: tuple[File, ...] = ()
    accepted: tuple[tuple[str, ...], str] = ((), "")  # the files and settings of the active ratings
    waiting: Earlier | None = None
    replaced: Earlier | None = None  # Her edits, as they were before a settings file replaced them.
    replaced_by: ImportSettings | None = None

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
    saved = upload.waiting if upload.waiting and not upload.waiting.columns else None
    for name, content in sorted(named, key=lambda file: not _is_settings(file[0])):
        try:
            if _is_settings(name):
                saved = Earlier(ImportSettings.from_json(content), name)
                continue
            require_file_size(len(content) + sum(len(f.content) for f in (*upload.files, *new)))
            name = distinct([*(file.name for file in (*upload.files, *new)), name])[-1]
            file = File(name, content, saved.edits if saved else NO_EDITS)
            with suppress(UnclearSheet):  # the page asks
                _ = file.table
            new.append(file)
        except InputError as error:
            refused.append(f"{name} was not added. {error}")
    if new:
        _store(replace(_with_files(upload, new, saved), replaced=None))
    elif saved and upload.used:
        edit(saved.edits, saved.settings_of)
        if upload.edits not in (NO_EDITS, saved.edits):
            own = Earlier(upload.edits, upload.used[0].settings_of)
            # After a second wrong file, it is still her own edits that she wants back.
            is_from_a_file = upload.replaced and upload.edits == upload.replaced_by
            replaced = upload.replaced if is_from_a_file else own
            _store(replace(current(), replaced=replaced, replaced_by=saved.edits))
    elif saved:
        _store(replace(upload, waiting=saved))
    return refused


def edit(edits: ImportSettings, settings_of: str | None = None) -> None:
    change: dict[str, Any] = {} if settings_of is None else {"settings_of": settings_of}
    files = (replace(f, edits=edits, **change) if f.is_used else f for f in current().files)
    _store(replace(current(), files=tuple(files)))


def restore_replaced() -> None:
    if earlier := current().replaced:
        edit(earlier.edits, earlier.settings_of)
        _store(replace(current(), replaced=None))


def set_used(id: str, is_used: bool) -> None:
    upload = current()
    files = (replace(file, is_used=is_used) if file.id == id else file for file in upload.files)
    _store(replace(upload, files=tuple(files)))
    if is_used and upload.used:
        edit(upload.edits)


def remove(id: str) -> None:
    """A study that was made from the file goes with it, unless its author has worked on it."""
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
    earlier = _earlier(upload, gone)
    if id in upload.accepted[0]:
        upload = replace(upload, accepted=((), ""))
    for copy in working_copies.everything():
        if id in copy.current.source[0] and copy.is_untouched():
            open_study.delete(copy)
    waiting = earlier if earlier.columns and earlier.edits != NO_EDITS else upload.waiting
    st.session_state.pop("reading", None)
    _store(replace(upload, files=tuple(files), waiting=waiting, replaced=None))


def expect(study: Study) -> None:
    """The next file is a new wave of this study, and is read as its last one was."""
    files = tuple(replace(file, is_used=False) for file in current().files)
    waiting = Earlier(study.settings, f"“{study.title}”") if study.settings else None
    _store(replace(current(), files=files, waiting=waiting))


def accept(settings: str) -> None:
    _store(replace(current(), accepted=(tuple(file.id for file in current().used), settings)))


def _is_settings(name: str) -> bool:
    return name.casefold().endswith(".json")


def _earlier(upload: Upload, file: File) -> Earlier:
    """An accepted file hands on all that was worked out for it, such as its scale."""
    if file.id in upload.accepted[0]:
        return Earlier(
            ImportSettings.from_json(upload.accepted[1].encode()), file.name, file.columns
        )
    return Earlier(file.edits, file.settings_of, file.columns)


def _with_files(upload: Upload, new: list[File], saved: Earlier | None) -> Upload:
    """Files join those of the same survey that are still being prepared, and else stand alone."""

    def is_alike(columns: frozenset[str]) -> bool:
        return 3 * len(columns & new[0].columns) >= 2 * len(columns | new[0].columns) > 0

    def joins(file: File) -> bool:
        is_settled = file.id in upload.accepted[0] or new[0].name.startswith(file.name)
        return file.is_used and is_alike(file.columns) and not is_settled and not saved

    if upload.used and not saved and all(file.is_a_key_to(upload.used[0]) for file in new):
        main = upload.used[0]
        keys = (replace(file, edits=main.edits, settings_of=main.settings_of) for file in new)
        return replace(upload, files=(*upload.files, *keys))
    earlier = [*(_earlier(upload, f) for f in (*upload.used, *upload.files)), upload.waiting]
    start = saved or next((e for e in earlier if e and is_alike(e.columns)), Earlier())
    files = [replace(file, is_used=joins(file)) for file in upload.files] + new
    taken_over = (
        replace(file, edits=start.edits, settings_of=start.settings_of) if file.is_used else file
        for file in files
    )
    return replace(upload, files=tuple(taken_over), waiting=None)


def _store(upload: Upload) -> None:
    st.session_state["upload"] = upload
    size = 2 * sum(len(file.content) for file in upload.files)  # roughly, with the parsed tables
    recovery.hold("upload", upload if upload.files else None, size)
