"""The menu, and links between pages. Streamlit's own cannot be used: see docs/architecture.md."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape

import streamlit as st

from fairdash import hosting
from fairdash.analyses import registry
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.tables.table import distinct
from fairdash.ui.session import address, open_study
from fairdash.ui.session.link_keys import LINK_KEYS
from fairdash.ui.widgets import show
from fairdash.ui.widgets.components import keyring

LinkSettings = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class Page:
    script: str
    icon: str


GROUPS = {
    "The open study": {
        "Findings": Page("app.py", "lightbulb"),
        "Preferences": Page("pages/Preferences.py", "grid_on"),
        "Comparisons": Page("pages/Comparisons.py", "compare_arrows"),
        "Present": Page("pages/Present.py", "slideshow"),
    },
    "Things to try": {
        "Playground": Page("pages/Playground.py", "swap_vert"),
        "Notions": Page("pages/Notions.py", "balance"),
        "Quiz": Page("pages/Quiz.py", "quiz"),
    },
    "Your own work": {
        "Data": Page("pages/Data.py", "upload_file"),
        "Study": Page("pages/Study.py", "share"),
        "Workshop": Page("pages/Workshop.py", "groups"),
        "Plan": Page("pages/Plan.py", "calculate"),
    },
}
PAGES = {name: entry for pages in GROUPS.values() for name, entry in pages.items()}
_STUDY_PAGES = (*GROUPS["The open study"], "Study")


def draw(name: str) -> None:
    """Draw the sidebar's menu, with the page `name` marked as the current one."""
    keyring.send_to_browser()
    with st.sidebar, st.container(key="menu", gap="xsmall"):
        st.header(for_markdown(hosting.title()), anchor=False)
        is_for_a_reader = name in GROUPS["The open study"] and _is_a_reader()
        _study_switcher(name, can_switch=not is_for_a_reader)
        groups = list(GROUPS.items())[:1] if is_for_a_reader else GROUPS.items()
        for position, (group, pages) in enumerate(groups):
            if position > 0:  # The switcher has drawn the first group's heading.
                st.html(f'<p class="group">{group}</p>')
            for other, entry in pages.items():
                settings = _with_open_study(other, _remembered_settings().get(_memory_key(other)))
                # `shell.js` finds the current page's link by this container's key.
                place = st.container(key="this-page") if other == name else st
                icon = f":material/{entry.icon}:"
                place.page_link(entry.script, label=other, icon=icon, query_params=settings)


def _is_a_reader() -> bool:
    try:
        return open_study.opened().is_reader
    except InputError:  # The switcher will say what is wrong.
        return False


def _study_switcher(page: str, can_switch: bool) -> None:
    """Name the open study and its ratings, and offer the other studies under “Switch”."""
    titles = open_study.titles()
    key = open_study.active_key()
    about = ""
    try:
        opened = open_study.opened()
        if not opened.is_read_only:
            titles[key] = opened.study.title
        if opened.study.ratings:
            about = str(open_study.active_ratings().origin)
            if opened.study.has_published_findings:
                about = f"Ratings to explore. {about}"
    except InputError as error:  # The host's file cannot be read, or a link was withdrawn.
        show.problem(error)
    with st.container(key="open-study", gap=None):
        name = f"<b>{escape(titles.get(key, ''))}</b>"
        ratings = f"<small>{escape(about)}</small>" if about else ""
        st.html(f'<div class="prose"><p class="group">The open study</p>{name}{ratings}</div>')
        if not can_switch:
            return
        others = {other: title for other, title in titles.items() if other != key}
        labels = dict(zip(others, distinct(others.values()), strict=True))
        chosen = st.menu_button(
            "Switch",
            list(others),
            format_func=lambda other: for_markdown(labels[other]),
            type="tertiary",
            icon=":material/swap_horiz:",
        )
    if chosen:
        open_study.activate(chosen)
        go_to(page if page in (*registry.PAGES, "Study") else "Findings", {"data": chosen})


def link(name: str, label: str, settings: LinkSettings | None = None) -> None:
    """Draw a link to the page `name`, with these settings in its address."""
    st.page_link(
        PAGES[name].script,
        label=label,
        icon=":material/arrow_forward:",
        query_params=_with_open_study(name, settings),
    )


def links_to_own_studies() -> None:
    for key, title in open_study.titles().items():
        if key.startswith(open_study.OWN_PREFIX):
            link("Findings", f"Open your study “{for_markdown(title)}”", {"data": key})


def go_to(name: str, settings: LinkSettings | None = None) -> None:
    """End this run, and switch to the page `name`."""
    query = {
        key: value if isinstance(value, str) else list(value)
        for key, value in _with_open_study(name, settings).items()
    }
    st.switch_page(PAGES[name].script, query_params=query)


def note_left(name: str) -> None:
    """Remember this page's settings, so that the menu leads back to the same view of this data."""
    if address.get("data") in ([], [open_study.active_key()]):
        _remembered_settings()[_memory_key(name)] = dict(address.current().settings)


def _with_open_study(name: str, settings: LinkSettings | None) -> LinkSettings:
    """Add the open study to a link's settings, where the page shows a study.

    A page that had to add its study to the address would take two presses of Back to leave.
    """
    if name not in _STUDY_PAGES or "data" in (settings or {}):
        return settings or {}
    study = {key: value for key, value in open_study.link().items() if key in LINK_KEYS[name]}
    return {**study, **(settings or {})}


def _remembered_settings() -> dict[tuple[str, ...], address.Settings]:
    remembered: dict[tuple[str, ...], address.Settings] = st.session_state.setdefault(
        "pages_left", {}
    )
    return remembered


def _memory_key(name: str) -> tuple[str, ...]:
    """A page that shows a study is remembered separately for each study and measure."""
    if "data" in LINK_KEYS[name]:
        with suppress(InputError):
            return name, open_study.identity(), *open_study.link().values()
    return (name,)
