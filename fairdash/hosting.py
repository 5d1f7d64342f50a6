"""What a host can set, as environment variables or as top-level Streamlit secrets."""

import ipaddress
import os
import socket
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from fairdash.errors import InputError

PREFIX = "FAIRDASH_"
SWITCHES = ("UPLOADS", "ROOMS", "KEEPING", "DOWNLOADS", "DURABLE_DISK")
# Each limit has its default here. For a number of days, 0 means no limit.
LIMITS = {
    "MAX_ROOMS": 200,
    "MAX_PEOPLE": 500,
    "ROOM_DAYS": 0,
    "MAX_STUDIES": 200,
    "STUDY_MB": 20,
    "STUDY_DAYS": 0,
    "UNUSED_DAYS": 30,
    "MAX_JOBS": 2,
}
TEXTS = ("TITLE", "FILE", "FILE_SETTINGS", "PRESENTER_PASSWORD", "PUBLIC_URL", "DATABASE_URL")
_CLOUD_FRAME = "/~/+"  # Community Cloud serves the app here, inside a frame.
_CLOUD_FOLDER = "/mount/src"  # Community Cloud clones the repository here.
_NAMES = (*SWITCHES, *LIMITS, *TEXTS)
_OFF = ("off", "false", "no", "0")
_ON = ("on", "true", "yes", "1")
# The dashboard replaces this with a function that reads Streamlit's secrets, and that raises an
# InputError if it cannot. Without the dashboard, there are no secrets.
read_secrets: Callable[[], Mapping[str, object]] = dict


def setting(name: str, default: str = "") -> str:
    """The value of FAIRDASH_`name`, as text.

    Raises `InputError` if the setting cannot be read, so that whatever it guards stays closed.
    """
    return _checked_text(_all_settings(), name) or default


def _all_settings() -> Mapping[str, object]:
    """Everything that the host has set. A secret overrides an environment variable."""
    secrets = read_secrets()
    _require_known(secrets, is_top=True)
    variables = {key: os.environ[key] for key in os.environ if key.startswith(PREFIX)}
    for key in variables:
        _require_no_near_miss(key)
    return {**variables, **secrets}


def _checked_text(settings: Mapping[str, object], name: str) -> str:
    value = settings.get(PREFIX + name, "")
    if not isinstance(value, str | int | float) or (isinstance(value, bool) and name in TEXTS):
        raise InputError(f"{PREFIX}{name} must be text in quotation marks.")
    text = str(value).strip()
    if text and name in SWITCHES and text.casefold() not in (*_OFF, *_ON):
        raise InputError(f"{PREFIX}{name} must be on or off, not “{text}”.")
    if text and name in LIMITS and not text.isdecimal():
        raise InputError(f"{PREFIX}{name} must be a whole number, not “{text}”.")
    return text


def _require_known(secrets: Mapping[str, object], is_top: bool) -> None:
    """Refuse a misspelt or misplaced secret, which could leave the server with no password."""
    for key, value in secrets.items():
        if isinstance(value, Mapping):
            _require_known(value, is_top=False)
        is_ours = key.upper().startswith(PREFIX) or key.upper() == "PRESENTER_PASSWORD"
        if is_ours and not is_top:
            raise InputError(f"{key} is under a [section] of the secrets. Move it to the top.")
        if is_ours and key not in [PREFIX + name for name in _NAMES]:
            raise InputError(f"The secrets have {key}, which is no setting. Check its spelling.")


@cache
def _require_no_near_miss(key: str) -> None:
    """Refuse an environment variable that looks like a misspelt setting.

    Other unknown names are allowed. Kubernetes, for example, adds FAIRDASH_PORT.
    """
    name = key.removeprefix(PREFIX)
    if name not in _NAMES and (meant := get_close_matches(name, _NAMES, 1, 0.85)):
        raise InputError(f"{key} is no setting. Did you mean {PREFIX}{meant[0]}?")


def is_off(name: str) -> bool:
    """Whether the host has turned off a switch that is on by default."""
    text = setting(name).casefold()
    if name == "KEEPING" and not text:
        # A host who has turned either of these off wants no visitor's data on the disk.
        return is_off("UPLOADS") or is_off("ROOMS")
    return text in _OFF


def is_on(name: str) -> bool:
    """Whether the host has turned on a switch that is off by default."""
    return setting(name).casefold() in _ON


def database_may_be_wiped() -> bool:
    """Whether the database is a file on a disk that the host does not promise to keep."""
    if setting("DATABASE_URL").startswith("postgres"):
        return False
    if setting("DURABLE_DISK"):
        return is_off("DURABLE_DISK")
    return Path(__file__).is_relative_to(_CLOUD_FOLDER) or Path.cwd().is_relative_to(_CLOUD_FOLDER)


def limit(name: str) -> int:
    return int(setting(name) or LIMITS[name])


def problem() -> str:
    """What is wrong with the first setting that cannot be read, or "" if all can be."""
    try:
        settings = _all_settings()
        for name in _NAMES:
            _checked_text(settings, name)
    except InputError as error:
        return str(error)
    return ""


def title() -> str:
    try:
        return setting("TITLE", "fairdash")
    except InputError:  # The title guards nothing, so the default is safe.
        return "fairdash"


def audience_address(page_url: str, listening_on: str | None) -> tuple[str, bool]:
    """The dashboard's address for other devices, and whether they can reach it."""
    if public := setting("PUBLIC_URL"):
        return public.rstrip("/"), True
    page = urlsplit(page_url)
    folder = page.path.rpartition("/")[0].removesuffix(_CLOUD_FRAME)
    base = page._replace(path=folder, query="", fragment="")
    if not is_loopback(page.hostname or "localhost"):
        return base.geturl(), True
    host = listening_on or "0.0.0.0"
    if host in ("0.0.0.0", "::"):  # The server listens on all of this computer's addresses.
        host = _own_address()
    if is_loopback(host):
        return base.geturl(), False
    if ":" in host:  # A URL has an IPv6 address in brackets.
        host = f"[{host}]"
    return base._replace(netloc=f"{host}:{page.port or 80}").geturl(), True


def join_address(page_url: str, listening_on: str | None) -> tuple[str, bool]:
    """The address of the phones' page, and whether other devices can reach it.

    That page is a route of our own, and Community Cloud may pass those on only under its frame's
    prefix. If the presenter's page came through that prefix, the phones' page will too.
    """
    base, is_reachable = audience_address(page_url, listening_on)
    page = urlsplit(page_url)
    is_in_frame = page.path.rpartition("/")[0].endswith(_CLOUD_FRAME)
    if is_in_frame and urlsplit(base).netloc == page.netloc:
        base = base.removesuffix(_CLOUD_FRAME) + _CLOUD_FRAME
    return f"{base}/Join", is_reachable


def is_loopback(host: str) -> bool:
    """Whether this address leads only to this computer. In a browser, 0.0.0.0 does too."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _own_address() -> str:
    """Asks the routing table which of our addresses faces the network. Nothing is sent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return "localhost"
        return str(probe.getsockname()[0])
