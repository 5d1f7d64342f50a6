"""Which study is open in this tab, and how to get it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.findings.bundled import bundled_studies
from fairdash.ratings.table import Ratings
from fairdash.storage.keys import id_of
from fairdash.storage.saved_study import Gone
from fairdash.ui.session import (
    address,
    hosted_study,
    own_studies,
    reader_preview,
    recovery,
    sources,
    study_keys,
)
from fairdash.ui.session.sources import Opened
from fairdash.ui.session.study_keys import FILE, OWN_PREFIX, SHARED_PREFIX
from fairdash.ui.session.working_copy import WorkingCopy
from fairdash.ui.widgets.components import keyring


class Absent(InputError):
    """The address names a study that this session cannot open."""


class Withdrawn(Absent):
    """The author has withdrawn the link that the address holds."""


class KeysAwaited(Absent):
    """The browser has yet to say which secret keys it holds."""


class NoRatings(InputError):
    """The page needs ratings, and the open study has none."""


@dataclass(frozen=True)
class Choice:
    """What a tab remembers about its studies, from page to page and through a reload."""

    active: str  # The key of the open study.
    measure: str = ""  # The chosen measure of its ratings, where they have several.
    # The titles of the shared studies that this tab has opened, by key.
    shared_titles: Mapping[str, str] = field(default_factory=dict)
    # The study that a key such as `upload`, or `example` once it is edited, stands for in this tab.
    aliases: Mapping[str, str] = field(default_factory=dict)


def choice() -> Choice:
    current: Choice = st.session_state.setdefault("open", Choice(study_keys.default_key()))
    return current


def choose(**changes: Any) -> None:
    """Change some fields of this tab's `Choice`."""
    changed = replace(choice(), **changes)
    if changed != choice():
        st.session_state["open"] = changed
        is_default = changed == Choice(study_keys.default_key())
        recovery.hold("open", None if is_default else changed)


def activate(key: str) -> None:
    """Make this the open study."""
    if key != choice().active:
        choose(active=key, measure="")


def choose_measure(measure: str) -> None:
    choose(measure=measure)


def active_key() -> str:
    """The key of the open study."""
    key = choice().active
    if study_keys.is_public(key) or key.startswith((OWN_PREFIX, SHARED_PREFIX)):
        return key
    return study_keys.default_key()


def original_key() -> str:
    """The open study's key, as it was before a first edit made the visitor a copy of her own."""
    key = active_key()
    for alias in (*bundled_studies(), FILE):
        if choice().aliases.get(alias) == key:
            return alias
    return key


def opened() -> Opened:
    """The open study, as this visitor may have it."""
    return reader_preview.applied(active_key(), _study_under(active_key()))


def active_ratings() -> Ratings:
    """The open study's ratings for the chosen measure, as this visitor may have them."""
    ratings = opened().study.ratings
    if not ratings and opened().is_read_only:
        raise NoRatings("This study comes without ratings, so there are none to explore here.")
    if not ratings:
        raise NoRatings("This study has no ratings yet.")
    measure = choice().measure
    if measure in ratings.measures and measure != ratings.measure:
        return ratings.measuring(measure)
    return ratings


def identity() -> str:
    """The name under which the open study's results are cached."""
    return opened().identity


def titles() -> dict[str, str]:
    """The title of every study that this tab can switch to, by key."""
    public = {key: bundled.name for key, bundled in bundled_studies().items()}
    if study_keys.has_hosted_study():
        public[FILE] = "This site's study"
    unedited = {key: title for key, title in public.items() if key not in choice().aliases}
    own = {OWN_PREFIX + id_of(secret): title for secret, title in keyring.STUDIES.known().items()}
    return {**unedited, **own, **choice().shared_titles}


def resolve_alias(key: str) -> str:
    """The key of the study that an alias stands for in this tab. Other keys come back unchanged."""
    if key in choice().aliases:
        return choice().aliases[key]
    # The visitor may have started her notes in another tab, so they are looked for by title.
    if notes_title := study_keys.notes_titles().get(key):
        for other_key, title in titles().items():
            if other_key.startswith(OWN_PREFIX) and title == notes_title:
                return other_key
    return key


def working_copy(key: str = "") -> WorkingCopy | None:
    """The working copy of the open study, or of the study that `key` stands for.

    It is None if that study is not the visitor's own, or cannot be read.
    """
    key = resolve_alias(key) if key else active_key()
    if not key.startswith(OWN_PREFIX):
        return None
    try:
        return own_view(key).copy
    except InputError:
        return None


def own_view(key: str) -> own_studies.View:
    """One of the visitor's own studies. If it is gone, the tab leaves it and `Absent` is raised."""
    try:
        view = own_studies.view(key)
    except own_studies.NoKey as error:
        require_browser_keys()
        _leave(key)
        raise Absent(str(error)) from error
    except Gone as error:
        _leave(key)
        raise Absent(str(error)) from error
    if view.copy.is_deleted and not view.copy.has_work:
        close(view.copy)
        if view.copy.room:
            raise Absent("These ratings were a room's, and have been deleted with it.")
        raise Absent("This study has been deleted.")
    return view


def shared_study(key: str) -> Opened:
    """The readers' copy behind a link. The database is asked once in each run of the page."""
    looked_up: dict[str, Opened] = address.current().for_this_run
    if key not in looked_up:
        try:
            looked_up[key] = sources.shared(key.removeprefix(SHARED_PREFIX))
        except Gone as error:
            _forget_shared(key)
            raise Withdrawn(f"{error} Ask them for a new one.") from error
    return looked_up[key]


def close(copy: WorkingCopy) -> None:
    """Make this browser forget a study of its own. The study stays in the database."""
    own_studies.forget(copy)
    _leave(own_studies.key_of(copy))


def require_browser_keys() -> None:
    """Raise `KeysAwaited` until the browser has said which secret keys it holds."""
    if not keyring.browser_has_reported():
        raise KeysAwaited("Opening your study…")


def _study_under(key: str) -> Opened:
    if key.startswith(OWN_PREFIX):
        revision = own_view(key).revision
        return Opened(revision.study, revision.identity)
    if key.startswith(SHARED_PREFIX):
        return shared_study(key)
    if key == FILE:
        return hosted_study.hosts_file()
    return sources.bundled(bundled_studies()[key])


def _leave(key: str) -> None:
    """Drop this study's aliases, and go back to the default study if it was open."""
    choose(aliases={alias: target for alias, target in choice().aliases.items() if target != key})
    if choice().active == key:
        activate(study_keys.default_key())


def _forget_shared(key: str) -> None:
    st.session_state.pop("evidence", None)
    others = {other: title for other, title in choice().shared_titles.items() if other != key}
    choose(shared_titles=others)
    if choice().active == key:
        choose(active=study_keys.default_key())
