"""An author's study while it is open: one copy for all her tabs, saved after every change."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.findings.study_file.writing import packed
from fairdash.storage.kept import Conflict, Gone, Kept
from fairdash.storage.keys import hashed, new_secret
from fairdash.ui.session import sources
from fairdash.ui.session.study_parts import (
    PERMISSIONS,
    changed_fields,
    needs_a_new_file,
    packed_words,
    size_of,
    study_from,
    values,
)

UNDO_STEPS = 50
Source = tuple[tuple[str, ...], str]  # The Data page's files and settings that gave the ratings.
_DELETED = "This study has been deleted from the server, and only this tab still has it."


@dataclass(frozen=True)
class Revision:
    study: Study
    identity: str  # It differs whenever the ratings do; results are cached under it.
    source: Source = ((), "")


class Clash(Exception):
    """A tab changed `base` into `mine`, and meanwhile another changed the same thing."""

    def __init__(self, base: Revision, mine: Revision) -> None:
        super().__init__()
        self.base, self.mine = base, mine


class WorkingCopy:
    """A failed save raises nothing: the change stays in memory, and `problem` says why."""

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
        self.kept: Kept | None = None  # Its row in the database, once it has one.
        self.problem = ""
        self.has_work = has_work  # Whether it is more than its file or its room would give again.
        self.room = room  # The hashed key of the room whose answers it holds.
        self.may_be_stored = True  # False until its author gives the host's password.
        self.is_deleted = False
        self.undo_steps: list[Revision] = []
        self.redo_steps: list[Revision] = []
        self._saved: Revision | None = None
        self._packed: tuple[Study, bytes] | None = None  # A file that the database has not taken.
        self._last_box = ""
        self._lock = threading.RLock()

    @classmethod
    def load(cls, secret: str) -> "WorkingCopy":
        copy = cls(Study())
        copy.secret = secret
        copy._read()
        return copy

    @property
    def is_saved(self) -> bool:
        return self._saved is self.current

    @property
    def size(self) -> int:
        studies = [one.study for one in (self.current, *self.undo_steps, *self.redo_steps)]
        distinct = {id(study.ratings): study for study in studies}
        unsent = len(self._packed[1]) if self._packed else 0
        return sum(map(size_of, distinct.values())) + unsent + 2**16

    def new_identity(self) -> str:
        """It starts with the key's hash, by which the study's results are forgotten."""
        return f"{hashed(self.secret)} author {secrets.token_hex(8)}"

    def is_untouched(self) -> bool:
        """On any server, so that it can be deleted along with its file or its room."""
        self.refresh()
        return not self.has_work

    def refresh(self) -> None:
        """Takes in whatever another server has done to it."""
        with self._lock:
            if not self.kept:
                return
            try:
                kept = sources.store().with_key(self.secret)
                if kept.version == self.kept.version:
                    self._take_row(kept)
                elif self.is_saved:
                    self._read()
            except Gone:
                self._note_deleted()
            except InputError:
                pass  # The database is away, which is no reason to take the study away.

    def change(
        self,
        base: Revision,
        mine: Revision,
        *,
        box: str = "",
        overwrite: bool = False,
        is_work: bool = True,
    ) -> None:
        """Applies what a tab did to `base`, beside what other tabs have done since.

        A run of changes from one text `box` is a single step to undo.
        """
        with self._lock:
            self.refresh()
            theirs = self.current
            changed = changed_fields(base.study, mine.study)
            both = set(changed) & set(changed_fields(base.study, theirs.study))
            if both & set(changed_fields(mine.study, theirs.study)) and not overwrite:
                raise Clash(base, mine)
            study = replace(theirs.study, **values(mine.study, changed))
            if permissions := [name for name in changed if name in PERMISSIONS]:
                self._allow(values(study, permissions))
            if not changed_fields(self.current.study, study):
                return
            if not box or box != self._last_box:
                self.undo_steps = [*self.undo_steps, self.current][-UNDO_STEPS:]
            self.redo_steps, self._last_box = [], box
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
        """`is_temporary` matters only to a study that is not in the database yet."""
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
        """Saves it as a study that does not expire through being left unopened."""
        with self._lock:
            self.has_work, self.may_be_stored, self.is_deleted = True, True, False
            self.save(is_temporary=False)
            self._require_saved()
            sources.store().make_permanent(self.secret)
            self.refresh()

    def publish(self) -> None:
        with self._lock:
            self.save(is_temporary=False)
            sources.store().share(self.secret, self._require_saved().version)
            self.has_work = True
            self.refresh()

    def discard_changes(self) -> None:
        """Goes back to what readers have. This is itself a step that can be undone."""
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

    def _step(self, taken_from: list[Revision], added_to: list[Revision]) -> None:
        if taken_from:
            revision, self._last_box = taken_from.pop(), ""
            added_to.append(self.current)
            # Stepping back must never hand readers a permission that was taken away.
            permissions = values(self.current.study, PERMISSIONS)
            self.current = replace(revision, study=replace(revision.study, **permissions))
            self.save()

    def _write(self, is_temporary: bool) -> None:
        store, study = sources.store(), self.current.study
        file, room = None, None if self.has_work else self.room
        if not self._saved or needs_a_new_file(self._saved.study, study):
            if not self._packed or needs_a_new_file(self._packed[0], study):
                self._packed = study, packed(study)
            file = self._packed[1]
        words = packed_words(study)
        if self.kept:
            version = store.save(self.secret, self.kept.version, file, words, room=room)
            self.kept = replace(self.kept, version=version)
        else:
            assert file is not None
            allowed = values(study, PERMISSIONS)
            store.keep(self.secret, file, words, is_temporary=is_temporary, room=room, **allowed)
            self.kept = store.with_key(self.secret)
        self._saved, self._packed, self.problem = self.current, None, ""

    def _read(self) -> None:
        kept = sources.store().with_key(self.secret)
        content = sources.store().latest(kept)
        study = study_from(content)
        if self.kept:
            self.undo_steps = [*self.undo_steps, self.current][-UNDO_STEPS:]
        self.current = self._saved = Revision(study, self.new_identity())
        self.room, self.has_work = kept.room, kept.room is None
        self.redo_steps, self._last_box, self._packed, self.problem = [], "", None, ""
        self._take_row(replace(kept, version=content.version))

    def _take_row(self, kept: Kept) -> None:
        self.kept = kept
        self.has_work |= not kept.is_temporary
        self._take_permissions(values(kept, PERMISSIONS))

    def _allow(self, permissions: dict[str, Any]) -> None:
        """They hold at once, so they are neither a step to undo nor a change to publish."""
        if self.kept:
            sources.store().allow(self.secret, **permissions)
        self._take_permissions(permissions)

    def _take_permissions(self, permissions: dict[str, Any]) -> None:
        if permissions != values(self.current.study, list(permissions)):
            was_saved, study = self.is_saved, replace(self.current.study, **permissions)
            self.current = replace(self.current, study=study)
            if was_saved:
                self._saved = self.current

    def _require_saved(self) -> Kept:
        if not self.is_saved or not self.kept:
            raise InputError(f"The study is not saved. {self.problem}")
        return self.kept

    def _note_deleted(self) -> None:
        self.kept, self._saved, self.is_deleted, self.problem = None, None, True, _DELETED
