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

Given = Mapping[str, str | Sequence[str]]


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
_OF_THE_STUDY = (*GROUPS["The open study"], "Study")


def draw(name: str) -> None:
    keyring.hand_over()
    with st.sidebar, st.container(key="menu", gap="xsmall"):
        st.header(for_markdown(hosting.title()), anchor=False)
        _open_study(name)
        for at, (group, pages) in enumerate(GROUPS.items()):
            if at:
                st.html(f'<p class="group">{group}</p>')
            for other, entry in pages.items():
                settings = _whole(other, _pages_left().get(_slot(other)))
                place = st.container(key="this-page") if other == name else st  # see shell.js
                icon = f":material/{entry.icon}:"
                place.page_link(entry.script, label=other, icon=icon, query_params=settings)


def _open_study(page: str) -> None:
    titles, key = open_study.titles(), open_study.active_key()
    about = ""
    try:
        found = open_study.opened()
        if not found.is_read_only:
            titles[key] = found.study.title
        if found.study.ratings:
            about = str(open_study.active().origin)
            if found.study.has_published_findings:
                about = f"Ratings to explore. {about}"
    except InputError as error:  # the host's own file cannot be read, or a link was withdrawn
        show.problem(error)
    with st.container(key="open-study", gap=None):
        name = f"<b>{escape(titles.get(key, ''))}</b>"
        ratings = f"<small>{escape(about)}</small>" if about else ""
        st.html(f'<div class="prose"><p class="group">The open study</p>{name}{ratings}</div>')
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


def link(name: str, label: str, settings: Given | None = None) -> None:
    st.page_link(
        PAGES[name].script,
        label=label,
        icon=":material/arrow_forward:",
        query_params=_whole(name, settings),
    )


def link_to_kept_studies() -> None:
    for key, title in open_study.titles().items():
        if key.startswith(open_study.KEPT):
            link("Findings", f"Open your study “{for_markdown(title)}”", {"data": key})


def go_to(name: str, settings: Given | None = None) -> None:
    whole = {key: v if isinstance(v, str) else list(v) for key, v in _whole(name, settings).items()}
    st.switch_page(PAGES[name].script, query_params=whole)


def note_left(name: str) -> None:
    """Coming back to a page finds it as it was left, as long as its data is the same."""
    if address.get("data") in ([], [open_study.active_key()]):
        _pages_left()[_slot(name)] = dict(address.current().settings)


def _whole(name: str, settings: Given | None) -> Given:
    """A page that had to add its data to the address would take two presses of Back to leave."""
    if name not in _OF_THE_STUDY or "data" in (settings or {}):
        return settings or {}
    study = {key: value for key, value in open_study.link().items() if key in LINK_KEYS[name]}
    return {**study, **(settings or {})}


def _pages_left() -> dict[tuple[str, ...], address.Settings]:
    left: dict[tuple[str, ...], address.Settings] = st.session_state.setdefault("pages_left", {})
    return left


def _slot(name: str) -> tuple[str, ...]:
    if "data" in LINK_KEYS[name]:
        with suppress(InputError):
            return name, open_study.identity(), *open_study.link().values()
    return (name,)
