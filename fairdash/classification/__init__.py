"""Which notion of fairness does a person hold? The method of Srivastava et al. 2019."""

from fairdash.classification.elicitation import Elicitation
from fairdash.classification.notions import choice_probabilities
from fairdash.classification.questions import Question

__all__ = ["Elicitation", "Question", "choice_probabilities"]
