"""Where a number comes from. Every chart, table and download carries one of these."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Literal

Kind = Literal["Published", "Simulated", "Observed", "Computed"]
SCOPE = ("filter", "set_aside", "measure", "model", "cut", "cell", "alpha")


@dataclass(frozen=True)
class Origin:
    """Printed in a paper, made by a simulation, answered by people, or worked out by formula."""

    kind: Kind
    name: str
    # Which part of it, and measured how, by the keys in SCOPE. Whatever is saved says so.
    scope: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}"

    def about(self, **more: object) -> "Origin":
        scope = {**self.scope, **more}
        return replace(self, scope={key: str(scope[key]) for key in sorted(scope, key=SCOPE.index)})

    @property
    def in_full(self) -> str:
        parts = (
            f"{key.replace('_', ' ').capitalize()}: {text}" for key, text in self.scope.items()
        )
        return " · ".join([str(self), *parts])

    def file_name(self, what: str) -> str:
        """Without an extension. The checksum tells apart scopes that begin alike."""
        words = re.findall(r"\w+", f"{self.kind} {what} {self.scope.get('filter', '')}".lower())
        checksum = f"-{zlib.crc32(self.in_full.encode()):08x}"[:5] if self.scope else ""
        return shorten(" ".join(words), 80, placeholder="").replace(" ", "-") + checksum


COMPUTED = Origin("Computed", "from the formulas, not from people's answers")
