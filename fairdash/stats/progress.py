"""Lets whoever started a long calculation follow it, and stop it by raising from the watcher."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_WATCHER: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)
_STAGE: ContextVar[str] = ContextVar("stage", default="Fitting the model")


@contextmanager
def watched(watcher: Callable[[str], None]) -> Iterator[None]:
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    token = _STAGE.set(name)
    try:
        yield
    finally:
        _STAGE.reset(token)


def report(detail: str) -> None:
    if watcher := _WATCHER.get():
        watcher(f"{_STAGE.get()}: {detail}")
