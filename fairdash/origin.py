"""Where a number comes from. Every chart, table and download carries one of these."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Literal

Kind = Literal["Published", "Simulated", "Observed", "Computed"]
SCOPE = ("filter", "set_aside", "measure", "model", "cut", "cell", "alpha")
_LABELS = {"set_aside": "Set aside", "cut": "Counted from"}


@dataclass(frozen=True)
class Origin:
    """The source of some numbers, and which part of that source they describe.

    `kind` says whether they were printed in a paper, made by a simulation, given by people, or
    computed from a formula. `name` names the paper's table, the file or the sample.
    """

    kind: Kind
    name: str
    # The filter, the measure and so on, under the keys in SCOPE. Every download repeats these.
    scope: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}"

    def about(self, **more: object) -> "Origin":
        """A copy with more entries in its scope, as in `origin.about(measure="Mean rating")`."""
        scope = {**self.scope, **more}
        return replace(self, scope={key: str(scope[key]) for key in sorted(scope, key=SCOPE.index)})

    @property
    def in_full(self) -> str:
        """The source and the whole scope on one line, for a chart's caption."""
        parts = (
            f"{_LABELS.get(key, key.capitalize())}: {text}" for key, text in self.scope.items()
        )
        return " · ".join([str(self), *parts])

    def file_name(self, what: str) -> str:
        """A name for a download of `what`, without an extension.

        It ends with a short checksum of the scope, so that two different views get different names.
        """
        words = re.findall(r"\w+", f"{self.kind} {what} {self.scope.get('filter', '')}".lower())
        checksum = f"-{zlib.crc32(self.in_full.encode()):08x}"[:5] if self.scope else ""
        return shorten(" ".join(words), 80, placeholder="").replace(" ", "-") + checksum


COMPUTED = Origin("Computed", "from the formulas, not from people's answers")
