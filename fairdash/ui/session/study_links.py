"""Following a link's setting `data` to a study, and naming the open study in a link."""

from fairdash.findings.bundled import default_study
from fairdash.ui.session import address, study_choice, study_editing, study_keys
from fairdash.ui.session.study_keys import (
    FILE,
    OWN_PREFIX,
    ROOM,
    ROOM_PREFIX,
    SHARED_PREFIX,
    UPLOAD,
)
from fairdash.ui.widgets.components import keyring

_NOT_HERE = (
    "This view is of someone's own data, which is not here. It does not travel with a link unless "
    "it is shared."
)


def link() -> dict[str, str]:
    """The settings that name the open study and its chosen measure in an address."""
    settings = {"data": study_choice.active_key()}
    if measure := study_choice.choice().measure:
        settings["rated"] = measure
    return settings


def follow_link() -> None:
    """Switch to the study that the address names, and name the open study in the address."""
    key = _fetch(study_choice.resolve_alias(address.last("data")))
    if key is None:
        address.discard("data")
    elif key == default_study().key and key != study_choice.active_key():
        # Such a link is easily taken for a view of one's own ratings.
        address.current().notices.append(
            "This link switched to the two papers and their simulated sample. Switch back at the "
            "top of the menu."
        )
    study_choice.activate(key or study_choice.active_key())
    if study_choice.active_key().startswith(OWN_PREFIX):
        study_choice.own_view(study_choice.active_key())  # This raises if the study is gone.
    address.put("data", [study_choice.active_key()])
    if address.current().from_link and address.get("rated"):
        _follow_measure(address.last("rated"))


def _follow_measure(name: str) -> None:
    """The measure decides which kinds of analysis a page offers, so it has to be known first."""
    ratings = study_choice.opened().study.ratings
    if ratings and name in ratings.measures:
        study_choice.choose_measure(name)


def _fetch(key: str) -> str | None:
    """Load the study that a link names, and return its key. Return None if it names no study.

    A study that is not here raises `Absent`, as another in its place could be mistaken for it.
    """
    if study_keys.is_public(key):
        return key
    if key.startswith(SHARED_PREFIX):
        title = study_choice.shared_study(key).study.title
        study_choice.choose(shared_titles={**study_choice.choice().shared_titles, key: title})
        return key
    if key.startswith(OWN_PREFIX):
        study_choice.own_view(key)
        return key
    if key.startswith(ROOM_PREFIX):
        if secret := keyring.ROOMS.with_id(key.removeprefix(ROOM_PREFIX)):
            study_editing.open_room(secret)
            address.current().notices.append("The study is made afresh from the room's answers.")
            return study_choice.active_key()
        study_choice.require_browser_keys()
    if _names_someone_elses_study(key):
        raise study_choice.Absent(_NOT_HERE)
    return None


def _names_someone_elses_study(key: str) -> bool:
    aliases = (FILE, UPLOAD, ROOM, *study_keys.notes_titles())
    return key in aliases or key.startswith(("own-", ROOM_PREFIX))  # See docs/links.md.
