"""A download is made after its page was drawn, so it asks again whether it is still allowed."""

from collections.abc import Callable
from typing import Literal

from fairdash.errors import InputError
from fairdash.ui.session import address, open_study, sources
from fairdash.ui.session.link_keys import LINK_KEYS

Permission = Literal["readers_download", "readers_see_comments"]
Content = Callable[[], bytes | str]


def when_allowed(content: Content, needs: Permission | None) -> Content:
    """Wrap a download's `content` so that it first checks that a reader may have it.

    Anything from a shared study needs a link that has not been withdrawn. It may also need the
    permission that `needs` names.
    """
    page = address.current().page
    shows_a_study = page == "Data" or "data" in LINK_KEYS.get(page, ())
    if not shows_a_study or not open_study.active_key().startswith(open_study.SHARED_PREFIX):
        return content
    link = open_study.active_key().removeprefix(open_study.SHARED_PREFIX)
    store = sources.store()

    def checked() -> bytes | str:
        row = store.with_link(link)
        if needs and not getattr(row, needs):
            raise InputError("The study's author no longer allows this download.")
        return content()

    return checked
