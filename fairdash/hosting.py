"""What a host can set, as environment variables or as top-level Streamlit secrets."""

import ipaddress
import os
import socket
from urllib.parse import urlsplit

from fairdash.errors import InputError


def setting(name: str, default: str = "") -> str:
    return os.environ.get(f"FAIRDASH_{name}", "").strip() or default


def is_off(name: str) -> bool:
    return setting(name).casefold() in ("off", "false", "no", "0")


def limit(name: str, default: int) -> int:
    text = setting(name, str(default))
    if not text.isdecimal():
        raise InputError(f"FAIRDASH_{name} must be a whole number, not “{text}”.")
    return int(text)


def audience_address(page_url: str, listening_on: str | None) -> tuple[str, bool]:
    """The dashboard's address for other devices, and whether they can reach it."""
    if public := setting("PUBLIC_URL"):
        return public.rstrip("/"), True
    page = urlsplit(page_url)
    base = page._replace(path=page.path.rpartition("/")[0], query="", fragment="")
    if not _is_loopback(page.hostname or "localhost"):
        return base.geturl(), True
    host = _own_address() if listening_on in (None, "", "0.0.0.0", "::") else listening_on or ""
    if _is_loopback(host):
        return base.geturl(), False
    host = f"[{host}]" if ":" in host else host
    return base._replace(netloc=f"{host}:{page.port or 80}").geturl(), True


def _is_loopback(host: str) -> bool:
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
