"""Where a number comes from. Every chart, table and download carries one of these."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["Published", "Simulated", "Observed", "Computed"]


@dataclass(frozen=True)
class Origin:
    """Printed in a paper, made by a simulation, answered by people, or worked out by formula."""

    kind: Kind
    name: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}"


COMPUTED = Origin("Computed", "from the formulas, not from people's answers")
