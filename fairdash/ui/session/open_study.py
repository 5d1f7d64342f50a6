"""What a page can ask about the open study, and do to it.

Pages import this module alone. The code is in four others:

- `study_keys` says how an address names a study;
- `study_choice` remembers which study is open in this tab, and gets it;
- `study_links` follows a link to a study;
- `study_editing` starts, changes and deletes the visitor's own studies.
"""

from fairdash.ui.session.study_choice import (
    Absent,
    KeysAwaited,
    NoRatings,
    Withdrawn,
    activate,
    active_key,
    active_ratings,
    choose_measure,
    close,
    identity,
    opened,
    original_key,
    titles,
    working_copy,
)
from fairdash.ui.session.study_editing import close_room, delete, edit, make_own, open_room, start
from fairdash.ui.session.study_keys import (
    OWN_PREFIX,
    ROOM_PREFIX,
    SHARED_PREFIX,
    UPLOAD,
    notes_key,
    notes_title,
)
from fairdash.ui.session.study_links import follow_link, link

__all__ = [
    "OWN_PREFIX",
    "ROOM_PREFIX",
    "SHARED_PREFIX",
    "UPLOAD",
    "Absent",
    "KeysAwaited",
    "NoRatings",
    "Withdrawn",
    "activate",
    "active_key",
    "active_ratings",
    "choose_measure",
    "close",
    "close_room",
    "delete",
    "edit",
    "follow_link",
    "identity",
    "link",
    "make_own",
    "notes_key",
    "notes_title",
    "open_room",
    "opened",
    "original_key",
    "start",
    "titles",
    "working_copy",
]
