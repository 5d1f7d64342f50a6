"""Remembers what was derived from an object, for as long as that object exists."""

import threading
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

import cachetools

Argument = TypeVar("Argument")
Value = TypeVar("Value")


def once_per_object(derive: Callable[[Argument], Value]) -> Callable[[Argument], Value]:
    """Like `functools.cached_property`, for a function of one object that never changes."""
    values: WeakKeyDictionary[Argument, Value] = WeakKeyDictionary()
    return cachetools.cached(values, key=lambda argument: argument, lock=threading.Lock())(derive)
