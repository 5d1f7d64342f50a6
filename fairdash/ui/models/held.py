"""What a tab holds of a team's predictions. The rows stay in its memory, and are never saved."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import streamlit as st

from fairdash.auditing import example
from fairdash.auditing.reading import sweeps_of
from fairdash.auditing.result import Audit, Sweeps
from fairdash.importing.files.frames import from_frame
from fairdash.origin import Origin
from fairdash.tables.table import Table
from fairdash.ui.session import recovery
from fairdash.wording.stories import LENDING_STORY, Story

EXAMPLE_ORIGIN = Origin("Simulated", "a made-up lending example")
_FILE = "predictions"
_SENT = "models for a room"


@dataclass(frozen=True)
class Confirmed:
    sweeps: Sweeps
    story: Story


@dataclass
class File:
    table: Table
    size: int  # Roughly its bytes.
    answers: dict[str, Any] = field(default_factory=dict)  # What is in the form's controls.
    confirmed: Confirmed | None = None


@dataclass(frozen=True)
class Sent:
    """Models on their way to a new room, at the thresholds that they had."""

    audit: Audit
    story: Story


def file() -> File | None:
    held: File | None = st.session_state.get(_FILE)
    return held


def keep_file(held: File | None) -> None:
    st.session_state[_FILE] = held
    recovery.hold(_FILE, held, held.size if held else 0)


def sent() -> Sent | None:
    models: Sent | None = st.session_state.get(_SENT)
    return models


def send(models: Sent) -> None:
    st.session_state[_SENT] = models
    recovery.hold(_SENT, models, 50_000)


@cache
def lending(groups: tuple[str, ...]) -> Confirmed:
    """The lending example, by these columns of groups."""
    table = from_frame("example", example.lending_example())
    sweeps = sweeps_of(table, replace(example.COLUMNS, groups=groups))
    return Confirmed(replace(sweeps, origin=EXAMPLE_ORIGIN), LENDING_STORY)
