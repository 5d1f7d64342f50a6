"""The quiz's wording, which is in `fairdash.wording.quiz`."""

from fairdash.wording.quiz import board as board
from fairdash.wording.quiz import verdict as verdict
