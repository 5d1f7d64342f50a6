"""What every page has: the menu, the title, and errors that read as sentences."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash import hosting
from fairdash.errors import InputError, quoted
from fairdash.escaping import for_markdown
from fairdash.findings.bundled import default_study
from fairdash.report import story_html
from fairdash.server import host_settings, uploads
from fairdash.ui.session import address, open_study, reader_preview, recovery, results
from fairdash.ui.session.link_keys import LINK_KEYS
from fairdash.ui.widgets import menu, save_bar, show
from fairdash.ui.widgets.components import keyring


@contextmanager
def page(name: str, title: str) -> Iterator[DeltaGenerator]:
    """Draw an ordinary page around the block.

    The block is given the heading's container, for a page that has no title until it knows its
    study.
    """
    with _set_up(name), _titled(name, title) as heading:
        yield heading
    reader_preview.exit_bar(open_study.active_key())
    save_bar.status_bar(name)
    menu.draw(name)


def quick_page(name: str, title: str, body: Callable[[DeltaGenerator], None]) -> None:
    """Draw a page whose controls redraw only its body, which answers about a tenth sooner.

    `body` is given the heading's container, which has room for a button.

    Use `page` instead if a control switches the open study, which the menu names, or if a run must
    be interrupted. A control in a fragment waits for the run to end.
    """

    @st.fragment
    def draw() -> None:
        with _titled(name, title) as heading:
            body(heading)

    with _set_up(name):
        draw()
    reader_preview.exit_bar(open_study.active_key())
    save_bar.status_bar(name)
    menu.draw(name)


@contextmanager
def stage_page(name: str) -> Iterator[None]:
    """Draw a page for a projector, with large type, no menu and no title."""
    with _set_up(name, "stage"):
        address.begin(name)
        with _page_run(st.container()):
            yield
    if "data" in LINK_KEYS[name]:
        keyring.send_to_browser()


@contextmanager
def _titled(name: str, title: str) -> Iterator[DeltaGenerator]:
    """Read the address, and draw the title with a badge for the origin of the ratings."""
    address.begin(name)
    heading = st.container(horizontal=True, vertical_alignment="center")
    if title:
        heading.title(title, anchor=False, width="content")
        origin = heading.empty()
    with _page_run(st.container()):
        yield heading
    if title and address.get("data") == [open_study.active_key()]:
        with origin, suppress(InputError):  # The page itself has said what is wrong.
            # A view can show other numbers than its ratings', such as those that a paper prints.
            shown = address.current().for_this_run.get("origin")
            show.origin_badge(shown or open_study.active_ratings().origin)
    menu.note_left(name)


@contextmanager
def _page_run(notices: DeltaGenerator) -> Iterator[None]:
    """Run a page's body, and turn what it raises into a message or a job's progress.

    Afterwards, show the run's notices in the container `notices`, and write the address back.
    """
    results.begin_run()
    try:
        yield
    except open_study.KeysAwaited as error:
        st.caption(str(error))
    except open_study.Absent as error:
        st.info(for_markdown(error))
        if not isinstance(error, open_study.Withdrawn):
            menu.links_to_own_studies()
            menu.link("Data", "Load a file")
            menu.link(
                address.current().page, "See the sample instead", {"data": default_study().key}
            )
    except open_study.NoRatings as error:
        st.info(for_markdown(error))
        if open_study.opened().can_edit:
            menu.link("Data", "Add your survey's export")
        elif open_study.opened().is_read_only:
            menu.link("Findings", "See its findings")
    except results.Pending:
        results.show_progress()
    except InputError as error:
        show.problem(error)
    results.end_run()
    recovery.renew()
    for notice in address.current().notices:
        notices.info(notice)
    if ignored := address.current().ignored:
        notices.info(
            f"This link's setting for {for_markdown(quoted(ignored))} does not apply here, so "
            "the default is shown."
        )
    address.finish()


def _set_up(name: str, *styles: str) -> DeltaGenerator:
    """Configure the page, load its styles, and return the container for its body."""
    st.set_page_config(
        page_title=f"{name} · {hosting.title()}",
        page_icon=_asset("icon.svg"),
        layout="wide",
        initial_sidebar_state=210,
    )
    sheets = "".join(_asset(f"styles/{style}.css") for style in ("common", "chart", *styles))
    sheets += story_html.STYLES
    st.html(f"<style>{sheets}</style>")
    uploads.keep_off_the_disk()
    recovery.watch(needs_keys=_lacks_the_key_to_its_address(name))
    body = st.container(key="page")
    with body:
        host_settings.warn_if_unreadable()
    return body


def _lacks_the_key_to_its_address(page: str) -> bool:
    """Whether the address names a study or a room whose secret key this session lacks.

    Only then is the browser asked for its keys, because its answer would cut short a run that a
    click began.
    """
    study = st.query_params.get("data", "")
    room = st.query_params.get("room", "")
    if study.startswith(open_study.OWN_PREFIX):
        return not keyring.STUDIES.with_id(study.removeprefix(open_study.OWN_PREFIX))
    if study.startswith(open_study.ROOM_PREFIX):
        return not keyring.ROOMS.with_id(study.removeprefix(open_study.ROOM_PREFIX))
    return page == "Workshop" and bool(room) and not keyring.ROOMS.with_id(room)


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
