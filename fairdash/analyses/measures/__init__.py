"""How each kind of answer is summarised, drawn and worded. `measure.py` says what a kind provides.

To add a kind, write a module like `continuous.py`, and list its class here. The model that suits a
kind is an `Analysis` whose `applies` names that kind: see `analyses/registry.py`.
"""

from fairdash.analyses.measures.choice import ChoiceMeasure
from fairdash.analyses.measures.continuous import ContinuousMeasure
from fairdash.analyses.measures.measure import Measure
from fairdash.analyses.measures.ordinal import OrdinalMeasure
from fairdash.ratings.table import Ratings

_MEASURES: dict[str, type[Measure]] = {
    "ordinal": OrdinalMeasure,
    "continuous": ContinuousMeasure,
    "choice": ChoiceMeasure,
}


def measure_of(ratings: Ratings) -> Measure:
    return _MEASURES[ratings.kind](ratings)
