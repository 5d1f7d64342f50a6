"""Lets a long calculation say how far it has got, and lets whoever started it stop it.

A calculation calls `report` every so often. Outside a job, that does nothing. Inside one, the job
runner records the text for the page, and raises an exception if the job has been stopped.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_STAGE: ContextVar[str] = ContextVar("stage", default="Fitting the model")


@contextmanager
def watched(listener: Callable[[str], None]) -> Iterator[None]:
    """Pass every report that is made inside the block to `listener`."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Start every report that is made inside the block with `name`."""
    token = _STAGE.set(name)
    try:
        yield
    finally:
        _STAGE.reset(token)


def report(detail: str) -> None:
    """Say how far the work has got, as in "step 7". This raises if the work has been stopped."""
    if listener := _LISTENER.get():
        listener(f"{_STAGE.get()}: {detail}")
