"""Starting, changing and deleting the studies that a visitor owns."""

from fairdash.errors import InputError
from fairdash.findings.study import Study
from fairdash.storage.keys import hashed, id_of
from fairdash.ui.session import address, own_studies, sources, study_choice, working_copies
from fairdash.ui.session.study_keys import OWN_PREFIX, ROOM_PREFIX
from fairdash.ui.session.study_parts import changed_fields
from fairdash.ui.session.working_copy import Revision, Source, WorkingCopy
from fairdash.ui.widgets.components import keyring


def start(copy: WorkingCopy, alias: str = "", is_opened: bool = True) -> None:
    """Save a new study of the visitor's own. Her earlier studies stay as they are.

    From here on, `alias` stands for the new study in this tab.
    """
    key = own_studies.start(copy)
    if alias:
        study_choice.choose(aliases={**study_choice.choice().aliases, alias: key})
    if is_opened:
        ratings = copy.current.study.ratings
        study_choice.choose(active=key, measure=ratings.measure if ratings else "")


def make_own() -> WorkingCopy:
    """Return the open study's working copy, and make one if it has none.

    The example and the command's file are copied when the visitor first changes or keeps them.
    """
    opened = study_choice.opened()
    key = study_choice.active_key()
    if not opened.can_edit:
        raise InputError("This study can be read, but not changed.")
    if key.startswith(OWN_PREFIX):
        return study_choice.own_view(key).copy
    copy = WorkingCopy(opened.study, identity=opened.identity)
    start(copy, alias=key, is_opened=False)
    study_choice.choose(active=own_studies.key_of(copy))  # The chosen measure stays.
    if address.get("data"):
        address.change("data", [study_choice.active_key()])
    return copy


def edit(
    study: Study, *, box: str = "", source: Source | None = None, is_work: bool = True
) -> None:
    """Save `study` as the next revision of the open study.

    `box` is the key of the text box that the change was typed in. `is_work` is False for a change
    that the study's file or room would give again, and that is therefore no loss if it goes.
    """
    if not changed_fields(study_choice.opened().study, study):
        return
    copy = make_own()
    key = study_choice.active_key()
    shown = study_choice.own_view(key).revision
    identity = shown.identity if study.ratings is shown.study.ratings else copy.new_identity()
    revision = Revision(study, identity, source or shown.source)
    own_studies.change(key, revision, box=box, is_work=is_work)


def delete(copy: WorkingCopy) -> None:
    """Delete a study from the database, and from this browser."""
    copy.delete()
    study_choice.close(copy)


def open_room(secret: str) -> None:
    """Open a room's answers as a study.

    A study that was made from this room before takes the latest answers, unless its author has
    worked on it. In that case, a new study is started.
    """
    study = sources.room_study(secret)
    alias = ROOM_PREFIX + id_of(secret)
    earlier = study_choice.working_copy(alias)
    if earlier and not earlier.has_work:
        study_choice.choose(active=own_studies.key_of(earlier), measure="")
        edit(study, is_work=False)
    else:
        start(WorkingCopy(study, room=hashed(secret)), alias)


def close_room(secret: str) -> bool:
    """Forget a deleted room, and delete the studies of its answers that nobody has worked on.

    Returns whether its ratings remain in a study that somebody has worked on.
    """
    keyring.ROOMS.forget(secret)
    copies = [copy for copy in working_copies.everything() if copy.room == hashed(secret)]
    for copy in copies:
        if copy.is_untouched():
            delete(copy)
    return any(copy.has_work for copy in copies)
