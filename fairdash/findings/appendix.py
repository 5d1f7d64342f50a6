"""Background that a bundled study adds to the end of its report."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.charts.chart import Chart, Listing


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # Words that come before the text, in bold.


@dataclass(frozen=True)
class Table:
    label: str
    listing: Listing


@dataclass(frozen=True)
class Section:
    heading: str
    parts: Sequence[Paragraph | Chart | Table]
