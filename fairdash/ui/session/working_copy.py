"""An author's study while it is open: one copy for all her tabs, saved after every change."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.findings.study_file.writing import study_to_bytes
from fairdash.storage.keys import hashed, new_secret
from fairdash.storage.saved_study import Conflict, Gone, SavedStudy
from fairdash.ui.session import sources
from fairdash.ui.session.study_parts import (
    PERMISSIONS,
    changed_fields,
    field_values,
    needs_a_new_file,
    packed_words,
    size_of,
    study_from,
)

UNDO_STEPS = 50
Source = tuple[tuple[str, ...], str]  # The Data page's files and settings that gave the ratings.
_DELETED = "This study has been deleted from the server, and only this tab still has it."


@dataclass(frozen=True)
class Revision:
    """A study at one moment. Each edit makes a new one."""

    study: Study
    identity: str  # It differs whenever the ratings do; results are cached under it.
    source: Source = ((), "")


class Clash(Exception):
    """A tab changed `base` into `mine`, and meanwhile another changed the same thing."""

    def __init__(self, base: Revision, mine: Revision) -> None:
        super().__init__()
        self.base, self.mine = base, mine


class WorkingCopy:
    """One study in the server's memory, with its steps to undo and its state of saving.

    A failed save raises nothing. The change stays in memory, and `problem` says why.
    """

    def __init__(
        self,
        study: Study,
        *,
        has_work: bool = False,
        identity: str = "",
        source: Source = ((), ""),
        room: str | None = None,
    ) -> None:
        self.secret = new_secret()
        self.current = Revision(study, identity or self.new_identity(), source)
        self.kept: SavedStudy | None = None  # Its row in the database, once it has one.
        self.problem = ""
        self.has_work = has_work  # Whether it has edits that its file or room would not give again.
        self.room = room  # The hashed key of the room whose answers it holds.
        self.may_be_stored = True  # False until its author gives the host's password.
        self.is_deleted = False
        self.undo_steps: list[Revision] = []
        self.redo_steps: list[Revision] = []
        self._saved: Revision | None = None
        self._unsaved_file: tuple[Study, bytes] | None = None  # The database refused it.
        self._last_text_box = ""
        self._lock = threading.RLock()

    @classmethod
    def load(cls, secret: str) -> "WorkingCopy":
        """Read the study that has this secret key from the database."""
        copy = cls(Study())
        copy.secret = secret
        copy._read()
        return copy

    @property
    def is_saved(self) -> bool:
        return self._saved is self.current

    @property
    def size(self) -> int:
        """Roughly its bytes in memory. Revisions that share their ratings count once."""
        studies = [
            revision.study for revision in (self.current, *self.undo_steps, *self.redo_steps)
        ]
        distinct = {id(study.ratings): study for study in studies}
        unsent = len(self._unsaved_file[1]) if self._unsaved_file else 0
        return sum(map(size_of, distinct.values())) + unsent + 2**16

    def new_identity(self) -> str:
        """An identity for new ratings.

        It starts with the hash of the secret key, so that all the study's results can be forgotten
        together.
        """
        return f"{hashed(self.secret)} author {secrets.token_hex(8)}"

    def is_untouched(self) -> bool:
        """Whether nobody has worked on it on any server, so it can go with its file or room."""
        self.refresh()
        return not self.has_work

    def refresh(self) -> None:
        """Take in any change that another server has made to it."""
        with self._lock:
            if not self.kept:
                return
            try:
                row = sources.store().with_key(self.secret)
                if row.version == self.kept.version:
                    self._take_row(row)
                elif self.is_saved:
                    self._read()
            except Gone:
                self._note_deleted()
            except InputError:
                pass  # The database cannot be reached, so the author carries on in memory.

    def change(
        self,
        base: Revision,
        mine: Revision,
        *,
        box: str = "",
        overwrite: bool = False,
        is_work: bool = True,
    ) -> None:
        """Apply a tab's edit of `base` into `mine`, and keep other tabs' edits since `base`.

        If both gave one field different values, this raises `Clash`, unless `overwrite` is set. A
        run of changes from one text `box` is a single step to undo.
        """
        with self._lock:
            self.refresh()
            theirs = self.current
            changed = changed_fields(base.study, mine.study)
            changed_by_both = set(changed) & set(changed_fields(base.study, theirs.study))
            conflicting = changed_by_both & set(changed_fields(mine.study, theirs.study))
            if conflicting and not overwrite:
                raise Clash(base, mine)
            study = replace(theirs.study, **field_values(mine.study, changed))
            if permissions := [name for name in changed if name in PERMISSIONS]:
                self._allow(field_values(study, permissions))
            if not changed_fields(self.current.study, study):
                return
            if not box or box != self._last_text_box:
                self._add_undo_step()
            self.redo_steps = []
            self._last_text_box = box
            self.has_work |= is_work
            self.current = replace(mine if "ratings" in changed else theirs, study=study)
            self.save()

    def undo(self) -> None:
        with self._lock:
            self._step(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        with self._lock:
            self._step(self.redo_steps, self.undo_steps)

    def save(self, is_temporary: bool = True) -> None:
        """Write it to the database. `is_temporary` matters only the first time."""
        with self._lock:
            if self.is_saved or self.is_deleted or not self.may_be_stored:
                return
            try:
                self._write(is_temporary)
            except Conflict:
                assert self._saved
                clash = Clash(self._saved, self.current)
                self._read()
                raise clash from None
            except Gone:
                self._note_deleted()
            except InputError as error:
                self.problem = str(error)

    def keep(self) -> None:
        """Save it as a study that does not expire through being left unopened."""
        with self._lock:
            self.has_work = True
            self.may_be_stored = True
            self.is_deleted = False
            self.save(is_temporary=False)
            self._require_saved()
            sources.store().make_permanent(self.secret)
            self.refresh()

    def publish(self) -> None:
        """Give readers the current revision. The study gets a link if it has none."""
        with self._lock:
            self.save(is_temporary=False)
            sources.store().share(self.secret, self._require_saved().version)
            self.has_work = True
            self.refresh()

    def discard_changes(self) -> None:
        """Go back to the revision that readers have. This step can itself be undone."""
        with self._lock:
            assert self.kept
            sources.store().discard_changes(self.secret, self.kept.version)
            self._read()

    def delete(self) -> None:
        with self._lock:
            if self.kept:
                with suppress(Gone):
                    sources.store().delete(self.secret)
            self._note_deleted()

    def _add_undo_step(self) -> None:
        self.undo_steps = [*self.undo_steps, self.current][-UNDO_STEPS:]

    def _step(self, taken_from: list[Revision], added_to: list[Revision]) -> None:
        if taken_from:
            revision = taken_from.pop()
            self._last_text_box = ""
            added_to.append(self.current)
            # Stepping back must never hand readers a permission that was taken away.
            permissions = field_values(self.current.study, PERMISSIONS)
            self.current = replace(revision, study=replace(revision.study, **permissions))
            self.save()

    def _write(self, is_temporary: bool) -> None:
        store = sources.store()
        study = self.current.study
        room = None if self.has_work else self.room  # A study with work in it outlives its room.
        file = None
        if not self._saved or needs_a_new_file(self._saved.study, study):
            if not self._unsaved_file or needs_a_new_file(self._unsaved_file[0], study):
                self._unsaved_file = study, study_to_bytes(study)
            file = self._unsaved_file[1]
        words = packed_words(study)
        if self.kept:
            version = store.save(self.secret, self.kept.version, file, words, room=room)
            self.kept = replace(self.kept, version=version)
        else:
            assert file is not None
            allowed = field_values(study, PERMISSIONS)
            store.keep(self.secret, file, words, is_temporary=is_temporary, room=room, **allowed)
            self.kept = store.with_key(self.secret)
        self._saved = self.current
        self._unsaved_file = None
        self.problem = ""

    def _read(self) -> None:
        row = sources.store().with_key(self.secret)
        content = sources.store().latest(row)
        study = study_from(content)
        if self.kept:
            self._add_undo_step()
        self.current = self._saved = Revision(study, self.new_identity())
        self.room = row.room
        self.has_work = row.room is None
        self.redo_steps = []
        self._last_text_box = ""
        self._unsaved_file = None
        self.problem = ""
        self._take_row(replace(row, version=content.version))

    def _take_row(self, row: SavedStudy) -> None:
        self.kept = row
        self.has_work |= not row.is_temporary
        self._take_permissions(field_values(row, PERMISSIONS))

    def _allow(self, permissions: dict[str, Any]) -> None:
        """Permissions hold at once, so they are neither a step to undo nor a change to publish."""
        if self.kept:
            sources.store().allow(self.secret, **permissions)
        self._take_permissions(permissions)

    def _take_permissions(self, permissions: dict[str, Any]) -> None:
        if permissions != field_values(self.current.study, list(permissions)):
            was_saved = self.is_saved
            study = replace(self.current.study, **permissions)
            self.current = replace(self.current, study=study)
            if was_saved:
                self._saved = self.current

    def _require_saved(self) -> SavedStudy:
        if not self.is_saved or not self.kept:
            raise InputError(f"The study is not saved. {self.problem}")
        return self.kept

    def _note_deleted(self) -> None:
        self.kept = None
        self._saved = None
        self.is_deleted = True
        self.problem = _DELETED
