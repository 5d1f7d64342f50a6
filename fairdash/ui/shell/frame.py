"""What every page has: the menu, the title, and errors that read as sentences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash import hosting
from fairdash.catalogue import KINDS
from fairdash.errors import InputError, quoted
from fairdash.escaping import for_markdown
from fairdash.ui.shell import address, datasets, jobs, recovery, show, uploads
from fairdash.ui.shell.components.chart import plotly_address
from fairdash.ui.shell.link_keys import LINK_KEYS

Given = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class Page:
    script: str
    icon: str


# Streamlit's own menu cannot be used: see "Pages" in docs/architecture.md.
PAGES = {
    "Findings": Page("app.py", "lightbulb"),
    "Preferences": Page("pages/Preferences.py", "grid_on"),
    "Comparisons": Page("pages/Comparisons.py", "compare_arrows"),
    "Playground": Page("pages/Playground.py", "swap_vert"),
    "Notions": Page("pages/Notions.py", "balance"),
    "Quiz": Page("pages/Quiz.py", "quiz"),
    "Present": Page("pages/Present.py", "slideshow"),
    "Workshop": Page("pages/Workshop.py", "groups"),
    "Data": Page("pages/Data.py", "upload_file"),
    "Plan": Page("pages/Plan.py", "calculate"),
}


@contextmanager
def page(name: str, title: str) -> Iterator[None]:
    with _begin(name, "wide"), _titled(name, title):
        yield
    _menu(name)


def quick_page(name: str, title: str, body: Callable[[], None]) -> None:
    """A page whose controls redraw only its body, which answers about a tenth sooner.

    Not for one that switches the active ratings, which the menu names, or that must be
    interrupted: a control in a fragment waits for the run to end.
    """

    @st.fragment
    def draw() -> None:
        with _titled(name, title):
            body()

    with _begin(name, "wide"):
        draw()
    _menu(name)


@contextmanager
def bare_page(name: str, style: Literal["phone", "stage"]) -> Iterator[None]:
    """No menu and no title."""
    with _begin(name, "centered" if style == "phone" else "wide", style):
        address.begin(name)
        with _finishing(st.container()):
            yield


@contextmanager
def _titled(name: str, title: str) -> Iterator[None]:
    address.begin(name)
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(title, anchor=False, width="content")
    with _finishing(st.container()):
        yield
    if address.get("data") == [datasets.active_key()]:
        with heading, suppress(InputError):  # the page itself has said what is wrong
            show.origin_badge(datasets.origin())
    if address.get("data") in ([], [datasets.active_key()]):
        _pages_left()[_slot(name)] = dict(address.current().settings)


@contextmanager
def _finishing(notices: DeltaGenerator) -> Iterator[None]:
    try:
        yield
    except datasets.Absent as error:
        st.info(for_markdown(error))
        link("Data", "Load the file")
        link(address.current().page, "See the sample instead", {"data": datasets.SAMPLE})
    except jobs.Pending:
        jobs.show()
    except InputError as error:
        show.problem(error)
    jobs.end_run()
    recovery.renew()
    for notice in address.current().notices:
        notices.info(notice)
    if ignored := address.current().ignored:
        notices.info(
            f"This link's setting for {for_markdown(quoted(ignored))} does not apply here, so "
            "the default is shown."
        )
    address.finish()


def _begin(name: str, layout: Literal["wide", "centered"], *styles: str) -> DeltaGenerator:
    st.set_page_config(
        page_title=f"{name} · {hosting.setting('TITLE', 'fairdash')}",
        page_icon=_asset("icon.svg"),
        layout=layout,
        initial_sidebar_state=210,
    )
    sheets = "".join(_asset(f"styles/{style}.css") for style in ("common", "chart", *styles))
    st.html(f"<style>{sheets}</style>")
    uploads.keep_off_the_disk()
    recovery.watch(None if "phone" in styles else plotly_address())  # the audience has no chart
    return st.container(key="page")


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def link(name: str, label: str, settings: Given | None = None) -> None:
    st.page_link(
        PAGES[name].script,
        label=label,
        icon=":material/arrow_forward:",
        query_params=_whole(name, settings),
    )


def _whole(name: str, settings: Given | None) -> Given:
    """A page that had to add its data to the address would take two presses of Back to leave."""
    return {
        **(datasets.link() if name in KINDS and "data" not in (settings or {}) else {}),
        **(settings or {}),
    }


def go_to(name: str) -> None:
    st.switch_page(PAGES[name].script, query_params=dict(_whole(name, None)))


def _pages_left() -> dict[tuple[str, str], address.Settings]:
    """Coming back to a page finds it as it was left, as long as its data is the same."""
    left: dict[tuple[str, str], address.Settings] = st.session_state.setdefault("pages_left", {})
    return left


def _slot(name: str) -> tuple[str, str]:
    return name, datasets.identity() if "data" in LINK_KEYS[name] else ""


def _menu(name: str) -> None:
    with st.sidebar:
        st.header(for_markdown(hosting.setting("TITLE", "fairdash")), anchor=False)
        for other, entry in PAGES.items():
            icon = f":material/{entry.icon}:"
            settings = _whole(other, _pages_left().get(_slot(other)))
            place = st.container(key="this-page") if other == name else st.sidebar  # see shell.js
            place.page_link(entry.script, label=other, icon=icon, query_params=settings)
        try:
            st.caption(f"**Ratings to explore**  \n{for_markdown(datasets.origin())}")
        except InputError as error:  # the host's own file cannot be read
            show.problem(error)
